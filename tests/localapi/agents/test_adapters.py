import os

import pytest

from tests.support.installation import tool_call
from tractatus_core import events
from tractatus_core.errors import BadInput
from tractatus_core.sessions.transcript import Compacted, Padded, Prompted
from tractatus_core.verdicts import Outcome, Verdict
from tractatus_localapi.agents import ADAPTERS, adapter_of_transcript
from tractatus_localapi.agents.codex.adapter import Codex
from tractatus_localapi.agents.gemini.adapter import Gemini

CLAUDE = ADAPTERS["claude-code"]
PATCH = "*** Begin Patch\n*** Add File: a\n+x\n*** End Patch"


def call(adapter, tool, **arguments):
    return adapter.event({**tool_call("/p", tool, **arguments), "hook_event_name": adapter.gate_event})


def test_the_hook_entries_never_change():
    relay = 'r="$HOME/.tractatus-relay"; if [ -e "$r" ]; then exec "$r" codex'
    hooks = Codex().hooks()
    gate = {"type": "command", "command": f"{relay} PreToolUse gate; fi", "timeout": 1000, "onFailure": "block"}
    assert hooks["PreToolUse"] == gate
    assert hooks["Stop"] == {"type": "command", "command": f"{relay} Stop report; fi", "timeout": 30}
    assert hooks["SessionStart"]["command"] == (
        f"""{relay} SessionStart report; else echo '{{"systemMessage": """
        """"Tractatus is not installed here, so this session is not guarded."}'; fi"""
    )


@pytest.mark.parametrize(
    ("outcome", "decision"),
    [(Outcome.PASS, None), (Outcome.ALLOW, None), (Outcome.ASK, "deny"), (Outcome.REFUSE, "deny")],
)
def test_codex_is_only_ever_denied_and_always_with_a_reason(outcome, decision):
    output = Codex().reply("PreToolUse", Verdict(outcome)).get("hookSpecificOutput", {})
    assert output.get("permissionDecision") == decision
    assert bool(output.get("permissionDecisionReason")) == bool(decision)


@pytest.mark.parametrize(
    ("outcome", "second_patch", "judged"),
    [(Outcome.ALLOW, PATCH, False), (Outcome.PASS, PATCH, True), (Outcome.ALLOW, PATCH.replace("+x", "+y"), True)],
)
def test_a_patch_is_skipped_only_if_a_person_just_approved_the_command_around_it(outcome, second_patch, judged):
    codex = Codex()
    codex.reply("PreToolUse", Verdict(outcome), call(codex, "Bash", command=f"apply_patch <<'E'\n{PATCH}\nE"))
    second = {**tool_call("/p", "apply_patch", command=second_patch), "parent_tool_use_id": "1"}
    assert (codex.event(second) is not None) == judged
    assert codex.event(second).action == events.Patch(second_patch)


def test_gemini_gets_a_note_after_the_call_or_with_its_refusal():
    gemini = Gemini()
    before = call(gemini, "run_shell_command", command="ls")
    after = events.ToolFinished(before.caller, before.tool, before.action)

    assert gemini.reply("BeforeTool", Verdict(to_agent="Note."), before) == {}
    assert gemini.reply("AfterTool", Verdict(), after)["hookSpecificOutput"]["additionalContext"] == "Note."
    assert gemini.reply("AfterTool", Verdict(), after) == {}
    refusal = gemini.reply("BeforeTool", Verdict(Outcome.REFUSE, "No.", to_agent="Note."), before)
    assert refusal == {"decision": "deny", "reason": "No.\n\nNote."}


def test_every_agents_to_do_list_has_one_shape():
    wanted = events.OtherTool({"todos": [{"id": "1", "text": "Plan", "status": "pending"}], "whole": True})
    assert call(CLAUDE, "TodoWrite", todos=[{"content": "Plan", "status": "pending"}]).action == wanted
    assert call(Codex(), "update_plan", plan=[{"step": "Plan", "status": "pending"}]).action == wanted
    assert call(Gemini(), "write_todos", todos=[{"description": "Plan", "status": "pending"}]).action == wanted


@pytest.mark.parametrize("mark", [{"cursor_version": "2"}, {"timestamp": "2027-01-01"}])
def test_other_agents_that_load_claude_codes_settings_are_not_locked_out(mark):
    assert CLAUDE.event({"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": {}, **mark}) is None


def test_an_interrupt_ends_the_turn_and_cannot_be_refused():
    event = CLAUDE.event({"hook_event_name": "Interrupt", "cwd": "/p"})
    assert event == events.TurnEnded(event.caller, "", continued=True)
    assert CLAUDE.reply("Interrupt", Verdict(Outcome.REFUSE, "No.", to_agent="Note.")) == {}


def test_a_subagent_has_its_own_transcript():
    event = CLAUDE.event({**tool_call("/p", "Glob"), "transcript_path": "/t/s.jsonl", "agent_id": "a1"})
    assert event.caller.transcript == "/t/s/subagents/agent-a1.jsonl"


@pytest.mark.parametrize(
    ("content", "marks", "facts"),
    [
        ("Fix it", {}, [Prompted("", "Fix it", True)]),
        ([{"type": "image"}, {"type": "text", "text": "Fix it"}], {}, [Prompted("", "Fix it", True)]),
        ("Fix it", {"turnOrigin": "scheduled", "promptId": "p"}, [Prompted("p", "Fix it", False)]),
        ("Fix it", {"isSidechain": True, "agentId": "a"}, [Prompted("", "Fix it", False)]),
        ("<task-notification>", {}, [Prompted("", "<task-notification>", False)]),
        (
            "<command-message>fix</command-message><command-name>/fix</command-name><command-args>7</command-args>",
            {},
            [Prompted("", "/fix 7", True)],
        ),
        ("<command-name>/clear</command-name>", {}, [Padded(35)]),
        ("A skill's text", {"isMeta": True}, [Padded(14)]),
        ("The story so far", {"isCompactSummary": True}, []),
    ],
)
def test_who_wrote_a_prompt_in_claude_code(content, marks, facts):
    assert list(CLAUDE.transcript_facts({"type": "user", "message": {"content": content}, **marks})) == facts


def test_a_compaction_has_both_sizes():
    sizes = {"trigger": "manual", "preTokens": 900, "postTokens": 20}
    row = {"type": "system", "subtype": "compact_boundary", "compactMetadata": sizes}
    assert list(CLAUDE.transcript_facts(row)) == [Compacted(20, 900, automatic=False)]


def test_past_transcripts_come_newest_first(user_home):
    folder = user_home / ".claude" / "projects" / "shop"
    folder.mkdir(parents=True)
    for age, name in enumerate("bac"):
        (folder / f"{name}.jsonl").touch()
        os.utime(folder / f"{name}.jsonl", (0, 100 - age))
    assert [path.stem for path in CLAUDE.past_transcripts(user_home)] == list("bac")


def test_a_file_that_no_agent_wrote_is_named(tmp_path):
    (tmp_path / "notes.jsonl").write_text('[1]\n{"a": 1}\nwords\n')
    with pytest.raises(BadInput, match=r"notes\.jsonl is not the transcript"):
        adapter_of_transcript(tmp_path / "notes.jsonl")
