"""Redaction hides secrets, and changes nothing that has to be read back."""

import json

import pytest

from tests.support.agent import Agent
from tests.support.boundaries import pack_naming
from tests.support.deliberation import decide
from tests.support.projects import make_project
from tests.support.rules import NO_DEPLOY, refuses
from tractatus_core.boundaries.changes import AddPack
from tractatus_core.deliberation.option import ALLOW, Reach
from tractatus_core.errors import BadInput
from tractatus_core.redaction import redact
from tractatus_core.rules.changes import AddRule, EditRule, ImportRules
from tractatus_core.setting_changes import ChangeSetting
from tractatus_core.settings import Settings
from tractatus_core.text import shorten

SECRET = "k8Vq2mZx7RtB4nLw9PdFk8Vq2mZx7RtB4nLw"


@pytest.mark.parametrize(
    "text",
    [
        "Always set max_tokens=4096.",
        "Use Bearer authentication for the API.",
        "Secrets: never commit them. The API token: read it from the vault.",
        "Never write `password=` or `API_KEY=...` in code.",
        "Always run `deploy --token $DEPLOY_TOKEN`, with postgres://app:${PASSWORD}@db.",
        "Never compare with `token == other`.",
    ],
)
def test_talk_about_secrets_stays(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    ("text", "hidden"),
    [
        ("Use password: swordfish for staging", "Use password: [redacted] for staging"),
        ("Run `login --token abc` first", "Run `login --token [redacted]` first"),
        ("PASSWORD=123456 TOKEN='a b=$C'", "PASSWORD=[redacted] TOKEN=[redacted]"),
        ("PASSWORD=YWJjZA== SECRET=a:***", "PASSWORD=[redacted] SECRET=[redacted]"),
    ],
)
def test_a_value_in_a_secrets_place_is_hidden(text, hidden):
    assert redact(text) == hidden


@pytest.mark.parametrize("text", [f"use ghp_{SECRET} now", f"use postgres://app:{SECRET}@db now"])
def test_a_secret_is_never_cut_in_two(text):
    assert not any(SECRET[:3] in redact(shorten(text, limit)) for limit in range(1, len(text)))


def test_a_checks_pattern_holds_after_a_restart(core, project, start_core):
    added = AddRule(text="Keep logins out of the code.", project=str(project))
    core.admin.apply_clicked(added)
    (rule_id,) = core.rules.kept.entries
    checks = [{"kind": "content", "code": "login(password=plain)"}]
    core.admin.apply_clicked(EditRule(rule_id=rule_id, checks=checks))
    before = core.rules.kept.amendments
    assert start_core().rules.kept.amendments == before


def test_what_would_have_to_be_stored_with_its_secret_is_refused(core, project, home):
    rule_id = core.admin.apply_clicked(AddRule(text=NO_DEPLOY, project=str(project))).after["id"]
    checks = [{"kind": "content", "code": f"ghp_{SECRET}"}]
    history = json.dumps([{"text": "Leave it.", "tractatus": {"checks": checks}}])
    for change in (
        ChangeSetting(name="deliberation.notify_command", value=f"send-note --token {SECRET}"),
        ChangeSetting(name="deliberation", value={"notify_command": "send-note --token [redacted]"}),
        ChangeSetting(name="records.otlp_endpoint", value=f"http://app:{SECRET}@localhost/v1/logs"),
        EditRule(rule_id=rule_id, checks=checks),
        ImportRules(project=str(project), content=history),
        AddPack(name="pay", text=pack_naming(f"ghp_{SECRET}")),
    ):
        with pytest.raises(BadInput, match="holds a secret") as refusal:
            core.admin.apply_clicked(change)
        assert SECRET not in str(refusal.value)
    assert not any(SECRET.encode() in path.read_bytes() for path in home.folder.iterdir())


def test_a_notify_command_that_an_earlier_release_stored_keeps_its_credentials(core, start_core):
    command = f"send-note --token {SECRET}"
    core.basics.settings.replace(Settings(deliberation={"notify_command": command}))
    core.admin.apply_clicked(ChangeSetting(name="deliberation.popup_seconds", value=60))
    assert start_core().basics.settings.current.deliberation.notify_command == command


def test_a_check_that_needed_the_hidden_secret_is_not_called_enforced(core, agent, project):
    added = AddRule(text=f"Never write `ghp_{SECRET}` in code.", project=str(project))
    assert "is not checked" in core.admin.demand(added, clicked=True).description
    assert core.admin.apply_clicked(added).after["standing"] == "reminder"
    assert "is not checked" in agent.prompt("From now on, never write `password=hunter2` in Python files.").to_person
    core.admin.apply_clicked(AddRule(text=f"Never run `ship --token {SECRET}`.", project=str(project)))
    assert refuses(agent, f"ship --token {SECRET}")


def test_a_folder_named_like_a_key_keeps_its_rules(core, user_home, start_core):
    project = make_project(user_home / "sk-1042-new-login-form-for-the-shop")
    core.admin.apply_clicked(AddRule(text=NO_DEPLOY, project=str(project)))
    assert refuses(Agent(start_core(), project), "make deploy")


def test_a_precedent_about_a_call_with_a_secret_holds_after_a_restart(core, agent, project, start_core):
    core.referrals.desk.attended = True
    command = f"git push https://app:{SECRET}@example.com/shop"
    decide(core, agent.bash(command).question, ALLOW, reach=Reach.PROJECT, reason="It is ours.")
    assert Agent(start_core(), project).bash(command).outcome == "pass"
