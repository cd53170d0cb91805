"""Running helper programs with a time limit, and without the milliseconds that `subprocess`'s own limit costs."""

import os
import signal
import subprocess
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from typing import NamedTuple

from tractatus_core.errors import TractatusError

Process = subprocess.Popen[bytes]

_WATCH_SECONDS = 1
_deadlines: dict[Process, float] = {}


def start(command: Sequence[str]) -> Process:
    """With pipes, in a process group of its own, and with no console window."""
    pipe, no_window = subprocess.PIPE, getattr(subprocess, "CREATE_NO_WINDOW", 0)
    return subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True, creationflags=no_window
    )


def finish(process: Process, name: str, seconds: float, stdin: bytes | None = None) -> tuple[bytes, bytes]:
    """Its stdout and stderr."""
    with _time_limit(process, name, seconds):
        return process.communicate(stdin)


class Answer(NamedTuple):
    status: int
    output: bytes
    complaint: bytes = b""


class Standby:
    """A program that reads all of its input, answers and exits. One is kept started: starting is half the cost."""

    def __init__(self, name: str, command: Callable[[], Sequence[str]], answer_ends_with: bytes) -> None:
        self._name = name
        self._command = command
        self._ending = answer_ends_with
        self._ready: deque[Process] = deque()
        self._spent: deque[Process] = deque()
        self._preparing = threading.Lock()

    def ask(self, question: bytes, seconds: float) -> Answer:
        """Returns as soon as the answer is whole: waiting for the exit would take a third longer."""
        self._reap(keep=4)
        process = self._take()
        assert process.stdin and process.stdout and process.stderr
        output = bytearray()
        with _time_limit(process, self._name, seconds):
            with suppress(BrokenPipeError), process.stdin:
                process.stdin.write(question)
            while chunk := os.read(process.stdout.fileno(), 1 << 16):
                output += chunk
                if output.endswith(self._ending):
                    self._spent.append(process)
                    return Answer(0, bytes(output))
            with process:
                complaint = process.stderr.read()
            return Answer(process.returncode, bytes(output), complaint)

    def prepare(self) -> None:
        """Best called once a reply has been sent."""
        with self._preparing:
            if not self._ready:
                self._ready.append(start(self._command()))
        self._reap(keep=0)

    def close(self) -> None:
        with self._preparing:
            while self._ready:
                with self._ready.pop() as process:
                    process.kill()
        self._reap(keep=0)

    def _take(self) -> Process:
        with suppress(IndexError):
            if (process := self._ready.pop()).poll() is None:
                return process
        return start(self._command())

    def _reap(self, keep: int) -> None:
        with suppress(IndexError):  # another thread may be at it too
            while len(self._spent) > keep:
                with self._spent.popleft():
                    pass


@contextmanager
def _time_limit(process: Process, name: str, seconds: float) -> Iterator[None]:
    _start_watching()
    deadline = _deadlines[process] = time.monotonic() + seconds
    try:
        yield
    finally:
        del _deadlines[process]
        if time.monotonic() >= deadline:
            raise TractatusError(f"{name} gave no answer in {seconds} seconds.")


@cache
def _start_watching() -> None:
    threading.Thread(target=_watch, name="time-limits", daemon=True).start()


def _watch() -> None:
    while True:
        time.sleep(_WATCH_SECONDS)
        for process, deadline in _deadlines.copy().items():
            if time.monotonic() >= deadline:
                if os.name == "posix":
                    with suppress(ProcessLookupError):  # its own children would keep the pipes open
                        os.killpg(process.pid, signal.SIGKILL)
                process.kill()
