"""Starting at login, and leaving the machine."""

import sys
from enum import StrEnum
from typing import Annotated

import typer

from tractatus_core.errors import TractatusError
from tractatus_core.home import Home
from tractatus_desktop.cli.common import ERROR_STATUS, complain, program_path, say

commands = typer.Typer()


class Switch(StrEnum):
    ON = "on"
    OFF = "off"


@commands.command()
def autostart(switch: Annotated[Switch | None, typer.Argument(help="Leave out to see how it is.")] = None) -> None:
    """Start the tray app at login, or stop doing so."""
    from tractatus_desktop.autostart import autostart_for

    starter = autostart_for(Home.from_environment(), program_path())
    if switch:
        starter.turn(on=switch is Switch.ON)
    say(f"Tractatus {'starts' if starter.is_on() else 'does not start'} at login.")


@commands.command()
def uninstall(
    delete_data: Annotated[bool | None, typer.Option("--delete-data/--keep-data", help="Do not ask.")] = None,
) -> None:
    """Remove the hooks, autostart and keyring entries, and stop Tractatus. Asks about the data."""
    from tractatus_desktop.removal import removal_steps

    home = Home.from_environment()
    if delete_data is None and sys.stdin.isatty() and home.folder.exists():
        delete_data = typer.confirm(f"Also delete your added rules, log, snapshots and settings in {home.folder}?")
    failed = False
    for step in removal_steps(home, program_path(), delete_data=bool(delete_data)):
        try:
            if done := step():
                say(done)
        except TractatusError as error:
            failed = True
            complain(str(error))
    say(f"The program itself is still at {program_path()}. Remove it in the way that you installed it.")
    raise typer.Exit(ERROR_STATUS if failed else 0)
