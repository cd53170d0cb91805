import pytest

from tests.support.projects import write_files
from tractatus_core import events
from tractatus_core.sessions.history import Result


def pressure(core):
    core.governor.tick()
    (view,) = core.sessions.views()
    return view.pressure


def test_pressure_follows_the_transcript_between_calls(agent, core):
    agent.send(events.SessionStarted)
    assert pressure(core).level == "NORMAL"
    agent.use_tokens(160_000)
    assert (pressure(core).tokens, pressure(core).level.rank >= 3) == (160_000, True)
    agent.record({"type": "system", "subtype": "compact_boundary", "compactMetadata": {"postTokens": 3_000}})
    assert (pressure(core).tokens, pressure(core).level) == (3_000, "NORMAL")


def test_a_half_written_row_is_read_once_it_is_whole(agent, core):
    agent.send(events.SessionStarted)
    agent.transcript.write_text('[]\nnot json\n{"type": "assistant", "message": {"usage": {"input_tokens": 12')
    assert pressure(core).tokens == 0
    with agent.transcript.open("a") as file:
        file.write("34}}}\n")
    assert pressure(core).tokens == 1234


def test_a_session_is_live_until_it_ends(agent, core):
    agent.bash("ls")
    assert [(view.id, view.branch) for view in core.sessions.views()] == [("session-1", "work")]
    agent.send(events.SessionEnded)
    assert core.sessions.views() == []


@pytest.mark.parametrize(
    ("command", "succeeded", "output", "result"),
    [
        ("pytest", True, "", Result.PASSED),
        ("pytest", False, "", Result.FAILED),
        ("pytest | tail", True, "", Result.UNKNOWN),
        ("pytest | tail", True, "2 failed, 3 passed", Result.FAILED),
        ("pytest | tail", True, "3 passed", Result.PASSED),
        ("pytest && make", False, "", Result.UNKNOWN),
    ],
)
def test_how_a_run_ended_is_remembered_across_a_restart(agent, start_core, command, succeeded, output, result):
    agent.ran(command, succeeded, output)
    (_, ran), *_ = start_core().sessions.session_of(agent.caller).history.ran
    assert (ran.run.program, ran.result) == ("pytest", result)


@pytest.mark.parametrize(("origin", "outcome"), [("human", "pass"), ("scheduled", "ask")])
def test_what_the_prompt_asked_for_is_known_after_a_restart(agent, project, start_core, origin, outcome):
    write_files(project, {"CLAUDE.md": "Never run `git push` unless I ask."})
    agent.prompt("Tidy the README.")
    agent.prompt("Now git push.", origin)
    assert agent.bash("git push").outcome == outcome
    agent.core = start_core()
    assert agent.bash("git push").outcome == outcome
