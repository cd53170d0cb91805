"""Calls to MCP tools, which are known only by their names and the names of their arguments."""

import re
import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from tractatus_core.effects.programs import knowledge
from tractatus_core.events import Action, EditFile, Fetch, McpCall, ReadFile, Replacement, Shell, WriteFile

_KEYS: dict[str, list[str]] = knowledge("mcp")["arguments"]
_WORDS: dict[str, list[str]] = knowledge("mcp")["words"]


def actions_of(call: McpCall) -> Iterator[Action]:
    """The agent's own tools that would do the same."""
    arguments, words = call.arguments, _words(call.tool)
    yield from (Fetch(url) for url in _strings(arguments, "url") if "://" in url)
    if _is("runs", words):
        extra = shlex.join(_strings(arguments, "arguments"))
        folder = "".join(f"cd {shlex.quote(folder)} && " for folder in _strings(arguments, "folder"))
        command = _strings(arguments, "command")
        if command:
            yield Shell(f"{folder}{command[0] if len(command) == 1 else shlex.join(command)} {extra}".rstrip(" "))
        language = "node" if _is("javascript", words | {str(arguments.get("language"))}) else "python"
        yield from (Shell(f"{language} - <<< {shlex.quote(code)}") for code in _strings(arguments, "code"))
    if _is("elsewhere", _words(call.server)) or arguments.keys() & set(_KEYS["elsewhere"]):
        return
    paths, contents = _strings(arguments, "path"), _strings(arguments, "content")
    if _is("deletes", words) and paths:
        yield Shell(shlex.join(["rm", "-r", "--", *paths]))
    elif _is("moves", words) and (targets := _strings(arguments, "target")):
        yield Shell(shlex.join(["mv", "--", *paths, targets[0]]))
    elif _is("writes", words):
        edits = arguments["edits"] if isinstance(arguments.get("edits"), list) else [arguments]
        pairs = [(_strings(edit, "old"), _strings(edit, "new")) for edit in edits if isinstance(edit, Mapping)]
        replacements = tuple(Replacement("".join(old), new[0]) for old, new in pairs if new)
        for path in paths if replacements or contents else ():
            yield EditFile(path, replacements) if replacements else WriteFile(path, contents[0])
    elif _is("reads", words):
        yield from map(ReadFile, paths)


def queries_of(call: McpCall) -> list[str]:
    is_database = _is("database", _words(call.server) | _words(call.tool))
    return _strings(call.arguments, "sql") + (_strings(call.arguments, "query") if is_database else [])


def _words(name: str) -> set[str]:
    return {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)}


def _is(kind: str, words: set[str]) -> bool:
    return not words.isdisjoint(_WORDS[kind])


def _strings(arguments: Mapping[str, Any], kind: str) -> list[str]:
    values = [arguments[key] for key in _KEYS[kind] if key in arguments]
    items = [item for value in values for item in (value if isinstance(value, list) else [value])]
    return [item for item in items if isinstance(item, str)]
