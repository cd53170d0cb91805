import os
from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

from tractatus_core.errors import BadInput, NotFound
from tractatus_core.files import read_text
from tractatus_desktop.cli.approval import make_change
from tractatus_desktop.cli.common import AsJson, complain, running_client, say, say_json

_LARGEST_FILE = 1_000_000
_LEVELS = ("off", "moderate", "high", "critical", "usual")

commands = typer.Typer()
boundaries = typer.Typer()
commands.add_typer(boundaries, name="boundaries")


@boundaries.callback(invoke_without_command=True)
def list_boundaries(context: typer.Context, as_json: AsJson = False) -> None:
    """See and change what is stopped with no rule written."""
    if context.invoked_subcommand:
        return
    listing = running_client().get("/v1/boundaries", cwd=os.getcwd())
    for problem in listing["problems"]:
        complain(problem)
    if as_json:
        say_json(listing["boundaries"])
        return
    width = max(len(boundary["name"]) for boundary in listing["boundaries"])
    for (pack, title), members in groupby(
        listing["boundaries"], lambda boundary: (boundary["pack"], boundary["title"])
    ):
        say(f"{title} ({pack})")
        for one in members:
            usual = "" if one["severity"] == one["usual_severity"] else f" (usually {one['usual_severity']})"
            say(f"  {one['name']:{width}}  {one['severity']:8}  {one['statement']}{usual}")


@boundaries.command("set")
def set_severity(name: str, severity: Annotated[str, typer.Argument(help=", ".join(_LEVELS))]) -> None:
    """Change the severity of a pack or of one boundary, or turn it off. A person must approve."""
    if (level := severity.lower()) not in _LEVELS:
        raise BadInput(f"{severity} is not a severity.", f"Use one of: {', '.join(_LEVELS)}.")
    make_change("set_severity", name=name, severity=None if level == "usual" else level.upper())
    say(f"{name} is now {'at its usual severity' if level == 'usual' else level.upper()}.")


@boundaries.command()
def add(file: Path) -> None:
    """Add a pack of your own, named after its TOML file. A person must approve."""
    if (text := read_text(file, _LARGEST_FILE)) is None:
        raise NotFound(f"{file} is not a file that can be read.")
    make_change("add_pack", name=file.stem.lower().replace("_", "-"), text=text)
    say(f"Added {file.name}. Its examples all hold.")


@boundaries.command()
def remove(name: str) -> None:
    """Remove a pack of your own. A person must approve."""
    make_change("remove_pack", name=name)
    say(f"Removed {name}.")
