import pytest

from tests.support.agent import Agent
from tests.support.projects import make_project
from tests.support.rules import listed, refuses, rule_named
from tractatus_core import events
from tractatus_core.deliberation.changes import Answer
from tractatus_core.pauses import Pause, Resume
from tractatus_core.rules.changes import RetireRule, SettleConflict
from tractatus_core.setting_changes import ChangeSetting
from tractatus_core.verdicts import Outcome

LASTING = "From now on, use Redis on port 7000."
BRIEF = "For this session, use Redis on port 7000."
DEFAULT_PORT = "redis-cli -p 6379 ping"
OLD, NEW = "Use MongoDB on port 27027.", "From now on, use MongoDB on port 28000."


@pytest.fixture
def other(core, project):
    return Agent(core, project, "session-2")


def options(core):
    (question,) = core.referrals.desk.open_questions()
    offered = (option for option in question.deliberation.options if option.change)
    return {option.change["resolution"]: Answer(question_id=question.id, option=option.id) for option in offered}


def test_the_person_is_told_at_once_and_can_undo(core, agent, project):
    told = agent.prompt(f"Fix the login page. {LASTING}").to_person
    rule = rule_named(core, project, LASTING)
    assert f"tractatus rules retire {rule.id}" in told
    assert "in chat" in agent.bash(DEFAULT_PORT).reason
    core.admin.apply_clicked(RetireRule(rule_id=rule.id))
    assert not refuses(agent, DEFAULT_PORT)


def test_a_rule_leaves_its_session_only_once_a_person_is_known_to_have_written_it(start_core, agent, other, user_home):
    agent.prompt(LASTING)
    assert refuses(agent, DEFAULT_PORT)
    assert not refuses(other, DEFAULT_PORT)
    agent.bash("ls")
    other.core = start_core()
    assert refuses(other, DEFAULT_PORT)
    assert not refuses(Agent(other.core, make_project(user_home / "blog"), "session-3"), DEFAULT_PORT)


def test_with_no_word_from_the_transcript_it_stays_in_its_session(agent, other):
    agent.send(events.PromptSubmitted, LASTING)
    agent.bash("ls")
    agent.send(events.TurnEnded)
    agent.prompt("Go on.")
    agent.bash("ls")
    assert refuses(agent, DEFAULT_PORT)
    assert not refuses(other, DEFAULT_PORT)


def test_a_prompt_that_the_agent_scheduled_leaves_no_rule(core, agent, project):
    agent.prompt(LASTING, origin="scheduled")
    assert LASTING not in listed(core, project)
    assert "dropped" in agent.bash(DEFAULT_PORT).to_person
    assert not refuses(agent, DEFAULT_PORT)


def test_a_scheduled_prompt_cannot_remove_a_rule_by_repeating_it(agent):
    agent.prompt(BRIEF)
    agent.bash("ls")
    agent.prompt(BRIEF, origin="scheduled")
    agent.bash("ls")
    assert refuses(agent, DEFAULT_PORT)


def test_a_session_rule_survives_a_restart_and_a_resume_but_not_the_session(start_core, agent, other, project):
    agent.prompt(BRIEF)
    agent.bash("ls")
    core = agent.core = other.core = start_core()
    assert BRIEF in listed(core, project)
    assert not refuses(other, DEFAULT_PORT)
    agent.send(events.SessionEnded)
    assert BRIEF not in listed(core, project)
    assert BRIEF in agent.send(events.SessionStarted, "resume").to_agent


def test_what_is_already_a_rule_is_not_captured_again(agent):
    agent.prompt(LASTING)
    agent.bash("ls")
    assert agent.prompt(LASTING).to_person == ""


def test_a_contradiction_asks_and_weakens_nothing_meanwhile(core, agent, project):
    verdict = agent.prompt(NEW)
    assert (verdict.outcome, OLD in verdict.to_person, OLD in verdict.to_agent) == (Outcome.PASS, True, True)
    assert set(options(core)) == {"keep", "replace", "exception"}
    agent.bash("ls")
    assert OLD in listed(core, project)
    assert NEW not in listed(core, project)


@pytest.mark.parametrize(
    ("resolution", "here", "elsewhere"),
    [("keep", 27027, 27027), ("replace", 28000, 28000), ("exception", 28000, 27027)],
)
def test_each_choice_leaves_one_port_in_each_session(core, agent, other, resolution, here, elsewhere):
    agent.prompt(NEW)
    core.admin.apply_clicked(options(core)[resolution])
    for session, port in ((agent, here), (other, elsewhere)):
        told = session.send(events.SubagentStarted).to_agent
        assert [pinned for pinned in (27027, 28000) if str(pinned) in told] == [port]


def test_settling_from_the_command_line_withdraws_the_question(core, agent, project):
    agent.prompt(NEW)
    core.admin.apply_clicked(SettleConflict(rule_id=rule_named(core, project, NEW).id, resolution="keep"))
    assert core.referrals.desk.open_questions() == []


@pytest.mark.parametrize(("is_on", "outcome"), [(True, "refuse"), (False, "pass")])
def test_the_classifiers_switch_turns_capture_off(agent, core, is_on, outcome):
    core.admin.apply_clicked(ChangeSetting(name="sessions.services.classifier", value=is_on))
    agent.prompt("From now on, never run `make deploy`.")
    assert agent.bash("make deploy").outcome == outcome


def test_an_instruction_given_during_a_pause_holds_after_it(core, agent, project):
    core.admin.apply_clicked(Pause())
    assert "will enforce" in agent.prompt(LASTING).to_person
    assert agent.bash(DEFAULT_PORT).outcome is Outcome.PASS
    agent.send(events.SessionEnded)
    core.admin.apply_clicked(Resume())
    assert refuses(Agent(core, project, "session-2"), DEFAULT_PORT)
