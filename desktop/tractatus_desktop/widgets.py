"""Shared widgets. Qt guesses whether text is HTML, so other people's text is shown only through these."""

import os

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QPainter,
    QPaintEvent,
    QPalette,
    QSyntaxHighlighter,
    QTextDocument,
    QTextOption,
)
from PySide6.QtWidgets import QFrame, QLabel, QLayout, QPlainTextEdit, QPushButton, QSizePolicy, QWidget

from tractatus_core.text import one_line, visible
from tractatus_localapi.agents import ADAPTERS

GAP = 8
MARGIN = 18


def blend(first: QColor, second: QColor, share: float) -> QColor:
    def mix(one: float, other: float) -> float:
        return one * share + other * (1 - share)

    return QColor.fromRgbF(
        mix(first.redF(), second.redF()), mix(first.greenF(), second.greenF()), mix(first.blueF(), second.blueF())
    )


def muted_colour(palette: QPalette) -> QColor:
    return blend(palette.text().color(), palette.window().color(), 0.68)


def menu_text(text: str) -> str:
    """For menus and buttons, where & marks a shortcut."""
    return visible(one_line(text, 80)).replace("&", "&&")


def describe_place(agent: str, worktree: str, branch: str) -> str:
    title = ADAPTERS[agent].title if agent in ADAPTERS else agent
    return "  ·  ".join(filter(None, [title, os.path.basename(worktree), branch]))


def button(text: str) -> QPushButton:
    """Never a default button: Return must not decide anything."""
    made = QPushButton(text)
    made.setAutoDefault(False)
    made.setMinimumHeight(round(made.fontMetrics().height() * 2.1))
    return made


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


class PlainLabel(QLabel):
    def __init__(self, text: str = "", *, scale: float = 1.0, bold: bool = False, muted: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setMinimumWidth(1)  # or one long word would widen the window
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * scale)
        font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
        self.setFont(font)
        self._muted = muted
        self._recolour()
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(visible(text))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._recolour()

    def _recolour(self) -> None:
        if self._muted:
            palette = self.palette()
            colour = muted_colour(palette)
            if palette.windowText().color() != colour:
                own = QPalette()
                own.setColor(QPalette.ColorRole.WindowText, colour)
                self.setPalette(own)


class Card(QWidget):
    """A rounded panel, with a coloured edge if it has an accent."""

    def __init__(self, accent: QColor | None = None) -> None:
        super().__init__()
        self._accent = accent

    def paintEvent(self, _event: QPaintEvent) -> None:
        palette = self.palette()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(blend(palette.text().color(), palette.window().color(), 0.14))
            painter.setBrush(palette.base())
            box = self.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5)
            painter.drawRoundedRect(box, 6, 6)
            if self._accent:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(self._accent)
                painter.setClipRect(0, 0, 4, self.height())
                painter.drawRoundedRect(self.rect(), 6, 6)


class CodeView(QPlainTextEdit):
    """A command or diff, whole: it wraps, and scrolls past a few lines."""

    MOST_LINES = 10

    def __init__(self, text: str, *, is_diff: bool = False) -> None:
        super().__init__(visible(text))
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPointSizeF(self.font().pointSizeF())
        self.setFont(font)
        self.setReadOnly(True)
        self.setTabChangesFocus(True)
        self.setAccessibleName("The exact call")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.viewport().setAutoFillBackground(False)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self._highlighter = _DiffColours(self) if is_diff else None
        self._opening = self.toPlainText()[: self.MOST_LINES * 400]

    def heightForWidth(self, width: int) -> int:
        """Measured on a copy, since this view wraps its text only once it is shown."""
        copy = QTextDocument(self._opening)
        copy.setDefaultFont(self.font())
        copy.setDefaultTextOption(self.document().defaultTextOption())
        copy.setTextWidth(width - 2)
        tallest = self.MOST_LINES * self.fontMetrics().lineSpacing() + 2 * copy.documentMargin()
        return round(min(copy.size().height(), tallest)) + GAP // 2

    def sizeHint(self) -> QSize:
        return QSize(200, self.heightForWidth(self.width()))

    def minimumSizeHint(self) -> QSize:
        return QSize(1, self.fontMetrics().lineSpacing() + GAP)


class _DiffColours(QSyntaxHighlighter):
    def __init__(self, view: QPlainTextEdit) -> None:
        super().__init__(view.document())
        self._view = view

    def highlightBlock(self, text: str) -> None:
        if hue := {"+": "#2da44e", "-": "#e5484d", "@": "#808080"}.get(text[:1]):
            self.setFormat(0, len(text), blend(QColor(hue), self._view.palette().text().color(), 0.7))
