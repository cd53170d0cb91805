"""Programs whose output follows from their arguments."""

import os
import re
from collections.abc import Callable

from tractatus_core.effects.model import UNKNOWN, is_known
from tractatus_core.effects.process import Process
from tractatus_core.effects.streams import Stream, joined
from tractatus_core.effects.words import unescape


def _echo(process: Process) -> str:
    args, flags = list(process.run.args), ""
    while args and re.fullmatch(r"-[neE]+", args[0]):
        flags += args.pop(0)
    text = " ".join(args)
    return (unescape(text) if "e" in flags else text) + ("" if "n" in flags else "\n")


def _printf(process: Process) -> str:
    template, *values = [argument for argument in process.run.args if argument != "--"] or [""]
    if template == "-v":
        return ""
    values.reverse()

    def fill(match: re.Match[str]) -> str:
        return "%" if match[0] == "%%" else values.pop() if values else ""

    output = ""
    while True:  # the template is used again while values are left
        left = len(values)
        output += re.sub(r"%%|%[-+ #\d.]*[a-zA-Z]", fill, unescape(template))
        if not values or len(values) == left:
            return output


def _lines(texts: list[str]) -> str:
    return "".join(f"{text}\n" for text in texts)


def _dirname(process: Process) -> str:
    return _lines(
        [os.path.dirname(path.rstrip("/")) or ("." if is_known(path) else UNKNOWN) for path in process.operands]
    )


def _basename(process: Process) -> str:
    path, suffix, *_ = [*process.operands, "", ""]
    return _lines([os.path.basename(path.rstrip("/")).removesuffix(suffix)])


def _mktemp(process: Process) -> str:
    run, template = process.run, next(iter(process.operands), "")
    in_temp = not template or run.has("-t", "--tmpdir")
    folder = next(iter(run.values("-p", "--tmpdir")), process.variable("TMPDIR").text if in_temp else "")
    # The real name is random. Any name will do that is new, and differs from the call's others.
    name = re.sub("X{3,}|$", f"XXXXXX{process.workspace.journal.position}", template or "tmp.", count=1)
    path = os.path.join(folder, name)
    if run.has("-d", "--directory"):
        process.workspace.make_folder(process.path(path))
    return _lines([path])


def _ls(process: Process) -> str:
    run, workspace = process.run, process.workspace
    if not process.output_matters or run.has("-l", "-R"):
        return UNKNOWN
    names = []
    for operand in process.operands or ["."]:
        path = process.path(operand)
        if not is_known(path):
            return UNKNOWN
        if workspace.is_folder(path) and not run.has("-d"):
            names += [name for name in sorted(workspace.disk.entries(path)) if name[0] != "." or run.has("-a", "-A")]
        elif workspace.text(path) is not None:
            names.append(operand)
    return _lines(names)


def _printing(text_of: Callable[[Process], str]) -> Callable[[Process], Stream]:
    return lambda process: joined(process.argv).saying(text_of(process))


PRINTERS = {
    "echo": _printing(_echo),
    "printf": _printing(_printf),
    "pwd": _printing(lambda process: _lines([process.cwd])),
    "dirname": _printing(_dirname),
    "basename": _printing(_basename),
    "realpath": _printing(lambda process: _lines(process.paths(process.operands))),
    "mktemp": _printing(_mktemp),
    "ls": _printing(_ls),
    "nothing": lambda process: Stream(),
}
