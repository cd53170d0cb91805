from collections.abc import Iterator
from typing import Literal

from tractatus_core.context import Context
from tractatus_core.effects.programs import read_invocation
from tractatus_core.rules.checks.base import BaseCheck, Violation


class ForbiddenCommand(BaseCheck):
    kind: Literal["command"] = "command"
    command: str  # matches a run with these leading words and at least these options

    def describe(self) -> str:
        return f"running `{self.command}`"

    def violations(self, context: Context) -> Iterator[Violation]:
        wanted = read_invocation(self.command.split()).run
        for run in context.effects.runs:
            is_named = run.program == wanted.program and run.words[: len(wanted.words)] == wanted.words
            if is_named and all(map(run.has, wanted.options)) and not run.has("--help", "--dry-run"):
                yield Violation(f"runs `{self.command}`")
