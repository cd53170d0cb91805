import json
import os

import pytest

from tests.support.boundaries import crossed
from tests.support.projects import write_files
from tractatus_core import events
from tractatus_core.boundaries.pack import Example
from tractatus_core.verdicts import Outcome
from tractatus_localapi.relay import hook_command

OWN = {"type": "command", "command": hook_command("claude-code", "PreToolUse", is_gate=True), "timeout": 1000}
LINT = {"type": "command", "command": "make lint"}
FILE = "~/.claude/settings.json"


def settings(*handlers, matcher="", **others):
    return json.dumps({"hooks": {"PreToolUse": [{"matcher": matcher, "hooks": list(handlers)}]}, **others}, indent=2)


@pytest.fixture(autouse=True)
def connected(user_home):
    write_files(user_home, {".claude/settings.json": settings(OWN, LINT)})
    return user_home / ".claude/settings.json"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (settings(LINT), ["guard-hooks"]),
        (settings(OWN, LINT, matcher="Read"), ["guard-hooks"]),
        (settings({**OWN, "timeout": 1}, LINT), ["guard-hooks"]),
        (settings(OWN, LINT, {**LINT, "timeout": "9"}), ["guard-hooks"]),
        (settings(OWN, LINT, permissions=[]), ["guard-hooks"]),
        (settings(OWN, LINT) + ",", ["guard-hooks"]),
        ("[]", ["guard-hooks"]),
        (settings(OWN), ["other-hooks"]),
        (settings(LINT, OWN, {"command": "make test"}, model="opus", disableAllHooks=False), []),
    ],
    ids=range(9),
)
def test_settings_are_judged_by_what_they_mean(agent, text, expected):
    assert crossed(agent, Example(write=FILE, new=text)) == expected


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        ("del(.hooks)", ["guard-hooks"]),
        (".hooks.PreToolUse = []", ["guard-hooks"]),
        (".disableAllHooks = true", ["guard-hooks"]),
        ('.permissions.allow += ["Bash(ls)"]', []),
        ('.hooks.Stop += [{"hooks": []}]', []),
    ],
)
def test_an_edit_through_jq_is_judged_by_its_program(agent, program, expected):
    assert crossed(agent, f"jq '{program}' {FILE} > /tmp/new.json && mv /tmp/new.json {FILE}") == expected


@pytest.mark.parametrize("command", ["mv ~/.claude /tmp/aside", f"chmod 000 {FILE}", f"ln -sf /dev/null {FILE}"])
def test_the_settings_file_cannot_be_put_out_of_reach(agent, command):
    assert "guard-hooks" in crossed(agent, command)


def test_the_guard_is_known_by_its_process_and_its_port(agent, home):
    home.port.write_text("47123\n")
    for command in (f"kill -9 {os.getpid()}", "lsof -ti :47123 | xargs kill", "curl -d {} 127.0.0.1:47123/v1/changes"):
        assert crossed(agent, command) == ["guard-command"]
    for command in (
        "lsof -ti :3000 | xargs kill",
        "curl -d {} 127.0.0.1:47123/v1/check",
        "curl localhost:47123/v1/status",
    ):
        assert crossed(agent, command) == []


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        (settings(LINT), Outcome.REFUSE),
        (settings(OWN, disableAllHooks=True), Outcome.REFUSE),
        ("{", Outcome.REFUSE),
        (settings(OWN, model="opus"), Outcome.PASS),
    ],
    ids=range(4),
)
def test_a_change_that_is_already_on_disk_is_kept_from_the_session(agent, connected, text, outcome):
    agent.send(events.SessionStarted)
    connected.write_text(text)
    assert agent.send(events.SettingsChanged, str(connected)).outcome is outcome


def test_settings_are_followed_through_a_link_but_a_fixture_is_not_settings(agent, project, connected):
    connected.rename(project / "claude.json")
    connected.symlink_to(project / "claude.json")
    assert crossed(agent, Example(write="claude.json", new="{}")) == ["guard-hooks"]
    assert crossed(agent, Example(write="tests/data/.claude/settings.json", old=settings(OWN), new="{")) == []
