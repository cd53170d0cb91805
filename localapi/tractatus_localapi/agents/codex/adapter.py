import os
import sys
from collections.abc import Iterator
from pathlib import Path

from tractatus_core import events
from tractatus_core.sessions.transcript import Fact
from tractatus_core.verdicts import Outcome, Verdict
from tractatus_localapi.agents import tools
from tractatus_localapi.agents.adapter import GATE_SECONDS, REPORT_SECONDS, Adapter, Release
from tractatus_localapi.agents.codex.transcript import facts_in
from tractatus_localapi.agents.codex.trust import HOW_TO_TRUST, obstacles_in
from tractatus_localapi.agents.keepsakes import Keepsakes
from tractatus_localapi.agents.payload import Hook, Moment, ToolHook
from tractatus_localapi.agents.replies import common_reply
from tractatus_localapi.agents.tools import Json
from tractatus_localapi.relay import any_windows_shell_command, hook_command

_PARTING_SECONDS = 3  # Codex warns at every start about a longer wait
_MOMENTS = {
    "SessionStart": Moment.SESSION_START,
    "SubagentStart": Moment.SUBAGENT_START,
    "UserPromptSubmit": Moment.PROMPT,
    "PreToolUse": Moment.BEFORE_TOOL,
    "PostToolUse": Moment.AFTER_TOOL,
    "Stop": Moment.TURN_END,
    "Interrupt": Moment.INTERRUPT,
    "SessionEnd": Moment.SESSION_END,
}


class Codex(Adapter):
    name = "codex"
    title = "Codex"
    moments = _MOMENTS
    transcript_pattern = "sessions/**/rollout-*.jsonl"
    after_connecting = f"Codex skips these hooks, without a word in `codex exec`, until you trust them. {HOW_TO_TRUST}"
    oldest_safe = Release("0.177.4", "may run a call when its hook crashes or times out")

    def __init__(self) -> None:
        self._approved_commands = Keepsakes()

    def event(self, payload: Json) -> events.Event | None:
        event = super().event(payload)
        # A patch in a shell command comes twice: within the command, then alone. A person is asked only once.
        if "parent_tool_use_id" in payload and isinstance(event, events.ToolRequested):
            approved = self._approved_commands.take(_thread_of(event))
            if isinstance(event.action, events.Patch) and approved and event.action.text.strip() in approved:
                return None
        return event

    def reply(self, event_name: str, verdict: Verdict, event: events.Event | None = None) -> Json:
        match verdict.outcome, event:
            case Outcome.ALLOW, events.ToolRequested(action=events.Shell(command)) as call if "apply_patch" in command:
                self._approved_commands.keep(_thread_of(call), command)
        # To Codex, `allow` and `ask` are invalid output.
        permission = "deny" if verdict.outcome in (Outcome.REFUSE, Outcome.ASK) else None
        return common_reply(event_name, self.moments.get(event_name), verdict, permission)

    def _can_ask(self, hook: Hook) -> bool:
        return False

    def _action(self, call: ToolHook) -> events.Action:
        match call.tool_name:
            case "Bash":
                return tools.native_shell(tools.command_in(call.tool_input))
            case "apply_patch":
                return events.Patch(tools.command_in(call.tool_input))
            case "update_plan":
                return tools.todo_list(call.tool_input.get("plan"), "step")
        return tools.mcp_or_other(call.tool_name, call.tool_input)

    def _result(self, call: ToolHook) -> tuple[bool | None, str]:
        output = tools.text_of(tools.nested(call.tool_response, "content") or call.tool_response)
        if call.tool_name == "apply_patch" and output.startswith("Exit code: "):
            return output.startswith("Exit code: 0\n"), output
        return None, output  # a command's exit code is not passed on

    def settings_file(self, user_home: Path) -> Path:
        return Path(os.environ.get("CODEX_HOME") or user_home / ".codex") / "hooks.json"

    def _handler(self, event_name: str) -> Json:
        """Invariant: the same in every release. Codex stops trusting a hook of which any field changes."""
        is_gate = self.is_gate(event_name)
        command_for = any_windows_shell_command if sys.platform == "win32" else hook_command
        command = command_for(self.name, event_name, is_gate=is_gate)
        if is_gate:
            return {"command": command, "timeout": GATE_SECONDS, "onFailure": "block"}
        is_parting = self.moments[event_name] in (Moment.INTERRUPT, Moment.SESSION_END)
        return {"command": command, "timeout": _PARTING_SECONDS if is_parting else REPORT_SECONDS}

    def obstacles(self, path: Path, settings: Json, project: Path | None) -> Iterator[str]:
        return obstacles_in(path, settings, project)

    def transcript_facts(self, row: Json) -> Iterator[Fact]:
        return facts_in(row)

    def wrote(self, row: Json) -> bool:
        return row.get("type") in ("session_meta", "event_msg", "response_item") and "payload" in row

    def version_in(self, row: Json) -> object:
        match row:
            case {"type": "session_meta", "payload": {"cli_version": version}}:
                return version
        return None


def _thread_of(event: events.Event) -> str:
    return f"{event.caller.session_id}/{event.caller.subagent_id}/{event.caller.prompt_id}"
