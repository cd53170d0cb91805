"""One session's gauge, factors and history."""

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout

from tractatus_core.sessions.changes import HandOff
from tractatus_core.sessions.pressure import starting_scores
from tractatus_core.sessions.session import SessionView
from tractatus_desktop import overview
from tractatus_desktop.bridge import Bridge
from tractatus_desktop.gauge import GaugeView, Reading
from tractatus_desktop.pressure.charts import FactorBars, HistoryChart
from tractatus_desktop.widgets import GAP, Card, PlainLabel, button

_MOST_SUBAGENTS_NAMED = 5


class SessionCard(Card):
    def __init__(self, bridge: Bridge, session_id: str) -> None:
        super().__init__()
        self._core = bridge.core
        self._gauge = GaugeView(Reading(), lines=2.6)
        self.level = PlainLabel(bold=True, scale=1.1)
        self._place = PlainLabel(muted=True)
        self.notes = PlainLabel(muted=True, scale=0.9)
        self.factors = FactorBars()
        self.history = HistoryChart()
        self.hand_off = button("Handoff")
        self.hand_off.setToolTip("Write down where this session stands, for the next one")
        self.hand_off.clicked.connect(lambda: bridge.apply(HandOff(session_id=session_id)))

        titles = QVBoxLayout()
        titles.setSpacing(0)
        titles.addWidget(self.level)
        titles.addWidget(self._place)
        header = QHBoxLayout()
        header.setSpacing(GAP + 2)
        header.addWidget(self._gauge)
        header.addLayout(titles, stretch=1)
        header.addWidget(self.hand_off)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(*[GAP + 6] * 4)
        layout.setSpacing(GAP)
        layout.addLayout(header)
        for part in (self.factors, self.history, self.notes):
            layout.addWidget(part)

    def show_view(self, view: SessionView) -> None:
        self._gauge.show_reading(overview.session_reading(self._core, view))
        self.level.setText(overview.pressure_text(view))
        self._place.setText(overview.session_place(view))
        self.factors.show_pressure(view.pressure)
        thresholds = self._core.sessions.tuning.of(view.worktree, view.project).pressure
        self.history.show_samples(view.samples, starting_scores(thresholds))
        self.history.setVisible(len(view.samples) > 1)
        self.notes.setText(_notes(view))
        self.notes.setVisible(bool(self.notes.text()))


def _notes(view: SessionView) -> str:
    pressure, notes = view.pressure, []
    if pressure.near_compaction:
        notes.append(f"Raised because the context is {pressure.fullness}% of the way to compaction.")
    if pressure.assumed:
        notes.append(f"Compaction at {pressure.compacts_at // 1000}k tokens is assumed.")
    worst_first = sorted(view.subagents, key=lambda subagent: -subagent.pressure.score)
    notes += [f"Subagent {one.id[-6:]}: {one.pressure}" for one in worst_first[:_MOST_SUBAGENTS_NAMED]]
    return "\n".join(notes)
