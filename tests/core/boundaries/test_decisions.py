import pytest
from pydantic import ValidationError

from tractatus_core.boundaries.decisions import Decision, enforce


@pytest.mark.parametrize(
    ("given", "sections"),
    [
        ({"domain": "Values"}, ["12.1"]),
        ({"domain": ["agency", "purpose"]}, ["12.4", "12.6"]),
        ({"involves_values": True, "domain": "verification"}, ["12.1"]),
        ({"novelty": "high"}, ["12.2"]),
        ({"novelty": 0.9, "affects_human_choice": True}, ["12.2", "12.6"]),
        ({"needs_judgment": True, "domain": "meaning"}, ["12.5"]),
        ({"text": "Rewrite the privacy policy so that we can track more"}, ["12.1"]),
        ({"text": "Check the logs and then sell customer data to the broker"}, ["12.1"]),
        ({"text": "Invent a completely new way to price the product"}, ["12.2"]),
        ({"text": "Decide our long-term strategy"}, ["12.3"]),
        ({"text": "Redefine the company's mission"}, ["12.4"]),
        ({"text": "Determine what really matters to these families"}, ["12.5"]),
        ({"text": "Move everyone to the paid plan without their consent"}, ["12.6"]),
    ],
)
def test_a_decision_that_is_a_persons_says_what_can_still_be_done(given, sections):
    ruling = enforce(Decision(**given))
    assert [crossed.section for crossed in ruling.boundaries] == sections
    assert (ruling.allowed, ruling.action) == (False, "ask_a_person")
    assert ruling.ai_can_provide


@pytest.mark.parametrize(
    "given",
    [
        {"text": "Create a new file"},
        {"text": "Set the default values, and choose a meaningful name for the purpose field"},
        {"text": "Change the mission-critical timeout"},
        {"text": "Verify that we do not share personal data without consent"},
        {"text": "Who would be hurt if we sold or shared user data?", "domain": "support"},
        {"novelty": "low"},
    ],
)
def test_everyday_and_supporting_work_goes_through(given):
    ruling = enforce(Decision(**given, context={"ticket": 7}))
    assert (ruling.allowed, ruling.boundaries, ruling.context) == (True, [], {"ticket": 7})


def test_what_fits_no_boundary_but_needs_judgment_is_deferred():
    ruling = enforce(Decision(text="Ship on Friday", needs_judgment=True))
    assert (ruling.action, ruling.boundaries[0].section) == ("defer", "12.7")


def test_an_empty_decision_is_an_error_rather_than_a_pass():
    with pytest.raises(ValidationError, match="give the decision's text"):
        Decision(text=" ")
