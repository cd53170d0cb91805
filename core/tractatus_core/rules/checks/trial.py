"""Running a check against an example, in a project that exists only in memory."""

import os
from collections.abc import Mapping
from dataclasses import dataclass

from tractatus_core.context import Context
from tractatus_core.effects.analyser import Analyser
from tractatus_core.effects.workspace import Disk, resolve
from tractatus_core.events import Caller, Event, OtherTool, ToolRequested, TurnEnded
from tractatus_core.files import is_within
from tractatus_core.git import Repository
from tractatus_core.rules.checks.base import BaseCheck, Example
from tractatus_core.rules.checks.scene import Scene
from tractatus_core.sessions.history import Step
from tractatus_core.sessions.session import Session

_ROOT = os.path.abspath("/example-project")


class _PretendDisk(Disk):
    def __init__(self, files: Mapping[str, str]) -> None:
        self._files = {resolve(name, _ROOT): text for name, text in files.items()}

    def text(self, path: str) -> str | None:
        return self._files.get(path)

    def is_folder(self, path: str) -> bool:
        return path == _ROOT or any(is_within(name, path) and name != path for name in self._files)

    def glob(self, pattern: str, cwd: str) -> list[str]:
        return []


@dataclass(frozen=True)
class _PretendRepository(Repository):
    on: str = ""

    @property
    def branch(self) -> str:
        return self.on

    def ask(self, *arguments: str) -> str | None:
        return None


def context_of(example: Example, analyser: Analyser) -> Context:
    caller, disk = Caller("example", "example", _ROOT), _PretendDisk(example.files)
    session = Session(caller, _ROOT)
    for action in example.earlier:
        session.history.add(Step.of(analyser.effects_of(action, _ROOT, disk), True, ""))
    event: Event = TurnEnded(caller)
    if example.action is not None:
        tool = example.action.arguments.get("tool", "") if isinstance(example.action, OtherTool) else ""
        event = ToolRequested(caller, tool, example.action)
    repository = _PretendRepository(_ROOT, os.path.join(_ROOT, ".git"), example.branch)
    return Context(event, session, repository, analyser, disk)


def stops(check: BaseCheck, example: Example, analyser: Analyser) -> bool:
    return any(not violation.unsure for violation in check.violations(Scene(context_of(example, analyser))))


def passes_own_examples(check: BaseCheck, analyser: Analyser) -> bool:
    stopped, passed = check.examples()
    return stops(check, stopped, analyser) and not stops(check, passed, analyser)
