"""Commands about the server itself."""

import json
import sys
from typing import Annotated

import typer

from tractatus_core.home import Home
from tractatus_desktop.cli.approval import make_change
from tractatus_desktop.cli.common import AsJson, running_client, say, say_json
from tractatus_localapi.client import Client
from tractatus_localapi.instance import RunMode, read_run_mode
from tractatus_localapi.relay import LARGEST_BODY, START_EVENT

commands = typer.Typer()
settings = typer.Typer()
commands.add_typer(settings, name="settings")

_STOPPED = "Tractatus was told to stop guarding, so this session is not guarded. Run `tractatus` to start it again."


@commands.command()
def status(as_json: AsJson = False) -> None:
    """Say whether Tractatus is up; exit 0 only if it is. Starts nothing."""
    found = Client(Home.from_environment()).status()
    if as_json:
        say_json({"running": found is not None, **(found or {})})
    elif found:
        say(f"Tractatus {found['version']} is up at {found['url']} (process {found['pid']}).")
        say(f"Access token: {found['token_file']}")
        for pause in found["pauses"]:
            say(f"Paused: {pause['session_id'] or 'everything'}, until {pause['until'] or 'resumed'}")
        for session in found["sessions"]:
            say(f"{session['id']}  {session['agent']}  {session['worktree']}  {session['pressure']['level']}")
    else:
        say("Tractatus is not running.")
    raise typer.Exit(0 if found else 1)


@commands.command()
def pause(
    session: Annotated[str, typer.Option(help="Only this session, by the id that `status` shows.")] = "",
    minutes: Annotated[int | None, typer.Option(help="Resume after this long.")] = None,
) -> None:
    """Let every call pass unchecked. A person must approve."""
    make_change("pause", session_id=session, minutes=minutes)
    say("Paused.")


@commands.command()
def resume(session: Annotated[str, typer.Option(help="The session that was paused.")] = "") -> None:
    """End a pause."""
    make_change("resume", session_id=session)
    say("Guarding again.")


@settings.callback(invoke_without_command=True)
def show_settings(context: typer.Context) -> None:
    """Print the settings as JSON, or change one."""
    if context.invoked_subcommand is None:
        say_json(running_client().get("/v1/settings"))


@settings.command("set")
def change_setting(name: str, value: Annotated[str, typer.Argument(help="JSON, or plain text.")]) -> None:
    """Change one setting. A person must approve."""
    try:
        parsed = json.loads(value)
    except ValueError:
        parsed = value
    say(f"{name} is now {json.dumps(make_change('change_setting', name=name, value=parsed))}.")


@commands.command(hidden=True)
def hook(agent: str, event: str) -> None:
    """Where the relay turns when the server does not answer. Any failure makes the relay refuse the call."""
    payload = sys.stdin.buffer.read(LARGEST_BODY + 1)
    if read_run_mode(Home.from_environment()) is RunMode.STOPPED:
        say_json({"systemMessage": _STOPPED} if event == START_EVENT else {})
    else:
        typer.echo(running_client().send("POST", f"/v1/hooks/{agent}?event={event}", payload, {}))
