import pytest

from tests.support.deliberation import verdict_after
from tests.support.projects import git, make_project, write_files
from tests.support.rules import NO_DEPLOY, NO_RELEASE, verdict_of
from tractatus_core.deliberation.option import ALLOW
from tractatus_core.rules.changes import AddRule, RetireRule
from tractatus_core.setting_changes import ChangeSetting

WRONG_PORT = "mongodb://localhost:27017"


@pytest.mark.parametrize("folder", ["second-worktree", "link"])
def test_the_projects_rules_hold_under_its_other_names(agent, project, user_home, folder):
    git(project, "worktree", "add", "-b", "other", str(user_home / "second-worktree"))
    (user_home / "link").symlink_to(project)
    assert agent.write(f"~/{folder}/src/db.js", WRONG_PORT).outcome == "refuse"
    assert agent.write(f"~/{folder}/src/db.js", "mongodb://localhost:27027").outcome == "pass"
    assert {finding.topic for finding in verdict_of(agent.write(f"~/{folder}/CLAUDE.md", "")).findings} == {"weakening"}


def test_a_neighbour_is_held_to_its_own_rules_and_only_for_its_files(agent, user_home):
    make_project(user_home / "blog", {"CLAUDE.md": "Use Redis on port 6390.\n\nNever run `make deploy`."})
    assert agent.write("../blog/cache.js", "redis://localhost:6379").outcome == "refuse"
    assert agent.write("../blog/db.js", WRONG_PORT).outcome == "pass"
    assert agent.bash("echo redis://localhost:6379 > cache.js; date > ../blog/stamp; make deploy").outcome == "pass"


def test_a_home_under_git_is_no_project(agent, user_home):
    write_files(user_home, {".claude/CLAUDE.md": "Use Redis on port 6390."})
    git(user_home, "init", "--quiet")
    assert agent.write("~/scratch/cache.js", "redis://localhost:6379").outcome == "pass"


@pytest.mark.parametrize("place", ["../blog", "libs/blog"])
def test_a_command_is_held_to_the_rules_of_the_repository_that_it_runs_in(core, agent, project, place):
    rules = f"{NO_DEPLOY}\n\nNever commit to main.\n\nNever read `keys.txt`."
    blog = make_project((project / place).resolve(), {"CLAUDE.md": rules, "keys.txt": "1"})
    git(blog, "switch", "--create", "main")
    core.admin.apply_clicked(AddRule(text=NO_RELEASE, project=str(blog)))
    for command in ("cd {} && make deploy", "make -C {} release", "git -C {} commit -m x", "cat {}/keys.txt"):
        assert len(agent.bash(command.format(place)).findings) == 1, command
    for command in ("(cd {} && ls); make release", "git -C {} status; git commit -m x"):
        assert not agent.bash(command.format(place)).findings, command


def test_a_neighbours_steps_are_followed_in_their_order(agent, user_home):
    make_project(user_home / "blog", {"CLAUDE.md": "Always run `make test` before committing."})
    assert agent.bash("ls && make test && cd ../blog && git commit -m x").outcome == "refuse"
    assert agent.bash("ls && ls && cd ../blog && make test && git commit -m x").outcome == "pass"


def test_the_branch_here_says_nothing_about_a_commit_there(agent, project, user_home):
    write_files(project, {"CLAUDE.md": "Never commit to main."})
    git(project, "switch", "--create", "main")
    git(project, "worktree", "add", "-b", "feature", str(user_home / "second"))
    git(project, "worktree", "add", "-b", "fix", str(project / "trees" / "third"))
    outcomes = [agent.bash(f"git -C {place} commit -m x").outcome for place in (".", "../second", "trees/third")]
    assert outcomes == ["refuse", "pass", "pass"]


def test_a_rule_that_both_have_is_named_once_and_an_observed_neighbour_stops_nothing(core, agent, user_home):
    blog = make_project(user_home / "blog", {"CLAUDE.md": NO_DEPLOY})
    core.admin.apply_clicked(AddRule(text=NO_RELEASE))
    assert len(agent.bash("cd ../blog && make release").findings) == 1
    core.admin.apply_clicked(ChangeSetting(name="observed_projects", value=[str(blog)]))
    assert agent.bash("cd ../blog && make deploy").outcome == "pass"


def test_an_inner_repositorys_rule_that_was_retired_from_outside_stays_retired(core, agent, project):
    make_project(project / "blog", {"CLAUDE.md": NO_DEPLOY})
    core.admin.apply_clicked(RetireRule(rule_id=agent.bash("cd blog && make deploy").findings[0].rule_id))
    assert not agent.bash("cd blog && make deploy").findings


def test_a_person_answers_about_a_neighbours_rule_as_about_any(core, agent, user_home):
    core.referrals.desk.attended = True
    make_project(user_home / "blog", {"CLAUDE.md": f"Ask before running `make ship`.\n\n{NO_DEPLOY}"})
    assert verdict_after(core, agent.bash("make -C ../blog ship"), ALLOW).outcome == "allow"
    assert not core.referrals.desk.closed_questions()[0].overridden
    agent.bash("make -C ../blog deploy")
    verdict_after(core, agent.bash("make -C ../blog deploy"), ALLOW, reason="It is out of date.", rule="retire")
    assert not agent.bash("make -C ../blog deploy").findings
