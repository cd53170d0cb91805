"""The pieces that views are laid out with."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from tractatus_core.text import one_line, visible
from tractatus_desktop.widgets import GAP, Card, CodeView, PlainLabel, button, clear
from tractatus_desktop.window.items import ItemList

_TYPING_PAUSE_MS = 120


class Column(QScrollArea):
    """Things one below another, which scroll if they must."""

    def __init__(self, name: str, margin: int = 0) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidgetResizable(True)
        body = QWidget()
        self._items = QVBoxLayout()
        self._items.setSpacing(GAP)
        outer = QVBoxLayout(body)
        outer.setContentsMargins(margin, margin, max(margin, 2), margin)
        outer.addLayout(self._items)
        outer.addStretch()
        self.setWidget(body)
        body.setAutoFillBackground(False)
        self.viewport().setAutoFillBackground(False)

    def clear(self) -> None:
        clear(self._items)

    def add(self, *widgets: QWidget) -> None:
        for widget in widgets:
            self._items.addWidget(widget)
            widget.show()  # now, so that the scroll position holds

    @contextmanager
    def rebuilding(self) -> Iterator[None]:
        """Empties it. Afterwards the keyboard is on the control of the same name, if it was here."""
        focused = QApplication.focusWidget()
        name = focused.accessibleName() if focused and self.isAncestorOf(focused) else ""
        if name:
            self.setFocus()  # or it would jump to whatever comes next
        old = set(self.findChildren(QWidget))
        self.clear()
        yield
        if name and (same := [w for w in self.findChildren(QWidget) if w not in old and w.accessibleName() == name]):
            QTimer.singleShot(0, same[0], same[0].setFocus)

    def add_heading(self, text: str) -> None:
        self.add(heading(text))

    def add_text(self, text: str, *, muted: bool = False, bold: bool = False) -> None:
        if text:
            self.add(PlainLabel(text, muted=muted, bold=bold, scale=1.15 if bold else 1))

    def add_code(self, text: str) -> None:
        if text:
            self.add(in_card(CodeView(text)))

    def add_buttons(self, *buttons: QPushButton) -> None:
        self.add(strip(*buttons, None))


def heading(text: str) -> PlainLabel:
    label = PlainLabel(text, bold=True, muted=True)
    label.setContentsMargins(0, GAP, 0, 0)
    return label


def action(text: str, do: Callable[[], object]) -> QPushButton:
    made = button(text)
    made.clicked.connect(lambda: do())
    return made


def strip(*widgets: QWidget | None) -> QWidget:
    """Side by side; None is the room that is left."""
    made = QWidget()
    _fill(QHBoxLayout(made), widgets)
    return made


def stack(*widgets: QWidget | None) -> QWidget:
    made = QWidget()
    _fill(QVBoxLayout(made), widgets)
    return made


def in_card(widget: QWidget, margin: int = GAP // 2) -> Card:
    card = Card()
    layout = QVBoxLayout(card)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.addWidget(widget)
    return card


def list_and_detail(items: ItemList, detail: QWidget) -> QHBoxLayout:
    layout = QHBoxLayout()
    layout.setSpacing(GAP + 4)
    layout.addWidget(in_card(items), 6)
    card = in_card(detail, 1)
    layout.addWidget(card, 5)
    card.hide()
    items.chosen.connect(lambda value: card.setVisible(value is not None))
    return layout


def search_box(hint: str, changed: Callable[[], object]) -> QLineEdit:
    box = QLineEdit(placeholderText=hint, clearButtonEnabled=True)
    box.setAccessibleName(hint)
    box.setMinimumHeight(button("").minimumHeight())
    pause = QTimer(box, singleShot=True, interval=_TYPING_PAUSE_MS)
    pause.timeout.connect(changed)
    box.textChanged.connect(lambda: pause.start())
    return box


class Choice(QComboBox):
    def __init__(self, name: str, options: Iterable[tuple[str, object]], picked: Callable[[], object] | None = None):
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumHeight(button("").minimumHeight())
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.offer(options)
        if picked:
            self.activated.connect(lambda _: picked())

    def offer(self, options: Iterable[tuple[str, object]]) -> None:
        kept = self.currentData()
        self.clear()
        for text, value in options:
            self.addItem(visible(one_line(text, 40)), value)
        self.pick(kept)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a page must not change a setting on it

    def pick(self, value: object) -> None:
        self.setCurrentIndex(max(self.findData(value), 0))


def project_name(project: str) -> str:
    return os.path.basename(project) or project


def project_options(projects: Iterable[str], everything: str = "All projects") -> list[tuple[str, object]]:
    return [(everything, ""), *((project_name(project), project) for project in projects)]


def local_time(moment: datetime | str) -> str:
    at = (datetime.fromisoformat(moment) if isinstance(moment, str) else moment).astimezone()
    return f"{at:%H:%M:%S}" if at.date() == datetime.now().date() else f"{at.day} {at:%b %Y, %H:%M}"


def dotted(*parts: str) -> str:
    return "  ·  ".join(filter(None, parts))


def _fill(layout: QBoxLayout, widgets: Iterable[QWidget | None]) -> None:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(GAP)
    for widget in widgets:
        if widget:
            layout.addWidget(widget)
        else:
            layout.addStretch()
