import os
from typing import Annotated

import typer

from tractatus_core.git import Repository
from tractatus_desktop.cli.approval import make_change
from tractatus_desktop.cli.common import AsJson, running_client, say, say_json

commands = typer.Typer()
rules = typer.Typer(help="See and change the rules.")
commands.add_typer(rules, name="rules")


@rules.command("list")
def list_rules(as_json: AsJson = False) -> None:
    """The rules in force in this folder."""
    found = running_client().get("/v1/rules", cwd=os.getcwd())
    if as_json:
        say_json(found)
        return
    for rule in found:
        say(f"{rule['id']}  {'enforced' if rule['enforced'] else 'reminder'}  {rule['text']}  ({rule['source']})")
    if not found:
        say("No rules here yet. Write some in CLAUDE.md, or use `tractatus rules add`.")


@rules.command()
def add(
    text: str, everywhere: Annotated[bool, typer.Option("--everywhere", help="For every project.")] = False
) -> None:
    """Add a rule to this project. A person must approve."""
    repository = Repository.containing(os.getcwd())
    project = repository.project if repository else os.getcwd()
    rule = make_change("add_rule", text=text, project="" if everywhere else project)
    say(f"Added {rule['id']}, {'enforced' if rule['enforced'] else 'as a reminder: it cannot be enforced'}.")


@rules.command()
def retire(rule_id: Annotated[str, typer.Argument(metavar="ID")]) -> None:
    """Retire a rule. A person must approve."""
    make_change("retire_rule", rule_id=rule_id)
    say(f"Retired {rule_id}.")
