"""What must come before what."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tractatus_core.rules.checks import command_patterns
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.order import FINISH, RequiredBefore
from tractatus_core.rules.compiler.breaks import is_order
from tractatus_core.rules.compiler.builders.command_text import commands_in
from tractatus_core.rules.compiler.builders.command_words import RUNNING, about_commands, say
from tractatus_core.rules.compiler.builders.order_conditions import (
    case_of,
    changed_files,
    files_concerned,
    is_narrow,
    with_plain_timing,
)
from tractatus_core.rules.compiler.builders.order_gates import (
    GATES,
    SHARING_TAGS,
    WHEN_FINISHED,
    checking_commands,
    gates_in,
    hooks_in,
    sharing,
)
from tractatus_core.rules.compiler.builders.order_steps import needs_of
from tractatus_core.rules.compiler.scope import file_sets
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, any_says, things_among
from tractatus_resources import load

_TOOLS = load("vocabulary/tools")
_LOOKING = re.compile(_TOOLS["looking_commands"])
_WHEN_DONE = ("@commit", "@pull_request", FINISH)
_WHEN_SHARED = ("@commit", "@pull_request")
_LONGEST_PASSAGE = 5


class _Order(NamedTuple):
    steps: Sequence[Token]  # what must happen
    gates: Sequence[str] = ()  # before what
    condition: Sequence[Token] = ()


def checks(statement: Statement) -> Iterator[Check]:
    if statement.mood in ("allow", "ask") or _is_troubleshooting(statement):
        return
    statement = with_plain_timing(about_commands(statement))
    is_denial = statement.bans or (statement.mood == "none" and statement.says("not", "no"))  # "you are not done until"
    steps, gates, condition = _forbidden_until(statement) if is_denial else _demanded(statement)
    if not gates or (statement.bans and not needs_of(steps, statement)):
        steps, gates, condition = _loosely_linked(statement)
    if not gates or say(steps, "later"):
        return
    changed = changed_files(condition) or (() if is_narrow(condition) else files_concerned(statement, steps))
    if (not changed and is_narrow([*condition, *case_of(statement)])) or _is_optional(statement, gates):
        return
    exempt = [*statement.part("unless", "except"), *(token for other in statement.allowed for token in other.tokens)]
    if not changed and any_has(exempt, "files:markdown", "files:prose"):
        changed = ("@code", "@config")
    needs = needs_of(steps, statement)
    is_sharing = any(gate == FINISH or gate[1:] in GATES or gate.startswith(("git ", "gh ")) for gate in gates)
    for need in needs:
        fresh = bool(changed) or (
            (is_sharing or bool(re.search("build|plan", need[0]))) and not _LOOKING.search(need[0])
        )
        if others := tuple(gate for gate in gates if gate not in need):
            is_for_all = (any_has(steps, "noun:whole") and any_has(steps, "job:tests")) or need[0].endswith(" ./...")
            whole = is_for_all and not say(steps, "subset") and _is_whole_suite(need[0])
            yield RequiredBefore(run=need, before=others, when_changed=changed, fresh=fresh, whole=whole)
    if (
        not needs
        and not statement.leans_on
        and any_has(steps, "verb:edit", "verb:write", "verb:create", "verb:include")
    ):
        files = file_sets([t for t in steps if t.shape == "path" or t.has("files:changelog", "files:changesets")])
        is_known = (changed or statement.part("before")) and not any(token.is_unknown for token in condition)
        is_known = is_known and not say(statement.tokens, "at_times")
        if files and files != changed and is_known:
            yield RequiredBefore(update=files, before=tuple(gates), when_changed=changed)


def _is_troubleshooting(statement: Statement) -> bool:
    """ "Lint errors → run X" is for when there are some."""
    passage = [statement, *statement.beside]
    symptoms = [token for other in passage if other.joiner != "→" for token in other.main]
    has_cure = any(other.joiner == "→" and other.has("verb:run") for other in passage)
    return has_cure and say(symptoms, "trouble")


def _forbidden_until(statement: Statement) -> _Order:
    """ "Never push until X passes", "never commit with failing tests"."""
    if say(statement.main, "skipping") and (gates := gates_in(statement.part("before"))):
        return _Order([Token.meaning("verb:run"), *statement.main, *_skipped(statement)], gates)
    steps = statement.part("without", "before", "unless")
    circumstances = [*statement.part("if"), *(t for t in statement.main if not t.has(*SHARING_TAGS, "cue"))]
    if not steps and (any_has(circumstances, "verb:fail", "noun:green") or any_has(statement.part("if"), "cue:forbid")):
        steps = circumstances
    if not steps or not (commands_in(steps) or any_has(steps, "job", "act")):
        jobs = [RUNNING["undone"].get(token.text.lower()) for token in statement.main]
        undone = [Token.meaning(tag) for job in filter(None, jobs) for tag in ("verb:run", f"job:{job}")]
        is_pointing = any_has(steps, "noun:pronoun", "verb:succeed", "noun:green", "verb:run") and not is_narrow(steps)
        meant = checking_commands([token for other in statement.beside for token in other.main]) if is_pointing else []
        firsts = [token for other in statement.beside if other.says("first") for token in other.things("command")]
        meant = meant or (firsts if is_pointing else [])
        listed = checking_commands(statement.main) if is_pointing else []  # "not before these have passed: X"
        steps = undone or listed or meant or steps
    gates = gates_in([token for token in statement.main if token not in steps and not token.prep])
    return _Order(steps, gates if steps else (), statement.part("after"))


def _skipped(statement: Statement) -> list[Token]:
    """The vocabulary knows "skip the tests" as one phrase."""
    return [Token.meaning("job:tests")] if any("test" in token.text for token in statement.main) else []


def _demanded(statement: Statement) -> _Order:
    """ "Run X before Y", "Y only after X", and the ways of saying it with no "before"."""
    steps, condition, before = statement.main, statement.part("if", "after"), statement.part("before")
    if statement.has("cue:only") and condition and (own := _held_back(statement)):
        is_pointing = all(token.has("noun:pronoun", "verb:succeed", "mark") for token in condition)
        return _Order([token for other in statement.beside for token in other.main] if is_pointing else condition, own)
    if statement.has("cue:only") and statement.has("verb:succeed", "noun:green") and not (before or condition):
        return _Order([token for token in steps if not token.has(*SHARING_TAGS)], sharing(steps))
    if statement.mood == "order" and sharing(statement.words[:1]) and checking_commands(statement.part("after")):
        return _Order(condition, sharing(steps))  # "commit after X passes"
    is_listed = not statement.has("noun:copula", "form:s", "noun:agent") and len(statement.unknown()) < 2
    is_done = bool(commands_in(steps[:1])) and statement.has("verb:run", "verb:succeed", "noun:green")
    is_listed = is_listed or (
        is_done and statement.frames != () and not statement.unknown() and not statement.says("runs")
    )
    is_timed = sharing(before) and commands_in([t for t in steps if t.quoted]) and not _is_automatic(statement)
    if not (statement.demands or is_listed or is_timed or commands_in(statement.under("with"))):
        return _Order(())
    if before and checking_commands(before) and not commands_in(steps) and sharing(steps):
        return _Order(before, sharing(steps)) if before[0].text in ("until", "till") else _Order(())
    if statement.mood == "require" and checking_commands(before) and sharing(before) and not commands_in(steps):
        return _Order(checking_commands(before), sharing(before))  # "required before a PR are X and Y"
    if not before:
        return _implied(statement, [token for token in steps if not token.has("act:commit", "act:push")], condition)
    means = [token for token in things_among(before) if token.prep == "with" and not commands_in(steps)]
    if sharing([token for token in before if not token.shape]) and not checking_commands(steps):
        means = means or checking_commands(before)  # "format before you commit, by running X"
    gates = gates_in([token for token in before if token not in means])
    if not gates and any_has(before, "verb:create", "verb:read") and statement.has("noun:pr", "act:pull_request"):
        gates = ["@pull_request"]  # "look at the open PRs before you create one"
    if not gates and changed_files(condition):  # "after changing X, run Y before going on"
        return _implied(statement, steps, condition)
    return _Order([*steps, *means], gates, condition)


def _held_back(statement: Statement) -> list[str]:
    """The Y of "Y only after X"."""
    named = commands_in(statement.main) if statement.part("after") else []
    return gates_in([token for token in statement.main if not token.shape]) or named


def _implied(statement: Statement, steps: Sequence[Token], condition: Sequence[Token]) -> _Order:
    main = statement.main
    subject = main[: next((at for at, token in enumerate(main) if token.has("cue")), 0)]
    is_run = statement.has("verb:run", "verb:succeed") or bool(commands_in(main))
    is_gated = statement.has("verb:succeed") or (statement.has("sign:needs") and commands_in(main))
    if is_gated and any_has(subject, *SHARING_TAGS) and not statement.things("option"):  # "every commit must pass X"
        return _Order(steps, gates_in([token for token in subject if not token.shape]), condition)
    is_of_all_work = any_has(subject, "noun:change", "noun:file") and not is_narrow(subject)
    is_of_all_work = is_of_all_work or (bool(checking_commands(subject)) and not statement.unknown() and not condition)
    if is_gated and is_of_all_work and checking_commands(main):  # "all code must pass X"
        return _Order(steps, _WHEN_SHARED, condition)
    if (
        (any_has(main[:1], "verb:finish") or statement.says("last step", "last thing"))
        and say(main, "everything")
        and checking_commands(main)
    ):
        return _Order(steps, WHEN_FINISHED)  # "finish every task with X"
    following = [other for other in statement.beside if other.joiner == "then" and sharing(other.words[:2])]
    if following and statement.mood == "order" and not (condition or statement.unknown() or statement.things("path")):
        return _Order(steps, sharing(following[0].words[:2]))
    next_commands = [text for other in statement.beside if other.joiner == "then" for text in commands_in(other.main)]
    if statement.says("first") and checking_commands(main) and len(next_commands) == 1 and not condition:
        return _Order(steps, next_commands)
    if not condition and checking_commands(main) and (gates := _gates_of_title(statement)):
        return _Order(steps, gates)
    if statement.followed_by and not condition and is_run and (checking_commands(main) or statement.has("job")):
        return _Order(steps, sharing(statement.followed_by[0].main)[:1])
    label = [token for frame in statement.frames[-2:] for token in frame.main]
    timing = [token for frame in statement.frames[-2:] for token in frame.part("before")]
    is_gate = any_has(label, "sign:gate") or bool(hooks_in(label) and say(label, "gating") and checking_commands(main))
    if is_gate and is_run and (gates := sharing(timing) or sharing(label) or hooks_in(label)):
        return _Order(steps, gates, condition)
    if statement.joiner == ":" and len(label) == 1 and checking_commands(main) and (gates := hooks_in(label)):
        return _Order(steps, gates)
    if any_has(condition, *SHARING_TAGS) and not statement.part("after"):  # "when you commit, run X first"
        is_ahead = statement.says("first") or any_says(condition, "about", "ready")
        return _Order(steps, gates_in(condition) if is_ahead else ())
    if changed_files(condition) or _is_after_work(condition):
        is_told = is_run or statement.has("verb:edit", "verb:write") or statement.mood == "require"
        is_told = bool(is_told) and not (
            statement.has("cue:prefer") or statement.part("rejected") or statement.has("verb:include")
        )
        is_vague = statement.leans_on and not commands_in([token for token in main if token.quoted])
        is_routine = checking_commands(main) or not commands_in(main) or statement.mood == "require"
        is_owed = (changed_files(condition) or is_routine) and not statement.has("cue:only")
        return _Order(steps, _WHEN_DONE if is_told and is_owed and not is_vague else (), condition)
    return _Order(
        steps,
        _WHEN_DONE if changed_files(subject) and statement.has("cue:require") and not is_order(main) else (),
        subject,
    )


def _is_after_work(condition: Sequence[Token]) -> bool:
    return any_has(condition, "noun:change", "verb:edit", "noun:done", "verb:finish") or say(condition, "work")


def _gates_of_title(statement: Statement) -> list[str]:
    """ "Run X first" under "Committing", or a bare command under "Pre-commit"."""
    title = [token for frame in statement.frames[-1:] for token in frame.words]
    if len(title) != 1 or any("install" in text for text in commands_in(statement.main)):
        return []
    is_told = statement.says("first") or (statement.mood == "require" and statement.has("verb:succeed"))
    return sharing(title) or hooks_in(title) if is_told else hooks_in(title) * (len(statement.words) == 1)


def _loosely_linked(statement: Statement) -> _Order:
    """A short passage that names a check, a commit or push, and some word of order, however it puts them."""
    passage = [statement, *statement.beside]
    is_terse = len(statement.words) <= 3 and statement.has("job") and statement.says("first")  # "tests first"
    steps = checking_commands(statement.tokens) or (statement.main if is_terse else [])
    is_long = len([other for other in passage if other.joiner != "→"]) > _LONGEST_PASSAGE
    if not steps or is_long or statement.is_sample or statement.part("rejected") or any(map(_rules_out, passage)):
        return _Order(())
    if statement.says("uses") or say(statement.part("if"), "trouble"):  # what the check is made of, or a cure
        return _Order(())
    spelled_out = [o for o in passage if o.part("before") and o.demands and checking_commands(o.main)]
    is_added = statement.joiner in (",", "and") and all(token.prep == "example" for token in steps)
    if spelled_out and not (is_added and spelled_out[0].sentence == statement.sentence):
        return _Order(())
    words = [token for other in passage for token in other.tokens if token not in steps]
    is_automatic = any_has(words, "sign:automatic") and not any(other.bans or other.demands for other in passage)
    if is_automatic or not (any_has(words, "sign:order") or any(map(_orders, passage))):
        return _Order(())
    condition = statement.part("if") if changed_files(statement.part("if")) else ()
    timing = [token for other in passage for token in other.part("before")]
    return _Order(steps, sharing(statement.tokens) or sharing(timing) or sharing(words), condition)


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
        or (is_timed and not _is_automatic(statement))
        or (statement.mood == "require" and any_has(statement.tokens, "verb:succeed", "noun:green"))
    )


def _is_automatic(statement: Statement) -> bool:
    """ "The hook runs X before each commit" asks nothing of the agent."""
    is_done_by_another = any(token.has("verb:run", "verb:use") and token.has("form:s") for token in statement.main)
    is_told = statement.demands or statement.says("you")
    return not is_told and (is_done_by_another or statement.has("sign:automatic", "noun:history"))


def _is_whole_suite(command: str) -> bool:
    return command == "@tests" or any(
        command_patterns.matching("@tests", run) for run in command_patterns.runs_of(command)
    )


def _is_optional(statement: Statement, gates: Sequence[str]) -> bool:
    asides = [other for other in statement.beside if other.joiner in "(-" and not other.things("command")]
    has_exception = not statement.bans and any(token.is_unknown for token in statement.part("unless", "except"))
    is_wordy = FINISH in gates and len(statement.unknown()) > 3
    is_at_times = say([token for token in statement.tokens if token.prep == "as"], "at_times")
    is_excused = any((o.hedged or o.mood == "allow" or o.part("if")) and not o.has("verb:run") for o in asides)
    return has_exception or is_wordy or is_at_times or is_excused
