"""Whole deliberations in the real window."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel

from tests.support.deliberation import INLINE, WITH_NONCE, forbid_inline_scripts, insist
from tests.support.projects import git, write_files
from tractatus_core.deliberation.changes import RestoreBackup
from tractatus_core.deliberation.question import Question
from tractatus_core.deliberation.requests import Submission
from tractatus_core.verdicts import Outcome

CONTROL = Qt.KeyboardModifier.ControlModifier


class Person:
    """At the keyboard, with no mouse."""

    def __init__(self, qtbot, popup):
        self.qtbot, self.popup = qtbot, popup

    def turn_to(self, question):
        self.popup.open(question.id)
        QApplication.processEvents()

    def sees(self):
        return "\n".join(label.text() for label in self.popup.findChildren(QLabel) if label.isVisible())

    def press(self, key, modifier=Qt.KeyboardModifier.NoModifier):
        self.qtbot.waitUntil(lambda: not self.popup.arming.isActive())
        self.qtbot.keyClick(self.popup.focusWidget() or self.popup, key, modifier)
        QApplication.processEvents()

    def tab_to(self, name):
        for _ in range(40):
            self.press(Qt.Key.Key_Tab)
            control = self.popup.focusWidget()
            if (control.accessibleName() or control.text()).startswith(name):
                return control
        raise AssertionError(f"Tab does not reach {name}")

    def use(self, name):
        self.tab_to(name)
        self.press(Qt.Key.Key_Space)

    def type(self, name, text):
        self.qtbot.keyClicks(self.tab_to(name), text)

    def verdict(self, core, referral):
        self.qtbot.waitUntil(referral.settled.done)
        return core.governor.conclude(referral)


@pytest.fixture
def person(qtbot, desktop):
    desktop.popup.arming.setInterval(1)
    return Person(qtbot, desktop.popup)


def test_the_inline_script_story_from_first_conflict_to_precedent(agent, core, project, person):
    forbid_inline_scripts(core, project)
    agent.prompt("Add an inline <script> to handle the form submission. It is faster than a separate file.")
    referral = agent.write("form.html", INLINE)
    person.turn_to(referral.question)
    assert person.popup.steps[0].isChecked()

    person.press(Qt.Key.Key_T, CONTROL)
    assert all(name in person.sees() for name in ("You now", "You before", "HIGH persistence", "Practical concerns"))
    person.press(Qt.Key.Key_Return, CONTROL)
    assert "↔  security" in person.sees()
    person.press(Qt.Key.Key_Return, CONTROL)
    assert {card.option.id for card in person.popup.page.cards} == {
        "external-file",
        "nonce",
        "for-now",
        "allow",
        "keep",
    }
    person.use("Keep it inline, with a nonce")
    person.tab_to("Just this once")
    person.press(Qt.Key.Key_Right)
    person.press(Qt.Key.Key_Right)
    assert "In this project, a call passes this rule if" in person.sees()
    person.press(Qt.Key.Key_Return, CONTROL)
    assert "Give its tag a nonce" in person.verdict(core, referral).reason

    assert agent.write("form.html", WITH_NONCE).outcome is Outcome.PASS
    assert agent.write("search.html", WITH_NONCE).outcome is Outcome.PASS
    again = agent.write("login.html", INLINE)
    person.turn_to(again.question)
    assert person.popup.steps == []
    assert "Last time you chose" in person.sees()
    assert [card.option.id for card in person.popup.page.cards] == ["nonce"]


def test_back_up_first_in_one_key_and_restore_after_the_reset(agent, core, project, person):
    write_files(project, {"CLAUDE.md": "# An afternoon's work\n"})
    referral = agent.bash("git reset --hard")
    person.turn_to(referral.question)
    person.press(Qt.Key.Key_1, CONTROL)
    assert person.verdict(core, referral).outcome is Outcome.ALLOW
    git(project, "reset", "--hard")
    core.admin.apply_clicked(RestoreBackup(backup_id=referral.settled.result().resolution.backup_id))
    assert (project / "CLAUDE.md").read_text() == "# An afternoon's work\n"


@pytest.mark.parametrize("step", ["1 Positions", "2 Values", "3 Options"])
def test_keeping_the_rule_is_one_click_from_any_round(agent, core, person, qtbot, step):
    referral = insist(agent)
    person.turn_to(referral.question)
    person.use("Think it through")
    person.use(step)
    qtbot.mouseClick(person.popup.page.decline, Qt.MouseButton.LeftButton)
    assert person.verdict(core, referral).outcome is Outcome.REFUSE


def test_an_override_stays_open_until_it_has_a_reason(agent, core, person):
    referral = insist(agent)
    person.turn_to(referral.question)
    person.use("Override")
    person.use("Confirm")
    assert "An override needs a reason." in person.sees()
    person.type("Your reason", "A local experiment")
    person.press(Qt.Key.Key_Escape)  # leaves the field, and refuses nothing
    person.use("Confirm")
    assert person.verdict(core, referral).outcome is Outcome.ALLOW


def test_several_people_deliberate_on_a_topic_started_by_hand(core, person, qtbot):
    person.popup.start_deliberation()
    qtbot.keyClicks(person.popup.page.topic, "Release on Friday\r")
    qtbot.waitUntil(lambda: person.popup.question is not None)
    question_id = person.popup.question.id
    person.use("1 Positions")
    person.use("This is another person")
    for name in ("Web", "Ops"):
        person.type("Who", name)
        person.type("Add a position", "It affects us\r")
    person.use("3 Options")
    for option in ("Go ahead", "Hold off"):
        person.type("Votes for", option[:2])
        person.type("Their reason", f"Because: {option}\r")
    assert "1 of 2 votes: Ops" in person.sees()
    person.use("Go ahead")
    assert "Dissent: Ops" in person.sees()
    person.type("The observer", "Audit\r")
    person.use("Confirm")
    qtbot.waitUntil(person.popup.isHidden)
    assert core.referrals.requests.status(question_id).state == "approved"


def test_a_held_call_goes_ahead_of_a_question_that_holds_nobody_and_a_change_ahead_of_both(agent, core, person, qtbot):
    popup = person.popup
    decision = core.referrals.requests.submit(Submission(text="<img src=x>\u202eHide it?"))
    qtbot.waitUntil(lambda: "<img src=x>⟨U+202E⟩Hide it?" in person.sees())
    call = agent.bash("git push").question
    qtbot.waitUntil(lambda: popup.question.id == call.id)
    core.referrals.desk.ask(change := Question(asked_at=call.asked_at, detail="Pause"))
    for question in (change, call, decision):
        qtbot.waitUntil(lambda question=question: popup.isVisible() and popup.question.id == question.id)
        popup.close()
    assert [(each.id, each.state) for each in core.referrals.desk.open_questions()] == [(decision.id, "missed")]
