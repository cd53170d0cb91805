"""What the common shell programs do to files, and what they print."""

import os
import re
from collections.abc import Callable

from tractatus_core.effects.model import UNKNOWN, Run
from tractatus_core.effects.programs import Invocation
from tractatus_core.effects.sed import apply_sed
from tractatus_core.effects.words import unescape
from tractatus_core.effects.workspace import Workspace, resolve


def carry_out(invocation: Invocation, workspace: Workspace) -> str:
    """Record the run's work on files, and return its output as far as it is known."""
    run, command = invocation.run, invocation.command
    if run.program in _PRINTERS:
        return _PRINTERS[run.program](run)
    if not command.files or run.has(*command.inert_with):
        return UNKNOWN
    return _FILE_WORK[command.files](run, list(invocation.operands[command.skips_operands :]), workspace)


def _echo(run: Run) -> str:
    args, flags = list(run.args), ""
    while args and re.fullmatch(r"-[neE]+", args[0]):
        flags += args.pop(0)
    text = " ".join(args)
    return (unescape(text) if "e" in flags else text) + ("" if "n" in flags else "\n")


def _printf(run: Run) -> str:
    template, *values = [argument for argument in run.args if argument != "--"] or [""]
    values.reverse()

    def fill(match: re.Match[str]) -> str:
        return "%" if match[0] == "%%" else values.pop() if values else ""

    output = ""
    while True:  # the template is used again while values are left
        left = len(values)
        output += re.sub(r"%%|%[-+ #\d.]*[a-zA-Z]", fill, unescape(template))
        if not values or len(values) == left:
            return output


def _paths(run: Run, operands: list[str]) -> list[str]:
    return [resolve(operand, run.cwd) for operand in operands if operand not in ("", "-")]


def _show(run: Run, operands: list[str], workspace: Workspace) -> str:
    paths = _paths(run, operands)
    workspace.reads += paths
    if run.program != "cat":
        return UNKNOWN
    return "".join(workspace.text(path) or "" for path in paths) if paths else run.stdin or UNKNOWN


def _delete(run: Run, operands: list[str], workspace: Workspace) -> str:
    for path in _paths(run, operands):
        workspace.delete(path)
    return ""


def _touch(run: Run, operands: list[str], workspace: Workspace) -> str:
    for path in _paths(run, operands):
        if workspace.text(path) is None:
            workspace.write(path, "")
    return ""


def _tee(run: Run, operands: list[str], workspace: Workspace) -> str:
    text = UNKNOWN if run.stdin is None else run.stdin
    for path in _paths(run, operands):
        (workspace.append if run.has("--append") else workspace.write)(path, text)
    return text


def _copy(run: Run, operands: list[str], workspace: Workspace) -> str:
    for source, target in _transfers(run, operands, workspace):
        workspace.write(target, workspace.text(source) or UNKNOWN)
    return ""


def _move(run: Run, operands: list[str], workspace: Workspace) -> str:
    for source, target in _transfers(run, operands, workspace):
        workspace.write(target, workspace.text(source) or UNKNOWN)
        workspace.delete(source, moved_to=target)
    return ""


def _transfers(run: Run, operands: list[str], workspace: Workspace) -> list[tuple[str, str]]:
    operands = operands + run.values("--target-directory")
    if len(operands) < 2:
        return []
    target = resolve(operands[-1], run.cwd)
    into_folder = len(operands) > 2 or operands[-1].endswith("/") or workspace.disk.is_folder(target)
    sources = _paths(run, operands[:-1])
    return [(source, os.path.join(target, os.path.basename(source)) if into_folder else target) for source in sources]


def _sed(run: Run, operands: list[str], workspace: Workspace) -> str:
    operands = [operand for operand in operands if operand]  # BSD's `-i ''`
    scripts = run.values("--expression") or ([operands.pop(0)] if operands and not run.has("--file") else [])

    def edited(text: str) -> str:
        for script in scripts:
            text = apply_sed(script, text, extended=run.has("-E"))
        return text

    paths = _paths(run, operands)
    if not run.has("--in-place"):
        workspace.reads += paths
        return edited("".join(workspace.text(path) or "" for path in paths) or run.stdin or UNKNOWN)
    for path in paths:
        workspace.write(path, edited(workspace.text(path) or UNKNOWN))
    return ""


_PRINTERS: dict[str, Callable[[Run], str]] = {"echo": _echo, "printf": _printf, "pwd": lambda run: f"{run.cwd}\n"}
_FILE_WORK: dict[str, Callable[[Run, list[str], Workspace], str]] = {
    "show": _show,
    "delete": _delete,
    "touch": _touch,
    "tee": _tee,
    "copy": _copy,
    "move": _move,
    "sed": _sed,
}
