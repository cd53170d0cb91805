"""Keeping track of the live agent sessions."""

import threading
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import timedelta

from tractatus_core.basics import Basics
from tractatus_core.context import Context, Service
from tractatus_core.events import Caller, PromptSubmitted, SessionEnded, ToolFinished, ToolRequested, TurnEnded
from tractatus_core.sessions.history import History, Step
from tractatus_core.sessions.session import Prompt, Session, SessionView
from tractatus_core.sessions.transcript import Follower, RowReader
from tractatus_core.verdicts import Remark

IDLE_SECONDS = 4 * 3600  # a killed agent never reports the end of its session
STEPS_KEPT_FOR = timedelta(days=14)
MOST_CALLS_IN_FLIGHT = 32


class SessionTracker(Service):
    def __init__(self, basics: Basics, row_readers: Mapping[str, RowReader]) -> None:
        self._basics = basics
        self._row_readers = row_readers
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

    def views(self) -> list[SessionView]:
        return [session.view() for session in self.live()]

    def observe(self, context: Context) -> Iterable[Remark]:
        session, event = context.session, context.event
        if not event.caller.subagent_id:
            self._locate(context)
        match event:
            case PromptSubmitted():
                session.prompt = Prompt(event.text, event.caller.prompt_id, self._basics.clock.now())
                session.in_turn = True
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
            case TurnEnded():
                session.in_turn = False
                session.in_flight.clear()
            case SessionEnded():
                self._forget(session)
        return ()

    def tick(self) -> None:
        for session in self.live():
            if self._basics.clock.ticks() - session.last_seen > IDLE_SECONDS:
                self._forget(session)
            with suppress(OSError):
                session.catch_up()
        if (views := self.views()) != self._shown:
            self._shown = views
            self._basics.changed.send()

    def _locate(self, context: Context) -> None:
        session, caller = context.session, context.event.caller
        session.caller = caller
        session.project, session.worktree, session.branch = context.project, context.root, context.branch
        session.context_window = caller.context_window or session.context_window
        is_followed = session.follower and session.follower.path == caller.transcript
        if caller.transcript and not is_followed and caller.agent in self._row_readers:
            session.follower = Follower(caller.transcript, self._row_readers[caller.agent])

    def _finish(self, context: Context, event: ToolFinished) -> None:
        session = context.session
        step = Step.of(context.effects, event.succeeded, event.output)
        with session.lock:
            session.in_flight.pop(event.fingerprint, None)
            if step.ran or step.changed:
                session.history.add(step)
                step_id = f"{session.id}/{self._basics.clock.now().timestamp()}/{session.history.length}"
                self._steps.save(step_id, step, project=context.project, group=session.id)

    def _forget(self, session: Session) -> None:
        with self._lock:
            self._sessions.pop(session.id, None)
