"""Which hosts a program contacts, and what it sends them."""

import os
import re
from collections.abc import Callable
from urllib.parse import urlsplit

from tractatus_core.effects.file_programs import synchronise
from tractatus_core.effects.model import UNKNOWN
from tractatus_core.effects.process import Process
from tractatus_core.effects.streams import NOWHERE, OPAQUE, Stream, files_in

_REMOTE_PATH = re.compile(r"(?:[^/@:]+@)?([^/:]{2,}):(.*)", re.DOTALL)
_UPLOAD = re.compile(r"(?:[^=@<]*=?)[@<]([^;]+).*", re.DOTALL)


def host_of(address: str) -> str:
    """Of a URL, with or without its scheme."""
    try:
        return urlsplit(address if "://" in address else f"//{address}").hostname or "localhost"
    except ValueError:
        return UNKNOWN


def note_hosts(process: Process) -> None:
    run, command, operands = process.run, process.invocation.command, list(process.invocation.operands)
    match command.contacts:
        case "urls":
            process.hosts += map(host_of, operands + run.values("--url"))
        case "first":
            process.hosts += [host_of(operand) for operand in operands if not operand.isupper()][:1]
        case "named":
            places = [_REMOTE_PATH.fullmatch(operand) for operand in operands]
            process.hosts += [host_of(place[0]) if "://" in place[0] else place[1] for place in places if place]
        case host:
            process.hosts.append(host)
    # Logging in with a key is not sending the file that it came from.
    if logins := run.values(*command.credential_options):
        rest = [argument.origin for argument in process.argv if not argument.text.endswith(tuple(logins))]
        only_to_log_in = NOWHERE.union(*(argument.origin for argument in process.argv)).difference(*rest)
        process.taken -= frozenset(files_in(only_to_log_in - process.stdin.origin))


def _request(process: Process) -> Stream:
    run = process.run
    bodies = [*run.values("--data", "--form"), *(process.operands[1:] if run.program in ("http", "xh") else ())]
    for body in bodies:
        if (upload := _UPLOAD.fullmatch(body)) and not re.match(r"[{\[]", body):
            process.read(re.sub(r"^~(?=/)", lambda _: process.variable("HOME").text, upload[1]), with_text=False)
    named_by_url = run.has("--remote-name") or (run.program == "wget" and not run.has("--output-document", "--spider"))
    for url in process.operands if named_by_url else ():
        name = os.path.basename(url.partition("?")[0]) or "index.html"
        process.workspace.write(process.path(os.path.join(*run.values("--directory-prefix")[-1:], name)), UNKNOWN)
    local = [url.removeprefix("file://") for url in process.operands if url.startswith("file://")]
    return process.read_all(local) if local else OPAQUE


def _remote_copy(process: Process) -> Stream:
    *sources, target = process.operands or [""]
    if not _REMOTE_PATH.fullmatch(target):
        if process.run.program in ("rsync", "scp"):
            synchronise(process, sources, target)
            process.taken -= frozenset(files_in(process.taken) if process.hosts else ())
        return OPAQUE
    for source in sources:
        if not _REMOTE_PATH.fullmatch(source):
            process.read(source, with_text=False)
    return OPAQUE


def _upload(process: Process) -> Stream:
    process.read_all(process.operands, with_text=False)
    return OPAQUE


TRANSFERS: dict[str, Callable[[Process], Stream]] = {
    "request": _request,
    "remote_copy": _remote_copy,
    "upload": _upload,
}
