"""Deliberating over ssh: the real program, with no desktop. `git reset --hard` runs in a scratch repository."""

import json

import pytest

from tests.e2e.test_authority import PASSPHRASE, piped
from tests.support.installation import tool_call
from tests.support.projects import git, write_files


@pytest.fixture
def person(installation, project):
    installation.start("serve")
    assert piped(installation, ["authority", "enrol", "dev"], PASSPHRASE).returncode == 0
    return lambda *arguments: piped(installation, list(arguments), PASSPHRASE, cwd=project)


def test_a_refused_reset_is_backed_up_allowed_and_restored(installation, project, person):
    def codex_resets():
        call = tool_call(project, "Bash", command="git reset --hard")
        return json.dumps(installation.client.post("/v1/hooks/codex", call))

    write_files(project, {"CLAUDE.md": "# An afternoon's work\n"})
    assert '"deny"' in codex_resets()
    (question,) = json.loads(person("pending", "--json").stdout)
    assert "Back up first" in person("pending").stdout
    assert "The options are" in person("answer", question["id"], "yes").stderr
    assert "cannot decide" in person("answer", question["id"], "--own", "you decide").stderr
    backup_id = person("answer", question["id"], "back-up").stdout.partition("tractatus restore ")[2][:8]

    assert '"deny"' not in codex_resets()
    git(project, "reset", "--hard")
    assert "CLAUDE.md" in person("restore", backup_id).stdout
    assert (project / "CLAUDE.md").read_text() == "# An afternoon's work\n"


def test_a_deliberation_is_started_decided_and_exported(person, project):
    started = person("deliberate", "Move MongoDB to another port", "--option", "Try it on staging")
    question_id, state, *_ = started.stdout.split()
    assert state == "open"
    assert "Ops: Not this week" in person("facilitate", "position", question_id, "Ops", "Not this week").stdout
    assert person("answer", question_id, "choice-1").stdout == "Decided: Try it on staging\n"
    assert "**You before:** Use MongoDB on port 27027." in person("outcomes", question_id).stdout
    person("outcomes", "--export", "out")
    (file,) = (project / "out").iterdir()
    assert json.loads(file.read_text())["decision"] == "Try it on staging"
