import sys
from datetime import datetime
from typing import Annotated, Any

import typer

from tractatus_core.text import one_line
from tractatus_desktop.cli.common import AsJson, running_client, say, say_json

commands = typer.Typer()
log = typer.Typer()
commands.add_typer(log, name="log")


_PAGE = 2_000


@log.callback(invoke_without_command=True)
def show(
    context: typer.Context,
    as_json: AsJson = False,
    limit: Annotated[int, typer.Option(min=1)] = 50,
    outcome: Annotated[str, typer.Option(help="pass, allow, ask or refuse.")] = "",
    rule: Annotated[str, typer.Option(help="A rule's id or a boundary's name.")] = "",
    text: Annotated[str, typer.Option(help="Words in the call or the reason.")] = "",
) -> None:
    """Show the decisions and changes, newest first."""
    if context.invoked_subcommand:
        return
    client = running_client()
    query: dict[str, Any] = {"outcome": outcome, "rule_id": rule, "text": text}
    entries: list[Any] = []
    while len(entries) < limit and (page := client.get("/v1/log", limit=min(limit - len(entries), _PAGE), **query)):
        entries += page
        query["before"] = page[-1]["id"]
    if as_json:
        say_json(entries)
        return
    for entry in entries:
        say_entry(entry)
    if not entries:
        say("No entries.")


def say_entry(entry: dict[str, Any]) -> None:
    at = datetime.fromisoformat(entry["at"]).astimezone()
    what = one_line(f"{entry['tool'] or entry['event']} {entry['summary']}", 100)
    say(f"{at:%Y-%m-%d %H:%M:%S}  {entry['outcome']:7}  {what}")
    for line in entry["reason"].splitlines():
        say(f"    {line}")


@log.command()
def export(as_csv: Annotated[bool, typer.Option("--csv", help="CSV instead of JSON Lines.")] = False) -> None:
    """Print the whole log, oldest first."""
    running_client().download(f"/v1/log/export?format={'csv' if as_csv else 'jsonl'}", sys.stdout.buffer)


@log.command()
def verify() -> None:
    """Check that no entry was changed, removed or cut off; exit 0 only if none was."""
    integrity = running_client().get("/v1/log/verify")
    say(integrity["problem"] or f"The log is intact: {integrity['entries']} entries.")
    raise typer.Exit(0 if integrity["intact"] else 1)
