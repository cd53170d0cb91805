import pytest

from tests.support.installation import PROGRAM
from tractatus_desktop.application import Desktop


@pytest.fixture
def desktop(qtbot, home):
    made = Desktop(home, PROGRAM)
    made.start(in_background=True)
    yield made
    made.popup.hide()
    made.window.hide()
    made.stop()


@pytest.fixture
def core(desktop):
    return desktop.server.core
