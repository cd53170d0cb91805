import pytest
from PySide6.QtCore import Qt

from tests.support.window import control, pick, settle, text_of, until
from tractatus_core.verdicts import Outcome
from tractatus_desktop.window.settings.authority import Enrolment
from tractatus_desktop.window.settings.view import SettingsView


@pytest.fixture
def tab(go_to, agent):
    agent.bash("ls")
    view = go_to(SettingsView)
    return lambda name: view.select(name) or settle(view)


def retype(qtbot, line, text):
    line.selectAll()
    qtbot.keyClicks(line, text)
    qtbot.keyClick(line, Qt.Key.Key_Return)


def test_a_project_is_set_to_observe(tab, agent, core):
    pick(control(tab("General"), "shop"), "Observe: only log")
    until(lambda: core.basics.settings.current.observed_projects)
    assert agent.bash("git push").outcome is Outcome.PASS


def test_start_at_login_is_set_in_the_system(tab, user_home):
    control(tab("General"), "Start at login").click()
    until(lambda: list(user_home.glob(".config/autostart/*.desktop")))


def test_a_pack_is_turned_off(tab, agent, core):
    command, pack = "npm publish", agent.bash("npm publish").question.findings[0].topic
    pick(control(tab("Boundaries"), pack.replace("-", " ").capitalize()), "Off")
    until(lambda: core.basics.settings.current.boundaries.severities)
    assert agent.bash(command).outcome is Outcome.PASS


def test_a_number_is_saved_and_a_bad_one_is_explained_and_put_back(qtbot, tab, desktop, core):
    view = tab("Records")
    retype(qtbot, first := control(view, "Retention days"), "90")
    until(lambda: core.basics.settings.current.records.retention_days == 90)
    until(lambda: control(view, "Retention days") is not first)
    retype(qtbot, control(view, "Retention days"), "soon")
    until(lambda: desktop.message and "records.retention_days cannot be 'soon'" in desktop.message.text())
    until(lambda: control(view, "Retention days").text() == "90")


def test_an_approver_is_enrolled(qtbot, tab, core):
    view = tab("Authority")
    control(view, "Enrol with a passphrase…").click()
    dialog = view.findChild(Enrolment)
    for line, text in ((dialog.name, "dev"), (dialog.passphrase, "made-up long phrase"), (dialog.again, "made-up")):
        qtbot.keyClicks(line, text)
    control(dialog, "Enrol").click()
    assert "differ" in text_of(dialog)
    qtbot.keyClicks(dialog.again, " long phrase")
    control(dialog, "Enrol").click()
    control(view, "Remove: dev")
    assert [approver.name for approver in core.authority.roster.approvers] == ["dev"]
