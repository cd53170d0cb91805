"""The changes after which an order holds."""

from collections.abc import Sequence
from itertools import pairwise

from tractatus_core.rules.compiler.builders.command_text import commands_in
from tractatus_core.rules.compiler.builders.command_words import say
from tractatus_core.rules.compiler.builders.order_gates import SHARING_TAGS
from tractatus_core.rules.compiler.scope import file_sets
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, any_says

_CHANGING = ("verb:edit", "verb:touch", "verb:write", "verb:create", "verb:delete", "noun:change")


def changed_files(condition: Sequence[Token]) -> tuple[str, ...]:
    is_one_sort = any_has(condition, "sign:some_tests", "job:e2e") or any(
        word.is_unknown and after.has("files") for word, after in pairwise(condition)
    )  # "integration test code" is not all test code
    is_about_more = say(condition, "trouble") or any(
        word.has("files") and after.is_unknown for word, after in pairwise(condition)
    )  # "when fixing test failures", "after changing a Go service"
    is_about_more = is_about_more and not any(token.shape == "path" for token in condition)
    is_told = any_has(condition, *_CHANGING) and not (is_one_sort or is_about_more or any_says(condition, "pulling"))
    return tuple(name for name in file_sets(condition) if name != "@code") if is_told else ()


def files_concerned(statement: Statement, steps: Sequence[Token]) -> tuple[str, ...]:
    """ "Python: X", "edits to `web/` need X", "run X on changed Ruby files", "before committing Go code"."""
    lead = statement.frames[-1:] or statement.beside[:1]
    label = [token for frame in lead for token in frame.words if not frame.things("command") or frame.under("on")]
    label = label if statement.joiner == ":" else []
    label = label[-1:] if any_has(label[-1:], "language") else label
    is_by_files = (len(label) <= 3 or any_has(label, "prep:on")) and any_has(label, "language", "noun:change")
    main, before = statement.main, statement.part("before")
    subject = main[: next((at for at, token in enumerate(main) if token.has("cue", "verb:run")), 0)]
    about = main if statement.bans or statement.under("on", "for") else subject
    about = [token for token in about if commands_in(steps) and not commands_in([token])]
    return (
        _files(label if is_by_files else [])
        or _files([] if any_has(before, "verb:run") else [token for token in before if not commands_in([token])])
        or _files(about if any_has(about, *_CHANGING, "language", "sign:file") else [])
        or changed_files(case_of(statement))
    )


def is_narrow(condition: Sequence[Token]) -> bool:
    """ "After changing the parser": which files that means is not known."""
    words = [token for token in condition if not say([token], "finishing")]
    is_particular = say(words, "particular") or any_has(words, "sign:some_tests", "job:e2e")
    return is_particular or any(
        t.shape or t.is_unknown or t.has("noun:dependency", "noun:value", "verb:fail") for t in words
    )


def case_of(statement: Statement) -> list[Token]:
    """The "For X changes" of a label, or the "required for X" of a remark."""
    labels = [frame for frame in statement.frames[-1:] if any_has(frame.words[:1], "prep:for")]
    remarks = [other for other in statement.beside if other.has("verdict:require") and not other.things("command")]
    return [token for other in (*labels, *remarks) for token in other.under("for") if not token.has(*SHARING_TAGS)]


def _files(tokens: Sequence[Token]) -> tuple[str, ...]:
    return tuple(name for name in file_sets([t for t in tokens if not t.has("job")]) if name != "@code")
