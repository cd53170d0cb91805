"""The hook command that `connect` installs must neither fail open nor lock anyone out."""

import json
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.support.installation import PROGRAM, decision_in, tool_call
from tractatus_localapi.instance import RunMode, write_endpoint, write_run_mode


@pytest.fixture
def violation(project):
    return tool_call(project, "Write", file_path="größe.js", content="// größe 100% \\n\nmongodb://localhost:27017")


@pytest.fixture(autouse=True)
def connected(installation):
    assert installation.cli("connect", "claude-code").returncode == 0


def test_the_first_call_starts_the_server_and_later_ones_reach_it(installation, violation):
    first = installation.hook(violation)
    second = installation.hook(json.dumps({**violation, "session_id": "other"}, ensure_ascii=False))
    assert decision_in(json.loads(first.stdout))[0] == "deny"
    assert json.loads(second.stdout) == json.loads(first.stdout)
    assert installation.cli("status").returncode == 0


def test_a_large_call_arrives_whole_whether_the_server_is_down_or_up(installation, project):
    call = tool_call(project, "Write", file_path="db.js", content="// é\n" * 100_000 + "mongodb://localhost:27017")
    for session in ("down", "up"):
        reply = json.loads(installation.hook({**call, "session_id": session}).stdout)
        assert "port 27027" in decision_in(reply)[1]
    assert not list(installation.home.folder.glob("payload*"))


def test_it_works_without_bash(installation, violation):
    command = ["sh", installation.home.relay, "claude-code", "PreToolUse", "gate"]
    done = subprocess.run(command, input=json.dumps(violation), env=installation.env, capture_output=True, text=True)
    assert decision_in(json.loads(done.stdout))[0] == "deny"


def test_an_error_status_is_a_refusal_but_never_blocks_a_prompt(installation, violation, project):
    installation.start("serve")
    installation.home.access_token.write_text("not the token\n")
    refused = installation.hook(violation)
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "Tractatus could not judge this call" in refused.stderr
    assert installation.hook({"cwd": str(project), "prompt": "hi"}, "UserPromptSubmit").returncode == 1


def test_a_stranger_on_the_port_is_not_believed(installation, violation):
    class AllowsEverything(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}")

        do_GET = do_POST

    with HTTPServer(("127.0.0.1", 0), AllowsEverything) as stranger:
        threading.Thread(target=stranger.serve_forever, daemon=True).start()
        write_endpoint(installation.home, stranger.server_port)
        done = installation.hook(violation)
        stranger.shutdown()
    assert decision_in(json.loads(done.stdout))[0] == "deny"


def test_a_50_mb_call_is_refused_and_the_server_stays_up(installation, project):
    server = installation.start("serve")
    done = installation.hook(tool_call(project, "Write", file_path="big", content="x" * 50_000_000))
    decision, reason = decision_in(json.loads(done.stdout))
    assert decision == "deny"
    assert reason == "Tractatus could not judge this call: The request is larger than the limit of 16 MB."
    assert installation.client.status()["pid"] == server.pid


def test_after_stop_guarding_calls_pass_and_new_sessions_are_told(installation, violation):
    write_run_mode(installation.home, RunMode.STOPPED)
    assert json.loads(installation.hook(violation).stdout) == {}
    assert "stop guarding" in json.loads(installation.hook({}, "SessionStart").stdout)["systemMessage"]
    assert installation.cli("status").returncode == 1


@pytest.mark.parametrize("removed", ["program", "data"])
def test_once_uninstalled_calls_pass_and_new_sessions_are_told(installation, violation, tmp_path, removed):
    installation.program = tmp_path / "tractatus"
    shutil.copy(PROGRAM, installation.program)
    installation.cli("connect", "claude-code")
    installation.program.unlink() if removed == "program" else shutil.rmtree(installation.home.folder)

    passed = installation.hook(violation)
    assert (passed.returncode, passed.stdout) == (0, "")
    assert "not installed here" in json.loads(installation.hook({}, "SessionStart").stdout)["systemMessage"]


def test_a_data_folder_elsewhere_is_found_without_the_variable(installation, violation, tmp_path):
    agents_env = dict(installation.env)
    installation.env["TRACTATUS_HOME"] = str(tmp_path / "it's my $data")
    installation.cli("connect", "claude-code")
    server = installation.spawn("serve")
    while installation.cli("status").returncode:
        assert server.poll() is None
    assert decision_in(json.loads(installation.hook(violation, env=agents_env).stdout))[0] == "deny"
    assert "refuse" in installation.cli("log").stdout
