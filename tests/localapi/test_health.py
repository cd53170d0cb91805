import json

import pytest

from tests.support.installation import PROGRAM
from tests.support.projects import write_files
from tractatus_localapi.agents import ADAPTERS
from tractatus_localapi.connection import Connection
from tractatus_localapi.health import Health, State, health_of

HTTP_HOOK = '{"hooks": {"Stop": [{"hooks": [{"type": "http", "timeout": "9"}]}]}}'


def connected(agent, home):
    connection = Connection(ADAPTERS[agent], home)
    connection.connect(PROGRAM)
    return connection


@pytest.mark.parametrize("agent", ["claude-code", "gemini"])
def test_connecting_is_enough(agent, home, project):
    assert health_of(Connection(ADAPTERS[agent], home)) == Health(State.NOT_CONNECTED)
    assert health_of(connected(agent, home), project) == Health(State.GUARDED)


@pytest.mark.parametrize(
    ("agent", "name", "text", "problem"),
    [
        ("claude-code", ".claude/settings.json", '{"disableAllHooks": true}', "turns every hook off"),
        ("claude-code", "shop/.claude/settings.local.json", '{"disableAllHooks": true}', "settings.local.json turns"),
        ("claude-code", ".claude/settings.json", '{"permissions": {"allow": "Bash"}}', "permissions.allow"),
        ("claude-code", ".claude/settings.json", HTTP_HOOK, "not a number"),
        ("codex", ".codex/hooks.json", HTTP_HOOK, "ignores the whole file"),
        ("codex", ".codex/config.toml", "", "does not trust the hooks"),
        ("codex", ".codex/config.toml", "[features]\nhooks = false", "turns every hook off"),
        ("codex", ".codex/config.toml", "[features", "not valid TOML"),
        (
            "codex",
            ".codex/config.toml",
            '[hooks.state."~/.codex/hooks.json:stop:0:0"]\nenabled = false',
            "off in Codex",
        ),
        ("gemini", ".gemini/settings.json", '{"hooksConfig": {"enabled": false}} // quiet', "turns every hook off"),
        ("gemini", "shop/.gemini/settings.json", '{"hooksConfig": {"disabled": ["tractatus"]}}', "turns the hooks off"),
    ],
)
def test_hooks_that_will_not_run_are_found(agent, name, text, problem, home, project):
    write_files(home.user_home, {name: text.replace("~", str(home.user_home))})
    health = health_of(connected(agent, home), project)
    assert health.state is State.UNGUARDED
    assert problem in health.summary


@pytest.mark.parametrize(("version", "state"), [("2.1.99", State.WEAKENED), ("2.1.330", State.GUARDED)])
def test_a_client_too_old_to_fail_closed_is_found(version, state, home):
    write_files(home.user_home, {".claude/projects/shop/1.jsonl": json.dumps({"version": version})})
    assert health_of(connected("claude-code", home)).state is state


def test_a_lost_relay_and_a_broken_file_are_found(home):
    connection = connected("claude-code", home)
    home.relay_link.unlink()
    assert "does not lead to a working" in health_of(connection).summary
    connection.path.write_text("{")
    assert "not valid JSON" in health_of(connection).summary


def test_a_changed_hook_is_a_gap_that_connecting_mends(home):
    connection = connected("claude-code", home)
    settings = connection.settings()
    settings["hooks"]["PreToolUse"][0]["matcher"] = "Read"
    connection.path.write_text(json.dumps(settings))
    assert health_of(connection).state is State.WEAKENED
    assert health_of(connected("claude-code", home)).state is State.GUARDED
