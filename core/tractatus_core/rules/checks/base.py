"""What every kind of check has."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict

from tractatus_core.events import Action, ReadFile, Shell, WriteFile
from tractatus_core.rules.checks.scene import Scene
from tractatus_core.text import one_line


@dataclass(frozen=True)
class Violation:
    evidence: str  # completes "It ...": "runs `git push`"
    instead: str = ""
    names: tuple[str, ...] = ()  # what a prompt would call the thing, if it asked for it
    unsure: bool = False  # earns only a note


class Cues(NamedTuple):
    """RE2 patterns, one of which is found in any call that breaks the check. The index is built from them."""

    runs: Sequence[str] = ()
    paths: Sequence[str] = ()
    text: Sequence[str] = ()
    turn_end: bool = False


@dataclass(frozen=True)
class Example:
    action: Action | None  # None is the end of the agent's turn
    files: Mapping[str, str] = field(default_factory=dict)  # by path from the project's root
    branch: str = "work"
    earlier: tuple[Action, ...] = ()  # calls that succeeded before this one

    def __str__(self) -> str:
        steps = ", then ".join(map(_in_words, (*self.earlier, self.action)))
        return steps if self.branch == "work" else f"on {self.branch}: {steps}"


class Examples(NamedTuple):
    stopped: Example
    passed: Example


class BaseCheck(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    ask: bool = False  # a person decides, instead of the agent being sent back
    instead: str = ""  # what the rule recommends

    @property
    def parameters(self) -> dict[str, str]:
        """The values that it pins."""
        return {}

    def describe(self) -> str:
        """What it stops, in plain English."""
        raise NotImplementedError

    def examples(self) -> Examples:
        raise NotImplementedError

    def cues(self) -> Cues:
        raise NotImplementedError

    def violations(self, scene: Scene) -> Iterable[Violation]:
        raise NotImplementedError

    def contradicts(self, other: "BaseCheck") -> bool:
        """No agent could keep both."""
        return not (self.ask or other.ask) and (self.opposes(other) or other.opposes(self))

    def opposes(self, other: "BaseCheck") -> bool:
        """One direction of `contradicts`."""
        return False

    def demands(self) -> Sequence[str]:
        """The commands or code that an agent must use to keep it."""
        return (self.instead,) if self.instead else ()


def shell_examples(stopped: str, passed: str) -> Examples:
    return Examples(Example(Shell(stopped)), Example(Shell(passed)))


def write_examples(path: str, stopped: str, passed: str) -> Examples:
    return Examples(Example(WriteFile(path, f"{stopped}\n")), Example(WriteFile(path, f"{passed}\n")))


def either(phrases: Iterable[str]) -> str:
    *others, last = [*phrases] or [""]
    return f"{', '.join(others)} or {last}" if others else last


def _in_words(action: Action | None) -> str:
    match action:
        case Shell(command):
            return f"run `{one_line(command, 200)}`"
        case WriteFile(path, content):
            return f"write `{one_line(content, 200)}` to {path}"
        case ReadFile(path):
            return f"read {path}"
    return "finish the turn" if action is None else "use the tool"
