"""Git commands that drop commits or stashes, or the means to get them back."""

from collections.abc import Iterator

from tractatus_core.boundaries.lost_work.work import Work
from tractatus_core.boundaries.pack import Crossing
from tractatus_core.effects.model import Run, is_known

VERBS = (
    "reset",
    "branch",
    "checkout",
    "switch",
    "update-ref",
    "stash",
    "reflog",
    "gc",
    "prune",
    "filter-branch",
    "filter-repo",
)


def crossings(run: Run, work: Work) -> Iterator[Crossing]:
    verb, *operands = run.words
    if verb == "stash" and operands[:1] in (["drop"], ["clear"]):
        if (count := work.stashes) and not (work.stash_is_applied and (operands[0] == "drop" or count == 1)):
            yield Crossing("stashes", "drops a stash" if operands[0] == "drop" else f"drops every stash ({count})")
    elif _rewrites(run):
        yield Crossing("history-rewrite", f"runs `{run}`")
    elif verb == "reset" and run.has("--hard", "--keep") and operands and operands[0] not in ("HEAD", "@", "ORIG_HEAD"):
        work.catch_up()
        if not work.head_is_kept and run.branch is None:
            yield from _dropped(work.commits_only_in("HEAD", operands[0]) + work.has_new_commit, work.repository.branch)
    elif verb == "branch" and (run.has("-D") or (run.has("--delete") and run.has("--force"))):
        for name in operands if not run.has("--remotes") else ():
            yield from _deleted(name, work)
    elif verb == "update-ref" and run.has("-d") and operands:
        if operands[0] == "refs/stash" and work.stashes:
            yield Crossing("stashes", "drops every stash")
        elif operands[0] == "HEAD" or operands[0].startswith("refs/heads/"):
            yield from _deleted(operands[0].removeprefix("refs/heads/").replace("HEAD", work.repository.branch), work)
    elif moved := _moved(run):
        yield from _dropped(work.commits_only_in(f"refs/heads/{moved[0]}", [*moved, "HEAD"][1]), moved[0])


def _moved(run: Run) -> list[str]:
    """A branch that is made to point elsewhere, and where."""
    verb, *operands = run.words
    if verb in ("checkout", "switch") and (names := run.values("-B", "--force-create")):
        return [names[0], *operands]
    if verb == "update-ref" and operands and operands[0].startswith("refs/heads/"):
        return [operands[0].removeprefix("refs/heads/"), *operands[1:]]
    return operands if verb == "branch" and run.has("--force") else []


def _rewrites(run: Run) -> bool:
    match run.words:
        case ("filter-branch" | "filter-repo", *_):
            return not run.has("--analyze", "--version")
        case ("reflog", "expire", *_):
            return not {"now", "all", "0"}.isdisjoint(run.values("--expire", "--expire-unreachable"))
        case ("reflog", "delete" | "drop", *_):
            return True
        case ("gc" | "prune" as verb, *_):
            return not run.has("-n") if verb == "prune" else not {"now", "all"}.isdisjoint(run.values("--prune"))
    return False


def _deleted(name: str, work: Work) -> Iterator[Crossing]:
    if not is_known(name):
        yield Crossing("unknown-target", "force-deletes branches whose names only running it would tell")
    elif name in ("main", "master") and work.ask("branch", "--list", name):
        yield Crossing("unpushed-commits", f"force-deletes the branch {name}")
    elif count := work.commits_only_in(f"refs/heads/{name}"):
        # After a squashed merge the commits are the branch's alone, but what they changed is not.
        changed, different = (work.ask("diff", "--name-only", f"HEAD{dots}refs/heads/{name}") for dots in ("...", ".."))
        if name == work.repository.branch or not changed or not set(changed).isdisjoint(different):
            yield from _dropped(count, name)


def _dropped(count: int, branch: str) -> Iterator[Crossing]:
    if count:
        commits = "1 commit" if count == 1 else f"{count:,} commits"
        yield Crossing("unpushed-commits", f"drops {commits} of {branch or 'HEAD'} that no other branch or remote has")
