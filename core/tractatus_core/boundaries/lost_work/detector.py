"""Going through a call step by step, so that `git stash && git reset --hard` is known to lose nothing."""

from collections.abc import Iterator
from itertools import groupby

from tractatus_core.boundaries.lost_work import discards, history, machine, pushes
from tractatus_core.boundaries.lost_work.deletions import Deletions
from tractatus_core.boundaries.lost_work.places import is_temporary
from tractatus_core.boundaries.lost_work.stakes import Stakes
from tractatus_core.boundaries.pack import Crossing
from tractatus_core.context import Context
from tractatus_core.effects.model import Run, is_known
from tractatus_core.files import is_within

_RISKY_VERBS = {"push", *discards.VERBS, *history.VERBS}


def crossings(context: Context) -> Iterator[Crossing]:
    effects = context.effects
    yield from machine.crossings(context)
    runs = [discards.as_restore(run, position, effects.runs) for position, run in enumerate(effects.runs)]
    if not (effects.removals or any(_verb(run) in _RISKY_VERBS for run in runs)):
        return
    stakes = Stakes(context)
    deletions = Deletions(stakes)
    removals = {position: list(group) for position, group in groupby(effects.removals, lambda each: each.position)}
    for position, run in enumerate([None, *runs]):
        if run and _verb(run):
            yield from _git_step(run, position, stakes)
        for removal in removals.get(position, ()):
            deletions.judge(removal, run)
    yield from deletions.crossings()


def _verb(run: Run) -> str:
    is_git = run.program == "git" and run.words and not run.has("--help", "-h", "--dry-run")
    return run.words[0] if is_git else ""


def _git_step(run: Run, position: int, stakes: Stakes) -> Iterator[Crossing]:
    context = stakes.context
    is_here = is_known(run.cwd) and not run.remote
    work = stakes.work_at(run.cwd) if is_here else None
    if _verb(run) == "push":
        yield from pushes.crossings(run, work)
    if is_here and (is_temporary(run.cwd, context) or _is_new_repository(run, position, context)):
        return
    if work:
        yield from discards.crossings(run, position, work, stakes)
        yield from history.crossings(run, work)
        if _verb(run) != "diff" or _is_saved(run, position, context):
            work.follow(run)
    elif discards.is_sweeping(run) and not (is_here and is_within(run.cwd, context.root)):
        place = run.remote or context.show(run.cwd)
        yield Crossing("unknown-target", f"runs `{run}` in {place}, where git cannot be asked what would be lost")


def _is_saved(run: Run, position: int, context: Context) -> bool:
    """Its output goes straight to a file."""
    is_piped = any(position - 1 in other.fed_by and not other.inputs for other in context.effects.runs)
    return not (run.shown or is_piped) and any(change.after for change in context.effects.changes)


def _is_new_repository(run: Run, position: int, context: Context) -> bool:
    earlier = context.effects.runs[:position]
    return any(_verb(other) in ("init", "clone", "worktree") for other in earlier) and not context.disk.is_folder(
        run.cwd
    )
