"""Every live session's pressure: a widget to embed, and the small window that the tray opens."""

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import QCursor, QGuiApplication, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QScrollArea, QVBoxLayout, QWidget

from tractatus_desktop import overview
from tractatus_desktop.bridge import Bridge
from tractatus_desktop.pressure.card import SessionCard
from tractatus_desktop.widgets import GAP, PlainLabel, button

_WIDTH_IN_LINES = 29
_MOST_OF_THE_SCREEN = 0.85


class PressurePanel(QWidget):
    """Keeps itself up to date while it is visible. It does not scroll by itself."""

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self.cards: dict[str, SessionCard] = {}
        self._empty = PlainLabel("Each agent session appears here as soon as it starts.", muted=True)
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(GAP)
        self._layout.addWidget(self._empty)
        self._layout.addStretch()
        bridge.changed.connect(self._refresh_if_visible)

    def refresh(self) -> None:
        views = {view.id: view for view in self._bridge.core.sessions.views()}
        for ended in self.cards.keys() - views.keys():
            card = self.cards.pop(ended)
            card.hide()
            card.deleteLater()
        for view in views.values():
            if view.id not in self.cards:
                self.cards[view.id] = SessionCard(self._bridge, view.id)
                self._layout.insertWidget(self._layout.count() - 1, self.cards[view.id])
                self.cards[view.id].show()
            self.cards[view.id].show_view(view)
        self._empty.setVisible(not views)

    def showEvent(self, _event: QShowEvent) -> None:
        self.refresh()

    def _refresh_if_visible(self) -> None:
        if self.isVisible():
            self.refresh()


class PressureWindow(QWidget):
    window_wanted = Signal()

    def __init__(self, bridge: Bridge) -> None:
        super().__init__(None, Qt.WindowType.Tool)
        self.setWindowTitle("Tractatus: pressure")
        self.setAttribute(Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow)
        self._core = bridge.core
        self.sessions = PressurePanel(bridge)
        self._headline = PlainLabel(bold=True)
        self._more = button("Open Tractatus")
        self._more.clicked.connect(self.hide)
        self._more.clicked.connect(self.window_wanted)
        QShortcut(QKeySequence.StandardKey.Cancel, self).activated.connect(self.hide)

        header = QHBoxLayout()
        header.addWidget(self._headline, stretch=1)
        header.addWidget(self._more)
        area = QScrollArea()
        area.setFrameShape(QFrame.Shape.NoFrame)
        area.setWidgetResizable(True)
        area.setWidget(self.sessions)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(*[GAP + 4] * 4)
        layout.setSpacing(GAP)
        layout.addLayout(header)
        layout.addWidget(area)
        bridge.changed.connect(self._refresh)

    def toggle(self, icon: QRect) -> None:
        if self.isVisible():
            self.hide()
        else:
            self.open(icon)

    def open(self, icon: QRect) -> None:
        """Beside the tray icon; beside the pointer where the desktop does not say where that is."""
        anchor = icon.center() if icon.isValid() else QCursor.pos()
        room = (QGuiApplication.screenAt(anchor) or self.screen()).availableGeometry()
        self._refresh()
        self.sessions.refresh()
        width, margin = self.fontMetrics().height() * _WIDTH_IN_LINES, GAP + 4
        wanted = self.sessions.heightForWidth(width - 2 * margin) + self._more.minimumHeight() + 2 * (margin + GAP)
        self.resize(width, min(wanted, round(room.height() * _MOST_OF_THE_SCREEN)))
        title_bar = 2 * self.fontMetrics().height()
        x = max(min(anchor.x() - width // 2, room.right() - width - GAP), room.left())
        y = max(min(anchor.y() + title_bar, room.bottom() - self.height() - title_bar), room.top())
        self.move(QPoint(x, y))
        self.show()
        self.setFocus()
        self.raise_()
        self.activateWindow()

    def _refresh(self) -> None:
        self._headline.setText(overview.headline(self._core))
