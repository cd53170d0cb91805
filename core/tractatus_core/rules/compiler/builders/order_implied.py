"""Orders that are given with no "before": by a title, a list of steps, a change, or a result that is required."""

from collections.abc import Sequence

from tractatus_core.rules.checks.order import FINISH
from tractatus_core.rules.compiler.breaks import is_order
from tractatus_core.rules.compiler.builders.command_text import commands_in
from tractatus_core.rules.compiler.builders.command_words import say
from tractatus_core.rules.compiler.builders.order_conditions import (
    changed_files,
    is_narrow,
)
from tractatus_core.rules.compiler.builders.order_gates import (
    SHARING_TAGS,
    WHEN_FINISHED,
    Order,
    checking_commands,
    gates_in,
    hooks_in,
    sharing,
)
from tractatus_core.rules.compiler.builders.order_timing import quoted_commands
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, any_says

_WHEN_DONE = ("@commit", "@pull_request", FINISH)
_WHEN_SHARED = ("@commit", "@pull_request")
_LONGEST_PASSAGE = 5


def implied(statement: Statement, condition: Sequence[Token]) -> Order:
    """The first reading that finds a moment."""
    steps = [token for token in statement.main if not token.has("act:commit", "act:push")]
    subject = _subject(statement)
    readings = (
        _of_the_sentence,
        _of_each_commit,
        _of_each_task,
        _of_a_sequence,
        _of_a_title,
        _of_a_moment,
        _of_a_change,
        _of_all_work,
    )
    gates = next(filter(None, (reading(statement, condition) for reading in readings)), ())
    if (
        not (gates or condition)
        and changed_files(subject)
        and statement.has("cue:require")
        and not is_order(statement.main)
    ):
        return Order(steps, _WHEN_DONE, subject)  # "changes to `api/` need X"
    is_the_moment = any_has(condition, *SHARING_TAGS) and not statement.part("after")
    return Order(steps, gates, () if is_the_moment else condition)


def _subject(statement: Statement) -> list[Token]:
    return statement.main[: next((at for at, token in enumerate(statement.main) if token.has("cue")), 0)]


def _is_run(statement: Statement) -> bool:
    return statement.has("verb:run", "verb:succeed") or bool(commands_in(statement.main))


def _of_the_sentence(statement: Statement, condition: Sequence[Token]) -> Sequence[str]:
    """ "Before you push, X must pass and Y must be clean"."""
    timing = [t for other in statement.beside if other.sentence == statement.sentence for t in other.part("before")]
    held = [
        t for o in statement.beside if o.sentence == statement.sentence and o.bans and o.part("before") for t in o.main
    ]
    is_told = statement.demands or (
        held and statement.has("verb:run", "verb:succeed") and statement.says("have", "both")
    )
    is_listed = statement.joiner in ("and", ",") and is_told and checking_commands(statement.main)
    return sharing(timing) or sharing(held) if is_listed else ()


def _of_each_commit(statement: Statement, condition: Sequence[Token]) -> Sequence[str]:
    """ "Every commit must pass X"."""
    subject = [token for token in _subject(statement) if not token.shape]
    is_gated = statement.has("verb:succeed") or (statement.has("sign:needs") and commands_in(statement.main))
    is_gated = is_gated or (_is_of_a_record(statement) and not statement.unknown() and not condition)
    return gates_in(subject) if is_gated and any_has(subject, *SHARING_TAGS) and not statement.things("option") else ()


def _is_of_a_record(statement: Statement) -> bool:
    """ "... must update the changelog"."""
    is_named = statement.has("files:changelog", "files:changesets") or any(
        "CHANGE" in t.text for t in statement.things("path")
    )
    return is_named and statement.has("cue:require") and statement.has("verb:edit", "verb:include", "verb:write")


