"""Writing a rule, while seeing what it will do."""

from datetime import timedelta
from typing import Any

from pydantic import ValidationError
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QVBoxLayout

from tractatus_core.authority.change import Applied, Change
from tractatus_core.replay.report import Report
from tractatus_core.rules.changes import AddRule, EditRule
from tractatus_core.rules.explaining import explain
from tractatus_core.rules.rule import LONGEST_RULE, Rule
from tractatus_desktop.widgets import GAP, MARGIN, PlainLabel
from tractatus_desktop.window.loader import Loader
from tractatus_desktop.window.panels import Choice, Column, action, in_card, project_options, search_box, strip
from tractatus_desktop.window.replaying import DEFAULT_DAYS, ReplayBar
from tractatus_desktop.window.view import View

_KEEP, _NEVER = -1, 0
_EXPIRIES = [("Never", _NEVER), ("In a day", 1), ("In a week", 7), ("In 30 days", 30)]


def add_checks(column: Column, rule: Rule) -> None:
    explanation = explain(rule)
    if not rule.checks:
        column.add_heading("A reminder")
    for check in explanation.checks:
        column.add_heading(check.does)
        column.add_code(f"✗ {check.stopped}\n✓ {check.passed}")
    column.add_text(" ".join(explanation.limits))


class RuleEditor(QDialog):
    def __init__(self, view: View, text: str, project: str, rule: Rule | None) -> None:
        super().__init__(view)
        self.setWindowTitle("Edit the rule" if rule else "New rule")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowModality(Qt.WindowModality.WindowModal)
        self._view, self._rule = view, rule
        self._loader = Loader(self)

        self.text = search_box("The rule, in your own words", self._preview)
        self.text.setMaxLength(LONGEST_RULE)
        self.text.setText(text)
        projects = dict.fromkeys(filter(None, [project, *view.core.rules.projects()]))
        self.project = Choice("Project", project_options(projects, "Every project"), self._preview)
        self.project.pick(project)
        self.project.setEnabled(rule is None)
        self.paths = QLineEdit(", ".join(rule.paths) if rule else "", placeholderText="Everywhere; or, say, src/, *.ts")
        self.expiry = Choice("Expires", [("As it is", _KEEP), *_EXPIRIES] if rule else _EXPIRIES)
        self.preview = Column("What it will do", 2 * GAP)
        self.past = PlainLabel(muted=True)
        self._bar = ReplayBar(view.bridge)
        self.save = action("Save", self._save)
        self._lay_out()
        self.finished.connect(self._stop_loading)
        self._preview()

    @classmethod
    def open_new(cls, view: View, text: str = "", project: str = "") -> None:
        cls(view, text, project, None).show()

    @classmethod
    def open_existing(cls, view: View, rule: Rule) -> None:
        cls(view, rule.text, rule.project, rule).show()

    def _lay_out(self) -> None:
        form = QFormLayout()
        form.addRow("&Project", self.project)
        form.addRow("&Only in", self.paths)
        form.addRow("&Expires", self.expiry)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
        layout.setSpacing(GAP + 4)
        layout.addWidget(self.text)
        layout.addWidget(in_card(self.preview, 1), 1)
        layout.addWidget(self._bar)
        layout.addWidget(self.past)
        layout.addLayout(form)
        layout.addWidget(strip(None, action("Cancel", self.reject), self.save))
        line = self.fontMetrics().height()
        self.resize(line * 42, line * 32)
        self.text.setFocus()

    def _preview(self) -> None:
        text, project = self.text.text().strip(), self.project.currentData()
        self.save.setEnabled(bool(text))
        self._bar.cancel()
        self.past.setText("")
        if self._rule and text == self._rule.text:
            self._show_preview(self._rule)
        elif text:
            self._loader.load(lambda: self._view.core.rules.preview(text, project), self._show_preview)
        else:
            self._loader.cancel()
            self.preview.clear()
            self.preview.add_text("As you type, this shows what the rule will stop and what it will pass.", muted=True)

    def _show_preview(self, rule: Rule) -> None:
        self.preview.clear()
        add_checks(self.preview, rule)
        if rule.checks:
            self._bar.run(DEFAULT_DAYS, rule, self._show_past)

    def _show_past(self, report: Report) -> None:
        unsure = sum(stop.uncertain for stop in report.stops)
        self.past.setText(
            report.headline + (f" {unsure} of them depend on files that have since changed." if unsure else "")
        )

    def _save(self) -> None:
        try:
            change = self._change()
        except ValidationError as error:
            self._view.bridge.failed.emit(f"The paths cannot be read: {error.errors()[0]['msg']}.")
        else:
            self._view.bridge.apply(change, self._saved)

    def _change(self) -> Change:
        text, days = self.text.text().strip(), self.expiry.currentData()
        fields: dict[str, Any] = {"paths": tuple(filter(None, map(str.strip, self.paths.text().split(","))))}
        if days not in (_KEEP, _NEVER):
            fields["expires_at"] = self._view.core.basics.clock.now() + timedelta(days=days)
        if self._rule is None:
            return AddRule(text=text, project=self.project.currentData(), **fields)
        # Unchanged words are left alone: in their file, a heading may have given them their meaning.
        new_text = None if text == self._rule.text else text
        return EditRule(rule_id=self._rule.id, text=new_text, never_expires=days == _NEVER, **fields)

    def _saved(self, applied: Applied) -> None:
        self._view.rule_wanted.emit(applied.after["id"])
        self.accept()

    def _stop_loading(self) -> None:
        for loader in self.findChildren(Loader):
            loader.close()
