"""What the store holds about rules, mirrored in memory. Sentences are compiled on loading, never stored compiled."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import cached_property
from typing import Literal

from pydantic import BaseModel, ConfigDict

from tractatus_core.basics import Basics
from tractatus_core.errors import Conflict
from tractatus_core.rules.amendment import Amendment
from tractatus_core.rules.classifier import TemporalScope, classify
from tractatus_core.rules.history import History
from tractatus_core.rules.making import typed_rule
from tractatus_core.rules.rule import Rule

SESSION_RULES_KEPT_FOR = timedelta(days=30)  # so long may a conversation be resumed


class Entry(BaseModel):
    """A rule that was added, or said in chat."""

    model_config = ConfigDict(frozen=True)

    id: str
    text: str
    origin: Literal["chat", "added"] = "added"
    project: str = ""  # where it was said
    lasts: TemporalScope = "PROJECT"
    session_id: str = ""
    added_at: datetime
    expires_at: datetime | None = None
    paths: tuple[str, ...] = ()
    provisional: bool = False
    contradicts: tuple[str, ...] = ()
    session_ended: bool = False

    @property
    def is_for_one_session(self) -> bool:
        return self.provisional or bool(self.contradicts) or self.lasts in ("SESSION", "TASK")

    def rule(self) -> Rule:
        source = "the user, in chat" if self.origin == "chat" else "a rule that the user added"
        return typed_rule(
            self.text,
            f"{source} on {self.added_at:%Y-%m-%d}",
            **self.model_dump(
                include={"id", "origin", "added_at", "expires_at", "paths", "provisional", "contradicts"}
            ),
            project="" if self.lasts == "PERMANENT" else self.project,
            session_id=self.session_id if self.is_for_one_session else "",
            classification=classify(self.text).model_copy(update={"temporal_scope": self.lasts}),
        )


class Amendments(BaseModel):
    rule_id: str
    project: str
    steps: tuple[Amendment, ...]


class ProjectRecord(BaseModel):
    project: str
    accepted: frozenset[str] = frozenset()  # digests of the project file's tables
    imported: History = History()

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        return tuple(
            rule for _, rule in self.imported.rules("an imported rule", origin="imported", project=self.project)
        )


class Kept:
    """Each dictionary is replaced, never changed, so that hooks read them without a lock."""

    def __init__(self, basics: Basics) -> None:
        self._basics = basics
        self._entries = basics.documents("rule_entry", Entry)
        self._amendments = basics.documents("rule_amendments", Amendments)
        self._projects = basics.documents("rule_project", ProjectRecord)
        self._lock = threading.RLock()
        self.version = 0  # grows with every change
        self.entries = {entry.id: entry for entry in self._entries.all()}
        self.rules = {entry.id: entry.rule() for entry in self.entries.values()}
        self.amendments = {record.rule_id: record for record in self._amendments.all()}
        self.projects = {record.project: record for record in self._projects.all()}
        oldest = self._basics.clock.now() - SESSION_RULES_KEPT_FOR
        for entry in self.entries.values():
            if entry.is_for_one_session and entry.added_at < oldest:
                self.remove(entry.id)

    def save(self, entry: Entry) -> None:
        rule = entry.rule()
        with self._changing():
            self._entries.save(entry.id, entry, project=entry.project)
            self.entries, self.rules = self.entries | {entry.id: entry}, self.rules | {entry.id: rule}

    def update(self, rule_id: str, **fields: object) -> None:
        with self._lock:
            if rule_id in self.entries:
                self.save(self.entries[rule_id].model_copy(update=fields))

    def remove(self, rule_id: str) -> None:
        with self._changing():
            self._entries.remove(rule_id)
            self.entries = {key: entry for key, entry in self.entries.items() if key != rule_id}
            self.rules = {key: rule for key, rule in self.rules.items() if key != rule_id}
            self.clear_amendments(rule_id)

    def of_session(self, session_id: str) -> list[Entry]:
        return [entry for entry in self.entries.values() if entry.session_id == session_id and entry.is_for_one_session]

    def steps(self, rule_id: str) -> tuple[Amendment, ...]:
        record = self.amendments.get(rule_id)
        return record.steps if record else ()

    def amended(self, rule: Rule) -> Rule:
        """The rule as it stands now."""
        for step in self.steps(rule.id):
            rule = step.applied_to(rule)
        is_over = rule.expires_at and rule.expires_at <= self._basics.clock.now()
        return rule.model_copy(update={"expired": True}) if is_over else rule

    def amend(self, rule: Rule, amendment: Amendment) -> None:
        with self._lock:
            self._set_steps(rule.id, rule.project, (*self.steps(rule.id), amendment))

    def undo(self, rule: Rule) -> None:
        with self._lock:
            if not self.steps(rule.id):
                raise Conflict(f"The rule {rule.id} has no change to undo.")
            self._set_steps(rule.id, rule.project, self.steps(rule.id)[:-1])

    def clear_amendments(self, rule_id: str) -> None:
        if rule_id in self.amendments:
            self._set_steps(rule_id, "", ())

    def project(self, project: str) -> ProjectRecord:
        return self.projects.get(project) or ProjectRecord(project=project)

    def update_project(
        self, project: str, *, accepted: frozenset[str] = frozenset(), more: History | None = None
    ) -> None:
        """One record, and so one transaction: an import is whole or absent."""
        with self._changing():
            old = self.project(project)
            imported = old.imported.merged_with(more) if more else old.imported
            record = ProjectRecord(project=project, accepted=old.accepted | accepted, imported=imported)
            self._projects.save(project, record, project=project)
            self.projects = self.projects | {project: self._projects.get(project) or record}  # as redacted

    def _set_steps(self, rule_id: str, project: str, steps: tuple[Amendment, ...]) -> None:
        with self._changing():
            if steps:
                record = Amendments(rule_id=rule_id, project=project, steps=steps)
                self._amendments.save(rule_id, record, project=project)
                self.amendments = self.amendments | {rule_id: record}
            else:
                self._amendments.remove(rule_id)
                self.amendments = {key: record for key, record in self.amendments.items() if key != rule_id}

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            finally:
                self.version += 1
