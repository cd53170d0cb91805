"""The files as they would be partway through a call."""

import glob
import os
import re
import time
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Literal

from tractatus_core.effects.model import UNKNOWN, Copy, FileChange, Removal, is_known
from tractatus_core.effects.streams import Stream, files_in, joined
from tractatus_core.errors import TooLarge
from tractatus_core.files import is_within, read_text

LARGEST_FILE_READ = 8_000_000
MOST_CHARACTERS_READ = 30_000_000  # further files are UNKNOWN
MOST_GLOB_MATCHES = 2_000
MOST_CHARACTERS_HANDLED = 200_000_000
MOST_SECONDS = 3  # of processor time; the project's scripts may use half
REMOTE_HOME = "/home/~"  # stands for the home folder on another machine
_LONGEST_PATTERN = 4_096  # as for a path; reading one takes time with the square of its length
_NO_FILES = ("/dev/null", "/dev/std", "/dev/fd/", "/dev/tty")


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
        """Past a limit, one path with UNKNOWN in it stands for the rest."""
        found, rest = [os.sep if os.path.isabs(pattern) else ""], []
        for part in pattern.lstrip(os.sep).split(os.sep):
            folders, found = found, []
            for folder in folders:
                if len(found) <= MOST_GLOB_MATCHES:
                    found += glob.glob(os.path.join(glob.escape(folder), part), root_dir=cwd)
            if len(found) > MOST_GLOB_MATCHES:
                found, rest = found[:MOST_GLOB_MATCHES], [re.sub(r"[*?]+|\[.*?\]", UNKNOWN, pattern)]
        return sorted(found) + rest

    def entries(self, folder: str) -> dict[str, bool]:
        """The names in a folder, and whether each is a folder. A link is none."""
        try:
            with os.scandir(folder) as found:
                return {entry.name: entry.is_dir(follow_symlinks=False) for entry in found}
        except (OSError, ValueError):
            return {}


class _DiskElsewhere(Disk):
    def text(self, path: str) -> str | None:
        return UNKNOWN

    def is_folder(self, path: str) -> bool:
        return False

    def glob(self, pattern: str, cwd: str) -> list[str]:
        return []

    def entries(self, folder: str) -> dict[str, bool]:
        return {}


@dataclass
class Journal:
    """What the workspaces of one call share: how far the call has come, and what it has done away with."""

    position: int = 0
    script: str = ""
    characters: int = 0
    turns: int = 0  # of loops
    started: float = field(default_factory=time.thread_time)
    removals: list[Removal] = field(default_factory=list)
    copies: list[Copy] = field(default_factory=list)

    def count(self, text: str = "") -> None:
        """Called wherever work is done, to end a call that would take too much of it."""
        self.characters += len(text)
        if time.thread_time() - self.started > MOST_SECONDS / (2 if self.script else 1):
            raise TooLarge(f"Following the command takes more than the limit of {MOST_SECONDS} seconds.", "Split it.")
        if self.characters > MOST_CHARACTERS_HANDLED:
            raise TooLarge(f"The command handles more than the limit of {MOST_CHARACTERS_HANDLED:,} characters.")


