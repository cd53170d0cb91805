"""Holding a file's checks against one another, and against what the same file tells the agent to do."""

from collections import defaultdict
from collections.abc import Sequence

from tractatus_core.rules.checks.command import ForbiddenCommand
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.pinned import PinnedPort, PinnedValue
from tractatus_core.rules.compiler.builders.command_text import commands_in
from tractatus_core.rules.compiler.builders.ports import port_numbers
from tractatus_core.rules.compiler.sifting import sifted
from tractatus_core.rules.compiler.statements import Statement


def reconciled(built: Sequence[tuple[Statement, list[Check]]]) -> list[list[Check]]:
    """Each statement's checks, in the same order."""
    used = {command.split()[0] for s, _ in built if not s.bans for command in commands_in(s.main) if " " in command}
    ports = {
        port
        for statement, _ in built
        if not statement.bans and not statement.has("noun:history", "sign:usual", "cue:forbid")
        for port in port_numbers(statement.main)
    }
    pins: dict[str, list[str]] = defaultdict(list)
    for check in (check for _, checks in built for check in checks):
        if isinstance(check, PinnedPort | PinnedValue) and not getattr(check, "paths", ()):
            pins[_subject(check)].append(str(check.port) if isinstance(check, PinnedPort) else check.value)

    settled: list[list[Check]] = []
    for statement, checks in built:
        settled.append([])
        for check in checks:
            if (
                isinstance(check, ForbiddenCommand)
                and not statement.bans
                and check.instead
                and check.command.split()[0] in used
            ):
                continue  # a rival that the file itself uses
            if isinstance(check, PinnedPort):
                also = {*map(int, pins[_subject(check)]), *(ports & set(check.defaults))} - {
                    check.port,
                    *check.instead_of,
                }
                check = check.model_copy(update={"also": tuple(sorted(also))})
            elif isinstance(check, PinnedValue) and not check.paths:
                others = dict.fromkeys(value for value in (*check.also, *pins[_subject(check)]) if value != check.value)
                check = check.model_copy(update={"also": tuple(others)})
            settled[-1].append(check)
    return sifted([(statement, checks) for (statement, _), checks in zip(built, settled, strict=True)])


def _subject(check: PinnedPort | PinnedValue) -> str:
    return f"port of {check.service}" if isinstance(check, PinnedPort) else check.subject
