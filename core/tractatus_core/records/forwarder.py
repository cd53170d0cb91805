from pydantic import BaseModel

from tractatus_core.basics import Basics
from tractatus_core.redaction import redact

RETRY_SECONDS = 60
_ID = "otlp"


class _Cursor(BaseModel):
    endpoint: str = ""  # redacted
    entry_id: int = 0


class Forwarder:
    """Hands each entry made since a collector was named to that collector, at least once."""

    def __init__(self, basics: Basics) -> None:
        self._basics = basics
        self._cursors = basics.documents("forwarding", _Cursor)
        self._cursor = self._cursors.get(_ID) or _Cursor()
        self._retry_at = 0.0
        basics.changed.subscribe(self._follow_setting)

    def forward(self) -> None:
        cursor, audit = self._cursor, self._basics.audit
        if not cursor.endpoint or cursor.entry_id == audit.head.id or self._basics.clock.ticks() < self._retry_at:
            return
        from tractatus_core.records.telemetry import send

        page = next(audit.pages_after(cursor.entry_id), [])
        if page and not send(page, self._basics.settings.current.records.otlp_endpoint):
            self._retry_at = self._basics.clock.ticks() + RETRY_SECONDS
        elif page and cursor is self._cursor:
            self._move(cursor.endpoint, page[-1].id)

    def _follow_setting(self) -> None:
        if (endpoint := redact(self._basics.settings.current.records.otlp_endpoint)) != self._cursor.endpoint:
            self._move(endpoint, self._basics.audit.head.id)
            self._retry_at = 0.0

    def _move(self, endpoint: str, entry_id: int) -> None:
        self._cursor = _Cursor(endpoint=endpoint, entry_id=entry_id)
        self._cursors.save(_ID, self._cursor)
