"""A tool call in a form that people can read."""

import difflib
import json

from tractatus_core.context import Context
from tractatus_core.effects.model import UNKNOWN
from tractatus_core.effects.workspace import resolve
from tractatus_core.events import (
    EditFile,
    EditNotebook,
    Fetch,
    McpCall,
    OtherTool,
    Patch,
    ReadFile,
    Shell,
    ToolEvent,
    WriteFile,
)


def summary_of(context: Context) -> str:
    """What the call is about, without any file's content."""
    if not isinstance(context.event, ToolEvent):
        return ""
    match context.event.action:
        case Shell(text) | Fetch(text):
            return text
        case WriteFile(path) | EditFile(path) | EditNotebook(path) | ReadFile(path):
            return context.show(resolve(path, context.cwd))
        case Patch():
            return ", ".join(context.show(change.path) for change in context.effects.changes)
    return ""


def detail_of(context: Context) -> str:
    """The exact command, diff or arguments."""
    if not isinstance(context.event, ToolEvent):
        return ""
    match context.event.action:
        case WriteFile() | EditFile() | EditNotebook():
            return "\n".join(
                _diff(context, change.path, change.before, change.after) for change in context.effects.changes
            )
        case Patch(text):
            return text
        case McpCall(arguments=arguments) | OtherTool(arguments):
            return json.dumps(dict(arguments), indent=2, ensure_ascii=False)
    return summary_of(context)


def _diff(context: Context, path: str, before: str | None, after: str | None) -> str:
    old, new = ((text or "").replace(UNKNOWN, "…").splitlines() for text in (before, after))
    hunks = list(difflib.unified_diff(old, new, lineterm="", n=2))[2:]
    return "\n".join([context.show(path), *hunks])
