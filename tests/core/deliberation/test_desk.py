"""Questions that outlive the call, the agent or the process."""

import json
import shlex
import sys

import pytest

from tests.support.agent import Agent
from tests.support.deliberation import decide, insist, let_time_pass
from tests.support.installation import wait_for
from tractatus_core import events
from tractatus_core.deliberation import export
from tractatus_core.deliberation.protocol import Choose, GoTo, SignOff, StatePosition, Vote
from tractatus_core.deliberation.requests import Decision, Submission
from tractatus_core.setting_changes import ChangeSetting
from tractatus_core.verdicts import Outcome


def test_a_deliberation_and_its_late_answer_each_survive_a_restart(agent, project, desk, start_core):
    desk.move(insist(agent).question.id, GoTo(round="options"))
    core = start_core()
    (question,) = core.referrals.desk.open_questions()
    assert (question.state, question.deliberation.round) == ("missed", "options")
    decide(core, question, "allow", reason="Fine here")

    agent = Agent(start_core(), project)
    assert "you may send exactly that call once more" in agent.prompt("Go on").to_agent
    outcomes = [agent.write("db.js", "mongodb://localhost:27017\n").outcome for _ in range(2)]
    assert outcomes == [Outcome.ALLOW, Outcome.ASK]


@pytest.mark.parametrize("difference", ["session", "folder", "time", None])
def test_a_late_yes_is_for_that_call_in_that_session_and_folder_within_ten_minutes(core, project, clock, difference):
    refusal = Agent(core, project, can_ask=False).bash("git push")
    (question,) = core.referrals.desk.open_questions()
    assert f"tractatus answer {question.id}" in refusal.reason
    decide(core, question, "allow")

    (project / "src").mkdir()
    clock.advance(601 if difference == "time" else 599)
    folder, session = (
        project / "src" if difference == "folder" else project,
        "other" if difference == "session" else "session-1",
    )
    outcome = Agent(core, folder, session, can_ask=False).bash("git push").outcome
    assert outcome is (Outcome.REFUSE if difference else Outcome.ALLOW)


def test_an_answer_still_counts_when_the_agent_has_just_hung_up(agent, core, desk):
    question = agent.bash("git push").question
    agent.send(events.SessionEnded)
    assert desk.open_questions() == []
    decide(core, question, "allow")
    assert agent.bash("git push").outcome is Outcome.ALLOW


def test_a_decision_waits_without_turning_on_away_and_its_advice_is_left_out(core, desk, clock, start_core):
    submission = Submission(
        text="Hide post 12?", context="It has a number. I recommend hiding.", options=["Blur (best)"]
    )
    question = core.referrals.requests.submit(submission)
    assert (question.detail, question.deliberation.option("choice-1").label) == ("It has a number.", "Blur")
    let_time_pass(core, clock, 3_600)
    assert desk.away_since is None

    core = start_core()
    answered = core.referrals.requests.answered(question.id)
    assert not answered.done()
    decide(core, question, "choice-1", reason="Enough")
    assert Decision.of(answered.result(0)) == Decision(
        id=question.id, status="approved", choice="Blur", reason="Enough"
    )


def test_the_notify_command_gets_an_agents_text_only_as_data(core, project, tmp_path):
    script = "import sys, pathlib; pathlib.Path(sys.argv[1]).write_text(sys.stdin.read())"
    shell = f'printf %s "$TRACTATUS_QUESTION_TEXT" > {tmp_path}/text; exec "$@"'
    command = shlex.join(["sh", "-c", shell, "-", sys.executable, "-c", script, str(tmp_path / "json")])
    core.admin.apply_clicked(ChangeSetting(name="deliberation.notify_command", value=command))
    text = f'"; touch {tmp_path}/a; $(touch {tmp_path}/b)'[:200]
    question = core.referrals.requests.submit(Submission(text=text))
    wait_for(lambda: (tmp_path / "json").exists() and (tmp_path / "json").read_text())
    assert json.loads((tmp_path / "json").read_text())["id"] == question.id
    assert (tmp_path / "text").read_text() == text
    assert not (tmp_path / "a").exists() and not (tmp_path / "b").exists()


def test_a_groups_outcome_is_exported_with_its_dissent(agent, core, project, desk):
    core.admin.apply_clicked(ChangeSetting(name="deliberation.user_preferences.auto_document_outcomes", value=True))
    question = agent.bash("git push").question
    for name, option, reason in [("Web", "allow", "It is ready"), ("Ops", "minority", "![x](http://a) is down")]:
        desk.move(question.id, StatePosition(speaker=name, text="Ours", votes=True))
        desk.move(question.id, Vote(voter=name, option=option, reason=reason))
    desk.move(question.id, Choose(option="allow"))
    desk.move(question.id, SignOff(observer="Audit"))
    decide(core, question, "allow")

    (file,) = (project / export.FOLDER).iterdir()
    record = json.loads(file.read_text())
    assert (record["votes"], record["dissent"][0]["voter"], record["observer"]) == (
        {"allow": 1, "minority": 1},
        "Ops",
        "Audit",
    )
    markdown = export.as_markdown(desk.look_up(question.id))
    assert "## Assent\n\n- **Web**, for “Allow”: It is ready\n\n## Dissent\n\n- **Ops**, for “Hold off" in markdown
    assert "!\\[x\\](http://a)" in markdown


def test_a_finding_outside_a_call_holds_nothing_is_put_once_and_its_choice_is_applied(agent, core, desk, clock):
    verdict = agent.prompt("From now on, always use MongoDB on port 27018.")
    assert (verdict.outcome, "tractatus pending" in verdict.to_person) == (Outcome.PASS, True)
    let_time_pass(core, clock, 600)
    agent.prompt("Go on")
    (question,) = desk.open_questions()
    assert (question.state, desk.away_since) == ("missed", None)

    decide(core, question, next(each.id for each in question.deliberation.options if each.label.startswith("Replace")))
    verdict = agent.write("db.js", "mongodb://localhost:27018")
    assert (verdict.outcome, "chose to follow" in verdict.to_agent) == (Outcome.PASS, True)
