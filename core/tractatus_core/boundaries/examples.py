"""Trying a pack's examples, with no file read or written."""

from collections.abc import Iterator

from tractatus_core import events
from tractatus_core.boundaries.catalogue import Catalogue
from tractatus_core.boundaries.pack import Example
from tractatus_core.context import Context
from tractatus_core.effects.analyser import Analyser
from tractatus_core.effects.workspace import Disk, resolve
from tractatus_core.sessions.session import Session

_FOLDER = "/example"


class _GivenFiles(Disk):
    def __init__(self, example: Example) -> None:
        self._files = {resolve(name, _FOLDER): text for name, text in files_of(example).items()}

    def text(self, path: str) -> str | None:
        return self._files.get(path)


def as_example(given: str | Example) -> Example:
    return Example(command=given) if isinstance(given, str) else given


def files_of(example: Example) -> dict[str, str]:
    return example.files if example.old is None else {**example.files, example.write: example.old}


def action_of(example: Example) -> events.Action:
    if example.read:
        return events.ReadFile(example.read)
    if example.write:
        return events.WriteFile(example.write, example.new)
    if example.mcp:
        server, _, tool = example.mcp.partition(".")
        return events.McpCall(server, tool, example.arguments)
    return events.Shell(example.command)


def failed_examples(catalogue: Catalogue, analyser: Analyser) -> Iterator[str]:
    caller = events.Caller("check", "check", _FOLDER)
    for name, boundary in catalogue.boundaries.items():
        for verb, examples in (("stop", boundary.entry.stops), ("pass", boundary.entry.passes)):
            for example in map(as_example, examples):
                event = events.ToolRequested(caller, "Example", action_of(example))
                context = Context(event, Session(caller, _FOLDER), None, analyser, _GivenFiles(example))
                if any(crossing.entry == name for crossing in catalogue.crossings(context)) != (verb == "stop"):
                    shown = example.command or example.read or example.write or example.mcp
                    yield f"{name} does not {verb} its example {shown!r}."
