"""Holding what a call does in another worktree or repository to the rules there."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from tractatus_core.basics import Basics
from tractatus_core.context import Context, Service
from tractatus_core.effects.model import Effects, Run, is_known
from tractatus_core.events import ToolRequested
from tractatus_core.files import is_within
from tractatus_core.git import Repository
from tractatus_core.rules.book import RuleBook
from tractatus_core.rules.validator import Validator
from tractatus_core.verdicts import Finding

MOST_FOLDERS_A_CALL = 200


class _Visit(NamedTuple):
    repository: Repository
    real_folder: str


class Elsewhere(Service):
    """Agents work in a second worktree, a neighbouring or inner repository or a linked folder, without moving."""

    def __init__(self, basics: Basics, book: RuleBook, validator: Validator) -> None:
        self._settings = basics.settings
        self._book = book
        self._services = (book, validator)

    def examine(self, context: Context) -> Iterator[Finding]:
        visits = _visits(context) if isinstance(context.event, ToolRequested) else {}
        found: list[Finding] = []
        for repository in dict.fromkeys(visit.repository for visit in visits.values()):
            folders = {folder: visit.real_folder for folder, visit in visits.items() if visit.repository == repository}
            found += self._there(context, repository, _part(context.effects, folders))
        said = set(map(_gist, self._findings(context))) if found else set()
        return (finding for finding in found if _gist(finding) not in said)

    def _there(self, context: Context, repository: Repository, effects: Effects) -> Iterator[Finding]:
        is_observed = repository.project in self._settings.current.observed_projects
        # An inner repository's files are also this project's nested files, and may have been amended as such.
        is_inner = is_within(repository.worktree, context.root)
        for finding in self._findings(context.narrowed(repository, effects)):
            if not (is_inner and self._book.is_amended(context, finding.statement)):
                yield replace(finding, observed=True) if is_observed else finding

    def _findings(self, context: Context) -> Iterator[Finding]:
        return (finding for service in self._services for finding in service.examine(context))


def _gist(finding: Finding) -> tuple[object, ...]:
    return finding.statement, finding.topic, finding.stance, finding.observed


def _visits(context: Context) -> dict[str, _Visit]:
    """The call's folders that belong to another worktree."""
    effects = context.effects
    paths = (*(change.path for change in effects.changes), *effects.reads)
    folders = dict.fromkeys([*(run.cwd for run in effects.runs if not run.remote), *map(os.path.dirname, paths)])
    others = (folder for folder in folders if folder not in (context.cwd, context.root) and _is_local(folder))
    visits = {}
    for folder in islice(others, MOST_FOLDERS_A_CALL):
        is_inside = is_within(folder, context.root)
        if is_inside and not _has_inner_repository(folder, context.root):
            continue
        real = folder if is_inside else os.path.realpath(folder)
        repository = Repository.containing(real)
        # A home that is a repository of dotfiles does not make every file in it a project's.
        if repository and not is_within(context.analyser.user_home, repository.worktree):
            visits[folder] = _Visit(repository, real)
    return visits


def _has_inner_repository(folder: str, root: str) -> bool:
    """Most calls come here, and `access` is the cheapest way to ask."""
    while len(folder) > len(root):
        if os.access(f"{folder}{os.sep}.git", os.F_OK):
            return True
        folder = folder.rpartition(os.sep)[0]
    return False


def _is_local(folder: str) -> bool:
    return os.path.isabs(folder) and is_known(folder) and "\0" not in folder


def _part(effects: Effects, folders: Mapping[str, str]) -> Effects:
    """What happens in some folders, under their real names."""

    def real(path: str) -> str:
        folder, name = os.path.split(path)
        return os.path.join(folders[folder], name) if folder in folders else ""

    runs = _runs_in(effects.runs, folders)
    return Effects(
        runs=runs,
        changes=tuple(replace(change, path=path) for change in effects.changes if (path := real(change.path))),
        reads=tuple(filter(None, map(real, effects.reads))),
        hosts=tuple(host for run in runs for host in run.hosts),
    )


def _runs_in(runs: Sequence[Run], folders: Mapping[str, str]) -> tuple[Run, ...]:
    """Runs name each other by position, so those that are kept are numbered anew."""
    kept = [position for position, run in enumerate(runs) if run.cwd in folders and not run.remote]
    new = {position: number for number, position in enumerate(kept)}

    def renumbered(positions: frozenset[int]) -> frozenset[int]:
        return frozenset(new[position] for position in positions if position in new)

    return tuple(
        replace(run, cwd=folders[run.cwd], requires=renumbered(run.requires), fed_by=renumbered(run.fed_by))
        for run in map(runs.__getitem__, kept)
    )
