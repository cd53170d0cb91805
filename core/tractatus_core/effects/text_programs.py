"""Programs that pass text on, from files or from stdin. The text is worked out only where something uses it."""

import base64
import re
from collections.abc import Callable
from contextlib import suppress

from tractatus_core.effects.model import UNKNOWN, Run, is_known
from tractatus_core.effects.process import Process
from tractatus_core.effects.sed import apply_sed, matcher
from tractatus_core.effects.streams import Stream, joined

_LONGEST_FILTERED = 200_000


def _show(process: Process) -> Stream:
    return process.read_all(process.operands, with_text=False).saying(UNKNOWN)


def _cat(process: Process) -> Stream:
    return process.read_all(process.operands, with_text=process.setting.captured)


def _base64(process: Process) -> Stream:
    if process.run.has("-d") and not process.operands:
        with suppress(ValueError):
            return process.stdin.saying(base64.b64decode(process.stdin.text).decode())
    return _show(process)


def _pack(process: Process) -> Stream:
    """What comes out holds the files, but nobody can read them in it."""
    return Stream(UNKNOWN, _show(process).origin)


def _digest(process: Process) -> Stream:
    return Stream(UNKNOWN)


def _by_line(choose: Callable[[Run, list[str]], list[str] | None]) -> Callable[[Process], Stream]:
    def apply(process: Process) -> Stream:
        searches_folder = process.run.has("--recursive") or (process.run.program == "rg" and not process.setting.stdin)
        operands = process.operands or (["."] if searches_folder else [])
        given = process.read_all(operands, with_text=process.output_matters)
        if not process.output_matters or given.text == UNKNOWN or len(given.text) > _LONGEST_FILTERED:
            return given.saying(UNKNOWN)
        lines = choose(process.run, given.text.splitlines())
        return given.saying(UNKNOWN if lines is None else "".join(f"{line}\n" for line in lines))

    return apply


def _grep(run: Run, lines: list[str]) -> list[str] | None:
    patterns = run.values("--regexp") or list(run.words[:1])
    if set(run.options) - {"--regexp", "-v", "-i", "-E", "-F", "-x"} or not is_known("".join(patterns)):
        return None
    extended = run.has("-E", "-F") or run.program == "rg" or run.path == "egrep"
    pattern = ("|" if extended else r"\|").join(map(re.escape, patterns) if run.has("-F") else patterns)
    if not (compiled := matcher(pattern, extended=extended, ignore_case=run.has("-i"))):
        return None
    test = compiled.fullmatch if run.has("-x") else compiled.search
    return [line for line in lines if not is_known(line) or bool(test(line)) != run.has("-v")]


def _ends(run: Run, lines: list[str]) -> list[str] | None:
    given = run.values("-n") or [word[1:] for word in run.args if re.fullmatch(r"-\d+", word)] or ["10"]
    if run.has("-c") or not re.fullmatch(r"[-+]?[0-9]{1,9}", given[0]):
        return None
    count = int(given[0])
    if run.program == "head":
        return lines[:count]
    return lines[max(count - 1, 0) :] if given[0].startswith("+") else lines[max(len(lines) - abs(count), 0) :]


def _sed(process: Process) -> Stream:
    run = process.run
    operands = [operand for operand in process.invocation.operands if operand]  # BSD's `-i ''`
    scripts = run.values("--expression") or ([operands.pop(0)] if operands and not run.has("--file") else [])

    def edited(given: Stream) -> Stream:
        text = given.text
        for script in scripts:
            text = apply_sed(script, text, extended=run.has("-E"))
        return given.saying(text)

    if run.has("--in-place"):
        edit_in_place(process, operands, edited)
        return Stream()
    if not process.setting.captured or run.has("-n"):
        return process.read_all(operands, with_text=False).saying(UNKNOWN)
    return edited(process.read_all(operands))


def edit_in_place(process: Process, operands: list[str], edited: Callable[[Stream], Stream]) -> None:
    for path in process.paths(operands):
        after = edited(process.read(path))
        (process.workspace.write if after.text else process.workspace.overwrite)(path, after)


def _sd(process: Process) -> Stream:
    old, new, *files = [*process.invocation.operands, "", ""]
    new = re.sub(r"\$\{?(\d)\}?", r"\\\1", new.replace("&", r"\&"))
    script = f"s\x01{re.escape(old) if process.run.has('-F', '-s') else old}\x01{new}\x01g"
    edit_in_place(process, files, lambda given: given.saying(apply_sed(script, given.text, extended=True)))
    return Stream() if any(files) else process.stdin.saying(UNKNOWN)


def _query(process: Process) -> Stream:
    """awk, jq and yq. What they make of a file is not worked out."""
    run, operands = process.run, [operand for operand in process.operands if "=" not in operand]
    if run.has("--inplace") or "inplace" in run.values("-i"):
        edit_in_place(process, operands, lambda given: given.saying(given.text + UNKNOWN))
        return Stream()
    commands = re.findall(r'\bsystem\("([^"]*)"( *[^ )])?', "".join(run.words[:1])) if run.program == "awk" else []
    started = [process.shell(command + (UNKNOWN if more else "")) for command, more in commands]
    return joined([process.read_all(operands, with_text=False), *started]).saying(UNKNOWN)


FILTERS: dict[str, Callable[[Process], Stream]] = {
    "show": _show,
    "cat": _cat,
    "base64": _base64,
    "pack": _pack,
    "digest": _digest,
    "grep": _by_line(_grep),
    "ends": _by_line(_ends),
    "sort": _by_line(lambda run, lines: sorted(set(lines) if run.has("-u") else lines)),
    "sed": _sed,
    "sd": _sd,
    "query": _query,
}
