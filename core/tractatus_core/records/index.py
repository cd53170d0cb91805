"""A second SQLite file with all that is derived from the store: full-text indexes and counts.

It has its own writer, so hooks never wait for it, and it needs no migrations: when in doubt it is built again.
"""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import Any

from tractatus_core.errors import TractatusError
from tractatus_core.home import Home

_VERSION = 1
_BATCH = 2_000

_SCHEMA = f"""
PRAGMA journal_mode = WAL;
CREATE TABLE progress (entry_id INTEGER NOT NULL);
INSERT INTO progress VALUES (0);
CREATE VIRTUAL TABLE entry_text USING fts5(words, facets, content='', columnsize=0, detail=column, prefix='2 3');
CREATE TABLE tally (day, project, outcome, service, entries, PRIMARY KEY (day, project, outcome, service));
CREATE TABLE hits (rule_id PRIMARY KEY, entries, last_at);
CREATE TABLE page (id INTEGER PRIMARY KEY, kind, ref, project, stamp, model, vector, UNIQUE (kind, ref));
CREATE VIRTUAL TABLE page_text USING fts5(title, body, tokenize='porter unicode61', prefix='2 3');
PRAGMA user_version = {_VERSION};
"""

# Filters are words of the index too, so that any mix of them with text is one quick look-up.
FACETS = ("project", "outcome", "service", "agent", "rule_id", "session_id")
_FACET_WORDS = " || ' ' || ".join(f"'f{number}x' || hex({name})" for number, name in enumerate(FACETS))
_NEW = "audit.id > :after AND audit.id <= :through AND salt != ''"
_UPDATES = (
    f"""INSERT INTO entry_text (rowid, words, facets)
        SELECT id, tool || ' ' || summary || ' ' || reason, {_FACET_WORDS} FROM store.audit WHERE {_NEW}""",
    f"""INSERT INTO tally SELECT date(at, 'localtime'), project, outcome, service, count(*) FROM store.audit
        WHERE {_NEW} AND event = 'ToolRequested' GROUP BY 1, 2, 3, 4
        ON CONFLICT DO UPDATE SET entries = entries + excluded.entries""",
    f"""INSERT INTO hits SELECT json_extract(finding.value, '$.rule_id'), count(DISTINCT audit.id), max(at)
        FROM store.audit, json_each(detail) AS finding WHERE {_NEW} AND rule_id != '' AND detail LIKE '[{{%' GROUP BY 1
        ON CONFLICT DO UPDATE SET entries = entries + excluded.entries, last_at = excluded.last_at""",
    "UPDATE progress SET entry_id = :through",
)


def facet_word(name: str, value: str) -> str:
    return f"f{FACETS.index(name)}x{value.encode(errors='replace').hex()}"


class Index:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._lock = threading.RLock()
        self._writer: sqlite3.Connection | None = None
        self._through = 0

    def catch_up(self, head_id: int) -> bool:
        """Take in one batch of the log. Returns whether more is left."""
        if self._writer and self._through == head_id:
            return False
        with self.writing() as index:
            through = min(self._through + _BATCH, head_id)
            for statement in _UPDATES if through > self._through else ():
                index.execute(statement, {"after": self._through, "through": through})
            self._through = max(through, self._through)
        return through < head_id

    def query(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        if self._writer is None:
            with self.writing():
                pass
        with self._explained(), closing(sqlite3.connect(self._home.index)) as index:
            return index.execute(sql, parameters).fetchall()

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._explained():
            self._writer = self._writer or self._open()
            with self._writer:
                yield self._writer

    def discard(self) -> None:
        """Also the only sure way to be rid of erased words."""
        with self._lock:
            self.close()
            for path in self._home.folder.glob(f"{self._home.index.name}*"):
                path.unlink()

    def close(self) -> None:
        with self._lock:
            if self._writer:
                self._writer.close()
            self._writer = None

    def _open(self) -> sqlite3.Connection:
        if self._stored_version() != _VERSION:
            self.discard()
            self._home.index.touch(mode=0o600)
            with closing(sqlite3.connect(self._home.index)) as index:
                index.executescript(_SCHEMA)
        index = sqlite3.connect(self._home.index.as_uri(), uri=True, check_same_thread=False)
        index.execute("PRAGMA synchronous = NORMAL")
        index.execute("ATTACH ? AS store", [f"{self._home.database.as_uri()}?mode=ro"])
        (self._through,) = index.execute("SELECT entry_id FROM progress").fetchone()
        return index

    def _stored_version(self) -> int:
        with suppress(sqlite3.Error), closing(sqlite3.connect(self._home.index)) as index:
            return int(index.execute("PRAGMA user_version").fetchone()[0])
        return 0

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            self.discard()
            raise TractatusError(f"The search index failed ({error}).", "It is being built again.") from None
