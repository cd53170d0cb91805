from datetime import timedelta

import pytest
from pydantic import TypeAdapter

from tests.support.agent import Agent
from tests.support.projects import make_project, write_files
from tests.support.rules import NO_DEPLOY, NO_RELEASE, listed, refuses, rule_named
from tractatus_core import events
from tractatus_core.all_changes import AnyChange
from tractatus_core.errors import BadInput, Conflict, NotFound
from tractatus_core.rules.changes import AddRule, EditRule, RestoreRule, RetireRule


@pytest.fixture
def rule(core, project):
    write_files(project, {"CLAUDE.md": NO_DEPLOY})
    return rule_named(core, project, NO_DEPLOY)


def test_a_files_rule_is_retired_and_restored_without_touching_the_file(core, start_core, agent, project, rule):
    agent.send(events.SessionStarted)
    core.admin.apply_clicked(RetireRule(rule_id=rule.id))
    core = agent.core = start_core()
    assert core.rules.find(rule.id).standing == "retired"
    assert not refuses(agent, "make deploy")
    assert (project / "CLAUDE.md").read_text() == NO_DEPLOY
    core.admin.apply_clicked(RestoreRule(rule_id=rule.id))
    assert refuses(agent, "make deploy")


def test_edits_keep_the_id_and_are_undone_one_at_a_time(core, agent, rule):
    edit = {"kind": "edit_rule", "rule_id": rule.id, "text": NO_RELEASE, "persistence": "LOW"}
    after = core.admin.apply_clicked(TypeAdapter(AnyChange).validate_python(edit)).after
    assert (after["id"], after["text"], after["persistence"]) == (rule.id, NO_RELEASE, "LOW")
    core.admin.apply_clicked(EditRule(rule_id=rule.id, observed=True))
    seen = []
    for _ in range(2):
        seen.append((refuses(agent, "make deploy"), refuses(agent, "make release")))
        core.admin.apply_clicked(RestoreRule(rule_id=rule.id))
    assert seen == [(False, False), (False, True)]
    assert core.rules.find(rule.id) == rule


def test_a_rule_expires_and_can_be_renewed(core, agent, clock, rule):
    core.admin.apply_clicked(EditRule(rule_id=rule.id, expires_at=clock.now() + timedelta(hours=1)))
    assert refuses(agent, "make deploy")
    clock.advance(3600)
    assert not refuses(agent, "make deploy")
    assert core.rules.find(rule.id).standing == "expired"
    core.admin.apply_clicked(EditRule(rule_id=rule.id, never_expires=True))
    assert refuses(agent, "make deploy")


def test_a_task_rule_is_not_listed_and_ends_with_the_next_prompt(core, agent, project):
    agent.prompt("Fix the build.")
    core.admin.apply_clicked(AddRule(text=NO_DEPLOY, project=str(project), session_id="session-1", for_one_task=True))
    agent.bash("ls")
    assert refuses(agent, "make deploy")
    assert NO_DEPLOY not in listed(core, project)
    agent.prompt("Now the docs.")
    agent.bash("ls")
    assert not refuses(agent, "make deploy")


def test_adding_a_retired_rule_again_brings_it_back(core, agent, project):
    add = AddRule(text=NO_DEPLOY, project=str(project))
    core.admin.apply_clicked(RetireRule(rule_id=core.admin.apply_clicked(add).after["id"]))
    core.admin.apply_clicked(add)
    assert refuses(agent, "make deploy")


def test_a_change_that_cannot_apply_says_why_before_anyone_is_asked(core, rule):
    for change, error in [
        (RetireRule(rule_id="nothing"), NotFound),
        (RestoreRule(rule_id=rule.id), Conflict),
        (EditRule(rule_id=rule.id), BadInput),
    ]:
        with pytest.raises(error):
            change.describe(core)


def test_every_projects_rules_are_known_after_a_restart_and_a_preview_is_not(core, start_core, agent, user_home):
    Agent(core, make_project(user_home / "blog", {"AGENTS.md": NO_DEPLOY}), "session-2").bash("ls")
    agent.bash("ls")
    core.admin.apply_clicked(AddRule(text=NO_RELEASE))
    assert core.rules.preview("Never run `make clean`.").enforced
    assert sorted(rule.text for rule in start_core().rules.everywhere()) == [
        *("Ask before pushing.", NO_DEPLOY, NO_RELEASE, "Use MongoDB on port 27027.")
    ]
