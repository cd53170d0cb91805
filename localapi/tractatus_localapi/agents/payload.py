"""A hook's payload. Agents name their hooks differently, but most fields alike."""

import json
import re
from collections.abc import Iterable
from enum import Enum, auto
from typing import Any

from pydantic import AliasChoices, BaseModel, Field

from tractatus_core.errors import BadInput
from tractatus_localapi.agents.tools import Json

_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")


class Moment(Enum):
    """When a hook fires."""

    SESSION_START = auto()
    SUBAGENT_START = auto()
    PROMPT = auto()
    BEFORE_TOOL = auto()
    AFTER_TOOL = auto()
    TURN_END = auto()
    INTERRUPT = auto()
    SETTINGS_CHANGE = auto()
    SESSION_END = auto()


class _Window(BaseModel):
    context_window_size: int | None = None


class Hook(BaseModel):
    hook_event_name: str
    session_id: str = "unnamed"
    cwd: str = Field(pattern=r"^(/|[A-Za-z]:|\\\\)[^\x00]*$")
    transcript_path: str | None = None
    agent_id: str | None = None
    prompt_id: str | None = Field(None, validation_alias=AliasChoices("prompt_id", "turn_id"))
    model: str = ""
    context_window: _Window = _Window()
    source: str = "startup"
    prompt: str = ""
    file_path: str = ""
    last_message: str | None = Field(None, validation_alias=AliasChoices("last_assistant_message", "prompt_response"))
    stop_hook_active: bool = False


class ToolHook(BaseModel):
    hook_event_name: str
    tool_name: str
    tool_input: Json
    tool_response: Any = None
    error: str = ""
    mcp_context: Json | None = None


def parse_payload(body: bytes) -> Json:
    text = body.decode("utf-8-sig", errors="replace")
    try:
        payload = json.loads(text)
        if _SURROGATE_ESCAPE.search(text):  # half a pair is legal in JSON, but in nothing that comes after
            payload = json.loads(json.dumps(payload, ensure_ascii=False).encode(errors="replace"))
    except (ValueError, RecursionError) as error:
        raise BadInput(f"The hook's payload is not valid JSON: {error}.") from None
    if not isinstance(payload, dict) or not isinstance(payload.get("hook_event_name"), str):
        raise BadInput("The hook's payload is not an object with a hook_event_name.")
    return payload


def first_problem(errors: Iterable[Any]) -> str:
    """One line about a pydantic failure, without the input, which may hold a secret."""
    error = next(iter(errors))
    return f"{'.'.join(map(str, error['loc']))}: {error['msg']}."
