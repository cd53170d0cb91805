"""What Claude Code's tools do."""

from pydantic import BaseModel

from tractatus_core import events
from tractatus_localapi.agents import tools
from tractatus_localapi.agents.tools import Json

_ECHO_THEIR_INPUT = ("Write", "Edit", "MultiEdit", "NotebookEdit")
_OUTPUT_PLACES = ("stdout", "stderr", "content", "result", "results", "output", "file.content", "task.output")


class _Cell(BaseModel):
    notebook_path: str
    new_source: str = ""


def action_of(tool: str, arguments: Json) -> events.Action:
    match tool:
        case "Bash":
            return events.Shell(tools.command_in(arguments))
        case "Monitor" if "command" in arguments:
            return events.Shell(tools.command_in(arguments))
        case "PowerShell":
            return events.Shell(tools.command_in(arguments), "powershell")
        case "Write":
            return tools.write_file(arguments)
        case "Edit" | "MultiEdit":
            return tools.edit_file(arguments)
        case "NotebookEdit":
            cell = _Cell.model_validate(arguments)
            return events.EditNotebook(cell.notebook_path, cell.new_source)
        case "Read":
            return events.ReadFile(tools.File.model_validate(arguments).file_path)
        case "Grep" if arguments.get("output_mode") == "content":
            return events.ReadFile(str(arguments.get("path") or "."), str(arguments.get("pattern")))
        case "WebFetch":
            return events.Fetch(str(arguments.get("url")))
        case "TodoWrite":
            return tools.todo_list(arguments.get("todos"), "content")
        case "TaskCreate":
            return tools.todo_change("", arguments.get("subject"), "pending")
        case "TaskUpdate":
            return tools.todo_change(arguments.get("taskId"), arguments.get("subject"), arguments.get("status"))
    return tools.mcp_or_other(tool, arguments)


def output_of(tool: str, response: object) -> str:
    """The text that a call showed to the model."""
    if tool in _ECHO_THEIR_INPUT:
        return ""
    parts = [response, *(tools.nested(response, *place.split(".")) for place in _OUTPUT_PLACES)]
    return "\n".join(filter(None, map(tools.text_of, parts)))
