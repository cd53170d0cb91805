"""Copying the store, and replacing it. A store that is replaced is set aside, never overwritten."""

import sqlite3
import tempfile
from contextlib import closing
from datetime import datetime
from pathlib import Path

from tractatus_core.errors import BadInput
from tractatus_core.files import write_atomically
from tractatus_core.home import Home
from tractatus_core.store import chain, snapshots

DAMAGED = "damaged"
REPLACED = "replaced"
_DOCUMENT = 'kind, id, "group", project, saved_at, body'


def copy_database(source: Path, target: Path) -> None:
    """A consistent copy in one private file, while the source is in use."""
    target.touch(mode=0o600)
    with closing(open_read_only(source)) as original, closing(sqlite3.connect(target)) as copy:
        original.backup(copy)
        copy.execute("PRAGMA journal_mode = DELETE")


def open_read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)


def check_backup(path: Path, known_revisions: list[str]) -> int:
    """Returns how many log entries it has. Raises unless it is a whole store that this release can open."""
    try:
        with closing(open_read_only(path)) as backup:
            (health,) = backup.execute("PRAGMA quick_check").fetchone()
            (revision,) = backup.execute("SELECT version_num FROM alembic_version").fetchone()
            (entries,) = backup.execute("SELECT count(*) FROM audit").fetchone()
    except (sqlite3.Error, ValueError, TypeError, OSError) as error:
        raise BadInput(f"{path} is not a backup of Tractatus: {error}.") from None
    if health != "ok":
        raise BadInput(f"{path} is damaged: {health}.")
    if revision not in known_revisions:
        raise BadInput(f"{path} was written by a newer Tractatus.", "Upgrade Tractatus first.")
    return int(entries)


def stage_restore(home: Home, backup: Path) -> None:
    """It takes the store's place at the next start, when nothing has the store open."""
    draft = home.staged_database.with_suffix(".draft")
    draft.unlink(missing_ok=True)
    copy_database(backup, draft)
    # Today's approvers stay: an older list could bring back a removed one, or codes that have been used.
    with closing(open_read_only(home.database)) as present, closing(sqlite3.connect(draft)) as staged, staged:
        for row in present.execute(f"SELECT {_DOCUMENT} FROM document WHERE kind = 'authority'"):
            staged.execute(f"REPLACE INTO document ({_DOCUMENT}) VALUES (?, ?, ?, ?, ?, ?)", row)
        # Or a pause that has ended, or a yes that has been used, would hold again.
        staged.execute("DELETE FROM document WHERE kind IN ('pause', 'late-answer')")
    try:
        with closing(sqlite3.connect(draft)) as staged:
            snapshots.unpack(staged, home.snapshots)
        draft.replace(home.staged_database)
    finally:
        draft.unlink(missing_ok=True)


def replace_if_due(home: Home, now: datetime) -> str:
    """Before the store is opened. Returns what was done, for the log."""
    restoring = home.staged_database.exists()
    if not restoring and not home.damage_mark.exists():
        return ""
    home.backups.mkdir(mode=0o700, exist_ok=True)
    aside = Path(tempfile.mkdtemp(dir=home.backups, prefix=f"{REPLACED if restoring else DAMAGED}-{now:%Y-%m-%d}-"))
    for path in [*home.folder.glob(f"{home.database.name}*"), home.audit_head]:
        if path.exists():
            path.rename(aside / path.name)
    for path in home.folder.glob(f"{home.index.name}*"):
        path.unlink()
    home.damage_mark.unlink(missing_ok=True)
    if not restoring:
        return f"The store was damaged. It is kept in {aside}, and a new one was started."
    with closing(open_read_only(home.staged_database)) as staged:
        head = chain.Head(*staged.execute("SELECT id, link FROM audit ORDER BY id DESC LIMIT 1").fetchone() or ())
    write_atomically(home.audit_head, chain.head_text(head))
    home.staged_database.rename(home.database)
    return f"The store was restored from a backup. The one before is kept in {aside}."


def damage_notice(home: Home) -> str:
    """Empty unless a damaged store has been set aside and is still there."""
    folder = next(home.backups.glob(f"{DAMAGED}-*"), None)
    if folder is None:
        return ""
    return (
        "Tractatus's store was damaged, so added rules, precedents and settings are not in force; rules in files are. "
        f"`tractatus data restore` brings back a backup. Move or delete {folder} to end this notice."
    )
