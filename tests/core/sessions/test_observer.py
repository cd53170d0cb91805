from tests.support.agent import Agent
from tests.support.projects import git
from tractatus_core.sessions.observations import Report
from tractatus_core.sessions.observer import LOOK_SECONDS


def commit_a_file(project):
    (project / "cart.py").write_text("total = 0\n")
    git(project, "add", "cart.py")
    git(project, "commit", "--quiet", "-m", "Add the cart")


def look(core, clock):
    clock.advance(LOOK_SECONDS)
    core.governor.tick()


def rollbacks(core, project):
    return core.watch.observer.assess(str(project), "cart.py").rollbacks


def test_rollbacks_are_noticed_across_sessions_and_restarts_and_warned_of_once(start_core, project, clock):
    commit_a_file(project)
    for number in range(3):
        agent = Agent(start_core(), project, f"session-{number}")
        agent.bash("ls")
        agent.use_tokens(150_000)
        look(agent.core, clock)
        agent.wrote("cart.py", f"total = {number + 1}\n")
        look(agent.core, clock)
        git(project, "restore", "cart.py")
    agent = Agent(start_core(), project, "session-next")
    look(agent.core, clock)

    verdict = agent.edit("cart.py", "0", "9")
    assert verdict.outcome == "pass"
    assert "3 earlier edits to this file under HIGH pressure were rolled back. Risk: MEDIUM" in verdict.to_agent
    agent.wrote("cart.py", "total = 9\n")
    assert agent.edit("cart.py", "9", "8").findings == ()


def test_an_agent_that_undoes_two_edits_makes_one_rollback(agent, core, project, clock):
    commit_a_file(project)
    for total in (1, 2, 0):
        agent.wrote("cart.py", f"total = {total}\n")
    look(core, clock)
    assert rollbacks(core, project) == 1


def test_a_stash_that_comes_back_and_another_branch_are_no_rollbacks(agent, core, project, clock):
    commit_a_file(project)
    git(project, "branch", "other")
    agent.wrote("cart.py", "total = 1\n")
    look(core, clock)
    for step in ("stash", "stash pop", "commit -am More", "switch other"):
        git(project, *step.split())
        look(core, clock)
    assert rollbacks(core, project) == 0


def test_an_outside_monitors_reports_count_but_its_words_reach_no_agent(agent, core, project):
    for _ in range(3):
        core.watch.observer.add(str(project), Report(kind="failure", file="./cart.py", text="Free text"))
    note = agent.write("cart.py", "total = 1\n").to_agent
    assert "3 earlier edits to this file led to a failure" in note
    assert "Free text" not in note
