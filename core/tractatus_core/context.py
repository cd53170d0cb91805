"""All that a service may know about one event."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from tractatus_core.effects.analyser import Analyser
from tractatus_core.effects.model import UNKNOWN, Effects
from tractatus_core.effects.workspace import Disk
from tractatus_core.events import Event, ToolEvent, ToolFinished
from tractatus_core.files import is_within
from tractatus_core.git import Repository
from tractatus_core.sessions.session import Session
from tractatus_core.verdicts import Finding, Remark


@dataclass(frozen=True)
class Context:
    """Lazy and read-only. Replay and tests can substitute the session, the repository and the disk."""

    event: Event
    session: Session
    repository: Repository | None
    analyser: Analyser
    disk: Disk = field(default_factory=Disk)

    @property
    def cwd(self) -> str:
        return self.event.caller.cwd

    @property
    def root(self) -> str:
        """The worktree; outside a repository, the folder that the session started in."""
        if self.repository:
            return self.repository.worktree
        return self.session.first_cwd if is_within(self.cwd, self.session.first_cwd) else self.cwd

    @property
    def project(self) -> str:
        return self.repository.project if self.repository else self.root

    @property
    def branch(self) -> str:
        return self.repository.branch if self.repository else ""

    @cached_property
    def effects(self) -> Effects:
        if not isinstance(self.event, ToolEvent):
            return Effects()
        # Once a call has run, the files no longer show what it changed.
        if isinstance(self.event, ToolFinished) and (known := self.session.in_flight.get(self.event.fingerprint)):
            return known
        return self.analyser.effects_of(self.event.action, self.cwd, self.disk)

    def narrowed(self, repository: Repository, effects: Effects) -> "Context":
        """A part of the same call, as seen from the repository that it touches."""
        part = replace(self, repository=repository)
        vars(part)["effects"] = effects
        return part

    def show(self, path: str) -> str:
        """A path as people name it."""
        return (os.path.relpath(path, self.root) if is_within(path, self.root) else path).replace(UNKNOWN, "…")


class Service:
    """A part of the core that takes part in judging. It sees every event."""

    def observe(self, context: Context) -> Iterable[Remark]:
        """Learn from the event. Not called for `check` or a replay."""
        return ()

    def observe_paused(self, context: Context) -> Iterable[Remark]:
        """In place of `observe` during a pause."""
        return ()

    def examine(self, context: Context) -> Iterable[Finding]:
        """Judge the event, changing nothing."""
        return ()

    def tick(self) -> None:
        """Work between events; called about twice a second."""
