"""Following an agent's transcript as it grows. Each agent's adapter says what a row means."""

import json
import os
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from tractatus_core.events import Action

LIVE_BACKLOG = 8_000_000  # of a longer one, only the end is read: it says how things stand
_ANCHOR = 256


@dataclass(frozen=True)
class Usage:
    tokens: int  # in the context now
    model: str = ""
    context_window: int | None = None


@dataclass(frozen=True)
class Compacted:
    tokens: int = 0  # left afterwards, where the agent says
    tokens_before: int = 0
    automatic: bool = True


@dataclass(frozen=True)
class Prompted:
    prompt_id: str
    text: str
    by_person: bool  # or by the program that drives the agent; not by the agent itself


@dataclass(frozen=True)
class Replied:
    """A message from the model. A reply that spans rows repeats its id."""

    id: str
    text: str = ""


@dataclass(frozen=True)
class Called:
    id: str
    tool: str
    action: Action
    cwd: str = ""
    branch: str = ""
    at: str = ""  # ISO time


@dataclass(frozen=True)
class Returned:
    id: str
    succeeded: bool | None
    output: str = ""


@dataclass(frozen=True)
class Padded:
    """Other text that takes room in the context: the model's thinking, a local command's output."""

    characters: int


Fact = Usage | Compacted | Prompted | Replied | Called | Returned | Padded
RowReader = Callable[[dict[str, Any]], Iterable[Fact]]


class Follower:
    def __init__(self, path: str, read_row: RowReader, backlog: int = LIVE_BACKLOG) -> None:
        self.path = path
        self._read_row = read_row
        self._backlog = backlog
        self._offset = 0
        self._anchor = b""  # the bytes just before the offset, by which a replaced file is known
        self._stamp = (0, 0, 0)

    def read_on(self) -> tuple[bool, Iterator[Fact]]:
        """Whether the file was replaced, and the facts that are new. A file that cannot be read has none."""
        with suppress(OSError, ValueError):
            status = os.stat(self.path)
            stamp = (status.st_ino, status.st_size, status.st_mtime_ns)
            if stat.S_ISREG(status.st_mode) and stamp != self._stamp:
                replaced, lines = self._new_lines(status.st_size)
                self._stamp = stamp
                return replaced, self._facts_in(lines)
        return False, iter(())

    def _new_lines(self, size: int) -> tuple[bool, list[bytes]]:
        with open(self.path, "rb") as file:
            file.seek(self._offset - len(self._anchor))
            replaced = file.read(len(self._anchor)) != self._anchor
            start = max(0 if replaced else self._offset, size - self._backlog)
            file.seek(start)
            *lines, last = file.read(max(size - start, 0)).replace(b"\r", b"\n").split(b"\n")
            self._offset = file.tell()
            if _row_in(last):  # whole, though its line has not ended
                lines.append(last)
            else:
                self._offset -= len(last)
            anchor_start = file.seek(max(self._offset - _ANCHOR, 0))
            self._anchor = file.read(self._offset - anchor_start)
        return replaced, lines

    def _facts_in(self, lines: list[bytes]) -> Iterator[Fact]:
        for row in filter(None, map(_row_in, lines)):
            # The format is the agent's own, and changes without notice.
            with suppress(ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError):
                yield from self._read_row(row)


def _row_in(line: bytes) -> dict[str, Any] | None:
    if line.rstrip().endswith(b"}"):
        with suppress(ValueError, TypeError, RecursionError):
            return dict(json.loads(line.decode("utf-8-sig", errors="replace")))
    return None
