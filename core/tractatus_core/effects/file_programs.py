"""What the common shell programs do to files."""

import os
import re
from collections.abc import Callable
from fnmatch import fnmatchcase

from tractatus_core.effects.model import UNKNOWN
from tractatus_core.effects.process import Process
from tractatus_core.effects.programs import knowledge
from tractatus_core.effects.streams import OPAQUE, Stream, joined

MOST_FILES_MERGED = 500  # when a folder is copied over another
_BULKY = frozenset(knowledge("bulky_folders"))


def _delete(process: Process) -> Stream:
    recursive = process.run.has("--recursive") or process.run.program != "rm"
    for path in process.paths(process.operands):
        matches_itself = process.run.program in ("rimraf", "del-cli", "git")
        process.workspace.delete(re.sub(r"(\*\*/)?\*+", UNKNOWN, path) if matches_itself else path, recursive=recursive)
    return Stream()


def _trash(process: Process) -> Stream:
    for path in process.paths(process.operands):
        process.workspace.delete(path, os.path.join(process.variable("HOME").text, ".Trash", os.path.basename(path)))
    return Stream()


def _mkdir(process: Process) -> Stream:
    for path in process.paths(process.operands):
        process.workspace.make_folder(path)
    return Stream()


def _touch(process: Process) -> Stream:
    for path in process.paths(process.operands):
        if process.workspace.text(path) is None:
            process.workspace.write(path, "")
    return Stream()


def _tee(process: Process) -> Stream:
    workspace = process.workspace
    replace = workspace.write if process.run.program == "sponge" else workspace.overwrite
    for path in process.paths(process.operands):
        (workspace.append if process.run.has("--append") else replace)(path, process.stdin)
    return process.stdin


def _truncate(process: Process) -> Stream:
    sizes = process.run.values("--size")
    for path in process.paths(process.operands) if not any(size.startswith("+") for size in sizes) else ():
        process.workspace.overwrite(path, Stream() if sizes == ["0"] else OPAQUE)
    return Stream()


def _dd(process: Process) -> Stream:
    settings = {name: value for name, _, value in (operand.partition("=") for operand in process.operands)}
    settings = {name: re.sub(r"^~(?=/)", lambda _: process.variable("HOME").text, v) for name, v in settings.items()}
    content = process.read(settings.get("if", "-"))
    if "of" not in settings:
        return content
    process.workspace.overwrite(process.path(settings["of"]), content)
    return Stream()


def _transfers(process: Process) -> list[tuple[str, str]]:
    run = process.run
    operands = process.operands + run.values("--target-directory")
    if len(operands) < 2:
        return []
    target = process.path(operands[-1])
    is_folder = len(operands) > 2 or operands[-1].endswith("/") or process.workspace.is_folder(target)
    into_folder = is_folder and not run.has("-T", "--no-target-directory")
    pairs = [
        (process.path(source), process.path(os.path.join(target, os.path.basename(source.rstrip("/")))))
        if into_folder
        else (process.path(source), target)
        for source in operands[:-1]
    ]
    keeps = run.has("-n", "--no-clobber", "-i") or (run.program == "ln" and not run.has("--force"))
    return [
        pair for pair in pairs if pair[0] != pair[1] and not (keeps and process.workspace.text(pair[1]) is not None)
    ]


def copy(process: Process, source: str, target: str) -> None:
    workspace, content = process.workspace, process.read(source)
    if workspace.is_folder(source):
        there = workspace.disk.entries(target)
        for name in [name for name in workspace.disk.entries(source) if name in there and name not in _BULKY]:
            if len(workspace.journal.copies) < MOST_FILES_MERGED:
                copy(process, os.path.join(source, name), os.path.join(target, name))
        workspace.make_folder(target)
    keeps_old = target in content.origin or workspace.is_folder(target) or process.run.has("--backup", "-b")
    (workspace.write if keeps_old else workspace.overwrite)(target, content)
    workspace.note_copy(source, target)


def move(process: Process, source: str, target: str) -> None:
    copy(process, source, target)
    process.workspace.delete(source, moved_to="" if target == "/dev/null" else target)


def _copy(process: Process) -> Stream:
    if process.run.program == "install" and process.run.has("-d"):
        return _mkdir(process)
    pairs = _transfers(process)
    for source, target in pairs:
        copy(process, source, target)
    return joined(process.read(source) for source, target in pairs if target in ("/dev/stdout", "/dev/stderr"))


def _move(process: Process) -> Stream:
    for source, target in _transfers(process):
        move(process, source, target)
    return Stream()


def synchronise(process: Process, sources: list[str], target: str) -> None:
    """rsync or scp, to a local target."""
    run, workspace = process.run, process.workspace
    for source in sources:
        whole = source.endswith(("/", "/.")) or source == "."
        into = not whole and (target.endswith("/") or workspace.is_folder(process.path(target)))
        place = process.path(os.path.join(target, os.path.basename(source.rpartition(":")[2])) if into else target)
        if any(option.startswith("--del") for option in run.options):
            kept = [*workspace.disk.entries(process.path(source))]
            spared = [pattern.strip("/") for pattern in run.values("--exclude")]
            if not workspace.is_folder(place):
                workspace.delete(os.path.join(place, UNKNOWN))
            for name in workspace.disk.entries(place):
                if name not in kept and not any(fnmatchcase(name, pattern) for pattern in spared):
                    workspace.delete(os.path.join(place, name))
        if ":" in source:
            workspace.write(place, UNKNOWN)
        else:
            (move if run.has("--remove-source-files") else copy)(process, process.path(source), place)


def _tar(process: Process) -> Stream:
    run, operands = process.run, process.operands
    letters, archives = "".join(option[1] for option in run.options if len(option) == 2), run.values("--file")
    if run.args and not run.args[0].startswith("-") and operands:  # tar czf out.tgz folder
        letters += operands.pop(0)
        archives += [operands.pop(0)] if "f" in letters and not archives and operands else []
    if "c" not in letters and not run.has("--create"):
        return OPAQUE
    folder = "".join(run.values("--directory")[-1:])
    return _archive(process, [os.path.join(folder, operand) for operand in operands], "".join(archives[:1]) or "-")


def _zip(process: Process) -> Stream:
    archive, *members = process.operands or ["-"]
    return _archive(process, members, archive)


def _archive(process: Process, members: list[str], archive: str) -> Stream:
    content = Stream(UNKNOWN, process.read_all(members, with_text=False).origin)
    if archive == "-":
        return content
    process.workspace.write(process.path(archive), content)
    for member in process.paths(members):
        process.workspace.note_copy(member, process.path(archive))
    return Stream()


FILE_WORK: dict[str, Callable[[Process], Stream]] = {
    "delete": _delete,
    "trash": _trash,
    "mkdir": _mkdir,
    "touch": _touch,
    "tee": _tee,
    "truncate": _truncate,
    "dd": _dd,
    "copy": _copy,
    "move": _move,
    "tar": _tar,
    "zip": _zip,
}
