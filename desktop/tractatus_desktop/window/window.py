"""The first-run screen, and all that the tray offers for desktops that have no tray."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QScrollArea, QVBoxLayout, QWidget

from tractatus_core.pauses import EVERYTHING, Pause, Resume
from tractatus_core.sessions.pressure import Level
from tractatus_core.text import one_line
from tractatus_desktop import overview
from tractatus_desktop.bridge import Bridge
from tractatus_desktop.gauge import GaugeView, Reading
from tractatus_desktop.widgets import GAP, MARGIN, PlainLabel, button, clear, describe_place
from tractatus_desktop.window.agents import AgentList
from tractatus_desktop.window.rows import Row

_WELCOME = (
    "Write your rules in CLAUDE.md, as you do now, and connect your agent. Tractatus stays silent on ordinary work, "
    "sends the agent back when it breaks a rule, and asks you when the decision is yours."
)


class MainWindow(QWidget):
    question_wanted = Signal(str)
    quit_wanted = Signal()

    def __init__(self, bridge: Bridge, program: Path) -> None:
        super().__init__()
        self.setWindowTitle("Tractatus")
        self._bridge = bridge
        self._core = bridge.core
        self.agents = AgentList(bridge, program)
        self._headline = PlainLabel(muted=True)
        self._welcome = PlainLabel(_WELCOME)
        self._activity = QVBoxLayout()
        self._activity.setSpacing(GAP)
        self.pause = button("")
        self.pause.clicked.connect(lambda: self._toggle_pause(EVERYTHING))

        layout = QVBoxLayout(self)
        layout.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
        layout.setSpacing(MARGIN)
        layout.addLayout(self._header())
        layout.addWidget(self._body())
        line = self.fontMetrics().height()
        self.resize(line * 38, line * 34)
        bridge.changed.connect(self._refresh)

    def open(self) -> None:
        self._welcome.setVisible(not self.agents.refresh())
        self.showNormal()
        self._refresh()
        self.setFocus()
        self.raise_()
        self.activateWindow()

    def _header(self) -> QHBoxLayout:
        titles = QVBoxLayout()
        titles.setSpacing(0)
        titles.addWidget(PlainLabel("Tractatus", scale=1.5, bold=True))
        titles.addWidget(self._headline)
        leave = button("Quit…")
        leave.clicked.connect(self.quit_wanted)
        header = QHBoxLayout()
        header.setSpacing(GAP)
        header.addWidget(GaugeView(Reading(Level.NORMAL, 25), lines=2.8))
        header.addLayout(titles, stretch=1)
        header.addWidget(self.pause)
        header.addWidget(leave)
        return header

    def _body(self) -> QScrollArea:
        body = QWidget()
        layout = QVBoxLayout(body)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(GAP)
        layout.addWidget(self._welcome)
        layout.addLayout(self._activity)
        layout.addWidget(_heading("Agents"))
        layout.addWidget(self.agents)
        layout.addStretch()
        area = QScrollArea()
        area.setFrameShape(QFrame.Shape.NoFrame)
        area.setWidgetResizable(True)
        area.setWidget(body)
        return area

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        core = self._core
        self._headline.setText(overview.headline(core))
        self.pause.setText("Resume" if core.pauses.get(EVERYTHING) else "Pause")
        clear(self._activity)
        if questions := core.referrals.desk.open_questions():
            self._activity.addWidget(_heading("For you to decide"))
        for question in questions:
            place = describe_place(question.agent, question.worktree, question.branch)
            row = Row(one_line(overview.question_text(question), 80), place)
            row.add_button("Open", partial(self.question_wanted.emit, question.id))
            self._activity.addWidget(row)
        if views := core.sessions.views():
            self._activity.addWidget(_heading("Sessions"))
        for view in views:
            row = Row(overview.session_place(view), overview.pressure_text(view), overview.session_reading(core, view))
            row.add_button("Resume" if core.pauses.get(view.id) else "Pause", partial(self._toggle_pause, view.id))
            self._activity.addWidget(row)

    def _toggle_pause(self, session_id: str) -> None:
        is_paused = self._core.pauses.get(session_id)
        self._bridge.apply(Resume(session_id=session_id) if is_paused else Pause(session_id=session_id))


def _heading(text: str) -> PlainLabel:
    label = PlainLabel(text, bold=True, muted=True)
    label.setContentsMargins(0, GAP, 0, 0)
    return label
