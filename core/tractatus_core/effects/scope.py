"""The state of a shell, and what surrounds a command in it."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from tractatus_core.effects.model import UNKNOWN
from tractatus_core.effects.shfmt import Node
from tractatus_core.effects.streams import Stream
from tractatus_core.effects.workspace import Workspace
from tractatus_core.errors import TooLarge

POSITIONAL = "@"


@dataclass
class Scope:
    cwd: str
    variables: dict[str, Stream]
    exported: set[str] = field(default_factory=set)
    arrays: dict[str, list[Stream]] = field(default_factory=lambda: {POSITIONAL: []})
    functions: dict[str, Node] = field(default_factory=dict)
    options: set[str] = field(default_factory=set)  # errexit, pipefail
    folders: list[str] = field(default_factory=list)  # of pushd
    traps: list[str] = field(default_factory=list)
    shadowed: dict[str, Stream | None] = field(default_factory=dict)  # by the running function's locals
    leaving: str = ""  # exit or return, once one is sure to have run

    def subshell(self) -> "Scope":
        copies = (dict(self.variables), set(self.exported), dict(self.arrays), dict(self.functions), set(self.options))
        return Scope(self.cwd, *copies, list(self.folders))

    def value(self, name: str) -> Stream:
        if name == "PWD":
            return Stream(self.cwd)
        if name in self.variables:
            return self.variables[name]
        if name in self.arrays:
            return (self.arrays[name] or [Stream()])[0]
        if name.isdecimal() and 0 < len(name) < 5 and int(name):
            return (self.arrays[POSITIONAL][int(name) - 1 :] or [Stream()])[0]
        if name == "#":
            return Stream(str(len(self.arrays[POSITIONAL])))
        return Stream.of(UNKNOWN, f"${name}") if name.isidentifier() else Stream(UNKNOWN)


class Setting(NamedTuple):
    workspace: Workspace
    stdin: Stream | None = None
    wrappers: tuple[str, ...] = ()
    requires: frozenset[int] = frozenset()
    scripts: tuple[str, ...] = ()  # the project's scripts that led here, outermost first
    certain: bool = True  # no branch on the way here was a guess
    captured: bool = False  # the output goes to a pipe, a file or a substitution
    thorough: bool = False  # something nearby changes files, so listings are worth working out

    @property
    def script(self) -> str:
        return self.scripts[0] if self.scripts else ""

    def within_limits(self) -> suppress:
        """The agent can rewrite a command that is too much to follow, but not the project's scripts."""
        return suppress(*((TooLarge, RecursionError) if self.scripts else ()))


class Result(NamedTuple):
    output: Stream = Stream()
    proves: frozenset[int] = frozenset()  # the runs that succeeded if this did
    truth: bool | None = None  # of a test whose answer is sure
