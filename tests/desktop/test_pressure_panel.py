from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QSystemTrayIcon

from tractatus_core import events


def click(tray):
    tray.activated.emit(QSystemTrayIcon.ActivationReason.Trigger)


def test_a_click_opens_a_panel_that_follows_the_sessions(qtbot, desktop, agent):
    panel = desktop.tray.panel
    click(desktop.tray)
    assert (panel.isVisible(), panel.sessions.cards) == (True, {})
    agent.bash("ls")
    for tokens in (20_000, 150_000):
        agent.use_tokens(tokens)
    qtbot.waitUntil(lambda: any(card.history.isVisible() for card in panel.sessions.cards.values()))
    card = panel.sessions.cards["session-1"]
    assert card.level.text() == "High pressure, 50%"
    assert "Tokens 150k of 167k" in card.factors.accessibleName()
    assert "is assumed" in card.notes.text()
    assert not card.grab().isNull()
    agent.send(events.SessionEnded)
    qtbot.waitUntil(lambda: not panel.sessions.cards)
    click(desktop.tray)
    assert not panel.isVisible()


def test_the_handoff_is_shown_as_plain_text_and_can_be_copied(qtbot, desktop, agent):
    agent.prompt("Make the <b>cart</b> faster.")
    click(desktop.tray)
    desktop.tray.panel.sessions.cards["session-1"].hand_off.click()
    qtbot.waitUntil(desktop.tray.handoff.isVisible)
    desktop.tray.handoff.copy.click()
    assert "Make the <b>cart</b> faster." in QGuiApplication.clipboard().text()