class Workspace:
    def __init__(self, disk: Disk, journal: Journal | None = None, remote: str = "") -> None:
        self.disk = disk
        self.journal = journal or Journal()
        self.remote = remote
        self.mounts: dict[str, tuple[Workspace, str]] = {}  # a container's folders that are really another's
        self._changes: dict[str, FileChange] = {}
        self._written: dict[str, Stream] = {}
        self._characters_read = 0
        self._pipes: dict[str, Stream] = {}
        self._folders: dict[str, bool] = {}  # made (True) or removed on the way

    def elsewhere(self, remote: str) -> "Workspace":
        return Workspace(_DiskElsewhere(), self.journal, remote)

    @property
    def changes(self) -> tuple[FileChange, ...]:
        return tuple(self._changes.values())

    def pipe(self, content: Stream) -> str:
        """The path that `<(...)` becomes."""
        path = f"/dev/fd/{63 + len(self._pipes)}"
        self._pipes[path] = content
        return path

    def text(self, path: str) -> str | None:
        if path in self._pipes:
            return self._pipes[path].text
        if path in self._changes:
            return self._changes[path].after
        return None if self._went_with_its_folder(path) else self._on_disk(path)

    def read(self, path: str, *, with_text: bool = True) -> Stream:
        if path.startswith(_NO_FILES):
            return self._pipes.get(path, Stream())
        text = (self.text(path) or ("" if path in self._changes else UNKNOWN)) if with_text else UNKNOWN
        stream = Stream.of(text, f"{self.remote}:{path}" if self.remote else path)
        return joined([stream, self._written[path]]) if path in self._written else stream

    def is_written(self, path: str) -> bool:
        return path in self._written or path in self._pipes

    def is_folder(self, path: str) -> bool:
        return self._folders[path] if path in self._folders else self.disk.is_folder(path)

    def glob(self, pattern: str, cwd: str) -> list[str]:
        if len(pattern) > _LONGEST_PATTERN:
            return []
        found = self.disk.glob(pattern, cwd)
        if not self._changes:
            return found
        whole = resolve(pattern, glob.escape(cwd))
        made = [
            path for path in self._written if path.count(os.sep) == whole.count(os.sep) and fnmatchcase(path, whole)
        ]
        names = {resolve(name, cwd): name for name in found}
        names = {path: path if os.path.isabs(pattern) else os.path.relpath(path, cwd) for path in made} | names
        return sorted(name for path, name in names.items() if not (path in self._changes and self.text(path) is None))

    def make_folder(self, path: str) -> None:
        while not self._folders.get(path) and path:
            self._folders[path] = True
            path = os.path.dirname(path)

    def write(self, path: str, content: Stream | str) -> None:
        """An edit: what was there lives on in the new text, as far as the writer wants it to."""
        stream = Stream(content) if isinstance(content, str) else content
        if not path.startswith(_NO_FILES):
            self._written[path] = stream.saying("")
            self._change(path, stream.text, sources=tuple(file for file in files_in(stream.origin) if file != path))

    def note_copy(self, source: str, target: str) -> None:
        if not self.remote and not target.startswith(_NO_FILES):
            self.journal.copies.append(Copy(source, target, self.journal.position))

    def overwrite(self, path: str, content: Stream) -> None:
        """Put something in a file's place, with no regard for what was there."""
        if not path.startswith(_NO_FILES) and self.text(path):
            self._note(path, "overwrite")
        for source in files_in(content.origin) if is_known(content.text) else ():
            if source != path and (self.text(source) or UNKNOWN) in content.text:
                self.note_copy(source, path)
        self.write(path, content)

    def append(self, path: str, content: Stream | str) -> None:
        earlier = self._written.get(path, Stream()).saying(self.text(path) or "")
        self.write(path, joined([earlier, Stream(content) if isinstance(content, str) else content]))

    def delete(self, path: str, moved_to: str = "", *, recursive: bool = True) -> None:
        if self.is_folder(path):
            if not recursive:
                return
            self._folders[path] = False
            for inside in [other for other in self._written if is_within(other, path)]:
                self._change(inside, None)
        self._note(path, "move" if moved_to else "delete", moved_to, recursive)
        self._change(path, None, moved_to)

    def _note(
        self, path: str, kind: Literal["delete", "overwrite", "move"], moved_to: str = "", recursive: bool = False
    ) -> None:
        for inside, (owner, outside) in self.mounts.items():
            if is_within(path, inside) and kind == "delete":
                target = outside + path.removeprefix(inside)
                for match in ("*" in target and owner.glob(target, outside)) or [target]:
                    owner.delete(match, recursive=recursive)
                return
        journal = self.journal
        journal.removals.append(Removal(path, kind, journal.position, moved_to, self.remote, recursive, journal.script))

    def _on_disk(self, path: str) -> str | None:
        self.journal.count()
        text = self.disk.text(path) if is_known(path) and self._characters_read < MOST_CHARACTERS_READ else UNKNOWN
        self._characters_read += len(text or "")
        return text

    def _went_with_its_folder(self, path: str) -> bool:
        return any(not there and is_within(path, folder) for folder, there in self._folders.items())

    def _change(self, path: str, after: str | None, moved_to: str = "", sources: tuple[str, ...] = ()) -> None:
        self.journal.count(after or "")
        before = self._changes[path].before if path in self._changes else self._on_disk(path)
        self._changes[path] = FileChange(path, before, after, moved_to, sources, self.journal.script)


def resolve(path: str, cwd: str) -> str:
    whole = path if path.startswith(UNKNOWN) else os.path.join(cwd, path)
    path = os.path.normpath(whole)
    if whole.startswith(UNKNOWN) and not path.startswith(UNKNOWN):  # what lies above an unknown folder is unknown too
        return os.path.normpath(os.path.join(UNKNOWN, path.replace(f"..{os.sep}", "").removesuffix("..")))
    return path[1:] if path.startswith("//") else path


def sketch(texts: list[str]) -> str:
    """One text that stands for many: what they start and end with, around UNKNOWN."""
    start = os.path.commonprefix(texts)  # noqa: RUF071 (characters are meant)
    end = os.path.commonprefix([text[len(start) :][::-1] for text in texts])[::-1]  # noqa: RUF071
    return start + UNKNOWN + end
