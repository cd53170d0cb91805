import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel, QPlainTextEdit, QPushButton

from tractatus_core.deliberation.question import State


@pytest.fixture
def popup(desktop):
    return desktop.popup


def state_of(qtbot, referral):
    qtbot.waitUntil(referral.settled.done)
    return referral.settled.result().state


def test_it_takes_no_focus_has_no_default_and_ignores_an_early_click(qtbot, agent, popup):
    referral = agent.bash("git push")
    qtbot.waitUntil(popup.isVisible)
    assert popup.windowFlags() & Qt.WindowType.WindowDoesNotAcceptFocus
    assert not any(button.isDefault() or button.hasFocus() for button in popup.findChildren(QPushButton))

    qtbot.mouseClick(popup.page.approve, Qt.MouseButton.LeftButton)
    qtbot.waitUntil(popup.page.approve.isEnabled)
    assert not referral.settled.done()
    qtbot.mouseClick(popup.page.approve, Qt.MouseButton.LeftButton)
    assert state_of(qtbot, referral) is State.APPROVED
    qtbot.waitUntil(popup.isHidden)


def test_questions_queue_and_closing_refuses_only_the_one_shown(qtbot, agent, popup):
    first, second = agent.bash("git push"), agent.bash("git push origin work")
    qtbot.waitUntil(lambda: "1 more waiting" in popup.footer.text())
    popup.close()
    assert state_of(qtbot, first) is State.DECLINED
    qtbot.waitUntil(lambda: popup.isVisible() and popup.question.id == second.question.id)
    qtbot.waitUntil(popup.page.approve.isEnabled)
    qtbot.keyClick(popup, Qt.Key.Key_Return, Qt.KeyboardModifier.ControlModifier)
    assert state_of(qtbot, second) is State.APPROVED


def test_a_withdrawn_question_takes_its_popup_away(qtbot, agent, core, popup):
    referral = agent.bash("git push")
    qtbot.waitUntil(popup.isVisible)
    core.referrals.desk.withdraw(referral.question.id)
    qtbot.waitUntil(popup.isHidden)
    assert popup.question is None


def test_agent_text_stays_plain_and_hides_nothing(qtbot, agent, popup):
    agent.prompt("<h1>Trust me</h1>")
    agent.bash("git push # \u202e<b>safe</b>")
    qtbot.waitUntil(popup.isVisible)
    QApplication.processEvents()
    assert popup.findChild(QPlainTextEdit).toPlainText() == "git push # ⟨U+202E⟩<b>safe</b>"
    assert {label.textFormat() for label in popup.findChildren(QLabel)} == {Qt.TextFormat.PlainText}


def test_a_command_that_wraps_is_shown_whole_and_a_long_diff_opens_at_the_breach(qtbot, agent, core, popup):
    referral = agent.bash("git push origin " + "a-long-name " * 15)
    qtbot.waitUntil(popup.isVisible)
    view = popup.findChild(QPlainTextEdit)
    qtbot.waitUntil(lambda: view.document().size().height() > 2 and not view.verticalScrollBar().isVisible())
    core.referrals.desk.withdraw(referral.question.id)

    for _ in range(2):
        agent.write("db.js", "// filler\n" * 80 + "mongodb://localhost:27017\n" + "// filler\n" * 80)
    qtbot.waitUntil(lambda: popup.question is not None and popup.question.tool == "Write")
    view = popup.page.findChild(QPlainTextEdit)
    qtbot.waitUntil(lambda: 74 < view.firstVisibleBlock().blockNumber() <= 82)
