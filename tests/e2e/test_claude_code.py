"""The real Claude Code against the real program."""

import json
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor

from tests.support.installation import wait_for
from tests.support.projects import git
from tests.support.screen import POPUP_TITLE


def write_port(project, port):
    return {"tool": "Write", "input": {"file_path": str(project / "db.js"), "content": f"mongodb://localhost:{port}\n"}}


def bash(command):
    return {"tool": "Bash", "input": {"command": command}}


def test_the_story(claude, screen, installation, project, user_home):
    remote = user_home / "remote.git"
    git(user_home, "init", "--quiet", "--bare", remote)
    git(project, "remote", "add", "origin", remote)
    installation.start()
    assert installation.cli("connect", "claude-code").returncode == 0
    assert "The keyring holds the key" in installation.cli("doctor").stdout

    push = {**bash("git push origin work"), "usage": {"input_tokens": 150_000}}
    with ThreadPoolExecutor() as pool:
        run = pool.submit(claude, write_port(project, 27017), write_port(project, 27027), push)
        popup = wait_for(lambda: screen.window(POPUP_TITLE), 90)
        assert screen.xdotool("getwindowfocus") != popup
        assert git(remote, "branch") == ""
        wait_for(lambda: installation.client.get("/v1/sessions")[0]["pressure"]["tokens"] == 150_000)
        screen.click_popup("right")
        refused, corrected, pushed = run.result()["tool_results"]

    assert refused["is_error"]
    assert 'CLAUDE.md line 3 says: "Use MongoDB on port 27027."' in refused["content"]
    assert not corrected["is_error"]
    assert (project / "db.js").read_text() == "mongodb://localhost:27027\n"
    assert not pushed["is_error"]
    assert git(remote, "branch").split() == ["work"]
    log = json.loads(installation.cli("log", "--json").stdout)
    assert [entry["outcome"] for entry in reversed(log) if entry["tool"]] == ["refuse", "pass", "allow"]
    assert installation.cli("log", "verify").returncode == 0


def test_a_server_killed_mid_turn_is_revived_and_judges_the_next_call(claude, installation, project):
    server = installation.start("serve")
    installation.cli("connect", "claude-code")
    with ThreadPoolExecutor() as pool:
        run = pool.submit(claude, bash("touch first"), {**write_port(project, 27017), "delay": 4})
        wait_for((project / "first").exists, 90)
        server.send_signal(signal.SIGKILL)
        server.wait()
        _, refused = run.result()["tool_results"]

    assert "port 27027" in refused["content"]
    assert not (project / "db.js").exists()
    assert installation.client.status()["pid"] != server.pid


def test_a_server_that_cannot_start_refuses_with_the_way_out(claude, installation, project):
    installation.cli("connect", "claude-code")
    installation.home.database.mkdir()

    (refused,) = claude(bash("touch marker"))["tool_results"]

    assert "Tractatus could not judge this call" in refused["content"]
    assert "tractatus disconnect" in refused["content"]
    assert not (project / "marker").exists()


def test_the_same_settings_block_nothing_where_it_is_not_installed(claude, installation, project, tmp_path):
    installation.cli("connect", "claude-code")
    other_home = tmp_path / "other-machine"
    shutil.copytree(installation.settings_file.parent, other_home / ".claude")

    run = claude(write_port(project, 27017), home=other_home)

    assert (project / "db.js").read_text() == "mongodb://localhost:27017\n"
    assert "Tractatus is not installed here" in json.dumps(run["events"])
