"""Shell syntax trees, from the shfmt program."""

import json
import queue
import shutil
import subprocess
import sys
import sysconfig
import threading
from functools import lru_cache
from os import pathsep
from pathlib import Path
from typing import Any

from tractatus_core.errors import BadInput, TooLarge, TractatusError
from tractatus_core.processes import finish

Node = dict[str, Any]

MOST_CHARACTERS = 4_000_000
TIMEOUT_SECONDS = 5
_LONGEST_REMEMBERED = 2_000


class ShellSyntaxError(BadInput):
    pass


class ShellParser:
    """shfmt reads one script and exits. Starting it is half the cost, so one is always started ahead."""

    def __init__(self) -> None:
        self._ready: queue.SimpleQueue[subprocess.Popen[bytes]] = queue.SimpleQueue()
        self._preparing = threading.Lock()
        self._remembered = lru_cache(maxsize=128)(self._parse)

    def parse(self, script: str) -> Node:
        """Callers share the tree: do not change it."""
        if len(script) > MOST_CHARACTERS:
            raise TooLarge(f"The command is longer than the limit of {MOST_CHARACTERS:,} characters.")
        return self._remembered(script) if len(script) <= _LONGEST_REMEMBERED else self._parse(script)

    def prepare(self) -> None:
        """Start a process for the next script. Best called once a reply has been sent."""
        with self._preparing:
            if self._ready.empty():
                self._ready.put(_start())

    def close(self) -> None:
        with self._preparing:
            while not self._ready.empty():
                self._ready.get().communicate()

    def _parse(self, script: str) -> Node:
        process = self._take()
        tree, complaint = finish(process, "shfmt", TIMEOUT_SECONDS, script.encode(errors="replace"))
        if process.returncode == 1:
            raise ShellSyntaxError(complaint.decode(errors="replace").strip())
        if process.returncode:
            raise TractatusError(f"shfmt failed with status {process.returncode}.")
        node: Node = json.loads(tree)
        return node

    def _take(self) -> subprocess.Popen[bytes]:
        try:
            process = self._ready.get_nowait()
        except queue.Empty:
            return _start()
        return process if process.poll() is None else _start()


def _start() -> subprocess.Popen[bytes]:
    pipe = subprocess.PIPE
    return subprocess.Popen([_executable(), "-ln", "bash", "--to-json"], stdin=pipe, stdout=pipe, stderr=pipe)


@lru_cache(maxsize=1)
def _executable() -> str:
    # Only the pinned copy will do: the shape of the tree differs between versions.
    user_scripts = sysconfig.get_path("scripts", sysconfig.get_preferred_scheme("user"))
    folders = [sysconfig.get_path("scripts"), str(Path(sys.executable).parent), user_scripts]
    if found := shutil.which("shfmt", path=pathsep.join(folders)):
        return found
    raise TractatusError("shfmt, which reads shell commands, is missing.", "Reinstall Tractatus.")
