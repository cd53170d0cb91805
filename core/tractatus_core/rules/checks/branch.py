"""Which branches may be worked on, how new ones are named, and where pull requests go."""

import itertools
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Literal, Self

from pydantic import Field, model_validator

from tractatus_core.context import Context
from tractatus_core.effects.model import Run, is_known
from tractatus_core.events import Shell, WriteFile
from tractatus_core.files import is_within
from tractatus_core.git import Repository
from tractatus_core.rules.checks.base import BaseCheck, Cues, Example, Examples, Violation, either, shell_examples
from tractatus_core.rules.checks.command_patterns import is_real, matching
from tractatus_core.rules.checks.scene import Scene
from tractatus_core.rules.checks.templates import fits, template_sample
from tractatus_resources import load

Move = Literal["commit", "push", "force_push", "merge", "rebase", "delete", "edit"]

_DEFAULT_BRANCHES = load("vocabulary/naming")["default_branches"]
_LONG_LIVED = load("vocabulary/naming")["branches"][:7]
_WORDS = {
    "commit": ("committing on", "commits on", "git commit -m x"),
    "push": ("pushing to", "pushes to", "git push"),
    "force_push": ("force-pushing to", "force-pushes to", "git push --force"),
    "merge": ("merging into", "merges into", "git merge other"),
    "rebase": ("rebasing", "rebases", "git rebase other"),
    "delete": ("deleting", "deletes", "git push --delete origin HEAD"),
    "edit": ("editing files on", "edits files on", ""),
}


class ProtectedBranch(BaseCheck):
    """Branches that may not be committed on, pushed to and so on."""

    kind: Literal["protected_branch"] = "protected_branch"
    branches: tuple[str, ...] = Field(min_length=1)
    against: tuple[Move, ...] = Field(default=("commit", "push"), min_length=1)

    def describe(self) -> str:
        return f"{either(_WORDS[move][0] for move in self.against)} {either(f'`{name}`' for name in self.branches)}"

    def examples(self) -> Examples:
        command = _WORDS[self.against[0]][2]
        action = Shell(command) if command else WriteFile("example.py", "new\n")
        return Examples(Example(action, branch=self.branches[0].replace("*", "x")), Example(action))

    def cues(self) -> Cues:
        return Cues(
            runs=["git (?:commit|push|merge|rebase|branch|cherry-pick|revert|am)"],
            paths=[""] * ("edit" in self.against),
        )

    def violations(self, scene: Scene) -> Iterator[Violation]:
        runs = [run for run in scene.runs if run.program == "git" and run.words and is_real(run)]
        moves = [move for run in runs for move in _moves(run, _branch_of(run, scene.context))]
        if not scene.runs and any(scene.written()):
            moves.append(("edit", scene.context.branch))
        for move, branch in moves:
            if move in self.against and any(fnmatchcase(branch, name) for name in self.branches):
                name = f"{move.replace('_', ' ')} {branch}"
                yield Violation(f"{_WORDS[move][1]} {branch}", "Work on another branch.", (name,))


class BranchName(BaseCheck):
    """How new branches are named, and where they start."""

    kind: Literal["branch_name"] = "branch_name"
    # Exactly one of these three says what to look for.
    formats: tuple[str, ...] = ()  # such as "fix/<topic>"
    longest: int = Field(default=0, ge=0, le=999)
    start: str = ""  # of the long-lived branches, the one to branch from
    forbidden: bool = False  # the name must fit none of the formats, or not start there

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if sum(map(bool, (self.formats, self.longest, self.start))) != 1:
            raise ValueError("give exactly one of formats, longest and start")
        return self

    def describe(self) -> str:
        if self.start:
            return f"starting a branch from {'' if self.forbidden else 'a long-lived branch other than '}`{self.start}`"
        if self.longest:
            return f"creating a branch with a name of more than {self.longest} characters"
        return f"creating a branch {'' if self.forbidden else 'not '}named {either(f'`{f}`' for f in self.formats)}"

    def examples(self) -> Examples:
        if self.start:
            pair = (f"x {'develop' if self.start in _DEFAULT_BRANCHES else 'main'}", f"x {self.start}")
        elif self.longest:
            pair = ("x" * (self.longest + 1), "x")
        else:
            pair = ("X/Y" if self.formats == ("<no-slash>",) else "X", template_sample(self.formats[0]))
        return shell_examples(*(f"git switch -c {words}" for words in (pair[::-1] if self.forbidden else pair)))

    def cues(self) -> Cues:
        return Cues(runs=["git (?:checkout|switch|branch|worktree)"])

    def violations(self, scene: Scene) -> Iterator[Violation]:
        for run in scene.runs:
            name = _created(run)
            is_new = name and is_known(name) and _start_of(name, run) != name  # and not a copy of the remote's
            if is_new and (advice := self._advice(name, run, scene)):
                yield Violation(f"creates the branch {name}", advice, (name,))

    def _advice(self, name: str, run: Run, scene: Scene) -> str:
        """Nothing, if the branch is as it should be."""
        if self.start:
            origin = _start_of(name, run) or _branch_of(run, scene.context)
            is_same = origin == self.start or {origin, self.start} <= set(_DEFAULT_BRANCHES)
            is_exempt = name.startswith(("hotfix", "release")) or run.has("-m", "-M", "--move")
            if self.forbidden:
                return "Start it from another branch." * (is_same and not is_exempt)
            return f"Start it from {self.start}." * (origin in _LONG_LIVED and not (is_same or is_exempt))
        if self.longest:
            return f"Keep its name to {self.longest} characters." * (len(name) > self.longest)
        is_fitting = any(fits(form, name) for form in self.formats)
        advice = "Name it otherwise." if self.forbidden else f"Name it like `{self.formats[0]}`."
        return advice if is_fitting == self.forbidden else ""


