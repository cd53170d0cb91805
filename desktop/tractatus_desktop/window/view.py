from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from tractatus_core.authority.change import Change
from tractatus_desktop.bridge import Bridge
from tractatus_desktop.widgets import GAP
from tractatus_desktop.window.loader import Loader


class View(QWidget):
    """One page of the main window. It reads through `load` and changes things through `apply`."""

    question_wanted = Signal(str)
    rule_wanted = Signal(str)
    settings_wanted = Signal(str)  # the name of a tab
    replay_wanted = Signal()
    pressure_wanted = Signal()

    title: str

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self.bridge = bridge
        self.core = bridge.core
        self._loader = Loader(self)
        self._loader.failed.connect(bridge.failed)
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(0, 0, 0, 0)
        self.body.setSpacing(GAP + 4)

    def refresh(self) -> None:
        """Called when the view is opened, and after a change that it made."""
        raise NotImplementedError

    def follow(self) -> None:
        """Called about once a second while the view is in sight."""

    def is_loading(self) -> bool:
        return any(loader.busy for loader in self.findChildren(Loader))

    def load(self, read: Callable[[], Any], show: Callable[[Any], object]) -> None:
        self._loader.load(read, show)

    def apply(self, change: Change) -> None:
        self.bridge.apply(change, lambda _: self.refresh())
