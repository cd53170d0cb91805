"""What must come before what."""

import re
from collections.abc import Iterator, Sequence

from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.order import FINISH, RequiredBefore
from tractatus_core.rules.compiler.builders.command_text import commands_in, covers
from tractatus_core.rules.compiler.builders.command_words import RUNNING, about_commands, say
from tractatus_core.rules.compiler.builders.order_conditions import (
    case_of,
    changed_files,
    files_concerned,
    is_narrow,
)
from tractatus_core.rules.compiler.builders.order_gates import (
    GATES,
    SHARING,
    SHARING_TAGS,
    Order,
    checking_commands,
    gates_in,
    sharing,
)
from tractatus_core.rules.compiler.builders.order_implied import implied, is_automatic, loosely_linked
from tractatus_core.rules.compiler.builders.order_steps import needs_of
from tractatus_core.rules.compiler.builders.order_timing import plainly_timed, quoted_commands
from tractatus_core.rules.compiler.scope import file_sets
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, any_says, things_among
from tractatus_resources import load

_TOOLS = load("vocabulary/tools")
_MAKING = re.compile(_TOOLS["making_commands"])
_LOOKING = re.compile(_TOOLS["looking_commands"])


def checks(statement: Statement) -> Iterator[Check]:
    if statement.mood in ("allow", "ask") or _is_troubleshooting(statement):
        return
    statement = plainly_timed(about_commands(statement))
    is_denial = statement.bans or (statement.mood == "none" and statement.says("not", "no"))  # "you are not done until"
    order = _forbidden_until(statement) if is_denial else _demanded(statement)
    if not order.gates or (statement.bans and not (needs_of(order.steps, statement) or _files_to_update(order.steps))):
        order = loosely_linked(statement)
    if not order.gates or say(order.steps, "later") or _is_optional(statement, order.gates):
        return
    steps, gates, condition = order
    changed = changed_files(condition) or (() if is_narrow(condition) else files_concerned(statement, steps))
    if not changed and is_narrow([*condition, *case_of(statement)]):
        is_insisted = statement.bans or statement.has("cue:require")
        if not is_insisted or any(map(_is_sharing, gates)):  # before one command, a step too many costs little
            return
        changed = file_sets([token for token in condition if token.has("language")])
    exempt = [*statement.part("unless", "except"), *(token for other in statement.allowed for token in other.tokens)]
    if not changed and any_has(exempt, "files:markdown", "files:prose"):
        changed = ("@code", "@config")
    if needs := needs_of(steps, statement):
        yield from (check for need in needs for check in _run_before(need, order, changed))
    elif (files := _files_to_update(steps)) and files != changed and (statement.bans or not statement.leans_on):
        is_known = (changed or statement.part("before") or statement.has("noun:pr")) and not any(
            token.is_unknown for token in condition
        )
        if is_known and not say(statement.tokens, "at_times"):
            yield RequiredBefore(update=files, before=tuple(gates), when_changed=changed)


def _run_before(need: tuple[str, ...], order: Order, changed: tuple[str, ...]) -> Iterator[Check]:
    is_undone_by_edits = any(map(_is_sharing, order.gates)) or bool(_MAKING.search(need[0]))
    fresh = bool(changed) or (is_undone_by_edits and not _LOOKING.search(need[0]))
    is_for_all = any_has(order.steps, "noun:whole") and any_has(order.steps, "job:tests")
    is_for_all = (is_for_all or need[0].endswith(" ./...")) and not say(order.steps, "subset")
    if gates := tuple(gate for gate in order.gates if gate not in need):
        whole = is_for_all and covers("@tests", need[0])
        yield RequiredBefore(run=need, before=gates, when_changed=changed, fresh=fresh, whole=whole)


def _is_sharing(gate: str) -> bool:
    return gate == FINISH or (gate[1:] in GATES and gate != "@new_branch") or gate.startswith(SHARING)


def _files_to_update(steps: Sequence[Token]) -> tuple[str, ...]:
    is_written = any_has(steps, "verb:edit", "verb:write", "verb:create", "verb:include")
    named = [token for token in steps if token.shape == "path" or token.has("files:changelog", "files:changesets")]
    return file_sets(named) if is_written and not any_says(steps[:1], "fix") else ()


def _is_troubleshooting(statement: Statement) -> bool:
    """ "Lint errors → run X" is for when there are some."""
    passage = [statement, *statement.beside]
    symptoms = [token for other in passage if other.joiner != "→" for token in other.main]
    has_cure = any(other.joiner == "→" and other.has("verb:run") for other in passage)
    return has_cure and say(symptoms, "trouble")


