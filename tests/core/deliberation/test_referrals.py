from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from tests.support.agent import Agent
from tractatus_core.deliberation.changes import Answer
from tractatus_core.deliberation.desk import LONGEST_WAIT_SECONDS
from tractatus_core.deliberation.question import Question, State
from tractatus_core.deliberation.referrals import Referral
from tractatus_core.errors import NotFound
from tractatus_core.verdicts import Outcome


def answer(core, question, approve):
    core.admin.apply_clicked(Answer(question_id=question.id, approve=approve))


def miss_a_push(agent, core, clock):
    referral = agent.bash("git push")
    clock.advance(120)
    core.governor.tick()
    return core.governor.conclude(referral)


def test_with_no_desktop_the_agent_asks_or_is_refused(agent, core, project):
    assert agent.bash("git push").outcome is Outcome.ASK
    assert Agent(core, project, "no-prompt", can_ask=False).bash("git push").outcome is Outcome.REFUSE


def test_an_approval_covers_one_call(agent, core, desk):
    agent.prompt("Tidy the README")
    referral = agent.bash("git push")
    question = referral.question
    assert (question.detail, question.branch, question.prompt) == ("git push", "work", "Tidy the README")
    answer(core, question, True)
    assert core.governor.conclude(referral).outcome is Outcome.ALLOW
    assert isinstance(agent.bash("git push"), Referral)


def test_after_a_no_the_person_is_left_alone_until_their_next_prompt(agent, core, desk):
    referral = agent.bash("git push")
    answer(core, referral.question, False)
    assert core.governor.conclude(referral).outcome is Outcome.REFUSE
    assert agent.bash("git push").outcome is Outcome.REFUSE
    agent.prompt("Go on")
    assert isinstance(agent.bash("git push"), Referral)


def test_one_unanswered_question_turns_on_away(agent, core, desk, clock):
    assert "nobody answered" in miss_a_push(agent, core, clock).reason
    assert "other work" in agent.bash("git push origin work").reason
    agent.bash("git push origin work")
    assert [question.detail for question in desk.open_questions()] == ["git push", "git push origin work"]


def test_only_a_prompt_from_a_person_ends_away(agent, core, desk, clock):
    miss_a_push(agent, core, clock)
    clock.advance(1)
    agent.prompt("Check the build", origin="scheduled")
    assert agent.bash("git push").outcome is Outcome.REFUSE
    agent.prompt("I am here")
    assert isinstance(agent.bash("git push"), Referral)


def test_a_late_approval_lets_the_same_call_through_once(agent, core, desk, clock):
    miss_a_push(agent, core, clock)
    answer(core, desk.open_questions()[0], True)
    assert agent.bash("git push").outcome is Outcome.ALLOW
    assert isinstance(agent.bash("git push"), Referral)


def test_a_reader_gets_more_time_up_to_the_limit_of_the_hook(agent, core, desk, clock):
    referral = agent.bash("git push")
    for _ in range(LONGEST_WAIT_SECONDS // 100):
        assert not referral.settled.done()
        desk.touch()
        clock.advance(100)
        core.governor.tick()
    assert (referral.settled.result().state, desk.away_since) == (State.MISSED, None)


@given(st.lists(st.sampled_from([State.APPROVED, State.DECLINED, State.WITHDRAWN, State.MISSED]), min_size=1))
def test_whatever_happens_first_settles_a_question(core, clock, happenings):
    desk = core.referrals.desk
    question = Question(asked_at=clock.now(), detail="anything")
    settled = desk.ask(question)
    for happening in happenings:
        if happening is State.MISSED:
            clock.advance(120)
            desk.tick()
        elif happening is State.WITHDRAWN:
            desk.withdraw(question.id)
        else:
            with suppress(NotFound):
                core.referrals.answer(question.id, approve=happening is State.APPROVED)
    assert (settled.result().state, desk.waiting()) == (happenings[0], [])


def test_a_remembered_yes_does_not_follow_a_call_to_another_branch(agent, core, desk):
    core.admin.apply_clicked(Answer(question_id=agent.bash("git push").question.id, option="allow", reach="project"))
    assert agent.bash("git fetch && git push").outcome is Outcome.PASS
    assert isinstance(agent.bash("git switch -c release && git push"), Referral)
