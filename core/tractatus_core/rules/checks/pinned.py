import re
from collections.abc import Iterator
from typing import Literal

from tractatus_core.context import Context
from tractatus_core.rules.checks.base import BaseCheck, Violation
from tractatus_resources import load


class PinnedPort(BaseCheck):
    kind: Literal["pinned_port"] = "pinned_port"
    service: str
    port: int
    instead_of: int  # the well-known default

    def describe(self) -> str:
        return f"using port {self.instead_of} for {self.service}, in place of {self.port}"

    def violations(self, context: Context) -> Iterator[Violation]:
        # "27027:27017" maps the pinned port to a container's own.
        default = re.compile(rf"(?<![\w.])(?<!{self.port}:){self.instead_of}(?!\w)")
        instead = f"Use {self.port}."
        words = load("vocabulary/words")
        for change in context.effects.changes:
            if not change.path.endswith(tuple(words["prose_suffixes"])) and any(
                map(default.search, change.added.values())
            ):
                yield Violation(f"writes port {self.instead_of} in {context.show(change.path)}", instead)
        for run in context.effects.runs:
            if run.program not in words["text_programs"] and any(map(default.search, [*run.args, *run.env.values()])):
                yield Violation(f"runs {run.program} with port {self.instead_of}", instead)
