import pytest

from tractatus_core.rules.actions import validate_action
from tractatus_core.rules.checks.pinned import PinnedPort
from tractatus_core.rules.rule import Rule

RULE = Rule(
    id="a", text="Use MongoDB on port 27027.", source="a test", checks=(PinnedPort(service="mongodb", port=27027),)
)


@pytest.mark.parametrize(
    ("parameters", "status", "conflict"),
    [
        ({"port": 27017}, "REJECTED", "training_pattern_override"),
        ({"port": 27999}, "REJECTED", "parameter_conflict"),
        ({"port": "27027"}, "APPROVED", ""),
        ({"port": 6379}, "APPROVED", ""),
    ],
)
def test_an_action_is_held_against_a_pinned_port(parameters, status, conflict):
    found = validate_action({"type": "db_connect", "parameters": parameters}, [RULE])
    assert (found.status, found.conflict_type, found.instruction_violated) == (status, conflict, conflict and RULE.text)


def test_a_hedged_rule_only_warns():
    found = validate_action(
        {"type": "db_connect", "parameters": {"port": 27017}}, [RULE.model_copy(update={"hedged": True})]
    )
    assert found.status == "WARNING"
