import os
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from tractatus_core.errors import BadInput, NotFound, TractatusError
from tractatus_core.files import read_text
from tractatus_core.git import Where
from tractatus_desktop.cli.approval import make_change
from tractatus_desktop.cli.common import AsJson, complain, running_client, say, say_json

_LARGEST_IMPORT = 1_000_000
_KEY_VARIABLE = "TRACTATUS_MODEL_KEY"

commands = typer.Typer()
rules = typer.Typer(help="See and change the rules.", no_args_is_help=True)
commands.add_typer(rules, name="rules")


class Resolution(StrEnum):
    KEEP = "keep"
    REPLACE = "replace"
    EXCEPTION = "exception"


RuleId = Annotated[str, typer.Argument(metavar="ID")]
Paths = Annotated[list[str] | None, typer.Option("--path", help="Only for paths like this, as in .gitignore.")]
Days = Annotated[float | None, typer.Option(min=0, max=36_500, help="Expire after this many days.")]
UpTo = Annotated[
    str,
    typer.Option(metavar="LEVEL", help="The highest of PUBLIC, INTERNAL, CONFIDENTIAL, RESTRICTED, SECRET to send."),
]


@rules.command("list")
def list_rules(
    everything: Annotated[bool, typer.Option("--all", help="With subfolders', retired and expired rules.")] = False,
    as_json: AsJson = False,
) -> None:
    """The rules in force in this folder."""
    client = running_client()
    found = client.get("/v1/rules", cwd=os.getcwd(), everything=everything)
    if as_json:
        say_json(found)
    elif found:
        for rule in found:
            say(f"{rule['id']}  {rule['standing']:8}  {' '.join(rule['text'].split())}  ({rule['source']})")
    else:
        say("No rules here yet. Write some in CLAUDE.md, or use `tractatus rules add`.")
    for problem in client.get("/v1/rules/files", cwd=os.getcwd(), below=everything)["problems"]:
        complain(f"{problem['file']}: {problem['message']}")


@rules.command()
def explain(
    which: Annotated[str, typer.Argument(metavar="[ID or SENTENCE]", show_default=False)] = "", as_json: AsJson = False
) -> None:
    """What each rule stops and passes. Given a sentence, what it would; nothing is saved."""
    client = running_client()
    if " " in which.strip():
        found = [client.post("/v1/rules/preview", {"text": which})]
    else:
        found = client.get("/v1/rules/explain", cwd=os.getcwd(), rule_id=which)
    if as_json:
        say_json(found)
        return
    for explanation in found:
        _show(explanation)
    if not which:
        enforced = sum(explanation["rule"]["enforced"] for explanation in found)
        say(f"{enforced} enforced, {len(found) - enforced} reminders.")


@rules.command()
def add(
    text: str,
    everywhere: Annotated[bool, typer.Option("--everywhere", help="For every project.")] = False,
    paths: Paths = None,
    days: Days = None,
) -> None:
    """Add a rule to this project. A person must approve."""
    project = "" if everywhere else _project()
    rule = make_change("add_rule", text=text, project=project, paths=paths or [], expires_at=_in(days))
    say(f"Added {rule['id']}, {'enforced' if rule['enforced'] else 'as a reminder: it cannot be enforced'}.")


@rules.command()
def retire(rule_id: RuleId) -> None:
    """Retire a rule; a file that holds it is left as it is. A person must approve."""
    _change("retire_rule", rule_id)
    say(f"Retired {rule_id}. To undo: tractatus rules restore {rule_id}")


@rules.command()
def restore(rule_id: RuleId) -> None:
    """Undo a rule's last retirement or edit. A person must approve."""
    rule = _change("restore_rule", rule_id)
    say(f"{rule_id} is now {rule['standing']}: {rule['text']}")


@rules.command()
def edit(
    rule_id: RuleId,
    text: Annotated[str | None, typer.Option(help="New wording.")] = None,
    persistence: Annotated[str | None, typer.Option(metavar="LEVEL", help="HIGH, MEDIUM, LOW or VARIABLE.")] = None,
    observed: Annotated[bool | None, typer.Option("--observe/--enforce", help="Only log it, or act on it.")] = None,
    paths: Paths = None,
    all_paths: Annotated[bool, typer.Option("--all-paths", help="Remove its limit on paths.")] = False,
    days: Days = None,
    never_expires: Annotated[bool, typer.Option("--never-expire")] = False,
) -> None:
    """Change a rule; a file that holds it is left as it is. A person must approve."""
    rule = _change(
        "edit_rule",
        rule_id,
        text=text,
        persistence=persistence and persistence.upper(),
        observed=observed,
        paths=[] if all_paths else paths,
        expires_at=_in(days),
        never_expires=never_expires,
    )
    say(f"{rule_id} is now {rule['standing']}: {rule['text']}")


@rules.command()
def settle(rule_id: RuleId, resolution: Resolution) -> None:
    """For an instruction that contradicts a rule: keep the rule, replace it, or make an exception for one session."""
    _change("settle_conflict", rule_id, resolution=resolution)
    say("Settled.")


