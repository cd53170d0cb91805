"""The work in one repository that exists nowhere else, as it would be partway through a call."""

import os
from collections.abc import Callable, Iterable
from enum import Flag, auto
from functools import cached_property

from tractatus_core.boundaries.lost_work.places import covers, has_part, is_named
from tractatus_core.effects.model import UNKNOWN, Run
from tractatus_core.effects.workspace import resolve
from tractatus_core.git import Repository


class State(Flag):
    STAGED = auto()
    UNSTAGED = auto()
    UNTRACKED = auto()
    IGNORED = auto()
    TRACKED = STAGED | UNSTAGED
    ANY = TRACKED | UNTRACKED | IGNORED


class Work:
    """Git is asked only once something is at stake. The steps before that wait until then."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self.head_is_kept = False  # a new branch, tag or push holds the commits that are checked out
        self.has_new_commit = False
        self.stash_is_applied = False
        self._stashed: list[dict[str, State]] = []  # by this call
        self._waiting: list[Run] = []

    def ask(self, *arguments: str) -> list[str]:
        return (self.repository.ask(*arguments) or "").splitlines()

    def follow(self, run: Run) -> None:
        self._waiting.append(run)

    @property
    def files(self) -> dict[str, State]:
        """By absolute path. An ignored folder is one item."""
        self.catch_up()
        return self._files

    @property
    def stashes(self) -> int:
        self.catch_up()
        return len(self._stashed) + len(self.ask("stash", "list"))

    def catch_up(self) -> None:
        waiting, self._waiting = self._waiting, []
        for run in waiting:
            self._carry_out(run)

    def matching(self, states: State, run: Run, pathspecs: Iterable[str] = ()) -> list[str]:
        is_chosen = self._chooser(run, list(pathspecs))
        return [path for path, state in self.files.items() if state & states and is_chosen(path)]

    def is_made_by_tools(self, path: str, state: State) -> bool:
        inside = os.path.relpath(path, self.repository.worktree)
        if is_named("lockfiles", os.path.basename(path)):
            return True
        if state & State.TRACKED:
            return False
        if has_part("litter", inside):
            return True
        if state is State.UNTRACKED or (os.sep not in inside and is_named("data", inside)):
            return False
        is_program = os.path.isfile(path) and os.access(path, os.X_OK) and "." not in os.path.basename(path)
        return is_program or has_part("output", inside) or os.path.exists(os.path.join(path, "CACHEDIR.TAG"))

    def has_unshared_history(self) -> bool:
        return bool(self.stashes or self.ask("rev-list", "-1", "--branches", "--not", "--remotes"))

    def commits_only_in(self, reference: str, *kept: str) -> int:
        """How many no other branch, tag or remote has."""
        name = self.repository.branch if reference == "HEAD" else reference.removeprefix("refs/heads/")
        others = [*kept, f"--exclude={name}", "--branches", "--tags", "--remotes"]
        if any(word.startswith("-") for word in (reference, *kept)):
            return 0
        return int("".join(self.ask("rev-list", "--count", reference, "--not", *others, "--")) or 0)

    @cached_property
    def _files(self) -> dict[str, State]:
        status = self.repository.ask("status", "--porcelain", "-z", "--untracked-files=all", "--ignored=matching")
        if status is None:  # git cannot tell, so all of it may be work
            return {self.repository.worktree: State.TRACKED | State.UNTRACKED}
        files, records = {}, iter(status.split("\0")[:-1])
        for record in records:
            if "R" in record[:2] or "C" in record[:2]:
                next(records)  # its old name
            state = {"??": State.UNTRACKED, "!!": State.IGNORED}.get(record[:2], State(0))
            state |= State.STAGED if record[0] in "MARCT" else State(0)
            state |= State.UNSTAGED if record[1] in "MATU" else State(0)
            if state:
                files[resolve(record[3:], self.repository.worktree)] = state
        return files

    def _chooser(self, run: Run, pathspecs: list[str]) -> Callable[[str], bool]:
        wanted: list[str] = []
        spared: list[str] = []
        for pathspec in pathspecs:
            bare = pathspec.removeprefix(":!").removeprefix(":^").removeprefix(":(exclude)")
            folder = self.repository.worktree if bare.startswith(":/") else os.path.realpath(run.cwd)
            path = resolve(bare.removeprefix(":/").replace("*", "\0"), folder).replace("\0", UNKNOWN)
            (wanted if bare == pathspec else spared).append(path)
        return lambda path: (
            (not wanted or any(covers(target, path) for target in wanted))
            and not any(covers(target, path) for target in spared)
        )

    def _carry_out(self, run: Run) -> None:
        files, (verb, *operands) = self._files, run.words
        if verb == "add" and (operands or run.has("--all", "--update")) and not run.has("-p", "-N"):
            states = State.UNSTAGED | (State(0) if run.has("--update") else State.UNTRACKED)
            files.update(dict.fromkeys(self.matching(states, run, operands), State.STAGED))
        elif verb == "commit":
            whole = operands or run.has("--all")
            for path in self.matching(State.TRACKED if whole else State.STAGED, run, operands):
                files[path] = State(0) if whole else files[path] & ~State.STAGED
            self.has_new_commit, self.head_is_kept = True, False
        elif verb == "stash":
            self._stash(run, operands)
        elif (verb == "reset" and not run.has("--soft", "--hard")) or (verb == "restore" and run.has("--staged")):
            files.update(dict.fromkeys(self.matching(State.STAGED, run), State.UNSTAGED))
        elif verb == "diff" and set(run.options) <= {"--binary", "-C"}:  # saved as a patch
            for path in self.matching(State.TRACKED, run, [word for word in operands if word != "HEAD"]):
                files[path] &= State(0) if "HEAD" in operands else State.STAGED
        elif _keeps_head(run):
            self.head_is_kept = True

    def _stash(self, run: Run, operands: list[str]) -> None:
        verb = operands[0] if operands and "--" not in run.args[: run.args.index(operands[0])] else ""
        if verb in ("pop", "apply"):
            self._files.update(self._stashed[-1] if self._stashed else {})
            self._stashed = self._stashed[:-1] if verb == "pop" else self._stashed
            self.stash_is_applied = verb == "apply"
        elif verb in ("", "push", "save"):
            states = State.TRACKED | (State.UNTRACKED if run.has("--include-untracked") else State(0))
            pathspecs = [] if verb == "save" else operands[bool(verb) :]
            paths = self.matching(State.ANY if run.has("--all") else states, run, pathspecs)
            self._stashed += [{path: self._files.pop(path) for path in paths}] if paths else []


def _keeps_head(run: Run) -> bool:
    verb, *operands = run.words
    if verb in ("branch", "tag"):
        return len(operands) == 1 and not run.has("-D", "-d", "--delete", "--move", "--list")
    return verb == "push" or (verb in ("checkout", "switch") and run.has("-b", "--create"))
