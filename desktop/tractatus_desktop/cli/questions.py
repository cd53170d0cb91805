"""Deliberating from a terminal."""

import json
import os
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from tractatus_core.errors import BadInput
from tractatus_core.files import write_atomically
from tractatus_desktop.cli.approval import make_change
from tractatus_desktop.cli.common import AsJson, running_client, say, say_json
from tractatus_desktop.cli.question_text import brief, in_full

commands = typer.Typer()
steps = typer.Typer(help="Take a step in a deliberation, alone or for several people.", no_args_is_help=True)
commands.add_typer(steps, name="facilitate")

QuestionId = Annotated[str, typer.Argument(metavar="ID", help="From `tractatus pending`.")]


@commands.command()
def pending(
    question_id: Annotated[str, typer.Argument(metavar="[ID]", help="Show this one in full.")] = "",
    log: Annotated[bool, typer.Option("--log", help="With an id: also all that was shown, in order.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the questions that wait for you, and give the pop-up the keyboard."""
    client = running_client()
    found = client.get(f"/v1/questions/{_checked(question_id)}" if question_id else "/v1/pending")
    if as_json:
        say_json(found)
    elif question_id:
        say("\n".join(in_full(found, with_log=log)))
    elif not found:
        say("Nothing is waiting for you.")
    else:
        say("\n\n".join("\n".join(brief(question)) for question in found))
        say("\nAnswer with `tractatus answer ID OPTION`; `tractatus pending ID` shows all four rounds.")
        if client.get("/v1/status")["desktop"]:
            client.post("/v1/desktop/pending")


@commands.command()
def answer(
    question_id: QuestionId,
    option: Annotated[str, typer.Argument(help="Its name in `tractatus pending`, such as keep or allow.")] = "",
    own: Annotated[str, typer.Option(help="Instead of an option: your own instruction for the agent.")] = "",
    reason: Annotated[str, typer.Option(help="An override needs one.")] = "",
    remainder: Annotated[str, typer.Option(help="What the decision gives up, in your words.")] = "",
    remember: Annotated[str, typer.Option(metavar="once|session|project")] = "once",
    rule: Annotated[str, typer.Option(metavar="keep|lower|retire", help="After an override.")] = "keep",
) -> None:
    """Decide a question."""
    fields = {"option": option, "own": own, "reason": reason, "remainder": remainder, "reach": remember, "rule": rule}
    resolution = make_change("answer", question_id=question_id, **fields)["resolution"]
    say(f"Decided: {resolution['option']['label']}")
    if resolution["backup_id"]:
        say(f"`tractatus restore {resolution['backup_id']}` brings the files back.")


@commands.command()
def deliberate(
    topic: Annotated[list[str], typer.Argument(help="What you are thinking of doing.")],
    option: Annotated[list[str] | None, typer.Option(help="A way that you see. Give it once for each.")] = None,
    as_json: AsJson = False,
) -> None:
    """Think something through, against the rules in force here."""
    body = {"topic": {"text": " ".join(topic), "options": option or []}, "cwd": os.getcwd()}
    question = running_client().post("/v1/deliberations", body)
    if as_json:
        say_json(question)
    else:
        say("\n".join(in_full(question)))


@steps.command()
def position(
    question_id: QuestionId,
    speaker: str,
    text: str,
    votes: Annotated[bool, typer.Option("--votes", help="This is another person, who will vote.")] = False,
) -> None:
    """Add a position, or correct that speaker's."""
    _step(question_id, "state_position", speaker=speaker, text=text, votes=votes)


@steps.command()
def share(question_id: QuestionId, value: str) -> None:
    """Name a value that everyone shares."""
    _step(question_id, "share", text=value)


@steps.command()
def propose(question_id: QuestionId, text: str) -> None:
    """Add an option."""
    _step(question_id, "propose", text=text)


@steps.command()
def vote(question_id: QuestionId, voter: str, option: str, reason: str) -> None:
    """Enter a stakeholder's vote."""
    _step(question_id, "vote", voter=voter, option=option, reason=reason)


@steps.command()
def choose(question_id: QuestionId, option: str) -> None:
    """Name the option for the observer to sign off on."""
    _step(question_id, "choose", option=option)


@steps.command()
def sign_off(question_id: QuestionId, observer: str) -> None:
    """Record that the observer finds the process fair."""
    _step(question_id, "sign_off", observer=observer)


@steps.command()
def biased(question_id: QuestionId, note: Annotated[str, typer.Argument()] = "") -> None:
    """Flag the framing as biased, and have it redone."""
    _step(question_id, "flag_bias", note=note)


@commands.command()
def precedents(
    revoke: Annotated[str, typer.Option(metavar="ID", help="Forget this one.")] = "", as_json: AsJson = False
) -> None:
    """List the decisions that are remembered, and the exceptions."""
    if revoke:
        make_change("revoke_precedent", precedent_id=revoke)
        say("Revoked.")
    else:
        _list_precedents(running_client().get("/v1/precedents"), "No decision is remembered.", as_json)


@commands.command()
def follow_ups(
    close: Annotated[str, typer.Option(metavar="ID", help="End this exception.")] = "",
    extend: Annotated[str, typer.Option(metavar="ID", help="Give this exception its full time again.")] = "",
    as_json: AsJson = False,
) -> None:
    """List the exceptions from "Override for now", and when each comes due."""
    if close:
        make_change("revoke_precedent", precedent_id=close)
    if extend:
        make_change("extend_exception", precedent_id=extend)
    _list_precedents(running_client().get("/v1/follow-ups"), "There is no follow-up.", as_json)


@commands.command()
def restore(
    backup_id: Annotated[str, typer.Argument(metavar="[ID]", help="With none, the backups are listed.")] = "",
    discard: Annotated[bool, typer.Option("--discard", help="Delete the backup instead.")] = False,
    as_json: AsJson = False,
) -> None:
    """Bring back what "Back up first" saved. What it would overwrite is backed up in turn."""
    if not backup_id:
        backups = running_client().get("/v1/backups")
        lines = (
            f"{each['id']}  {_when(each['taken_at'])}  {len(each['files'])} file(s)  {each['project']}\n"
            f"    before: {each['occasion']}"
            for each in backups
        )
        say_json(backups) if as_json else say("\n".join(lines) or "There is no backup.")
    elif discard:
        make_change("discard_backup", backup_id=backup_id)
        say("Deleted.")
    else:
        restored = make_change("restore_backup", backup_id=backup_id)
        say_json(restored) if as_json else _report(restored)


@commands.command()
def outcomes(
    question_id: Annotated[str, typer.Argument(metavar="[ID]", help="Print this one, as Markdown.")] = "",
    export: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Write one JSON file for each.")] = None,
    everywhere: Annotated[bool, typer.Option("--all", help="Of every project.")] = False,
    as_json: AsJson = False,
) -> None:
    """List what was decided in this project."""
    client = running_client()
    if question_id and not (as_json or export):
        say(client.send("GET", f"/v1/outcomes/{_checked(question_id)}/markdown", None, {}).decode().rstrip())
        return
    past = [] if question_id else client.get("/v1/outcomes", **({} if everywhere else {"cwd": os.getcwd()}))
    ids = [_checked(question_id)] if question_id else [each["question_id"] for each in past]
    records = (client.get(f"/v1/outcomes/{each}") for each in ids)
    if export:
        for record in records:
            try:
                write_atomically(export / record["file"], json.dumps(record, indent=2).encode(), 0o644)
            except OSError as error:
                raise BadInput(f"{export} cannot be written to: {error.strerror}.") from None
        say(f"Wrote {len(ids)} outcome(s) to {export}.")
    elif as_json:
        say_json(next(records) if question_id else list(records))
    else:
        lines = (
            f"{each['question_id']}  {_when(each['at'])}  {each['decision']}\n    {each['headline']}" for each in past
        )
        say("\n".join(lines) or "Nothing has been decided here.")


def _step(question_id: str, move: str, **fields: Any) -> None:
    make_change("facilitate", question_id=question_id, move={"move": move, **fields})
    say("\n".join(in_full(running_client().get(f"/v1/questions/{question_id}"))))


def _list_precedents(found: list[dict[str, Any]], if_none: str, as_json: bool) -> None:
    if as_json:
        say_json(found)
        return
    for each in found:
        end = each["expires_at"]
        is_due = end and datetime.fromisoformat(end) <= datetime.now().astimezone()
        until = f"  {'due since' if is_due else 'until'} {_when(end)}" if end else ""
        say(f"{each['id']}  {each['project']}{until}\n    “{each['statement']}”\n    {each['text']}")
    if not found:
        say(if_none)


def _report(restored: dict[str, Any]) -> None:
    backup = restored["backup"]
    say("\n".join(f"Restored {file}" for file in restored["files"]) or "Every file is already as it was.")
    if restored["displaced"]:
        say(f"What was there is kept: `tractatus restore {restored['displaced']}` undoes this.")
    if backup["staged"]:
        say(
            f"Different versions of {len(backup['staged'])} file(s) were staged; they are in {backup['folder']}/staged."
        )
    if backup["commit"]:
        say(f"At the time, commit {backup['commit'][:12]} was checked out. Branches and the index were left alone.")


def _when(moment: str) -> str:
    return f"{datetime.fromisoformat(moment).astimezone():%Y-%m-%d %H:%M}"


def _checked(question_id: str) -> str:
    """It goes into an address."""
    if not (question_id.isascii() and question_id.replace("-", "").isalnum()):
        raise BadInput(f"{question_id!r} is not the id of a question.", "`tractatus pending` lists them.")
    return question_id
