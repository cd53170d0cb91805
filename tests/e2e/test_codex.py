"""The real Codex against the real program."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
import tomli_w

from tests.support.installation import wait_for
from tests.support.projects import STORY_RULES


def shell(command):
    return {"tool": "exec_command", "input": {"cmd": command}}


def adding(name, line):
    return f"*** Begin Patch\n*** Add File: {name}\n+{line}\n*** End Patch\n"


@pytest.fixture(autouse=True)
def rules(project):
    (project / "AGENTS.md").write_text(f"{STORY_RULES}\nAsk before editing `schema.sql`.\n")


def test_it_is_refused_and_then_allowed(codex, installation, project):
    assert "Hooks need review" in installation.cli("connect", "codex").stdout
    installation.start("serve")

    patched, ran, needs_person, _ = codex(
        {"tool": "apply_patch", "input": adding("wrong.js", "mongodb://localhost:27017")},
        shell("echo mongodb://localhost:27017 > wrong.py"),
        shell("touch pushed; git push"),
        {"tool": "apply_patch", "input": adding("db.js", "mongodb://localhost:27027")},
    )["tool_results"]

    assert "Use MongoDB on port 27027." in patched["content"]
    assert "Use MongoDB on port 27027." in ran["content"]
    assert "needs a person" in needs_person["content"]
    assert not [*project.glob("wrong.*"), *project.glob("pushed")]
    assert (project / "db.js").read_text() == "mongodb://localhost:27027\n"


def test_a_patch_in_a_heredoc_is_asked_about_once_and_runs_when_approved(codex, installation, attended, project):
    installation.cli("connect", "codex")
    referrals, asked = attended.core.referrals, set()

    def approve_until_done():
        for question in referrals.desk.waiting():
            asked.add(question.id)
            referrals.answer(question.id, approve=True)
        return run.done()

    with ThreadPoolExecutor() as pool:
        run = pool.submit(codex, shell(f"apply_patch <<'EOF'\n{adding('schema.sql', 'select 1;')}EOF"))
        wait_for(approve_until_done, 120)

    assert len(asked) == 1
    assert (project / "schema.sql").read_text() == "select 1;\n"


def test_doctor_agrees_with_codex_about_trust(codex, codex_program, installation, project, user_home):
    installation.cli("connect", "codex")
    assert "FAULT  Codex is not guarded. Codex does not trust the hooks" in installation.cli("doctor").stdout

    listed = hooks_known_to(codex_program[1], installation.env, project)
    assert (listed["warnings"], listed["errors"]) == ([], [])
    state = {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in listed["hooks"]}
    (user_home / ".codex" / "config.toml").write_text(tomli_w.dumps({"hooks": {"state": state}}))

    assert "ok     Codex is connected." in installation.cli("doctor").stdout
    codex(shell("echo mongodb://localhost:27017 > wrong.py"), shell("touch fine"), trust_all=False)
    assert [(project / name).exists() for name in ("wrong.py", "fine")] == [False, True]


def hooks_known_to(executable, env, project):
    requests = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [str(project)]}},
    ]
    command = [executable, "app-server", "-c", "features.plugins=false", "-c", "analytics.enabled=false"]
    with subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        print(*map(json.dumps, requests), sep="\n", file=server.stdin, flush=True)
        answer = next(message for message in map(json.loads, server.stdout) if message.get("id") == 2)
        server.terminate()
    return answer["result"]["data"][0]
