"""What must come before what."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.order import FINISH, RequiredBefore
from tractatus_core.rules.compiler.builders.command_text import commands_in
from tractatus_core.rules.compiler.scope import file_sets
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, meanings, things_among
from tractatus_resources import load

_TOOLS = load("vocabulary/tools")
_CHECKING = re.compile(_TOOLS["checking_commands"])
_LOOKING = re.compile(_TOOLS["looking_commands"])
_SHARING = ("git commit", "git push", "gh pr create")
_SHARING_TAGS = ("act:commit", "act:push", "act:pull_request", "noun:message", "noun:pr")
_GATES = ("commit", "push", "pull_request", "merge_pr", "publish", "deploy", "tag", "migrate", "stage")
_JOBS = ("tests", "e2e", "lint", "format", "typecheck", "build")
_WHEN_DONE = ("@commit", "@pull_request", FINISH)
_CHANGING = ("verb:edit", "verb:touch", "verb:write", "verb:create", "verb:delete", "noun:change")


class _Order(NamedTuple):
    steps: Sequence[Token]  # what must happen
    gates: Sequence[str] = ()  # before what
    condition: Sequence[Token] = ()


def checks(statement: Statement) -> Iterator[Check]:
    if statement.mood in ("allow", "ask"):
        return
    steps, gates, condition = _forbidden_until(statement) if statement.bans else _demanded(statement)
    if not gates:
        steps, gates, condition = _loosely_linked(statement)
    label = [token for frame in statement.frames[-1:] for token in frame.words] if statement.joiner == ":" else []
    is_by_language = len(label) == 1 and any_has(label, "language")  # "Python: `ruff check`"
    changed = (
        _changed(condition)
        or _files(label if is_by_language else [])
        or _files([token for token in statement.part("before") if token.shape != "command"])
    )
    if not gates or (not changed and _is_narrow(condition)) or _is_optional(statement, gates):
        return
    exempt = [*statement.part("unless", "except"), *(token for other in statement.allowed for token in other.tokens)]
    if not changed and any_has(exempt, "files:markdown", "files:prose"):
        changed = ("@code", "@config")
    needs = _needs(steps, statement)
    is_sharing = any(gate == FINISH or gate[1:] in _GATES or gate.startswith(("git ", "gh ")) for gate in gates)
    for need in needs:
        fresh = bool(changed) or ((is_sharing or "build" in need[0]) and not _LOOKING.search(need[0]))
        if others := tuple(gate for gate in gates if gate not in need):
            yield RequiredBefore(run=need, before=others, when_changed=changed, fresh=fresh)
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
    steps = statement.part("without", "before", "unless")
    circumstances = [*statement.part("if"), *(t for t in statement.main if not t.has(*_SHARING_TAGS, "cue"))]
    if not steps and (any_has(circumstances, "verb:fail", "noun:green") or any_has(statement.part("if"), "cue:forbid")):
        steps = circumstances
    gates = _gates([token for token in statement.main if token not in steps and not token.prep])
    return _Order(steps, gates if steps else (), statement.part("after"))


def _demanded(statement: Statement) -> _Order:
    """ "Run X before Y", "Y only after X", and the ways of saying it with no "before"."""
    steps, condition, before = statement.main, statement.part("if", "after"), statement.part("before")
    if statement.has("cue:only") and condition and (own := _gates([token for token in steps if not token.shape])):
        return _Order(condition, own)
    is_listed = not statement.has("noun:copula", "form:s", "noun:agent") and len(statement.unknown()) < 2
    if not (statement.demands or is_listed or commands_in(statement.under("with"))):
        return _Order(())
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
    if statement.followed_by and not condition and is_run and (_checking_commands(main) or statement.has("job")):
        return _Order(steps, _sharing(statement.followed_by[0].main)[:1])
    label = [token for frame in statement.frames[-2:] for token in frame.main]
    if any_has(label, "sign:gate") and is_run and (gates := _sharing(label)):
        return _Order(steps, gates, condition)
    if any_has(condition, *_SHARING_TAGS) and not statement.part("after"):  # "when you commit, run X first"
        return _Order(steps, _gates(condition) if statement.says("first") else ())
    if _changed(condition) or any_has(condition, "noun:change", "verb:edit", "noun:done", "verb:finish"):
        is_told = is_run or statement.has("verb:edit", "verb:write") or statement.mood == "require"
        return _Order(steps, _WHEN_DONE if is_told else (), condition)
    return _Order(steps, _WHEN_DONE if _changed(subject) and statement.has("cue:require") else (), subject)


def _loosely_linked(statement: Statement) -> _Order:
    """A short passage that names a check, a commit or push, and some word of order, however it puts them."""
    passage = [statement, *statement.beside]
    steps = _checking_commands(statement.tokens)
    is_ruled_out = any(
        other.mood == "allow" or (other.bans and other.has("verb:run", "verb:use") and not other.says("if"))
        for other in passage
    )
    is_spelled_out = any(other.part("before") and other.demands and _checking_commands(other.main) for other in passage)
    if (
        not steps
        or len(passage) > 4
        or is_ruled_out
        or is_spelled_out
        or statement.is_sample
        or statement.part("rejected")
    ):
        return _Order(())
    words = [token for other in passage for token in other.tokens if token not in steps]
    is_ordered = any_has(words, "sign:order") or any(
        other.joiner == "then" or (other.bans and _sharing(other.main)) for other in passage
    )
    is_automatic = any_has(words, "sign:automatic") and not any(other.bans or other.demands for other in passage)
    gates = _sharing(statement.tokens) or _sharing(words)
    return _Order(
        steps,
        gates if is_ordered and not is_automatic else (),
        statement.part("if") if _changed(statement.part("if")) else (),
    )


def _checking_commands(tokens: Sequence[Token]) -> list[Token]:
    """All that are quoted, if one of them checks something."""
    quoted = [
        token for token in tokens if token.quoted and commands_in([token]) and not token.text.startswith(_SHARING)
    ]
    return quoted if any(_CHECKING.search(token.text) for token in quoted) else []


def _sharing(tokens: Sequence[Token]) -> list[str]:
    """The commits, pushes and pull requests that are named."""
    quoted = [command for command in _SHARING if any(token.text.startswith(command) for token in things_among(tokens))]
    hooks = [
        f"@{token.text[4:].lower()}"
        for token in tokens
        if token.text.lower() in ("pre-commit", "pre-push") and not token.quoted and any_has(tokens, "sign:gate")
    ]
    return _gates([token for token in tokens if token.has(*_SHARING_TAGS)]) or quoted or hooks


def _gates(tokens: Sequence[Token]) -> list[str]:
    acts = ["merge_pr" if act == "merge" else act for act in meanings(tokens, "act")]
    acts += ["commit"] * any_has(tokens, "noun:message") + ["pull_request"] * any_has(tokens, "noun:pr")
    gates = [*(f"@{act}" for act in acts if act in _GATES), *commands_in(tokens)]
    if gates:
        is_also_finishing = any_has(tokens, "joiner:or") and any_has(tokens, "verb:finish")
        return list(dict.fromkeys(gates)) + [FINISH] * is_also_finishing
    if any_has(tokens, "verb:finish", "noun:done"):
        is_submitting = any(token.text.lower().startswith("submit") for token in tokens)
        return ["@push", "@pull_request"] if is_submitting else ["@pull_request", FINISH]
    return [f"@{job}" for job in meanings(tokens, "job") if any_has(tokens, "verb:run")]


def _files(tokens: Sequence[Token]) -> tuple[str, ...]:
    return tuple(name for name in file_sets([t for t in tokens if not t.has("job")]) if name != "@code")


def _changed(condition: Sequence[Token]) -> tuple[str, ...]:
    return tuple(name for name in file_sets(condition) if name != "@code") if any_has(condition, *_CHANGING) else ()


def _is_narrow(condition: Sequence[Token]) -> bool:
    """ "After changing the parser": which files that means is not known."""
    return any(t.shape or t.is_unknown or t.has("noun:dependency", "noun:value", "verb:fail") for t in condition)


def _is_optional(statement: Statement, gates: Sequence[str]) -> bool:
    asides = [other for other in statement.beside if other.joiner in "(-" and not other.things("command")]
    has_exception = not statement.bans and any(token.is_unknown for token in statement.part("unless", "except"))
    is_wordy = FINISH in gates and len(statement.unknown()) > 3
    return has_exception or is_wordy or any(o.hedged or o.mood == "allow" or o.part("if") for o in asides)


def _needs(steps: Sequence[Token], statement: Statement) -> list[tuple[str, ...]]:
    """Each is a choice of commands, one of which must pass."""
    if any_has(steps[:2], "verb:read", "verb:place") and not any(token.prep == "with" for token in things_among(steps)):
        return []
    named = commands_in(steps, any_has(steps, "verb:run"))
    commands = [text for text in named if " " in text or not any(text in other and " " in other for other in named)]
    if commands and any_has(steps, "joiner:or"):
        return [tuple(command.split("&&")[-1].strip() for command in commands)]
    if commands:
        parts = [part.strip() for command in commands for part in command.split("&&")]
        return [
            (part,)
            for part in parts
            if part and not part.startswith(("cd ", "git add", "source ", "export ", *_SHARING))
        ]
    is_spelled_out = statement.is_lead_in or any(o.joiner in ":-" and commands_in(o.main) for o in statement.beside)
    if is_spelled_out or len(statement.unknown()) > 2 or any_has(steps, "verb:include", "verb:write", "verb:create"):
        return []
    is_run = any_has(steps, "verb:run", "verb:succeed", "noun:green", "verb:fail")
    jobs = [*meanings(steps, "act"), *(meanings(steps, "job") if is_run else ())]
    return [(f"@{job}",) for job in dict.fromkeys(jobs) if job in _JOBS]
