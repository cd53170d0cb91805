"""The tray icon and its menu."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from tractatus_core.pauses import EVERYTHING, Pause, Resume
from tractatus_core.sessions.changes import HandOff
from tractatus_desktop import overview
from tractatus_desktop.bridge import Bridge
from tractatus_desktop.gauge import Reading, gauge_icon
from tractatus_desktop.pressure.handoff import HandoffWindow
from tractatus_desktop.pressure.panel import PressureWindow
from tractatus_desktop.widgets import menu_text

_PAUSES = {"For 15 minutes": 15, "For an hour": 60, "Until I resume": None}
_MOST_QUESTIONS_LISTED = 8


class Tray(QSystemTrayIcon):
    window_wanted = Signal()
    question_wanted = Signal(str)
    deliberation_wanted = Signal()
    quit_wanted = Signal()

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._core = bridge.core
        self.reading: Reading | None = None
        self.panel = PressureWindow(bridge)
        self.panel.window_wanted.connect(self.window_wanted)
        self.handoff = HandoffWindow(bridge)
        self.menu = QMenu()
        self.menu.aboutToShow.connect(self._fill_menu)
        self.setContextMenu(self.menu)
        self.activated.connect(self._clicked)
        bridge.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        if (reading := overview.overall_reading(self._core)) != self.reading:
            self.reading = reading
            self.setIcon(gauge_icon(reading))
        self.setToolTip(f"Tractatus: {overview.headline(self._core)}")
        if not self.menu.isVisible():  # some panels show the menu without announcing it
            self._fill_menu()

    def hide(self) -> None:
        self.panel.hide()
        self.handoff.hide()
        super().hide()

    def _clicked(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason is QSystemTrayIcon.ActivationReason.Trigger:
            self.panel.toggle(self.geometry())

    def _fill_menu(self) -> None:
        menu, core = self.menu, self._core
        for submenu in menu.findChildren(QMenu):
            submenu.deleteLater()
        menu.clear()
        menu.addAction(overview.headline(core)).setEnabled(False)
        if core.referrals.desk.away_since:
            _add(menu, "I am back", core.referrals.desk.touch)
        menu.addSeparator()
        for question in core.referrals.desk.open_questions()[:_MOST_QUESTIONS_LISTED]:
            _add(menu, menu_text(overview.question_text(question)), partial(self.question_wanted.emit, question.id))
        menu.addSeparator()
        for view in core.sessions.views():
            title = f"{menu_text(overview.session_place(view))}  —  {overview.pressure_text(view)}"
            submenu = menu.addMenu(gauge_icon(overview.session_reading(core, view)), title)
            _add(submenu, "Write a handoff", partial(self._bridge.apply, HandOff(session_id=view.id)))
            self._add_pausing(submenu, "this session", view.id)
        menu.addSeparator()
        _add(menu, "Show pressure", lambda: self.panel.open(self.geometry()))
        _add(menu, "Open Tractatus", self.window_wanted.emit)
        _add(menu, "Deliberate…", self.deliberation_wanted.emit)
        self._add_pausing(menu, "everything", EVERYTHING)
        _add(menu, "Quit…", self.quit_wanted.emit)

    def _add_pausing(self, menu: QMenu, subject: str, session_id: str) -> None:
        if self._core.pauses.get(session_id):
            _add(menu, f"Resume {subject}", partial(self._bridge.apply, Resume(session_id=session_id)))
            return
        choices = menu.addMenu(f"Pause {subject}")
        for title, minutes in _PAUSES.items():
            _add(choices, title, partial(self._bridge.apply, Pause(session_id=session_id, minutes=minutes)))


def _add(menu: QMenu, title: str, action: Callable[[], object]) -> None:
    menu.addAction(title).triggered.connect(lambda: action())