def _of_each_task(statement: Statement, condition: Sequence[Token]) -> Sequence[str]:
    """ "Finish every task with X"."""
    is_last = any_has(statement.main[:1], "verb:finish") or statement.says("last step", "last thing")
    return WHEN_FINISHED if is_last and say(statement.main, "everything") and checking_commands(statement.main) else ()


def _of_a_sequence(statement: Statement, condition: Sequence[Token]) -> Sequence[str]:
    """ "X, then commit", "X first, then Y", or a later step of a numbered list."""
    following = [other for other in statement.beside if other.joiner == "then" and statement.joiner != "then"]
    next_commands = [text for other in following for text in commands_in(other.main)]
    if statement.says("first", "and only") and len(next_commands) == 1 and quoted_commands(statement.main):
        return next_commands
    rehearsed = [text for text in commands_in(statement.main) if text.endswith(" --dry-run")]
    if statement.says("first") and len(rehearsed) == 1 and statement.demands:
        return [rehearsed[0].removesuffix(" --dry-run")]
    if condition:
        return ()
    shared = [gate for other in following for gate in sharing(other.words[:2])]
    if shared and statement.mood == "order" and not (statement.unknown() or statement.things("path")):
        return shared[:1]
    is_a_check = checking_commands(statement.main) or (statement.has("job") and not commands_in(statement.main))
    return (
        sharing(statement.followed_by[0].main)[:1]
        if statement.followed_by and _is_run(statement) and is_a_check
        else ()
    )


def _of_a_title(statement: Statement, condition: Sequence[Token]) -> Sequence[str]:
    """ "Run X first" under "Committing", or a command under "Pre-commit" or "PR checklist"."""
    label = [token for frame in statement.frames[-2:] for token in frame.main]
    title = [token for frame in statement.frames[-1:] for token in frame.words]
    timing = [token for frame in statement.frames[-2:] for token in frame.part("before")]
    is_a_check = checking_commands(statement.main) and not any("install" in t for t in commands_in(statement.main))
    if _is_run(statement) and (
        any_has(label, "sign:gate") or (hooks_in(label) and say(label, "gating") and is_a_check)
    ):
        return sharing(timing) or sharing(label) or hooks_in(label)
    if is_a_check and any_says(title, "definition") and any_has(title, "noun:done"):
        return WHEN_FINISHED
    if len(title) != 1 or condition or not is_a_check:
        return ()
    if statement.says("first") or (statement.mood == "require" and statement.has("verb:succeed")):
        return sharing(title) or hooks_in(title)
    return hooks_in(title) if len(statement.words) == 1 or (statement.joiner == ":" and len(label) == 1) else ()


def _of_a_moment(statement: Statement, condition: Sequence[Token]) -> Sequence[str]:
    """ "When you commit, run X first"."""
    is_ahead = statement.says("first") or any_says(condition, "about", "ready")
    return gates_in(condition) if is_ahead and any_has(condition, *SHARING_TAGS) and not statement.part("after") else ()


def _of_a_change(statement: Statement, condition: Sequence[Token]) -> Sequence[str]:
    """ "After editing Y, run X"."""
    main = statement.main
    is_after_work = any_has(condition, "noun:change", "verb:edit", "noun:done", "verb:finish") or say(condition, "work")
    is_routine = checking_commands(main) or not commands_in(main) or statement.mood == "require"
    is_owed = changed_files(condition) or (is_after_work and is_routine)
    is_told = _is_run(statement) or statement.has("verb:edit", "verb:write") or statement.mood == "require"
    is_how_to = statement.has("cue:prefer", "cue:only", "verb:include") or statement.part("rejected")
    is_vague = statement.leans_on and not quoted_commands(main)
    is_of_sharing = any_has(condition, *SHARING_TAGS) and not statement.part("after")
    return _WHEN_DONE if is_owed and is_told and not (is_how_to or is_vague or is_of_sharing) else ()


