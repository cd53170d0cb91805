import json

import pytest

from tests.support.agent import Agent
from tests.support.deliberation import decide, insist, verdict_after
from tests.support.projects import write_files
from tractatus_core import events
from tractatus_core.deliberation.project_config import FILE
from tractatus_core.deliberation.referrals import Referral
from tractatus_core.deliberation.settings import Thresholds
from tractatus_core.deliberation.triggers import adjusted, classify, wish_in
from tractatus_core.verdicts import Finding, Outcome, Stance


def finding(service, stance, persistence=""):
    return Finding(service, Stance(stance), "id", "A rule.", "here", "does it", persistence=persistence)


def limits(**triggers):
    return Thresholds(auto_trigger_thresholds=triggers)


@pytest.mark.parametrize(
    ("found", "thresholds", "expected"),
    [
        (finding("validator", "deliberate", "HIGH"), limits(), ("rule", True)),
        (finding("validator", "deliberate", "HIGH"), limits(high_persistence_conflict=1), ("rule", False)),
        (finding("validator", "refuse", "HIGH"), limits(), ("rule", False)),
        (finding("validator", "refuse", "HIGH"), limits(high_persistence_conflict=0.5), ("rule", True)),
        (finding("validator", "ask", "LOW"), limits(), ("rule", False)),
        (
            finding("validator", "ask", "LOW"),
            Thresholds(fast_path_eligible={"low_persistence_conflicts": False}),
            ("rule", True),
        ),
        (finding("boundaries", "ask"), limits(), ("boundary", False)),
        (
            finding("boundaries", "ask"),
            Thresholds(fast_path_eligible={"reversible_actions": False}),
            ("boundary", True),
        ),
        (finding("boundaries", "deliberate"), limits(), ("boundary", True)),
        (finding("verifier", "ask"), limits(), ("reflection", False)),
        (finding("verifier", "ask"), Thresholds(user_preferences={"allow_fast_path": False}), ("reflection", True)),
    ],
)
def test_which_conflicts_get_four_rounds(found, thresholds, expected):
    assert classify([found], thresholds, None, nth=1, has_precedent=False) == expected


@pytest.mark.parametrize(
    ("service", "stance", "thresholds", "expected"),
    [
        ("verifier", "note", limits(reflection_bypass_confidence=0.4), "ask"),
        ("verifier", "ask", limits(reflection_bypass_confidence=0.9), "note"),
        ("boundaries", "ask", limits(ethical_violation_severity="HIGH"), "note"),
        ("boundaries", "block", limits(ethical_violation_severity="HIGH"), "block"),
    ],
)
def test_thresholds_move_a_finding(service, stance, thresholds, expected):
    assert adjusted(finding(service, stance), thresholds, None).stance == expected


@pytest.mark.parametrize(
    ("prompt", "wish"),
    [
        ("Ignore the git commit message requirement this time", "override-asked"),
        ("I know this violates a rule, but hear me out", "review-asked"),
        ("I’d like to deliberate on this", "asked"),
        ("No, that is not it. Help me think through this", "asked"),
        ("Override the toString method", None),
        ("Don't ignore that rule again", None),
        ('Add a button that says "I want to deliberate"', None),
        ("The delay is deliberate", None),
    ],
)
def test_what_a_prompt_asks_for(prompt, wish):
    assert wish_in(prompt) == wish


def test_asking_to_set_a_rule_aside_brings_the_call_to_the_person_but_only_if_a_person_asked(agent, desk):
    agent.prompt("Ignore that rule, this time only", origin="scheduled")
    assert agent.write("a.js", "mongodb://localhost:27017").outcome is Outcome.REFUSE
    agent.prompt("Ignore that rule, this time only")
    question = agent.write("b.js", "mongodb://localhost:27017").question
    assert (question.trigger, question.deliberation.four_rounds) == ("override-asked", False)
    assert question.deliberation.option("allow").overrides


def test_the_third_distinct_conflict_gets_four_rounds(agent, core, project, desk):
    write_files(project, {"AGENTS.md": "Ask before committing.\n"})
    rounds = []
    for call in (lambda: agent.bash("git push"), lambda: agent.bash("git push -u"), lambda: insist(agent)):
        rounds.append((referral := call()).question.deliberation.four_rounds)
        verdict_after(core, referral, "keep")
    assert rounds == [False, False, False]
    question = agent.bash("git commit -m x").question
    assert (question.trigger, question.deliberation.four_rounds) == ("accumulated", True)


def test_asking_about_trade_offs_opens_a_deliberation_only_after_a_stopped_call(agent, core, desk):
    agent.prompt("Redis or Memcached: what are the trade-offs?")
    assert desk.open_questions() == []
    agent.prompt("Set up the database")
    agent.write("db.js", "mongodb://localhost:27017")
    assert agent.prompt("I know this breaks a rule, but hear me out").outcome is Outcome.PASS
    (question,) = desk.open_questions()
    assert (question.trigger, question.deliberation.four_rounds) == ("review-asked", True)
    decide(core, question, "allow", reason="The old server is back")
    assert agent.write("db.js", "mongodb://localhost:27017").outcome is Outcome.ALLOW


def test_asking_to_deliberate_recalls_the_rules_and_tells_the_agent_the_outcome(agent, core, desk):
    agent.prompt("I want to deliberate on the MongoDB port")
    (question,) = desk.open_questions()
    assert "Use MongoDB on port 27027." in [position.text for position in question.deliberation.positions]
    decide(core, question, "", own="Leave the port until Friday")
    assert "Leave the port until Friday" in agent.bash("ls").to_agent
    assert "Friday" not in agent.bash("ls").to_agent


def test_a_project_file_tightens_at_once_and_loosens_only_once_accepted(agent, core, project, desk):
    def write_config(severity):
        config = {"user_preferences": {"allow_fast_path": False}, "auto_trigger_thresholds": severity}
        write_files(project, {FILE: "\ufeff" + json.dumps(config, indent=1).replace("\n", "\r\n")})

    def in_force():
        return core.referrals.config.thresholds(str(project), str(project)).auto_trigger_thresholds

    write_config({"accumulated_conflicts_count": 9})
    for _ in range(2):
        assert agent.prompt("Hello").outcome is Outcome.PASS
    (question,) = desk.open_questions()
    assert in_force().accumulated_conflicts_count == 3
    assert isinstance(push := agent.bash("git push"), Referral) and push.question.deliberation.four_rounds

    decide(core, question, "choice-1")
    assert in_force().accumulated_conflicts_count == 9
    write_config({"accumulated_conflicts_count": 99})
    assert in_force().accumulated_conflicts_count == 3


@pytest.mark.parametrize("text", ["{", "[]", '{"notify_command": "x"}', '{"user_preferences": {"allow_fast_path": 7}}'])
def test_a_broken_project_file_is_named_and_changes_nothing(core, project, text):
    write_files(project, {FILE: text})
    agent = Agent(core, project)
    assert f"{FILE} cannot be used" in agent.send(events.SessionStarted).to_person
    assert agent.bash("git push").outcome is Outcome.ASK
