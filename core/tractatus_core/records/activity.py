"""Finding and counting log entries."""

import re
from datetime import date, datetime

from pydantic import BaseModel

from tractatus_core.records.index import FACETS, Index, facet_word
from tractatus_core.store.audit import AuditLog, LoggedEntry

_MOST_WORDS = 16


class LogFilter(BaseModel):
    """An empty field matches everything."""

    text: str = ""
    project: str = ""
    outcome: str = ""
    service: str = ""
    agent: str = ""
    rule_id: str = ""
    session_id: str = ""


class Tally(BaseModel):
    day: date
    outcome: str
    entries: int


class Hits(BaseModel):
    entries: int
    last_at: datetime


def words_query(text: str) -> str:
    """People's text as an FTS5 query in which nothing is an operator. A short last word may be unfinished."""
    words = re.findall(r"[^\W_]+", text)[:_MOST_WORDS]
    return " AND ".join(f'"{word}"' for word in words) + ("*" if words and len(words[-1]) > 1 else "")


class Activity:
    def __init__(self, audit: AuditLog, index: Index) -> None:
        self._audit = audit
        self._index = index

    def find(self, wanted: LogFilter, limit: int, before: int | None = None) -> list[LoggedEntry]:
        """Newest first. For the next page, pass the last id as `before`."""
        terms = [f"facets: {facet_word(name, value)}" for name in FACETS if (value := getattr(wanted, name))]
        if words := words_query(wanted.text):
            terms.append(f"words: ({words})")
        if not terms:
            return self._audit.newest(limit, before)
        sql = "SELECT rowid FROM entry_text WHERE entry_text MATCH ? AND rowid < ? ORDER BY rowid DESC LIMIT ?"
        rows = self._current().query(sql, [" AND ".join(terms), before or 2**62, limit])
        return self._audit.with_ids([entry_id for (entry_id,) in rows])

    def by_day(self, since: date, project: str = "") -> list[Tally]:
        """Tool calls, by the local day."""
        sql = "SELECT day, outcome, sum(entries) FROM tally WHERE day >= ? AND ? IN ('', project) GROUP BY 1, 2"
        rows = self._current().query(sql, [since.isoformat(), project])
        return [Tally(day=day, outcome=outcome, entries=entries) for day, outcome, entries in rows]

    def hits(self) -> dict[str, Hits]:
        """How often each rule or boundary has fired."""
        rows = self._current().query("SELECT rule_id, entries, last_at FROM hits")
        return {rule_id: Hits(entries=entries, last_at=last_at) for rule_id, entries, last_at in rows}

    def projects(self) -> list[str]:
        """Where agents have worked, the latest first."""
        sql = "SELECT project FROM tally WHERE project != '' GROUP BY 1 ORDER BY max(day) DESC, 1"
        return [project for (project,) in self._current().query(sql)]

    def _current(self) -> Index:
        self._index.catch_up(self._audit.head.id)
        return self._index