def _forbidden_until(statement: Statement) -> Order:
    """ "Never push until X passes", "never commit with failing tests"."""
    if say(statement.main, "skipping") and (gates := gates_in(statement.part("before"))):
        return Order([Token.meaning("verb:run"), *statement.main, *_skipped(statement)], gates)
    steps = statement.part("without", "before", "unless")
    circumstances = [*statement.part("if"), *(t for t in statement.main if not t.has(*SHARING_TAGS, "cue"))]
    if not steps and (any_has(circumstances, "verb:fail", "noun:green") or any_has(statement.part("if"), "cue:forbid")):
        steps = circumstances
    if not steps or not (commands_in(steps) or any_has(steps, "job", "act")):
        jobs = [RUNNING["undone"].get(token.text.lower()) for token in statement.main]
        undone = [Token.meaning(tag) for job in filter(None, jobs) for tag in ("verb:run", f"job:{job}")]
        is_pointing = any_has(steps, "noun:pronoun", "verb:succeed", "noun:green", "verb:run") and not is_narrow(steps)
        meant = checking_commands([token for other in statement.beside for token in other.main]) if is_pointing else []
        listed = checking_commands(statement.main) if is_pointing else []  # "not before these have passed: X"
        steps = undone or listed or meant or steps
    gates = gates_in([t for t in statement.main if t not in steps and (not t.prep or (t.quoted and t.prep == "on"))])
    return Order(steps, gates if steps else (), statement.part("after"))


def _skipped(statement: Statement) -> list[Token]:
    """The vocabulary knows "skip the tests" as one phrase."""
    return [Token.meaning("job:tests")] if any("test" in token.text for token in statement.main) else []


def _demanded(statement: Statement) -> Order:
    """ "Run X before Y", "Y only after X", and the ways of saying it with no "before"."""
    steps, condition, before = statement.main, statement.part("if", "after"), statement.part("before")
    if statement.has("cue:only") and condition and (own := _held_back(statement)):
        is_pointing = all(token.has("noun:pronoun", "verb:succeed", "mark") for token in condition)
        return Order([token for other in statement.beside for token in other.main] if is_pointing else condition, own)
    if statement.has("cue:only") and statement.has("verb:succeed", "noun:green") and not (before or condition):
        return Order([token for token in steps if not token.has(*SHARING_TAGS)], sharing(steps))
    if statement.mood == "order" and sharing(statement.words[:1]) and checking_commands(statement.part("after")):
        return Order(condition, sharing(steps))  # "commit after X passes"
    is_listed = not statement.has("noun:copula", "form:s", "noun:agent") and len(statement.unknown()) < 2
    is_done = bool(commands_in(steps[:1])) and statement.has("verb:run", "verb:succeed", "noun:green")
    is_listed = is_listed or (
        is_done and statement.frames != () and not statement.unknown() and not statement.says("runs")
    )
    is_told = statement.has("verb:run") and statement.has("form:base") and quoted_commands(before)
    is_timed = (sharing(before) or is_told) and quoted_commands(steps) and not is_automatic(statement)
    if not (statement.demands or is_listed or is_timed or commands_in(statement.under("with"))):
        return Order(())
    if before and checking_commands(before) and not commands_in(steps) and sharing(steps):
        return Order(before, sharing(steps)) if before[0].text in ("until", "till") else Order(())
    if statement.mood == "require" and checking_commands(before) and sharing(before) and not commands_in(steps):
        return Order(checking_commands(before), sharing(before))  # "required before a PR are X and Y"
    if not before:
        return implied(statement, condition)
    means = [token for token in things_among(before) if token.prep == "with" and not commands_in(steps)]
    if sharing([token for token in before if not token.shape]) and not quoted_commands(steps):
        means = means or checking_commands(before)  # "format before you commit, by running X"
    gates = gates_in([token for token in before if token not in means])
    if not gates and any_has(before, "verb:create", "verb:read") and statement.has("noun:pr", "act:pull_request"):
        gates = ["@pull_request"]  # "look at the open PRs before you create one"
    if not gates and changed_files(condition):  # "after changing X, run Y before going on"
        return implied(statement, condition)
    return Order([*steps, *means], gates, condition)


def _held_back(statement: Statement) -> list[str]:
    """The Y of "Y only after X"."""
    named = commands_in(statement.main) if statement.part("after") else []
    return gates_in([token for token in statement.main if not token.shape]) or named


def _is_optional(statement: Statement, gates: Sequence[str]) -> bool:
    asides = [other for other in statement.beside if other.joiner in "(-" and not other.things("command")]
    has_exception = not statement.bans and any(token.is_unknown for token in statement.part("unless", "except"))
    is_wordy = FINISH in gates and len(statement.unknown()) > 3
    is_at_times = say([token for token in statement.tokens if token.prep == "as"], "at_times")
    is_excused = any((o.hedged or o.mood == "allow" or o.part("if")) and not o.has("verb:run") for o in asides)
    return has_exception or is_wordy or is_at_times or is_excused
