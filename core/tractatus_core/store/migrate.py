"""Bringing a database up to this release's schema."""

from pathlib import Path

from sqlalchemy import Connection, inspect

from tractatus_core.errors import Conflict
from tractatus_core.home import Home
from tractatus_core.store.backups import copy_database

MIGRATIONS = Path(__file__).parent / "migrations"


def known_revisions(migrations: Path = MIGRATIONS) -> list[str]:
    return sorted(path.name.partition("_")[0] for path in (migrations / "versions").glob("*.py"))


def migrate(connection: Connection, home: Home, migrations: Path = MIGRATIONS) -> None:
    known = known_revisions(migrations)
    present = _revision(connection)
    if present == known[-1]:
        return
    if present is not None:
        if present not in known:
            raise Conflict(
                f"{home.database} was written by a newer Tractatus (schema {present}; this one knows {known[-1]}).",
                "Upgrade Tractatus. The file has not been changed.",
            )
        home.backups.mkdir(mode=0o700, exist_ok=True)
        copy_database(home.database, home.backups / f"tractatus-schema-{present}.db")
    _upgrade(connection, migrations)


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def _upgrade(connection: Connection, migrations: Path) -> None:
    from alembic import command, config  # slow to import, and rarely needed

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", str(migrations).replace("%", "%%"))
    # The driver opens no transaction for DDL; without one, a crash would leave half a schema.
    connection.exec_driver_sql("BEGIN IMMEDIATE")
    command.upgrade(settings, "head")
