"""The web request that a command would make."""

import re
from typing import NamedTuple

from tractatus_core.boundaries.commands import CommandLine
from tractatus_core.boundaries.patterns import TERMS
from tractatus_core.effects.model import UNKNOWN, Run

_OPTIONS = TERMS["requests"]
_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD")
_ADDRESS = re.compile(rf"\w+://|{UNKNOWN}|localhost|:\d|[\w-]+(?:\.[\w-]+)+(?:[:/]|$)")
_IN_CODE = re.compile(r"""\b(?:requests|httpx|axios)\.(delete|post|put|patch)\(\s*f?["'`]([^"'`\s]+)(.{0,500})""")
_FETCH = re.compile(r"""\bfetch\(\s*["'`]([^"'`\s]+)["'`]\s*,\s*\{\s*method:\s*["'](\w+)(.{0,500})""")


class Request(NamedTuple):
    method: str
    address: str
    body: str

    def __str__(self) -> str:
        return " ".join(self)


def request_of(run: Run) -> Request | None:
    if run.program in ("http", "https", "xh") and run.words:
        named = run.words[0].upper() in _METHODS
        address, *items = run.words[named:] or ("",)
        body = " ".join([*(item for item in items if re.match(r"[^:]*(?::?=|@)", item)), run.stdin or ""]).strip()
        method = run.words[0].upper() if named else "POST" if body else "GET"
        return Request(method, f"localhost{address}" if address.startswith(":") else address, body)
    if run.program in ("curl", "wget") or (run.program, *run.words[:1]) == ("az", "rest"):
        addresses = [word for word in (*run.values("--url", "--uri"), *run.words) if _ADDRESS.match(word)]
        return _request(run, max(addresses, key=lambda word: "://" in word, default=UNKNOWN), _OPTIONS["bodies"])
    if run.program in ("gh", "glab") and run.words[:1] == ("api",):
        return _request(run, next((word for word in run.words[1:] if "/" in word), run.words[-1]), _OPTIONS["fields"])
    if run.code and run.code in (*run.args, run.stdin):
        if match := _IN_CODE.search(run.code):
            return Request(match[1].upper(), match[2], match[3])
        if match := _FETCH.search(run.code):
            return Request(match[2].upper(), match[1], match[3])
    return None


def _request(run: Run, address: str, body_options: list[str]) -> Request:
    options = CommandLine(run).options
    parts = dict.fromkeys(value for name in body_options for value in options.get(name, ()))
    named = [value.upper() for name in _OPTIONS["methods"] for value in options.get(name, ())]
    named += [argument[2:] for argument in run.args if argument.startswith("-X")]
    method = next((name for name in named if name in _METHODS), "POST" if parts else "GET")
    return Request(method, address, " ".join([*parts, run.stdin or ""]).strip())
