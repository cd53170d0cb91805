"""Following an agent's transcript as it grows. Each agent's adapter says what a row means."""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from tractatus_core.events import Action

MOST_BYTES_AT_ONCE = 4_000_000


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


Fact = Usage | Compacted | Prompted | Replied | Called | Returned
RowReader = Callable[[dict[str, Any]], Iterable[Fact]]


class Follower:
    def __init__(self, path: str, read_row: RowReader) -> None:
        self.path = path
        self._read_row = read_row
        self._offset = 0

    def new_facts(self) -> Iterator[Fact]:
        for line in self._new_lines():
            try:
                yield from self._read_row(json.loads(line))
            except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
                continue  # the format is the agent's own, and changes without notice

    def _new_lines(self) -> list[bytes]:
        if not os.path.isfile(self.path) or (size := os.path.getsize(self.path)) == self._offset:
            return []
        # A shorter file was replaced. Of a long backlog, only the end says how things stand.
        start = max(self._offset if size > self._offset else 0, size - MOST_BYTES_AT_ONCE)
        with open(self.path, "rb") as file:
            file.seek(start)
            whole, newline, _unfinished = file.read(size - start).rpartition(b"\n")
        self._offset = start + len(whole) + len(newline)
        return whole.split(b"\n")
