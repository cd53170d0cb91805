"""One question on one screen. It shows, and reports a choice; it decides nothing."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from tractatus_core.deliberation.question import Question
from tractatus_core.sessions.pressure import Level
from tractatus_core.text import one_line
from tractatus_core.verdicts import Finding
from tractatus_desktop.gauge import COLOURS
from tractatus_desktop.widgets import GAP, Card, CodeView, PlainLabel, button, describe_place

_MOST_FINDINGS_SHOWN = 3


class FastPath(QWidget):
    answered = Signal(bool)

    def __init__(self, question: Question) -> None:
        super().__init__()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(GAP)
        if question.findings:
            _describe_call(layout, question)
        else:
            layout.addWidget(PlainLabel("A program asks to change Tractatus", scale=1.25, bold=True))
            layout.addWidget(PlainLabel("Approve it only if you just asked for this yourself.", muted=True))
            layout.addWidget(_in_card(CodeView(question.detail)))

        self.decline = button("Refuse")
        self.approve = button("Allow once" if question.findings else "Approve")
        self.decline.setToolTip("Esc")
        self.approve.setToolTip("Ctrl+Return")
        self.decline.clicked.connect(lambda: self.answered.emit(False))
        self.approve.clicked.connect(lambda: self.answered.emit(True))
        buttons = QHBoxLayout()
        buttons.addWidget(self.decline)
        buttons.addWidget(self.approve)
        layout.addSpacing(GAP // 2)
        layout.addLayout(buttons)

    def set_armed(self, armed: bool) -> None:
        self.decline.setEnabled(armed)
        self.approve.setEnabled(armed)


def _describe_call(layout: QVBoxLayout, question: Question) -> None:
    layout.addWidget(PlainLabel(describe_place(question.agent, question.worktree, question.branch), muted=True))
    layout.addWidget(PlainLabel(f"This call {one_line(question.findings[0].evidence, 140)}", scale=1.25, bold=True))
    layout.addWidget(_in_card(CodeView(question.detail, is_diff="\n@@ " in question.detail)))
    for finding in question.findings[:_MOST_FINDINGS_SHOWN]:
        layout.addWidget(_finding_card(finding))
    if (more := len(question.findings) - _MOST_FINDINGS_SHOWN) > 0:
        layout.addWidget(PlainLabel(f"It also goes against {more} more.", muted=True))
    if question.prompt:
        layout.addWidget(PlainLabel(f"Last prompt: {one_line(question.prompt, 160)}", muted=True))


def _finding_card(finding: Finding) -> Card:
    card = Card(accent=COLOURS[Level.HIGH])
    layout = QVBoxLayout(card)
    layout.setContentsMargins(2 * GAP, GAP, GAP, GAP)
    layout.setSpacing(2)
    layout.addWidget(PlainLabel(f"“{one_line(finding.statement, 300)}”"))
    layout.addWidget(PlainLabel(finding.source, scale=0.9, muted=True))
    return card


def _in_card(widget: QWidget) -> Card:
    card = Card()
    layout = QVBoxLayout(card)
    layout.setContentsMargins(GAP, GAP // 2, GAP // 2, GAP // 2)
    layout.addWidget(widget)
    return card
