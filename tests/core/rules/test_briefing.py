import pytest

from tests.support.projects import write_files
from tests.support.rules import NO_DEPLOY
from tractatus_core import events


@pytest.mark.parametrize(
    "event", [(events.SessionStarted,), (events.SessionStarted, "compact"), (events.SubagentStarted,)]
)
def test_the_agent_is_told_the_rules(agent, event):
    assert "- [checked] Use MongoDB on port 27027. (CLAUDE.md line 3)" in agent.send(*event).to_agent


def test_with_no_rules_nothing_is_said(agent, project):
    (project / "CLAUDE.md").unlink()
    assert agent.send(events.SessionStarted).to_agent == ""


def test_the_most_relevant_come_first_within_the_cap(agent, project):
    advice = "".join(f"- Always keep part {n} tidy 🧹🧹🧹.\n" for n in range(400))
    write_files(project, {"CLAUDE.md": f"{advice}- Always keep invoices readable.\n- {NO_DEPLOY}\n"})
    agent.prompt("For this session, never run `make clean`.")
    agent.prompt("Fix the invoices page.")
    told = agent.send(events.SubagentStarted).to_agent
    lines = told.split("\n")
    assert [word in line for word, line in zip(("clean", "deploy", "invoices"), lines[1:], strict=False)] == [True] * 3
    assert "more did not fit" in lines[-1]
    assert 8_800 < len(told.encode("utf-16-le")) / 2 <= 9_000
