"""Charts of the decisions and the rules."""

from bisect import bisect
from collections import Counter
from collections.abc import Callable, Mapping
from itertools import islice

from PySide6.QtWidgets import QGridLayout, QWidget

from tractatus_core.records.insights import Insights, gather
from tractatus_desktop.bridge import Bridge
from tractatus_desktop.widgets import GAP, PlainLabel
from tractatus_desktop.window.charts import Bars, Chart, Columns
from tractatus_desktop.window.colours import BLUE, GREEN, GREY, OUTCOMES
from tractatus_desktop.window.panels import Choice, Column, in_card, project_name, stack, strip
from tractatus_desktop.window.view import View

_MOST_BARS = 8
_INTERRUPTIONS = ("refuse", "ask", "allow")
_COVERAGE = [("enforced", GREEN), ("reminders", GREY)]
_WAITS = {"Under 5 s": 5, "5 to 15 s": 15, "15 to 60 s": 60, "Longer": float("inf")}


class InsightsView(View):
    title = "Insights"

    def __init__(self, bridge: Bridge) -> None:
        super().__init__(bridge)
        self.days = Choice("Span", [(f"Last {days} days", days) for days in (7, 30, 90)], self.refresh)
        self.days.pick(30)
        self._column = Column("Insights")
        self.body.addWidget(strip(self.days, None))
        self.body.addWidget(self._column, 1)

    def refresh(self) -> None:
        days = self.days.currentData()
        self.load(lambda: gather(self.core, days), self._show)

    def _show(self, insights: Insights) -> None:
        total = sum(insights.calls.values(), Counter())
        rate, seconds = insights.override_rate, insights.median_seconds_to_decide
        figures = [
            _figure(f"{total.total():,}", "calls judged"),
            _figure(f"{total['refuse']:,}", "stopped"),
            _figure("–" if rate is None else f"{rate:.0%}", "of your answers overrode"),
            _figure("–" if seconds is None else f"{seconds:.0f} s", "median time to decide"),
        ]
        days = {f"{day.day} {day:%b}": counts for day, counts in insights.calls.items()}
        waits = Counter(bisect(list(_WAITS.values()), seconds) for seconds in insights.seconds_to_decide)
        ports = [
            f"{port}: {', '.join(map(project_name, projects))}" for port, projects in insights.shared_ports.items()
        ]
        charts = [
            _days("Calls a day", days, tuple(OUTCOMES)[:4], "No calls in this span."),
            _days("Interruptions a day", days, _INTERRUPTIONS, "Nothing was interrupted."),
            _coverage("Rules by project", insights.coverage, lambda project: project_name(project) or "Every project"),
            *(_coverage(f"Rules by {name}", groups, str.capitalize) for name, groups in insights.classes.items()),
            _chart(
                Bars("Time to decide", [("answers", BLUE)], {w: [waits[n]] for n, w in enumerate(_WAITS)}),
                "No answers yet.",
            ),
            _titled(
                "Ports pinned by more than one project",
                PlainLabel("\n".join(ports[:_MOST_BARS]) or "None.", muted=not ports),
            ),
        ]
        self._column.clear()
        self._column.add(_grid(figures, 4), _grid(charts, 2))


def _figure(value: str, meaning: str) -> QWidget:
    return in_card(stack(PlainLabel(value, scale=1.7, bold=True), PlainLabel(meaning, muted=True), None), GAP + 4)


def _days(name: str, days: Mapping[str, Counter[str]], outcomes: tuple[str, ...], when_empty: str) -> QWidget:
    series = [(OUTCOMES[outcome][0].lower(), OUTCOMES[outcome][1]) for outcome in outcomes]
    data = {day: [counts[outcome] for outcome in outcomes] for day, counts in days.items()}
    return _chart(Columns(name, series, data), when_empty)


def _coverage(name: str, groups: Mapping[str, Counter[bool]], label: Callable[[str], str]) -> QWidget:
    data: dict[str, list[int]] = {}
    for key, counts in islice(groups.items(), _MOST_BARS):
        data[key if label(key) in data else label(key)] = [counts[True], counts[False]]  # two projects may share a name
    return _chart(Bars(name, _COVERAGE, data), "No rules yet.")


def _chart(chart: Chart, when_empty: str) -> QWidget:
    has_data = any(map(any, chart.data.values()))
    return _titled(chart.accessibleName(), chart if has_data else PlainLabel(when_empty, muted=True))


def _titled(title: str, content: QWidget) -> QWidget:
    return in_card(stack(PlainLabel(title, bold=True), content, None), GAP + 4)


def _grid(cards: list[QWidget], columns: int) -> QWidget:
    made = QWidget()
    grid = QGridLayout(made)
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setSpacing(GAP)
    for number, card in enumerate(cards):
        grid.addWidget(card, *divmod(number, columns))
        grid.setColumnStretch(number % columns, 1)
    return made
