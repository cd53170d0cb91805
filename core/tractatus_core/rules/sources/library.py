"""Which instruction files bear on a worktree, kept current for the price of a few stat calls."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from tractatus_core.files import is_within
from tractatus_core.git import Repository, Where
from tractatus_core.rules.sources.edition import Edition, compose
from tractatus_core.rules.sources.place import Place, SourceFile, read_place
from tractatus_core.rules.sources.reader import Draft, Reader, Watched
from tractatus_core.rules.wording import gist
from tractatus_resources import load

MOST_KEPT = 4_000
MOST_FOLDERS_A_CALL = 200

_SOURCES = load("rules/sources")
_FOREIGN = frozenset(_SOURCES["foreign_folders"])


@dataclass(frozen=True)
class _Reading:
    files: tuple[SourceFile, ...]
    watched: Watched


class Library:
    """Needs no lock: at worst, two threads read the same files."""

    def __init__(self, user_home: str) -> None:
        self._user_home = user_home
        self._user_places = tuple(
            Place(
                os.environ.get(agent.get("variable", "")) or os.path.join(user_home, agent["folder"]),
                user_home,
                files=tuple(agent["files"]),
                rule_folders=tuple(agent.get("folders", ())),
            )
            for agent in _SOURCES["user"]
        )
        self._readings: dict[Place, _Reading] = {}
        self._corrections: dict[Where, tuple[tuple[SourceFile, ...], frozenset[str]]] = {}
        self._editions: dict[tuple[Where, frozenset[str]], tuple[object, Edition]] = {}

    def edition(self, where: Where, nested: frozenset[str], accepted: frozenset[str]) -> Edition:
        """The identical edition for as long as nothing changes. `nested` are folders below the root."""
        parts = [self._files(place) for place in self._places(where, nested)]
        if corrected := self._corrected(where, parts[0]) - nested:
            return self.edition(where, nested | corrected, accepted)
        known = self._editions.get((where, nested))
        if known is None or known[0] != (parts, accepted):
            files = [file for part in parts for file in part]
            known = (parts, accepted), compose(files, where.project, accepted)
            _make_room(self._editions)
            self._editions[where, nested] = known
        return known[1]

    def draft(self, where: Where, nested: frozenset[str], accepted: frozenset[str], draft: Draft) -> Edition:
        """The edition that there would be after some files changed."""
        nested |= self._corrected(where, self._files(Place(where.worktree, self._user_home, *where)))
        files = [file for place in self._places(where, nested) for file in read_place(place, Reader(draft))]
        return compose(files, where.project, accepted)

    def nested_over(self, where: Where, folders: Iterable[str]) -> frozenset[str]:
        """The folders with instruction files, from below the worktree's root down to each of `folders`."""
        inside = {above for folder in folders for above in _down_to(folder, where.worktree)}
        return frozenset(
            folder
            for folder in sorted(inside, key=len)[:MOST_FOLDERS_A_CALL]
            if self._files(Place(folder, self._user_home, *where))
        )

    def all_nested(self, where: Where) -> frozenset[str]:
        """This starts git."""
        repository = Repository.containing(where.worktree)
        names = [*_SOURCES["files"], *(f"{folder}/*" for folder in _SOURCES["folders"])]
        listed = repository.files(*(f"*/{name}" for name in names)) if repository else []
        folders = {os.path.dirname(os.path.join(where.worktree, name)) for name in listed}
        return frozenset().union(*(self.nested_over(where, [os.path.normpath(folder)]) for folder in folders))

    def _places(self, where: Where, nested: frozenset[str]) -> list[Place]:
        """Of two rules that say the same, the one in the earlier place is kept, so the wider places come first."""
        below = (Place(folder, self._user_home, *where) for folder in sorted(nested))
        return [*_around(where, self._user_home), *self._user_places, *below]

    def _corrected(self, where: Where, root_files: tuple[SourceFile, ...]) -> frozenset[str]:
        """The nested folders whose rules the project file corrects. Without them, it would seem to add those rules."""
        if not any(file.corrections for file in root_files):
            return frozenset()
        known = self._corrections.get(where)
        if known is None or known[0] is not root_files:
            texts = {gist(correction.text) for file in root_files for correction in file.corrections}
            folders = frozenset(
                folder
                for folder in self.all_nested(where)
                for file in self._files(Place(folder, self._user_home, *where))
                if any(gist(rule.text) in texts for rule in file.rules)
            )
            known = self._corrections[where] = root_files, folders
        return known[1]

    def _files(self, place: Place) -> tuple[SourceFile, ...]:
        known = self._readings.get(place)
        if known and known.watched.unchanged():
            return known.files
        reader = Reader()
        files = read_place(place, reader, known.files if known else ())
        files = known.files if known and known.files == files else files
        _make_room(self._readings)
        self._readings[place] = _Reading(files, reader.watched())
        return files


@lru_cache(maxsize=256)
def _around(where: Where, user_home: str) -> tuple[Place, ...]:
    """The root and the folders above it, as far as the user's home."""
    folders = [folder := where.worktree]
    while folder not in (user_home, os.path.dirname(folder)):
        folder = os.path.dirname(folder)
        # A worktree that is kept inside the main one has a copy of its own of the project's files.
        if not is_within(folder, where.project):
            folders.append(folder)
    return tuple(Place(folder, user_home, *where) for folder in folders)


@lru_cache(maxsize=1024)
def _down_to(folder: str, worktree: str) -> tuple[str, ...]:
    found = []
    for name in folder[len(worktree) :].strip(os.sep).split(os.sep) if is_within(folder, worktree) else ():
        if not name or name in _FOREIGN:
            break
        worktree = os.path.join(worktree, name)
        # What is in `.claude` belongs to the folder above it.
        if not any(source.startswith(f"{name}/") for source in _SOURCES["folders"]):
            found.append(worktree)
    return tuple(found)


def _make_room(cache: dict[Place, _Reading] | dict[tuple[Where, frozenset[str]], tuple[object, Edition]]) -> None:
    if len(cache) > MOST_KEPT:
        cache.clear()
