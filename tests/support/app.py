from contextlib import contextmanager

from tests.support.installation import PROGRAM
from tractatus_desktop.application import Desktop
from tractatus_localapi.server import Server


@contextmanager
def running_desktop(home):
    """The tray app, in this process."""
    server = Server(home, PROGRAM, has_desktop=True)
    server.start()
    desktop = Desktop(server)
    desktop.start(in_background=True)
    try:
        yield desktop
    finally:
        desktop.popup.hide()
        desktop.stop()
        server.stop()
