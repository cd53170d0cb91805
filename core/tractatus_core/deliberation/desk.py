"""The questions that wait for a person.

Whoever asks gets a future; an answer, a withdrawal and the deadline race to settle it, and the first wins.
One question left unanswered turns on *away*, and from then on nobody is kept waiting.
"""

import threading
from concurrent.futures import Future
from dataclasses import dataclass, field
from datetime import datetime

from tractatus_core.basics import Basics
from tractatus_core.deliberation.question import Question, State
from tractatus_core.errors import NotFound, TooLarge

LONGEST_WAIT_SECONDS = 900  # inside the timeout of the installed hooks
MOST_WAITING = 200
MOST_IN_DIGEST = 200


@dataclass
class _Wait:
    question: Question
    deadline: float
    last_deadline: float
    settled: Future[Question] = field(default_factory=Future)


class Desk:
    def __init__(self, basics: Basics) -> None:
        self._basics = basics
        self._lock = threading.RLock()
        self._waits: dict[str, _Wait] = {}
        self._digest: dict[str, Question] = {}
        self.attended = False  # a desktop is showing the questions
        self.away_since: datetime | None = None

    def ask(self, question: Question) -> Future[Question]:
        now = self._basics.clock.ticks()
        wait = _Wait(
            question, now + self._basics.settings.current.deliberation.popup_seconds, now + LONGEST_WAIT_SECONDS
        )
        wait.settled.set_running_or_notify_cancel()  # only the desk may settle it
        with self._lock:
            if len(self._waits) >= MOST_WAITING:
                raise TooLarge(f"{MOST_WAITING} questions are already waiting for a person.")
            self._waits[question.id] = wait
        self._basics.changed.send()
        return wait.settled

    def waiting(self) -> list[Question]:
        with self._lock:
            return [wait.question for wait in self._waits.values()]

    def open_questions(self) -> list[Question]:
        """Those that wait now, then the digest of those that were missed."""
        with self._lock:
            return [*self.waiting(), *self._digest.values()]

    def find(self, question_id: str) -> Question:
        with self._lock:
            if question_id in self._waits:
                return self._waits[question_id].question
            if question_id in self._digest:
                return self._digest[question_id]
        raise NotFound(f"No open question has the id {question_id}.", "`tractatus pending` lists them.")

    def seconds_left(self, question_id: str) -> float | None:
        wait = self._waits.get(question_id)
        return max(wait.deadline - self._basics.clock.ticks(), 0) if wait else None

    def touch(self) -> None:
        """The person is here: every waiting question gets its full time again."""
        deadline = self._basics.clock.ticks() + self._basics.settings.current.deliberation.popup_seconds
        with self._lock:
            for wait in self._waits.values():
                wait.deadline = min(deadline, wait.last_deadline)
            was_away, self.away_since = self.away_since, None
        if was_away:
            self._basics.changed.send()

    def answer(self, question_id: str, *, approve: bool) -> Question:
        self.touch()
        return self._settle(question_id, State.APPROVED if approve else State.DECLINED)

    def withdraw(self, question_id: str) -> None:
        with self._lock:
            if question_id in self._waits:
                self._settle(question_id, State.WITHDRAWN)

    def put_in_digest(self, question: Question) -> None:
        with self._lock:
            same_call = (question.session_id, question.fingerprint)
            others = [old for old in self._digest.values() if (old.session_id, old.fingerprint) != same_call]
            self._digest = {kept.id: kept for kept in [*others, question][-MOST_IN_DIGEST:]}
        self._basics.changed.send()

    def tick(self) -> None:
        now = self._basics.clock.ticks()
        with self._lock:
            overdue = [wait for wait in self._waits.values() if wait.deadline <= now]
            # A question that ran into the hook's own limit was being read: its reader is not away.
            if any(wait.deadline < wait.last_deadline for wait in overdue):
                self.away_since = self._basics.clock.now()
                overdue = list(self._waits.values())
            for wait in overdue:
                self._settle(wait.question.id, State.MISSED)

    def _settle(self, question_id: str, state: State) -> Question:
        with self._lock:
            question = self.find(question_id).moved_to(state)
            self._digest.pop(question_id, None)
            if state is State.MISSED and question.findings:
                self.put_in_digest(question)
            if wait := self._waits.pop(question_id, None):
                wait.settled.set_result(question)
        self._basics.changed.send()
        return question
