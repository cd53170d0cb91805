"""Whether an agent is really guarded. This only reads files, so a window may ask at any time."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from tractatus_core.errors import TractatusError
from tractatus_localapi.agents import opening_rows
from tractatus_localapi.connection import Connection
from tractatus_localapi.relay import leads_to_relay


class State(StrEnum):
    NOT_CONNECTED = "not connected"
    GUARDED = "connected"
    WEAKENED = "connected, with a gap"
    UNGUARDED = "not guarded"  # the hooks are there, or may be, but the agent does not run them


@dataclass(frozen=True)
class Health:
    state: State
    problems: tuple[str, ...] = ()  # each says how to mend it

    @property
    def summary(self) -> str:
        return " ".join([f"{self.state.capitalize()}.", *self.problems])


def health_of(connection: Connection, project: Path | None = None) -> Health:
    """A project's own settings can turn hooks off there."""
    try:
        if not connection.has_hooks():
            return Health(State.NOT_CONNECTED)
        obstacles = tuple(_obstacles(connection, project))
        gaps = tuple(_gaps(connection))
    except TractatusError as error:
        return Health(State.UNGUARDED, (error.title,))
    return Health(State.UNGUARDED if obstacles else State.WEAKENED if gaps else State.GUARDED, obstacles + gaps)


def _obstacles(connection: Connection, project: Path | None) -> Iterator[str]:
    adapter, home = connection.adapter, connection.home
    yield from adapter.obstacles(connection.path, connection.settings(), project)
    if not (leads_to_relay(home) and os.access(home.relay, os.X_OK)):
        yield f"{home.relay_link} does not lead to a working {home.relay}. Run `tractatus connect {adapter.name}`."


def _gaps(connection: Connection) -> Iterator[str]:
    adapter = connection.adapter
    if not connection.is_connected():
        yield f"Some hooks are missing or changed. Run `tractatus connect {adapter.name}`."
    safe = adapter.oldest_safe
    if safe and (version := _last_version(connection)) and _numbers(version) < _numbers(safe.version):
        yield f"Its last session ran on {version}, which {safe.failing}. Update it to {safe.version} or later."


def _last_version(connection: Connection) -> str:
    """From a transcript: the client in use may be an editor's own copy, not the one on the PATH."""
    adapter = connection.adapter
    for path in adapter.past_transcripts(connection.home.user_home)[:1]:
        for row in opening_rows(path):
            if isinstance(version := adapter.version_in(row), str) and _numbers(version):
                return version
    return ""


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,9}", version)[:3]]