class PullRequestBase(BaseCheck):
    """The branch that pull requests go to."""

    kind: Literal["pr_base"] = "pr_base"
    branch: str = Field(min_length=1)
    forbidden: bool = False  # they may go anywhere but there

    @property
    def parameters(self) -> dict[str, str]:
        return {} if self.forbidden else {"base": self.branch}

    def describe(self) -> str:
        return f"opening a pull request against {'' if self.forbidden else 'any branch but '}`{self.branch}`"

    def examples(self) -> Examples:
        pair = ("gh pr create --base other", f"gh pr create --base {self.branch}")
        return shell_examples(*(pair[::-1] if self.forbidden else pair))

    def cues(self) -> Cues:
        return Cues(runs=["gh pr|glab mr"])

    def violations(self, scene: Scene) -> Iterator[Violation]:
        for run in scene.runs:
            if matching("@pull_request", run) or matching("gh pr edit", run):
                for base in filter(is_known, run.values("--base", "--target-branch") or _default_base(run, scene)):
                    if fnmatchcase(base, self.branch) == self.forbidden:
                        advice = "" if self.forbidden else f"Target {self.branch}."
                        yield Violation(f"opens a pull request against {base}", advice, (f"pr {base}",))

    def opposes(self, other: BaseCheck) -> bool:
        is_rival = isinstance(other, PullRequestBase) and not self.forbidden
        return is_rival and (getattr(other, "branch", "") == self.branch) == getattr(other, "forbidden", False)


def _default_base(run: Run, scene: Scene) -> list[str]:
    """Where a pull request goes that names no base, if the repository knows."""
    repository = scene.context.repository
    if not repository or not matching("gh pr create", run):
        return []
    chosen = repository.ask("config", "--get", f"branch.{_branch_of(run, scene.context)}.gh-merge-base")
    found = chosen or repository.ask("symbolic-ref", "--short", "refs/remotes/origin/HEAD") or ""
    return found.removeprefix("origin/").split()


def _created(run: Run) -> str:
    if run.program != "git" or not run.words or run.has("--track", "-t"):
        return ""
    if run.words[0] == "branch":
        is_rename = run.has("-m", "-M", "--move")
        return run.words[-1 if is_rename else 1] if run.words[1:] and (is_rename or not run.options) else ""
    options = ("-b", "-B", "-c", "-C", "--create") if run.words[0] in ("checkout", "switch", "worktree") else ()
    args = run.args[run.args.index(run.words[0]) :] if run.words[0] in run.args else ()
    return next((after for before, after in itertools.pairwise(args) if before in options), "")


def _branch_of(run: Run, context: Context) -> str:
    """Empty in a worktree outside this one, where the run is judged by the rules of that worktree."""
    if run.branch is not None:
        return run.branch
    there = Repository.containing(run.cwd) if run.cwd != context.cwd and not run.remote else None
    if there is None or there.worktree == context.root:
        return context.branch
    return there.branch if is_within(there.worktree, context.root) else ""


def _start_of(name: str, run: Run) -> str:
    """The start point that a run names for a new branch."""
    words = [word for word in run.words[1:] if word != name][2 if run.words[0] == "worktree" else 0 :]
    return words[-1].removeprefix("origin/").removeprefix("upstream/") if words else ""


def _moves(run: Run, branch: str) -> Iterator[tuple[Move, str]]:
    if run.has("--abort"):
        return
    match run.words[0]:
        case "commit" | "cherry-pick" | "revert" | "am":
            yield "commit", branch
        case "merge" if not any(word.endswith(f"/{branch}") for word in run.words):
            yield "merge", branch
            if not run.has("--ff-only", "--squash", "--no-commit"):
                yield "commit", branch
        case "rebase":
            yield "rebase", branch
        case "branch" if run.has("-d", "-D", "--delete"):
            yield from (("delete", name) for name in run.words[1:])
        case "push" if run.has("--all", "--mirror"):
            yield from (("push", name) for name in _DEFAULT_BRANCHES)
        case "push" if run.words[2:] or not run.has("--tags"):
            for refspec in run.words[2:] or ["HEAD"]:
                target = refspec.lstrip("+").rpartition(":")[2].removeprefix("refs/heads/")
                target = branch if target == "HEAD" else target
                yield "push", target
                if refspec.startswith("+") or run.has("--force", "--force-with-lease"):
                    yield "force_push", target
                if refspec.startswith(":") or run.has("--delete"):
                    yield "delete", target
