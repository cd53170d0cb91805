"""Shows a handoff that the person has just chosen to make."""

from PySide6.QtGui import QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import QHBoxLayout, QPlainTextEdit, QVBoxLayout, QWidget

from tractatus_core.text import visible
from tractatus_desktop.bridge import Bridge
from tractatus_desktop.widgets import GAP, MARGIN, PlainLabel, button


class HandoffWindow(QWidget):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self.setWindowTitle("Tractatus: handoff")
        self._handoffs = bridge.core.watch.handoffs
        self.text = QPlainTextEdit(readOnly=True)
        self.text.setAccessibleName("The handoff")
        self.copy = button("Copy")
        self.copy.clicked.connect(lambda: QGuiApplication.clipboard().setText(self.text.toPlainText()))
        close = button("Close")
        close.clicked.connect(self.hide)
        QShortcut(QKeySequence.StandardKey.Cancel, self).activated.connect(self.hide)

        buttons = QHBoxLayout()
        buttons.addStretch()
        buttons.addWidget(self.copy)
        buttons.addWidget(close)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
        layout.setSpacing(GAP)
        layout.addWidget(PlainLabel("The handoff is ready", scale=1.3, bold=True))
        layout.addWidget(PlainLabel("The next session on this worktree and branch is given it.", muted=True))
        layout.addWidget(self.text)
        layout.addLayout(buttons)
        line = self.fontMetrics().height()
        self.resize(line * 38, line * 36)
        bridge.changed.connect(self._show_if_wanted)

    def _show_if_wanted(self) -> None:
        if handoff := self._handoffs.to_show:
            self._handoffs.to_show = None
            self.text.setPlainText(visible(handoff.text))
            self.show()
            self.raise_()
