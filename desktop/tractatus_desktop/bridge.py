"""Between the core's threads and Qt's."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from tractatus_core.authority.change import Applied, Change
from tractatus_core.core import Core
from tractatus_core.errors import TractatusError


class Bridge(QObject):
    changed = Signal()
    failed = Signal(str)
    _posted = Signal(object)

    def __init__(self, core: Core) -> None:
        super().__init__()
        self.core = core
        self._worker = ThreadPoolExecutor(1, "desktop")
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)
        core.basics.changed.subscribe(lambda: self.post(self.changed.emit))

    def post(self, action: Callable[[], object]) -> None:
        """Run something on the Qt thread, from any thread."""
        self._posted.emit(action)

    def work(self, task: Callable[[], Any], then: Callable[[Any], object] = lambda _: None) -> None:
        """Run what might wait (the keyring, the disk) off the Qt thread, and `then` back on it."""

        def run() -> None:
            try:
                result = task()
            except Exception as error:
                message = str(error) if isinstance(error, TractatusError) else f"An internal error: {error!r}"
                self.post(lambda: self.failed.emit(message))
            else:
                self.post(lambda: then(result))

        self._worker.submit(run)

    def apply(self, change: Change, then: Callable[[Applied], object] = lambda _: None) -> None:
        """Only for a control that the person has just used."""
        self.work(lambda: self.core.admin.apply_clicked(change), then)

    def close(self) -> None:
        self._worker.shutdown()

    def _call(self, action: Callable[[], object]) -> None:
        action()
