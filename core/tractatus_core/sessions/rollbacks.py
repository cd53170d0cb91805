"""Noticing that an agent's edit was rolled back: the file is again exactly as it was before that edit.

So it does not matter who did it or how: another edit, `git restore`, `git revert` or an editor's undo.
"""

import hashlib
from datetime import datetime

from pydantic import BaseModel

from tractatus_core.sessions.pressure import Level

_EDITS_KEPT = 20


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


class Edit(BaseModel):
    before: str  # a digest
    level: Level
    session_id: str
    at: datetime


class Rollback(BaseModel):
    id: str
    edits: list[Edit]
    content: str  # the digest of what was given up


class Trail(BaseModel):
    """The latest edits to one file on one branch."""

    project: str
    worktree: str
    branch: str
    file: str  # from the worktree's root
    content: str = ""
    edits: list[Edit] = []  # that still stand
    edits_made: int = 0
    last_rollback: Rollback | None = None

    @property
    def key(self) -> str:
        return digest(f"{self.worktree}\n{self.branch}\n{self.file}")

    def see(self, content: str, edit: Edit | None = None) -> tuple[Rollback | None, Rollback | None]:
        """The file now has this content. Returns the rollback that this makes, and the one that it cancels."""
        if content == self.content:
            return None, None
        given_up, self.content = self.content, content
        if (last := self.last_rollback) and last.content == content and not edit:  # as after `git stash pop`
            self.edits, self.last_rollback = [*self.edits, *last.edits], None
            return None, last
        befores = [made.before for made in self.edits]
        if content in befores:
            kept = befores.index(content)
            self.last_rollback = Rollback(
                id=f"{self.key}-{self.edits_made}-{kept}", edits=self.edits[kept:], content=given_up
            )
            self.edits = self.edits[:kept]
            return self.last_rollback, None
        if edit:
            self.edits, self.edits_made = [*self.edits, edit][-_EDITS_KEPT:], self.edits_made + 1
        return None, None
