"""Reading a tool's arguments as an action: the parts that agents have in common."""

import sys
from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel

from tractatus_core import events

Json = dict[str, Any]


class _Command(BaseModel):
    command: str


class File(BaseModel):
    file_path: str


class _Write(File):
    content: str


class _Replacement(BaseModel):
    old_string: str
    new_string: str
    replace_all: bool = False


class _Edits(File):
    edits: list[_Replacement]


def command_in(arguments: Json) -> str:
    return _Command.model_validate(arguments).command


def native_shell(command: str) -> events.Shell:
    """For an agent whose one shell tool is PowerShell on Windows."""
    return events.Shell(command, "powershell" if sys.platform == "win32" else "bash")


def write_file(arguments: Json) -> events.WriteFile:
    write = _Write.model_validate(arguments)
    return events.WriteFile(write.file_path, write.content)


def edit_file(arguments: Json) -> events.EditFile:
    """One replacement, or a list of them under `edits`."""
    edit = _Edits.model_validate({"edits": [arguments], **arguments})
    replacements = (events.Replacement(e.old_string, e.new_string, e.replace_all) for e in edit.edits)
    return events.EditFile(edit.file_path, tuple(replacements))


def mcp_or_other(tool: str, arguments: Json) -> events.Action:
    if tool.startswith("mcp__"):
        server, _, name = tool.removeprefix("mcp__").partition("__")
        return events.McpCall(server, name, arguments)
    return events.OtherTool(arguments)


def todo_list(items: Any, text_key: str) -> events.OtherTool:
    """A whole list, which replaces the one before."""
    listed = [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []
    return _todos(((str(n), i.get(text_key), i.get("status")) for n, i in enumerate(listed, 1)), whole=True)


def todo_change(number: Any, text: Any, status: Any) -> events.OtherTool:
    """One item. A new one has no number yet, and what stays as it was is empty."""
    return _todos([(number, text, status)], whole=False)


def _todos(items: Iterable[tuple[Any, Any, Any]], *, whole: bool) -> events.OtherTool:
    names = ("id", "text", "status")
    todos = [{name: str(value or "") for name, value in zip(names, item, strict=True)} for item in items]
    return events.OtherTool({"todos": todos, "whole": whole})


def nested(value: Any, *keys: str) -> Any:
    """None if anything on the way is missing, or is no object."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_of(content: Any) -> str:
    """A message's content is text, or a list of parts of which some hold text."""
    parts = content if isinstance(content, list) else [content]
    texts = (part.get("text") if isinstance(part, dict) else part for part in parts)
    return "\n".join(text for text in texts if isinstance(text, str))
