"""Shell syntax trees, from the shfmt program."""

import json
import re
import shutil
import sys
import sysconfig
from functools import lru_cache
from os import pathsep
from pathlib import Path
from typing import Any

from tractatus_core.effects.plain import parse_plain
from tractatus_core.errors import BadInput, TooLarge, TractatusError
from tractatus_core.processes import Standby

Node = dict[str, Any]

MOST_CHARACTERS = 4_000_000
TIMEOUT_SECONDS = 5
DEEPEST_NESTING = 150
MOST_WORDS = 10_000
_LONGEST_REMEMBERED = 20_000
_HERE_DOCUMENT = re.compile(r"""<<-?[ \t]*\\?["']?(\w+)""")
_INERT = re.compile(r"""\\.|'[^']*+'|"(?:\\.|\$(?!\()|[^"\\$])*+"|(?<!\S)#[^\n]*""", re.DOTALL)
_NESTING = re.compile(r"([({]|\b(?:if|do|case)\b)|([)}]|\b(?:fi|done|esac)\b)|(&&|\|\|?)\s*|[;\n]")


class ShellSyntaxError(BadInput):
    @property
    def line(self) -> int:
        place = re.search(r"(\d+):\d+", self.title)
        return int(place[1]) if place else 1


class ShellParser:
    """shfmt reads one script and exits. Starting it is half the cost, so one is always started ahead."""

    def __init__(self) -> None:
        self._shfmt = Standby("shfmt", lambda: [_executable(), "-ln", "bash", "--to-json"], answer_ends_with=b"\n}\n")
        self._remembered = lru_cache(maxsize=128)(self._parse)

    def parse(self, script: str) -> Node:
        """Callers share the tree: do not change it."""
        if len(script) > MOST_CHARACTERS:
            raise TooLarge(f"The command is longer than the limit of {MOST_CHARACTERS:,} characters.")
        return self._remembered(script) if len(script) <= _LONGEST_REMEMBERED else self._parse(script)

    def prepare(self) -> None:
        """Start a process for the next script. Best called once a reply has been sent."""
        self._shfmt.prepare()

    def close(self) -> None:
        self._shfmt.close()

    def _parse(self, script: str) -> Node:
        if plain := parse_plain(script):
            return plain
        _refuse_if_vast(script)
        status, tree, complaint = self._shfmt.ask(script.encode(errors="replace"), TIMEOUT_SECONDS)
        if status == 1:
            raise ShellSyntaxError(complaint.decode(errors="replace").strip())
        if status:
            raise TractatusError(f"shfmt failed with status {status}.")
        node: Node = json.loads(tree)
        return node


def _refuse_if_vast(script: str) -> None:
    """shfmt's JSON grows with the square of the nesting, so that is estimated first. The timeout backs this up."""
    if len(script) < 2 * DEEPEST_NESTING:
        return
    pieces, position = [], 0
    while start := _HERE_DOCUMENT.search(script, position):
        pieces.append(script[position : start.start()])
        end = re.compile(rf"\n\t*{start[1]}$", re.MULTILINE).search(script, start.end())
        position = end.end() if end else len(script)
    code = _INERT.sub("x", "".join(pieces) + script[position:])
    if len(code.split(maxsplit=MOST_WORDS)) > MOST_WORDS:
        raise TooLarge(f"The command has more than the limit of {MOST_WORDS:,} words.")
    depth, links = code.count("elif ") // 2, 0
    for token in _NESTING.finditer(code):
        depth = max(0, depth + bool(token[1]) - bool(token[2]))
        links = links + 1 if token[3] else links if token[1] or token[2] else 0
        if depth + links > DEEPEST_NESTING:
            raise TooLarge(f"The command nests or chains more than the limit of {DEEPEST_NESTING} steps.", "Split it.")


@lru_cache(maxsize=1)
def _executable() -> str:
    # Only the pinned copy will do: the shape of the tree differs between versions.
    user_scripts = sysconfig.get_path("scripts", sysconfig.get_preferred_scheme("user"))
    folders = [sysconfig.get_path("scripts"), str(Path(sys.executable).parent), user_scripts]
    if found := shutil.which("shfmt", path=pathsep.join(folders)):
        return found
    raise TractatusError("shfmt, which reads shell commands, is missing.", "Reinstall Tractatus.")
