"""Running helper programs with a time limit."""

import os
import signal
import subprocess
import threading
from collections.abc import Sequence
from contextlib import suppress

from tractatus_core.errors import TractatusError


def finish(
    process: subprocess.Popen[bytes], name: str, seconds: float, stdin: bytes | None = None
) -> tuple[bytes, bytes]:
    """A helper program's stdout and stderr. `communicate`'s own timeout polls, which adds a millisecond to a hook."""
    overdue = threading.Event()

    def give_up() -> None:
        overdue.set()
        if os.name == "posix":
            with suppress(ProcessLookupError):  # its own children would keep the pipes open
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()

    timer = threading.Timer(seconds, give_up)
    timer.start()
    try:
        output = process.communicate(stdin)
    finally:
        timer.cancel()
    if overdue.is_set():
        raise TractatusError(f"{name} gave no answer in {seconds} seconds.")
    return output


def start(command: Sequence[str]) -> subprocess.Popen[bytes]:
    """With pipes, in a process group of its own, and with no console window."""
    pipe, no_window = subprocess.PIPE, getattr(subprocess, "CREATE_NO_WINDOW", 0)
    return subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True, creationflags=no_window
    )
