import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from tractatus_core import events
from tractatus_core.errors import BadInput
from tractatus_core.sessions.transcript import Fact
from tractatus_core.verdicts import Verdict
from tractatus_localapi.agents.payload import Hook, Moment, ToolHook, parse_payload
from tractatus_localapi.agents.payload import first_problem as first_problem
from tractatus_localapi.agents.tools import Json

GATE_SECONDS = 1000  # above the longest that a person may think
REPORT_SECONDS = 30  # enough to start the server


class Release(NamedTuple):
    version: str
    failing: str  # what older ones do


class Adapter(ABC):
    name: str
    title: str
    moments: Mapping[str, Moment]  # the hooks that `connect` installs
    gate_event = "PreToolUse"  # the hook that comes before a tool call
    transcript_pattern: str  # from the folder of its settings file
    settings_allow_comments = False
    after_connecting = ""  # what is left for the person to do
    oldest_safe: Release | None = None

    # Hooks

    def is_gate(self, event_name: str) -> bool:
        """Whether something runs unless this hook refuses."""
        return self.moments.get(event_name) is Moment.BEFORE_TOOL

    def read(self, body: bytes) -> tuple[str, events.Event | None]:
        """A hook's name and event."""
        payload = parse_payload(body)
        try:
            return payload["hook_event_name"], self.event(payload)
        except ValidationError as error:
            problem = first_problem(error.errors())
            raise BadInput(f"The hook's payload is not as {self.title} sends it: {problem}") from None

    def event(self, payload: Json) -> events.Event | None:
        """None for a hook that Tractatus has no use for."""
        if (moment := self.moments.get(payload["hook_event_name"])) is None:
            return None
        hook = Hook.model_validate(payload)
        caller = self._caller(hook)
        match moment:
            case Moment.BEFORE_TOOL:
                call = ToolHook.model_validate(payload)
                return events.ToolRequested(caller, call.tool_name, self._action(call))
            case Moment.AFTER_TOOL:
                call = ToolHook.model_validate(payload)
                return events.ToolFinished(caller, call.tool_name, self._action(call), *self._result(call))
            case Moment.SESSION_START:
                return events.SessionStarted(caller, hook.source)
            case Moment.SUBAGENT_START:
                return events.SubagentStarted(caller)
            case Moment.PROMPT:
                return events.PromptSubmitted(caller, hook.prompt)
            case Moment.TURN_END:
                return events.TurnEnded(caller, hook.last_message or "", hook.stop_hook_active)
            case Moment.INTERRUPT:  # nothing is claimed, and the agent cannot be sent back
                return events.TurnEnded(caller, "", continued=True)
            case Moment.SETTINGS_CHANGE:
                return events.SettingsChanged(caller, hook.file_path)
            case Moment.SESSION_END:
                return events.SessionEnded(caller)

    @abstractmethod
    def reply(self, event_name: str, verdict: Verdict, event: events.Event | None = None) -> Json: ...

    def _caller(self, hook: Hook) -> events.Caller:
        return events.Caller(
            agent=self.name,
            session_id=hook.session_id,
            cwd=os.path.normpath(hook.cwd),
            transcript=self._transcript(hook),
            subagent_id=hook.agent_id or "",
            prompt_id=hook.prompt_id or "",
            model=hook.model,
            context_window=hook.context_window.context_window_size,
            can_ask=self._can_ask(hook),
        )

    def _transcript(self, hook: Hook) -> str:
        """The caller's own file, also for a subagent."""
        return hook.transcript_path or ""

    def _can_ask(self, hook: Hook) -> bool:
        return True

    @abstractmethod
    def _action(self, call: ToolHook) -> events.Action: ...

    @abstractmethod
    def _result(self, call: ToolHook) -> tuple[bool | None, str]:
        """Whether the call succeeded, and its output."""

    # Settings

    @abstractmethod
    def settings_file(self, user_home: Path) -> Path: ...

    def hooks(self) -> dict[str, Json]:
        """The handler that `connect` installs for each event."""
        return {event: {"type": "command", **self._handler(event)} for event in self.moments}

    @abstractmethod
    def _handler(self, event_name: str) -> Json: ...

    @abstractmethod
    def obstacles(self, path: Path, settings: Json, project: Path | None) -> Iterable[str]:
        """What keeps the agent from running the hooks that are in its settings file, and how to mend it."""

    # Transcripts

    @abstractmethod
    def transcript_facts(self, row: Json) -> Iterable[Fact]: ...

    @abstractmethod
    def wrote(self, row: Json) -> bool:
        """Whether a transcript's row is one that only this agent writes."""

    def version_in(self, row: Json) -> object:
        """The client's version, if this row of a transcript has it."""
        return None

    def past_transcripts(self, user_home: Path) -> list[Path]:
        """Newest first."""
        found = filter(Path.is_file, self.settings_file(user_home).parent.glob(self.transcript_pattern))
        return sorted(found, key=lambda path: path.stat().st_mtime, reverse=True)
