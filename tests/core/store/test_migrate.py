import shutil
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlmodel import SQLModel

from tractatus_core.store.migrate import MIGRATIONS, migrate


def with_another_migration(tmp_path, body):
    folder = shutil.copytree(MIGRATIONS, tmp_path / "migrations")
    last = max(path.name[:4] for path in (folder / "versions").glob("*.py"))
    source = f"from alembic import op\nrevision = '9000'\ndown_revision = '{last}'\ndef upgrade():\n    {body}\n"
    (folder / "versions" / "9000_next.py").write_text(source)
    return folder


def tables_in(path):
    with closing(sqlite3.connect(path)) as database:
        return {name for (name,) in database.execute("SELECT name FROM sqlite_master")}


def test_the_migrations_build_the_tables_in_a_private_wal_file(core, home):
    with core.basics.database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), SQLModel.metadata) == []
        assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"
    assert {path.stat().st_mode & 0o777 for path in home.folder.iterdir()} == {0o600}


def test_a_migration_is_preceded_by_a_backup(core, home, tmp_path):
    with core.basics.database.writing() as connection:
        migrate(connection, home, with_another_migration(tmp_path, "op.execute('CREATE TABLE extra (x)')"))
    (backup,) = home.backups.iterdir()
    assert tables_in(home.database) - tables_in(backup) == {"extra"}


def test_a_failed_migration_leaves_the_schema_as_it_was(core, home, tmp_path):
    migrations = with_another_migration(tmp_path, "op.execute('CREATE TABLE extra (x)'); 1 / 0")
    with pytest.raises(ZeroDivisionError), core.basics.database.writing() as connection:
        migrate(connection, home, migrations)
    assert "extra" not in tables_in(home.database)
