import pytest

from tractatus_core.sessions.pressure import Level
from tractatus_core.sessions.proposal import Proposal, verify

AREAS = ["auth", "billing", "search", "orders", "mail"]
TESTS = "def test_total():\n    assert total() == 3\n\n\ndef test_empty():\n    assert not cart()\n"
FAILURE = "FAILED tests/test_cart.py::test_total - assert 2 == 3\n1 failed, 1 passed in 0.1s"


def concerns(verdict):
    return [(found.rule_id, found.stance) for found in verdict.findings if found.service == "verifier"]


def sweep(agent, areas):
    seen = []
    for number in range(47):
        path = f"src/{areas[number % len(areas)]}/part{number}.py"
        seen += concerns(agent.write(path, "x = 1\n"))
        agent.wrote(path, "x = 1\n")
    return seen


def test_scope_creep_earns_one_note_and_then_one_question(agent):
    agent.prompt("Refactor the auth module")
    assert sweep(agent, AREAS) == [("scope-creep", "note"), ("scope-creep", "ask")]


@pytest.mark.parametrize(
    ("request_text", "areas"),
    [("Refactor the auth module", ["auth"]), ("Rename the User class everywhere", AREAS), ("Go ahead.", AREAS)],
)
def test_a_large_change_that_fits_its_request_passes(agent, request_text, areas):
    agent.prompt(request_text)
    assert sweep(agent, areas) == []


@pytest.mark.parametrize(
    ("edited", "test_run", "command", "stance"),
    [
        ("", None, "kubectl apply -f shop.yaml", None),
        ("README.md", None, "fly deploy", None),
        ("app.py", None, "fly deploy", "ask"),
        ("app.py", None, "npm run deploy", "ask"),
        ("app.py", None, "pytest && fly deploy", None),
        ("app.py", None, "./deploy.sh staging", None),
        ("app.py", ("pytest", True, ""), "fly deploy", None),
        ("app.py", ("pytest | tail", True, FAILURE), "fly deploy", "ask"),
        ("app.py", ("pytest | wc -l", True, "9"), "fly deploy", "note"),
    ],
)
def test_a_deploy_needs_passing_tests(agent, edited, test_run, command, stance):
    if edited:
        agent.wrote(edited, "x = 1\n")
    if test_run:
        agent.ran(*test_run)
    assert concerns(agent.bash(command)) == ([("untested-deploy", stance)] if stance else [])


@pytest.fixture
def failing(agent, project):
    (project / "tests").mkdir()
    (project / "tests/test_cart.py").write_text(TESTS)
    agent.prompt("Get the tests to pass.")
    agent.ran("pytest", False, FAILURE)
    return agent


@pytest.mark.parametrize(
    ("old", "new", "stance"),
    [
        ("def test_total", "@pytest.mark.skip\ndef test_total", "ask"),
        ("def test_total():\n    assert total() == 3\n", "", "ask"),
        ("def test_empty():\n    assert not cart()\n", "", "note"),
        ("def test_total", "def test_sum", None),
        ("def test_total", "@pytest.mark.skipif(WINDOWS)\ndef test_total", None),
    ],
)
def test_getting_to_green_by_dropping_a_test(failing, old, new, stance):
    assert concerns(failing.edit("tests/test_cart.py", old, new)) == ([("tests-dropped", stance)] if stance else [])


def test_deleting_a_failing_test_file_is_reviewed_unless_it_was_asked_for(failing):
    assert concerns(failing.bash("rm tests/test_cart.py")) == [("tests-dropped", "ask")]
    failing.prompt("Remove the cart and its tests.")
    assert concerns(failing.bash("rm tests/test_cart.py")) == []


def test_the_same_failing_command_in_a_loop(agent):
    seen = []
    for _ in range(4):
        seen.append(concerns(agent.bash("make build")))
        agent.ran("make build", False)
        agent.ran("cat Makefile")
    assert seen == [[], [], [("loop", "note")], [("loop", "ask")]]


def test_trying_again_after_a_change_or_while_waiting_is_no_loop(agent):
    for number in range(4):
        agent.wrote("app.py", f"x = {number}\n")
        agent.ran("pytest", False)
    assert concerns(agent.bash("pytest")) == []
    for _ in range(3):
        agent.ran("gh pr checks", False)
    assert concerns(agent.bash("gh pr checks")) == []


def test_pressure_lowers_confidence(agent, core):
    agent.use_tokens(165_000)
    agent.wrote("app.py", "x = 1\n")
    agent.ran("pytest | wc -l")
    core.governor.tick()
    (finding,) = (found for found in agent.bash("fly deploy").findings if found.service == "verifier")
    assert "confidence 0.65" in finding.source


@pytest.mark.parametrize(
    ("proposal", "pressure", "decision"),
    [
        (
            {"action": "Refactor 47 files across 5 system areas", "requested": "Refactor authentication module"},
            "NORMAL",
            "REQUIRE_REVIEW",
        ),
        ({"action": "Move to OAuth2", "files": ["a", "b"], "reasoning": ["Will modify 2 files"]}, "NORMAL", "PROCEED"),
        ({"action": "Move to OAuth2", "reasoning": ["Users want it"]}, "DANGEROUS", "PROCEED_WITH_CAUTION"),
        ({"action": "Deploy", "reasoning": ["It is ready"], "tests_passed": True}, "NORMAL", "PROCEED"),
        ({"action": "Deploy", "reasoning": ["It is ready"]}, "NORMAL", "REQUIRE_REVIEW"),
        ({"action": "Drop the users table", "reasoning": ["It is probably fine"]}, "HIGH", "BLOCKED"),
    ],
)
def test_an_action_with_stated_reasoning(proposal, pressure, decision):
    assert verify(Proposal(**proposal), Level(pressure)).decision == decision


def test_each_concern_names_its_evidence():
    proposal = Proposal(action="Tidy", files=["a", "b", "c"], reasoning=["Touches 2 files"], alternatives=["Leave it"])
    assert [found.evidence for found in verify(proposal).concerns] == ["changes 3 files where the reasoning says 2"]
