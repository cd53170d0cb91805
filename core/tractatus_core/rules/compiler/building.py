"""Which families of checks a statement is offered to."""

from collections.abc import Callable, Iterable

from pydantic import ValidationError

from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.compiler.builders import (
    commands,
    content,
    dependencies,
    files,
    git,
    headers,
    messages,
    order,
    ports,
    secrets,
    tooling,
    values,
)
from tractatus_core.rules.compiler.doubts import is_doubtful
from tractatus_core.rules.compiler.statements import Statement

_Builder = Callable[[Statement], Iterable[Check]]

# The first row to give a check has the statement to itself: "never push to main" does not also ban every push.
_BANS: tuple[tuple[_Builder, ...], ...] = (
    (order.checks,),
    (git.checks,),
    (ports.banned, values.banned),
    (
        messages.checks,
        secrets.banned,
        dependencies.banned,
        content.banned,
        files.banned,
        files.elsewhere,
        commands.banned,
    ),
)
_DEMANDS: tuple[tuple[_Builder, ...], ...] = (
    (order.checks,),
    (git.checks, messages.checks),
    (ports.pinned, values.pinned),
    (content.required, headers.required, files.required, tooling.required),
)


def checks_of(statement: Statement) -> list[Check]:
    if _names_nothing(statement) or is_doubtful(statement):
        return []
    rows = _BANS if statement.bans else ((messages.checks,),) if statement.mood == "allow" else _DEMANDS
    for row in rows:
        if checks := [check for builder in row for check in _built(builder, statement)]:
            return [check.model_copy(update={"ask": statement.mood == "ask"}) for check in checks]
    return []


def _names_nothing(statement: Statement) -> bool:
    """Most of a file is plain description, which no builder need be shown."""
    plain = ("verb", "form", "prep", "joiner", "link", "mark", "sign", "hint", "unknown")
    is_telling = (token.shape or any(not tag.startswith(plain) for tag in token.tags) for token in statement.tokens)
    return statement.mood == "none" and not any(is_telling)


def _built(builder: _Builder, statement: Statement) -> list[Check]:
    try:
        return list(builder(statement))
    except ValidationError:  # what it quotes makes no check, so it stays a reminder
        return []
