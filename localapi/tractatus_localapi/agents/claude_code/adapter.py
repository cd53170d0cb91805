import os
from collections.abc import Iterator
from pathlib import Path

from tractatus_core import events
from tractatus_core.sessions.transcript import Fact
from tractatus_core.verdicts import Outcome, Verdict
from tractatus_localapi.agents.adapter import GATE_SECONDS, REPORT_SECONDS, Adapter, Release
from tractatus_localapi.agents.claude_code.actions import action_of, output_of
from tractatus_localapi.agents.claude_code.transcript import facts_in
from tractatus_localapi.agents.payload import Hook, Moment, ToolHook
from tractatus_localapi.agents.replies import common_reply
from tractatus_localapi.agents.settings_file import layers, mistakes_in
from tractatus_localapi.agents.tools import Json, nested
from tractatus_localapi.relay import hook_command

_SLASH_COMMAND_SHELL = "PreSkillShellCommand"
_PERMISSIONS = {Outcome.REFUSE: "deny", Outcome.ASK: "ask", Outcome.ALLOW: "allow"}
_PROJECT_SETTINGS = (".claude/settings.json", ".claude/settings.local.json")
_MOMENTS = {
    "SessionStart": Moment.SESSION_START,
    "SubagentStart": Moment.SUBAGENT_START,
    "UserPromptSubmit": Moment.PROMPT,
    "PreToolUse": Moment.BEFORE_TOOL,
    _SLASH_COMMAND_SHELL: Moment.BEFORE_TOOL,
    "PostToolUse": Moment.AFTER_TOOL,
    "PostToolUseFailure": Moment.AFTER_TOOL,
    "Stop": Moment.TURN_END,
    "Interrupt": Moment.INTERRUPT,
    "ConfigChange": Moment.SETTINGS_CHANGE,
    "SessionEnd": Moment.SESSION_END,
}


class ClaudeCode(Adapter):
    name = "claude-code"
    title = "Claude Code"
    moments = _MOMENTS
    transcript_pattern = "projects/*/*.jsonl"
    oldest_safe = Release("2.1.330", "runs a call when its hook crashes or times out")

    def event(self, payload: Json) -> events.Event | None:
        return None if _is_from_another_agent(payload) else super().event(payload)

    def reply(self, event_name: str, verdict: Verdict, event: events.Event | None = None) -> Json:
        return common_reply(event_name, self.moments.get(event_name), verdict, _PERMISSIONS.get(verdict.outcome))

    def _transcript(self, hook: Hook) -> str:
        path = hook.transcript_path or ""
        if path and hook.agent_id:
            return os.path.join(path.removesuffix(".jsonl"), "subagents", f"agent-{hook.agent_id}.jsonl")
        return path

    def _can_ask(self, hook: Hook) -> bool:
        return hook.hook_event_name != _SLASH_COMMAND_SHELL

    def _action(self, call: ToolHook) -> events.Action:
        return action_of(call.tool_name, call.tool_input)

    def _result(self, call: ToolHook) -> tuple[bool | None, str]:
        is_still_running = nested(call.tool_response, "backgroundTaskId")
        succeeded = None if is_still_running else call.hook_event_name == "PostToolUse"
        return succeeded, call.error or output_of(call.tool_name, call.tool_response)

    def settings_file(self, user_home: Path) -> Path:
        return Path(os.environ.get("CLAUDE_CONFIG_DIR") or user_home / ".claude") / "settings.json"

    def _handler(self, event_name: str) -> Json:
        is_gate = self.is_gate(event_name)
        limits = {"timeout": GATE_SECONDS, "onFailure": "block"} if is_gate else {"timeout": REPORT_SECONDS}
        # On Windows too, Claude Code runs hooks in bash.
        return {"command": hook_command(self.name, event_name, is_gate=is_gate), **limits}

    def obstacles(self, path: Path, settings: Json, project: Path | None) -> Iterator[str]:
        for mistake in (*mistakes_in(settings), *_mistaken_permissions(settings.get("permissions", {}))):
            yield f"In {path}, {mistake}, so Claude Code may ignore the file. `claude doctor` says more."
        for source, layer in reversed([(path, settings), *layers(project, _PROJECT_SETTINGS)]):
            if "disableAllHooks" in layer:
                if layer["disableAllHooks"]:
                    yield f'{source} turns every hook off. Remove "disableAllHooks" from it.'
                break

    def transcript_facts(self, row: Json) -> Iterator[Fact]:
        return facts_in(row)

    def wrote(self, row: Json) -> bool:
        return "parentUuid" in row or "isSidechain" in row or (row.get("type") == "assistant" and "message" in row)

    def version_in(self, row: Json) -> object:
        return row.get("version")


def _is_from_another_agent(payload: Json) -> bool:
    """Cursor and Copilot load Claude Code's settings too. Their payloads differ, and refusing would lock them out."""
    is_copilot = "timestamp" in payload and not payload.keys() & {"transcript_path", "tool_use_id"}
    return is_copilot or "cursor_version" in payload


def _mistaken_permissions(permissions: object) -> Iterator[str]:
    if not isinstance(permissions, dict):
        yield '"permissions" is not an object'
        return
    for name in ("allow", "ask", "deny"):
        if not isinstance(permissions.get(name, []), list):
            yield f'"permissions.{name}" is not a list'
