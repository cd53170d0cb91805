"""Typed records, stored as JSON. A new field with a default needs no migration."""

import json
from datetime import datetime
from typing import Generic, TypeVar

from pydantic import BaseModel
from sqlalchemy import ColumnElement, literal_column
from sqlalchemy.dialects.sqlite import insert
from sqlmodel import col, delete, select

from tractatus_core.clock import Clock
from tractatus_core.redaction import PLACES, redact_all
from tractatus_core.store.database import Database
from tractatus_core.store.tables import DocumentRow

Model = TypeVar("Model", bound=BaseModel)

_INSERT = insert(DocumentRow)
_SAVE = _INSERT.on_conflict_do_update(
    index_elements=["kind", "id"],
    set_={name: _INSERT.excluded[name] for name in ("group", "project", "saved_at", "body")},
)
# Fields that must be read back exactly. A change that would put a secret in a check, pack or setting is refused.
_NEVER_REDACTED = PLACES | {"checks", "pack_toml", "accepts", "notify_command", "otlp_endpoint"}


class Documents(Generic[Model]):
    """All records of one kind. Secrets in them are redacted on the way in."""

    def __init__(self, database: Database, clock: Clock, kind: str, model: type[Model]) -> None:
        self._database = database
        self._clock = clock
        self._kind = kind
        self._model = model

    def save(self, id: str, record: Model, *, project: str = "", group: str = "") -> None:
        """`project` says whose data it is; `group` is any key by which `all` should find it quickly."""
        body = json.dumps(redact_all(record.model_dump(mode="json"), _NEVER_REDACTED))
        row = {"kind": self._kind, "id": id, "group": group, "project": project, "body": body}
        with self._database.writing() as connection:
            connection.execute(_SAVE, {**row, "saved_at": self._clock.now().isoformat()})

    def get(self, id: str) -> Model | None:
        return next(iter(self._select(col(DocumentRow.id) == id)), None)

    def all(self, group: str | None = None) -> list[Model]:
        """Oldest first."""
        return self._select() if group is None else self._select(col(DocumentRow.group) == group)

    def remove(self, id: str) -> None:
        self._delete(col(DocumentRow.id) == id)

    def remove_saved_before(self, moment: datetime, *, spared_group: str | None = None) -> int:
        """Returns how many."""
        spared = col(DocumentRow.group).is_not_distinct_from(spared_group)
        return self._delete((col(DocumentRow.saved_at) < moment.isoformat()) & ~spared)

    def _select(self, *conditions: ColumnElement[bool]) -> list[Model]:
        query = select(DocumentRow.body).where(DocumentRow.kind == self._kind, *conditions)
        with self._database.reading() as connection:
            bodies = connection.scalars(query.order_by(literal_column("rowid"))).all()
        return [self._model.model_validate_json(body) for body in bodies]

    def _delete(self, condition: ColumnElement[bool]) -> int:
        with self._database.writing() as connection:
            return connection.execute(
                delete(DocumentRow).where(col(DocumentRow.kind) == self._kind, condition)
            ).rowcount


def remove_project(database: Database, project: str) -> int:
    """Remove a project's records of every kind. Returns how many."""
    with database.writing() as connection:
        return connection.execute(delete(DocumentRow).where(col(DocumentRow.project) == project)).rowcount
