"""Commands about the store as a whole."""

import os
from pathlib import Path
from typing import Annotated

import typer

from tractatus_core.errors import TractatusError
from tractatus_core.text import one_line
from tractatus_desktop.cli.approval import make_change
from tractatus_desktop.cli.common import AsJson, complain, running_client, say, say_json
from tractatus_desktop.cli.log import say_entry

commands = typer.Typer()
data = typer.Typer(help="Back up, restore or erase what Tractatus has stored.")
commands.add_typer(data, name="data")


@commands.command()
def search(text: str, as_json: AsJson = False) -> None:
    """Search decisions, deliberations and your projects' Markdown docs."""
    found = running_client().get("/v1/search", text=text)
    if as_json:
        say_json(found)
        return
    for page in found["pages"]:
        say(f"{page['ref'] if page['kind'] == 'doc' else page['title']}\n    {one_line(page['excerpt'], 200)}")
    for entry in found["decisions"]:
        say_entry(entry)
    if not found["pages"] and not found["decisions"]:
        say("Nothing matches.")
    if found["problem"]:
        complain(found["problem"])


@data.command()
def backup(
    file: Path, files: Annotated[bool, typer.Option(help='Include what "Back up first" has saved.')] = True
) -> None:
    """Write a copy of the store to a new file."""
    client = running_client()
    try:
        with open(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as target:
            client.download(f"/v1/backup?files={files}", target)
    except OSError as error:
        raise TractatusError(f"{file} cannot be written: {error.strerror}.") from None
    say(f"Backed up to {file}.")
    if files and client.get("/v1/backups"):
        say('It holds the files from "Back up first" as they were, with any secrets. `--no-files` leaves them out.')


@data.command()
def restore(file: Path) -> None:
    """Replace the store with a backup; the present one is kept. A person must approve."""
    make_change("restore_store", path=str(file.absolute()))
    say("Tractatus is restarting with the backup.")


@data.command()
def erase(project: Annotated[Path, typer.Argument(help="The project's folder, as the log names it.")]) -> None:
    """Erase one project's data for good. A person must approve."""
    erased = make_change("erase_project", project=os.path.abspath(project))
    if not any(erased.values()):
        say("Nothing was stored for that folder.")
        return
    say("Erased {log_entries} log entries, {records} other records and {file_backups} file backups.".format(**erased))
    say("Copies of the whole store, under backups/ or made by `data backup`, are unchanged.")
