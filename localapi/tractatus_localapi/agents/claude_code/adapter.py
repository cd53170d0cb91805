"""Claude Code."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from tractatus_core import events
from tractatus_core.sessions.transcript import Fact
from tractatus_core.text import shorten
from tractatus_core.verdicts import Outcome, Verdict
from tractatus_localapi.agents.adapter import Adapter, Json
from tractatus_localapi.agents.claude_code.actions import action_of
from tractatus_localapi.agents.claude_code.transcript import facts_in
from tractatus_localapi.relay import hook_command

GATE_SECONDS = 1000  # above the longest that a person may think
REPORT_SECONDS = 30  # enough to start the server
LONGEST_CONTEXT = 10_000  # past this, the model gets only a preview

_CARRY_CONTEXT = (
    "SessionStart",
    "SubagentStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
)
_CAN_BE_BLOCKED = ("Stop", "ConfigChange")
_DECISIONS = {Outcome.REFUSE: "deny", Outcome.ASK: "ask", Outcome.ALLOW: "allow"}


class _Window(BaseModel):
    context_window_size: int | None = None


class _Payload(BaseModel):
    hook_event_name: str
    session_id: str = "unnamed"
    cwd: str = Field(pattern=r"^(/|[A-Za-z]:)[^\x00]*$")
    transcript_path: str | None = None
    agent_id: str = ""
    prompt_id: str | None = None
    model: str = ""
    context_window: _Window = _Window()
    source: str = "startup"
    prompt: str = ""
    file_path: str = ""
    last_assistant_message: str | None = None
    stop_hook_active: bool = False


class _ToolPayload(BaseModel):
    tool_name: str
    tool_input: Json
    tool_response: Any = None
    error: str = ""


class ClaudeCode(Adapter):
    name = "claude-code"
    title = "Claude Code"
    gate_event = "PreToolUse"
    transcript_pattern = "projects/*/*.jsonl"

    def event(self, payload: Json) -> events.Event | None:
        if payload["hook_event_name"] not in (*_CARRY_CONTEXT, *_CAN_BE_BLOCKED, "SessionEnd"):
            return None
        hook = _Payload.model_validate(payload)
        caller = events.Caller(
            agent=self.name,
            session_id=hook.session_id,
            cwd=os.path.normpath(hook.cwd),
            transcript=hook.transcript_path or "",
            subagent_id=hook.agent_id,
            prompt_id=hook.prompt_id or "",
            model=hook.model,
            context_window=hook.context_window.context_window_size,
        )
        match hook.hook_event_name:
            case "SessionStart":
                return events.SessionStarted(caller, hook.source)
            case "SubagentStart":
                return events.SubagentStarted(caller)
            case "UserPromptSubmit":
                return events.PromptSubmitted(caller, hook.prompt)
            case "Stop":
                return events.TurnEnded(caller, hook.last_assistant_message or "", hook.stop_hook_active)
            case "ConfigChange":
                return events.SettingsChanged(caller, hook.file_path)
            case "SessionEnd":
                return events.SessionEnded(caller)
        tool = _ToolPayload.model_validate(payload)
        action = action_of(tool.tool_name, tool.tool_input)
        if hook.hook_event_name == self.gate_event:
            return events.ToolRequested(caller, tool.tool_name, action)
        succeeded = hook.hook_event_name == "PostToolUse"
        return events.ToolFinished(caller, tool.tool_name, action, succeeded, tool.error or _output(tool.tool_response))

    def reply(self, event_name: str, verdict: Verdict) -> Json:
        # Invariant: no null fields, and always hookEventName. Otherwise a refusal is discarded and the tool runs.
        reply: Json = {"systemMessage": verdict.to_person} if verdict.to_person else {}
        specific: Json = {}
        if event_name == self.gate_event and verdict.outcome in _DECISIONS:
            specific = {"permissionDecision": _DECISIONS[verdict.outcome], "permissionDecisionReason": verdict.reason}
        elif event_name in _CAN_BE_BLOCKED and verdict.outcome is Outcome.REFUSE:
            reply |= {"decision": "block", "reason": verdict.reason}
        if verdict.to_agent and event_name in _CARRY_CONTEXT:
            specific["additionalContext"] = shorten(verdict.to_agent, LONGEST_CONTEXT)
        if specific:
            reply["hookSpecificOutput"] = {"hookEventName": event_name, **specific}
        return reply

    def settings_file(self, user_home: Path) -> Path:
        return Path(os.environ.get("CLAUDE_CONFIG_DIR") or user_home / ".claude") / "settings.json"

    def hooks(self) -> dict[str, Json]:
        def handler(event: str) -> Json:
            is_gate = event == self.gate_event
            limits = {"timeout": GATE_SECONDS, "onFailure": "block"} if is_gate else {"timeout": REPORT_SECONDS}
            return {"type": "command", "command": hook_command(self.name, event, is_gate=is_gate), **limits}

        return {event: handler(event) for event in (*_CARRY_CONTEXT, *_CAN_BE_BLOCKED, "SessionEnd")}

    def transcript_facts(self, row: Json) -> Iterator[Fact]:
        return facts_in(row)

    def wrote(self, row: Json) -> bool:
        return "parentUuid" in row or "isSidechain" in row

    def subagent_transcript(self, caller: events.Caller) -> str:
        return os.path.join(caller.transcript.removesuffix(".jsonl"), "subagents", f"agent-{caller.subagent_id}.jsonl")


def _output(response: Any) -> str:
    if isinstance(response, dict):
        return f"{response.get('stdout') or ''}\n{response.get('stderr') or ''}"
    return response if isinstance(response, str) else ""