def _of_all_work(statement: Statement, condition: Sequence[Token]) -> Sequence[str]:
    """ "All code must pass X", "X must pass"."""
    subject = _subject(statement)
    is_of_code = any_has(subject, "noun:change", "noun:file") and not is_narrow(subject)
    is_of_the_check = (checking_commands(subject) or not subject) and not (statement.unknown() or condition)
    is_gated = statement.has("verb:succeed") and statement.has("cue:require") and not statement.things("option")
    is_required = is_gated and checking_commands(statement.main) and not changed_files(subject)
    return _WHEN_SHARED if is_required and (is_of_code or is_of_the_check) else ()


def loosely_linked(statement: Statement) -> Order:
    """A short passage that names a check, a commit or push, and some word of order, however it puts them."""
    passage = [statement, *statement.beside]
    is_terse = len(statement.words) <= 3 and statement.has("job") and statement.says("first")  # "tests first"
    steps = checking_commands(statement.tokens) or (statement.main if is_terse else [])
    is_long = len([other for other in passage if other.joiner != "→"]) > _LONGEST_PASSAGE
    if not steps or is_long or statement.is_sample or statement.part("rejected") or any(map(_rules_out, passage)):
        return Order(())
    if statement.says("uses") or say(statement.part("if"), "trouble"):  # what the check is made of, or a cure
        return Order(())
    spelled_out = [o for o in passage if _spells_out(o) and (o is not statement or o.demands)]
    is_added = statement.joiner in (",", "and") and all(token.prep == "example" for token in steps)
    if spelled_out and not (is_added and spelled_out[0].sentence == statement.sentence):
        return Order(())
    words = [token for other in passage for token in other.tokens if token not in steps]
    is_by_itself = any_has(words, "sign:automatic") and not any(other.bans or other.demands for other in passage)
    if is_by_itself or not (any_has(words, "sign:order") or any(map(_orders, passage))):
        return Order(())
    condition = statement.part("if") if changed_files(statement.part("if")) else ()
    timing = [token for other in passage for token in other.part("before")]
    return Order(steps, sharing(statement.tokens) or sharing(timing) or sharing(words), condition)


def _spells_out(statement: Statement) -> bool:
    if statement.bans:
        is_pointing = any_has(statement.part("before"), "noun:pronoun") and sharing(statement.main)
        return bool(is_pointing or checking_commands(statement.part("before", "without")))
    return bool(statement.part("before") and statement.demands and checking_commands(statement.main))


def _rules_out(statement: Statement) -> bool:
    """It lets the check off, or forbids it, as "if you have not run X" does not."""
    is_supposed = statement.says("if", "not") or statement.part("without") or statement.joiner == "→"
    return statement.mood == "allow" or (statement.bans and statement.has("verb:run", "verb:use") and not is_supposed)


def _orders(statement: Statement) -> bool:
    """It puts one thing before another."""
    is_held_back = statement.bans and statement.joiner != "(" and bool(sharing(statement.main))
    is_held_back = is_held_back and not (statement.things("path") or statement.has("files:generated", "noun:secret"))
    is_outright = any_has(statement.words[:1], "sign:negation") and statement.tokens == statement.main
    is_timed = sharing(statement.part("before")) or (sharing(statement.main) and statement.part("without"))
    return bool(
        statement.joiner in ("then", "→")
        or (is_held_back and not (is_outright and len(statement.words) == 2 and statement.joiner == "."))
        or (is_timed and not is_automatic(statement))
        or (statement.mood == "require" and any_has(statement.tokens, "verb:succeed", "noun:green"))
    )


def is_automatic(statement: Statement) -> bool:
    """ "The hook runs X before each commit" asks nothing of the agent."""
    is_done_by_another = any(token.has("verb:run", "verb:use") and token.has("form:s") for token in statement.main)
    is_told = statement.demands or statement.says("you")
    return not is_told and (is_done_by_another or statement.has("sign:automatic", "noun:history"))
