from collections.abc import Callable

from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from tractatus_desktop.gauge import GaugeView, Reading
from tractatus_desktop.widgets import GAP, Card, PlainLabel, button


class Row(Card):
    """A title, a line about it, and what can be done with it."""

    def __init__(self, title: str, note: str, reading: Reading | None = None, *, indented: bool = False) -> None:
        super().__init__()
        self.title, self.note = PlainLabel(title, bold=True), PlainLabel(note, muted=True)
        texts = QVBoxLayout()
        texts.setSpacing(2)
        texts.addWidget(self.title)
        if note:
            texts.addWidget(self.note)
        self._layout = QHBoxLayout(self)
        self._layout.setContentsMargins(4 * GAP if indented else GAP + 4, GAP, GAP + 4, GAP)
        self._layout.setSpacing(GAP + 4)
        if reading:
            self._layout.addWidget(GaugeView(reading, lines=2.2))
        self._layout.addLayout(texts, stretch=1)

    def add_control(self, control: QWidget) -> None:
        control.setAccessibleName(self.title.text())
        self._layout.addWidget(control)

    def add_button(self, text: str, action: Callable[[], object]) -> QPushButton:
        made = button(text)
        made.setAccessibleName(f"{text}: {self.title.text()}")
        made.clicked.connect(lambda: action())
        self._layout.addWidget(made)
        return made
