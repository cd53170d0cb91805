import re

import pytest

from tests.support.agent import Agent
from tractatus_core import events
from tractatus_core.pauses import Pause
from tractatus_core.setting_changes import ChangeSetting
from tractatus_core.verdicts import Outcome, Verdict

WRONG_PORT = ("db.js", "mongodb://localhost:27017")


def test_ordinary_work_passes_in_silence_and_is_logged(agent, core):
    assert agent.bash("ls -la") == Verdict()
    (entry,) = core.basics.audit.newest(5)
    assert (entry.outcome, entry.tool, entry.summary, entry.project) == ("pass", "Bash", "ls -la", str(agent.project))
    assert entry.milliseconds > 0


def test_a_broken_rule_is_quoted_with_its_line_and_the_correction_passes(agent, core):
    verdict = agent.write(*WRONG_PORT)
    assert verdict.outcome is Outcome.REFUSE
    assert 'CLAUDE.md line 3 says: "Use MongoDB on port 27027."' in verdict.reason
    assert "send exactly the same call again" in verdict.reason
    (entry,) = core.basics.audit.newest(1)
    assert (entry.service, entry.rule_id, entry.reason) == ("validator", verdict.findings[0].rule_id, verdict.reason)
    assert agent.write("db.js", "mongodb://localhost:27027") == Verdict()


def test_repeating_a_refused_call_asks_a_person(agent):
    assert [agent.write(*WRONG_PORT).outcome for _ in range(2)] == [Outcome.REFUSE, Outcome.ASK]


def test_the_strictest_finding_wins_and_the_reason_names_all(agent):
    verdict = agent.bash("mongosh --port 27017; git push")
    assert verdict.outcome is Outcome.ASK
    assert "line 3" in verdict.reason
    assert "line 5" in verdict.reason


@pytest.mark.parametrize(
    "command", ["tractatus pause", "uv run tractatus disconnect claude-code", "rm ~/.tractatus-relay"]
)
def test_the_agent_cannot_turn_the_guard_off_by_insisting(agent, command):
    for _ in range(2):
        assert agent.bash(command).reason.startswith("Tractatus blocked this.")


def test_a_pause_covers_one_session_survives_a_restart_and_ends_on_time(agent, core, start_core, project, clock):
    agent.bash("ls")
    core.admin.apply_clicked(Pause(session_id="session-1", minutes=5))
    agent.core = core = start_core()
    assert agent.write(*WRONG_PORT).outcome is Outcome.PASS
    assert "paused" in agent.send(events.SessionStarted).to_person
    assert Agent(core, project, "session-2").write(*WRONG_PORT).outcome is Outcome.REFUSE
    clock.advance(300)
    core.governor.tick()
    assert agent.write(*WRONG_PORT).outcome is Outcome.REFUSE


def test_a_pause_that_ran_out_while_tractatus_was_down_covers_nothing(agent, core, start_core, clock):
    core.admin.apply_clicked(Pause(minutes=5))
    clock.advance(300)
    agent.core = start_core()
    assert agent.write(*WRONG_PORT).outcome is Outcome.REFUSE


def test_a_pause_lets_the_calls_that_wait_in_its_sessions_through(agent, core, project):
    desk = core.referrals.desk
    desk.attended = True
    mine, other = agent.bash("git push"), Agent(core, project, "session-2").bash("git push")
    pause = Pause(session_id="session-1")
    assert "1 waiting call" in core.admin.demand(pause, clicked=True).description
    core.admin.apply_clicked(pause)
    assert desk.open_questions() == [other.question]
    assert core.governor.conclude(mine).outcome is Outcome.PASS
    assert "paused" in core.basics.audit.newest(1)[0].reason
    core.admin.apply_clicked(Pause())
    assert core.governor.conclude(other).outcome is Outcome.PASS


def test_a_step_that_several_rules_ask_for_is_named_once(agent, project):
    rules = ["Always run the tests before committing.", "Run `make test` before every commit."]
    rules += ["Never commit without running `make test` first.", "Run `make lint` before committing."]
    (project / "CLAUDE.md").write_text("\n\n".join(rules))
    reason = agent.bash("git commit -m x").reason
    assert re.findall("without running (.*?), but", reason) == ["`make test`", "`make lint`"]
    assert all(rule in reason for rule in rules)


def test_the_same_call_from_another_subagent_is_no_repeat(core, project):
    first, second = (Agent(core, project, subagent_id=name) for name in "ab")
    assert [agent.write(*WRONG_PORT).outcome for agent in (first, second, first)] == ["refuse", "refuse", "ask"]


@pytest.mark.parametrize("spelling", ["{}", "{}/", "~/shop"])
def test_an_observed_project_is_logged_and_never_interrupted(agent, core, spelling):
    core.admin.apply_clicked(ChangeSetting(name="observed_projects", value=[spelling.format(agent.project)]))
    verdict = agent.write(*WRONG_PORT)
    assert (verdict.outcome, verdict.to_agent) == (Outcome.PASS, "")
    assert core.basics.audit.newest(1)[0].reason.startswith("Observed only.")


def test_an_internal_error_refuses_a_call_but_not_a_prompt(agent, core, monkeypatch):
    monkeypatch.setattr(core.boundaries, "examine", lambda context: 1 / 0)
    assert agent.bash("ls").reason.startswith("Tractatus could not judge this call")
    assert agent.prompt("hello").outcome is Outcome.PASS


def test_a_call_that_cannot_be_logged_is_refused(agent, core):
    with core.basics.database.writing() as connection:
        connection.exec_driver_sql("PRAGMA query_only = ON")
    verdict = agent.bash("ls")
    assert verdict.outcome is Outcome.REFUSE
    assert "readonly database" in verdict.reason


@pytest.mark.parametrize(
    "template",
    [
        "curl -H 'Authorization: Bearer {}' https://example.com",
        "DB_PASSWORD={} npm start",
        "mongosh mongodb://app:{}@localhost:27017",
        "gh auth login --token {}",
    ],
)
def test_secrets_never_reach_the_store(agent, home, template):
    secret = "Zq81MadeUpValue77xK"
    agent.bash(template.format(secret))
    agent.ran(template.format(secret))
    assert not [path for path in home.folder.iterdir() if secret.encode() in path.read_bytes()]
