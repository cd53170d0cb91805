from dataclasses import replace

import pytest

from tests.support.agent import Agent
from tests.support.deliberation import (
    INLINE,
    WITH_NONCE,
    decide,
    forbid_inline_scripts,
    insist,
    let_time_pass,
    verdict_after,
)
from tests.support.projects import make_project
from tractatus_core.deliberation.changes import RevokePrecedent
from tractatus_core.deliberation.referrals import Referral
from tractatus_core.errors import BadInput
from tractatus_core.verdicts import Outcome, Stance

DAY = 86_400
pytestmark = pytest.mark.usefixtures("desk")


def test_an_alternative_goes_back_as_an_instruction_and_is_offered_the_next_time(agent, core):
    verdict = verdict_after(core, insist(agent), "port-from-config")
    assert verdict.outcome is Outcome.REFUSE
    assert "Do this instead: Take the port from" in verdict.reason
    assert core.referrals.precedents.in_force() == []
    assert insist(agent, "other.js").question.deliberation.offered == ("port-from-config",)


@pytest.mark.parametrize(("reach", "elsewhere"), [("session", False), ("project", True)])
def test_a_precedent_covers_the_same_matter_within_its_reach(agent, core, project, user_home, reach, elsewhere):
    verdict_after(core, agent.bash("git push origin work"), "allow", reach=reach)
    assert agent.bash("git status && git push origin work").outcome is Outcome.PASS
    for other in ("git push origin main", "git push origin work; git push -f origin main", "git push origin $B"):
        assert isinstance(agent.bash(other), Referral)
    assert isinstance(Agent(core, project, "second").bash("git push origin work"), Referral) is not elsewhere
    assert isinstance(Agent(core, make_project(user_home / "blog"), "third").bash("git push origin work"), Referral)


def test_a_precedent_survives_a_restart_until_it_is_revoked(agent, core, project, start_core):
    verdict_after(core, agent.bash("git push"), "allow", reach="project")
    agent = Agent(core := start_core(), project)
    assert agent.bash("git push").outcome is Outcome.PASS
    (precedent,) = core.referrals.precedents.in_force()
    core.admin.apply_clicked(RevokePrecedent(precedent_id=precedent.id))
    assert agent.bash("git push").outcome is Outcome.ASK


def test_no_precedent_lifts_a_block(agent, core):
    referral = agent.bash("git push")
    verdict_after(core, referral, "allow", reach="project")
    (found,) = referral.question.findings
    sifted = core.referrals.sift(referral.context, [found, replace(found, stance=Stance.BLOCK)])
    assert [each.stance for each in sifted] == [Stance.NOTE, Stance.BLOCK]


def test_a_remembered_no_spares_the_person(agent, core):
    verdict_after(core, agent.bash("git push"), "keep", reach="session")
    agent.prompt("Go on")
    assert [agent.bash("git push").outcome for _ in range(3)] == [Outcome.REFUSE] * 3


def test_a_remembered_instruction_is_given_once_before_a_person_is_asked_again(agent, core):
    verdict_after(core, agent.bash("git push"), "stay-local", reach="session")
    agent.prompt("Go on")
    assert "Leave the commits on the local branch" in agent.bash("git push").reason
    assert isinstance(agent.bash("git push"), Referral)


def test_a_way_that_the_check_would_stop_passes_once_and_only_if_it_is_followed(agent, core, project):
    forbid_inline_scripts(core, project)
    agent.write("form.html", INLINE)
    verdict_after(core, agent.write("form.html", INLINE), "nonce")
    assert agent.write("form.html", WITH_NONCE + INLINE).outcome is Outcome.REFUSE
    assert agent.write("form.html", WITH_NONCE).outcome is Outcome.PASS
    assert agent.write("other.html", WITH_NONCE).outcome is Outcome.REFUSE


@pytest.mark.parametrize(("choice", "lasts"), [("choice-1", False), ("choice-2", True)])
def test_an_exception_expires_and_its_follow_up_comes_due(agent, core, project, clock, desk, choice, lasts):
    verdict_after(core, insist(agent), "for-now", reason="The new server comes on Monday")
    let_time_pass(core, clock, 6 * DAY)
    assert agent.write("db.js", "mongodb://localhost:27017/shop\n").outcome is Outcome.PASS
    assert agent.write("other.js", "mongodb://localhost:27017\n").outcome is Outcome.REFUSE
    assert core.referrals.precedents.follow_ups(due=True) == []

    for _ in range(2):
        let_time_pass(core, clock, DAY)
    assert agent.write("db.js", "mongodb://localhost:27017/a\n").outcome is Outcome.REFUSE
    (follow_up,) = desk.open_questions()
    decide(core, follow_up, choice)
    verdict = Agent(core, project, "next").write("db.js", "mongodb://localhost:27017/b\n")
    assert (verdict.outcome is Outcome.PASS, "back in line" in verdict.to_agent) == (lasts, not lasts)
    assert core.referrals.precedents.follow_ups(due=True) == desk.open_questions() == []


def test_a_full_override_needs_a_reason_records_the_remainder_and_can_retire_the_rule(agent, core):
    referral = insist(agent)
    with pytest.raises(BadInput, match="needs a reason"):
        decide(core, referral.question, "allow")
    assert verdict_after(core, referral, "allow", reason="We moved", rule="retire").outcome is Outcome.ALLOW
    assert agent.write("other.js", "mongodb://localhost:27017").outcome is Outcome.PASS
    (past,) = core.referrals.outcomes.past()
    assert (past.overridden, past.reason, past.remainder) == (True, "We moved", "Given up: one agreed configuration.")


def test_an_override_can_lower_the_rule(agent, core):
    referral = insist(agent)
    before = core.rules.find(referral.question.rule_id).persistence
    verdict_after(core, referral, "allow", reason="Less firm now", rule="lower")
    assert (before, core.rules.find(referral.question.rule_id).persistence) in [("HIGH", "MEDIUM"), ("MEDIUM", "LOW")]


def test_repeated_overrides_and_clicking_through_are_pointed_out(agent, core):
    seen = []
    for number in range(6):
        referral = insist(agent, f"{number}.js")
        seen.append(" ".join(referral.question.deliberation.observations))
        verdict_after(core, referral, "allow", reason="Again")
    assert ["overridden this" in text for text in seen] == [False] * 3 + [True] * 3
    assert ["within 3 seconds" in text for text in seen] == [False] * 5 + [True]
