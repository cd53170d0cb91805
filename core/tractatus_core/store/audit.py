"""The audit log. Its newest link, the head, is also kept in a file, which shows when rows were cut off the end."""

import json
import os
import secrets
import threading
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Executable
from sqlalchemy.dialects import sqlite
from sqlmodel import col, delete, func, insert, select, update

from tractatus_core.clock import Clock
from tractatus_core.home import Home
from tractatus_core.redaction import redact
from tractatus_core.store import chain
from tractatus_core.store.chain import Head, Integrity
from tractatus_core.store.database import Database
from tractatus_core.store.tables import AuditEntry, AuditRow

# Compiled once: this runs before every reply.
_INSERT = str(insert(AuditRow).compile(dialect=sqlite.dialect(paramstyle="named")))
_ID = col(AuditRow.id)
_BATCH = 2_000  # rows changed while hooks wait for the writer


class LoggedEntry(AuditEntry):
    id: int
    at: str


class AuditLog:
    def __init__(self, database: Database, home: Home, clock: Clock) -> None:
        self._database = database
        self._clock = clock
        self._lock = threading.Lock()
        self._head_path = home.audit_head
        self._head_path.touch(mode=0o600)

        stored, kept = self._last(), self._kept_head()
        # Going on from the kept head leaves a gap where rows were cut, instead of covering it.
        self.head = kept if kept and kept.id >= stored.id else stored
        if kept is None and stored.id:
            self.record(AuditEntry(event=chain.HEAD_LOST, outcome="noted", summary=f"{self._head_path} was missing."))

    def record(self, entry: AuditEntry, along_with: Executable | None = None) -> None:
        """Returns once the row is committed. The caller redacts `detail`, while it is still data."""
        row: dict[str, Any] = {name: getattr(entry, name) for name in chain.CONTENT}
        row.update(summary=redact(entry.summary), reason=redact(entry.reason), salt=secrets.token_hex(8))
        row["digest"] = chain.digest_of(row)
        with self._lock:
            row.update(id=self.head.id + 1, at=_stamp(self._clock.now()))
            row["link"] = chain.link_of(self.head.link, row)
            with self._database.writing() as connection:
                connection.exec_driver_sql(_INSERT, row)
                if along_with is not None:
                    connection.execute(along_with)
            self.head = Head(row["id"], row["link"])
            descriptor = os.open(self._head_path, os.O_WRONLY | os.O_CREAT, 0o600)
            try:
                os.write(descriptor, chain.head_text(self.head))
            finally:
                os.close(descriptor)

    def newest(self, limit: int, before: int | None = None) -> list[LoggedEntry]:
        return self._entries(_ID.desc(), limit, (before or self.head.id + 1) > _ID)

    def with_ids(self, ids: Sequence[int]) -> list[LoggedEntry]:
        """Newest first."""
        return self._entries(_ID.desc(), len(ids), _ID.in_(ids))

    def pages_after(self, entry_id: int) -> Iterator[list[LoggedEntry]]:
        """Oldest first."""
        while page := self._entries(_ID.asc(), _BATCH, entry_id < _ID):
            yield page
            entry_id = page[-1].id

    def verify(self) -> Integrity:
        with self._database.reading() as connection:
            with self._lock:  # so that the rows and the head are of one moment
                head, rows = self.head, connection.execute(select(AuditRow).order_by(_ID))
            names = list(rows.keys())  # SQLAlchemy's own mappings would take longer than the hashing
            pages = rows.partitions(_BATCH)
            return chain.verify((dict(zip(names, row, strict=True)) for page in pages for row in page), head)

    def erase_project(self, project: str) -> int:
        """Blank the content of a project's entries. Returns how many."""
        with self._database.reading() as connection:
            ids = connection.scalars(select(AuditRow.id).where(AuditRow.project == project)).all()
        for start in range(0, len(ids), _BATCH):
            batch = ids[start : start + _BATCH]
            summary = f"Erased the content of {len(batch)} entries."
            entry = AuditEntry(event=chain.ERASURE, outcome="applied", summary=summary, detail=json.dumps(batch))
            self.record(entry, update(AuditRow).where(_ID.in_(batch)).values(chain.ERASED))
        return len(ids)

    def drop_before(self, moment: datetime) -> bool:
        """Remove the entries older than a moment. Returns whether there were any."""
        with self._database.reading() as connection:
            first = connection.scalar(select(func.min(_ID))) or 1
            kept = connection.scalar(select(AuditRow.id).where(AuditRow.at >= _stamp(moment)).order_by(_ID).limit(1))
        end = kept or self.head.id + 1
        for start in range(first, end, _BATCH):
            last = self._last(min(start + _BATCH, end) > _ID)
            summary = f"Removed the entries up to {last.id}, which were older than {moment:%Y-%m-%d}."
            entry = AuditEntry(event=chain.TRIM, outcome="applied", summary=summary, detail=json.dumps(last))
            self.record(entry, delete(AuditRow).where(last.id >= _ID))
        return first < end

    def _entries(self, order: ColumnElement[int], limit: int, condition: ColumnElement[bool]) -> list[LoggedEntry]:
        query = select(AuditRow).where(condition, col(AuditRow.salt) != "").order_by(order).limit(limit)
        with self._database.reading() as connection:
            return [LoggedEntry.model_validate(dict(row)) for row in connection.execute(query).mappings()]

    def _last(self, *conditions: ColumnElement[bool]) -> Head:
        query = select(AuditRow.id, AuditRow.link).where(*conditions).order_by(_ID.desc()).limit(1)
        with self._database.reading() as connection:
            return Head(*connection.execute(query).first() or ())

    def _kept_head(self) -> Head | None:
        number, _, link = self._head_path.read_text(errors="replace").strip().partition(" ")
        return Head(int(number), link) if number.isdecimal() else None


def _stamp(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds")
