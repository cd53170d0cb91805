"""Who must approve a change."""

from collections.abc import Iterator
from functools import partial

from pydantic import SecretStr, ValidationError
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QWidget

from tractatus_core.authority import credentials
from tractatus_core.authority.changes import Enrol, RemoveApprover, SetTier
from tractatus_core.authority.roster import QUORUM
from tractatus_desktop.widgets import GAP, MARGIN, CodeView, PlainLabel
from tractatus_desktop.window.panels import Choice, action, heading, in_card, strip
from tractatus_desktop.window.rows import Row
from tractatus_desktop.window.view import View


def authority_rows(view: View) -> Iterator[QWidget]:
    roster = view.core.authority.roster
    options = [(f"{tier}: {quorum} to approve", tier) for tier, quorum in QUORUM.items()]
    tier = Choice("Tier", options, lambda: view.apply(SetTier(tier=tier.currentData())))
    tier.pick(roster.tier)
    row = Row("Tier", "How many named approvers a change to rules or settings needs.")
    row.add_control(tier)
    yield row
    yield heading("Approvers")
    for approver in roster.approvers:
        row = Row(approver.name, "An authenticator's codes" if approver.method == "totp" else "A passphrase")
        row.add_button("Remove", partial(view.apply, RemoveApprover(name=approver.name)))
        yield row
    if not roster.approvers:
        yield PlainLabel("Nobody is enrolled, so a click in this app approves any change.", muted=True)
    yield strip(action("Enrol with a passphrase…", lambda: Enrolment(view).show()), None)
    yield PlainLabel("To use an authenticator app instead, run: tractatus authority enrol NAME --totp", muted=True)
    yield heading("Guesses")


class Enrolment(QDialog):
    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.setWindowTitle("Enrol an approver")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._view = view
        self.accepted.connect(view.refresh)
        self._codes = credentials.new_recovery_codes()
        self.name = QLineEdit()
        self.passphrase, self.again = (QLineEdit(echoMode=QLineEdit.EchoMode.Password) for _ in range(2))
        self._problem = PlainLabel(bold=True)
        form = QFormLayout(self)
        form.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
        form.setSpacing(GAP)
        form.addRow("&Name", self.name)
        form.addRow("&Passphrase", self.passphrase)
        form.addRow("&Again", self.again)
        form.addRow(PlainLabel("Keep these recovery codes where no agent can read them. Each works once.", muted=True))
        form.addRow(in_card(CodeView("\n".join(self._codes))))
        form.addRow(self._problem)
        form.addRow(strip(None, action("Cancel", self.reject), action("Enrol", self._enrol)))
        self.setMinimumWidth(self.fontMetrics().height() * 28)

    def _enrol(self) -> None:
        if self.passphrase.text() != self.again.text():
            self._problem.setText("The two passphrases differ.")
            return
        secret, codes = SecretStr(self.passphrase.text()), tuple(map(SecretStr, self._codes))
        try:
            change = Enrol(name=self.name.text().strip(), method="passphrase", secret=secret, recovery_codes=codes)
        except ValidationError:
            self._problem.setText("A name is up to 40 letters, digits and spaces.")
        else:
            self._view.bridge.apply(change, lambda _: self.accept())
