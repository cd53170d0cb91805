"""A log entry as a row, and in full with the way to fix a wrong one."""

import json
from functools import partial
from typing import Any

from tractatus_core.rules.changes import EditRule, RetireRule
from tractatus_core.setting_changes import ChangeSetting
from tractatus_core.store.audit import LoggedEntry
from tractatus_desktop.widgets import GAP, PlainLabel, describe_place
from tractatus_desktop.window.colours import GREY, OUTCOMES
from tractatus_desktop.window.items import Item
from tractatus_desktop.window.panels import Column, action, dotted, local_time, project_name
from tractatus_desktop.window.rule_editor import RuleEditor
from tractatus_desktop.window.view import View


def entry_item(entry: LoggedEntry) -> Item:
    word, colour = OUTCOMES.get(entry.outcome, (entry.outcome.capitalize(), GREY))
    note = dotted(local_time(entry.at), project_name(entry.project), entry.tool, entry.service)
    return Item(("entry", entry.id), entry.summary or entry.tool or entry.reason, note, entry, word, colour)


class EntryDetail(Column):
    def __init__(self, view: View) -> None:
        super().__init__("Details", 2 * GAP)
        self._view = view

    def show_entry(self, entry: LoggedEntry | None, *, fixing: bool = False) -> None:
        self.clear()
        if entry is None:
            return
        self.add_text(entry_item(entry).badge, bold=True)
        self.add_text(dotted(local_time(entry.at), describe_place(entry.agent, entry.project, "")), muted=True)
        self.add_code(entry.summary)
        detail = json.loads(entry.detail or "[]")
        if entry.event == "change":
            for moment in ("before", "after"):
                if detail.get(moment) is not None:
                    self.add_heading(moment.capitalize())
                    self.add_code(json.dumps(detail[moment], indent=1, ensure_ascii=False))
        if not entry.agent:
            return
        self.add_heading("Why")
        self.add_text(entry.reason or "No rule or boundary had anything to say.")
        by = f"Found by the {entry.service} service" if entry.service else "Judged"
        self.add_text(f"{by} in {entry.milliseconds:.1f} ms.", muted=True)
        if not fixing:
            self.add_buttons(action("This was wrong…", partial(self._fix, entry)))
            return
        for finding in {finding["rule_id"]: finding for finding in detail}.values():
            self._add_fixes(finding)
        if not detail:
            self.add_heading("To stop it next time")
            suggestion = f"Never run `{entry.summary}`." if entry.tool == "Bash" else ""
            write = partial(RuleEditor.open_new, self._view, suggestion, entry.project)
            self.add_buttons(action("Write a rule…", write))

    def _fix(self, entry: LoggedEntry) -> None:
        self.show_entry(entry, fixing=True)
        self.setFocus()

    def _add_fixes(self, finding: dict[str, Any]) -> None:
        view, rule_id, service = self._view, finding["rule_id"], finding["service"]
        self.add_heading(f"To change {finding['source']}")
        self.add(PlainLabel(f"“{finding['statement']}”"))
        if service == "validator":
            self.add_buttons(
                action("Open the rule", partial(view.rule_wanted.emit, rule_id)),
                action("Only log it", partial(view.apply, EditRule(rule_id=rule_id, observed=True))),
                action("Retire it", partial(view.apply, RetireRule(rule_id=rule_id))),
            )
        elif service == "boundaries":
            self.add_buttons(action("Open the boundary settings", partial(view.settings_wanted.emit, "Boundaries")))
        elif service in type(view.core.basics.settings.current.sessions.services).model_fields:
            switch_off = ChangeSetting(name=f"sessions.services.{service}", value=False)
            self.add_buttons(
                action("Open the thresholds", partial(view.settings_wanted.emit, "Sessions")),
                action(f"Turn the {service} service off", partial(view.apply, switch_off)),
            )
