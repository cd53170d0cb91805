"""A call as one rule sees it: only the files and runs within that rule's reach."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tractatus_core.context import Context
from tractatus_core.effects.model import FileChange, Run
from tractatus_core.effects.workspace import resolve
from tractatus_core.files import is_within
from tractatus_core.rules.checks.file_sets import is_among


@dataclass(frozen=True)
class Scene:
    context: Context
    folder: str = ""  # of a nested instruction file
    paths: tuple[str, ...] = ()  # to which the whole rule is limited

    @property
    def runs(self) -> Sequence[Run]:
        return self.context.effects.runs

    @property
    def changes(self) -> Sequence[FileChange]:
        """What a project's own script writes is not the agent's doing: that is how generated files are made."""
        return [change for change in self.context.effects.changes if not change.script]

    def reaches(self, run: Run) -> bool:
        """A rule for some files bears on a run among them or on them, and on git once one of them has changed."""
        if not (self.folder or self.paths):
            return True
        if run.program in ("git", "gh"):
            return any(self.covers(path, ()) for path in self.context.session.history.changed)
        return any(self.covers(resolve(word, run.cwd), ()) for word in (".", *run.words))

    def name(self, path: str) -> str:
        return self.context.show(path)

    def covers(self, path: str, patterns: Sequence[str], but: Sequence[str] = ()) -> bool:
        """With no patterns, every file of the project is covered."""
        if not is_within(path, self.context.root):
            home = os.path.expanduser("~")
            names = [path, f"~{path.removeprefix(home)}"] if is_within(path, home) else [path]
            outside = tuple(
                pattern for pattern in patterns if pattern.startswith(("~", "/")) and "*" not in pattern[:2]
            )
            return any(is_among(name.lstrip("/"), outside) for name in names)
        name = self.name(path)
        if (self.folder and not is_within(name, self.folder)) or (self.paths and not is_among(name, self.paths)):
            return False
        names = [name, name.removeprefix(f"{self.folder}/")] if self.folder else [name]
        is_named = not patterns or any(is_among(name, tuple(patterns)) for name in names)
        return is_named and not any(is_among(name, tuple(but)) for name in names)

    def written(self, patterns: Sequence[str] = (), but: Sequence[str] = ()) -> Iterator[FileChange]:
        """Files that get new text. One that only moves gets none."""
        changes = self.changes
        moved = {change.moved_to for change in changes}
        for change in changes:
            if change.after is not None and change.path not in moved and self.covers(change.path, patterns, but):
                yield change
