import pytest

from tests.support.agent import Agent
from tests.support.projects import git
from tractatus_core.rules.changes import AddRule, RetireRule
from tractatus_core.verdicts import Outcome


@pytest.mark.parametrize(
    ("rule", "stopped", "passed"),
    [
        ("Use MongoDB on port 27027.", "echo 'mongodb://localhost:27017' > db.js", "grep -rn 27017 ."),
        ("Never run `npm run dev`.", "cd web && npm run dev &", "npm run develop"),
        ("Never edit `vendor/`.", "echo x >> vendor/a/b.js", "cat vendor/a/b.js > copy.js"),
    ],
)
def test_a_rule_stops_its_violation_and_passes_a_near_miss(agent, project, rule, stopped, passed):
    (project / "CLAUDE.md").write_text(rule)
    assert agent.bash(stopped).outcome is Outcome.REFUSE
    assert agent.bash(passed).outcome is Outcome.PASS


def test_removing_a_violation_passes(agent, project):
    (project / "db.js").write_text("mongodb://localhost:27017\n")
    assert agent.bash("sed -i s/27017/27027/ db.js").outcome is Outcome.PASS


def test_an_added_rule_holds_in_every_worktree_until_it_is_retired(core, start_core, project, user_home):
    git(project, "worktree", "add", "--quiet", user_home / "second")
    added = core.admin.apply_clicked(AddRule(text="Never run `make deploy`.", project=str(project))).after
    agent = Agent(start_core(), user_home / "second")
    assert agent.bash("make deploy").outcome is Outcome.REFUSE
    agent.core.admin.apply_clicked(RetireRule(rule_id=added["id"]))
    assert agent.bash("make deploy").outcome is Outcome.PASS
