"""The tray app: Qt on the main thread, the server on another, one core between them."""

import sys
import threading

from PySide6.QtCore import QRect, Qt, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox, QSystemTrayIcon

from tractatus_core.sessions.pressure import Level
from tractatus_core.text import visible
from tractatus_desktop.bridge import Bridge
from tractatus_desktop.gauge import Reading, gauge_icon
from tractatus_desktop.popup.popup import Popup
from tractatus_desktop.tray import Tray
from tractatus_desktop.window.agents import agents_health, is_first_run
from tractatus_desktop.window.window import MainWindow
from tractatus_localapi.instance import RunMode
from tractatus_localapi.server import Server

TRAY_GRACE_MS = 3_000  # at login, the panel may start after us


class Desktop:
    def __init__(self, server: Server) -> None:
        self.next_mode: RunMode | None = None
        self.server = server
        self.bridge = Bridge(self.server.core)
        self.popup = Popup(self.bridge)
        self.window = MainWindow(self.bridge, server.program)
        self.tray = Tray(self.bridge)
        self.message: QMessageBox | None = None
        self._notified: set[str] = set()

        for front in (self.tray, self.window):
            front.question_wanted.connect(self.popup.open)
            front.quit_wanted.connect(self._offer_quit)
        self.window.pressure_wanted.connect(lambda: self.tray.panel.open(QRect()))
        self.tray.deliberation_wanted.connect(self.popup.start_deliberation)
        self.tray.window_wanted.connect(self.window.open)
        self.tray.messageClicked.connect(self.popup.open)
        self.bridge.failed.connect(lambda text: self._new_message(text).show())
        self.bridge.changed.connect(self._notify)
        self.bridge.changed.connect(self._show_wanted)

    def start(self, *, in_background: bool) -> None:
        self.tray.show()
        self.bridge.changed.emit()  # the server has been answering meanwhile
        if in_background:
            return
        if not is_first_run(agents_health(self.server.core.basics.home)):
            QTimer.singleShot(TRAY_GRACE_MS, self.window, self._stand_in_for_tray)
        else:
            self.window.open()

    def stop(self) -> None:
        self.tray.hide()
        self.window.stop()
        self.bridge.close()

    def restart_if_wanted(self) -> None:
        if self.server.core.basics.restart_wanted.is_set():
            self._quit(RunMode.TRAY)

    def _stand_in_for_tray(self) -> None:
        if not QSystemTrayIcon.isSystemTrayAvailable():
            self.window.open()

    def _show_wanted(self) -> None:
        while self.server.screens_wanted:
            (self.popup.open if self.server.screens_wanted.popleft() == "pending" else self.window.open)()

    def _notify(self) -> None:
        """On Wayland, staying on top is only a request. The text is fixed, since notifications can hold markup."""
        waiting = {question.id for question in self.server.core.referrals.desk.waiting()}
        if waiting - self._notified and QApplication.platformName().startswith("wayland"):
            self.tray.showMessage("Tractatus", "A question is waiting for you.")
        self._notified = waiting

    def _offer_quit(self) -> None:
        box = self._new_message("Should Tractatus keep guarding your agents?")
        box.setInformativeText("Without the tray, questions go to the agent's own prompt.")
        choices = {
            "Keep guarding without the tray": RunMode.SERVE,
            "Stop guarding until I start it again": RunMode.STOPPED,
        }
        for title, mode in choices.items():
            choice = box.addButton(title, QMessageBox.ButtonRole.AcceptRole)
            choice.clicked.connect(lambda _=False, mode=mode: self._quit(mode))
        box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
        box.show()

    def _quit(self, mode: RunMode) -> None:
        self.next_mode = mode
        QApplication.exit()

    def _new_message(self, text: str) -> QMessageBox:
        self.message = QMessageBox(QMessageBox.Icon.NoIcon, "Tractatus", visible(text))
        self.message.setTextFormat(Qt.TextFormat.PlainText)
        self.message.setModal(False)  # a question may arrive meanwhile
        return self.message


def run_application(server: Server, stop: threading.Event, *, in_background: bool) -> RunMode | None:
    """Returns how Tractatus should go on, or None if it was ended from outside."""
    app = QApplication(sys.argv[:1])
    app.setApplicationName("Tractatus")
    app.setQuitOnLastWindowClosed(False)
    app.setWindowIcon(gauge_icon(Reading(Level.NORMAL, 25)))
    desktop = Desktop(server)
    pulse = QTimer(interval=500)  # also lets Python handle signals, which it does only while it runs
    pulse.timeout.connect(lambda: app.exit() if stop.is_set() else desktop.restart_if_wanted())
    pulse.start()
    desktop.start(in_background=in_background)
    app.exec()
    desktop.stop()
    return desktop.next_mode
