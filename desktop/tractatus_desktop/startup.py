"""Becoming the one Tractatus of a data folder, with or without the tray."""

import gc
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import TYPE_CHECKING

import typer
from filelock import FileLock, Timeout

from tractatus_core import processes
from tractatus_core.errors import TractatusError
from tractatus_core.home import Home
from tractatus_desktop.cli.common import complain, program_path, say
from tractatus_localapi.client import ALREADY_RUNNING_STATUS, START_SECONDS, Client
from tractatus_localapi.instance import RunMode, launch, write_run_mode

if TYPE_CHECKING:
    from tractatus_localapi.server import Server

_POLL_SECONDS = 0.5
_HANDOVER_SECONDS = 5  # a server that is stopping still holds the lock


def run_server() -> None:
    gc.disable()  # until `Server.start`: collecting while modules load finds nothing, and takes a tenth of the start
    home = Home.from_environment()
    stop = _stop_on_signal()
    with _as_only_instance(home, _HANDOVER_SECONDS, take_over=False) as running:
        if running:
            complain(f"Tractatus is already running, as process {running['pid']}.")
            raise typer.Exit(ALREADY_RUNNING_STATUS)
        with _serving(home, has_desktop=False) as server:
            say(f"Tractatus is guarding at {server.url}.")
            while not stop.wait(_POLL_SECONDS) and not server.core.basics.restart_wanted.is_set():
                pass
    if not stop.is_set():
        _restart("serve")


def run_tray(*, in_background: bool) -> None:
    gc.disable()
    if problem := _desktop_problem():
        complain(f"{problem}, so Tractatus serves without the tray.")
        run_server()
        return
    home, stop = Home.from_environment(), _stop_on_signal()
    with _as_only_instance(home, START_SECONDS, take_over=True) as running:
        if running:
            if not in_background:
                Client(home).post("/v1/desktop/window")
            say("Tractatus is already running.")
            return
        with _serving(home, has_desktop=True) as server:
            from tractatus_desktop.application import run_application  # hooks need not wait for Qt

            next_mode = run_application(server, stop, in_background=in_background)
        write_run_mode(home, next_mode or RunMode.TRAY)
    if next_mode is RunMode.SERVE:
        launch(home, program_path(), next_mode)
    elif next_mode is RunMode.TRAY:
        _restart("--in-background")


@contextmanager
def _serving(home: Home, *, has_desktop: bool) -> Iterator["Server"]:
    from tractatus_localapi.server import Server

    server = Server(home, program_path(), has_desktop=has_desktop)
    server.start()
    try:
        yield server
    finally:
        server.stop()


def _stop_on_signal() -> threading.Event:
    """A flag, since an exception raised while Qt loads is swallowed."""
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    return stop


def _restart(argument: str) -> None:
    sys.stdout.flush()
    os.execv(program_path(), [str(program_path()), argument])


@contextmanager
def _as_only_instance(home: Home, patience: float, *, take_over: bool) -> Iterator[dict[str, object] | None]:
    """Gives None while holding the lock, or else the status of the instance that has it."""
    home.create()
    lock, client = FileLock(home.lock, mode=0o600), Client(home)
    deadline = time.monotonic() + patience
    while not _acquired(lock):
        status = client.status()
        if status and (status["desktop"] or not take_over):
            yield status
            return
        if status:
            with suppress(ProcessLookupError):
                os.kill(status["pid"], signal.SIGTERM)
        if time.monotonic() > deadline:
            complain(f"Another Tractatus holds {home.lock}, but does not answer.")
            raise typer.Exit(ALREADY_RUNNING_STATUS)
    try:
        yield None
    except OSError as error:
        raise TractatusError(f"Tractatus cannot run: {error}.") from None
    finally:
        lock.release()


def _acquired(lock: FileLock) -> bool:
    with suppress(Timeout):
        lock.acquire(timeout=0.1, poll_interval=0.01)
    return lock.is_locked


def _desktop_problem() -> str:
    if sys.platform != "linux":
        return ""
    if not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        return "There is no display"
    # Qt aborts the whole process if it cannot reach the display or lacks a library, so another process tries first.
    trial = processes.start([str(program_path()), "try-display"])
    import_module("tractatus_localapi.server")  # needed either way, and slow: do it meanwhile
    _, complaint = trial.communicate()
    if trial.returncode:
        reason = next(iter(complaint.decode(errors="replace").strip().splitlines()), "no reason given")
        return f"The display cannot be used ({reason})"
    return ""
