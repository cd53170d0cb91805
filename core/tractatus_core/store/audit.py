"""The audit log, a hash chain.

A row's digest covers its content and a random salt; its link covers the digest and the link before. So content
can be erased, with its salt, and leave the chain whole. The newest link, the head, is also kept in a file, which
shows when rows were cut off the end.
"""

import hashlib
import json
import os
import secrets
import threading
from collections.abc import Mapping
from typing import Any, NamedTuple

from pydantic import BaseModel
from sqlmodel import col, insert, select

from tractatus_core.clock import Clock
from tractatus_core.home import Home
from tractatus_core.redaction import redact
from tractatus_core.store.database import Database
from tractatus_core.store.tables import AuditEntry, AuditRow

# Invariant: stored digests cover exactly these fields, in this order.
_CONTENT = (
    "event", "outcome", "agent", "session_id", "project", "tool", "summary",
    "service", "rule_id", "reason", "detail", "milliseconds",
)  # fmt: skip
_HEAD_LOST = "head-lost"
_INSERT = insert(AuditRow)


class LoggedEntry(AuditEntry):
    id: int
    at: str


class Integrity(BaseModel):
    intact: bool
    entries: int
    problem: str = ""


class _Head(NamedTuple):
    id: int = 0
    link: str = "0" * 64


class AuditLog:
    def __init__(self, database: Database, home: Home, clock: Clock) -> None:
        self._database = database
        self._clock = clock
        self._lock = threading.Lock()
        self._head_path = home.audit_head
        self._head_path.touch(mode=0o600)

        stored, kept = self._stored_head(), self._kept_head()
        # Going on from the kept head leaves a gap where rows were cut, instead of covering it.
        self._head = kept if kept and kept.id >= stored.id else stored
        if kept is None and stored.id:
            self.record(AuditEntry(event=_HEAD_LOST, outcome="noted", summary=f"{self._head_path} was missing."))

    def record(self, entry: AuditEntry) -> None:
        """Returns once the row is committed. The caller redacts `detail`, while it is still data."""
        row: dict[str, Any] = {name: getattr(entry, name) for name in _CONTENT}
        row.update(summary=redact(entry.summary), reason=redact(entry.reason), salt=secrets.token_hex(8))
        row["digest"] = _digest(row)
        with self._lock:
            row.update(id=self._head.id + 1, at=self._clock.now().isoformat(timespec="milliseconds"))
            row["link"] = _link(self._head.link, row)
            with self._database.writing() as connection:
                connection.execute(_INSERT, row)
            self._head = _Head(row["id"], row["link"])
            # One fixed-size write in place: a crash leaves the old head or the new.
            descriptor = os.open(self._head_path, os.O_WRONLY | os.O_CREAT, 0o600)
            with open(descriptor, "wb", buffering=0) as file:
                file.write(f"{self._head.id:020} {self._head.link}\n".encode())

    def newest(self, limit: int, before: int | None = None) -> list[LoggedEntry]:
        query = select(AuditRow).order_by(col(AuditRow.id).desc()).limit(limit)
        if before is not None:
            query = query.where(AuditRow.id < before)
        with self._database.reading() as connection:
            return [LoggedEntry.model_validate(dict(row)) for row in connection.execute(query).mappings()]

    def verify(self) -> Integrity:
        with self._lock:
            head = self._head
        previous = _Head()
        query = select(AuditRow).where(AuditRow.id <= head.id).order_by(col(AuditRow.id))
        with self._database.reading() as connection:
            for row in map(dict, connection.execute(query).mappings()):
                if problem := _problem(row, previous):
                    return Integrity(intact=False, entries=previous.id, problem=problem)
                previous = _Head(row["id"], row["link"])
        if previous != head:
            problem = f"The log should end with entry {head.id}, but its end was cut off or rewritten."
            return Integrity(intact=False, entries=previous.id, problem=problem)
        return Integrity(intact=True, entries=head.id)

    def _stored_head(self) -> _Head:
        query = select(AuditRow.id, AuditRow.link).order_by(col(AuditRow.id).desc()).limit(1)
        with self._database.reading() as connection:
            return _Head(*connection.execute(query).first() or ())

    def _kept_head(self) -> _Head | None:
        number, _, link = self._head_path.read_text(errors="replace").strip().partition(" ")
        return _Head(int(number), link) if number.isdecimal() else None


def _problem(row: Mapping[str, Any], previous: _Head) -> str:
    if row["id"] != previous.id + 1:
        return f"Entry {previous.id + 1} is missing."
    if row["digest"] != _digest(row) or row["link"] != _link(previous.link, row):
        return f"Entry {row['id']} was altered."
    if row["event"] == _HEAD_LOST:
        return f"The record of the log's end was lost before entry {row['id']}, so entries may be missing there."
    return ""


def _digest(row: Mapping[str, Any]) -> str:
    return hashlib.sha256(json.dumps([row["salt"], *(row[name] for name in _CONTENT)]).encode()).hexdigest()


def _link(previous: str, row: Mapping[str, Any]) -> str:
    return hashlib.sha256(f"{previous} {row['id']} {row['at']} {row['digest']}".encode()).hexdigest()
