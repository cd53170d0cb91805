import pytest

from tests.support.agent import Agent
from tests.support.projects import git
from tractatus_core import events
from tractatus_core.deliberation.changes import Answer
from tractatus_core.sessions.changes import HandOff
from tractatus_core.verdicts import Verdict


def strain(agent):
    """Brings the session to DANGEROUS."""
    agent.prompt("Move the cart to the new price service.")
    todos = [{"content": f"Port step {number}", "status": "pending"} for number in range(12)]
    call = {"type": "tool_use", "id": "plan", "name": "TodoWrite", "input": {"todos": todos}}
    for number in range(200):
        agent.record({"type": "assistant", "message": {"id": str(number), "content": [call]}})
        result = {"type": "tool_result", "tool_use_id": str(number), "is_error": True}
        agent.record({"type": "user", "message": {"content": [result]}})
    agent.use_tokens(160_000)
    agent.core.governor.tick()


def offer_to(core, project, session_id):
    told = Agent(core, project, session_id).send(events.SessionStarted).to_agent
    return told[told.index("# Handoff") :] if "# Handoff" in told else ""


def test_a_handoff_holds_the_record_and_goes_to_one_next_session(agent, core, project, start_core):
    strain(agent)
    agent.wrote("cart.py", "total = 1\n")
    agent.write("db.js", "mongodb://localhost:27017")
    agent.ran("pytest", False, "FAILED test_cart.py::test_total")
    core.governor.tick()

    core = start_core()
    git(project, "switch", "--quiet", "-c", "elsewhere")
    assert offer_to(core, project, "on-another-branch") == ""
    git(project, "switch", "--quiet", "work")
    offer = offer_to(core, project, "next")
    for part in ("new price service", "Port step 0", "test_total", "- cart.py", "Refused: Write db.js", "port 27027"):
        assert part in offer
    assert offer_to(core, project, "after-that") == ""


@pytest.mark.parametrize("is_asked_for", [False, True])
def test_critical_writes_one_silently_and_compaction_withdraws_it_unless_asked_for(agent, core, is_asked_for):
    agent.prompt("Tidy up.")
    agent.use_tokens(165_000)
    core.governor.tick()
    verdict = agent.bash("ls")
    assert (verdict.outcome, verdict.to_agent, verdict.to_person) == ("pass", "", "")
    assert core.watch.handoffs.of("session-1").goal == "Tidy up."
    if is_asked_for:
        core.admin.apply_clicked(HandOff(session_id="session-1"))
    agent.record({"type": "system", "subtype": "compact_boundary"})
    core.governor.tick()
    assert bool(core.watch.handoffs.of("session-1")) is is_asked_for


@pytest.mark.parametrize(("label", "outcome"), [("Hand off", "refuse"), ("Go on", "pass")])
def test_dangerous_asks_once(agent, core, label, outcome):
    core.referrals.desk.attended = True
    strain(agent)
    assert core.governor.check(events.ToolRequested(agent.caller, "Bash", events.Shell("ls"))).findings == ()
    referral = agent.bash("ls")
    option = next(option for option in referral.question.deliberation.options if option.label.startswith(label))
    core.admin.apply_clicked(Answer(question_id=referral.question.id, option=option.id))

    verdict = core.governor.conclude(referral)
    hands_off = outcome == "refuse"
    assert (verdict.outcome, bool(core.watch.handoffs.to_show)) == (outcome, hands_off)
    assert ("end your turn" in verdict.reason) is hands_off
    assert agent.bash("pwd").outcome == "pass"


def test_with_nobody_to_ask_dangerous_only_warns_once(agent):
    strain(agent)
    first, second = agent.bash("ls"), agent.bash("ls")
    assert (first.outcome, second.to_person) == ("pass", "")
    assert "DANGEROUS" in first.to_person


def test_dangerous_is_not_raised_again_after_a_restart(agent, start_core):
    strain(agent)
    assert "DANGEROUS" in agent.bash("ls").to_person
    agent.core = core = start_core()
    core.referrals.desk.attended = True
    assert agent.bash("ls") == Verdict()
    core.governor.tick()
    assert core.sessions.views()[0].pressure.level == "DANGEROUS"
    assert agent.bash("pwd") == Verdict()


def test_a_handoff_holds_no_secret(agent, core):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    agent.prompt(f"Use {token} to fetch the releases.")
    assert token not in core.watch.hand_off("session-1").text
