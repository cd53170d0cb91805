"""Holding what a call writes outside its own worktree to the rules of the repository that it lands in."""

import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from tractatus_core.context import Context, Service
from tractatus_core.effects.model import Effects, FileChange, is_known
from tractatus_core.events import ToolRequested
from tractatus_core.files import is_within
from tractatus_core.git import Repository
from tractatus_core.verdicts import Finding

MOST_FOLDERS_A_CALL = 200


class Elsewhere(Service):
    """Agents edit a second worktree, a neighbouring repository or a linked folder by its full path, without moving."""

    def __init__(self, *services: Service) -> None:
        self._services = services

    def examine(self, context: Context) -> Iterator[Finding]:
        if isinstance(context.event, ToolRequested):
            for repository, changes in _by_repository(context).items():
                there = context.narrowed(repository, Effects(changes=tuple(changes)))
                yield from (finding for service in self._services for finding in service.examine(there))


def _by_repository(context: Context) -> dict[Repository, list[FileChange]]:
    by_folder: dict[str, list[FileChange]] = defaultdict(list)
    for change in context.effects.changes:
        if is_known(change.path) and "\0" not in change.path and not is_within(change.path, context.root):
            by_folder[os.path.dirname(change.path)].append(change)
    found: dict[Repository, list[FileChange]] = defaultdict(list)
    for folder, changes in list(by_folder.items())[:MOST_FOLDERS_A_CALL]:
        real = os.path.realpath(folder)
        repository = Repository.containing(real)
        # A home that is a repository of dotfiles does not make every file in it a project's.
        if repository and not is_within(context.analyser.user_home, repository.worktree):
            found[repository] += (
                replace(change, path=os.path.join(real, os.path.basename(change.path))) for change in changes
            )
    return found
