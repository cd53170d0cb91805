"""Pressure, handoffs and the claim check, through the real program and the real agents."""

import json
import subprocess

import pytest

from tests.support.installation import tool_call


def bash(command, tokens=10):
    return {"tool": "Bash", "input": {"command": command}, "usage": {"input_tokens": tokens}}


def pressure(installation, *arguments, cwd=None):
    done = installation.cli("pressure", "--json", *arguments, cwd=cwd)
    return done.returncode, json.loads(done.stdout)


@pytest.fixture
def transcript(tmp_path):
    path = tmp_path / "session-1.jsonl"
    row = {"type": "assistant", "sessionId": "session-1", "uuid": "1", "message": {"usage": {"input_tokens": 160_000}}}
    path.write_text(json.dumps(row))
    return path


def test_numbers_a_transcript_and_the_status_line_need_no_server(installation, transcript):
    status, measured = pressure(installation, "--tokens", "170000/200000", "--messages", "20")
    assert (status, measured["level"]) == (1, "HIGH")
    status, measured = pressure(installation, "--transcript", transcript)
    assert (status, measured["tokens"], measured["assumed"]) == (2, 160_000, True)
    given = {"session_id": "1", "transcript_path": str(transcript), "context_window": {"context_window_size": 10**6}}
    command = [installation.program, "pressure", "--status-line"]
    line = subprocess.check_output(command, input=json.dumps(given), env=installation.env, text=True)
    assert line == "Tractatus: NORMAL 15%, 160k of 367k tokens\n"
    assert installation.cli("pressure", "--tokens", "many").returncode >= 64
    assert installation.client.status() is None


def test_live_pressure_and_a_handoff_that_outlives_its_session(installation, project, transcript):
    installation.start("serve")
    installation.cli("connect", "claude-code")
    call = {**tool_call(project, "Bash", command="ls"), "transcript_path": str(transcript)}
    installation.hook(call)
    assert pressure(installation, cwd=project)[0] == 2
    written = installation.cli("handoff", cwd=project).stdout
    assert "Use MongoDB on port 27027." in written
    installation.hook(call, "SessionEnd")
    assert installation.cli("handoff", cwd=project).stdout == written


def test_claude_code_is_sent_back_once_for_a_false_claim(claude, installation, project):
    installation.start("serve")
    installation.cli("connect", "claude-code")
    write = {"tool": "Write", "input": {"file_path": str(project / "cart.py"), "content": "total = 1\n"}}

    run = claude(write, {"text": "All tests pass."}, {"text": "Really, all tests pass."}, {"text": "Never reached."})

    assert "there has been no test run since cart.py was changed" in json.dumps(run["context"])
    assert run["result"] == "Really, all tests pass."


def test_a_rule_from_chat_is_in_claude_codes_context_after_a_compaction(claude, installation):
    installation.start("serve")
    installation.cli("connect", "claude-code")
    steps = [bash("echo one"), bash("echo two"), bash("echo three", tokens=390_000), bash("echo four")]

    run = claude(*steps, prompt="From now on, never use yarn in this project. Now print some numbers.")

    kinds = [request["kind"] for request in run["requests"]]
    after = json.dumps(run["requests"][kinds.index("main", kinds.index("compact"))]["body"]["messages"])
    assert "Now print some numbers" not in after
    assert "never use yarn" in after.lower()


def test_the_transcripts_of_the_real_codex_and_gemini_are_measured(codex, gemini, installation):
    runs = [
        codex({"text": "Done.", "usage": {"input_tokens": 219_995, "total_tokens": 220_000}}),
        gemini({"text": "Done.", "usage": {"promptTokenCount": 460_000}}),
    ]
    measured = [pressure(installation, "--transcript", run["transcript_path"])[1] for run in runs]
    assert [(one["tokens"], one["level"]) for one in measured] == [(220_000, "HIGH"), (460_000, "HIGH")]
