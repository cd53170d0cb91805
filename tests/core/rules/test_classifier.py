import pytest

from tractatus_core.rules.classifier import classify


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("Always use camelCase for JavaScript variables", "OPERATIONAL MEDIUM PROJECT REQUIRED"),
        ("Always use MongoDB on port 27027", "SYSTEM HIGH PROJECT MANDATORY"),
        ("Application port 9000", "SYSTEM HIGH PROJECT MANDATORY"),
        ("Project isolation", "STRATEGIC HIGH PERMANENT MANDATORY"),
        ("World-class quality", "STRATEGIC HIGH PERMANENT MANDATORY"),
        ("Human approval required", "STRATEGIC HIGH PERMANENT MANDATORY"),
        ("Use ContextPressureMonitor", "OPERATIONAL HIGH PROJECT MANDATORY"),
        ("Active Tractatus governance", "OPERATIONAL HIGH PROJECT MANDATORY"),
        ("Never force-push.", "OPERATIONAL HIGH PROJECT MANDATORY"),
        ("Prefer small functions.", "OPERATIONAL LOW PROJECT OPTIONAL"),
        ("Skip the slow tests for now.", "TACTICAL LOW TASK OPTIONAL"),
        ("Don't push today.", "TACTICAL MEDIUM SESSION REQUIRED"),
        ("No new features this sprint.", "OPERATIONAL MEDIUM PHASE REQUIRED"),
        ("Explore other layouts.", "STOCHASTIC VARIABLE PROJECT NONE"),
    ],
)
def test_labels(text, labels):
    found = classify(text)
    assert [found.quadrant, found.persistence, found.temporal_scope, found.verification_required] == labels.split()


def test_explicitness_rises_with_firm_and_exact_wording():
    assert classify("Always use camelCase for JavaScript variables").explicitness == 0.78
    assert classify("Use MongoDB on port 27017").explicitness > 0.8
    assert classify("Maybe use a queue").explicitness < 0.6
    assert classify("Never use tabs", "inferred").explicitness < classify("Never use tabs").explicitness


def test_pinned_values_become_parameters():
    assert classify("Check MongoDB at port 27027").parameters == {"port": "27027"}
    assert classify("Run Node 22 in us-west-2.").parameters == {"version": "22", "region": "us-west-2"}


@pytest.mark.parametrize(
    ("text", "level"),
    [
        ("Never commit secrets or passwords.", "PUBLIC"),
        ("Deploy through build.corp only.", "INTERNAL"),
        ("Send releases to dev@example.com.", "CONFIDENTIAL"),
        ("The signing key is kept in ~/keys/release.", "RESTRICTED"),
        ("Connect to postgres://app:k8Jq2mZx91@db/app", "SECRET"),
    ],
)
def test_security_follows_what_the_sentence_gives_away(text, level):
    assert classify(text).security_classification == level
