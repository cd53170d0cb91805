"""Between the core's threads and Qt's."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from tractatus_core.admin import Demand
from tractatus_core.authority.change import Applied, Change
from tractatus_core.core import Core
from tractatus_core.errors import TractatusError
from tractatus_desktop.approval.dialog import ApprovalDialog


class Bridge(QObject):
    changed = Signal()
    failed = Signal(str)
    abandoned = Signal()  # the person closed the approval dialog, so the change was not made
    _posted = Signal(object)

    def __init__(self, core: Core) -> None:
        super().__init__()
        self.core = core
        self.approval: ApprovalDialog | None = None
        self._closed = False
        self._worker = ThreadPoolExecutor(1, "desktop")
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)
        core.basics.changed.subscribe(lambda: self.post(self.changed.emit))

    def post(self, action: Callable[[], object]) -> None:
        """Run something on the Qt thread, from any thread."""
        self._posted.emit(action)

    def work(
        self,
        task: Callable[[], Any],
        then: Callable[[Any], object] = lambda _: None,
        otherwise: Callable[[str], object] | None = None,
    ) -> None:
        """Run what might wait (the keyring, the disk) off the Qt thread, and `then` back on it."""

        def run() -> None:
            try:
                result = task()
            except Exception as error:
                message = str(error) if isinstance(error, TractatusError) else f"An internal error: {error!r}"
                self.post(lambda: (otherwise or self.failed.emit)(message))
            else:
                self.post(lambda: then(result))

        self._worker.submit(run)

    def apply(self, change: Change, then: Callable[[Applied], object] = lambda _: None) -> None:
        """Only for a control that the person has just used. Asks for proofs if the change needs any."""

        def attempt() -> Applied | Demand:
            demand = self.core.admin.demand(change, clicked=True)
            return demand if demand.proofs else self.core.admin.apply_clicked(change)

        self.work(attempt, lambda got: self._collect(got, change, then) if isinstance(got, Demand) else then(got))

    def _collect(self, demand: Demand, change: Change, then: Callable[[Applied], object]) -> None:
        if self.approval:
            self.approval.reject()
        dialog = self.approval = ApprovalDialog(demand)

        def done(applied: Applied) -> None:
            dialog.accept()
            then(applied)

        dialog.offered.connect(
            lambda proofs: self.work(lambda: self.core.admin.apply_clicked(change, proofs), done, dialog.refuse)
        )
        dialog.rejected.connect(self.abandoned)
        dialog.show()
        dialog.activateWindow()

    def close(self) -> None:
        if self.approval:
            self.approval.close()
        self._closed = True
        self._worker.shutdown()

    def _call(self, action: Callable[[], object]) -> None:
        if not self._closed:  # what was still on its way must not reach a core that has stopped
            action()
