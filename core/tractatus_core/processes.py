import subprocess
import threading

from tractatus_core.errors import TractatusError


def finish(
    process: subprocess.Popen[bytes], name: str, seconds: float, stdin: bytes | None = None
) -> tuple[bytes, bytes]:
    """A helper program's stdout and stderr. `communicate`'s own timeout polls, which adds a millisecond to a hook."""
    overdue = threading.Event()

    def give_up() -> None:
        overdue.set()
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
