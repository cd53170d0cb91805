import pytest

from tractatus_core.sessions.pressure import Level
from tractatus_desktop.gauge import Reading, gauge_icon
from tractatus_localapi.instance import RunMode


def choose(menu, *path):
    menu.aboutToShow.emit()
    for text in path:
        action = next(action for action in menu.actions() if text in action.text())
        menu = action.menu()
    action.trigger()


def test_each_level_has_its_own_outline(qapp):
    def outline(level):
        image = gauge_icon(Reading(level)).pixmap(22).toImage()
        return tuple(image.pixelColor(x, y).alpha() > 127 for x in range(22) for y in range(22))

    assert len({outline(level) for level in Level}) == 5


def test_the_icon_follows_the_session(qtbot, desktop, agent):
    agent.bash("ls")
    qtbot.waitUntil(lambda: desktop.tray.reading.level is Level.NORMAL)
    agent.use_tokens(165_000)
    qtbot.waitUntil(lambda: desktop.tray.reading.level in (Level.CRITICAL, Level.DANGEROUS))


def test_pausing_one_session_and_then_everything(qtbot, desktop, agent, core):
    agent.bash("ls")
    choose(desktop.tray.menu, "shop", "Pause this session", "For an hour")
    qtbot.waitUntil(lambda: core.pauses.covers("session-1"))
    assert not core.pauses.covers("session-2")
    choose(desktop.tray.menu, "Pause everything", "Until I resume")
    qtbot.waitUntil(lambda: desktop.tray.reading.paused)
    choose(desktop.tray.menu, "Resume everything")
    qtbot.waitUntil(lambda: not core.pauses.covers("session-2"))


@pytest.mark.parametrize(("text", "mode"), [("Keep guarding", RunMode.SERVE), ("Stop guarding", RunMode.STOPPED)])
def test_quit_asks_whether_to_keep_guarding(desktop, monkeypatch, text, mode):
    monkeypatch.setattr("tractatus_desktop.application.QApplication.exit", lambda: None)
    choose(desktop.tray.menu, "Quit")
    next(button for button in desktop.message.buttons() if button.text().startswith(text)).click()
    assert desktop.next_mode is mode
