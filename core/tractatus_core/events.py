"""What an agent reports, in terms that are the same for every agent."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal


@dataclass(frozen=True)
class Shell:
    command: str
    dialect: Literal["bash", "powershell"] = "bash"


@dataclass(frozen=True)
class WriteFile:
    path: str
    content: str


@dataclass(frozen=True)
class Replacement:
    old: str
    new: str
    everywhere: bool = False


@dataclass(frozen=True)
class EditFile:
    path: str
    replacements: tuple[Replacement, ...]


@dataclass(frozen=True)
class EditNotebook:
    path: str
    source: str


@dataclass(frozen=True)
class Patch:
    """Codex's `apply_patch` text."""

    text: str


@dataclass(frozen=True)
class ReadFile:
    """Shows a file to the agent: whole, or the lines that match a pattern."""

    path: str
    pattern: str = ""


@dataclass(frozen=True)
class Fetch:
    url: str


@dataclass(frozen=True)
class McpCall:
    server: str
    tool: str
    arguments: Mapping[str, Any]


@dataclass(frozen=True)
class OtherTool:
    arguments: Mapping[str, Any]


Action = Shell | WriteFile | EditFile | EditNotebook | Patch | ReadFile | Fetch | McpCall | OtherTool


@dataclass(frozen=True)
class Caller:
    agent: str
    session_id: str
    cwd: str
    transcript: str = ""
    subagent_id: str = ""
    prompt_id: str = ""
    model: str = ""
    context_window: int | None = None
    can_ask: bool = True  # the agent has a permission prompt that a hook can raise


@dataclass(frozen=True)
class Event:
    caller: Caller


@dataclass(frozen=True)
class SessionStarted(Event):
    source: str = "startup"  # or resume, clear, compact


@dataclass(frozen=True)
class SubagentStarted(Event):
    pass


@dataclass(frozen=True)
class PromptSubmitted(Event):
    text: str


@dataclass(frozen=True)
class ToolEvent(Event):
    tool: str
    action: Action

    @cached_property
    def fingerprint(self) -> str:
        """Equal for the same call in the same folder, whatever description came with it."""
        parts = (self.caller.cwd, self.tool, *vars(self.action).values())
        texts = (part if isinstance(part, str) else repr(part) for part in parts)
        return hashlib.sha256("".join(f"{len(text)}:{text}" for text in texts).encode(errors="replace")).hexdigest()


@dataclass(frozen=True)
class ToolRequested(ToolEvent):
    pass


@dataclass(frozen=True)
class ToolFinished(ToolEvent):
    succeeded: bool | None = None  # None where the agent does not report it
    output: str = field(default="", repr=False)


@dataclass(frozen=True)
class TurnEnded(Event):
    message: str = ""
    continued: bool = False  # a hook already sent the agent back in this turn


@dataclass(frozen=True)
class SettingsChanged(Event):
    path: str


@dataclass(frozen=True)
class SessionEnded(Event):
    pass
