"""Copies of what a call would lose. They live in the data folder, so no git command can take them away.

A backup is a folder: `manifest.json`, then `files/N` for its Nth file, and under `staged/` what git's index held
where that differed from both the last commit and the file.
"""

import filecmp
import json
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path

from pydantic import BaseModel

from tractatus_core.basics import Basics
from tractatus_core.errors import Conflict, NotFound, TooLarge, TractatusError
from tractatus_core.files import is_within, write_atomically
from tractatus_core.git import Repository
from tractatus_core.redaction import redact
from tractatus_core.store.snapshots import MANIFEST

MOST_BYTES = 2_000_000_000
MOST_FILES = 50_000
_PATHS_AT_ONCE = 200  # on one command line


class Backup(BaseModel):
    id: str
    taken_at: datetime
    occasion: str
    project: str
    folder: str
    files: list[str]
    staged: list[str] = []  # from the worktree's root
    commit: str = ""  # that was checked out


class Restored(BaseModel):
    backup: Backup
    files: list[str]  # those that differed
    displaced: str = ""  # the id of a new backup, of what was in their place


class Backups:
    def __init__(self, basics: Basics) -> None:
        self._clock = basics.clock
        self._folder = basics.home.snapshots

    def take(self, paths: Iterable[str], occasion: str, worktree: str, project: str) -> Backup:
        """Whole or not at all."""
        roots = [os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path)) for path in paths]
        files = _within_limits(file for root in roots for file in _files_under(root))
        folder = self._folder / secrets.token_hex(4)
        backup = Backup(
            id=folder.name,
            taken_at=self._clock.now(),
            occasion=redact(occasion),
            project=project,
            folder=str(folder),
            files=files,
        )
        try:
            self._folder.mkdir(mode=0o700, exist_ok=True)
            (folder / "files").mkdir(parents=True)
            for number, file in enumerate(files):
                shutil.copy2(file, folder / "files" / str(number), follow_symlinks=False)
            if worktree and (repository := Repository.containing(worktree)):
                backup.commit = (repository.ask("rev-parse", "--verify", "--quiet", "HEAD") or "").strip()
                backup.staged = _copy_staged(repository, roots, folder / "staged")
            write_atomically(folder / MANIFEST, json.dumps(backup.model_dump(mode="python"), default=str).encode())
        except (OSError, TractatusError) as error:
            shutil.rmtree(folder, ignore_errors=True)
            raise TractatusError(f"The backup failed: {error}") from None
        return backup

    def all(self) -> list[Backup]:
        """Newest first."""
        found = map(_described_by, self._folder.glob(f"*/{MANIFEST}"))
        return sorted(found, key=lambda backup: backup.taken_at, reverse=True)

    def find(self, backup_id: str) -> Backup:
        if found := next((backup for backup in self.all() if backup.id == backup_id), None):
            return found
        raise NotFound(f"No backup has the id {backup_id}.", "`tractatus restore` lists them.")

    def restore(self, backup_id: str) -> Restored:
        """Whatever it would overwrite is backed up first, and no other file is touched."""
        backup = self.find(backup_id)
        copies = {file: str(self._folder / backup.id / "files" / str(n)) for n, file in enumerate(backup.files)}
        differing = [file for file, copy in copies.items() if not _same(file, copy)]
        for file in differing:
            if obstacle := _obstacle(file):
                raise Conflict(f"{obstacle} is in the way of {file}.", "Move it, then restore again.")
        restored = Restored(backup=backup, files=differing)
        if present := [file for file in differing if os.path.lexists(file)]:
            restored.displaced = self.take(present, f"restoring {backup.id}", "", backup.project).id
        try:
            for file in differing:
                _put_back(copies[file], file)
        except OSError as error:
            raise TractatusError(f"The restore stopped: {error}.", "The backup is whole; try again.") from None
        return restored

    def discard(self, backup_id: str) -> None:
        shutil.rmtree(self._folder / self.find(backup_id).id)


def _described_by(manifest: Path) -> Backup:
    """It may have been taken in another data folder."""
    return Backup(**json.loads(manifest.read_bytes()) | {"id": manifest.parent.name, "folder": str(manifest.parent)})


def _files_under(path: str) -> Iterator[str]:
    """A link is a file of its own, and is not followed. Pipes and devices hold nothing."""
    if os.path.islink(path) or os.path.isfile(path):
        yield path
    elif os.path.isdir(path):
        for name in sorted(os.listdir(path)):
            yield from _files_under(os.path.join(path, name))


def _within_limits(files: Iterable[str]) -> list[str]:
    sizes: dict[str, int] = {}
    total = 0
    try:
        for file in files:
            if file not in sizes:
                sizes[file] = os.lstat(file).st_size
                total += sizes[file]
            if len(sizes) > MOST_FILES or total > MOST_BYTES:
                raise TooLarge(f"A backup holds at most {MOST_FILES:,} files and {MOST_BYTES // 10**9} GB.")
    except OSError as error:
        raise TractatusError(f"The backup failed: {error}") from None
    return list(sizes)


def _copy_staged(repository: Repository, roots: list[str], folder: Path) -> list[str]:
    def changed(*options: str) -> set[str]:
        names = repository.ask("diff", "--name-only", "--no-renames", "-z", *options) or ""
        return set(filter(None, names.split("\0")))

    top = os.path.realpath(repository.worktree)
    only_in_index = changed("--cached", "--diff-filter=AMT")
    only_in_index = only_in_index and only_in_index & changed()
    names = sorted(name for name in only_in_index if any(is_within(os.path.join(top, name), root) for root in roots))
    for start in range(0, len(names), _PATHS_AT_ONCE):
        batch = names[start : start + _PATHS_AT_ONCE]
        if repository.ask("checkout-index", f"--prefix={folder}{os.sep}", "--", *batch) is None:
            raise TractatusError("git could not read the staged files.")
    return names


def _same(file: str, copy: str) -> bool:
    if os.path.islink(file) or os.path.islink(copy):
        return os.path.islink(file) and os.path.islink(copy) and os.readlink(file) == os.readlink(copy)
    filecmp.clear_cache()
    same_mode = os.path.isfile(file) and os.stat(file).st_mode == os.stat(copy).st_mode
    return same_mode and filecmp.cmp(file, copy, shallow=False)


def _obstacle(file: str) -> str:
    """A folder where the file was, or a file or link where one of its folders was."""
    if os.path.isdir(file) and not os.path.islink(file):
        return "A folder"
    blocking = (up for up in Path(file).parents if up.is_symlink() or (up.exists() and not up.is_dir()))
    return str(next(blocking, ""))


def _put_back(copy: str, file: str) -> None:
    """With a new modification time, so that build tools notice."""
    os.makedirs(os.path.dirname(file), exist_ok=True)
    draft = os.path.join(os.path.dirname(file), f".tractatus-{secrets.token_hex(4)}")
    try:
        shutil.copy(copy, draft, follow_symlinks=False)
        os.replace(draft, file)
    finally:
        Path(draft).unlink(missing_ok=True)
