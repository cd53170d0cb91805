import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from pydantic import TypeAdapter
from typer.testing import CliRunner

from tests.support.installation import PROGRAM
from tests.support.projects import write_files
from tests.support.rules import NO_DEPLOY, rule_named
from tractatus_core.all_changes import AnyChange
from tractatus_desktop.cli import rules as commands
from tractatus_desktop.main import app
from tractatus_localapi.server import Server

VAGUE = "Always leave going live to the robots."
PRIVATE = "Always use the token ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6 for the registry."


@pytest.fixture
def core(home, project, monkeypatch):
    """The real server's core. A person approves every change that the command line asks for."""
    server = Server(home, PROGRAM)
    server.start()

    def approved(kind, **fields):
        return server.core.admin.apply_clicked(TypeAdapter(AnyChange).validate_python({"kind": kind, **fields})).after

    monkeypatch.setattr(commands, "make_change", approved)
    monkeypatch.chdir(project)
    yield server.core
    server.stop()


def run(*arguments):
    return CliRunner().invoke(app, ["rules", *map(str, arguments)])


def standings():
    return {rule["text"]: rule["standing"] for rule in json.loads(run("list", "--all", "--json").stdout)}


@pytest.fixture
def reply(core, project):
    write_files(project, {"CLAUDE.md": f"{VAGUE}\n\n{PRIVATE}"})
    proposal = {
        "rule_id": rule_named(core, project, VAGUE).id,
        "checks": [{"kind": "command", "command": "make ship"}],
        "stops": [{"command": "make ship"}],
        "passes": [{"command": "make test"}],
    }
    return json.dumps({"proposals": [proposal]})


@pytest.fixture
def model(reply):
    class Completions(BaseHTTPRequestHandler):
        def do_POST(self):
            server.asked.append((self.headers["Authorization"], self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(200 if self.path == "/v1/chat/completions" else 404)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": {"content": reply}}]}).encode())

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Completions) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_a_rule_is_added_explained_edited_retired_and_restored(core, project):
    assert "enforced" in run("add", NO_DEPLOY).stdout
    rule_id = rule_named(core, project, NO_DEPLOY).id
    assert "breaks it: run `make deploy`" in run("explain", rule_id).stdout
    seen = []
    for arguments in (["edit", rule_id, "--observe"], ["retire", rule_id], ["restore", rule_id]):
        assert run(*arguments).exit_code == 0
        seen.append(standings()[NO_DEPLOY])
    assert seen == ["observed", "retired", "observed"]


def test_a_sentence_is_explained_without_being_saved(core):
    assert "Stops running `make deploy`" in run("explain", NO_DEPLOY).stdout
    assert NO_DEPLOY not in standings()


def test_what_the_project_file_loosens_is_reported_until_it_is_accepted(core, project):
    write_files(project, {".tractatus/rules.toml": '[[rule]]\ntext = "Ask before pushing."\nchecks = []\n'})
    assert "rules accept" in run("list", "--json").stderr
    assert run("lint").exit_code == 1
    assert "Accepted." in run("accept").stdout
    assert (run("lint").exit_code, standings()["Ask before pushing."]) == (0, "reminder")


def test_export_prints_what_import_read(core, project, tmp_path):
    (project / "CLAUDE.md").unlink()
    document = {"version": "1.0", "instructions": [{"id": "inst_001", "text": NO_DEPLOY, "extra": [1]}]}
    (tmp_path / "in.json").write_text(json.dumps(document))
    assert "Imported 1" in run("import", tmp_path / "in.json").stdout
    assert json.loads(run("export").stdout) == document


def test_draft_asks_an_endpoint_and_applies_nothing_unless_accepted(model, monkeypatch):
    monkeypatch.setenv("TRACTATUS_MODEL_KEY", "made-up")
    arguments = ["draft", "--endpoint", f"{model.url}/v1", "--model", "small"]
    assert 'command = "make ship"' in run(*arguments).stdout
    ((authorization, body),) = model.asked
    assert authorization == "Bearer made-up"
    assert (VAGUE.encode() in body, b"registry" in body) == (True, False)
    assert standings()[VAGUE] == "reminder"
    run(*arguments, "--accept")
    assert standings()[VAGUE] == "enforced"


def test_an_endpoints_refusal_is_reported(model):
    assert "answered 404" in str(run("draft", "--endpoint", model.url, "--model", "small").exception)


def test_draft_asks_an_agents_program(reply, tmp_path, monkeypatch):
    write_files(tmp_path, {"bin/claude": f"#!/bin/sh\ngrep -q robots && cat <<'END'\n{reply}\nEND\n"})
    (tmp_path / "bin/claude").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=":")
    assert 'command = "make ship"' in run("draft", "--agent", "claude-code").stdout
