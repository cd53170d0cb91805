"""Keeping track of the live agent sessions."""

import threading
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import timedelta

from tractatus_core.basics import Basics
from tractatus_core.context import Context, Service
from tractatus_core.errors import NotFound
from tractatus_core.events import (
    Caller,
    PromptSubmitted,
    SessionEnded,
    ToolEvent,
    ToolFinished,
    ToolRequested,
    TurnEnded,
)
from tractatus_core.files import is_within
from tractatus_core.sessions.history import History, Step
from tractatus_core.sessions.meter import Meter
from tractatus_core.sessions.session import Prompt, Session, SessionView, Subagent
from tractatus_core.sessions.transcript import Follower, RowReader
from tractatus_core.sessions.tuning import Tuning
from tractatus_core.verdicts import Remark

IDLE_SECONDS = 4 * 3600  # a killed agent never reports the end of its session
SUBAGENT_IDLE_SECONDS = 300
AGENT_SETTINGS_SECONDS = 5
STEPS_KEPT_FOR = timedelta(days=14)
MOST_CALLS_IN_FLIGHT = 32


class SessionTracker(Service):
    def __init__(self, basics: Basics, row_readers: Mapping[str, RowReader]) -> None:
        self._basics = basics
        self._row_readers = row_readers
        self.tuning = Tuning(basics)
        self._steps = basics.documents("step", Step)
        self._steps.remove_saved_before(basics.clock.now() - STEPS_KEPT_FOR)
        self._sessions: dict[str, Session] = {}
        self._lock = threading.Lock()
        self._shown: list[SessionView] = []

    def session_of(self, caller: Caller) -> Session:
        with self._lock:
            if caller.session_id not in self._sessions:
                history = History(self._steps.all(group=caller.session_id))
                self._sessions[caller.session_id] = Session(caller, caller.cwd, history)
            session = self._sessions[caller.session_id]
            session.last_seen = self._basics.clock.ticks()
            return session

    def live(self) -> list[Session]:
        with self._lock:
            return list(self._sessions.values())

    def find(self, session_id: str = "", folder: str = "") -> Session:
        """By id; without one, the session that was last active in the folder, or anywhere."""
        found = [
            session
            for session in self.live()
            if (session.id == session_id if session_id else is_within(folder or session.worktree, session.worktree))
        ]
        if not found:
            which = f"has the id {session_id}" if session_id else f"is live in {folder}" if folder else "is live"
            raise NotFound(f"No agent session {which}.")
        return max(found, key=lambda session: session.last_seen)

    def views(self) -> list[SessionView]:
        return [session.view() for session in self.live()]

    def observe(self, context: Context) -> Iterable[Remark]:
        session, event = context.session, context.event
        if not (event.caller.subagent_id and session.worktree):
            self._locate(context)
        if event.caller.subagent_id:
            self._follow_subagent(session, event.caller)
        match event:
            case PromptSubmitted():
                now = self._basics.clock.now()
                session.prompt = Prompt(event.text, event.caller.prompt_id, now, earlier=session.meter.prompts)
                session.in_turn, session.turn_start = True, session.history.length
                session.sources.add(event.text)
                session.declined.clear()
            case ToolRequested():
                session.in_turn = True
                effects = context.effects
                with session.lock:
                    session.in_flight[event.fingerprint] = effects
                    if len(session.in_flight) > MOST_CALLS_IN_FLIGHT:
                        del session.in_flight[next(iter(session.in_flight))]
            case ToolFinished():
                self._finish(context, event)
            case TurnEnded() if event.caller.subagent_id:
                session.subagents.pop(event.caller.subagent_id, None)
            case TurnEnded():
                session.in_turn = False
                session.in_flight.clear()
            case SessionEnded():
                self._forget(session)
        return ()

    def observe_paused(self, context: Context) -> Iterable[Remark]:
        return self.observe(context)

    def tick(self) -> None:
        for session in self.live():
            if self._basics.clock.ticks() - session.last_seen > IDLE_SECONDS:
                self._forget(session)
            else:
                self.measure(session)
        if (views := self.views()) != self._shown:
            self._shown = views
            self._basics.changed.send()

    def measure(self, session: Session) -> None:
        """Bring a session's pressure up to date. Not for the path of a hook."""
        now, meter = self._basics.clock.ticks(), session.meter
        if session.worktree and now >= session.configure_at:
            session.configure_at = now + AGENT_SETTINGS_SECONDS
            meter.configure(self._basics.home.user_home, session.worktree)
        meter.thresholds = self.tuning.of(session.worktree, session.project).pressure
        meter.instructions = len(session.rules or ())
        meter.catch_up()
        session.prompt_author_is_person()
        for name, subagent in list(session.subagents.items()):
            if now - subagent.last_seen > SUBAGENT_IDLE_SECONDS:
                session.subagents.pop(name, None)
            subagent.meter.thresholds, subagent.meter.instructions = meter.thresholds, meter.instructions
            subagent.meter.catch_up()

    def _locate(self, context: Context) -> None:
        session, caller = context.session, context.event.caller
        session.project, session.worktree, session.branch = context.project, context.root, context.branch
        if not caller.subagent_id:
            is_new = session.meter.follower is None
            session.caller = caller
            self._follow(session.meter, caller)
            if is_new and session.prompt is None and isinstance(context.event, ToolEvent | TurnEnded):
                self._recall_prompt(session)

    def _recall_prompt(self, session: Session) -> None:
        """A session that is first met in mid-turn, as after a restart, has its prompt only in the transcript."""
        session.meter.catch_up()
        wanted = session.caller.prompt_id
        rows = (row for row in reversed(session.meter.prompts) if not wanted or row.prompt_id in ("", wanted))
        if row := next(rows, None):
            session.prompt = Prompt(row.text, row.prompt_id, self._basics.clock.now(), row.by_person)
            session.turn_start = session.history.length

    def _follow_subagent(self, session: Session, caller: Caller) -> None:
        now = self._basics.clock.ticks()
        if (subagent := session.subagents.get(caller.subagent_id)) is None:
            subagent = session.subagents[caller.subagent_id] = Subagent(Meter(caller.agent), now)
            subagent.meter.window = replace(session.meter.window, most_tokens=0, compacted_at=0)
        subagent.last_seen = now
        self._follow(subagent.meter, caller)

    def _follow(self, meter: Meter, caller: Caller) -> None:
        meter.reported_window = caller.context_window or meter.reported_window
        is_followed = meter.follower and meter.follower.path == caller.transcript
        if caller.transcript and not is_followed and caller.agent in self._row_readers:
            meter.follower = Follower(caller.transcript, self._row_readers[caller.agent])

    def _finish(self, context: Context, event: ToolFinished) -> None:
        session = context.session
        step = Step.of(context.effects, event.succeeded, event.output)
        if not step.changed:  # or a figure would be its own source
            session.sources.add(event.output)
        with session.lock:
            session.in_flight.pop(event.fingerprint, None)
            if not step.is_empty:
                session.history.add(step)
                step_id = f"{session.id}/{self._basics.clock.now().timestamp()}/{session.history.length}"
                self._steps.save(step_id, step, project=context.project, group=session.id)

    def _forget(self, session: Session) -> None:
        with self._lock:
            self._sessions.pop(session.id, None)
