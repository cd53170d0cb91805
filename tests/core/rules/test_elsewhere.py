import pytest

from tests.support.projects import git, make_project, write_files
from tests.support.rules import verdict_of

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
