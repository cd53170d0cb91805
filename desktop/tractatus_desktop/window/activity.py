"""Every decision, and why."""

from collections.abc import Sequence

from tractatus_core.records.activity import LogFilter
from tractatus_desktop.bridge import Bridge
from tractatus_desktop.window.colours import OUTCOMES
from tractatus_desktop.window.entries import EntryDetail, entry_item
from tractatus_desktop.window.items import PAGE, Item, ItemList
from tractatus_desktop.window.panels import Choice, list_and_detail, project_options, search_box, strip
from tractatus_desktop.window.view import View

_SERVICES = ("validator", "boundaries", "verifier", "claims", "observer", "pressure", "admin")
_NOTHING_YET = "Nothing has been judged yet.\nOnce an agent is connected, each of its calls appears here."


class ActivityView(View):
    title = "Activity"

    def __init__(self, bridge: Bridge) -> None:
        super().__init__(bridge)
        self.words = search_box("Filter by words", self.refresh)
        outcomes = [("All outcomes", ""), *((word, outcome) for outcome, (word, _) in OUTCOMES.items())]
        self.outcome = Choice("Outcome", outcomes, self.refresh)
        self.service = Choice(
            "Service", [("All services", ""), *((s.capitalize(), s) for s in _SERVICES)], self.refresh
        )
        self.project = Choice("Project", project_options(()), self.refresh)
        self.entries = ItemList("Decisions")
        self.detail = EntryDetail(self)
        self.entries.chosen.connect(self.detail.show_entry)
        self.body.addWidget(strip(self.words, self.outcome, self.service, self.project))
        self.body.addLayout(list_and_detail(self.entries, self.detail), 1)
        self._shown_through = 0

    def refresh(self) -> None:
        wanted = LogFilter(
            text=self.words.text(),
            outcome=self.outcome.currentData(),
            service=self.service.currentData(),
            project=self.project.currentData(),
        )
        activity = self.core.records.activity

        def source(so_far: Sequence[Item]) -> list[Item]:
            return list(map(entry_item, activity.find(wanted, PAGE, so_far[-1].value.id if so_far else None)))

        self._shown_through = self.core.basics.audit.head.id
        self.entries.show_items(source, _NOTHING_YET if wanted == LogFilter() else "No decision matches.")
        if not self.project.view().isVisible():
            self.load(activity.projects, lambda projects: self.project.offer(project_options(projects)))

    def follow(self) -> None:
        # Not while the person reads further down.
        is_at_top = self.entries.currentIndex().row() <= 0 and not self.entries.verticalScrollBar().value()
        if is_at_top and not self.detail.underMouse() and self._shown_through != self.core.basics.audit.head.id:
            self.entries.prefer(None)
            self.refresh()
