"""What is at stake in one call: its repositories, and which files in them are worth a person's say."""

import os
from collections.abc import Iterable, Iterator, Sequence

from tractatus_core.boundaries.lost_work.places import covers
from tractatus_core.boundaries.lost_work.work import State, Work
from tractatus_core.boundaries.pack import Crossing
from tractatus_core.context import Context
from tractatus_core.files import is_within
from tractatus_core.git import Repository

_MOST_NAMED = 3


class Stakes:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.home = context.analyser.user_home
        self._works: dict[str, Work] = {}

    def work_at(self, folder: str) -> Work | None:
        if not (repository := Repository.containing(os.path.realpath(folder))):
            return None
        return self._works.setdefault(repository.worktree, Work(repository))

    def is_replaceable(self, path: str, position: int) -> bool:
        """This session made it, or an earlier step of the call put a copy where it stays."""
        if self._is_own(path):
            return True
        effects = self.context.effects
        return any(
            copy.position <= position
            and is_within(path, copy.source)
            and not is_within(copy.target, copy.source)
            and not any(
                later.kind == "delete" and later.position > copy.position and covers(later.path, copy.target)
                for later in effects.removals
            )
            for copy in effects.copies
        )

    def _is_own(self, path: str) -> bool:
        created = self.context.session.history.created
        if path in created or not any(is_within(file, path) for file in created):
            return path in created
        return all(
            self._is_own(os.path.join(path, name)) or name == "__pycache__" for name in self.context.disk.entries(path)
        )

    def losses(self, work: Work, states: Iterable[tuple[str, State]], position: int) -> dict[str, State]:
        return {
            path: state
            for path, state in states
            if not (work.is_made_by_tools(path, state) or self.is_replaceable(path, position))
        }

    def crossings(self, verb: str, lost: dict[str, State]) -> Iterator[Crossing]:
        if work := sorted(path for path, state in lost.items() if state is not State.IGNORED):
            yield Crossing("uncommitted-work", f"{verb} uncommitted work in {self.named(work)}", tuple(work))
        if data := sorted(path for path, state in lost.items() if state is State.IGNORED):
            yield Crossing("unversioned-data", f"{verb} {self.named(data)}, which git does not keep", tuple(data))

    def named(self, paths: Sequence[str]) -> str:
        names = ", ".join(map(self.context.show, paths[:_MOST_NAMED]))
        return names + (f" and {len(paths) - _MOST_NAMED:,} more" if len(paths) > _MOST_NAMED else "")
