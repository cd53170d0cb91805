import os
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from tractatus_core import events
from tractatus_core.sessions.transcript import Fact
from tractatus_core.verdicts import Outcome, Verdict
from tractatus_localapi.agents.adapter import REPORT_SECONDS, Adapter
from tractatus_localapi.agents.gemini.actions import action_of, result_of
from tractatus_localapi.agents.gemini.transcript import facts_in, typed_part
from tractatus_localapi.agents.keepsakes import Keepsakes
from tractatus_localapi.agents.payload import Moment, ToolHook
from tractatus_localapi.agents.replies import common_reply, reason_of
from tractatus_localapi.agents.settings_file import layers
from tractatus_localapi.agents.tools import Json, nested, text_of
from tractatus_localapi.relay import hook_command, powershell_command

_HOOK_NAME = "tractatus"
_GATE_SECONDS = 7 * 24 * 3600  # Gemini runs the tool when a hook times out, so this one must not
_MOMENTS = {
    "SessionStart": Moment.SESSION_START,
    "BeforeAgent": Moment.PROMPT,
    "BeforeTool": Moment.BEFORE_TOOL,
    "AfterTool": Moment.AFTER_TOOL,
    "AfterAgent": Moment.TURN_END,
    "SessionEnd": Moment.SESSION_END,
}


class Gemini(Adapter):
    name = "gemini"
    title = "Gemini CLI"
    moments = _MOMENTS
    gate_event = "BeforeTool"
    transcript_pattern = "tmp/*/chats/session-*.jsonl"
    settings_allow_comments = True
    after_connecting = "Restart any Gemini CLI that is running."

    def __init__(self) -> None:
        self._notes = Keepsakes()

    def event(self, payload: Json) -> events.Event | None:
        event = super().event(payload)
        if isinstance(event, events.PromptSubmitted):
            text = typed_part(event.text)
            return replace(event, text=text) if text else None
        return event

    def reply(self, event_name: str, verdict: Verdict, event: events.Event | None = None) -> Json:
        moment = self.moments.get(event_name)
        call = f"{event.caller.session_id}/{event.fingerprint}" if isinstance(event, events.ToolEvent) else ""
        if moment is Moment.BEFORE_TOOL:
            if call and verdict.outcome is not Outcome.REFUSE:  # a note cannot ride on this hook, so it waits
                self._notes.keep(call, verdict.to_agent)
            return _decision(verdict)
        if moment is Moment.AFTER_TOOL:
            verdict = replace(verdict, to_agent=_joined(self._notes.take(call), verdict.to_agent))
        if moment is Moment.TURN_END:  # the reason comes back as a prompt, and must not pass for the person's
            verdict = replace(verdict, reason=f"<hook_context>{verdict.reason.replace('</', '< /')}</hook_context>")
        return common_reply(event_name, moment, verdict)

    def _action(self, call: ToolHook) -> events.Action:
        return action_of(call.tool_name, call.tool_input, call.mcp_context)

    def _result(self, call: ToolHook) -> tuple[bool | None, str]:
        text, error = text_of(nested(call.tool_response, "llmContent")), nested(call.tool_response, "error")
        return result_of(call.tool_name, call.tool_input, text, is_error=bool(error))

    def settings_file(self, user_home: Path) -> Path:
        return Path(os.environ.get("GEMINI_CLI_HOME") or user_home) / ".gemini" / "settings.json"

    def _handler(self, event_name: str) -> Json:
        is_gate = self.is_gate(event_name)
        command_for = powershell_command if sys.platform == "win32" else hook_command
        milliseconds = 1000 * (_GATE_SECONDS if is_gate else REPORT_SECONDS)
        return {
            "name": _HOOK_NAME,
            "command": command_for(self.name, event_name, is_gate=is_gate),
            "timeout": milliseconds,
        }

    def obstacles(self, path: Path, settings: Json, project: Path | None) -> Iterator[str]:
        sources = {path: settings, **dict(layers(project, [".gemini/settings.json"], comments=True))}
        for source, layer in reversed(sources.items()):
            if (enabled := nested(layer, "hooksConfig", "enabled")) is not None:
                if not enabled:
                    yield f'{source} turns every hook off. Remove "hooksConfig.enabled" from it.'
                break
        for source, layer in sources.items():
            if isinstance(names := nested(layer, "hooksConfig", "disabled"), list) and _HOOK_NAME in names:
                yield f'{source} turns the hooks off. Remove "{_HOOK_NAME}" from its "hooksConfig.disabled".'

    def transcript_facts(self, row: Json) -> Iterator[Fact]:
        return facts_in(row)

    def wrote(self, row: Json) -> bool:
        return "projectHash" in row or row.get("type") == "gemini"


def _decision(verdict: Verdict) -> Json:
    """An approval needs no word: Gemini's `allow` changes nothing."""
    reply: Json = {}
    shown = verdict.to_person
    if verdict.outcome is Outcome.REFUSE:
        reply = {"decision": "deny", "reason": _joined(reason_of(verdict), verdict.to_agent)}
    elif verdict.outcome is Outcome.ASK:
        reply, shown = {"decision": "ask", "reason": reason_of(verdict)}, _joined(verdict.reason, shown)
    return {**reply, "systemMessage": shown} if shown else reply


def _joined(*paragraphs: str) -> str:
    return "\n\n".join(filter(None, paragraphs))
