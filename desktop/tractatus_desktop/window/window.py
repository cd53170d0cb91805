"""The main window: a sidebar and one view at a time."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QListWidgetItem, QStackedWidget, QVBoxLayout, QWidget

from tractatus_core.pauses import EVERYTHING, Pause, Resume
from tractatus_core.sessions.pressure import Level
from tractatus_desktop import overview
from tractatus_desktop.bridge import Bridge
from tractatus_desktop.gauge import GaugeView, Reading
from tractatus_desktop.widgets import GAP, MARGIN, PlainLabel
from tractatus_desktop.window.activity import ActivityView
from tractatus_desktop.window.home import OverviewView
from tractatus_desktop.window.insights import InsightsView
from tractatus_desktop.window.loader import Loader
from tractatus_desktop.window.panels import action, stack, strip
from tractatus_desktop.window.replaying import ReplayView
from tractatus_desktop.window.rules import RulesView
from tractatus_desktop.window.search import SearchView
from tractatus_desktop.window.settings.view import SettingsView
from tractatus_desktop.window.view import View

AnyView = TypeVar("AnyView", bound=View)

_SIDEBAR_STYLE = """
QListWidget { background: transparent; border: none; outline: none; }
QListWidget::item { border-radius: 6px; padding-left: 8px; border: 1px solid transparent; }
QListWidget::item:selected { background: rgba(128, 128, 128, 56); color: palette(text); }
QListWidget::item:selected:focus { border-color: palette(highlight); }
"""


class MainWindow(QWidget):
    question_wanted = Signal(str)
    pressure_wanted = Signal()
    quit_wanted = Signal()

    def __init__(self, bridge: Bridge, program: Path) -> None:
        super().__init__()
        self.setWindowTitle("Tractatus")
        self._bridge = bridge
        # Each view is made when it is first opened.
        self._makers: dict[type[View], Callable[[], View]] = {
            OverviewView: partial(OverviewView, bridge, program),
            **{kind: partial(kind, bridge) for kind in (RulesView, ActivityView, SearchView, InsightsView, ReplayView)},
            SettingsView: partial(SettingsView, bridge, program),
        }
        self._views: dict[type[View], View] = {}
        self._pages = QStackedWidget()
        self._title = PlainLabel(scale=1.5, bold=True)
        self._headline = PlainLabel(muted=True)
        self.sidebar = QListWidget()
        self.pause = action("Pause", self._toggle_pause)
        self._lay_out()
        self._pulse = QTimer(self, interval=1_000)
        self._pulse.timeout.connect(self._follow)
        self.sidebar.currentRowChanged.connect(lambda _: self._display(self._kind))
        for number, kind in enumerate(self._makers, start=1):
            QShortcut(QKeySequence(f"Ctrl+{number}"), self, partial(self.go_to, kind))
        QShortcut(QKeySequence.StandardKey.Find, self, lambda: self.go_to(SearchView).setFocus())
        QShortcut(QKeySequence.StandardKey.Close, self, self.close)

    @property
    def view(self) -> View:
        return self._views[self._kind]

    @property
    def _kind(self) -> type[View]:
        return list(self._makers)[max(self.sidebar.currentRow(), 0)]

    def open(self) -> None:
        self.showNormal()
        self.go_to(self._kind)
        self.sidebar.setFocus()
        self.raise_()
        self.activateWindow()

    def go_to(self, kind: type[AnyView]) -> AnyView:
        if (row := list(self._makers).index(kind)) == self.sidebar.currentRow():
            self._display(kind)
        self.sidebar.setCurrentRow(row)
        view = self._views[kind]
        assert isinstance(view, kind)
        return view

    def stop(self) -> None:
        self.hide()
        for loader in self.findChildren(Loader):
            loader.close()

    def showEvent(self, _event: QShowEvent) -> None:
        self._pulse.start()

    def hideEvent(self, _event: QHideEvent) -> None:
        self._pulse.stop()

    def _lay_out(self) -> None:
        line = self.fontMetrics().height()
        self.sidebar.setAccessibleName("Views")
        self.sidebar.setStyleSheet(_SIDEBAR_STYLE)
        self.sidebar.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for kind in self._makers:
            QListWidgetItem(kind.title, self.sidebar).setSizeHint(QSize(1, round(line * 2.3)))
        brand = strip(GaugeView(Reading(Level.NORMAL, 25), lines=1.8), PlainLabel("Tractatus", scale=1.2, bold=True))
        brand.setContentsMargins(GAP // 2, 0, 0, GAP)
        side = stack(brand, self.sidebar, self._headline, strip(self.pause, action("Quit…", self.quit_wanted.emit)))
        side.setFixedWidth(line * 12)
        main = QVBoxLayout()
        main.setSpacing(GAP + 4)
        main.addWidget(self._title)
        main.addWidget(self._pages, 1)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(GAP + 4, MARGIN, MARGIN, MARGIN)
        layout.setSpacing(MARGIN + GAP)
        layout.addWidget(side)
        layout.addLayout(main, 1)
        self.resize(QSize(line * 72, line * 46).boundedTo(self.screen().availableSize()))

    def _display(self, kind: type[View]) -> None:
        if kind not in self._views:
            self._views[kind] = view = self._makers[kind]()
            view.question_wanted.connect(self.question_wanted)
            view.pressure_wanted.connect(self.pressure_wanted)
            view.rule_wanted.connect(lambda rule_id: self.go_to(RulesView).select(rule_id))
            view.settings_wanted.connect(lambda tab: self.go_to(SettingsView).select(tab))
            view.replay_wanted.connect(lambda: self.go_to(ReplayView).start())
            self._pages.addWidget(view)
        self._title.setText(kind.title)
        self._pages.setCurrentWidget(self._views[kind])
        self._views[kind].refresh()
        self._show_state()

    def _follow(self) -> None:
        self._show_state()
        if not self.view.is_loading():
            self.view.follow()

    def _show_state(self) -> None:
        self._headline.setText(overview.headline(self._bridge.core))
        self.pause.setText("Resume" if self._bridge.core.pauses.get(EVERYTHING) else "Pause")

    def _toggle_pause(self) -> None:
        self._bridge.apply(Resume() if self._bridge.core.pauses.get(EVERYTHING) else Pause(), lambda _: self._follow())
