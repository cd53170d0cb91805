"""Asks for the passphrases or codes that a change needs. It shows and reports; the admin decides."""

from pydantic import SecretStr
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDialog, QFormLayout, QHBoxLayout, QLineEdit, QVBoxLayout

from tractatus_core.admin import Demand
from tractatus_core.authority.authority import Proof
from tractatus_core.text import shorten
from tractatus_desktop.widgets import GAP, MARGIN, Card, PlainLabel, button

_LONGEST_DESCRIPTION = 1_000
_HINTS = {"passphrase": "Passphrase", "totp": "Code from the authenticator"}


class ApprovalDialog(QDialog):
    offered = Signal(list)  # of Proof

    def __init__(self, demand: Demand) -> None:
        super().__init__()
        self.setWindowTitle("Approve a change")
        self.setWindowFlag(Qt.WindowType.WindowStaysOnTopHint)  # or the pop-up that led here would cover it
        self._needed = demand.proofs
        self.fields = {name: self._field(name, _HINTS[method]) for name, method in demand.approvers.items()}
        self.complaint = PlainLabel()
        self.approve, cancel = button("Approve"), button("Cancel")
        self.approve.clicked.connect(self._offer)
        cancel.clicked.connect(self.reject)

        what, self._trouble = Card(), Card(QColor("#e5484d"))
        QVBoxLayout(what).addWidget(PlainLabel(shorten(demand.description, _LONGEST_DESCRIPTION)))
        QVBoxLayout(self._trouble).addWidget(self.complaint)
        form, buttons, layout = QFormLayout(), QHBoxLayout(), QVBoxLayout(self)
        for name, field in self.fields.items():
            label = PlainLabel(name)
            label.setWordWrap(False)
            label.setMinimumWidth(label.sizeHint().width())
            form.addRow(label, field)
        buttons.addStretch()
        buttons.addWidget(cancel)
        buttons.addWidget(self.approve)
        layout.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
        layout.setSpacing(GAP + GAP // 2)
        layout.addWidget(PlainLabel(_heading(demand), scale=1.2, bold=True))
        layout.addWidget(what)
        layout.addLayout(form)
        layout.addWidget(PlainLabel("A recovery code works in any field, once.", muted=True))
        layout.addWidget(self._trouble)
        layout.addLayout(buttons)
        self._trouble.hide()
        self.setMinimumWidth(self.fontMetrics().averageCharWidth() * 66)
        self._start_again()

    def done(self, result: int) -> None:
        self._start_again()  # nothing typed stays in memory with a closed dialog
        super().done(result)

    def refuse(self, reason: str) -> None:
        self.complaint.setText(reason)
        self._trouble.show()
        self._start_again()
        self.adjustSize()

    def _field(self, name: str, hint: str) -> QLineEdit:
        field = QLineEdit(echoMode=QLineEdit.EchoMode.Password, placeholderText=hint, maxLength=1_000)
        field.setAccessibleName(f"{hint} of {name}")
        field.textChanged.connect(lambda: self.approve.setEnabled(len(self._proofs()) >= self._needed))
        field.returnPressed.connect(lambda: self._offer() if self.approve.isEnabled() else self.focusNextChild())
        return field

    def _proofs(self) -> list[Proof]:
        typed = {name: field.text() for name, field in self.fields.items()}
        return [Proof(approver=name, secret=SecretStr(text)) for name, text in typed.items() if text.strip()]

    def _offer(self) -> None:
        proofs = self._proofs()
        self.setEnabled(False)
        self.offered.emit(proofs)

    def _start_again(self) -> None:
        self.setEnabled(True)
        self.approve.setEnabled(False)
        for field in self.fields.values():
            field.clear()
        next(iter(self.fields.values())).setFocus()


def _heading(demand: Demand) -> str:
    if len(demand.approvers) == 1:
        return "Confirm that it is you"
    return f"This change needs {demand.proofs} of the {len(demand.approvers)} approvers"
