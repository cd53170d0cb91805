"""What every page of the pop-up has. A page shows a question and reports what the person does; it decides nothing."""

from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QAbstractButton, QFrame, QScrollArea, QVBoxLayout, QWidget

from tractatus_core.deliberation.changes import Answer
from tractatus_core.deliberation.option import KEEP, Option, Reach
from tractatus_core.deliberation.protocol import GoTo, Round
from tractatus_core.deliberation.question import Question
from tractatus_desktop.popup.parts import Drafts, Link, OptionCard, Picker, row
from tractatus_desktop.widgets import GAP, PlainLabel, button, menu_text

_REACHES = {
    Reach.ONCE.value: "Just this once",
    Reach.SESSION.value: "This session",
    Reach.PROJECT.value: "This project",
}


class Page(QWidget):
    """A body that scrolls if it must, above two buttons. The left one always declines."""

    answered = Signal(object)  # an Answer
    moved = Signal(object)  # a Move
    left = Signal()  # the person wants the pop-up gone
    resized = Signal()

    def __init__(self, drafts: Drafts) -> None:
        super().__init__()
        self.drafts = drafts
        self.cards: list[OptionCard] = []
        self.link: Link | None = None  # for the footer
        self.submitted: tuple[str, ...] = ()  # the drafts that the last move used up
        self.decline, self.approve = button(""), button("")
        self.approve.setToolTip("Ctrl+Return")
        self.deciding: list[QAbstractButton] = []  # inert for a moment after the page appears

        self._content = QWidget()
        self._body = QVBoxLayout(self._content)
        self._body.setContentsMargins(0, 0, 0, 0)
        self._body.setSpacing(GAP)
        self._body.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFrameShape(QFrame.Shape.NoFrame)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setWidget(self._content)
        self.problem = PlainLabel(bold=True)
        self.problem.hide()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(GAP + 4)
        layout.addWidget(self._scroll)
        layout.addWidget(self.problem)
        layout.addWidget(row(self.decline, self.approve))

    def add(self, *widgets: QWidget) -> None:
        for widget in widgets:
            self._body.addWidget(widget)

    def set_armed(self, armed: bool) -> None:
        for control in self.deciding:
            control.setEnabled(armed)

    def complain(self, text: str) -> None:
        self.problem.setText(text)
        self.problem.show()
        self.resized.emit()

    def fit(self, width: int, most_height: int) -> None:
        """Give the body the height that it needs at this width, as far as the screen allows."""
        self._body.invalidate()
        needed = self._body.totalHeightForWidth(width)
        policy = Qt.ScrollBarPolicy.ScrollBarAlwaysOn if needed > most_height else Qt.ScrollBarPolicy.ScrollBarAlwaysOff
        self._scroll.setVerticalScrollBarPolicy(policy)
        self._scroll.setFixedHeight(min(needed, most_height))

    def tab_order(self) -> list[QWidget]:
        own = (each for each in self._content.findChildren(QWidget) if each.window() is self.window())
        inside = [each for each in own if each.focusPolicy() & Qt.FocusPolicy.TabFocus]
        return [*inside, self.decline, self.approve]


class QuestionPage(Page):
    def __init__(self, question: Question, drafts: Drafts) -> None:
        super().__init__(drafts)
        self.question = question
        self.deliberation = question.deliberation
        self.decline.setText(menu_text(self.deliberation.option(KEEP).label))
        self.decline.clicked.connect(lambda: self.answer(self.deliberation.option(KEEP)))
        self.deciding.append(self.decline)
        self.reach: Picker | None = None

    def go_to(self, destination: Round) -> None:
        self.moved.emit(GoTo(round=destination))

    def reach_for(self, option: Option) -> Reach:
        return Reach(self.reach.value) if self.reach and self.question.can_remember(option) else Reach.ONCE

    def add_reach(self) -> None:
        self.reach = Picker(self.drafts, "reach", "Applies to", _REACHES, self.describe_reach)
        self.add(self.reach)

    def describe_reach(self) -> None:
        """Say in words what would be remembered."""

    def answer(self, option: Option, **fields: Any) -> None:
        fields = {"reach": self.reach_for(option), **fields}
        self.answered.emit(Answer(question_id=self.question.id, option=option.id, **fields))
