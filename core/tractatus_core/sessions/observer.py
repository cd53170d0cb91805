"""Warning from history. Hooks only queue what changed; the comparing and saving is done between them."""

import os
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from functools import cached_property

from tractatus_core.basics import Basics
from tractatus_core.context import Context
from tractatus_core.effects.model import FileChange, is_known
from tractatus_core.errors import TooLarge
from tractatus_core.files import is_within, read_text
from tractatus_core.git import Repository
from tractatus_core.sessions.observations import Assessment, Observation, Report, Risk, assess
from tractatus_core.sessions.pressure import Level
from tractatus_core.sessions.rollbacks import Edit, Trail, digest
from tractatus_core.verdicts import Finding, Stance

OBSERVATIONS_KEPT_FOR = timedelta(days=90)
TRAILS_KEPT_FOR = timedelta(days=14)
LOOK_SECONDS = 5
MOST_TRAILS = 500
MOST_OBSERVATIONS_OF_A_FILE = 200
_MOST_FILES_OF_A_CALL = 100
_LARGEST_FILE = 1_000_000


class Observer:
    def __init__(self, basics: Basics) -> None:
        self._clock = basics.clock
        self._observation_records = basics.documents("observation", Observation)
        self._trail_records = basics.documents("trail", Trail)
        self._observation_records.remove_saved_before(self._clock.now() - OBSERVATIONS_KEPT_FOR)
        self._lock = threading.Lock()
        self._by_file: dict[tuple[str, str], tuple[Observation, ...]] = {}
        for observation in self._observation_records.all():
            self._index(observation)
        self._queue: deque[tuple[Trail, FileChange, Edit]] = deque(maxlen=MOST_TRAILS)
        self._stamps: dict[str, tuple[int, int]] = {}
        self._next_look = 0.0

    def observations(self, project: str, file: str | None = None) -> list[Observation]:
        """Newest first."""
        found = self._observation_records.all(group=project) if file is None else self._by_file.get((project, file), ())
        return list(reversed(found))

    def assess(self, project: str, file: str, pressure: Level = Level.NORMAL) -> Assessment:
        return assess(file, self._by_file.get((project, file), ()), pressure)

    def add(self, project: str, report: Report) -> Observation:
        return self._keep(Observation(project=project, at=self._clock.now(), **report.model_dump()))

    def warnings(self, context: Context) -> Iterator[Finding]:
        """Each is given once in a session, until there is more to tell."""
        for change in context.effects.changes[:_MOST_FILES_OF_A_CALL] if self._by_file else ():
            file = context.show(change.path)
            if len(self._by_file.get((context.project, file), ())) <= context.session.told.of_files.get(change.path, 0):
                continue
            found = self.assess(context.project, file, context.session.level_of(context.event.caller))
            if found.risk is not Risk.LOW:
                yield Finding(
                    service="observer",
                    stance=Stance.NOTE,
                    rule_id="rollback-history",
                    statement=f"{found.summary}. Risk: {found.risk}.",
                    source="this project's history",
                    evidence=f"changes {file}",
                    instead="Check this edit with care.",
                    topic="history",
                )

    def note_finished(self, context: Context, succeeded: bool | None) -> None:
        session, effects = context.session, context.effects
        if any(run.program == "git" for run in effects.runs):
            self._next_look = 0
        for change in effects.changes[:_MOST_FILES_OF_A_CALL] if succeeded is not False else ():
            if is_within(change.path, context.root) and is_known(change.path):
                file, level = context.show(change.path), session.level_of(context.event.caller)
                if self.assess(context.project, file, level).risk is not Risk.LOW:
                    session.told.of_files[change.path] = len(self._by_file[context.project, file])
                trail = Trail(project=context.project, worktree=context.root, branch=context.branch, file=file)
                self._queue.append(
                    (trail, change, Edit(before="", level=level, session_id=session.id, at=self._clock.now()))
                )

    def tick(self) -> None:
        while self._queue:
            self._follow(*self._queue.popleft())
        if self._clock.ticks() >= self._next_look:
            self._next_look = self._clock.ticks() + LOOK_SECONDS
            for trail in list(self._trails.values()):
                with suppress(OSError, TooLarge):
                    self._look_at(trail)

    @cached_property
    def _trails(self) -> dict[str, Trail]:
        self._trail_records.remove_saved_before(self._clock.now() - TRAILS_KEPT_FOR)
        return {trail.key: trail for trail in self._trail_records.all()[-MOST_TRAILS:]}

    def _follow(self, fresh: Trail, change: FileChange, edit: Edit) -> None:
        before, after = change.before, change.after
        if before is None or after is None or not is_known(before):  # scratch files come and go
            return
        if not is_known(after):
            with suppress(TooLarge):
                after = read_text(change.path, _LARGEST_FILE) or after
        trail = self._trails[fresh.key] = self._trails.pop(fresh.key, fresh)
        if len(self._trails) > MOST_TRAILS:
            self._stamps.pop(self._trails.pop(next(iter(self._trails))).key, None)
        self._see(trail, digest(before))
        self._see(trail, digest(after), edit.model_copy(update={"before": digest(before)}))

    def _look_at(self, trail: Trail) -> None:
        path = os.path.join(trail.worktree, trail.file)
        status = os.stat(path)
        if self._stamps.get(trail.key) == (stamp := (status.st_mtime_ns, status.st_size)):
            return
        text, repository = read_text(path, _LARGEST_FILE), Repository.containing(trail.worktree)
        # On another branch the file is bound to differ. With a change queued, it is ahead of its trail.
        if text is not None and (repository.branch if repository else "") == trail.branch and not self._queue:
            self._stamps[trail.key] = stamp
            self._see(trail, digest(text))

    def _see(self, trail: Trail, content: str, edit: Edit | None = None) -> None:
        if content == trail.content:
            return
        made, cancelled = trail.see(content, edit)
        self._trail_records.save(trail.key, trail, project=trail.project)
        if made:
            worst = max(made.edits, key=lambda undone: undone.level.rank)
            self._keep(
                Observation(
                    id=made.id,
                    project=trail.project,
                    at=self._clock.now(),
                    kind="rollback",
                    file=trail.file,
                    level=worst.level,
                    session_id=worst.session_id,
                    source="Tractatus",
                )
            )
        if cancelled:
            self._observation_records.remove(cancelled.id)
            with self._lock:
                kept = self._by_file.get((trail.project, trail.file), ())
                self._by_file[trail.project, trail.file] = tuple(seen for seen in kept if seen.id != cancelled.id)

    def _keep(self, observation: Observation) -> Observation:
        self._observation_records.save(
            observation.id, observation, project=observation.project, group=observation.project
        )
        self._index(observation)
        return observation

    def _index(self, observation: Observation) -> None:
        key = (observation.project, observation.file)
        with self._lock:
            self._by_file[key] = (*self._by_file.get(key, ()), observation)[-MOST_OBSERVATIONS_OF_A_FILE:]
