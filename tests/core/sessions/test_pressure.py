import json
import os
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tractatus_core import events
from tractatus_core.sessions.meter import MOST_SAMPLES, Meter
from tractatus_core.sessions.pressure import Level, Load, measure
from tractatus_core.sessions.transcript import Called, Compacted, Follower, Padded, Prompted, Replied, Returned, Usage
from tractatus_core.sessions.windows import Window


def fed(*facts, agent="claude-code"):
    meter = Meter(agent)
    for fact in facts:
        meter.take(fact)
    meter.catch_up()
    return meter


def values(meter):
    return {factor.name: factor.value for factor in meter.pressure.factors}


def todos(*items, whole=True):
    listed = [dict(zip(("id", "text", "status"), item, strict=True)) for item in items]
    return Called(repr(items), "TodoWrite", events.OtherTool({"todos": listed, "whole": whole}))


@pytest.mark.parametrize(
    ("numbers", "level"),
    [
        ({"tokens": 10, "messages": 5}, "NORMAL"),
        ({"tokens": 60, "messages": 45, "tasks": 8, "errors": 3}, "ELEVATED"),
        ({"tokens": 84}, "NORMAL"),
        ({"tokens": 85}, "HIGH"),
        ({"tokens": 95}, "CRITICAL"),
        ({"tokens": 100, "messages": 200, "tasks": 12, "errors": 6}, "DANGEROUS"),
    ],
)
def test_levels(numbers, level):
    assert measure(Load(compacts_at=100, **numbers)).level == level


@given(st.fixed_dictionaries(dict.fromkeys(["tokens", "messages", "tasks", "errors"], st.integers(0, 220))))
def test_more_of_anything_never_lowers_the_score(numbers):
    score = measure(Load(compacts_at=200, **numbers)).score
    for name in numbers:
        assert score <= measure(Load(compacts_at=200, **{**numbers, name: numbers[name] + 3})).score <= 100


def test_a_level_does_not_flap_at_its_edge():
    edge = [Usage(tokens) for tokens in (141_000, 142_500, 141_000, 142_400, 140_000, 120_000)]
    assert [sample.level for sample in fed(*edge).samples] == ["ELEVATED", "HIGH", "HIGH", "HIGH", "HIGH", "NORMAL"]


def test_compaction_resets_tokens_and_length_but_not_tasks_or_errors():
    work = [Prompted("", "go", True), Usage(160_000), Replied("a"), Replied("a"), todos(("1", "x", "pending"))]
    work += [Returned("1", False), Returned("1", False)]
    assert values(fed(*work)) == {"tokens": 160_000, "messages": 2, "tasks": 1, "errors": 1, "instructions": 0}
    after = fed(*work, Compacted(9_000, 168_000))
    assert values(after) == {"tokens": 9_000, "messages": 0, "tasks": 1, "errors": 1, "instructions": 0}
    assert (after.pressure.assumed, after.samples[-1].compacted) == (False, True)


def test_a_context_that_shrinks_unannounced_counts_as_compacted():
    meter = fed(Usage(500_000), *(Replied(str(number)) for number in range(100)), Usage(50_000), agent="gemini")
    assert (values(meter)["messages"], meter.samples[-1].compacted) == (10, True)


def test_a_large_result_counts_before_the_agent_has_counted_it():
    assert fed(Usage(100_000), Returned("1", True, "x" * 32_000), Padded(8_000)).pressure.tokens == 110_000


def test_tasks_are_added_and_closed_one_at_a_time():
    changes = [("", "parse", ""), ("", "print", ""), ("1", "", "completed")]
    assert fed(*(todos(change, whole=False) for change in changes)).open_tasks == ["print"]


def test_a_long_history_is_thinned_and_keeps_its_compactions():
    samples = fed(Usage(9_000), Compacted(), *(Usage(10_000 + step) for step in range(2_000))).samples
    assert len(samples) <= MOST_SAMPLES
    assert sum(sample.compacted for sample in samples) == 1


