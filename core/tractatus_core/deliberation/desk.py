"""The questions that wait for a person.

Whoever asks gets a future; an answer, a withdrawal and the deadline race to settle it, and the first wins.
One call left unanswered turns on *away*, and from then on nobody is kept waiting. What nobody answered stays in the
digest. Every question but a program's request for a change is stored, so it outlives the process.
"""

import random
import threading
from concurrent.futures import Future
from dataclasses import dataclass, field
from datetime import datetime

from tractatus_core.basics import Basics
from tractatus_core.deliberation.notify import notify
from tractatus_core.deliberation.protocol import Deliberation, Move, advance
from tractatus_core.deliberation.question import Question, Resolution, State, Subject
from tractatus_core.errors import Conflict, NotFound, TooLarge
from tractatus_core.redaction import redact
from tractatus_core.text import shorten

LONGEST_WAIT_SECONDS = 900  # inside the timeout of the installed hooks
MOST_WAITING = 200
MOST_IN_DIGEST = 200
_LONGEST_DETAIL_KEPT = 20_000  # once a question is closed
_OPEN = "open"


@dataclass
class _Wait:
    deadline: float
    last_deadline: float
    holds_up: bool  # someone is blocked on it
    settled: Future[Question] = field(default_factory=Future)


class Desk:
    def __init__(self, basics: Basics) -> None:
        self._basics = basics
        self.lock = threading.RLock()
        self._stored = basics.documents("question", Question)
        self._open = {question.id: question.but(state=State.MISSED) for question in self._stored.all(_OPEN)}
        self._waits: dict[str, _Wait] = {}
        self._watchers: dict[str, list[Future[Question]]] = {}
        self._closed = False
        self.dice = random.Random()
        self.attended = False  # a desktop is showing the questions
        self.away_since: datetime | None = None

    def ask(self, question: Question, *, holds_up: bool = True) -> Future[Question]:
        now, patience = self._basics.clock.ticks(), self._basics.settings.current.deliberation.popup_seconds
        wait = _Wait(now + patience, now + LONGEST_WAIT_SECONDS, holds_up)
        wait.settled.set_running_or_notify_cancel()  # only the desk may settle it
        with self.lock:
            if len(self._waits) >= MOST_WAITING:
                raise TooLarge(f"{MOST_WAITING} questions are already waiting for a person.")
            self._admit(question)
            self._waits[question.id] = wait
        self._basics.changed.send()
        return wait.settled

    def put_in_digest(self, question: Question) -> Question:
        """Returns the question that stands for it: the same call is there only once."""
        with self.lock:
            if not (kept := self._missed_before(question)):
                self._admit(kept := question.moved_to(State.MISSED))
        self._basics.changed.send()
        return kept

    def post(self, question: Question) -> Question:
        """For a question that holds nobody up: it pops up if someone is there, and then waits in the digest."""
        if not self.attended or self.away_since:
            return self.put_in_digest(question)
        self.ask(question, holds_up=False)
        return question

    def waiting(self) -> list[Question]:
        with self.lock:
            return [self._open[question_id] for question_id in self._waits]

    def open_questions(self) -> list[Question]:
        """Those that wait now, then the digest of those that were missed."""
        with self.lock:
            return [*self.waiting(), *(each for each in self._open.values() if each.id not in self._waits)]

    def closed_questions(self, rule_id: str | None = None) -> list[Question]:
        """Oldest first."""
        return [each for each in self._stored.all(rule_id and f"rule {rule_id}") if not each.is_open]

    def forget_closed_before(self, moment: datetime) -> int:
        return self._stored.remove_saved_before(moment, spared_group=_OPEN)

    def look_up(self, question_id: str) -> Question | None:
        """Open or closed."""
        return self._open.get(question_id) or self._stored.get(question_id)

    def find(self, question_id: str) -> Question:
        """One that can still be answered. That includes a call whose agent has hung up."""
        question = self.look_up(question_id)
        if question is None or question.resolution or not (question.is_open or question.subject is Subject.CALL):
            raise NotFound(f"No open question has the id {question_id}.", "`tractatus pending` lists them.")
        return question

    def watch(self, question_id: str) -> Future[Question]:
        """Settled when the question or the desk closes, however long it lies in the digest."""
        watcher: Future[Question] = Future()
        with self.lock:
            if question_id in self._open and not self._closed:
                others = [other for other in self._watchers.get(question_id, ()) if not other.cancelled()]
                self._watchers[question_id] = [*others, watcher]
            elif closed := self.look_up(question_id):
                watcher.set_result(closed)
        return watcher

    def seconds_left(self, question_id: str) -> float | None:
        """Until it is refused. None if nobody is held up by it."""
        wait = self._waits.get(question_id)
        return max(wait.deadline - self._basics.clock.ticks(), 0) if wait and wait.holds_up else None

    def touch(self) -> None:
        """The person is here: every waiting question gets its full time again."""
        deadline = self._basics.clock.ticks() + self._basics.settings.current.deliberation.popup_seconds
        with self.lock:
            for wait in self._waits.values():
                wait.deadline = min(deadline, wait.last_deadline)
            was_away, self.away_since = self.away_since, None
        if was_away:
            self._basics.changed.send()

    def move(self, question_id: str, move: Move) -> Question:
        """A step within a deliberation. It decides nothing."""
        self.touch()
        with self.lock:
            question = self.find(question_id)
            if question.subject is Subject.CHANGE:
                raise Conflict("A change is only approved or refused.")
            after = advance(question.deliberation, move, self._basics.clock.now(), self.dice)
            self._keep(question := question.but(deliberation=after))
        self._basics.changed.send()
        return question

    def resolve(self, question_id: str, deliberation: Deliberation, resolution: Resolution) -> tuple[Question, bool]:
        """Also says whether the asker was still waiting."""
        self.touch()
        with self.lock:
            in_time = self.seconds_left(question_id) is not None
            question = self.find(question_id).but(deliberation=deliberation, resolution=resolution)
            return self._settle(question, State.APPROVED if resolution.option.allows else State.DECLINED), in_time

    def set_aside(self, question_id: str) -> None:
        """Leave it for later, in the digest."""
        with self.lock:
            if question_id in self._waits:
                self._settle(self._open[question_id], State.MISSED)

    def drop_notices_about(self, rule_id: str) -> None:
        """They were dealt with some other way."""
        with self.lock:
            for question in self.open_questions():
                if question.subject is Subject.NOTICE and question.rule_id == rule_id:
                    self._settle(question, State.WITHDRAWN)

    def withdraw(self, question_id: str) -> None:
        """Whoever asked has gone. The question stays if the person is at work on it, or it is we who are leaving."""
        with self.lock:
            if question_id in self._waits:
                question = self._open[question_id]
                stays = len(question.deliberation.log) > 1 or not self.attended
                self._settle(question, State.MISSED if stays and _is_stored(question) else State.WITHDRAWN)

    def held_calls(self, session_id: str = "") -> list[Question]:
        """Those that an agent is waiting on, in one session or in all."""
        calls = (each for each in self.waiting() if each.subject is Subject.CALL)
        return [
            each for each in calls if session_id in ("", each.session_id) and self.seconds_left(each.id) is not None
        ]

    def withdraw_calls_of(self, session_id: str) -> None:
        for question in self.held_calls():
            if question.session_id == session_id:
                self.withdraw(question.id)

    def release_calls(self, session_id: str = "") -> None:
        """They need no answer any more."""
        with self.lock:
            for question in self.held_calls(session_id):
                self._settle(question, State.WITHDRAWN)

    def close(self) -> None:
        """Nobody is kept waiting while the process ends. The open questions stay open."""
        with self.lock:
            self.attended, self._closed = False, True
            for question in self.waiting():
                self.withdraw(question.id)
            for question_id in list(self._watchers):
                self._wake_watchers(self._open[question_id])

    def tick(self) -> None:
        now = self._basics.clock.ticks()
        with self.lock:
            overdue = {question_id: wait for question_id, wait in self._waits.items() if wait.deadline <= now}
            # A question that ran into the hook's own limit was being read: its reader is not away.
            if any(wait.deadline < wait.last_deadline and wait.holds_up for wait in overdue.values()):
                self.away_since = self._basics.clock.now()
                overdue = dict(self._waits)
            for question_id in overdue:
                self.set_aside(question_id)

    def _missed_before(self, question: Question) -> Question | None:
        call = (question.session_id, question.fingerprint)
        missed = (each for each in self._open.values() if each.state is State.MISSED and each.fingerprint)
        return next((each for each in missed if (each.session_id, each.fingerprint) == call), None)

    def _admit(self, question: Question) -> None:
        if earlier := self._missed_before(question):
            self._keep(earlier.but(state=State.WITHDRAWN))
        missed = [each for each in self._open.values() if each.state is State.MISSED]
        if len(missed) >= MOST_IN_DIGEST:
            # A refused call comes back by itself; nothing else would, so only calls make room.
            if oldest := next((each for each in missed if each.subject is Subject.CALL), None):
                self._keep(oldest.but(state=State.WITHDRAWN))
            elif question.subject is Subject.DECISION:
                raise TooLarge(f"{MOST_IN_DIGEST} questions are already waiting for a person.")
        self._keep(question)
        notify(self._basics.settings.current.deliberation.notify_command, question)

    def _keep(self, question: Question) -> None:
        if _is_stored(question):
            record, group = question, _OPEN
            if question.resolution:  # redacted before it is cut: half a secret would no longer be recognised
                record = question.but(detail=shorten(redact(question.detail), _LONGEST_DETAIL_KEPT))
            if not question.is_open:
                group = f"rule {question.rule_id}"
            self._stored.save(question.id, record, project=question.project, group=group)
        if question.is_open and (question.state is State.WAITING or _is_stored(question)):
            self._open[question.id] = question
        else:
            self._open.pop(question.id, None)
            self._wake_watchers(question)

    def _wake_watchers(self, question: Question) -> None:
        for watcher in self._watchers.pop(question.id, ()):
            if watcher.set_running_or_notify_cancel():
                watcher.set_result(question)

    def _settle(self, question: Question, state: State) -> Question:
        self._keep(question := question.moved_to(state))
        if wait := self._waits.pop(question.id, None):
            wait.settled.set_result(question)
        self._basics.changed.send()
        return question


def _is_stored(question: Question) -> bool:
    return question.subject is not Subject.CHANGE
