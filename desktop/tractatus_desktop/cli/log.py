from datetime import datetime
from typing import Annotated

import typer

from tractatus_core.text import one_line
from tractatus_desktop.cli.common import AsJson, running_client, say, say_json

commands = typer.Typer()
log = typer.Typer()
commands.add_typer(log, name="log")


@log.callback(invoke_without_command=True)
def show(context: typer.Context, as_json: AsJson = False, limit: Annotated[int, typer.Option(min=1)] = 50) -> None:
    """Show the decisions and changes, newest first."""
    if context.invoked_subcommand:
        return
    entries = running_client().get("/v1/log", limit=limit)
    if as_json:
        say_json(entries)
        return
    for entry in entries:
        at = datetime.fromisoformat(entry["at"]).astimezone()
        what = one_line(f"{entry['tool'] or entry['event']} {entry['summary']}", 100)
        say(f"{at:%Y-%m-%d %H:%M:%S}  {entry['outcome']:7}  {what}")
        for line in entry["reason"].splitlines():
            say(f"    {line}")
    if not entries:
        say("The log is empty.")


@log.command()
def verify() -> None:
    """Check that no entry was changed, removed or cut off; exit 0 only if none was."""
    integrity = running_client().get("/v1/log/verify")
    say(integrity["problem"] or f"The log is intact: {integrity['entries']} entries.")
    raise typer.Exit(0 if integrity["intact"] else 1)
