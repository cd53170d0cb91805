"""Both changes end with a restart, so that nothing of the old data lives on in memory."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import Field

from tractatus_core.authority.change import Applied, Change, Scope
from tractatus_core.errors import NotFound
from tractatus_core.git import Where
from tractatus_core.store.backups import check_backup, stage_restore
from tractatus_core.store.documents import remove_project
from tractatus_core.store.migrate import known_revisions

if TYPE_CHECKING:
    from tractatus_core.core import Core


class RestoreStore(Change):
    scope = Scope.SETTINGS
    kind: Literal["restore_store"] = "restore_store"
    path: str

    def describe(self, core: "Core") -> str:
        entries = check_backup(Path(self.path), known_revisions())
        return f"Replace all added rules, settings and the log with the backup {self.path} ({entries} log entries)"

    def apply(self, core: "Core") -> Applied:
        stage_restore(core.basics.home, Path(self.path))
        core.basics.restart_wanted.set()
        return Applied(after=self.path)


class EraseProject(Change):
    scope = Scope.SETTINGS
    kind: Literal["erase_project"] = "erase_project"
    project: str = Field(min_length=1)

    def describe(self, core: "Core") -> str:
        known, meant = {*core.rules.projects(), *core.records.activity.projects()}, self._project_around()
        if self.project not in known and meant in known:
            raise NotFound(f"Nothing is stored under {self.project}.", f"It belongs to the project {meant}.")
        return f"Erase, for good, the log entries, added rules, decisions and file backups of {self.project}"

    def apply(self, core: "Core") -> Applied:
        backups = [backup for backup in core.referrals.backups.all() if backup.project == self.project]
        for backup in backups:
            core.referrals.backups.discard(backup.id)
        records = remove_project(core.basics.database, self.project)
        entries = core.basics.audit.erase_project(self.project)
        core.basics.database.checkpoint()
        core.records.forget_derived()
        core.basics.restart_wanted.set()
        return Applied(after={"log_entries": entries, "records": records, "file_backups": len(backups)})

    def _project_around(self) -> str:
        """Of a link, a subfolder or a second worktree. It is only named: erasing goes by no guess."""
        return Where.of(os.path.realpath(self.project)).project if "\0" not in self.project else ""


CHANGES = (RestoreStore, EraseProject)
