"""Connecting agents with one click."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QVBoxLayout, QWidget

from tractatus_core.errors import TractatusError
from tractatus_desktop.bridge import Bridge
from tractatus_desktop.widgets import GAP, clear
from tractatus_desktop.window.rows import Row
from tractatus_localapi.agents import ADAPTERS
from tractatus_localapi.connection import Connection


class AgentList(QWidget):
    def __init__(self, bridge: Bridge, program: Path) -> None:
        super().__init__()
        self._bridge = bridge
        self._program = program
        self._connections = [Connection(adapter, bridge.core.basics.home) for adapter in ADAPTERS.values()]
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(GAP)

    def refresh(self) -> bool:
        """Returns whether any agent is connected."""
        clear(self._layout)
        connected = [self._add_row(connection) for connection in self._connections]
        return any(connected)

    def _add_row(self, connection: Connection) -> bool:
        title = connection.adapter.title
        try:
            connected = connection.is_connected()
        except TractatusError as error:
            self._layout.addWidget(Row(title, str(error)))
            return False
        row = Row(title, "Connected" if connected else "Not connected")
        task = connection.disconnect if connected else partial(connection.connect, self._program)
        row.add_button(
            "Disconnect" if connected else "Connect", lambda: self._bridge.work(task, lambda _: self.refresh())
        )
        self._layout.addWidget(row)
        return connected
