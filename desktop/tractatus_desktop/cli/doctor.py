"""Finding out why Tractatus does not guard."""

import json
import os
import subprocess
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

import typer

from tractatus_core.errors import TractatusError
from tractatus_core.home import Home
from tractatus_desktop.cli.common import running_client, say

commands = typer.Typer()


class Diagnosis(NamedTuple):
    grade: Literal["ok", "note", "FAULT"]
    text: str


@commands.command()
def doctor() -> None:
    """Check each part between an agent and a verdict; exit 1 if one is at fault."""
    home = Home.from_environment()
    parts: list[Callable[[Home], Iterator[Diagnosis]]] = [_server, _agents, _relay]
    found: list[Diagnosis] = []
    for part in parts:
        try:
            found += part(home)
        except TractatusError as error:
            found.append(Diagnosis("FAULT", str(error)))
    for grade, text in found:
        say(f"{grade:5}  {text}")
    say(f"\nData folder: {home.folder}")
    raise typer.Exit(1 if any(grade == "FAULT" for grade, _ in found) else 0)


def _server(home: Home) -> Iterator[Diagnosis]:
    client = running_client()
    status = client.get("/v1/status")
    yield Diagnosis("ok", f"The server is up at {status['url']}.")
    if not status["desktop"]:
        yield Diagnosis("note", "There is no tray, so questions go to the agent's own prompt.")
    if status["pauses"]:
        yield Diagnosis("note", "A pause is on. `tractatus resume` ends it.")
    client.post("/v1/check", {"command": "true", "cwd": str(home.folder)})
    yield Diagnosis("ok", "Shell commands can be read.")
    if problem := client.get("/v1/keyring")["problem"]:
        yield Diagnosis("note", f"The key that signs change tokens lives in memory: {problem}.")
    else:
        yield Diagnosis("ok", "The keyring holds the key that signs change tokens.")
    integrity = client.get("/v1/log/verify")
    yield Diagnosis("ok" if integrity["intact"] else "FAULT", integrity["problem"] or "The log is intact.")


def _agents(home: Home) -> Iterator[Diagnosis]:
    from tractatus_localapi.agents import ADAPTERS
    from tractatus_localapi.connection import Connection

    for adapter in ADAPTERS.values():
        if Connection(adapter, home).is_connected():
            yield Diagnosis("ok", f"{adapter.title} is connected.")
        else:
            yield Diagnosis("note", f"{adapter.title} is not connected. Run `tractatus connect {adapter.name}`.")


def _relay(home: Home) -> Iterator[Diagnosis]:
    if home.relay_link.resolve() != home.relay.resolve() or not os.access(home.relay, os.X_OK):
        raise TractatusError(f"{home.relay_link} does not lead to a working {home.relay}.", "Connect an agent again.")
    probe = json.dumps({"hook_event_name": "Probe"})
    done = subprocess.run([home.relay_link, "claude-code", "Probe"], input=probe, capture_output=True, text=True)
    if done.stdout.strip() != "{}":
        raise TractatusError(f"The relay gets no answer. {done.stderr.strip()}")
    yield Diagnosis("ok", "The relay reaches the server.")
