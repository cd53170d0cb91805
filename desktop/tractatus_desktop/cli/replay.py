import os
import sys
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from tractatus_core.text import one_line
from tractatus_desktop.cli.approval import make_change
from tractatus_desktop.cli.common import AsJson, running_client, say, say_json

commands = typer.Typer()

_STEPS = 100
_MOST_SHOWN = 30


@commands.command()
def replay(
    transcripts: Annotated[list[Path] | None, typer.Argument(help="By default, all that your agents keep.")] = None,
    days: Annotated[int, typer.Option(min=1)] = 30,
    rule: Annotated[str, typer.Option(help="Try only this sentence, without saving it.")] = "",
    as_json: AsJson = False,
) -> None:
    """See what today's rules would have stopped in your past sessions. Nothing is recorded."""
    request = {"days": days, "rule": rule, "transcripts": [os.path.abspath(path) for path in transcripts or ()]}
    with typer.progressbar(length=_STEPS, label="Replaying", file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        for line in running_client().post_for_lines("/v1/replay", request):
            bar.update(round(line.get("done", 1) * _STEPS) - bar.pos)
    if as_json:
        say_json(line["report"])
    else:
        _show(line["report"])
        if not rule:
            _offer_to_observe([tally for tally in line["report"]["rules"] if tally["unfollowed"]])


def _show(report: dict[str, Any]) -> None:
    say(report["headline"])
    for stop in report["stops"][:_MOST_SHOWN]:
        at = datetime.fromisoformat(stop["at"]).astimezone()
        call = one_line(f"{stop['tool']} {stop['summary']}", 100)
        say(f"\n{at:%Y-%m-%d %H:%M}  {os.path.basename(stop['project'])}  {call}")
        for line in stop["reason"].splitlines():
            say(f"    {line}")
        if stop["uncertain"]:
            say("    This depends on files that have since changed.")
    if report["stopped"] > _MOST_SHOWN:
        say(f"\nThese are the latest {_MOST_SHOWN}; --json has more.")
    if report["skipped"]:
        say(f"\n{report['skipped']:,} more calls were left out: their folder is gone, or they are past a limit.")


def _offer_to_observe(unfollowed: list[dict[str, Any]]) -> None:
    for tally in unfollowed:
        say(f'\n"{tally["statement"]}" ({tally["source"]})')
        say(f"was broken {tally['stops']} times, in {tally['sessions']} sessions.")
        if not sys.stdin.isatty():
            say(f"To log it without enforcing it: tractatus rules edit {tally['rule_id']} --observe")
        elif typer.confirm("Only log it from now on, without enforcing it?"):
            make_change("edit_rule", rule_id=tally["rule_id"], observed=True)
