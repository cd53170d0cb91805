"""Enrolling people, and proving to be them."""

import pyotp

from tractatus_core.authority.authority import Proof
from tractatus_core.authority.changes import Enrol
from tractatus_core.authority.credentials import new_recovery_codes


def proofs_of(*people):
    """Fresh codes need a fake clock, which is moved on."""
    if clocks := [person.clock for person in people if person.method == "totp"]:
        clocks[0].advance(30)
    return [person.proof() for person in people]


class Person:
    def __init__(self, core, name, method="totp", approved_by=()):
        self.clock, self.name, self.method = core.basics.clock, name, method
        self.secret = pyotp.random_base32() if method == "totp" else f"the café of {name} opens late"
        self.recovery_codes = new_recovery_codes()
        code = pyotp.TOTP(self.secret).at(self.clock.now()) if method == "totp" else ""
        change = Enrol(name=name, method=method, secret=self.secret, code=code, recovery_codes=self.recovery_codes)
        self.applied = core.admin.apply_clicked(change, proofs_of(*approved_by))

    def proof(self, secret=None):
        if secret is None and self.method == "totp":
            secret = pyotp.TOTP(self.secret).at(self.clock.now())
        return Proof(approver=self.name, secret=self.secret if secret is None else secret)
