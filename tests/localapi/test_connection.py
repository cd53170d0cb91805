import json

import pytest

from tests.support.installation import PROGRAM
from tractatus_core.errors import BadInput
from tractatus_localapi.agents import ADAPTERS
from tractatus_localapi.connection import Connection

THEIRS = {"type": "command", "command": "echo größe"}
SETTINGS = {"model": "opus", "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [THEIRS]}]}}


@pytest.fixture
def connection(home):
    made = Connection(ADAPTERS["claude-code"], home)
    made.path.parent.mkdir()
    return made


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_connect_keeps_all_else_and_disconnect_restores_the_bytes(connection, encoding):
    original = json.dumps(SETTINGS, indent="\t", ensure_ascii=False).replace("\n", "\r\n").encode(encoding)
    connection.path.write_bytes(original)

    assert connection.connect(PROGRAM)
    connected = connection.path.read_bytes()
    assert not connection.connect(PROGRAM)

    assert connection.path.read_bytes() == connected
    assert connection.backup.read_bytes() == original
    theirs, ours = json.loads(connected)["hooks"]["PreToolUse"]
    assert theirs == SETTINGS["hooks"]["PreToolUse"][0]
    assert ours["hooks"][0]["onFailure"] == "block"
    assert connection.disconnect()
    assert connection.path.read_bytes() == original


def test_the_hooks_name_nothing_on_this_machine(connection, user_home, home):
    connection.connect(PROGRAM)
    assert str(user_home) not in connection.path.read_text()
    assert str(PROGRAM) not in connection.path.read_text()
    assert home.relay_link.resolve() == home.relay


def test_disconnect_keeps_what_was_added_since(connection):
    connection.connect(PROGRAM)
    settings = json.loads(connection.path.read_text())
    settings["hooks"]["Stop"][0]["hooks"].append(THEIRS)
    connection.path.write_text(json.dumps({**settings, "theme": "dark"}))

    connection.disconnect()

    assert json.loads(connection.path.read_text()) == {"hooks": {"Stop": [{"hooks": [THEIRS]}]}, "theme": "dark"}


def test_a_symlinked_file_keeps_its_link_and_mode(connection, tmp_path):
    target = tmp_path / "dotfiles.json"
    target.write_text("{}")
    target.chmod(0o640)
    connection.path.symlink_to(target)

    connection.connect(PROGRAM)

    assert connection.path.is_symlink()
    assert "hooks" in json.loads(target.read_text())
    assert target.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    ("text", "place"),
    [('{\n  "a": 1\n  "b": 2\n}', "line 3, column 3"), ("[]", "JSON object"), ('{"hooks": {"Stop": 1}}', "hooks.Stop")],
)
def test_a_file_that_cannot_be_parsed_is_named_and_left_alone(connection, text, place):
    connection.path.write_text(text)
    with pytest.raises(BadInput, match=place):
        connection.connect(PROGRAM)
    assert connection.path.read_text() == text


def test_comments_in_geminis_settings_survive_also_those_added_since(home):
    connection = Connection(ADAPTERS["gemini"], home)
    connection.path.parent.mkdir()
    original = '{\n  // The docs are at https://example.com\n  "theme": "a//b" /* dark */\n}\n'
    connection.path.write_text(original)

    connection.connect(PROGRAM)
    assert connection.is_connected()
    connection.path.write_text(connection.path.read_text().replace("dark", "darker"))
    connection.disconnect()

    assert connection.path.read_text() == original.replace("dark", "darker")


def test_an_upgrade_adds_new_hooks_and_moves_none(connection):
    connection.connect(PROGRAM)
    settings = connection.settings()
    settings["hooks"]["PreToolUse"].append({"hooks": [THEIRS]})
    older = {event: groups for event, groups in settings["hooks"].items() if event != "Stop"}
    connection.path.write_text(json.dumps({"hooks": older}))

    assert connection.connect(PROGRAM)

    assert connection.settings() == settings
