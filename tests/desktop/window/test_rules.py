import pytest

from tests.support.transcripts import bash, write_past_session
from tests.support.window import control, pick, rows, text_of, until
from tractatus_core.deliberation.changes import Answer
from tractatus_core.deliberation.option import FOR_NOW
from tractatus_core.rules.changes import AddRule
from tractatus_core.verdicts import Outcome
from tractatus_desktop.window.rule_editor import RuleEditor
from tractatus_desktop.window.rules import RulesView

PORT_RULE = "Use MongoDB on port 27027."
WRONG_PORT = "mongosh --port 27017"


@pytest.fixture
def view(go_to, agent):
    agent.bash(WRONG_PORT)
    return go_to(RulesView)


def test_rules_show_their_source_and_hits_and_can_be_filtered(qtbot, view):
    assert rows(view.rules) == [(PORT_RULE, "Enforced"), ("Ask before pushing.", "Enforced")]
    assert view.rules.rows.items[0].note == "shop  ·  CLAUDE.md line 3  ·  1 hit"
    qtbot.keyClicks(view.words, "push")
    until(lambda: rows(view.rules) == [("Ask before pushing.", "Enforced")])


def test_a_new_rule_shows_what_it_stops_and_would_have_stopped(qtbot, view, agent, core, user_home, project):
    write_past_session(user_home, "one", [bash("make deploy"), bash("ls")], cwd=project, at=core.basics.clock.now())
    control(view, "New rule…").click()
    editor = view.findChild(RuleEditor)
    qtbot.keyClicks(editor.text, "Never run `make deploy`.")
    until(lambda: "1 of 2 calls would have been stopped" in editor.past.text())
    assert "✗ run `make deploy`" in text_of(editor)
    assert agent.bash("make deploy").outcome is Outcome.PASS

    editor.save.click()

    until(lambda: rows(view.rules)[0] == ("Never run `make deploy`.", "Enforced"))
    assert agent.bash("make deploy").outcome is Outcome.REFUSE


def test_a_rule_is_scoped_and_given_an_end(qtbot, view, agent):
    control(view, "Edit…").click()
    editor = view.findChild(RuleEditor)
    qtbot.keyClicks(editor.paths, "src/")
    pick(editor.expiry, "In a week")
    editor.save.click()
    until(lambda: "It applies only to src/." in text_of(view) and "It ends on" in text_of(view))
    outcomes = [agent.write(path, "mongodb://localhost:27017").outcome for path in ("src/db.js", "tools/db.js")]
    assert outcomes == [Outcome.REFUSE, Outcome.PASS]


def test_a_retirement_can_be_undone(view, agent):
    control(view, "Retire").click()
    until(lambda: (PORT_RULE, "Retired") in rows(view.rules))
    assert agent.bash(f"{WRONG_PORT} one").outcome is Outcome.PASS
    control(view, "Restore").click()
    until(lambda: (PORT_RULE, "Enforced") in rows(view.rules))
    assert agent.bash(f"{WRONG_PORT} two").outcome is Outcome.REFUSE


def test_an_exception_sits_beside_its_rule_until_it_is_revoked(view, agent, core):
    question = agent.bash(WRONG_PORT).question
    core.admin.apply_clicked(Answer(question_id=question.id, option=FOR_NOW, reason="The old server"))
    view.refresh()
    until(lambda: "Exception, until" in text_of(view))
    control(view, "Revoke").click()
    until(lambda: not core.referrals.precedents.in_force())


def test_review_merges_a_duplicate(view, core, project):
    core.admin.apply_clicked(AddRule(text="Ask me before pushing.", project=str(project)))
    pick(view.standing, "Review")
    control(view, "Merge").click()
    until(lambda: rows(view.rules) == [])
    assert len(core.rules.in_force(str(project))) == 2
