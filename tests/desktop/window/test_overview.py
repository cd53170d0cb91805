from datetime import timedelta

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QComboBox, QLineEdit

from tests.support.installation import PROGRAM
from tests.support.transcripts import bash, write_past_session
from tests.support.window import control, rows, settle, shown, text_of, until
from tractatus_core.deliberation.changes import Answer
from tractatus_core.deliberation.option import FOR_NOW
from tractatus_desktop.window.home import OverviewView
from tractatus_desktop.window.replaying import ReplayView
from tractatus_localapi.agents import ADAPTERS
from tractatus_localapi.connection import Connection


def test_one_click_on_the_first_run_screen_connects_an_agent(go_to, home):
    view = go_to(OverviewView)
    assert "Make your standing instructions hold" in text_of(view)
    control(view, "Connect: Claude Code").click()
    until(lambda: "Connected." in text_of(view))
    assert "Make your standing instructions hold" not in text_of(view)
    assert home.relay_link.exists()


def test_connecting_from_a_terminal_shows_in_the_open_window(go_to, home):
    view = go_to(OverviewView)
    Connection(ADAPTERS["claude-code"], home).connect(PROGRAM)
    until(lambda: "Connected." in text_of(view))


def test_the_first_run_replay_offers_to_observe_a_rule_that_nobody_follows(go_to, desktop, core, user_home, project):
    for name in ("one", "two"):
        write_past_session(user_home, name, [bash("git push")] * 3, cwd=project, at=core.basics.clock.now())
    control(go_to(OverviewView), "See what it would have stopped in my last 30 days").click()
    view = go_to(ReplayView)
    until(lambda: rows(view.stops)[:2] == [("Ask before pushing.", "Not followed"), ("git push", "Stopped")])
    assert "6 of 6 calls would have been stopped" in view.headline.text()

    control(view, "Only log it").click()

    until(lambda: "none of 6 calls" in view.headline.text())


def test_a_waiting_question_opens_and_a_session_pauses(go_to, desktop, agent, core):
    view = go_to(OverviewView)
    referral = agent.bash("git push")
    control(view, "Open").click()
    assert desktop.popup.question.id == referral.question.id
    control(view, "Pause: Claude Code  ·  shop  ·  work").click()
    until(lambda: core.pauses.covers("session-1"))


def test_a_follow_up_comes_due_and_is_closed(go_to, agent, core, monkeypatch):
    agent.write("db.js", "mongodb://localhost:27017")
    referral = agent.write("db.js", "mongodb://localhost:27017")
    core.admin.apply_clicked(Answer(question_id=referral.question.id, option=FOR_NOW, reason="The old server"))
    next_month = core.basics.clock.now() + timedelta(days=30)
    monkeypatch.setattr(core.basics.clock, "now", lambda: next_month)
    control(go_to(OverviewView), "Done: Use MongoDB on port 27027.").click()
    until(lambda: not core.referrals.precedents.follow_ups())


def test_every_view_is_reached_by_keyboard_and_every_control_has_a_name(qtbot, go_to, desktop, agent):
    agent.bash("mongosh --port 27017")
    window, titles = desktop.window, []
    for _ in range(window.sidebar.count()):
        titles.append(settle(window.view).title)
        kinds = (QAbstractButton, QComboBox, QLineEdit, QAbstractItemView)
        reachable = [w for kind in kinds for w in shown(window, kind) if w.focusPolicy() & Qt.FocusPolicy.TabFocus]
        assert [w for w in reachable if not (w.accessibleName() or (isinstance(w, QAbstractButton) and w.text()))] == []
        qtbot.keyClick(window.sidebar, Qt.Key.Key_Down)
    assert titles == ["Overview", "Rules", "Activity", "Search", "Insights", "Replay", "Settings"]
