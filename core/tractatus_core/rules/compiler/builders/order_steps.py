"""The commands that an order wants to see pass."""

from collections.abc import Sequence

from tractatus_core.rules.compiler.builders.command_text import commands_in, is_wrapper, without_placeholders
from tractatus_core.rules.compiler.builders.order_gates import SHARING
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, any_says, meanings, things_among
from tractatus_resources import load

_TOOLS = load("vocabulary/tools")
_JOBS = ("tests", "e2e", "lint", "format", "typecheck", "build")
_NO_STEPS = (*_TOOLS["no_steps"], *SHARING)


def needs_of(steps: Sequence[Token], statement: Statement) -> list[tuple[str, ...]]:
    """Each is a choice of commands, one of which must pass."""
    if any_has(steps[:2], "verb:read", "verb:place") and not any(token.prep == "with" for token in things_among(steps)):
        return []
    steps = [token for token in steps if not (token.shape == "path" and token.prep == "in")]
    quoted = commands_in([token for token in steps if token.quoted], any_has(steps, "verb:run"))
    is_spelled_out = statement.is_lead_in or any(o.joiner in ":-" and commands_in(o.main) for o in statement.beside)
    named = quoted or commands_in([] if is_spelled_out else steps, any_has(steps, "verb:run"))
    commands = [text for text in named if " " in text or not any(text in other and " " in other for other in named)]
    if commands and any_has(steps, "joiner:or"):
        choice = tuple(step for command in commands for step in _steps_of(command)[-1:])
        return [choice] if choice else []
    if commands:
        return [(step,) for command in commands for step in _steps_of(command)]
    if is_spelled_out or len(statement.unknown()) > 2 or any_has(steps, "verb:include", "verb:write", "verb:create"):
        return []
    is_run = any_has(steps, "verb:run", "verb:succeed", "noun:green", "verb:fail", "sign:order")
    jobs = [*meanings(steps, "act"), *(meanings(steps, "job") if is_run else ())]
    jobs += ["format"] * (bool(jobs) and any_says(steps, "format", "formatting"))
    jobs += ["tests"] * (bool(jobs) and any_says(steps, "test"))
    if statement.says("fix") and not is_run:  # "fix the lint errors"
        return []
    return [(f"@{job}",) for job in dict.fromkeys(jobs) if job in _JOBS]


def _steps_of(command: str) -> list[str]:
    """Those of a chain that do a job, rather than prepare for one."""
    parts = [without_placeholders(part) for part in command.split("&&")]
    return [
        f"{part} run" if part in ("pre-commit", "prek") else part
        for part in parts
        if part
        and not any(f"{part} ".startswith(f"{start} ") for start in _NO_STEPS)
        and not (is_wrapper(part) or part in _TOOLS["script_runners"] or part in _TOOLS["interpreters"])
    ]
