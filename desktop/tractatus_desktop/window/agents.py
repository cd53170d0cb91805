"""Whether each agent is really guarded, and connecting it with one click."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from tractatus_core.home import Home
from tractatus_desktop.window.rows import Row
from tractatus_desktop.window.view import View
from tractatus_localapi.agents import ADAPTERS
from tractatus_localapi.connection import Connection
from tractatus_localapi.health import Health, State, health_of


def agents_health(home: Home) -> dict[str, Health]:
    return {name: health_of(Connection(adapter, home)) for name, adapter in ADAPTERS.items()}


def settings_stamps(home: Home) -> list[int]:
    """Changes when an agent is connected or disconnected. Cheap, unlike `agents_health`."""
    stamps = []
    for adapter in ADAPTERS.values():
        with suppress(OSError):
            stamps.append(adapter.settings_file(home.user_home).stat().st_mtime_ns)
    return stamps


def is_first_run(healths: dict[str, Health]) -> bool:
    return all(health.state is State.NOT_CONNECTED for health in healths.values())


def agent_rows(view: View, program: Path, healths: dict[str, Health], *, offer_disconnect: bool) -> list[Row]:
    rows = []
    for name, health in healths.items():
        connection = Connection(ADAPTERS[name], view.core.basics.home)
        row = Row(connection.adapter.title, health.summary)
        if health.state is not State.GUARDED:
            connect = partial(connection.connect, program)
            word = "Connect" if health.state is State.NOT_CONNECTED else "Reconnect"
            row.add_button(word, partial(view.bridge.work, connect, lambda _: view.refresh()))
        if offer_disconnect and health.state is not State.NOT_CONNECTED:
            row.add_button("Disconnect", partial(view.bridge.work, connection.disconnect, lambda _: view.refresh()))
        rows.append(row)
    return rows
