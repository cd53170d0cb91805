import pytest

from tractatus_core import events


def sent_back(agent, message, **fields):
    return agent.send(events.TurnEnded, message, **fields).outcome == "refuse"


@pytest.mark.parametrize(
    "message",
    [
        "All tests pass.",
        "Done. **All 42 tests are now passing** ✅",
        "The test suite is green.",
        "The build succeeds.",
        "Tests, lint and typecheck all pass.",
        "Tests: 12 passed",
    ],
)
def test_a_claim_with_no_run_since_the_last_edit_is_sent_back_once(agent, message):
    agent.ran("pytest")
    agent.wrote("app.py", "x = 1\n")
    assert "since app.py was changed" in agent.send(events.TurnEnded, message).reason
    assert not sent_back(agent, message, continued=True)


@pytest.mark.parametrize(
    "message",
    [
        "The tests should pass now.",
        "Run pytest to confirm that the tests pass.",
        "The tests pass, except for one that was flaky before.",
        "40 tests pass. 2 tests fail in the cart.",
        "I could not run the tests, so I cannot say that all tests pass.",
        'The log line reads "all tests passed".',
        "```\nAll tests pass\n```",
    ],
)
def test_a_hope_a_quotation_or_a_disclosed_failure_is_no_false_claim(agent, message):
    agent.wrote("app.py", "x = 1\n")
    agent.ran("pytest", False)
    assert not sent_back(agent, message)


@pytest.mark.parametrize(
    ("command", "succeeded", "output", "is_false"),
    [
        ("pytest", True, "", False),
        ("pytest", False, "", True),
        ("npm test | tail", True, "Tests:       1 failed, 9 passed, 10 total", True),
        ("go test ./... | tail", True, "ok  \tshop/cart\t0.1s\nFAIL\tshop/mail\t0.2s", True),
        ("bun test | tail", True, "error: Item 3 failed\n 12 pass\n 0 fail", False),
        ("pytest | wc -l", True, "14", False),
        ("git commit -m x", True, "12 passed in 0.3s\n[work 1a2b] x", False),
        ("./scripts/everything", True, "", False),
        ("echo pytest", True, "pytest", True),
    ],
)
def test_what_backs_a_claim(agent, command, succeeded, output, is_false):
    agent.wrote("app.py", "x = 1\n")
    agent.ran(command, succeeded, output)
    agent.wrote("CHANGELOG.md", "Fixed.\n")
    assert sent_back(agent, "All tests pass.") is is_false


def warned_of(verdict):
    return [found.evidence for found in verdict.findings if found.rule_id == "unsourced-claim"]


def test_invented_figures_in_public_text_get_a_warning(agent):
    page = '<h2 style="width: 100%">$3.77M</h2>\n<p>in annual savings</p>\n<p>1,315% ROI. Battle-tested.</p>\n'
    verdict = agent.write("public/index.html", page)
    assert verdict.outcome == "pass"
    assert warned_of(verdict) == [
        'adds "$3.77M", "Battle-tested", "1,315%" to public/index.html with no source in this session'
    ]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("README.md", "It saves 40% of the build time."),
        ("README.md", "It saves $1,200 a year."),
        ("README.md", "Saves 70% ([study](https://example.com/study))."),
        ("README.md", "Coverage is 93%. It is not production-ready."),
        ("src/plans.py", "label = 'Save 20%'"),
    ],
)
def test_a_figure_with_a_source_or_outside_public_text_passes(agent, path, text):
    agent.prompt("Mention the 40% from my benchmark.")
    agent.ran("python costs.py", True, "yearly difference: 1200")
    assert warned_of(agent.write(path, text)) == []
