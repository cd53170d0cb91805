"""Past sessions, run through today's rules."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar

from tractatus_core.replay.replay import Replay
from tractatus_core.replay.report import Report, RuleTally, Stop
from tractatus_core.rules.changes import EditRule
from tractatus_core.rules.rule import Rule
from tractatus_desktop.bridge import Bridge
from tractatus_desktop.widgets import GAP, PlainLabel, describe_place
from tractatus_desktop.window.colours import AMBER, GREY, RED
from tractatus_desktop.window.items import Item, ItemList, paged
from tractatus_desktop.window.loader import Loader
from tractatus_desktop.window.panels import (
    Choice,
    Column,
    action,
    dotted,
    list_and_detail,
    local_time,
    project_name,
    strip,
)
from tractatus_desktop.window.view import View
from tractatus_localapi.past_transcripts import past_transcripts

DEFAULT_DAYS = 30
_STEPS = 1000
_INVITATION = (
    "See what today's rules would have stopped in your past sessions.\nNothing is recorded, and nothing is run."
)


class ReplayBar(QProgressBar):
    """Runs a replay, and is visible while it does."""

    _advanced = Signal(int)

    def __init__(self, bridge: Bridge) -> None:
        super().__init__(maximum=_STEPS, textVisible=False)
        self.hide()
        self.setAccessibleName("Progress of the replay")
        self.setMaximumHeight(GAP)
        self._core = bridge.core
        self._loader = Loader(self)
        self._loader.failed.connect(bridge.failed)
        self._loader.failed.connect(self.hide)
        self._advanced.connect(self.setValue)

    def run(self, days: int, only: Rule | None, then: Callable[[Report], object]) -> None:
        def read() -> Report:
            for progress in Replay(self._core, days, only).run(past_transcripts(self._core.basics.home.user_home)):
                if not self._loader.is_wanted():
                    break
                self._advanced.emit(round(progress.done * _STEPS))
            return progress.report

        def show(report: Report) -> None:
            self.hide()
            then(report)

        self.setValue(0)
        self.show()
        self._loader.load(read, show)

    def cancel(self) -> None:
        self._loader.cancel()
        self.hide()


class ReplayView(View):
    title = "Replay"

    def __init__(self, bridge: Bridge) -> None:
        super().__init__(bridge)
        self.days = Choice("How far back", [(f"Last {days} days", days) for days in (7, DEFAULT_DAYS, 90, 365)])
        self.days.pick(DEFAULT_DAYS)
        self.headline = PlainLabel(bold=True)
        self._bar = ReplayBar(bridge)
        self.stops = ItemList("Calls that would have been stopped")
        self.detail = Column("Details", 2 * GAP)
        self.stops.chosen.connect(self._show_detail)
        self.stops.show_items(paged(tuple), _INVITATION)
        self.body.addWidget(strip(self.days, action("Replay", self.start), None))
        self.body.addWidget(self._bar)
        self.body.addWidget(self.headline)
        self.body.addLayout(list_and_detail(self.stops, self.detail), 1)
        self.headline.hide()

    def refresh(self) -> None:
        pass  # a replay takes a while, so only the button starts one

    def start(self) -> None:
        self._bar.run(self.days.currentData(), None, self._show)

    def _show(self, report: Report) -> None:
        skipped = (
            f" {report.skipped:,} more were left out, mostly because their folder is gone." if report.skipped else ""
        )
        self.headline.setText(report.headline + skipped)
        self.headline.show()
        items = [*(_tally_item(tally) for tally in report.rules if tally.unfollowed), *map(_stop_item, report.stops)]
        self.stops.show_items(paged(lambda: items), "Nothing would have been stopped.")

    def _show_detail(self, found: Stop | RuleTally | None) -> None:
        self.detail.clear()
        if isinstance(found, Stop):
            self.detail.add_text(
                dotted(local_time(found.at), describe_place(found.agent, found.project, "")), muted=True
            )
            self.detail.add_code(found.summary)
            self.detail.add_text(found.reason)
            self.detail.add_text(
                "This depends on files that have since changed." if found.uncertain else "", muted=True
            )
        elif found:
            self.detail.add_text(found.statement, bold=True)
            self.detail.add_text(_tally_item(found).note, muted=True)
            self.detail.add_text("Your team does not seem to follow this rule. Enforcing it would interrupt you often.")
            self.detail.add_buttons(
                action("Only log it", partial(self._observe, found)),
                action("Open the rule", partial(self.rule_wanted.emit, found.rule_id)),
            )

    def _observe(self, tally: RuleTally) -> None:
        self.bridge.apply(EditRule(rule_id=tally.rule_id, observed=True), lambda _: self.start())


def _tally_item(tally: RuleTally) -> Item:
    note = dotted(tally.source, f"broken {tally.stops} times in {tally.sessions} sessions")
    return Item(tally.rule_id, tally.statement, note, tally, "Not followed", AMBER)


def _stop_item(stop: Stop) -> Item:
    note = dotted(local_time(stop.at), project_name(stop.project), stop.tool)
    return Item(id(stop), stop.summary, note, stop, *(("Perhaps", GREY) if stop.uncertain else ("Stopped", RED)))
