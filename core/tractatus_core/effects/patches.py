"""Edits and patches: Codex's own format, and unified diffs."""

import re
from collections.abc import Iterator

from tractatus_core.effects.model import UNKNOWN
from tractatus_core.effects.process import Process
from tractatus_core.effects.streams import OPAQUE, Stream
from tractatus_core.effects.workspace import Workspace, resolve

_CODEX_FILE = re.compile(r"^[ \t]*\*\*\* (Add|Update|Delete) File: *(.*?)[ \t]*$\n?", re.MULTILINE)
_CODEX_MOVE = re.compile(r"\*\*\* Move to: *(.*?)[ \t]*$", re.MULTILINE)
_DIFF_FILE = re.compile(r"^--- ([^\t\n]+).*\n\+\+\+ ([^\t\n]+).*\n", re.MULTILINE)


def edited(text: str, old: str, new: str, *, everywhere: bool = False) -> str:
    old, new = old.replace("\r\n", "\n"), new.replace("\r\n", "\n")
    if old and old in text:
        return text.replace(old, new, -1 if everywhere else 1)
    return f"{text}\n{new}" if text else new  # agents match more loosely than we do, so the new text may still arrive


def apply_codex_patch(text: str, cwd: str, workspace: Workspace) -> None:
    _, *parts = _CODEX_FILE.split(text.replace("\r\n", "\n"))
    for verb, name, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        path = resolve(name, cwd)
        if verb == "Delete":
            workspace.delete(path, recursive=False)
            continue
        after = _patched("" if verb == "Add" else workspace.text(path) or "", body)
        if move := _CODEX_MOVE.match(body):
            workspace.delete(path, moved_to=resolve(move[1], cwd))
            path = resolve(move[1], cwd)
        workspace.write(path, after)


def apply_patch(process: Process) -> Stream:
    apply_codex_patch(next(iter(process.run.args), process.stdin.text), process.cwd, process.workspace)
    return OPAQUE


def patch(process: Process) -> Stream:
    run, workspace, operands = process.run, process.workspace, process.operands
    target = operands.pop(0) if run.program == "patch" and operands else ""
    _, *parts = _DIFF_FILE.split(process.read_all(operands).text.replace("\r\n", "\n"))
    for old, new, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        if run.has("--reverse"):
            old, new = new, old
            body = re.sub(r"(?m)^[-+]", lambda sign: "+" if sign[0] == "-" else "-", body)
        name = old if new == "/dev/null" else new
        path = process.path(target or (name if run.values("--strip") == ["0"] else re.sub(r"^[ab]/", "", name)))
        if new == "/dev/null":
            workspace.delete(path, recursive=False)
        else:
            workspace.write(path, _patched("" if old == "/dev/null" else workspace.text(path) or "", body))
    return Stream(UNKNOWN)


def _patched(text: str, body: str) -> str:
    for lines in _hunks(body):
        old, new = ("".join(f"{line[1:]}\n" for line in lines if line[0] != sign) for sign in "+-")
        if not (old and old in text + "\n"):  # the context differs, so only the changed lines can be placed
            old, new = ("".join(f"{line[1:]}\n" for line in lines if line[0] == sign) for sign in "-+")
        text = text if not text or text.endswith("\n") else text + "\n"
        text = text.replace(old, new, 1) if old and old in text else text + new
    return text


def _hunks(body: str) -> Iterator[list[str]]:
    for hunk in re.split(r"(?m)^@@.*\n?", body):
        if lines := [line or " " for line in hunk.rstrip("\n").split("\n") if hunk and line[:1] in ("", " ", "+", "-")]:
            yield lines
