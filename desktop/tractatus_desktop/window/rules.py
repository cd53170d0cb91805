"""Every project's rules, and a review of those that look stale or said twice."""

from functools import partial

from pydantic import TypeAdapter

from tractatus_core.all_changes import AnyChange
from tractatus_core.records.activity import Hits
from tractatus_core.rules.lint import Lint, lint
from tractatus_core.rules.rule import Rule
from tractatus_desktop.bridge import Bridge
from tractatus_desktop.window.colours import AMBER, BLUE, GREEN, GREY
from tractatus_desktop.window.items import Item, ItemList, paged
from tractatus_desktop.window.panels import (
    Choice,
    action,
    dotted,
    list_and_detail,
    project_name,
    project_options,
    search_box,
    strip,
)
from tractatus_desktop.window.rule_detail import RuleDetail, count_hits
from tractatus_desktop.window.rule_editor import RuleEditor
from tractatus_desktop.window.view import View

_ALL, _REVIEW = "All rules", "Review"
_COLOURS = {"Enforced": GREEN, "Logged only": BLUE, "Reminder": GREY, "Retired": GREY}
_NO_RULES = "No rules yet.\nThose in a project's CLAUDE.md or AGENTS.md appear here once an agent has worked there."


class RulesView(View):
    title = "Rules"

    def __init__(self, bridge: Bridge) -> None:
        super().__init__(bridge)
        self.words = search_box("Filter by words", self.refresh)
        self.project = Choice("Project", project_options(()), self.refresh)
        self.standing = Choice("Show", [(word, word) for word in (_ALL, *_COLOURS, _REVIEW)], self.refresh)
        self.rules = ItemList("Rules")
        self.detail = RuleDetail(self)
        self.rules.chosen.connect(self._show_detail)
        new = action("New rule…", lambda: RuleEditor.open_new(self, project=self.project.currentData()))
        self.body.addWidget(strip(self.words, self.project, self.standing, new))
        self.body.addLayout(list_and_detail(self.rules, self.detail), 1)
        self._hits: dict[str, Hits] = {}
        self._pinned = ""

    def select(self, rule_id: str) -> None:
        """Put a rule first, whatever the filters were."""
        self.words.blockSignals(True)
        self.words.clear()
        self.words.blockSignals(False)
        self.project.pick("")
        self.standing.pick(_ALL)
        self._pinned = rule_id
        self.rules.prefer(rule_id)
        self.refresh()

    def refresh(self) -> None:
        words, project, standing = (
            self.words.text().lower().split(),
            self.project.currentData(),
            self.standing.currentData(),
        )
        self.project.offer(project_options(self.core.rules.projects()))
        if standing == _REVIEW:
            self.rules.show_items(
                paged(partial(self._review, project)), "Nothing looks stale, doubled or contradictory."
            )
        else:
            is_filtered = words or project or standing != _ALL
            items = partial(self._items, words, project, standing)
            self.rules.show_items(paged(items), "No rule matches." if is_filtered else _NO_RULES)

    def _items(self, words: list[str], project: str, standing: str) -> list[Item]:
        self._hits = self.core.records.activity.hits()
        rules = self.core.rules.known(project) if project else self.core.rules.everywhere()
        matching = [rule for rule in rules if all(word in f"{rule.text} {rule.source}".lower() for word in words)]
        items = [item for item in map(self._item, matching) if standing in (_ALL, item.badge)]
        return sorted(items, key=lambda item: (item.key != self._pinned, not item.value.enforced))

    def _item(self, rule: Rule) -> Item:
        if not rule.is_live:
            standing = "Retired"
        else:
            standing = "Reminder" if not rule.enforced else "Logged only" if rule.observed else "Enforced"
        hits = self._hits.get(rule.id)
        fired = count_hits(hits) if hits else ""
        note = dotted(project_name(rule.project) or "every project", rule.source, fired)
        return Item(rule.id, rule.text, note, rule, standing, _COLOURS[standing])

    def _review(self, project: str) -> list[Item]:
        found = [
            (each, one)
            for each in ([project] if project else self.core.rules.projects())
            for one in lint(self.core, each)
        ]
        return [
            Item(one.message, one.message, project_name(each), one, one.kind.replace("_", " ").capitalize(), AMBER)
            for each, one in found
        ]

    def _show_detail(self, found: Rule | Lint | None) -> None:
        if isinstance(found, Rule):
            self.detail.show_rule(found, self._hits.get(found.id))
            return
        self.detail.clear()
        if found:
            self.detail.add_text(found.message)
            self.detail.add_text(found.proposal, muted=True)
            buttons = [action(f"Open {rule_id}", partial(self.select, rule_id)) for rule_id in found.rule_ids[:2]]
            if found.change:
                buttons.insert(
                    0, action("Merge", partial(self.apply, TypeAdapter(AnyChange).validate_python(found.change)))
                )
            self.detail.add_buttons(*buttons)
