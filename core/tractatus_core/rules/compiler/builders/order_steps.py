"""The commands that an order wants to see pass."""

from collections.abc import Sequence
from itertools import pairwise

from tractatus_core.rules.checks.command_patterns import is_real, runs_of
from tractatus_core.rules.compiler.builders.command_text import (
    command_of,
    commands_in,
    covers,
    is_wrapper,
    without_placeholders,
)
from tractatus_core.rules.compiler.builders.order_gates import SHARING, checking_commands, sharing
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, any_says, meanings, things_among
from tractatus_resources import load

_TOOLS = load("vocabulary/tools")
_JOBS = ("tests", "e2e", "lint", "format", "typecheck", "build")
_NO_STEPS = (*_TOOLS["no_steps"], *SHARING)


def needs_of(steps: Sequence[Token], statement: Statement) -> list[tuple[str, ...]]:
    """Each is a choice of commands, one of which must pass."""
    if any_has(steps, "act:push") and sharing(statement.part("before")) in (["@pull_request"], ["gh pr create"]):
        return [("@push",), *((step,) for token in checking_commands(steps) for step in _steps_of(token.text))]
    is_by_command = any(token.prep == "with" or " " in token.text for token in things_among(steps))
    if any_has(steps[:2], "verb:read", "verb:place") and not is_by_command:
        return []
    steps = [token for token in steps if not (token.shape == "path" and token.prep == "in")]
    if commands_in([token for token in steps if token.quoted and not token.prep]):
        steps = [token for token in steps if token.prep != "to"]  # "run X to apply Y"
    quoted = commands_in([token for token in steps if token.quoted], any_has(steps, "verb:run"))
    is_spelled_out = statement.is_lead_in or any(o.joiner in ":-" and commands_in(o.main) for o in statement.beside)
    named = quoted or commands_in([] if is_spelled_out else steps, any_has(steps, "verb:run"))
    commands = [text for text in named if " " in text or not any(text in other and " " in other for other in named)]
    if commands:
        return [*(need for choice in _choices(steps, commands) for need in _needs(choice)), *_jobs_too(steps, commands)]
    is_written = any_has(steps, "verb:include", "verb:write", "verb:create") and not any_has(steps, "noun:green")
    if is_spelled_out or len(statement.unknown()) > 2 or is_written:
        return []
    is_run = any_has(steps, "verb:run", "verb:succeed", "noun:green", "verb:fail", "sign:order")
    acts = [act for act in meanings(steps, "act") if act in _JOBS]
    jobs = [*acts, *(meanings(steps, "job") if is_run or (acts and any_has(steps, "joiner:and")) else ())]
    jobs += ["format"] * (bool(jobs) and any_says(steps, "format", "formatting"))
    jobs += ["tests"] * (bool(jobs) and any_says(steps, "test"))
    if statement.says("fix") and not is_run:  # "fix the lint errors"
        return []
    return [(f"@{job}",) for job in dict.fromkeys(jobs) if job in _JOBS]


def _choices(steps: Sequence[Token], commands: Sequence[str]) -> list[list[str]]:
    """ "A (or B) and C" is two needs; "A, B or C" is one."""
    if not any_has(steps, "joiner:and"):
        return [list(commands)] if any_has(steps, "joiner:or") else [[command] for command in commands]
    found: list[list[str]] = []
    is_alternative = False
    for token in steps:
        if (command := command_of(token, True)) in commands:
            found.append([*(found.pop() if is_alternative and found else ()), command])
        is_alternative = token.has("joiner:or") or (is_alternative and not (token.shape or token.has("joiner")))
    return found


def _needs(choice: Sequence[str]) -> list[tuple[str, ...]]:
    if len(choice) == 1:
        return [(step,) for step in _steps_of(choice[0])]
    ways = tuple(dict.fromkeys(step for command in choice for step in _steps_of(command)[-1:]))
    return [ways] if ways else []


def _jobs_too(steps: Sequence[Token], commands: Sequence[str]) -> list[tuple[str, ...]]:
    """The tests of "run `make lint` and the tests"."""
    words = [token for token in steps if not (token.has("mark", "noun:whole", "cue") or token.has("verb:run"))]
    if any(token.is_unknown or token.prep or token.has("joiner:or") for token in words):
        return []
    listed = [job for pair in pairwise(words) if any_has(pair, "joiner:and") for job in meanings(pair, "job")]
    is_some = any_has(words, "sign:some_tests")
    return [(f"@{j}",) for j in listed if j in _JOBS and not is_some and not any(covers(f"@{j}", c) for c in commands)]


def _steps_of(command: str) -> list[str]:
    """Those of a chain that do a job, rather than prepare for one."""
    parts = [without_placeholders(part.rstrip("\\ ")) for part in command.split("&&")]
    return [
        f"{part} run" if part in ("pre-commit", "prek") else part
        for part in parts
        if part
        and not any(f"{part} ".startswith(f"{start} ") for start in _NO_STEPS)
        and all(is_real(run) or run.has("--dry-run") for run in runs_of(part))
        and not (
            covers("@dev_server", part)
            or covers("@watch", part)
            or is_wrapper(part)
            or part in _TOOLS["script_runners"]
            or part in _TOOLS["interpreters"]
        )
    ]
