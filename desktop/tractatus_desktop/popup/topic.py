"""Starting a deliberation by hand."""

import os
from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox

from tractatus_core.text import visible
from tractatus_desktop.popup.page import Page
from tractatus_desktop.popup.parts import Drafts, field, note
from tractatus_desktop.popup.summary import heading


class Topic(Page):
    started = Signal(str, str)  # the topic, and the folder whose rules take part

    def __init__(self, drafts: Drafts, folders: Sequence[str]) -> None:
        super().__init__(drafts)
        self.topic = field(drafts, "topic", "For example: push to main without a review")
        self.folder = QComboBox()
        self.folder.setAccessibleName("The project whose rules take part")
        for folder in folders:
            self.folder.addItem(visible(os.path.basename(folder)), folder)
        self.folder.addItem("No project", "")
        self.add(heading("What do you want to think through?"), self.topic)
        self.add(note("The rules of this project take part"), self.folder)
        self.decline.setText("Cancel")
        self.decline.clicked.connect(self.left)
        self.approve.setText("Begin")
        self.approve.clicked.connect(self._start)
        self.topic.returnPressed.connect(self._start)

    def _start(self) -> None:
        if self.topic.text().strip():
            self.started.emit(self.topic.text(), self.folder.currentData())
