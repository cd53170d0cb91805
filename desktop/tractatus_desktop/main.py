"""The `tractatus` program."""

import sys
from typing import Annotated

import typer

from tractatus_core.errors import TractatusError
from tractatus_desktop.cli import (
    agents,
    authority,
    boundaries,
    check,
    data,
    demo,
    doctor,
    install,
    log,
    questions,
    replay,
    rules,
    server,
    sessions,
)
from tractatus_desktop.cli.common import ERROR_STATUS, complain, say

USAGE_STATUS = 64  # the parser's own 2 would read as a pressure level, or as a hook's refusal

app = typer.Typer(rich_markup_mode=None, pretty_exceptions_enable=False)
for subject in (
    server,
    agents,
    rules,
    boundaries,
    check,
    questions,
    sessions,
    authority,
    log,
    data,
    replay,
    doctor,
    demo,
    install,
):
    app.add_typer(subject.commands)


@app.callback(invoke_without_command=True)
def _tray(
    context: typer.Context,
    in_background: Annotated[bool, typer.Option("--in-background", help="Open no window.")] = False,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Makes your standing instructions hold for your coding agents. With no command, starts the tray app."""
    if version:
        from importlib import metadata

        say(f"Tractatus {metadata.version('tractatus')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        from tractatus_desktop.startup import run_tray

        run_tray(in_background=in_background)


@app.command()
def serve() -> None:
    """Run the server in the foreground, without the tray."""
    from tractatus_desktop.startup import run_server

    run_server()


@app.command(hidden=True)
def try_display() -> None:
    """Exit 0 if Qt can open the display."""
    try:
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise TractatusError(str(error)) from None
    QApplication([])


def main() -> None:
    try:
        status = app(prog_name="tractatus", standalone_mode=False)
    except TractatusError as error:
        complain(str(error))
        status = ERROR_STATUS
    except typer.Abort:
        status = 130
    except typer.TyperException as error:
        complain(f"{error.format_message()} `tractatus --help` lists the commands.")
        status = USAGE_STATUS
    sys.exit(status)
