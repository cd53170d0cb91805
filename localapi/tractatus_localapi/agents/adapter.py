import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from tractatus_core.errors import BadInput
from tractatus_core.events import Caller, Event
from tractatus_core.sessions.transcript import Fact
from tractatus_core.verdicts import Verdict

Json = dict[str, Any]

_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")


class Adapter(ABC):
    name: str
    title: str
    gate_event: str  # the hook that comes before a tool call
    transcript_pattern: str  # from the folder of its settings file

    @abstractmethod
    def event(self, payload: Json) -> Event | None:
        """None for a hook that Tractatus has no use for."""

    @abstractmethod
    def reply(self, event_name: str, verdict: Verdict) -> Json: ...

    @abstractmethod
    def settings_file(self, user_home: Path) -> Path: ...

    @abstractmethod
    def hooks(self) -> dict[str, Json]:
        """The handler that `connect` installs for each event."""

    @abstractmethod
    def transcript_facts(self, row: Json) -> Iterable[Fact]: ...

    @abstractmethod
    def wrote(self, row: Json) -> bool:
        """Whether a transcript's row is one that only this agent writes."""

    def subagent_transcript(self, caller: Caller) -> str:
        """The file that a calling subagent writes."""
        return caller.transcript

    def past_transcripts(self, user_home: Path) -> list[Path]:
        """Newest first."""
        found = filter(Path.is_file, self.settings_file(user_home).parent.glob(self.transcript_pattern))
        return sorted(found, key=lambda path: path.stat().st_mtime, reverse=True)

    def is_gate(self, event_name: str) -> bool:
        """Whether something runs unless this hook refuses."""
        return event_name == self.gate_event

    def read(self, body: bytes) -> tuple[str, Event | None]:
        """A hook's name and event."""
        text = body.decode("utf-8-sig", errors="replace")
        try:
            payload = json.loads(text)
            if _SURROGATE_ESCAPE.search(text):  # half a pair is legal in JSON, but in nothing that comes after
                payload = json.loads(json.dumps(payload, ensure_ascii=False).encode(errors="replace"))
        except (ValueError, RecursionError) as error:
            raise BadInput(f"The hook's payload is not valid JSON: {error}.") from None
        if not isinstance(payload, dict) or not isinstance(payload.get("hook_event_name"), str):
            raise BadInput("The hook's payload is not an object with a hook_event_name.")
        try:
            return payload["hook_event_name"], self.event(payload)
        except ValidationError as error:
            raise BadInput(
                f"The hook's payload is not as {self.title} sends it: {first_problem(error.errors())}"
            ) from None


def first_problem(errors: Iterable[Any]) -> str:
    """One line about a pydantic failure, without the input, which may hold a secret."""
    error = next(iter(errors))
    return f"{'.'.join(map(str, error['loc']))}: {error['msg']}."
