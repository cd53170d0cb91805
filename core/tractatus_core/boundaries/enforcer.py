"""Holding a call against the boundaries."""

from collections.abc import Iterator

from tractatus_core.basics import Basics
from tractatus_core.context import Context, Service
from tractatus_core.events import ToolRequested
from tractatus_core.files import is_within
from tractatus_core.home import RELAY_LINK_NAME
from tractatus_core.verdicts import Finding, Stance
from tractatus_resources import load

_GUARD = load("boundaries/guard")


class Enforcer(Service):
    def __init__(self, basics: Basics) -> None:
        self._home = basics.home

    def examine(self, context: Context) -> Iterator[Finding]:
        if not isinstance(context.event, ToolRequested):
            return
        if error := context.effects.syntax_error:
            statement = "A command that cannot be read cannot be checked."
            evidence = f"is not valid shell ({error})"
            yield Finding("boundaries", Stance.REFUSE, "unreadable", statement, "Tractatus", evidence, "Rewrite it.")
        for evidence in self._tampering(context):
            yield Finding("boundaries", Stance.BLOCK, "guard", _GUARD["statement"], "Tractatus", evidence)

    def _tampering(self, context: Context) -> Iterator[str]:
        for run in context.effects.runs:
            for words in _GUARD["commands"] if run.program == "tractatus" and not run.has("--help") else ():
                if list(run.words[: len(words)]) == words:
                    yield f"runs `tractatus {' '.join(words)}`"
        for change in context.effects.changes:
            if is_within(change.path, str(self._home.folder)) or change.path == str(self._home.relay_link):
                yield f"changes the guard's own file {change.path}"
            elif change.path.endswith(".json") and any(RELAY_LINK_NAME in line for line in change.removed.values()):
                yield f"removes the guard's hooks from {change.path}"
