"""Running the API beside the core, on a thread of its own."""

import gc
import os
import socket
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import uvicorn

from tractatus_core.core import Core
from tractatus_core.errors import BadInput, DamagedStore, TractatusError
from tractatus_core.files import read_text, write_atomically
from tractatus_core.home import Home
from tractatus_localapi.agents import ADAPTERS
from tractatus_localapi.app import create_app
from tractatus_localapi.instance import HOST, RunMode, ensure_access_token, write_endpoint, write_run_mode
from tractatus_localapi.relay import install_relay
from tractatus_localapi.serving import Serving

TICK_SECONDS = 0.5
_UPKEEP_SECONDS = 2
_BREATH_SECONDS = 0.01
_STOP_SECONDS = 3


class Server:
    """Invariant: the caller holds the data folder's lock from before construction until after `stop`."""

    def __init__(self, home: Home, program: Path, *, has_desktop: bool = False) -> None:
        self._home = home
        self.program = program
        self._socket = _listen(home)
        self.port: int = self._socket.getsockname()[1]
        self.url = f"http://{HOST}:{self.port}"
        self.core = _open_core(home)
        self.core.referrals.desk.attended = has_desktop
        self._serving = Serving(self.core, self.url, has_desktop)
        self.screens_wanted = self._serving.screens_wanted
        config = uvicorn.Config(
            create_app(self._serving, ensure_access_token(home)),
            http="httptools",
            ws="none",
            lifespan="off",
            log_level="warning",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            date_header=False,
            timeout_graceful_shutdown=_STOP_SECONDS,
        )
        self._uvicorn = uvicorn.Server(config)
        self._stopping = threading.Event()
        self._threads = [
            threading.Thread(target=self._uvicorn.run, args=([self._socket],), name="api", daemon=True),
            threading.Thread(target=self._tick, name="tick", daemon=True),
            threading.Thread(target=self._keep_records, name="records", daemon=True),
        ]

    def start(self) -> None:
        sys.setswitchinterval(0.001)  # or Python work on another thread holds a hook up for 5 ms at a time
        gc.freeze()  # what is loaded by now stays, so collections need not pause a hook to go through it
        gc.enable()
        self.core.basics.shell_parser.prepare()
        install_relay(self._home, self.program, take_link=False)
        write_run_mode(self._home, RunMode.TRAY if self._serving.has_desktop else RunMode.SERVE)
        for thread in self._threads:
            thread.start()
        while not self._uvicorn.started:
            if not self._threads[0].is_alive():
                raise TractatusError("The API did not start.")
            time.sleep(0.002)
        write_endpoint(self._home, self.port)

    def stop(self) -> None:
        self._home.endpoint.unlink(missing_ok=True)
        self._uvicorn.should_exit = True
        self._stopping.set()
        self.core.referrals.desk.close()
        for thread in self._threads:
            thread.join(2 * _STOP_SECONDS)
        self._serving.hook_threads.shutdown()
        self.core.close()

    def _tick(self) -> None:
        while not self._stopping.wait(TICK_SECONDS):
            self.core.governor.tick()

    def _keep_records(self) -> None:
        busy = False
        while not self._stopping.wait(_BREATH_SECONDS if busy else _UPKEEP_SECONDS):
            busy = self.core.records.work()


def _open_core(home: Home) -> Core:
    row_readers = {name: adapter.transcript_facts for name, adapter in ADAPTERS.items()}
    with suppress(DamagedStore):  # the second try sets it aside
        return Core(home, row_readers)
    return Core(home, row_readers)


def _listen(home: Home) -> socket.socket:
    """On the port that the person named; else on the one used last time, or any that is free."""
    if named := os.environ.get("TRACTATUS_PORT"):
        if not named.isdecimal() or int(named) > 65535:
            raise BadInput(f"TRACTATUS_PORT is {named!r}, which is not a port number.")
        try:
            listener = _bind(int(named))
        except OSError as error:
            raise TractatusError(f"Port {named} cannot be used: {error.strerror}.", "Change TRACTATUS_PORT.") from None
    else:
        try:
            listener = _bind(int(read_text(home.port, 100) or 0))
        except (OSError, ValueError, OverflowError):
            listener = _bind(0)
    write_atomically(home.port, f"{listener.getsockname()[1]}\n".encode())
    return listener


def _bind(port: int) -> socket.socket:
    with socket.create_server((HOST, port), backlog=1024) as listener:
        # asyncio turns Nagle's delay off only if the socket names its protocol.
        return socket.socket(listener.family, listener.type, socket.IPPROTO_TCP, listener.detach())
