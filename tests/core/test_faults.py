"""A clock that jumps, and more than the stated limits."""

from datetime import timedelta

import pytest

from tests.support.agent import Agent
from tests.support.deliberation import let_time_pass
from tests.support.projects import write_files
from tests.support.rules import NO_DEPLOY, refuses
from tractatus_core import events
from tractatus_core.deliberation.desk import MOST_WAITING
from tractatus_core.errors import NotAllowed
from tractatus_core.pauses import Pause
from tractatus_core.rules.sources.reader import LARGEST_FILE

JUMPS = pytest.mark.parametrize("jump", [timedelta(days=400), timedelta(days=-400)], ids=["forward", "back"])


@JUMPS
def test_a_question_keeps_its_real_time_when_the_clock_jumps(core, agent, clock, jump):
    core.referrals.desk.attended = True
    agent.bash("ls")
    referral = agent.bash("git push")
    clock.error = jump
    let_time_pass(core, clock, 119)
    assert not referral.settled.done()
    let_time_pass(core, clock, 2)
    assert core.governor.conclude(referral).outcome == "refuse"
    assert agent.bash("mongosh --port 27017").outcome == "refuse"
    assert [entry.summary for entry in core.basics.audit.newest(9)] == ["mongosh --port 27017", "git push", "ls"]
    assert core.basics.audit.verify().intact


@JUMPS
def test_a_change_token_keeps_its_real_time_when_the_clock_jumps(core, clock, jump):
    early, late = (core.admin.grant(Pause(), (), clicked=True) for _ in range(2))
    clock.error = jump
    core.admin.apply(Pause(), early)
    clock.advance(301)
    with pytest.raises(NotAllowed):
        core.admin.apply(Pause(), late)


@JUMPS
def test_a_timed_pause_does_not_outlast_its_time_when_the_clock_jumps(core, agent, clock, jump):
    core.admin.apply_clicked(Pause(minutes=5))
    clock.error = jump
    let_time_pass(core, clock, 301)
    assert agent.bash("mongosh --port 27017").outcome == "refuse"


def test_past_the_most_questions_a_call_is_refused_and_the_others_still_wait(core, agent, project):
    desk = core.referrals.desk
    desk.attended = True
    for number in range(MOST_WAITING):
        Agent(core, project, f"session-{number}").bash(f"git push origin b{number}")
    verdict = agent.bash("git push")
    assert (verdict.outcome, f"{MOST_WAITING} questions are already waiting" in verdict.reason) == ("refuse", True)
    assert len(desk.waiting()) == MOST_WAITING
    assert agent.bash("ls").outcome == "pass"
    desk.withdraw(desk.waiting()[0].id)
    assert agent.bash("git push").question in desk.waiting()


def test_an_oversized_instruction_file_is_named_and_the_others_hold(agent, project):
    write_files(project, {"AGENTS.md": "word " * LARGEST_FILE, "GEMINI.md": NO_DEPLOY})
    told = agent.send(events.SessionStarted).to_person
    assert ("AGENTS.md" in told, "limit of 1,000,000 bytes" in told) == (True, True)
    assert refuses(agent, "make deploy")
