"""What the real agents sent and wrote, where the recordings are at hand."""

import json
from collections import Counter
from pathlib import Path

import pytest

from tractatus_core import events
from tractatus_core.sessions.transcript import Called, Compacted, Prompted, Returned, Usage
from tractatus_localapi.agents import ADAPTERS, adapter_of_transcript

RECORDINGS = Path(__file__).parents[4] / "shared" / "clients"
PROMPT = "Create the marker files. From now on, never edit the lock file."

pytestmark = pytest.mark.skipif(not RECORDINGS.is_dir(), reason="needs the recordings in ../shared/clients")


def event_in(name):
    return ADAPTERS[name.split("/")[0]].read((RECORDINGS / "payloads" / f"{name}.json").read_bytes())[1]


@pytest.mark.parametrize("agent", ADAPTERS)
def test_every_payload_is_read_and_none_is_stopped(api, project, agent):
    for path in (RECORDINGS / "payloads" / agent).glob("[A-Z]*.json"):
        body = path.read_text().replace("/home/user/project", str(project)).replace("never edit", "look at")
        name, event = ADAPTERS[agent].read(body.encode())
        assert (event is not None) == (name in ADAPTERS[agent].hooks()), path.name
        reply = api.post(f"/v1/hooks/{agent}", content=body).text
        assert "decision" not in reply.lower(), path.name
        assert "had a problem" not in reply, path.name


@pytest.mark.parametrize(
    ("name", "action"),
    [
        ("claude-code/PreSkillShellCommand", events.Shell("echo hello")),
        ("codex/PreToolUse.Bash", events.Shell("touch marker")),
        ("codex/PreToolUse.mcp__demo__echo", events.McpCall("demo", "echo", {"text": "hi"})),
        ("gemini/BeforeTool.mcp_demo_echo", events.McpCall("demo", "echo", {"text": "hi"})),
        ("gemini/BeforeTool.replace", events.EditFile("notes.txt", (events.Replacement("one", "two"),))),
        ("gemini/BeforeTool.read_file", events.ReadFile("notes.txt")),
    ],
)
def test_calls_become_actions(name, action):
    event = event_in(name)
    assert (type(event), event.action) == (events.ToolRequested, action)


@pytest.mark.parametrize(
    ("name", "succeeded"),
    [
        ("claude-code/PostToolUseFailure.Bash", False),
        ("codex/PostToolUse.Bash.failed", None),
        ("codex/PostToolUse.apply_patch", True),
        ("gemini/AfterTool.run_shell_command", True),
        ("gemini/AfterTool.run_shell_command.failed", False),
        ("gemini/AfterTool.read_file.failed", False),
    ],
)
def test_results_say_no_more_than_the_agent_does(name, succeeded):
    assert event_in(name).succeeded is succeeded


@pytest.mark.parametrize(
    ("name", "agent", "calls", "failures", "compactions", "most_tokens"),
    [
        ("claude-code", "claude-code", 6, 2, 1, 371_206),
        ("claude-code.subagent", "claude-code", 1, 0, 0, 10_706),
        ("codex", "codex", 8, 1, 1, 990_005),
        ("gemini", "gemini", 10, 2, 0, 900_000),
    ],
)
def test_transcripts_give_their_facts(name, agent, calls, failures, compactions, most_tokens):
    path = RECORDINGS / "transcripts" / f"{name}.jsonl"
    adapter = adapter_of_transcript(path)
    facts = [fact for line in path.read_text().splitlines() for fact in adapter.transcript_facts(json.loads(line))]
    counts = Counter(map(type, facts))

    assert adapter.name == agent
    assert (counts[Called], counts[Returned], counts[Compacted]) == (calls, calls, compactions)
    assert sum(isinstance(fact, Returned) and not fact.succeeded for fact in facts) == failures
    assert max(fact.tokens for fact in facts if isinstance(fact, Usage)) == most_tokens
    typed = [fact.text for fact in facts if isinstance(fact, Prompted) and fact.by_person]
    assert (PROMPT in typed) if name == agent else not typed


@pytest.mark.parametrize("name", ["claude-code/PostToolUse", "codex/PostToolUse"])
def test_an_mcp_tools_output_is_passed_on(name):
    assert event_in(f"{name}.mcp__demo__echo").output == "echoed"
