"""The pieces that the pop-up's pages are made of."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPalette, QPen
from PySide6.QtWidgets import (
    QAbstractButton,
    QButtonGroup,
    QHBoxLayout,
    QLineEdit,
    QRadioButton,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from tractatus_core.deliberation.option import Option
from tractatus_core.deliberation.protocol import LONGEST_WORDS
from tractatus_desktop.widgets import GAP, Card, PlainLabel, blend

SMALL = 0.9
Drafts = dict[str, str]  # what the person has typed or picked for this question, which outlives a page


def note(text: str) -> PlainLabel:
    return PlainLabel(text, scale=SMALL, muted=True)


def panel(*widgets: QWidget, accent: QColor | None = None) -> Card:
    card = Card(accent)
    layout = QVBoxLayout(card)
    layout.setContentsMargins(GAP + 6 if accent else GAP + 2, GAP - 1, GAP, GAP - 1)
    layout.setSpacing(2)
    for widget in widgets:
        layout.addWidget(widget)
    return card


def row(*widgets: QWidget | None) -> QWidget:
    """None is a gap that takes the spare room."""
    holder = QWidget()
    layout = QHBoxLayout(holder)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(GAP)
    for widget in widgets:
        if widget is None:
            layout.addStretch()
        else:
            layout.addWidget(widget)
    return holder


def make_legible(box: QAbstractButton) -> None:
    """For a radio button or check box: in a dark theme, the style's empty one is black on near black."""
    box.setFont(note("").font())
    text, window = box.palette().text().color(), box.palette().window().color()
    if window.lightness() < text.lightness():
        palette = QPalette()
        palette.setColor(QPalette.ColorRole.Base, blend(text, window, 0.22))
        box.setPalette(palette)


def field(drafts: Drafts, key: str, hint: str, longest: int = LONGEST_WORDS) -> QLineEdit:
    made = QLineEdit(drafts.get(key, ""), placeholderText=hint, maxLength=longest)
    made.setAccessibleName(hint)
    made.setTextMargins(GAP - 2, 0, GAP - 2, 0)
    made.setMinimumHeight(round(made.fontMetrics().height() * 2))
    made.textChanged.connect(lambda text: drafts.update({key: text}))
    return made


class _Painted(QAbstractButton):
    """Reached by Tab and pressed by Space; a click leaves no focus behind for a stray key to act on."""

    def __init__(self, name: str, action: Callable[[], object]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(lambda: action())

    @property
    def accent(self) -> QColor:
        palette = self.palette()
        is_dark = palette.window().color().lightness() < 128
        return blend(palette.highlight().color(), palette.text().color(), 0.55 if is_dark else 0.8)


class Link(_Painted):
    """A quiet action. As a step it is underlined while it is the present one."""

    def __init__(self, text: str, action: Callable[[], object], *, is_step: bool = False) -> None:
        super().__init__(text, action)
        self._is_step = is_step
        self.setCheckable(is_step)
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * SMALL)
        self.setFont(font)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def nextCheckState(self) -> None:
        """The page says which step is the present one."""

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize(metrics.horizontalAdvance(self.accessibleName()) + 6, metrics.height() + GAP)

    def paintEvent(self, _event: QPaintEvent) -> None:
        text, window = self.palette().text().color(), self.palette().window().color()
        colour = self.accent
        if self._is_step:
            colour = text if self.isChecked() or self.underMouse() else blend(text, window, 0.68)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(colour)
            font = self.font()
            font.setUnderline(self.underMouse() and not self._is_step)
            painter.setFont(font)
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self.accessibleName())
            if self.isChecked():
                painter.fillRect(3, self.height() - 2, self.width() - 6, 2, self.accent)
            if self.hasFocus():
                painter.setPen(self.accent)
                painter.drawRoundedRect(self.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)


class OptionCard(_Painted):
    """Every option looks the same: none is the one to press."""

    def __init__(self, option: Option, action: Callable[[], object], *, number: int = 0, votes: str = "") -> None:
        super().__init__(str(option), action)
        self.option = option
        layout = QVBoxLayout(self)
        layout.setContentsMargins(GAP + 2, GAP - 1, 3 * GAP, GAP - 1)
        layout.setSpacing(1)
        layout.addWidget(PlainLabel(option.label))
        for line in filter(None, [option.trade_off, votes]):
            layout.addWidget(small := note(line))
            small.setForegroundRole(QPalette.ColorRole.WindowText)  # or it takes a button's colour
        if number:
            self.setToolTip(f"Ctrl+{number}")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)

    def paintEvent(self, _event: QPaintEvent) -> None:
        palette = self.palette()
        is_lit = self.isEnabled() and (self.underMouse() or self.hasFocus())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            edge = self.accent if is_lit else blend(palette.text().color(), palette.window().color(), 0.3)
            painter.setPen(QPen(edge, 2 if self.hasFocus() else 1))
            painter.setBrush(blend(self.accent, palette.button().color(), 0.2 if self.isDown() else 0.08 * is_lit))
            inset = painter.pen().widthF() / 2
            painter.drawRoundedRect(self.rect().toRectF().adjusted(inset, inset, -inset, -inset), 6, 6)
            painter.setPen(self.accent if is_lit else blend(palette.text().color(), palette.window().color(), 0.6))
            right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            painter.drawText(self.rect().adjusted(0, 0, -GAP - 3, 0), right, "›")


class Picker(QWidget):
    """A title and a few fixed choices on one line. The first, which changes least, holds until another is picked."""

    def __init__(
        self, drafts: Drafts, key: str, title: str, choices: Mapping[str, str], picked: Callable[[], object]
    ) -> None:
        super().__init__()
        self._drafts, self._key, self._first = drafts, key, next(iter(choices))
        self._picked = picked
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(GAP + 2)
        label = note(title)
        label.setWordWrap(False)
        layout.addWidget(label)
        group = QButtonGroup(self)
        self.buttons: dict[str, QRadioButton] = {}
        if drafts.get(key) not in choices:
            drafts.pop(key, None)
        for value, text in choices.items():
            self.buttons[value] = radio = QRadioButton(text)
            make_legible(radio)
            radio.setChecked(value == self.value)
            radio.toggled.connect(partial(self._pick, value))
            group.addButton(radio)
            layout.addWidget(radio)
        layout.addStretch()

    @property
    def value(self) -> str:
        return self._drafts.get(self._key, self._first)

    def _pick(self, value: str, is_on: bool) -> None:
        if is_on:
            self._drafts[self._key] = value
            self._picked()
