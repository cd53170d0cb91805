"""The files as they would be partway through a call."""

import glob
import os
from itertools import islice

from tractatus_core.effects.model import UNKNOWN, FileChange, is_known
from tractatus_core.errors import TooLarge
from tractatus_core.files import read_text

LARGEST_FILE_READ = 8_000_000
MOST_GLOB_MATCHES = 2_000


class Disk:
    """Read-only access to the real files. Replay and tests can substitute their own."""

    def text(self, path: str) -> str | None:
        """None if nothing is there; UNKNOWN for a folder, or a file that cannot be read."""
        try:
            text = read_text(path, LARGEST_FILE_READ)
        except TooLarge:
            return UNKNOWN
        return UNKNOWN if text is None and os.path.lexists(path) else text

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(path)

    def glob(self, pattern: str, cwd: str) -> list[str]:
        return sorted(islice(glob.iglob(pattern, root_dir=cwd), MOST_GLOB_MATCHES))


class Workspace:
    def __init__(self, disk: Disk) -> None:
        self.disk = disk
        self.reads: list[str] = []
        self._changes: dict[str, FileChange] = {}

    @property
    def changes(self) -> tuple[FileChange, ...]:
        return tuple(self._changes.values())

    def text(self, path: str) -> str | None:
        if path in self._changes:
            return self._changes[path].after
        return self.disk.text(path) if is_known(path) else UNKNOWN

    def write(self, path: str, text: str) -> None:
        self._change(path, text)

    def append(self, path: str, text: str) -> None:
        self._change(path, (self.text(path) or "") + text)

    def delete(self, path: str, moved_to: str = "") -> None:
        self._change(path, None, moved_to)

    def _change(self, path: str, after: str | None, moved_to: str = "") -> None:
        before = self._changes[path].before if path in self._changes else self.text(path)
        self._changes[path] = FileChange(path, before, after, moved_to)


def resolve(path: str, cwd: str) -> str:
    return os.path.normpath(path if path.startswith(UNKNOWN) else os.path.join(cwd, path))
