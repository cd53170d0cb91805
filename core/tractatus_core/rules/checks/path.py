from collections.abc import Iterator
from typing import Literal

from pathspec import GitIgnoreSpec

from tractatus_core.context import Context
from tractatus_core.files import is_within
from tractatus_core.rules.checks.base import BaseCheck, Violation


class ProtectedPath(BaseCheck):
    kind: Literal["protected_path"] = "protected_path"
    pattern: str  # as in .gitignore

    def describe(self) -> str:
        return f"changing `{self.pattern}`"

    def violations(self, context: Context) -> Iterator[Violation]:
        spec = GitIgnoreSpec.from_lines([self.pattern.rstrip("/")])
        for change in context.effects.changes:
            if is_within(change.path, context.root) and spec.match_file(name := context.show(change.path)):
                yield Violation(f"{'deletes' if change.deleted else 'changes'} {name}", "Leave it as it is.")
