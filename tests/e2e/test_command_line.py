import json
import socket
import sqlite3
from contextlib import closing


def test_status_starts_nothing_and_names_the_server_once_it_is_up(installation):
    assert installation.cli("status").returncode == 1
    assert not installation.home.folder.exists()

    server = installation.start("serve")

    status = json.loads(installation.cli("status", "--json").stdout)
    assert (status["pid"], status["token_file"]) == (server.pid, str(installation.home.access_token))
    assert installation.home.access_token.stat().st_mode & 0o777 == 0o600


def test_one_instance_only_and_it_keeps_its_port(installation):
    first = installation.start("serve")
    url = installation.client.status()["url"]
    assert "already running" in installation.cli("serve").stderr
    first.terminate()
    assert first.wait(30) == 0
    installation.start("serve")
    assert installation.client.status()["url"] == url


def test_a_named_port_that_is_taken_gets_a_clear_error(installation):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        installation.env["TRACTATUS_PORT"] = str(taken.getsockname()[1])
        done = installation.cli("serve")
    assert done.returncode == 70
    assert "Address already in use" in done.stderr


def test_check_explains_and_records_nothing(installation, project):
    done = installation.cli("check", "git push", cwd=project)
    assert done.returncode == 1
    assert "CLAUDE.md line 5" in done.stdout
    assert installation.cli("check", "git status", cwd=project).returncode == 0
    assert json.loads(installation.cli("log", "--json").stdout) == []
    rules = json.loads(installation.cli("rules", "list", "--json", cwd=project).stdout)
    assert [(rule["text"], rule["enforced"]) for rule in rules] == [
        ("Use MongoDB on port 27027.", True),
        ("Ask before pushing.", True),
    ]


def test_a_terminal_alone_cannot_pause(installation):
    assert installation.cli("pause").returncode == 70
    assert installation.client.status()["pauses"] == []


def test_a_newer_store_is_refused_by_name_and_disconnect_still_works(installation):
    installation.cli("connect", "claude-code")
    installation.start("serve").terminate()
    installation.stop()
    with closing(sqlite3.connect(installation.home.database)) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")

    doctor = installation.cli("doctor")
    assert doctor.returncode == 1
    assert "written by a newer Tractatus" in doctor.stdout
    assert installation.cli("disconnect", "claude-code").returncode == 0
    assert json.loads(installation.settings_file.read_text()) == {}


def test_demo_plays_the_story_and_leaves_nothing(installation, user_home):
    done = installation.cli("demo")
    assert "The log has: refuse, pass, ask." in done.stdout
    assert [path.name for path in user_home.iterdir()] == [".gitconfig"]


def test_a_mistyped_command_is_a_usage_error(installation):
    done = installation.cli("rulez")
    assert done.returncode == 64
    assert "rulez" in done.stderr
