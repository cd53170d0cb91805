"""What must come before what."""

import re
from collections.abc import Iterator, Sequence

from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.order import FINISH, RequiredBefore
from tractatus_core.rules.compiler.builders.commands import commands_in
from tractatus_core.rules.compiler.scope import file_sets
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, meanings

_GATES = ("commit", "push", "pull_request", "merge", "merge_pr", "publish", "deploy", "tag", "migrate", "stage")
_JOBS = ("tests", "e2e", "lint", "format", "typecheck", "build")
_CHECKING = re.compile(
    r"test|lint|fmt|format|check|vet|clippy|tsc|ruff|mypy|rubocop|rspec|spotless|verify|analy|build|tidy|stan"
)
_WHEN_DONE = ("@commit", "@pull_request", FINISH)


def checks(statement: Statement) -> Iterator[Check]:
    if statement.mood == "forbid":
        steps = statement.part("without", "before", "unless")
        failing = [
            *statement.part("if"),
            *(t for t in statement.main if t.prep or t.has("noun:green", "files", "verb:fail") or t.shape),
        ]
        if not steps and any_has(failing, "verb:fail", "noun:green"):
            steps = [token for token in failing if not token.has("act:commit", "act:push", "act:pull_request")]
        gates, condition = _gates([t for t in statement.main if t not in steps and not t.prep]), statement.part("after")
        for other in statement.beside[:1] if statement.main[:1] and statement.main[0].text.lower() == "no" else ():
            if (
                other.joiner == ","
                and other.main[0].text.lower() == "no"
                and statement.has("noun:green", "job")
                and not gates
            ):
                steps, gates = statement.main, _gates(other.main)  # "No green tests, no commit."
    elif statement.mood in ("require", "order", "none"):
        steps, condition = statement.main, statement.part("if", "after")
        gates = _gates([token for token in statement.part("before") if not (token.shape and token.prep == "with")])
        steps = [*steps, *(token for token in statement.part("before") if token.shape and token.prep == "with")]
        if not gates and any_has(statement.part("before"), "verb:create", "verb:read") and any_has(steps, "noun:pr"):
            gates = ["@pull_request"]
        if statement.has("cue:only") and (own := _gates([t for t in steps if not t.shape])) and condition:
            steps, gates, condition = condition, own, []
        if (
            not statement.demands
            and not _is_bare(statement)
            and not any(t.text.lower() == "first" or (t.prep == "with" and t.shape) for t in steps)
        ):
            return
        if not gates and not statement.part("before"):
            gates, condition = _implied_gates(statement, condition)
            steps = [token for token in steps if not token.has("act:commit", "act:push")]
    else:
        return
    changed = _changed(condition) or _changed(
        [t for t in statement.part("before") if t.shape == "path" or t.has("files")], True
    )
    if (
        not gates
        or (not changed and _is_narrow(condition))
        or (any(t.is_unknown for t in statement.part("unless", "except") if t not in steps) and not statement.bans)
    ):
        return
    asides = [other for other in statement.beside if other.joiner in "(-" and not other.things("command")]
    if any(other.hedged or other.mood == "allow" or other.part("if") for other in asides) or (
        FINISH in gates and len(statement.unknown()) > 3
    ):
        return
    needs = _needs(steps, statement)
    if not changed and any_has(
        [*statement.part("unless", "except"), *(t for o in statement.allowed for t in o.tokens)],
        "files:markdown",
        "files:prose",
    ):
        changed = ("@code", "@config")
    is_preparation = not any(gate == FINISH or gate[1:] in _GATES or gate.startswith(("git ", "gh ")) for gate in gates)
    for need in needs:
        if others := tuple(gate for gate in gates if gate not in need):
            yield RequiredBefore(
                run=need,
                before=others,
                when_changed=changed,
                fresh=bool(changed)
                or (
                    (not is_preparation or "build" in need[0])
                    and bool(
                        re.search(_CHECKING, need[0])
                        or not re.search(r"\b(?:list|pull|fetch|status|search|install)\b", need[0])
                    )
                ),
            )
    if (
        not needs
        and not statement.leans_on
        and any_has(steps, "verb:edit", "verb:write", "verb:create", "verb:include")
    ):
        files = file_sets([t for t in steps if t.shape == "path" or t.has("files:changelog", "files:changesets")])
        if (
            files
            and files != changed
            and not any(token.is_unknown for token in condition)
            and (changed or statement.part("before"))
        ):
            yield RequiredBefore(update=files, before=tuple(gates), when_changed=changed)


def _is_bare(statement: Statement) -> bool:
    """A command listed under "Before committing"."""
    return not statement.has("noun:copula", "form:s", "noun:agent") and len(statement.unknown()) < 2


