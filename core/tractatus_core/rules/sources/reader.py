"""Reading files while noting what must be watched to know that the reading still stands.

A file that is there is watched itself. For one that is not, the nearest folder above it is, since creating anything in
a folder changes the folder's time. So a dozen possible names cost one stat call.
"""

import os
import stat
import time
from collections.abc import Mapping
from dataclasses import dataclass

from tractatus_core.errors import BadInput, TooLarge
from tractatus_core.files import is_within, read_text

LARGEST_FILE = 1_000_000
MOST_FOLDERS_WALKED = 200

# A second write within one step of the file system's clock leaves the time as it was.
_FINE_STEP, _COARSE_STEP = 20_000_000, 2_000_000_000

Stamp = tuple[int, int, int] | None  # time of the last change, size, inode
Draft = Mapping[str, str | None]  # real path -> the text that a call would leave there; None if it would be deleted


@dataclass(frozen=True)
class Watched:
    stamps: tuple[tuple[str, Stamp], ...]
    settled: bool

    def unchanged(self) -> bool:
        return self.settled and all(_stamp(path) == stamp for path, stamp in self.stamps)


class Reader:
    def __init__(self, draft: Draft | None = None) -> None:
        self._draft = draft or {}
        self._stamps: dict[str, Stamp] = {}
        self._started = time.time_ns()

    def text(self, path: str) -> str | None:
        """None if there is no such file."""
        self._watch(path)
        for changed, text in self._draft.items():
            if is_within(os.path.realpath(path), changed) or is_within(path, changed):
                if text and len(text) > LARGEST_FILE:
                    raise TooLarge(f"It would be larger than the limit of {LARGEST_FILE:,} bytes.")
                return text
        if not self._stamps.get(path):
            return None
        text = read_text(path, LARGEST_FILE)
        if text is None and os.path.isfile(path):
            raise BadInput("It cannot be opened.", "Check its permissions.")
        if text and "\x00" in text:
            raise BadInput("It is not UTF-8 text.", "Save it as UTF-8.")
        return text

    def files_under(self, folder: str) -> list[str]:
        self._watch(folder)
        found = {path for path in self._draft if path != folder and is_within(path, folder)}
        walked: set[str] = set()
        for parent, folders, names in os.walk(folder, followlinks=True):
            if (real := os.path.realpath(parent)) in walked or len(walked) >= MOST_FOLDERS_WALKED:
                folders.clear()
                continue
            walked.add(real)
            self._watch(parent)
            found.update(os.path.join(parent, name) for name in names)
        return sorted(found)

    def watched(self) -> Watched:
        times = [stamp[0] for stamp in self._stamps.values() if stamp]
        settled = all(abs(self._started - at) > (_FINE_STEP if at % 10**9 else _COARSE_STEP) for at in times)
        return Watched(tuple(self._stamps.items()), settled)

    def _watch(self, path: str) -> None:
        while path not in self._stamps:
            if (stamp := _stamp(path)) or os.path.islink(path) or path == os.path.dirname(path):
                self._stamps[path] = stamp
            else:
                path = os.path.dirname(path)


def _stamp(path: str) -> Stamp:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    size = status.st_size if stat.S_ISREG(status.st_mode) else 0
    return max(status.st_mtime_ns, status.st_ctime_ns), size, status.st_ino
