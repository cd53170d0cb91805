"""Search over decisions, deliberations and docs."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from tractatus_core.records.activity import LogFilter
from tractatus_core.records.library import Match
from tractatus_core.store.audit import LoggedEntry
from tractatus_desktop.bridge import Bridge
from tractatus_desktop.widgets import PlainLabel
from tractatus_desktop.window.colours import BLUE, VIOLET
from tractatus_desktop.window.entries import EntryDetail, entry_item
from tractatus_desktop.window.items import Item, ItemList, paged
from tractatus_desktop.window.panels import Choice, action, dotted, list_and_detail, project_name, search_box, strip
from tractatus_desktop.window.view import View

_MOST_OF_A_KIND = 50
_KINDS = [("Everything", ""), ("Decisions", "decision"), ("Deliberations", "deliberation"), ("Docs", "doc")]
_INVITATION = "Search what your agents did, what you decided,\nand your projects' Markdown docs."


class SearchView(View):
    title = "Search"

    def __init__(self, bridge: Bridge) -> None:
        super().__init__(bridge)
        self.words = search_box("Search", self.refresh)
        self.kind = Choice("What to search", _KINDS, self.refresh)
        self.results = ItemList("Results")
        self.detail = EntryDetail(self)
        self._problem = PlainLabel(muted=True)
        self.results.chosen.connect(self._show)
        self.setFocusProxy(self.words)
        self.body.addWidget(strip(self.words, self.kind))
        self.body.addLayout(list_and_detail(self.results, self.detail), 1)
        self.body.addWidget(self._problem)

    def refresh(self) -> None:
        text, kind, records = self.words.text().strip(), self.kind.currentData(), self.core.records

        def read() -> list[Item]:
            # Searching for nothing has the docs read while the person types.
            pages = records.search(text, _MOST_OF_A_KIND, kind or None) if kind != "decision" else []
            wants_entries = text and kind in ("", "decision")
            entries = records.activity.find(LogFilter(text=text), _MOST_OF_A_KIND) if wants_entries else []
            return [*map(_page_item, pages), *map(entry_item, entries)]

        self.results.prefer(None)
        self.results.show_items(paged(read), "Nothing matches." if text else _INVITATION)
        self._problem.setText(records.problem)
        self._problem.setVisible(bool(records.problem))

    def _show(self, found: Match | LoggedEntry | None) -> None:
        if not isinstance(found, Match):
            self.detail.show_entry(found)
            return
        self.detail.clear()
        self.detail.add_text(found.title, bold=True)
        self.detail.add_text(dotted(found.project, "similar in meaning" if found.by_meaning else ""), muted=True)
        self.detail.add_text(found.excerpt)
        if found.kind == "doc":
            self.detail.add_buttons(
                action("Open the file", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(found.ref)))
            )
        else:
            self.load(lambda: self.core.records.library.text_of(found), self.detail.add_text)


def _page_item(match: Match) -> Item:
    note, colour = dotted(project_name(match.project), match.excerpt), BLUE if match.kind == "doc" else VIOLET
    return Item(match.ref, match.title, note, match, match.kind.capitalize(), colour)
