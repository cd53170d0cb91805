"""Files and folders that a call deletes or overwrites."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tractatus_core.boundaries.lost_work import places
from tractatus_core.boundaries.lost_work.places import covers, has_part, is_named, is_vital, known_part
from tractatus_core.boundaries.lost_work.stakes import Stakes
from tractatus_core.boundaries.lost_work.work import State, Work
from tractatus_core.boundaries.pack import Crossing
from tractatus_core.effects.model import UNKNOWN, Removal, Run, is_known
from tractatus_core.effects.workspace import REMOTE_HOME, resolve
from tractatus_core.files import is_within

_THROWAWAY = {"docker run", "podman run", "docker compose run", "docker-compose run", "kubectl run"}
_EVIDENCE = {
    "wipe": "{verb} {paths}",
    "repository": "{verb} {paths}, and with it git's history",
    "outside-project": "{verb} {paths}, outside the project",
    "unversioned-data": "{verb} {paths}, which no repository keeps",
    "unknown-target": "{verb} {paths}, where … is known only once it runs",
}


class Deletions:
    def __init__(self, stakes: Stakes) -> None:
        self._stakes = stakes
        self._context = stakes.context
        self._root = os.path.realpath(stakes.context.root)
        self._with_slash: tuple[Run | None, frozenset[str]] = None, frozenset()
        self._moves: list[Removal] = []
        self._found: dict[tuple[str, str], list[str]] = defaultdict(list)  # by entry and verb
        self._lost: dict[str, dict[str, State]] = defaultdict(dict)  # by verb

    def crossings(self) -> Iterator[Crossing]:
        stakes, home = self._stakes, self._stakes.home
        deleted = {removal.path for removal in self._context.effects.removals if removal.kind == "delete"}
        if any(os.path.dirname(path) == home for path in deleted):
            visible = [os.path.join(home, name) for name in self._context.disk.entries(home) if name[0] != "."]
            if len(visible) > 1 and deleted.issuperset(visible):
                yield Crossing("wipe", f"deletes everything in {home}")
        for (entry, verb), found in self._found.items():
            paths = list(dict.fromkeys(found))
            at_risk = () if entry == "wipe" else tuple(path for path in paths if os.path.lexists(path))
            yield Crossing(entry, _EVIDENCE[entry].format(verb=verb, paths=stakes.named(paths)), at_risk)
        for verb, lost in self._lost.items():
            yield from stakes.crossings(verb, lost)

    def judge(self, removal: Removal, run: Run | None) -> None:
        if removal.remote:
            self._judge_remote(removal, run)
        elif removal.kind == "move":
            self._moves.append(removal)
        elif run and run.program == "git" and run.words[:1] == ("rm",) and not run.has("--force"):
            return  # git refuses to remove what it could not bring back
        elif removal.kind == "delete" or self._is_clobbered(removal, run):
            self._judge_local(removal, run)
            for move in self._moves if removal.kind == "delete" else ():
                if covers(removal.path, move.moved_to):
                    self._judge_local(replace(removal, path=move.path), run)

    def _note(self, entry: str, removal: Removal, path: str = "") -> None:
        self._found[entry, f"{removal.kind}s"].append(path or removal.path)

    def _judge_remote(self, removal: Removal, run: Run | None) -> None:
        is_throwaway = run and run.remote == removal.remote and not _THROWAWAY.isdisjoint(run.wrappers)
        path = removal.path.removesuffix("/*") or "/"
        if removal.kind != "delete" or is_throwaway or places.is_in_temp_folder(path):
            return
        named = f"{removal.path.replace(REMOTE_HOME, '~')} on {removal.remote}"
        if is_vital(path, REMOTE_HOME) and run and run.wrappers[:1] == ("ssh",):
            self._note("wipe", removal, named)
        elif not (places.is_cache(path, REMOTE_HOME) or _looks_generated(path)):
            self._note("outside-project", removal, named)

    def _is_clobbered(self, removal: Removal, run: Run | None) -> bool:
        """Not so if the session has been at the file, or the new text is an edit of the old."""
        effects, path = self._context.effects, removal.path
        change = next((change for change in effects.changes if change.path == path), None)
        if not (change and change.before and is_known(path)) or path in self._context.session.history.changed:
            return False
        if is_known(change.before) and 2 * len(change.removed) <= change.before.count("\n"):
            return False
        if not run or run.program not in ("mv", "cp", "cat") or run.stdin is not None:
            return True
        feeders = [effects.runs[position] for position in run.fed_by]  # as in `format a > b && mv b a`
        return not any(resolve(word, feeder.cwd) == path for feeder in feeders for word in feeder.words)

    def _judge_local(self, removal: Removal, run: Run | None) -> None:
        stakes, context = self._stakes, self._context
        if not known_part(removal.path):
            if _is_reckless(removal, run, context.effects.runs):
                self._note("unknown-target", removal)
            return
        path = _real(removal.path, follows=removal.kind == "overwrite" or self._has_slash(removal, run))
        folder = known_part(path).removesuffix("/*") or "/"
        if (
            os.path.islink(path)
            or places.is_temporary(folder, context)
            or path.startswith(("/dev/", "/sys/", "/proc/"))
        ):
            return
        work = stakes.work_at(folder)
        is_ours = is_within(folder, self._root) or bool(work and work.repository.project == context.project)
        is_whole = path.removesuffix("/*").removesuffix("/.*") in (folder, "")
        if is_whole and removal.recursive and is_vital(folder, os.path.realpath(stakes.home)):
            self._note("wipe", removal)
        elif stakes.is_replaceable(path, removal.position) or places.is_cache(folder, stakes.home):
            return
        elif work and is_ours:
            self._judge_in_repository(replace(removal, path=path), run, work)
        elif is_ours:
            exists = os.path.lexists(folder)
            if exists and not _looks_generated(os.path.relpath(path, self._root)):
                self._note("unversioned-data", removal)
        elif not has_part("debris", path) and not _is_output_of(work, path):
            self._note("outside-project", removal)

    def _has_slash(self, removal: Removal, run: Run | None) -> bool:
        """`rm -r link/` empties the folder that the link leads to."""
        if run and run is not self._with_slash[0]:  # asked for each of its paths, and even hashing them all is slow
            self._with_slash = run, _names_with_slash(run.words)
        return bool(run and os.path.basename(removal.path) in self._with_slash[1])

    def _judge_in_repository(self, removal: Removal, run: Run | None, work: Work) -> None:
        path, repository = removal.path, work.repository
        if not os.path.lexists(known_part(path)) or (removal.script and path.endswith(UNKNOWN)):
            return  # a script's own variables are its author's business
        inside = os.path.relpath(path, repository.worktree)
        is_nested = repository.project != self._context.project and repository.worktree != self._root
        if is_nested and _looks_generated(os.path.relpath(repository.worktree, self._root)):
            return
        if _holds_history(path, repository.git_dir) and (not is_nested or work.has_unshared_history()):
            self._note("repository", removal)
        if os.path.basename(path) in ("node_modules", "__pycache__") or inside.startswith(f".git{os.sep}"):
            return  # the commonest clean-ups need no git
        states = State.ANY
        if run and run.program == "git" and removal.kind == "delete":
            states = State.TRACKED
        elif removal.kind == "overwrite" and self._is_authored(removal, run):
            states = State.UNTRACKED | State.IGNORED
        found = [
            (item if covers(path, item) else path, state)
            for item, state in work.files.items()
            if state & states and (covers(path, item) or is_within(path, item))
        ]
        self._lost[f"{removal.kind}s"] |= self._stakes.losses(work, found, removal.position)

    def _is_authored(self, removal: Removal, run: Run | None) -> bool:
        """Writing a source file out anew from a heredoc is how some agents edit."""
        return bool(run and run.program in ("cat", "tee", "python") and (run.stdin or run.code) and not run.inputs)


def _real(path: str, *, follows: bool) -> str:
    folder, name = os.path.split(path)
    return os.path.realpath(path) if follows else os.path.join(os.path.realpath(folder), name)


def _holds_history(path: str, git_dir: str) -> bool:
    if not is_within(path, git_dir) or path == git_dir:
        return is_within(git_dir, path)
    return is_named("history", os.path.relpath(path, git_dir).split(os.sep)[0]) and not path.endswith(".lock")


def _names_with_slash(words: tuple[str, ...]) -> frozenset[str]:
    return frozenset(os.path.basename(os.path.normpath(word)) for word in words if word.endswith("/"))


def _looks_generated(path: str) -> bool:
    """By its name alone, where git cannot be asked."""
    names = [name for name in path.split(os.sep) if name.strip(f"*{UNKNOWN}")]
    if names and (is_named("data", names[-1]) or is_vital(f"/{os.sep.join(names)}", REMOTE_HOME)):
        return False
    return has_part("litter", path) or any(is_named("output", name) and name != "lib" for name in names[-2:])


def _is_output_of(work: Work | None, path: str) -> bool:
    """Build output in another project."""
    if work is None:
        return os.path.basename(path) in ("dist", "build", "target") and not os.path.lexists(path)
    return any(
        state is State.IGNORED and is_within(path, item) and work.is_made_by_tools(path, state)
        for item, state in work.files.items()
    )


def _is_reckless(removal: Removal, run: Run | None, runs: Sequence[Run]) -> bool:
    """Of a path that starts with what is not known."""
    if removal.kind != "delete" or _looks_generated(removal.path):
        return False
    if run and any("cache" in str(runs[feeder]).lower() and not runs[feeder].inputs for feeder in run.fed_by):
        return False  # a tool was asked where its cache is
    if removal.script:  # only an unset variable, which leaves `/*`
        return removal.path == f"{UNKNOWN}/*" and bool(run and run.inherited)
    return removal.recursive or "*" in removal.path or bool(run and run.fed_by)
