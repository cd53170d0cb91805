import json

import pytest

from tests.support.projects import write_files
from tests.support.rules import NO_DEPLOY, NO_RELEASE, problems, refuses
from tractatus_core.errors import Conflict
from tractatus_core.rules.changes import AcceptProjectFile, AddRule

SHIP = 'checks = [{ kind = "command", command = "make ship" }]'


def write(project, *tables):
    write_files(project, {"CLAUDE.md": f"{NO_DEPLOY}\n\nAlways be careful.", ".tractatus/rules.toml": "".join(tables)})


def table(text, terms):
    return f'[[rule]]\ntext = "{text}"\n{terms}\n'


def acceptance(core, project):
    digests = [waiting.digest for waiting in core.rules.edition(str(project)).unaccepted]
    return AcceptProjectFile(folder=str(project), digests=digests)


@pytest.mark.parametrize(
    ("text", "source"), [("always be *careful*", "CLAUDE.md line 3"), ("New.", ".tractatus/rules.toml")]
)
def test_a_written_check_applies_at_once(agent, project, text, source):
    write(project, table(text, SHIP))
    assert source in agent.bash("make ship").reason


@pytest.mark.parametrize("terms", ["checks = []", SHIP, "observed = true"])
def test_a_correction_that_loosens_waits_for_a_person(core, start_core, agent, project, terms):
    write(project, table(NO_DEPLOY, terms))
    assert "tractatus rules accept" in agent.bash("ls").to_person
    assert refuses(agent, "make deploy")
    assert refuses(agent, "make ship") == (terms == SHIP)

    core.admin.apply_clicked(acceptance(core, project))
    agent.core = start_core()
    assert not refuses(agent, "make deploy")
    assert problems(agent.core, project) == []


@pytest.mark.parametrize("terms", ['paths = ["ops/"]', "hedged = true", "unless_asked = true", 'persistence = "LOW"'])
def test_narrowing_or_softening_is_loosening_too(core, project, terms):
    write(project)
    before = core.rules.in_force(str(project))
    write(project, table(NO_DEPLOY, terms))
    assert core.rules.in_force(str(project)) == before
    core.admin.apply_clicked(acceptance(core, project))
    assert core.rules.in_force(str(project)) != before


def test_accepting_covers_only_the_table_that_was_shown(core, agent, project):
    write(project, table(NO_DEPLOY, SHIP))
    shown = acceptance(core, project)
    core.admin.apply_clicked(shown)
    write(project, table(NO_DEPLOY, "checks = []"))
    assert refuses(agent, "make deploy")
    with pytest.raises(Conflict, match="has changed"):
        core.admin.apply_clicked(shown)


def test_a_bad_table_is_named_and_the_others_hold(core, agent, project):
    write(project, table("One.", "check = []"), table("Two.", SHIP))
    assert problems(core, project) == [
        ".tractatus/rules.toml: Rule 1 is left out: check: Extra inputs are not permitted."
    ]
    assert refuses(agent, "make ship")


def test_a_correction_to_a_nested_rule_stays_in_its_folder(agent, project):
    write(project, table("Always be quick.", 'checks = [{ kind = "protected_path", paths = ["*.lock"] }]'))
    write_files(project, {"web/AGENTS.md": "Always be quick."})
    assert not refuses(agent, "echo x > a.lock")
    assert refuses(agent, "echo x > web/a.lock")


def test_a_projects_files_cannot_displace_a_persons_own_rules(core, agent, project, user_home):
    core.admin.apply_clicked(AddRule(text=NO_RELEASE, project=str(project)))
    history = json.dumps([{"text": NO_DEPLOY, "tractatus": {"observed": True}}])
    files = {".tractatus/rules.toml": table(NO_RELEASE, "checks = []"), ".claude/instruction-history.json": history}
    write_files(project, files)
    write_files(user_home, {".claude/CLAUDE.md": NO_DEPLOY})
    assert refuses(agent, "make deploy")
    assert refuses(agent, "make release")
