"""The pop-up's frame. The person is probably typing elsewhere, so it takes the keyboard only when asked to."""

from itertools import pairwise

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QCursor, QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from tractatus_desktop.popup.page import Page
from tractatus_desktop.popup.parts import Link, note
from tractatus_desktop.widgets import GAP, MARGIN, clear

ARM_AFTER_MS = 700  # a click that was meant for something else must not answer a new question
_WIDTH_IN_LINES = 34
_ROOM_FOR_THE_REST_IN_LINES = 15  # the title bar, the steps, the buttons and the footer
_UNFOCUSED = Qt.WindowType.WindowDoesNotAcceptFocus


class Frame(QWidget):
    def __init__(self) -> None:
        super().__init__(None, Qt.WindowType.Dialog | Qt.WindowType.WindowStaysOnTopHint | _UNFOCUSED)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setWindowTitle("Tractatus needs your decision")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.page: Page | None = None
        self.steps: list[Link] = []
        self.arming = QTimer(self, singleShot=True, interval=ARM_AFTER_MS)
        self.arming.timeout.connect(lambda: self.page and self.page.set_armed(True))

        self._slots = QVBoxLayout()
        self._slots.setSpacing(GAP)
        self._link_slot = QHBoxLayout()
        self.footer = note("")
        self.footer.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.footer.setMinimumHeight(self.footer.fontMetrics().height() + GAP)
        bottom = QHBoxLayout()
        bottom.addLayout(self._link_slot)
        bottom.addWidget(self.footer, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(MARGIN, MARGIN - 4, MARGIN, GAP)
        layout.setSpacing(GAP - 2)
        layout.addLayout(self._slots)
        layout.addLayout(bottom)

    @property
    def is_in_use(self) -> bool:
        return self.underMouse() or (self.isActiveWindow() and not self.windowFlags() & _UNFOCUSED)

    def display(self, page: Page, *above: QWidget) -> None:
        self._empty()
        self.page = page
        for widget in (*above, page):
            self._slots.addWidget(widget)
            widget.show()
        if page.link:
            self._link_slot.addWidget(page.link)
        for one, following in pairwise([*page.tab_order(), *filter(None, [page.link]), *self.steps]):
            self.setTabOrder(one, following)
        page.resized.connect(self.fit)
        page.set_armed(False)
        self.arming.start()
        self.setFocus()  # so that no button has it
        self.fit()
        self.show()
        self.fit()  # only now is it known how the command wraps

    def put_away(self) -> None:
        self._empty()
        self.hide()
        self.setWindowFlag(_UNFOCUSED, True)

    def fit(self) -> None:
        screen = self.screen() if self.isVisible() else QGuiApplication.screenAt(QCursor.pos())
        area, line = (screen or QGuiApplication.primaryScreen()).availableGeometry(), self.fontMetrics().height()
        width = min(line * _WIDTH_IN_LINES, area.width())
        if self.page:
            self.page.fit(width - 2 * MARGIN, area.height() - line * _ROOM_FOR_THE_REST_IN_LINES)
            self.page.updateGeometry()
        self.setFixedSize(width, min(self.heightForWidth(width), area.height()))
        if not self.isVisible():
            self.move(area.topRight() + QPoint(-width - MARGIN, 2 * MARGIN))

    def take_keyboard(self) -> None:
        if self.windowFlags() & _UNFOCUSED:
            self.setWindowFlag(_UNFOCUSED, False)  # this hides the window
            self.show()
        self.raise_()
        self.activateWindow()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        page, key = self.page, event.key()
        if page is None or event.isAutoRepeat():
            return
        if key == Qt.Key.Key_Escape:
            if isinstance(self.focusWidget(), QLineEdit):
                self.setFocus()
            elif not self.arming.isActive():
                self.close()
        elif event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier == Qt.KeyboardModifier.ControlModifier:
            if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and page.approve.isVisible():
                page.approve.click()
            elif key == Qt.Key.Key_T and page.link and page.link.toolTip():
                page.link.click()
            elif 0 <= (index := key - Qt.Key.Key_1) < min(len(page.cards), 9):
                page.cards[index].click()

    def _empty(self) -> None:
        self.page = None
        clear(self._slots)
        clear(self._link_slot)
