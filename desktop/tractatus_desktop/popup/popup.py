"""Which question the pop-up shows, and passing what the person does on to the core."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QCloseEvent, QMouseEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from tractatus_core.deliberation.changes import Answer
from tractatus_core.deliberation.option import KEEP
from tractatus_core.deliberation.protocol import Move, Round
from tractatus_core.deliberation.question import Question, State, Subject
from tractatus_core.deliberation.requests import Submission
from tractatus_core.errors import TractatusError
from tractatus_desktop.bridge import Bridge
from tractatus_desktop.popup.frame import Frame
from tractatus_desktop.popup.outcome import Outcome
from tractatus_desktop.popup.page import QuestionPage
from tractatus_desktop.popup.parts import Drafts, Link, note, row
from tractatus_desktop.popup.rounds import Options, Positions, Values
from tractatus_desktop.popup.summary import Summary
from tractatus_desktop.popup.topic import Topic
from tractatus_desktop.widgets import describe_place

_PAGES: dict[Round, Callable[[Question, Drafts], QuestionPage]] = {
    Round.SUMMARY: Summary,
    Round.POSITIONS: Positions,
    Round.VALUES: Values,
    Round.OPTIONS: Options,
    Round.OUTCOME: Outcome,
}


class Popup(Frame):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._referrals = bridge.core.referrals
        self._desk = self._referrals.desk
        self.question: Question | None = None
        self._drafts: dict[str, Drafts] = {}  # by question
        self._countdown = QTimer(self, interval=500)
        self._countdown.timeout.connect(self._update_footer)
        bridge.changed.connect(self.refresh)

    def refresh(self) -> None:
        """Stay on the present question while it is being dealt with; then move to the most pressing that waits."""
        questions = {question.id: question for question in self._desk.open_questions()}
        self._drafts = {key: drafts for key, drafts in self._drafts.items() if key in questions}
        pressing = min(self._desk.waiting(), key=self._rank, default=None)
        present = questions.get(self.question.id) if self.question else None
        if isinstance(self.page, Topic) and (self.is_in_use or not pressing):
            return
        if present and self.question and not self.is_in_use:
            timed_out = present.state is not self.question.state and len(present.deliberation.log) <= 1
            if timed_out or (pressing and self._rank(pressing) < self._rank(present)):
                present = None
        self._show(present or pressing)

    def open(self, question_id: str = "") -> None:
        """The person asked for a question, or for whichever is next: give it the keyboard."""
        questions = sorted(self._desk.open_questions(), key=self._rank)
        if question := next((question for question in questions if question_id in ("", question.id)), None):
            self._show(question)
            self.take_keyboard()

    def start_deliberation(self) -> None:
        """Ask the person what they want to think through."""
        folders = dict.fromkeys(session.worktree for session in reversed(self._bridge.core.sessions.live()))
        page = Topic({}, list(filter(None, folders)))
        page.left.connect(self.close)
        page.started.connect(self._deliberate)
        self.question, self.steps = None, []
        self.footer.setText("")
        self.display(page)
        self.take_keyboard()
        page.topic.setFocus()

    def take_keyboard(self) -> None:
        self._desk.touch()
        super().take_keyboard()

    def mousePressEvent(self, _event: QMouseEvent) -> None:
        self.take_keyboard()

    def enterEvent(self, _event: QEvent) -> None:
        # Not when the pop-up merely appears under a resting pointer.
        if not self.arming.isActive():
            self._desk.touch()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.KeyPress:
            self._desk.touch()
        elif event.type() == QEvent.Type.MouseButtonPress and isinstance(watched, QLineEdit):
            self.take_keyboard()
            watched.setFocus()
        return False

    def closeEvent(self, event: QCloseEvent) -> None:
        """Closing refuses a call that is being held. Anything else goes back to the digest."""
        question = self.question
        self._show(None)
        if question and self._desk.seconds_left(question.id) is not None:
            self._bridge.apply(Answer(question_id=question.id, option=KEEP))
        elif question:
            self._desk.set_aside(question.id)
        if question is None or question.state is State.MISSED:
            self._bridge.post(self.refresh)
        event.accept()

    def _rank(self, question: Question) -> int:
        """A change comes first, since the person at a terminal may be answering the other questions through it."""
        if question.subject is Subject.CHANGE:
            return 0
        return 1 if self._desk.seconds_left(question.id) is not None else 2

    def _show(self, question: Question | None) -> None:
        before, self.question = self.question, question
        if question is None:
            self._countdown.stop()
            self.put_away()
            return
        self._update_footer()
        if before and (before.id, before.deliberation) == (question.id, question.deliberation):
            return
        page = _PAGES[question.deliberation.round](question, self._drafts.setdefault(question.id, {}))
        page.answered.connect(self._answer)
        page.moved.connect(self._move)
        page.left.connect(self.close)
        if before and before.id == question.id:  # the person is reading on, and may always keep the rule at once
            page.deciding.remove(page.decline)
        self._countdown.start()
        self.display(page, *self._header(page))
        for control in (self, *page.tab_order()):
            control.installEventFilter(self)

    def _header(self, page: QuestionPage) -> list[QWidget]:
        question, deliberation = page.question, page.deliberation
        place = describe_place(question.agent, question.worktree, question.branch)
        self.steps = []
        for number, step in enumerate(Round if deliberation.four_rounds else ()):
            link = Link(f"{number or ''} {step.capitalize()}".strip(), partial(page.go_to, step), is_step=True)
            link.setChecked(step is deliberation.round)
            link.setEnabled(step is not Round.OUTCOME or bool(deliberation.chosen))
            self.steps.append(link)
        return [*([note(place)] if place else []), *([row(*self.steps, None)] if self.steps else [])]

    def _move(self, move: Move) -> None:
        if self.question and (page := self.page):
            try:
                question = self._desk.move(self.question.id, move)
            except TractatusError as error:
                page.complain(str(error))
                return
            for key in page.submitted:
                page.drafts.pop(key, None)
            self._show(question)
            self.take_keyboard()

    def _answer(self, answer: Answer) -> None:
        if page := self.page:
            try:
                self._referrals.answers.weigh(answer)
            except TractatusError as error:
                page.complain(str(error))
                return
            # The page stays until the question is settled: a backup may fail, or a proof be withheld.
            page.set_armed(False)
            self.arming.start()
            self._bridge.apply(answer)

    def _deliberate(self, topic: str, folder: str) -> None:
        start = partial(self._referrals.requests.deliberate, Submission(text=topic), folder)
        self._bridge.work(start, lambda question: self.open(question.id))

    def _update_footer(self) -> None:
        if self.question is None:
            return
        if (left := self._desk.seconds_left(self.question.id)) is not None:
            text = f"Refused in {int(left) // 60}:{int(left) % 60:02} if unanswered"
        elif self.question.subject is Subject.CALL:
            text = "Not waiting: a yes lasts ten minutes"
        else:
            text = "Kept until you decide"
        others = sum(question.id != self.question.id for question in self._desk.waiting())
        self.footer.setText(f"{text}  ·  {others} more waiting" if others else text)
