"""One rule in full: what it stops, where it comes from, and what has been decided about it."""

from functools import partial

from tractatus_core.deliberation.changes import RevokePrecedent
from tractatus_core.records.activity import Hits
from tractatus_core.rules.changes import EditRule, RestoreRule, RetireRule
from tractatus_core.rules.rule import Rule
from tractatus_desktop.widgets import GAP
from tractatus_desktop.window.panels import Column, action, dotted, local_time, project_name
from tractatus_desktop.window.rows import Row
from tractatus_desktop.window.rule_editor import RuleEditor, add_checks
from tractatus_desktop.window.view import View


def count_hits(hits: Hits) -> str:
    return "1 hit" if hits.entries == 1 else f"{hits.entries:,} hits"


class RuleDetail(Column):
    def __init__(self, view: View) -> None:
        super().__init__("Details", 2 * GAP)
        self._view = view

    def show_rule(self, rule: Rule, hits: Hits | None) -> None:
        self.clear()
        self.add_text(rule.text, bold=True)
        self.add_text(dotted(rule.source, project_name(rule.project) or "every project", rule.id), muted=True)
        self._add_actions(rule)
        add_checks(self, rule)
        self.add_heading("Standing")
        self.add_text(f"{count_hits(hits)}, the last at {local_time(hits.last_at)}." if hits else "It has not fired.")
        if kind := rule.classification:
            labels = (
                kind.quadrant,
                f"{rule.persistence} persistence",
                kind.temporal_scope,
                kind.security_classification,
            )
            self.add_text(dotted(*(label.capitalize() for label in labels)), muted=True)
        self._add_precedents(rule)

    def _add_actions(self, rule: Rule) -> None:
        view = self._view
        undo = partial(view.apply, RestoreRule(rule_id=rule.id))
        if rule.retired:
            self.add_buttons(action("Restore", undo))
            return
        buttons = [action("Edit…", partial(RuleEditor.open_existing, view, rule))]
        if rule.enforced:
            toggle = EditRule(rule_id=rule.id, observed=not rule.observed)
            buttons.append(action("Enforce" if rule.observed else "Only log", partial(view.apply, toggle)))
        buttons.append(action("Retire", partial(view.apply, RetireRule(rule_id=rule.id))))
        if view.core.rules.kept.steps(rule.id):
            buttons.append(action("Undo", undo))
        self.add_buttons(*buttons)

    def _add_precedents(self, rule: Rule) -> None:
        if precedents := self._view.core.referrals.precedents.in_force(rule.id):
            self.add_heading("Exceptions and precedents")
        for precedent in precedents:
            until = f", until {local_time(precedent.expires_at)}" if precedent.expires_at else ""
            row = Row(f"{'Exception' if precedent.is_exception else 'Precedent'}{until}", precedent.text)
            row.add_button("Revoke", partial(self._view.apply, RevokePrecedent(precedent_id=precedent.id)))
            self.add(row)
