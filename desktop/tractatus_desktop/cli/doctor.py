"""Finding out why Tractatus does not guard."""

import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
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
    parts: list[Callable[[Home], Iterator[Diagnosis]]] = [_server, _store, _agents, _relay]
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
    from tractatus_core.redaction import REDACTED
    from tractatus_core.setting_changes import WAYS_ROUND_A_SECRET

    client = running_client()
    status = client.get("/v1/status")
    yield Diagnosis("ok", f"The server is up at {status['url']}.")
    if not status["desktop"]:
        yield Diagnosis("note", "There is no tray, so questions go to the agent's own prompt.")
    if status["pauses"]:
        yield Diagnosis("note", "A pause is on. `tractatus resume` ends it.")
    client.post("/v1/check", {"command": "true", "cwd": str(home.folder)})
    yield Diagnosis("ok", "Shell commands can be read.")
    keyring = client.get("/v1/keyring")
    if keyring["problem"]:
        consequence = "" if keyring["usable"] else " The key that signs change tokens lives in memory."
        yield Diagnosis("note", f"Keyring: {keyring['problem']}.{consequence}")
    else:
        yield Diagnosis("ok", "The keyring holds the key that signs change tokens.")
    settings = client.get("/v1/settings")
    for name, way_round in WAYS_ROUND_A_SECRET.items():
        section, key = name.split(".")
        if REDACTED in settings[section][key]:
            yield Diagnosis("note", f"The store holds a secret in {name}. {way_round}")
    integrity = client.get("/v1/log/verify")
    yield Diagnosis("ok" if integrity["intact"] else "FAULT", integrity["problem"] or "The log is intact.")


def _store(home: Home) -> Iterator[Diagnosis]:
    from tractatus_core.store.backups import damage_notice

    if notice := damage_notice(home):
        yield Diagnosis("FAULT", notice)


def _agents(home: Home) -> Iterator[Diagnosis]:
    from tractatus_core.git import Where
    from tractatus_localapi.agents import ADAPTERS
    from tractatus_localapi.connection import Connection
    from tractatus_localapi.health import State, health_of

    worktree = Path(Where.of(str(Path.cwd())).worktree)
    for adapter in ADAPTERS.values():
        health = health_of(Connection(adapter, home), worktree)
        text = " ".join([f"{adapter.title} is {health.state}.", *health.problems])
        if health.state is State.NOT_CONNECTED:
            yield Diagnosis("note", f"{text} Run `tractatus connect {adapter.name}`.")
        else:
            yield Diagnosis("ok" if health.state is State.GUARDED else "FAULT", text)


def _relay(home: Home) -> Iterator[Diagnosis]:
    relay = home.relay_link.with_suffix(".cmd") if sys.platform == "win32" else home.relay
    probe = json.dumps({"hook_event_name": "Probe"})
    try:
        done = subprocess.run([relay, "claude-code", "Probe"], input=probe, capture_output=True, text=True, timeout=60)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise TractatusError(f"The relay cannot be run: {error}.", "Connect an agent again.") from None
    if done.stdout.strip() != "{}":
        raise TractatusError(f"The relay gets no answer. {done.stderr.strip()}")
    yield Diagnosis("ok", "The relay reaches the server.")
