"""What must come before what."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tractatus_core.rules.checks import command_patterns
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.order import FINISH, RequiredBefore
from tractatus_core.rules.compiler.builders.command_text import commands_in
from tractatus_core.rules.compiler.builders.command_words import RUNNING, about_commands, say
from tractatus_core.rules.compiler.scope import file_sets
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, meanings, things_among
from tractatus_resources import load

_TOOLS = load("vocabulary/tools")
_CHECKING = re.compile(_TOOLS["checking_commands"])
_LOOKING = re.compile(_TOOLS["looking_commands"])
_SHARING = ("git commit", "git push", "gh pr create")
_SHARING_TAGS = ("act:commit", "act:push", "act:pull_request", "noun:message", "noun:pr")
_GATES = ("commit", "push", "pull_request", "merge_pr", "publish", "deploy", "tag", "migrate", "stage", "new_branch")
_JOBS = ("tests", "e2e", "lint", "format", "typecheck", "build")
_WHEN_DONE = ("@commit", "@pull_request", FINISH)
_WHEN_FINISHED = ("@pull_request", FINISH)
_HOOKS = {"pre-commit": "@commit", "pre-push": "@push", "pre-pr": "@pull_request"}
_LONGEST_PASSAGE = 5
_CHANGING = ("verb:edit", "verb:touch", "verb:write", "verb:create", "verb:delete", "noun:change")


class _Order(NamedTuple):
    steps: Sequence[Token]  # what must happen
    gates: Sequence[str] = ()  # before what
    condition: Sequence[Token] = ()


def checks(statement: Statement) -> Iterator[Check]:
    if statement.mood in ("allow", "ask"):
        return
    statement = about_commands(statement)
    is_denial = statement.bans or (statement.mood == "none" and statement.says("not", "no"))  # "you are not done until"
    steps, gates, condition = _forbidden_until(statement) if is_denial else _demanded(statement)
    if not gates or (statement.bans and not _needs(steps, statement)):
        steps, gates, condition = _loosely_linked(statement)
    if not gates:
        return
    changed = _changed(condition) or _files_concerned(statement, steps)
    if (not changed and _is_narrow([*condition, *_case(statement)])) or _is_optional(statement, gates):
        return
    exempt = [*statement.part("unless", "except"), *(token for other in statement.allowed for token in other.tokens)]
    if not changed and any_has(exempt, "files:markdown", "files:prose"):
        changed = ("@code", "@config")
    needs = _needs(steps, statement)
    is_sharing = any(gate == FINISH or gate[1:] in _GATES or gate.startswith(("git ", "gh ")) for gate in gates)
    for need in needs:
        fresh = bool(changed) or (
            (is_sharing or bool(re.search("build|plan", need[0]))) and not _LOOKING.search(need[0])
        )
        if others := tuple(gate for gate in gates if gate not in need):
            is_for_all = (any_has(steps, "noun:whole") and any_has(steps, "job:tests")) or need[0].endswith(" ./...")
            whole = is_for_all and _is_whole_suite(need[0])
            yield RequiredBefore(run=need, before=others, when_changed=changed, fresh=fresh, whole=whole)
    if (
        not needs
        and not statement.leans_on
        and any_has(steps, "verb:edit", "verb:write", "verb:create", "verb:include")
    ):
        files = file_sets([t for t in steps if t.shape == "path" or t.has("files:changelog", "files:changesets")])
        is_known = (changed or statement.part("before")) and not any(token.is_unknown for token in condition)
        if files and files != changed and is_known:
            yield RequiredBefore(update=files, before=tuple(gates), when_changed=changed)


def _forbidden_until(statement: Statement) -> _Order:
    """ "Never push until X passes", "never commit with failing tests"."""
    if say(statement.main, "skipping") and (gates := _gates(statement.part("before"))):
        return _Order([Token.meaning("verb:run"), *statement.main, *_skipped(statement)], gates)
    steps = statement.part("without", "before", "unless")
    circumstances = [*statement.part("if"), *(t for t in statement.main if not t.has(*_SHARING_TAGS, "cue"))]
    if not steps and (any_has(circumstances, "verb:fail", "noun:green") or any_has(statement.part("if"), "cue:forbid")):
        steps = circumstances
    if not steps or not (commands_in(steps) or any_has(steps, "job", "act")):
        jobs = [RUNNING["undone"].get(token.text.lower()) for token in statement.main]
        undone = [Token.meaning(tag) for job in filter(None, jobs) for tag in ("verb:run", f"job:{job}")]
        is_pointing = any_has(steps, "noun:pronoun", "verb:succeed", "noun:green", "verb:run") and not _is_narrow(steps)
        meant = _checking_commands([token for other in statement.beside for token in other.main]) if is_pointing else []
        listed = _checking_commands(statement.main) if is_pointing else []  # "not before these have passed: X"
        steps = undone or listed or meant or steps
    gates = _gates([token for token in statement.main if token not in steps and not token.prep])
    return _Order(steps, gates if steps else (), statement.part("after"))


def _skipped(statement: Statement) -> list[Token]:
    """The vocabulary knows "skip the tests" as one phrase."""
    return [Token.meaning("job:tests")] if any("test" in token.text for token in statement.main) else []


def _demanded(statement: Statement) -> _Order:
    """ "Run X before Y", "Y only after X", and the ways of saying it with no "before"."""
    steps, condition, before = statement.main, statement.part("if", "after"), statement.part("before")
    if statement.has("cue:only") and condition and (own := _gates([token for token in steps if not token.shape])):
        return _Order(condition, own)
    if statement.has("cue:only") and statement.has("verb:succeed", "noun:green") and not (before or condition):
        return _Order([token for token in steps if not token.has(*_SHARING_TAGS)], _sharing(steps))
    if statement.mood == "order" and _sharing(statement.words[:1]) and _checking_commands(statement.part("after")):
        return _Order(condition, _sharing(steps))  # "commit after X passes"
    is_listed = not statement.has("noun:copula", "form:s", "noun:agent") and len(statement.unknown()) < 2
    is_timed = _sharing(before) and commands_in([t for t in steps if t.quoted]) and not _is_automatic(statement)
    if not (statement.demands or is_listed or is_timed or commands_in(statement.under("with"))):
        return _Order(())
    if before and _checking_commands(before) and not commands_in(steps) and _sharing(steps):
        return _Order(before, _sharing(steps)) if before[0].text in ("until", "till") else _Order(())
    if not before:
        return _implied(statement, [token for token in steps if not token.has("act:commit", "act:push")], condition)
    means = [token for token in things_among(before) if token.prep == "with" and not commands_in(steps)]
    gates = _gates([token for token in before if token not in means])
    if not gates and any_has(before, "verb:create", "verb:read") and statement.has("noun:pr", "act:pull_request"):
        gates = ["@pull_request"]  # "look at the open PRs before you create one"
    return _Order([*steps, *means], gates, condition)


def _implied(statement: Statement, steps: Sequence[Token], condition: Sequence[Token]) -> _Order:
    main = statement.main
    subject = main[: next((at for at, token in enumerate(main) if token.has("cue")), 0)]
    is_run = statement.has("verb:run", "verb:succeed") or bool(commands_in(main))
    is_gated = statement.has("verb:succeed") or (statement.has("sign:needs") and commands_in(main))
    if is_gated and any_has(subject, *_SHARING_TAGS) and not statement.things("option"):  # "every commit must pass X"
        return _Order(steps, _gates([token for token in subject if not token.shape]), condition)
    if any_has(main[:1], "verb:finish") and say(main, "everything") and _checking_commands(main):
        return _Order(steps, _WHEN_FINISHED)  # "finish every task with X"
    following = [other for other in statement.beside if other.joiner == "then" and _sharing(other.words[:2])]
    if following and statement.mood == "order" and not (condition or statement.unknown() or statement.things("path")):
        return _Order(steps, _sharing(following[0].words[:2]))
    if statement.followed_by and not condition and is_run and (_checking_commands(main) or statement.has("job")):
        return _Order(steps, _sharing(statement.followed_by[0].main)[:1])
    label = [token for frame in statement.frames[-2:] for token in frame.main]
    if any_has(label, "sign:gate") and is_run and (gates := _sharing(label)):
        return _Order(steps, gates, condition)
    if statement.joiner == ":" and len(label) == 1 and _checking_commands(main) and (gates := _hooks(label)):
        return _Order(steps, gates)
    if any_has(condition, *_SHARING_TAGS) and not statement.part("after"):  # "when you commit, run X first"
        return _Order(steps, _gates(condition) if statement.says("first") else ())
    if _changed(condition) or any_has(condition, "noun:change", "verb:edit", "noun:done", "verb:finish"):
        is_told = is_run or statement.has("verb:edit", "verb:write") or statement.mood == "require"
        is_vague = statement.leans_on and not commands_in([token for token in main if token.quoted])
        return _Order(steps, _WHEN_DONE if is_told and not is_vague else (), condition)
    return _Order(steps, _WHEN_DONE if _changed(subject) and statement.has("cue:require") else (), subject)


def _loosely_linked(statement: Statement) -> _Order:
    """A short passage that names a check, a commit or push, and some word of order, however it puts them."""
    passage = [statement, *statement.beside]
    is_terse = len(statement.words) <= 3 and statement.has("job") and statement.says("first")  # "tests first"
    steps = _checking_commands(statement.tokens) or (statement.main if is_terse else [])
    is_long = len([other for other in passage if other.joiner != "→"]) > _LONGEST_PASSAGE
    if not steps or is_long or statement.is_sample or statement.part("rejected") or any(map(_rules_out, passage)):
        return _Order(())
    if statement.says("uses"):  # what the check is made of
        return _Order(())
    spelled_out = [o for o in passage if o.part("before") and o.demands and _checking_commands(o.main)]
    is_added = statement.joiner in (",", "and") and all(token.prep == "example" for token in steps)
    if spelled_out and not (is_added and spelled_out[0].sentence == statement.sentence):
        return _Order(())
    words = [token for other in passage for token in other.tokens if token not in steps]
    is_automatic = any_has(words, "sign:automatic") and not any(other.bans or other.demands for other in passage)
    if is_automatic or not (any_has(words, "sign:order") or any(map(_orders, passage))):
        return _Order(())
    condition = statement.part("if") if _changed(statement.part("if")) else ()
    return _Order(steps, _sharing(statement.tokens) or _sharing(words), condition)


def _rules_out(statement: Statement) -> bool:
    """It lets the check off, or forbids it, as "if you have not run X" does not."""
    is_supposed = statement.says("if", "not") or statement.part("without")
    return statement.mood == "allow" or (statement.bans and statement.has("verb:run", "verb:use") and not is_supposed)


def _orders(statement: Statement) -> bool:
    """It puts one thing before another."""
    is_held_back = statement.bans and statement.joiner != "(" and bool(_sharing(statement.main))
    is_outright = any_has(statement.words[:1], "sign:negation") and statement.tokens == statement.main
    is_timed = _sharing(statement.part("before")) or (_sharing(statement.main) and statement.part("without"))
    return bool(
        statement.joiner in ("then", "→")
        or (is_held_back and not (is_outright and len(statement.words) == 2 and statement.joiner == "."))
        or (is_timed and not _is_automatic(statement))
        or (statement.mood == "require" and statement.has("verb:succeed"))
    )


def _is_automatic(statement: Statement) -> bool:
    """ "The hook runs X before each commit" asks nothing of the agent."""
    is_done_by_another = any(token.has("verb:run", "verb:use") and token.has("form:s") for token in statement.main)
    is_told = statement.demands or statement.says("you")
    return not is_told and (is_done_by_another or statement.has("sign:automatic", "noun:history"))


def _checking_commands(tokens: Sequence[Token]) -> list[Token]:
    """All that are quoted, if one of them checks something."""
    quoted = [
        token for token in tokens if token.quoted and commands_in([token]) and not token.text.startswith(_SHARING)
    ]
    return quoted if any(_CHECKING.search(token.text) for token in quoted) else []


def _sharing(tokens: Sequence[Token]) -> list[str]:
    """The commits, pushes and pull requests that are named."""
    quoted = [command for command in _SHARING if any(token.text.startswith(command) for token in things_among(tokens))]
    hooks = (
        _hooks(tokens) if any_has(tokens, "sign:gate", "mark:filler") and not any_has(tokens, "sign:automatic") else []
    )
    return _gates([token for token in tokens if token.has(*_SHARING_TAGS)]) or quoted or hooks


def _hooks(tokens: Sequence[Token]) -> list[str]:
    return [_HOOKS[token.text.lower()] for token in tokens if token.text.lower() in _HOOKS and not token.quoted]


def _gates(tokens: Sequence[Token]) -> list[str]:
    acts = ["merge_pr" if act == "merge" else act for act in meanings(tokens, "act")]
    acts += ["commit"] * any_has(tokens, "noun:message") + ["pull_request"] * any_has(tokens, "noun:pr")
    gates = [*(f"@{act}" for act in acts if act in _GATES), *commands_in(tokens)]
    if gates:
        is_also_finishing = any_has(tokens, "joiner:or") and any_has(tokens, "verb:finish")
        return list(dict.fromkeys(gates)) + [FINISH] * is_also_finishing
    if any_has(tokens, "verb:finish", "noun:done") or say(tokens, "finishing"):
        is_submitting = any(token.text.lower().startswith("submit") for token in tokens)
        return ["@push", "@pull_request"] if is_submitting else list(_WHEN_FINISHED)
    return [f"@{job}" for job in meanings(tokens, "job") if any_has(tokens[:2], "verb:run")]


def _files(tokens: Sequence[Token]) -> tuple[str, ...]:
    return tuple(name for name in file_sets([t for t in tokens if not t.has("job")]) if name != "@code")


def _changed(condition: Sequence[Token]) -> tuple[str, ...]:
    return tuple(name for name in file_sets(condition) if name != "@code") if any_has(condition, *_CHANGING) else ()


def _is_narrow(condition: Sequence[Token]) -> bool:
    """ "After changing the parser": which files that means is not known."""
    words = [token for token in condition if not say([token], "finishing")]
    is_particular = say(words, "particular")
    return is_particular or any(
        t.shape or t.is_unknown or t.has("noun:dependency", "noun:value", "verb:fail") for t in words
    )


def _case(statement: Statement) -> list[Token]:
    """The "For X changes" of a label, or the "required for X" of a remark."""
    labels = [frame for frame in statement.frames[-1:] if any_has(frame.words[:1], "prep:for")]
    remarks = [other for other in statement.beside if other.has("verdict:require") and not other.things("command")]
    return [token for other in (*labels, *remarks) for token in other.under("for") if not token.has(*_SHARING_TAGS)]


def _files_concerned(statement: Statement, steps: Sequence[Token]) -> tuple[str, ...]:
    """ "Python: X", "edits to `web/` need X", "run X on changed Ruby files", "before committing Go code"."""
    label = [token for frame in statement.frames[-1:] for token in frame.words] if statement.joiner == ":" else []
    label = label[-1:] if any_has(label[-1:], "language") else label
    is_by_files = (len(label) <= 3 or any_has(label, "prep:on")) and any_has(label, "language", "noun:change")
    main = statement.main
    subject = main[: next((at for at, token in enumerate(main) if token.has("cue", "verb:run")), 0)]
    about = main if statement.bans or statement.under("on", "for") else subject
    about = [token for token in about if commands_in(steps) and not commands_in([token])]
    return (
        _files(label if is_by_files else [])
        or _files([token for token in statement.part("before") if not commands_in([token])])
        or _files(about if any_has(about, *_CHANGING, "language") else [])
        or _changed(_case(statement))
    )


def _is_whole_suite(command: str) -> bool:
    return command == "@tests" or any(
        command_patterns.matching("@tests", run) for run in command_patterns.runs_of(command)
    )


def _is_optional(statement: Statement, gates: Sequence[str]) -> bool:
    asides = [other for other in statement.beside if other.joiner in "(-" and not other.things("command")]
    has_exception = not statement.bans and any(token.is_unknown for token in statement.part("unless", "except"))
    is_wordy = FINISH in gates and len(statement.unknown()) > 3
    return has_exception or is_wordy or any(o.hedged or o.mood == "allow" or o.part("if") for o in asides)


def _needs(steps: Sequence[Token], statement: Statement) -> list[tuple[str, ...]]:
    """Each is a choice of commands, one of which must pass."""
    if any_has(steps[:2], "verb:read", "verb:place") and not any(token.prep == "with" for token in things_among(steps)):
        return []
    quoted = commands_in([token for token in steps if token.quoted], any_has(steps, "verb:run"))
    is_spelled_out = statement.is_lead_in or any(o.joiner in ":-" and commands_in(o.main) for o in statement.beside)
    named = quoted or commands_in([] if is_spelled_out else steps, any_has(steps, "verb:run"))
    commands = [text for text in named if " " in text or not any(text in other and " " in other for other in named)]
    if commands and any_has(steps, "joiner:or"):
        return [tuple(command.split("&&")[-1].strip() for command in commands)]
    if commands:
        parts = [part.strip() for command in commands for part in command.split("&&")]
        return [
            (f"{part} run" if part in ("pre-commit", "prek") else part,)
            for part in parts
            if part and not part.startswith(("cd ", "git add", "source ", "export ", *_SHARING))
        ]
    if is_spelled_out or len(statement.unknown()) > 2 or any_has(steps, "verb:include", "verb:write", "verb:create"):
        return []
    is_run = any_has(steps, "verb:run", "verb:succeed", "noun:green", "verb:fail", "sign:order")
    jobs = [*meanings(steps, "act"), *(meanings(steps, "job") if is_run else ())]
    jobs += ["format"] * (bool(jobs) and any(token.text.lower() == "format" for token in steps))
    if statement.says("fix") and not is_run:  # "fix the lint errors"
        return []
    return [(f"@{job}",) for job in dict.fromkeys(jobs) if job in _JOBS]
