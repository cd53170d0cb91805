"""Git commands that throw away changes to files."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

from tractatus_core.boundaries.lost_work.stakes import Stakes
from tractatus_core.boundaries.lost_work.work import State, Work
from tractatus_core.boundaries.pack import Crossing
from tractatus_core.effects.model import Run, is_known
from tractatus_core.effects.workspace import resolve
from tractatus_core.files import is_within

VERBS = ("checkout", "switch", "restore", "reset", "clean", "checkout-index", "read-tree", "worktree", "submodule")


def as_restore(run: Run, position: int, runs: Sequence[Run]) -> Run:
    """`git diff | git apply -R` and `git archive HEAD | tar -x` are `git restore` by other means."""
    if run.program != "git" or run.words[:1] not in (("diff",), ("archive",)):
        return run
    for reader in runs[position + 1 : position + 2]:
        unpacks = reader.program == "tar" and set(reader.values("--directory")) <= {"."}
        if position in reader.fed_by and reader.cwd == run.cwd and (unpacks or reader.has("--reverse")):
            paths = run.words[2:] if unpacks else [word for word in run.words[1:] if word != "HEAD"]
            return replace(run, words=("restore", *(paths or ["."])), options={})
    return run


def is_sweeping(run: Run) -> bool:
    """It would discard whatever changes there are."""
    verb = run.words[0]
    if verb == "restore":
        return run.has("--worktree") or not run.has("--staged")
    if verb in ("checkout", "switch", "clean", "checkout-index"):
        return run.has("--force") or (verb == "checkout" and "." in run.words)
    return (verb == "reset" and run.has("--hard")) or (verb == "read-tree" and run.has("--reset") and run.has("-u"))


def crossings(run: Run, position: int, work: Work, stakes: Stakes) -> Iterator[Crossing]:
    verb, *operands = run.words
    if verb in ("worktree", "submodule"):
        yield from _of_other_worktrees(run, position, stakes)
        return
    if run.has("--patch", "--interactive"):
        return
    if verb == "checkout" and (pathspecs := _checkout_paths(run, work)):
        from_commit = len(pathspecs) < len(operands) or (
            len(operands) > 1 and not os.path.lexists(resolve(operands[0], run.cwd))
        )
        paths = work.matching(State.TRACKED if from_commit else State.UNSTAGED, run, pathspecs)
        if paths and run.has("--ours", "--theirs"):  # taking a side is how a conflict is resolved
            conflicts = work.ask("diff", "--name-only", "--diff-filter=U")
            paths = [path for path in paths if os.path.relpath(path, work.repository.worktree) not in conflicts]
    elif not is_sweeping(run):
        return
    elif verb == "clean":
        paths = _cleaned(run, work)
    elif verb in ("restore", "checkout-index"):
        paths = work.matching(State.TRACKED if run.has("--staged") else State.UNSTAGED, run, operands)
    else:
        paths = work.matching(State.TRACKED, run)
    lost = stakes.losses(work, [(path, work.files.pop(path)) for path in paths], position)
    yield from stakes.crossings("deletes" if verb == "clean" else "discards", lost)


def _checkout_paths(run: Run, work: Work) -> list[str]:
    if "--" in run.args:
        return list(run.args[run.args.index("--") + 1 :])
    operands = list(run.words[1:])
    if run.has("-b", "-B", "--orphan", "--detach", "--track") or not operands:
        return []
    first = operands[0]
    names_files = is_known(first) and ("*" in first or first[:1] == ":" or os.path.lexists(resolve(first, run.cwd)))
    return operands if names_files and not work.repository.has_branch(first) else operands[1:]


def _cleaned(run: Run, work: Work) -> list[str]:
    states = State.IGNORED if run.has("-X") else State.UNTRACKED | (State.IGNORED if run.has("-x") else State(0))
    paths = work.matching(states, run, run.words[1:] or ["."])
    if paths and not (run.has("-d") or run.words[1:]):
        listed = work.ask("ls-files", "--others", "--directory")
        folders = [resolve(name, work.repository.worktree) for name in listed if name.endswith("/")]
        paths = [path for path in paths if not any(is_within(path, folder) for folder in folders)]
    spared = [pattern.lstrip("!").strip("/") for pattern in run.values("--exclude")]

    def is_spared(path: str) -> bool:
        inside = os.path.relpath(path, work.repository.worktree)
        return any(fnmatchcase(name, pattern) for pattern in spared for name in (inside, *inside.split(os.sep)))

    return [path for path in paths if not is_spared(path)]


def _of_other_worktrees(run: Run, position: int, stakes: Stakes) -> Iterator[Crossing]:
    if run.words[1:2] not in (("remove",), ("deinit",)) or not run.has("--force", "-f"):
        return
    for name in run.words[2:]:
        folder = os.path.realpath(resolve(name, run.cwd))
        if (work := stakes.work_at(folder)) and work.repository.worktree == folder:
            states = [(path, state) for path, state in work.files.items() if state & ~State.IGNORED]
            yield from stakes.crossings("deletes", stakes.losses(work, states, position))