@pytest.mark.parametrize(
    ("window", "reported", "expected"),
    [
        (Window(), 0, (167_000, True)),
        (Window(most_tokens=230_000), 0, (367_000, True)),
        (Window(), 1_000_000, (367_000, False)),
        (Window(window=800_000), 200_000, (167_000, False)),
        (Window(compacted_at=155_000), 200_000, (155_000, False)),
        (Window(compacted_at=180_000), 200_000, (167_000, False)),
        (Window("codex"), 258_400, (244_705, False)),
        (Window("gemini"), 0, (524_288, True)),
    ],
)
def test_where_an_agent_compacts(window, reported, expected):
    assert window.compaction_point(reported) == expected


@pytest.mark.parametrize(
    ("agent", "file", "text", "point"),
    [
        ("claude-code", ".claude/settings.json", '\ufeff{"autoCompactWindow": 133000}', 100_000),
        ("claude-code", ".claude/settings.json", '{"env": {"CLAUDE_CODE_AUTO_COMPACT_WINDOW": "633000"}}', 600_000),
        ("claude-code", ".claude/settings.json", '{"autoCompactWindow": "NaN", "env": []}', 167_000),
        ("claude-code", ".claude/settings.json", "{", 167_000),
        ("codex", ".codex/config.toml", "model_auto_compact_token_limit = 90_000", 90_000),
        ("gemini", ".gemini/settings.json", '{"model": {"compressionThreshold": 0.25}}', 262_144),
    ],
)
def test_the_agents_own_setting_moves_the_point(user_home, tmp_path, agent, file, text, point):
    (user_home / file).parent.mkdir()
    (user_home / file).write_text(text)
    assert Window(agent).configured(user_home, str(tmp_path)).compaction_point()[0] == point


def test_a_subagent_counts_separately(agent, core):
    agent.bash("ls")
    agent.use_tokens(20_000)
    agent.transcript = agent.transcript.with_name("subagent.jsonl")
    agent.caller = replace(agent.caller, subagent_id="helper", transcript=str(agent.transcript))
    agent.bash("ls")
    agent.use_tokens(150_000)
    core.governor.tick()
    (view,) = core.sessions.views()
    assert (view.pressure.level, [sub.pressure.level for sub in view.subagents]) == ("NORMAL", [Level.HIGH])


def usage_row(tokens):
    return json.dumps({"type": "assistant", "message": {"usage": {"input_tokens": tokens}}}) + "\n"


def cut_short(path):
    path.write_text(usage_row(7))


def replace_with_a_longer_one(path):
    path.write_text(usage_row(7) + '{"type": "something-new"}\n' * 50)


def grow_to_500_megabytes(path):
    os.truncate(path, 500_000_000)
    with path.open("a") as file:
        file.write("\n" + usage_row(7))


def turn_into_a_pipe(path):
    path.unlink()
    os.mkfifo(path)


@pytest.mark.parametrize(
    ("mishap", "tokens"),
    [
        (cut_short, 7),
        (replace_with_a_longer_one, 7),
        (grow_to_500_megabytes, 7),
        (os.unlink, 90_000),
        (turn_into_a_pipe, 90_000),
    ],
)
def test_no_mishap_with_the_transcript_costs_a_hook_its_answer(agent, core, mishap, tokens):
    agent.prompt("Tidy up.")
    agent.use_tokens(90_000)
    core.governor.tick()
    mishap(agent.transcript)
    core.governor.tick()
    assert agent.bash("ls").outcome == "pass"
    assert agent.write("db.js", "mongodb://localhost:27017").outcome == "refuse"
    assert core.sessions.views()[0].pressure.tokens == tokens


@given(st.lists(st.integers(1, 60), max_size=12))
def test_each_row_is_read_once_however_the_writes_are_split(tmp_path, sizes):
    path, rest = tmp_path / "split.jsonl", "".join(f'{{"n": {number}, "é": {{}}}}\r\n' for number in range(20)).encode()
    path.write_bytes(b"")
    follower, seen = Follower(str(path), lambda row: [Usage(row["n"])]), []
    for size in [*sizes, len(rest)]:
        with path.open("ab") as file:
            file.write(rest[:size])
        rest = rest[size:]
        replaced, facts = follower.read_on()
        seen += [fact.tokens for fact in facts]
        assert not replaced
    assert seen == list(range(20))
