"""The effects of one tool call. Paths are absolute and normalised."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

# Stands in a word, path or text for a part that only running the command would reveal.
UNKNOWN = "\ufffc"


def is_known(text: str) -> bool:
    return UNKNOWN not in text


@dataclass(frozen=True)
class Run:
    """One program that would run. A wrapper such as `sudo` is a run, and so is the program inside it."""

    program: str  # its usual name: "python" for /usr/bin/python3.12
    path: str  # as typed
    args: tuple[str, ...]  # as the program receives them
    words: tuple[str, ...]  # subcommands and operands; `npm test` and `npm t` both give ("run", "test")
    options: Mapping[str, tuple[str, ...]]  # by usual name, with any values; `-rf` gives two
    cwd: str = ""
    env: Mapping[str, str] = field(default_factory=dict)  # variables that the command itself sets for it
    wrappers: tuple[str, ...] = ()  # outermost first: ("sudo", "uv run")
    stdin: str | None = None
    requires: frozenset[int] = frozenset()  # runs, by position, that must succeed first, as in `test && commit`
    decides_exit: bool = False  # the call fails if this fails; not so when piped to `tail`
    script: str = ""  # the project's script that starts it, if the agent did not type it: "tools/lint.sh", "make db"
    remote: str = ""  # the other machine or the container that it runs in; its paths are not local
    branch: str | None = None  # the git branch, if an earlier step of the call switched; "" when detached
    code: str = ""  # the program text that an interpreter is given, inline or in a file
    shown: bool = True  # its output reaches the agent, perhaps through filters
    fed_by: frozenset[int] = frozenset()  # runs, by position, whose output reaches its stdin or arguments
    inputs: tuple[str, ...] = ()  # local files whose content reaches it: operands, uploads, `<`, pipes, `$(cat f)`
    inherited: tuple[str, ...] = ()  # the environment's variables whose values reach it: `echo $TOKEN`
    hosts: tuple[str, ...] = ()  # that it contacts; it may send them all that feeds it

    def has(self, *options: str) -> bool:
        return any(option in self.options for option in options)

    def values(self, *options: str) -> list[str]:
        return [value for option in options for value in self.options.get(option, ())]

    def __str__(self) -> str:
        return " ".join([self.path, *self.args]).replace(UNKNOWN, "…")


@dataclass(frozen=True)
class FileChange:
    """The net change to one path. None means no file; a folder's or an unreadable file's text is UNKNOWN."""

    path: str
    before: str | None
    after: str | None
    moved_to: str = ""
    sources: tuple[str, ...] = ()  # files whose content is copied, moved or piped into it
    script: str = ""  # as in Run

    @property
    def created(self) -> bool:
        return self.before is None and self.after is not None

    @property
    def deleted(self) -> bool:
        return self.after is None

    @cached_property
    def added(self) -> dict[int, str]:
        """New lines by their index in `after`. A line that only moved is not new."""
        return _lines_beyond(self.after or "", self.before or "")

    @cached_property
    def removed(self) -> dict[int, str]:
        return _lines_beyond(self.before or "", self.after or "")


@dataclass(frozen=True)
class Removal:
    """One step that does away with what is at a path, in a way that the net changes may hide."""

    path: str  # a folder stands for all that is in it
    kind: Literal["delete", "overwrite", "move"]
    position: int  # how many runs had started by then
    moved_to: str = ""
    remote: str = ""  # as in Run
    recursive: bool = False
    script: str = ""  # as in Run


@dataclass(frozen=True)
class Copy:
    """One step that puts the whole of a file or folder in a second place."""

    source: str
    target: str
    position: int  # as in Removal


@dataclass(frozen=True)
class Effects:
    runs: tuple[Run, ...] = ()  # in the order in which they would start
    changes: tuple[FileChange, ...] = ()
    reads: tuple[str, ...] = ()  # files whose content the agent would see; "host:/path" on another machine
    hosts: tuple[str, ...] = ()
    syntax_error: str = ""
    sent: tuple[str, ...] = ()  # local files whose content goes to one of the hosts
    removals: tuple[Removal, ...] = ()  # in order
    exposed: tuple[str, ...] = ()  # the environment's variables whose values the agent would see
    copies: tuple[Copy, ...] = ()
    queries: tuple[str, ...] = ()  # SQL and the like, given to an MCP tool or to a driver in a one-liner


def _lines_beyond(text: str, other: str) -> dict[int, str]:
    lines = text.split("\n") if text else []
    if not other:
        return dict(enumerate(lines))
    spare = Counter(other.split("\n"))
    beyond = {}
    for index, line in enumerate(lines):
        if spare.get(line):
            spare[line] -= 1
        else:
            beyond[index] = line
    return beyond