def _gates(tokens: Sequence[Token]) -> list[str]:
    gates = [f"@{act}" for act in meanings(tokens, "act") if act in _GATES]
    gates += ["@commit"] * any_has(tokens, "noun:message") + ["@pull_request"] * any_has(tokens, "noun:pr")
    gates += ["@merge_pr"] * ("@merge" in gates)
    gates = [gate for gate in gates if gate != "@merge"] + commands_in(tokens)
    if gates and any_has(tokens, "joiner:or") and any_has(tokens, "verb:finish"):
        gates.append(FINISH)
    if not gates and any_has(tokens, "verb:finish", "noun:done"):
        is_submitting = any(token.text.lower().startswith("submit") for token in tokens)
        return ["@push", "@pull_request"] if is_submitting else ["@pull_request", FINISH]
    if not gates and any_has(tokens, "verb:run"):
        gates = [f"@{job}" for job in meanings(tokens, "job")]
    return list(dict.fromkeys(gates))


def _implied_gates(statement: Statement, condition: list[Token]) -> tuple[list[str], list[Token]]:
    """With no "before": "every commit must pass X", "run X, then commit", "after editing Y, run X"."""
    main = statement.main
    subject = main[: next((at for at, token in enumerate(main) if token.has("cue")), 0)]
    if statement.has("verb:succeed") and any_has(subject, "noun:message", "noun:pr"):
        return _gates([token for token in subject if not token.shape]), condition
    for other in statement.beside:
        is_next = other.joiner == "then" or (any(t.text.lower() == "first" for t in main) and other.joiner == ",")
        if (
            is_next
            and not other.bans
            and (statement.has("verb:run") or commands_in(main))
            and other.has("act", "noun:message")
            and not other.things("path")
            and (gates := _gates(other.main))
        ):
            return gates, condition
    if statement.followed_by and not condition and (statement.has("verb:run", "verb:succeed") or commands_in(main)):
        step = statement.followed_by[0]
        is_checking = any(re.search(_CHECKING, text) for text in commands_in(main)) or statement.has("job")
        return [
            " ".join(gate.split()[: 2 + gate.startswith("gh")]) for gate in _gates(step.main)[:1]
        ] if is_checking else [], condition
    label = [token for frame in statement.frames[-2:] for token in frame.main]
    if any(token.text.lower().rstrip("s") in ("gate", "checklist", "requirement") for token in label) and statement.has(
        "verb:succeed", "verb:run"
    ):
        if gates := _gates([token for token in label if not token.shape]):
            return gates, condition
    if any_has(condition, "act:commit", "act:push", "act:pull_request") and not statement.part("after"):
        return (_gates(condition), []) if any(t.text.lower() == "first" for t in main) else ([], [])
    if _changed(condition) or any_has(condition, "noun:change", "verb:edit", "noun:done", "verb:finish"):
        is_told = (
            statement.has("verb:run", "verb:edit", "verb:write", "verb:succeed")
            or statement.mood == "require"
            or _changed(condition)
        )
        return list(_WHEN_DONE) if is_told else [], condition
    if _changed(subject) and statement.has("cue:require") and statement.mood == "require":
        return list(_WHEN_DONE), subject
    titles = [
        token for frame in statement.frames for token in frame.main if token.text.lower() in ("pre-commit", "pre-push")
    ]
    is_checklist = any(token.text.lower() == "checklist" for token in statement.surroundings)
    return [f"@{token.text[4:].lower()}" for token in titles if is_checklist], condition


def _changed(condition: Sequence[Token], is_changed: bool = False) -> tuple[str, ...]:
    changing = ("verb:edit", "verb:touch", "verb:write", "verb:create", "verb:delete", "noun:change")
    return tuple(s for s in file_sets(condition) if s != "@code") if is_changed or any_has(condition, *changing) else ()


def _is_narrow(condition: Sequence[Token]) -> bool:
    """ "After changing the parser": which files that means is not known."""
    general = ("making", "make", "series", "batch", "set", "task", "writing", "round", "every", "significant", "single")
    return any(
        token.shape
        or (token.is_unknown and token.text.lower() not in general)
        or token.has("noun:dependency", "noun:value", "verb:fail")
        for token in condition
    )


def _needs(steps: Sequence[Token], statement: Statement) -> list[tuple[str, ...]]:
    commands = commands_in(steps, any_has(steps, "verb:run"))
    commands = [
        command
        for command in commands
        if " " in command or not any(command in other and " " in other for other in commands)
    ]
    if any_has(steps[:2], "verb:read", "verb:place") and not any(t.prep == "with" and t.shape for t in steps):
        return []
    if commands:
        if any_has(steps, "joiner:or"):
            return [tuple(command.split("&&")[-1].strip() for command in commands)]
        parts = [part.strip() for command in commands for part in command.split("&&")]
        return [
            (part,)
            for part in parts
            if part and not part.startswith(("cd ", "git add", "git commit", "git push", "source ", "export "))
        ]
    is_run = any_has(steps, "verb:run", "verb:succeed", "noun:green", "verb:fail")
    jobs = [
        job
        for job in (*meanings(steps, "job"), *meanings(steps, "act"))
        if job in _JOBS and (is_run or any_has(steps, f"act:{job}"))
    ]
    is_spelled_out = (
        statement.is_lead_in
        or len(statement.unknown()) > 2
        or any_has(steps, "verb:include", "verb:write", "verb:create")
        or any(other.joiner in (":", "-") and commands_in(other.main) for other in statement.beside)
    )
    return [] if is_spelled_out else [(f"@{job}",) for job in dict.fromkeys(jobs)]
