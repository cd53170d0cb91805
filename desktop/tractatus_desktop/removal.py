"""Undoing what Tractatus set up for one user. Each step says what it did, and none depends on an earlier one."""

import os
import shutil
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from tractatus_core.authority.vault import KeyringTrouble, Trouble, forget_secrets
from tractatus_core.errors import TractatusError
from tractatus_core.home import Home
from tractatus_desktop.autostart import autostart_for
from tractatus_localapi.agents import ADAPTERS
from tractatus_localapi.client import Client
from tractatus_localapi.connection import Connection
from tractatus_localapi.relay import remove_relay

_STOP_SECONDS = 15


def removal_steps(home: Home, program: Path, *, delete_data: bool) -> list[Callable[[], str | None]]:
    """The hooks and the relay go first, or an agent at work would start the server again."""
    return [
        *(partial(_disconnect, Connection(adapter, home)) for adapter in ADAPTERS.values()),
        partial(remove_relay, home),
        partial(autostart_for(home, program).turn, on=False),
        partial(_stop_server, home),
        partial(remove_relay, home),  # a server that was starting has put it back
        _clear_keyring,
        partial(_delete_data if delete_data else _keep_data, home),
    ]


def _disconnect(connection: Connection) -> str:
    return f"{connection.adapter.title} is now disconnected." if connection.disconnect() else ""


def _stop_server(home: Home) -> str:
    if not home.folder.exists():
        return ""
    # One that is starting holds the lock before it answers.
    deadline, stopped = time.monotonic() + _STOP_SECONDS, ""
    while _is_in_use(home):
        if time.monotonic() > deadline:
            raise TractatusError(f"A Tractatus still uses {home.folder}.", "End it, then try again.")
        if status := Client(home).status():
            stopped = "Tractatus has stopped."
            with suppress(ProcessLookupError):
                os.kill(status["pid"], signal.SIGTERM)
    return stopped


def _is_in_use(home: Home) -> bool:
    with suppress(Timeout), FileLock(home.lock, timeout=0.1, mode=0o600):
        return False
    return True


def _clear_keyring() -> str:
    try:
        forget_secrets()
    except KeyringTrouble as error:
        if error.trouble is Trouble.ABSENT:
            return "No keyring is available here, so no entry was removed from one."
        raise
    return "The keyring holds nothing of Tractatus's."


def _keep_data(home: Home) -> str:
    return f"Your data is kept in {home.folder}. `--delete-data` deletes it." if home.folder.exists() else ""


def _delete_data(home: Home) -> str:
    if not home.folder.exists():
        return ""
    _stop_server(home)
    # TRACTATUS_HOME may name a folder that holds other things too.
    ours = {*vars(home).values(), *home.folder.glob("*.db-*")}
    strangers = sorted(path.name for path in home.folder.iterdir() if path not in ours)
    if strangers and "TRACTATUS_HOME" in os.environ:
        raise TractatusError(f"{home.folder} also holds {strangers[0]}, so it was not deleted.", "Delete it yourself.")
    try:
        shutil.rmtree(home.folder)
    except OSError as error:
        raise TractatusError(f"{home.folder} cannot be deleted: {error}.") from None
    return f"{home.folder} is deleted."
