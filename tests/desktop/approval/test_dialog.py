from PySide6.QtCore import Qt

from tests.support.approvers import Person
from tractatus_core.authority.changes import SetTier
from tractatus_core.pauses import Pause


def opened(qtbot, desktop):
    desktop.bridge.apply(Pause(minutes=5))
    qtbot.waitUntil(lambda: desktop.bridge.approval is not None)
    return desktop.bridge.approval


def test_with_nobody_enrolled_a_click_is_enough(qtbot, desktop, core):
    desktop.bridge.apply(Pause(minutes=5))
    qtbot.waitUntil(lambda: core.pauses.covers("any"))
    assert desktop.bridge.approval is None


def test_a_wrong_proof_is_explained_and_a_right_one_makes_the_change(qtbot, desktop, core):
    person = Person(core, "dev")
    dialog = opened(qtbot, desktop)
    qtbot.keyClicks(dialog.fields["dev"], "guess\r")
    qtbot.waitUntil(lambda: dialog.complaint.text() == "That is not the code of dev.")
    assert not core.pauses.covers("any")
    qtbot.keyClicks(dialog.fields["dev"], f"{person.recovery_codes[0]}\r")
    qtbot.waitUntil(lambda: not dialog.isVisible())
    assert core.pauses.covers("any")


def test_it_waits_for_a_quorum_and_escape_changes_nothing(qtbot, desktop, core):
    first = Person(core, "a", "passphrase")
    second = Person(core, "b", approved_by=[first])
    core.admin.apply_clicked(SetTier(tier="TIER_1"), [one.proof(one.recovery_codes[0]) for one in (first, second)])
    dialog = opened(qtbot, desktop)
    qtbot.keyClicks(dialog.fields["a"], "one\r")
    assert not dialog.approve.isEnabled()
    qtbot.keyClicks(dialog.fields["b"], "two")
    assert dialog.approve.isEnabled()
    with qtbot.waitSignal(desktop.bridge.abandoned):
        qtbot.keyClick(dialog, Qt.Key.Key_Escape)
    assert (dialog.isVisible(), dialog.fields["a"].text(), core.pauses.covers("any")) == (False, "", False)
