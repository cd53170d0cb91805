"""The SQLite file: private, in WAL mode, with one writer."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import URL, Connection, event
from sqlalchemy.exc import DBAPIError
from sqlmodel import create_engine

from tractatus_core.errors import DamagedStore, TractatusError
from tractatus_core.home import Home
from tractatus_core.store.migrate import migrate


class Database:
    def __init__(self, home: Home, restart_wanted: threading.Event) -> None:
        home.database.touch(mode=0o600)
        self._home = home
        self._restart_wanted = restart_wanted
        self._engine = create_engine(URL.create("sqlite", database=str(home.database)), max_overflow=-1)
        event.listen(self._engine, "connect", _configure)
        self._write_lock = threading.Lock()
        with self._explained():
            self._writer = self._engine.connect()
        with self.writing() as connection:
            migrate(connection, home)

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction that is committed when the block ends."""
        with self._write_lock, self._explained(), self._writer.begin():
            yield self._writer

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._explained(), self._engine.connect() as connection:
            yield connection

    def checkpoint(self) -> None:
        """Empty the write-ahead file, which still holds what was erased."""
        with self.writing() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        with self._write_lock:
            self._writer.close()
            self._engine.dispose()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            # SQLAlchemy's own message quotes the row, which has no place in a reply or a log file.
            title = f"The store {self._home.database} cannot be used: {error.orig}."
            if not getattr(error.orig, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                raise TractatusError(title) from None
            self._home.damage_mark.touch(mode=0o600)
            self._restart_wanted.set()
            raise DamagedStore(title, "It is being set aside; try again in a moment.") from None


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    connection.execute("PRAGMA journal_mode = WAL")
    # A commit survives the death of the process, without a disk flush on every tool call.
    connection.execute("PRAGMA synchronous = NORMAL")
    connection.execute("PRAGMA secure_delete = ON")
