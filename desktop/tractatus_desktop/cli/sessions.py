"""Commands about agent sessions. The models are imported late, so that other commands start quickly."""

import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tractatus_core.errors import BadInput, NotFound, TractatusError
from tractatus_core.files import read_text
from tractatus_core.home import Home
from tractatus_desktop.cli.approval import make_change
from tractatus_desktop.cli.common import AsJson, running_client, say, say_json
from tractatus_localapi.client import Client, NotRunning

if TYPE_CHECKING:
    from tractatus_core.sessions.pressure import Pressure

_BACKLOG = 64_000_000  # the end of a transcript that is read
_BAR = 20
_MOST = 10**9

commands = typer.Typer()

SessionId = Annotated[str, typer.Option("--session", help="A live session's id. Default: the one in this folder.")]
Count = Annotated[int | None, typer.Option(min=0, max=_MOST, help="Work it out from numbers.")]


@commands.command()
def pressure(
    session: SessionId = "",
    transcript: Annotated[Path | None, typer.Option(help="Measure a transcript.")] = None,
    tokens: Annotated[str, typer.Option(help="In the context: USED, or USED/LIMIT.")] = "",
    messages: Count = None,
    tasks: Count = None,
    errors: Count = None,
    instructions: Count = None,
    status_line: Annotated[bool, typer.Option("--status-line", help="Be Claude Code's status line.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show the pressure on a session. Exit 0 for NORMAL or ELEVATED, 1 HIGH, 2 CRITICAL, 3 DANGEROUS."""
    counts = {"messages": messages, "tasks": tasks, "errors": errors, "instructions": instructions}
    numbers = {name: count for name, count in counts.items() if count is not None} | _token_numbers(tokens)
    if sum(map(bool, (session, transcript, numbers, status_line))) > 1:
        raise BadInput("Give only one of --session, --transcript, --status-line and numbers.")
    if status_line:
        say(f"Tractatus: {_of_status_line(sys.stdin.buffer.read())}")
        return
    measured = _of_transcript(transcript) if transcript else _of_numbers(numbers) if numbers else _live(session)
    if as_json:
        say_json(measured.model_dump(mode="json"))
    else:
        _describe(measured)
    raise typer.Exit(max(measured.level.rank - 1, 0))


@commands.command()
def handoff(
    session: SessionId = "",
    last: Annotated[bool, typer.Option("--last", help="Print the last one written here, and write none.")] = False,
    as_json: AsJson = False,
) -> None:
    """Write and print a session's handoff. The next session on its worktree and branch is given it."""
    client, here = running_client(), os.getcwd()
    is_live = any(Path(here).is_relative_to(view["worktree"]) for view in client.get("/v1/sessions"))
    if session or (is_live and not last):
        written = client.post("/v1/handoffs", {"session_id": session, "cwd": here})
    else:
        written = client.get("/v1/handoffs/latest", cwd=here)
    if as_json:
        say_json(written)
    else:
        say(written["text"])


@commands.command()
def import_config(file: Annotated[Path, typer.Argument()] = Path(".claude/tractatus-config.json")) -> None:
    """Accept a Tractatus Framework configuration for this project, including what it loosens."""
    from tractatus_core.sessions.tuning import LARGEST_CONFIG

    if (config := read_text(file, LARGEST_CONFIG)) is None:
        raise NotFound(f"There is no file {file} to read.")
    overrides = make_change("import_config", folder=os.getcwd(), config=config)
    say("\n".join(f"{name} = {value}" for name, value in overrides.items()) or "Your own settings hold again.")


def _token_numbers(text: str) -> dict[str, int]:
    parts = text.replace(",", "").split("/") if text else []
    if len(parts) > 2 or not all(part.isdecimal() and len(part) < len(str(_MOST)) for part in parts):
        raise BadInput(f"--tokens is {text!r}.", "Give it as 120000 or 120000/200000.")
    return dict(zip(("tokens", "compacts_at"), map(int, parts), strict=False))


def _live(session_id: str) -> "Pressure":
    from tractatus_core.sessions.pressure import Pressure

    view = Client(Home.from_environment()).get("/v1/pressure", session_id=session_id, cwd=os.getcwd())
    return Pressure.model_validate(view["pressure"])


def _of_numbers(numbers: dict[str, int]) -> "Pressure":
    """With the person's own thresholds, if the server is up to say what they are."""
    from tractatus_core.sessions.pressure import Load, Pressure, measure

    with suppress(NotRunning):
        return Pressure.model_validate(Client(Home.from_environment()).post("/v1/pressure", numbers))
    return measure(Load(**numbers))


def _of_transcript(path: Path, window: int = 0, project: str = "") -> "Pressure":
    from tractatus_core.sessions.meter import Meter
    from tractatus_core.sessions.transcript import Follower
    from tractatus_localapi.agents import adapter_of_transcript

    adapter = adapter_of_transcript(path)
    meter = Meter(adapter.name, Follower(str(path), adapter.transcript_facts, _BACKLOG))
    meter.reported_window = window
    meter.configure(Path.home(), project or os.getcwd(), os.environ)
    meter.catch_up()
    return meter.pressure


def _of_status_line(given: bytes) -> str:
    try:
        payload: Any = json.loads(given)
        session_id, transcript = str(payload["session_id"]), Path(payload["transcript_path"])
        window = int((payload.get("context_window") or {}).get("context_window_size") or 0)
        project = str((payload.get("workspace") or {}).get("project_dir") or "")
    except (ValueError, LookupError, TypeError, AttributeError):
        raise BadInput("--status-line reads Claude Code's status line JSON from standard input.") from None
    with suppress(TractatusError):
        return str(_live(session_id))
    with suppress(TractatusError):
        return str(_of_transcript(transcript, window, project))
    return "no messages yet"


def _describe(measured: "Pressure") -> None:
    say(f"{measured}. {measured.recommendation}")
    for factor in measured.factors:
        bar = ("#" * round(factor.share * _BAR)).ljust(_BAR, ".")
        say(f"  {factor.title:20} {factor.weight}%  {bar}  {factor.value:,} of {factor.full_at:,}")
    if measured.near_compaction:
        say(f"The context is {measured.fullness}% of the way to compaction, which sets the level.")
