"""What the rows of a Codex transcript say.

The model calls tools from scripts, so calls are read from the items that Codex records once each has finished.
"""

import json
import re
import shlex
from collections.abc import Iterator
from urllib.parse import unquote, urlsplit

from tractatus_core import events
from tractatus_core.sessions.transcript import Called, Compacted, Fact, Prompted, Replied, Returned, Usage
from tractatus_localapi.agents.tools import Json, nested, text_of, todo_list

_HUNK_HEADER = re.compile(r"^@@ .*", re.MULTILINE)
_URL_DRIVE = re.compile(r"^/(?=[A-Za-z]:)")


def facts_in(row: Json) -> Iterator[Fact]:
    at = str(row.get("timestamp") or "")
    match row.get("type"), row.get("payload"):
        case "event_msg", {"type": "token_count", "info": {"last_token_usage": {"total_tokens": int(tokens)}}} if (
            tokens
        ):
            yield Usage(tokens, "", nested(row, "payload", "info", "model_context_window"))
        case "compacted", _:
            yield Compacted()
        case "event_msg", {"type": "item_completed", "item": dict(item)}:
            yield from _item(item, str(row["payload"].get("turn_id") or ""), at)
        case "event_msg", {"type": "user_message", "message": str(text)}:
            yield Prompted("", text, True)
        case "event_msg", {"type": "agent_message", "message": str(text)}:
            yield Replied(at, text)
        case "response_item", {"type": "function_call", "name": "update_plan", "arguments": str(arguments)}:
            plan = todo_list(nested(json.loads(arguments), "plan"), "step")
            yield Called(str(row["payload"].get("call_id")), "update_plan", plan, at=at)


def _item(item: Json, turn_id: str, at: str) -> Iterator[Fact]:
    item_id, succeeded = str(item.get("id")), item.get("status") == "completed"
    match item:
        case {"type": "UserMessage", "content": content}:
            yield Prompted(turn_id, text_of(content), True)
        case {"type": "AgentMessage", "content": content}:
            yield Replied(item_id, text_of(content))
        case {"type": "CommandExecution", "command": list(words)} if item.get("source") != "user_shell":
            yield Called(item_id, "Bash", _shell(words), _folder(str(item.get("cwd") or "")), at=at)
            yield Returned(item_id, succeeded and not item.get("exit_code"), text_of(item.get("aggregated_output")))
        case {"type": "FileChange", "changes": dict(changes)}:
            sections = "".join(_section(path, change) for path, change in changes.items())
            yield Called(item_id, "apply_patch", events.Patch(f"*** Begin Patch\n{sections}*** End Patch\n"), at=at)
            yield Returned(item_id, succeeded, text_of(item.get("stdout")) + text_of(item.get("stderr")))
        case {"type": "McpToolCall", "server": str(server), "tool": str(tool)}:
            call = events.McpCall(server, tool, item.get("arguments") or {})
            yield Called(item_id, f"mcp__{server}__{tool}", call, at=at)
            yield Returned(item_id, succeeded, text_of(nested(item, "result", "content")))


def _shell(words: list[str]) -> events.Shell:
    match words:
        case [_, "-lc" | "-c", script]:
            return events.Shell(script)
        case [*_, "-Command", script]:
            return events.Shell(script, "powershell")
    return events.Shell(shlex.join(words))


def _folder(address: str) -> str:
    return _URL_DRIVE.sub("", unquote(urlsplit(address).path)) if address.startswith("file:") else address


def _section(path: str, change: Json) -> str:
    if change["type"] == "delete":
        return f"*** Delete File: {path}\n"
    if change["type"] == "add":
        lines = change["content"].removesuffix("\n").split("\n")
        return f"*** Add File: {path}\n" + "".join(f"+{line}\n" for line in lines)
    move = f"*** Move to: {change['move_path']}\n" if change.get("move_path") else ""
    hunks = _HUNK_HEADER.sub("@@", change["unified_diff"]).removesuffix("\n")
    return f"*** Update File: {path}\n{move}{hunks}\n"
