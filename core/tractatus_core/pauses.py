"""Pausing the guard, for everything or for one agent session."""

from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel, Field

from tractatus_core.authority.change import Applied, Change, Scope
from tractatus_core.basics import Basics
from tractatus_core.errors import Conflict, NotFound

if TYPE_CHECKING:
    from tractatus_core.core import Core

EVERYTHING = ""


class PauseRecord(BaseModel, frozen=True):
    session_id: str = EVERYTHING
    until: datetime | None = None


class Pauses:
    def __init__(self, basics: Basics) -> None:
        self._basics = basics
        self._documents = basics.documents("pause", PauseRecord)
        self._pauses = {pause.session_id: pause for pause in self._documents.all()}
        self._deadlines: dict[PauseRecord, float] = {}  # in ticks, so that setting the clock back prolongs none
        self.tick()  # the call that starts Tractatus must not meet a pause that ran out while it was down

    def all(self) -> list[PauseRecord]:
        return list(self._pauses.values())

    def get(self, session_id: str) -> PauseRecord | None:
        return self._pauses.get(session_id)

    def covers(self, session_id: str) -> bool:
        return EVERYTHING in self._pauses or session_id in self._pauses

    def begin(self, pause: PauseRecord) -> None:
        self._documents.save(pause.session_id, pause)
        self._pauses[pause.session_id] = pause
        self.tick()

    def end(self, session_id: str) -> None:
        self._documents.remove(session_id)
        self._pauses.pop(session_id, None)

    def tick(self) -> None:
        now, ticks = self._basics.clock.now(), self._basics.clock.ticks()
        for pause in self.all():
            if not pause.until:
                continue
            deadline = self._deadlines.setdefault(pause, ticks + (pause.until - now).total_seconds())
            if pause.until <= now or deadline <= ticks:
                self.end(pause.session_id)
                self._basics.changed.send()


class Pause(Change):
    scope = Scope.PAUSE
    kind: Literal["pause"] = "pause"
    session_id: str = EVERYTHING
    minutes: int | None = Field(default=None, gt=0, le=525_600)

    def describe(self, core: "Core") -> str:
        if self.session_id and all(session.id != self.session_id for session in core.sessions.live()):
            raise NotFound(f"No live session has the id {self.session_id}.", "`tractatus status` lists them.")
        span = f"for {self.minutes} minutes" if self.minutes else "until you resume"
        held = len(core.referrals.desk.held_calls(self.session_id))
        released = f". That lets {held} waiting call{'s' * (held > 1)} through" if held else ""
        return f"Pause the guard for {_subject(self.session_id)}, {span}{released}"

    def apply(self, core: "Core") -> Applied:
        until = core.basics.clock.now() + timedelta(minutes=self.minutes) if self.minutes else None
        pause = PauseRecord(session_id=self.session_id, until=until)
        before = core.pauses.get(self.session_id)
        core.pauses.begin(pause)
        core.referrals.desk.release_calls(self.session_id)
        return Applied(before and before.model_dump(mode="json"), pause.model_dump(mode="json"))


class Resume(Change):
    scope = Scope.PAUSE
    kind: Literal["resume"] = "resume"
    session_id: str = EVERYTHING

    def loosens(self, core: "Core") -> bool:
        return False

    def describe(self, core: "Core") -> str:
        if not core.pauses.get(self.session_id):
            raise Conflict(f"There is no pause for {_subject(self.session_id)}.")
        return f"Resume guarding {_subject(self.session_id)}"

    def apply(self, core: "Core") -> Applied:
        before = core.pauses.get(self.session_id)
        core.pauses.end(self.session_id)
        return Applied(before and before.model_dump(mode="json"))


def _subject(session_id: str) -> str:
    return f"session {session_id}" if session_id else "every agent session"
