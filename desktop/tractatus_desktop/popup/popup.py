"""The pop-up's window. The person is probably typing elsewhere, so it takes the keyboard only when asked to."""

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QCursor, QGuiApplication, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from tractatus_core.deliberation.changes import Answer
from tractatus_core.deliberation.question import Question, State
from tractatus_desktop.bridge import Bridge
from tractatus_desktop.popup.fast_path import FastPath
from tractatus_desktop.widgets import GAP, MARGIN, PlainLabel, clear

ARM_AFTER_MS = 700  # a click that was meant for something else must not answer a new question
_WIDTH_IN_LINES = 32
_UNFOCUSED = Qt.WindowType.WindowDoesNotAcceptFocus


class Popup(QWidget):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__(None, Qt.WindowType.Dialog | Qt.WindowType.WindowStaysOnTopHint | _UNFOCUSED)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setWindowTitle("Tractatus needs your decision")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._bridge = bridge
        self._desk = bridge.core.referrals.desk
        self.question: Question | None = None
        self.page: FastPath | None = None

        self._pages = QVBoxLayout()
        self.footer = PlainLabel(scale=0.9, muted=True)
        self.footer.setAlignment(Qt.AlignmentFlag.AlignCenter)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(MARGIN, MARGIN, MARGIN, GAP + 2)
        layout.addLayout(self._pages)
        layout.addWidget(self.footer)

        self._arming = QTimer(self, singleShot=True, interval=ARM_AFTER_MS)
        self._arming.timeout.connect(lambda: self.page and self.page.set_armed(True))
        self._countdown = QTimer(self, interval=500)
        self._countdown.timeout.connect(self._update_footer)
        bridge.changed.connect(self.refresh)
        bridge.failed.connect(self._arming.start)

    def refresh(self) -> None:
        """Stay on the present question while it is open; then move to the oldest that waits."""
        waiting = self._desk.waiting()
        if self.question not in self._desk.open_questions():
            self._display(next(iter(waiting), None))
        self._update_footer()

    def open(self, question_id: str = "") -> None:
        """The person asked for a question, or for whichever is next: give it the keyboard."""
        questions = self._desk.open_questions()
        if question := next((question for question in questions if question_id in ("", question.id)), None):
            self._display(question)
            self._take_keyboard()

    def mousePressEvent(self, _event: QMouseEvent) -> None:
        self._take_keyboard()

    def enterEvent(self, _event: QEvent) -> None:
        # Not when the pop-up merely appears under a resting pointer.
        if not self._arming.isActive():
            self._desk.touch()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._desk.touch()
        if self.page and not event.isAutoRepeat():
            if event.key() == Qt.Key.Key_Escape:
                self.page.decline.click()
            elif event.key() == Qt.Key.Key_Return and event.modifiers() == Qt.KeyboardModifier.ControlModifier:
                self.page.approve.click()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.question and self.question.state is State.WAITING:
            self._answer(approve=False)
        self._display(None)
        event.accept()

    def _display(self, question: Question | None) -> None:
        clear(self._pages)
        self.question, self.page = question, None
        if question is None:
            self._countdown.stop()
            self.hide()
            self.setWindowFlag(_UNFOCUSED, True)
            return
        self.page = FastPath(question)
        self.page.set_armed(False)
        self.page.answered.connect(self._answer)
        self._pages.addWidget(self.page)
        self.page.show()
        self._arming.start()
        self._countdown.start()
        self._update_footer()
        self.setFocus()  # so that no button has it
        self._fit()
        self.show()
        self._fit()  # only now is it known how the command wraps

    def _fit(self) -> None:
        screen = QGuiApplication.screenAt(QCursor.pos()) or QGuiApplication.primaryScreen()
        area = screen.availableGeometry()
        width = min(self.fontMetrics().height() * _WIDTH_IN_LINES, area.width())
        self.setFixedSize(width, min(self.heightForWidth(width), area.height()))
        self.move(area.topRight() + QPoint(-width - MARGIN, 2 * MARGIN))

    def _take_keyboard(self) -> None:
        self._desk.touch()
        if self.windowFlags() & _UNFOCUSED:
            self.setWindowFlag(_UNFOCUSED, False)  # this hides the window
            self.show()
        self.raise_()
        self.activateWindow()

    def _answer(self, approve: bool) -> None:
        if self.question and self.page:
            self.page.set_armed(False)
            self._bridge.apply(Answer(question_id=self.question.id, approve=approve))

    def _update_footer(self) -> None:
        if self.question is None:
            return
        if (left := self._desk.seconds_left(self.question.id)) is None:
            text = "Missed earlier. If you allow it, the agent may send it once in the next ten minutes."
        else:
            text = f"Refused in {int(left) // 60}:{int(left) % 60:02} if you do not answer"
        others = sum(question.id != self.question.id for question in self._desk.waiting())
        self.footer.setText(f"{text}  ·  {others} more waiting" if others else text)
