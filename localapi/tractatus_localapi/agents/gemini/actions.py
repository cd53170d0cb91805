"""What Gemini CLI's tools do, and how they went."""

import re
import shlex

from tractatus_core import events
from tractatus_localapi.agents import tools
from tractatus_localapi.agents.tools import Json

_SHELL = "run_shell_command"
_ADDRESS = re.compile(r"https?://[^\s\"'<>]+")
_FAILURE = re.compile(r"^(Exit Code: -?[1-9]\d*|Signal: \w+)$", re.MULTILINE)
_FOOTER_CHARACTERS = 200


def action_of(tool: str, arguments: Json, mcp_context: Json | None = None) -> events.Action:
    if mcp_context:
        return events.McpCall(str(mcp_context.get("server_name")), str(mcp_context.get("tool_name")), arguments)
    match tool:
        case "run_shell_command":
            # The caller's folder stays as it is, since the project's rules hold wherever the command runs.
            folder = arguments.get("dir_path")
            return tools.native_shell(
                (f"cd {shlex.quote(str(folder))}\n" if folder else "") + tools.command_in(arguments)
            )
        case "write_file":
            return tools.write_file(arguments)
        case "replace":
            return tools.edit_file({**arguments, "replace_all": bool(arguments.get("allow_multiple"))})
        case "read_file":
            return events.ReadFile(tools.File.model_validate(arguments).file_path)
        case "grep_search" | "search_file_content" if not arguments.get("names_only"):
            path = arguments.get("dir_path") or arguments.get("path") or "."
            return events.ReadFile(str(path), str(arguments.get("pattern")))
        case "web_fetch" if address := _ADDRESS.search(str(arguments.get("url") or arguments.get("prompt"))):
            return events.Fetch(address[0])
        case "write_todos":
            return tools.todo_list(arguments.get("todos"), "description")
    if tool.startswith("mcp_"):  # a transcript does not say where the server's name ends
        server, _, name = tool.removeprefix("mcp_").partition("_")
        return events.McpCall(server, name, arguments)
    return events.OtherTool(arguments)


def result_of(tool: str, arguments: Json, text: str, *, is_error: bool) -> tuple[bool | None, str]:
    output = text.removeprefix("<untrusted_context>\n").removesuffix("\n</untrusted_context>")
    if is_error or tool != _SHELL:
        return not is_error, output
    failed = _FAILURE.search(output[-_FOOTER_CHARACTERS:])
    return None if arguments.get("is_background") else not failed, output.removeprefix("Output: ")
