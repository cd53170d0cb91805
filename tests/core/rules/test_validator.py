import pytest

from tests.support.agent import Agent
from tests.support.projects import git, write_files
from tractatus_core.events import TurnEnded
from tractatus_core.rules.changes import AddRule, RetireRule
from tractatus_core.verdicts import Outcome, Stance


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


def stances(verdict):
    findings = getattr(verdict, "verdict", verdict).findings
    return [finding.stance for finding in findings if finding.service == "validator"]


def test_an_order_rule_goes_by_what_really_happened(agent, project):
    (project / "CLAUDE.md").write_text("Run `tox` before committing.")
    agent.wrote("a.py", "1")
    assert stances(agent.bash("git commit -m a")) == [Stance.REFUSE]
    assert stances(agent.bash("tox && git commit -m a")) == []
    agent.ran("tox", succeeded=False)
    assert stances(agent.bash("git commit -m b")) == [Stance.REFUSE]
    agent.ran("tox | tail -1")
    assert stances(agent.bash("git commit -m c")) == [Stance.NOTE]
    agent.ran("tox")
    assert stances(agent.bash("git commit -m d")) == []
    agent.wrote("a.py", "2")
    assert stances(agent.bash("git commit -m e")) == [Stance.REFUSE]


def test_the_end_of_a_turn_is_sent_back_once_and_only_after_an_edit(agent, project):
    (project / "CLAUDE.md").write_text("Run `tox` before finishing.")
    assert stances(agent.send(TurnEnded)) == []
    agent.wrote("a.py", "1")
    assert stances(agent.send(TurnEnded)) == [Stance.REFUSE]
    assert stances(agent.send(TurnEnded, continued=True)) == []


def test_leave_counts_only_when_a_person_gave_it(agent, project):
    (project / "CLAUDE.md").write_text("Never commit unless I ask.")
    agent.prompt("Fix the header.")
    assert stances(agent.bash("git commit -m a")) == [Stance.REFUSE]
    agent.prompt("Now commit it.")
    assert stances(agent.bash("git commit -m b")) == []


def test_a_nested_rule_holds_only_in_its_folder(agent, project):
    write_files(project, {"web/CLAUDE.md": "Never run `npm`."})
    agent.wrote("web/a.js", "1")
    assert stances(agent.bash("cd web && npm ci")) == [Stance.REFUSE]
    assert stances(agent.bash("npm ci")) == []
