"""Connecting agents. Neither command needs the server or the store."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tractatus_core.home import Home
from tractatus_desktop.cli.common import program_path, say

if TYPE_CHECKING:
    from tractatus_localapi.connection import Connection

commands = typer.Typer()

Agent = Annotated[str, typer.Argument(help="claude-code, codex or gemini.")]


@commands.command()
def connect(agent: Agent) -> None:
    """Add Tractatus's hooks to an agent's user-level settings."""
    from tractatus_localapi.health import health_of

    connection = _connection(agent)
    changed = connection.connect(program_path())
    say(f"{connection.adapter.title} is {'now' if changed else 'already'} connected, through {connection.path}.")
    problems = health_of(connection, Path.cwd()).problems
    if advice := "\n".join(problems) or (changed and connection.adapter.after_connecting):
        say(advice)


@commands.command()
def disconnect(agent: Agent) -> None:
    """Take Tractatus's hooks out of an agent's settings."""
    connection = _connection(agent)
    say(f"{connection.adapter.title} {'is now disconnected' if connection.disconnect() else 'was not connected'}.")


def _connection(agent: str) -> "Connection":
    from tractatus_localapi.agents import adapter_named
    from tractatus_localapi.connection import Connection

    return Connection(adapter_named(agent), Home.from_environment())
