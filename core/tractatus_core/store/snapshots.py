"""Carrying the file backups of "Back up first" inside a copy of the store, so that a backup stays one file."""

import os
import sqlite3
import stat
import tempfile
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path

from tractatus_core.errors import BadInput, TractatusError

MANIFEST = "manifest.json"  # written last, so a snapshot that has one is whole
_PIECE = 4_000_000


def pack(snapshots: Path, backup: Path) -> None:
    try:
        with closing(sqlite3.connect(backup)) as copy, copy:
            copy.execute("CREATE TABLE snapshot_piece (name BLOB, mode INTEGER, content BLOB)")
            for manifest in sorted(snapshots.glob(f"*/{MANIFEST}")):
                copy.executemany("INSERT INTO snapshot_piece VALUES (?, ?, ?)", _pieces(manifest.parent, snapshots))
    except (OSError, sqlite3.Error) as error:
        raise TractatusError(f"The file backups could not be copied: {error}.") from None


def unpack(copy: sqlite3.Connection, snapshots: Path) -> None:
    """Takes them out of the copy. Each arrives whole or not at all, and none that is there is touched."""
    if not copy.execute("SELECT 1 FROM sqlite_master WHERE name = 'snapshot_piece'").fetchone():
        return
    try:
        snapshots.mkdir(mode=0o700, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=snapshots) as draft:
            _write_out(copy, Path(draft))
            for manifest in list(Path(draft).glob(f"*/{MANIFEST}")):
                if not (target := snapshots / manifest.parent.name).exists():
                    manifest.parent.rename(target)
    except OSError as error:
        raise TractatusError(f"The file backups could not be put back: {error}.") from None
    copy.execute("DROP TABLE snapshot_piece")
    copy.execute("VACUUM")  # or the store's free pages would hold the files


def _pieces(path: Path, snapshots: Path) -> Iterator[tuple[bytes, int, bytes]]:
    name, mode = os.fsencode(path.relative_to(snapshots).as_posix()), path.lstat().st_mode
    if stat.S_ISLNK(mode):
        yield name, mode, os.fsencode(os.readlink(path))
    elif stat.S_ISDIR(mode):
        yield from chain.from_iterable(_pieces(inner, snapshots) for inner in sorted(path.iterdir()))
    else:
        with path.open("rb") as file:
            yield name, mode, file.read(_PIECE)  # an empty file has a piece too
            yield from ((name, mode, piece) for piece in iter(partial(file.read, _PIECE), b""))


def _write_out(copy: sqlite3.Connection, folder: Path) -> None:
    modes, links = {}, {}
    for name, mode, content in copy.execute("SELECT name, mode, content FROM snapshot_piece ORDER BY rowid"):
        path = folder / os.fsdecode(name)
        if ".." in path.parts or folder not in path.parent.parents:
            raise BadInput("The backup names a file outside its file backups.", "Nothing was restored.")
        path.parent.mkdir(parents=True, exist_ok=True)
        if stat.S_ISLNK(mode):
            links[path] = os.fsdecode(content)
            continue
        modes[path] = stat.S_IMODE(mode)
        with path.open("ab") as file:
            file.write(content)
    for path, mode in modes.items():
        path.chmod(mode)
    for path, target in links.items():  # last, so that nothing is written through one
        path.symlink_to(target)
