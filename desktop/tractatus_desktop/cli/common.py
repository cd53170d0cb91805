"""What the commands share."""

import json
import sys
import sysconfig
from pathlib import Path
from typing import Annotated, Any

import typer

from tractatus_core.home import Home
from tractatus_core.text import visible
from tractatus_localapi.client import Client

ERROR_STATUS = 70

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def program_path() -> Path:
    """This program, by a path that stops existing when it is uninstalled."""
    started_as = Path(sys.argv[0]).absolute()
    return started_as if started_as.stem == "tractatus" else Path(sysconfig.get_path("scripts"), "tractatus")


def running_client() -> Client:
    """Starts the server if it is down."""
    client = Client(Home.from_environment())
    client.start(program_path())
    return client


def say(text: str) -> None:
    """Agents' text can hold terminal escapes."""
    typer.echo(visible(text))


def complain(text: str) -> None:
    typer.echo(visible(text), err=True)


def say_json(value: Any) -> None:
    typer.echo(json.dumps(value, indent=2))
