"""Read-only questions about a repository."""

import os
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from tractatus_core.files import read_text
from tractatus_core.processes import finish, start

TIMEOUT_SECONDS = 10
_POINTER_LIMIT = 65_536
_BRANCH_PREFIX = "ref: refs/heads/"


@dataclass(frozen=True)
class Repository:
    """Valid for one event. Where things are is read from git's own files: starting git costs a hook's whole budget."""

    worktree: str
    git_dir: str

    @classmethod
    def containing(cls, folder: str) -> "Repository | None":
        while True:
            marker = os.path.join(folder, ".git")
            if os.path.isdir(marker):
                return cls(folder, marker)
            if (pointer := _first_line(marker)).startswith("gitdir: "):
                return cls(folder, os.path.normpath(os.path.join(folder, pointer.removeprefix("gitdir: "))))
            folder, below = os.path.dirname(folder), folder
            if folder == below:
                return None

    @cached_property
    def project(self) -> str:
        """The main worktree, which all worktrees of a repository share."""
        if self.git_dir == os.path.join(self.worktree, ".git"):
            return self.worktree
        if not (common := _first_line(os.path.join(self.git_dir, "commondir"))):
            return self.worktree
        return os.path.normpath(os.path.join(self.git_dir, common)).removesuffix(f"{os.sep}.git")

    @cached_property
    def branch(self) -> str:
        """Empty when HEAD is detached."""
        head = _first_line(os.path.join(self.git_dir, "HEAD"))
        if head == f"{_BRANCH_PREFIX}.invalid":  # the reftable format keeps HEAD elsewhere
            return (self.ask("branch", "--show-current") or "").strip()
        return head.removeprefix(_BRANCH_PREFIX) if head.startswith(_BRANCH_PREFIX) else ""

    def has_branch(self, name: str) -> bool:
        """As far as the loose references tell."""
        return os.path.isfile(os.path.join(self.project, ".git", "refs", "heads", name))

    def files(self, *patterns: str) -> list[str]:
        """Those that git does not ignore, tracked or not, from the worktree's root."""
        listed = self.ask("ls-files", "-z", "--cached", "--others", "--exclude-standard", *patterns) or ""
        return list(filter(None, listed.split("\0")))

    def ask(self, *arguments: str) -> str | None:
        """A git command's output, or None if it fails."""
        # A repository's fsmonitor setting names a program, and optional locks would collide with the agent's git.
        command = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-C", self.worktree, *arguments]
        process = start(command)
        output, _ = finish(process, "git", TIMEOUT_SECONDS)
        return output.decode(errors="replace") if process.returncode == 0 else None


class Where(NamedTuple):
    """Outside a repository, a folder is its own worktree and project."""

    worktree: str
    project: str

    @classmethod
    def of(cls, folder: str) -> "Where":
        repository = Repository.containing(folder)
        return cls(repository.worktree, repository.project) if repository else cls(folder, folder)


def _first_line(path: str) -> str:
    return (read_text(path, _POINTER_LIMIT) or "").partition("\n")[0].strip()
