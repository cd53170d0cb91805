"""The files and the repository as a past call met them, as far as that can be known."""

import os
from contextlib import suppress
from dataclasses import dataclass, field

from tractatus_core.effects.model import UNKNOWN
from tractatus_core.effects.workspace import Disk, resolve
from tractatus_core.events import Action, EditFile, WriteFile
from tractatus_core.git import Repository


class PastDisk(Disk):
    """Today's files, but for the one that the call names, if that has changed since."""

    def __init__(self, action: Action, cwd: str, moment: float, known_to_session: set[str]) -> None:
        self._moment = moment
        self._stand_ins: dict[str, str | None] = {}
        self.consulted_changed = False
        if isinstance(action, EditFile) and self._has_changed(path := resolve(action.path, cwd)):
            self._stand_ins[path] = "\n".join(replacement.old for replacement in action.replacements)
        elif isinstance(action, WriteFile) and self._has_changed(path := resolve(action.path, cwd)):
            # Agents read a file before they overwrite it.
            self._stand_ins[path] = UNKNOWN if path in known_to_session else None

    def text(self, path: str) -> str | None:
        self.consulted_changed |= self._has_changed(path)
        return self._stand_ins[path] if path in self._stand_ins else super().text(path)

    def _has_changed(self, path: str) -> bool:
        with suppress(OSError, ValueError):
            return os.stat(path).st_mtime > self._moment
        return True


@dataclass(frozen=True)
class PastRepository(Repository):
    """On the branch that the transcript names. Any other question is answered as of today, and noted."""

    past_branch: str = ""
    questions: list[tuple[str, ...]] = field(default_factory=list, compare=False)

    def __post_init__(self) -> None:
        if self.past_branch:
            self.__dict__["branch"] = self.past_branch  # where cached_property keeps it

    def ask(self, *arguments: str) -> str | None:
        self.questions.append(arguments)
        return super().ask(*arguments)
