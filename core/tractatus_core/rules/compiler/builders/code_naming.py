"""The style in which functions and variables are named."""

from collections.abc import Iterator, Sequence

from tractatus_core.rules.checks.content import ForbiddenContent
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.compiler.builders.code_words import fitting
from tractatus_core.rules.compiler.builders.firmness import label_of
from tractatus_core.rules.compiler.scope import scope_of
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, any_says
from tractatus_resources import load

_NAMING = load("vocabulary/code")["naming"]


def required(statement: Statement) -> Iterator[Check]:
    """ "Use camelCase for variables and PascalCase for types"; "Functions: snake_case"."""
    styles = [at for at, token in enumerate(statement.main) if token.has("style")]
    if not styles or statement.is_sample or statement.has("noun:history") or statement.part("if", "unless", "except"):
        return
    for at, end in zip(styles, [*styles[1:], len(statement.main)], strict=True):
        after = statement.main[at + 1 : end]
        is_told_after = any_has(after[:1], "prep:for") or len(styles) > 1
        named = after if is_told_after else [*label_of(statement), *statement.main[:at]]
        breach = _NAMING["breaches"].get(statement.main[at].meanings("style")[0])
        if breach and _are_all_names(named):
            paths = tuple(path for path in scope_of(statement).paths if path.startswith("@"))
            yield ForbiddenContent(named=breach, paths=paths if any_has(_around(statement), "language") else ())


def _are_all_names(tokens: Sequence[Token]) -> bool:
    """Not only some of them, as "test functions" and "environment variables" are."""
    fit = fitting(tokens, _NAMING["named"])
    if not fit or any_has(tokens, "noun:file_name", "sign:file"):
        return False
    before = tokens[: tokens.index(fit[0])][-1:]
    return all(t.is_mark or t.has("prep", "joiner", "language") for t in before) or any_says(before, "all", "local")


def _around(statement: Statement) -> list[Token]:
    return [*statement.main, *statement.surroundings]
