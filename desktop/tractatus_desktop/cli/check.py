import os

import typer

from tractatus_desktop.cli.common import AsJson, running_client, say, say_json

commands = typer.Typer()


@commands.command()
def check(command: str, as_json: AsJson = False) -> None:
    """Show the verdict that a shell command would get here; exit 0 if it passes. Nothing is run or recorded."""
    verdict = running_client().post("/v1/check", {"command": command, "cwd": os.getcwd()})
    if as_json:
        say_json(verdict)
    else:
        say(f"{verdict['outcome']}\n{verdict['reason']}".strip())
    raise typer.Exit(0 if verdict["outcome"] == "pass" else 1)
