"""What git's subcommands print, and which branch they leave checked out."""

import re
from collections.abc import Callable, Mapping

from tractatus_core.effects.model import UNKNOWN, is_known
from tractatus_core.effects.process import Process
from tractatus_core.effects.streams import OPAQUE, Stream, joined
from tractatus_core.git import Repository

# Only these options are ever passed on to git: others can write files or start programs.
_LISTING_OPTION = re.compile(
    r"-[ocmdiz]+|--(others|cached|staged|modified|deleted|ignored|exclude-standard|directory|name-only|diff-filter=\w+|)"
)
_NOT_A_BRANCH = re.compile(r"[0-9a-f]{7,40}|(origin|upstream|tags)/.*|.*[~^].*|v\d[\d.]*|FETCH_HEAD")


def branch_at(cwd: str, branches: Mapping[str, str]) -> str | None:
    return branches.get(_worktree(cwd)) if branches else None


def _worktree(cwd: str) -> str:
    repository = Repository.containing(cwd)
    return repository.worktree if repository else ""


def _current_branch(process: Process) -> Stream:
    repository = Repository.containing(process.cwd) if process.setting.captured else None
    return Stream(f"{process.branch or (repository and repository.branch) or UNKNOWN}\n")


def _switch(process: Process) -> Stream:
    run, operands = process.run, process.operands
    if made := run.values("-b", "-B", "--orphan", "--create", "--force-create"):
        branch = made[0]
    elif len(operands) != 1 or "--" in run.args[:-1] or run.has("--ours", "--theirs", "--patch"):
        return OPAQUE
    elif run.has("--track"):
        branch = operands[0].partition("/")[2]
    elif run.has("--detach") or _NOT_A_BRANCH.fullmatch(operands[0]):
        branch = ""
    elif "checkout" in run.words and (operands[0] == "HEAD" or _names_files(process, operands[0])):
        return OPAQUE
    else:
        branch = UNKNOWN if operands[0] == "-" else operands[0]
    if not process.workspace.remote:
        process.runner.branches[_worktree(process.cwd)] = branch
    return OPAQUE


def _names_files(process: Process, operand: str) -> bool:
    repository = Repository.containing(process.cwd)
    if repository and repository.has_branch(operand):
        return False
    return process.workspace.text(process.path(operand)) is not None or bool(re.search(r"\*|\.[a-z]+$", operand))


def _branch(process: Process) -> Stream:
    if process.run.has("--move") and len(process.operands) == 1:
        process.runner.branches[_worktree(process.cwd)] = process.operands[0]
    return _current_branch(process) if process.run.has("--show-current") else OPAQUE


def _rev_parse(process: Process) -> Stream:
    if process.run.has("--abbrev-ref") and process.operands == ["HEAD"]:
        return _current_branch(process)
    is_asked = process.run.has("--show-toplevel") and not process.workspace.remote
    return Stream(f"{(is_asked and _worktree(process.cwd)) or UNKNOWN}\n")


def _listing(process: Process) -> Stream:
    run, verb = process.run, process.run.words[0]
    if not process.output_matters or verb not in run.args or (verb == "diff" and not run.has("--name-only")):
        return OPAQUE
    arguments = run.args[run.args.index(verb) + 1 :]
    is_safe = all(is_known(word) and (word[:1] != "-" or _LISTING_OPTION.fullmatch(word)) for word in arguments)
    repository = Repository.containing(process.cwd) if is_safe else None
    listed = repository.ask("-C", process.cwd, verb, *arguments) if repository else None
    return OPAQUE if listed is None else Stream(listed)


def _show(process: Process) -> Stream:
    """An old version of a file is read as that file, with another text."""
    files = [operand.partition(":")[2] for operand in process.operands if ":" in operand]
    shown = joined(process.read(file, with_text=False) for file in files if file)
    return Stream(UNKNOWN, legible=shown.legible)


GIT_WORK: dict[str, Callable[[Process], Stream]] = {
    "git_switch": _switch,
    "git_branch": _branch,
    "git_rev_parse": _rev_parse,
    "git_listing": _listing,
    "git_show": _show,
}
