"""Reading from the core without holding up the Qt thread, or the thread that carries a person's answers."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from PySide6.QtCore import QObject, Signal

from tractatus_core.errors import TractatusError

log = logging.getLogger(__name__)


class Loader(QObject):
    """Only the latest request counts: an earlier one is skipped, or its result dropped."""

    failed = Signal(str)
    _finished = Signal(int, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._thread = ThreadPoolExecutor(1, "loader")
        self._latest = self._running = 0
        self.busy = self._closed = False
        self._finished.connect(self._deliver)

    def load(self, read: Callable[[], Any], show: Callable[[Any], object]) -> None:
        if self._closed:  # a change can finish, and ask for a refresh, while the app quits
            return
        self._latest += 1
        self.busy = True
        self._thread.submit(self._run, self._latest, read, show)

    def is_wanted(self) -> bool:
        """For a long read, to give up early."""
        return self._running == self._latest

    def cancel(self) -> None:
        self._latest += 1
        self.busy = False

    def close(self) -> None:
        self._closed = True
        self.cancel()
        self._thread.shutdown()

    def _run(self, request: int, read: Callable[[], Any], show: Callable[[Any], object]) -> None:
        self._running = request
        if not self.is_wanted():
            return
        try:
            result = read()
        except Exception as error:
            if not isinstance(error, TractatusError):
                log.exception("A view could not be loaded")
            message = str(error)
            self._finished.emit(request, lambda: self.failed.emit(message))
        else:
            self._finished.emit(request, lambda: show(result))

    def _deliver(self, request: int, action: Callable[[], object]) -> None:
        if request == self._latest:
            self.busy = False
            action()
