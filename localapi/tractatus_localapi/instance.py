"""The one server of a data folder: whether it runs, where, and how to start it. Light to import."""

import os
import secrets
import subprocess
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from tractatus_core.files import read_text, write_atomically
from tractatus_core.home import Home

HOST = "127.0.0.1"
_SMALL = 1_000
_DETACHED = getattr(subprocess, "CREATE_NO_WINDOW", 0) | getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)  # Windows


class RunMode(StrEnum):
    """How the person last left Tractatus, and so how a hook brings it back."""

    TRAY = "tray"
    SERVE = "serve"
    STOPPED = "stopped"


class Endpoint(NamedTuple):
    port: int
    pid: int


def read_run_mode(home: Home) -> RunMode:
    word = (read_text(home.run_mode, _SMALL) or "").strip()
    return RunMode(word) if word in list(RunMode) else RunMode.SERVE


def write_run_mode(home: Home, mode: RunMode) -> None:
    write_atomically(home.run_mode, f"{mode}\n".encode())


def read_endpoint(home: Home) -> Endpoint | None:
    """Where the server last listened. After a crash it is stale."""
    words = (read_text(home.endpoint, _SMALL) or "").split()
    return Endpoint(*map(int, words)) if len(words) == 2 and all(map(str.isdecimal, words)) else None


def write_endpoint(home: Home, port: int) -> None:
    write_atomically(home.endpoint, f"{port} {os.getpid()}\n".encode())


def read_access_token(home: Home) -> str:
    return (read_text(home.access_token, _SMALL) or "").strip()


def ensure_access_token(home: Home) -> str:
    if not read_access_token(home):
        write_atomically(home.access_token, f"{secrets.token_urlsafe()}\n".encode())
    home.access_token.chmod(0o600)
    return read_access_token(home)


def launch(home: Home, program: Path, mode: RunMode) -> subprocess.Popen[bytes]:
    """Start Tractatus so that it outlives the caller."""
    home.create()
    home.server_log.touch(mode=0o600)
    with home.server_log.open("ab") as log:
        return subprocess.Popen(
            [program, "serve" if mode is RunMode.SERVE else "--in-background"],
            cwd=home.folder,
            env={**os.environ, "TRACTATUS_HOME": str(home.folder)},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
            creationflags=_DETACHED,
        )
