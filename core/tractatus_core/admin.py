"""Changing things. Every change takes a token, goes through here, and is logged with before and after."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

from pydantic import BaseModel

from tractatus_core.authority.authority import Proof
from tractatus_core.authority.change import Applied, Change
from tractatus_core.authority.roster import Method
from tractatus_core.errors import NotAllowed
from tractatus_core.redaction import redact, redact_all
from tractatus_core.store.tables import AuditEntry

if TYPE_CHECKING:
    from tractatus_core.core import Core


class Demand(BaseModel):
    """What it takes to approve a change."""

    description: str
    proofs: int  # from that many different approvers
    approvers: dict[str, Method]


class Admin:
    def __init__(self, core: "Core") -> None:
        self._core = core

    def demand(self, change: Change, *, clicked: bool) -> Demand:
        """`clicked` says that the person used a control in the app, which an agent cannot do."""
        return Demand(
            description=redact(change.describe(self._core)),
            proofs=self._needed(change, clicked),
            approvers={approver.name: approver.method for approver in self._core.authority.roster.approvers},
        )

    def grant(self, change: Change, proofs: Sequence[Proof], *, clicked: bool) -> str:
        """A change token. With nobody enrolled there is nothing to prove, so it takes a click."""
        authority = self._core.authority
        with authority.lock:
            needed = self.demand(change, clicked=clicked).proofs
            if not (needed or clicked or (change.trusted_at_first and not self._core.referrals.desk.attended)):
                raise NotAllowed(
                    "A change needs a person's approval, and there is no desktop to ask on.",
                    "`tractatus authority enrol` sets up a passphrase.",
                )
            return authority.tokens.issue(change, authority.verify(proofs, needed))

    def apply(self, change: Change, token: str) -> Applied:
        with self._core.authority.lock:
            approvers = self._core.authority.tokens.spend(token, change)
            if len(approvers) < self._needed(change, clicked=True):
                raise NotAllowed("The change now needs more approvers than the token has.", "Ask for a new one.")
            try:
                return self._carry_out(change, approvers)
            finally:
                self._core.basics.changed.send()

    def apply_clicked(self, change: Change, proofs: Sequence[Proof] = ()) -> Applied:
        """For the app's own controls."""
        return self.apply(change, self.grant(change, proofs, clicked=True))

    def _needed(self, change: Change, clicked: bool) -> int:
        carried = (self._needed(further, clicked) for further in change.carries(self._core))
        return max([change.approvers_needed(self._core, clicked=clicked), *carried])

    def _carry_out(self, change: Change, approvers: tuple[str, ...]) -> Applied:
        summary = change.describe(self._core)
        carried = change.carries(self._core)
        applied = change.apply(self._core)
        detail = {"before": applied.before, "after": applied.after} | ({"approvers": approvers} if approvers else {})
        self._core.basics.audit.record(
            AuditEntry(
                event="change",
                outcome="applied",
                service="admin",
                project=applied.project,
                summary=summary,
                detail=json.dumps(redact_all(detail)),
            )
        )
        for further in carried:
            self._carry_out(further, approvers)
        return applied