@rules.command()
def accept() -> None:
    """Accept what .tractatus/rules.toml loosens. A person must approve."""
    waiting = running_client().get("/v1/rules/files", cwd=os.getcwd(), below=True)["unaccepted"]
    for described in waiting.values():
        say(f"{described}.")
    if waiting:
        make_change("accept_project_file", folder=os.getcwd(), digests=list(waiting))
    say("Accepted." if waiting else "Nothing waits to be accepted.")


@rules.command()
def lint(as_json: AsJson = False) -> None:
    """Broken files, contradictions, duplicates and rules that never fire. Exits 1 for the first two."""
    found = running_client().get("/v1/rules/lint", cwd=os.getcwd())
    if as_json:
        say_json(found)
    else:
        lines = (
            f"{item['kind'].replace('_', ' ')}: {item['message']}\n  {item['proposal']}".rstrip() for item in found
        )
        say("\n".join(lines) or "Nothing to report.")
    raise typer.Exit(any(item["kind"] in ("file", "contradiction") for item in found))


@rules.command("import")
def import_rules(file: Path) -> None:
    """Add the rules of an instruction-history.json to this project: all or none. A person must approve."""
    if (content := read_text(file, _LARGEST_IMPORT)) is None:
        raise NotFound(f"{file} is not a file that can be read.")
    counts = make_change("import_rules", project=_project(), content=content)
    say(f"Imported {counts['imported']}: {counts['in_force']} in force, {counts['enforced']} of them enforced.")


@rules.command()
def export(up_to: UpTo = "INTERNAL") -> None:
    """Print this project's rules as instruction-history.json."""
    result = running_client().get("/v1/rules/export", cwd=os.getcwd(), up_to=up_to.upper())
    say_json(result["document"])
    for level, count in result["withheld"].items():
        complain(f"Left out: {count} classified {level}. `--up-to {level}` includes them.")


@rules.command()
def draft(
    rule_ids: Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="Default: every reminder.")] = None,
    agent: Annotated[str, typer.Option(help="Ask this agent's own program: claude-code, codex or gemini.")] = "",
    endpoint: Annotated[str, typer.Option(help=f"Ask this OpenAI-compatible URL, with ${_KEY_VARIABLE}.")] = "",
    model: Annotated[str, typer.Option(help="The model's name; an endpoint needs one.")] = "",
    up_to: UpTo = "INTERNAL",
    accept: Annotated[bool, typer.Option("--accept", help="Put each proposal to a person for approval.")] = False,
) -> None:
    """Ask a model to propose checks for reminders. It is sent their text. Prints tables for .tractatus/rules.toml."""
    from tractatus_desktop.cli import models

    if bool(agent) == bool(endpoint) or (endpoint and not model):
        raise BadInput("Name the model to ask.", "Give either --agent NAME, or --endpoint URL with --model NAME.")
    key = os.environ.get(_KEY_VARIABLE, "").strip()
    ask = partial(models.ask_agent, agent, model) if agent else partial(models.ask_endpoint, endpoint, model, key)
    client, scope = running_client(), {"cwd": os.getcwd(), "rule_ids": rule_ids or [], "up_to": up_to.upper()}
    wanted = client.post("/v1/rules/draft/requests", scope)
    complain(f"Asking about {wanted['rules']} rules; {wanted['withheld']} more are classified above {up_to.upper()}.")
    for request in wanted["requests"]:
        for tried in client.post("/v1/rules/draft/proposals", {**scope, "reply": ask(request)}):
            _offer(tried, accept=accept)


def _offer(tried: dict[str, Any], *, accept: bool) -> None:
    if tried["problem"]:
        complain(f"Discarded a proposal for {tried['rule_id']}. {tried['problem']}")
        return
    comments = "\n".join(_check_lines(tried["checks"])).split("\n")
    say("\n".join([*(f"# {line}" for line in comments), tried["table"]]))
    if accept:
        try:
            make_change(**tried["change"])
            complain(f"Accepted for {tried['rule_id']}.")
        except TractatusError as error:  # turning one down must not cost the others
            complain(str(error))


def _show(explanation: dict[str, Any]) -> None:
    rule = explanation["rule"]
    labels = rule["classification"]
    say(f"{rule['id']}  {rule['standing']}  {rule['text']}")
    about = [labels["quadrant"], rule["persistence"], labels["temporal_scope"], labels["security_classification"]]
    for line in (
        f"From {rule['source']}; {', '.join(about)}.",
        *_check_lines(explanation["checks"]),
        *explanation["limits"],
    ):
        say(f"  {line}")
    say("")


def _check_lines(checks: list[dict[str, str]]) -> list[str]:
    return [
        line
        for check in checks
        for line in (f"{check['does']}.", f"  breaks it: {check['stopped']}", f"  passes:    {check['passed']}")
    ]


def _change(kind: str, rule_id: str, **fields: Any) -> Any:
    # Looked up from this folder first, since the server may never have seen it.
    running_client().get("/v1/rules/explain", cwd=os.getcwd(), rule_id=rule_id)
    return make_change(kind, rule_id=rule_id, **fields)


def _project() -> str:
    return Where.of(os.getcwd()).project


def _in(days: float | None) -> str | None:
    return None if days is None else (datetime.now(UTC) + timedelta(days=days)).isoformat()
