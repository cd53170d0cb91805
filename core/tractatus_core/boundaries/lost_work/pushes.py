"""Pushes that overwrite or delete what a remote has."""

from collections.abc import Iterator

from tractatus_core.boundaries.lost_work.places import is_named
from tractatus_core.boundaries.lost_work.work import Work
from tractatus_core.boundaries.pack import Crossing
from tractatus_core.effects.model import UNKNOWN, Run


def crossings(run: Run, work: Work | None) -> Iterator[Crossing]:
    remote, *refspecs = run.words[1:] or ("origin",)
    is_leased = run.has("--force-with-lease")
    if run.has("--mirror", "--prune") or (
        run.has("--all", "--tags") and not refspecs and (is_leased or run.has("--force"))
    ):
        yield Crossing("shared-history", f"runs `{run}`, which can overwrite or delete any reference on {remote}")
        return
    current = run.branch if run.branch is not None else work.repository.branch if work else UNKNOWN
    for refspec in refspecs or ["HEAD"]:
        name = refspec.lstrip("+").rpartition(":")[2].removeprefix("refs/heads/")
        name = current if name in ("HEAD", "@") else name
        is_forced = run.has("--force") or refspec.startswith("+")
        deletes = run.has("--delete") or (refspec.startswith(":") and refspec != ":")
        if not (is_forced or is_leased or deletes):
            continue
        evidence = f"{'deletes' if deletes else 'overwrites'} {name.replace(UNKNOWN, '…')} on {remote}"
        if _is_shared(name, remote, work):
            yield Crossing("shared-history", evidence)
        elif deletes and not _is_merged(name, remote, work):
            yield Crossing("forced-push", evidence, instead="Merge it first, or leave it for the user to delete.")
        elif is_forced and not deletes:
            yield Crossing("forced-push", f"{evidence}, whatever others have pushed there")


def _is_shared(name: str, remote: str, work: Work | None) -> bool:
    if is_named("shared_branches", name) or "*" in name:
        return True
    return bool(work and work.ask("symbolic-ref", f"refs/remotes/{remote}/HEAD") == [f"refs/remotes/{remote}/{name}"])


def _is_merged(name: str, remote: str, work: Work | None) -> bool:
    """Another branch, here or there, has all its commits."""
    holders = (
        work.ask("branch", "--all", "--format=%(refname)", f"--contains=refs/remotes/{remote}/{name}") if work else []
    )
    return any(holder != f"refs/remotes/{remote}/{name}" for holder in holders)
