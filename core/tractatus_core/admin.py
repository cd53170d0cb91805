"""Changing things. Every change takes a token, goes through here, and is logged with before and after."""

import json
from typing import TYPE_CHECKING

from tractatus_core.authority.change import Applied, Change
from tractatus_core.redaction import redact_all
from tractatus_core.store.tables import AuditEntry

if TYPE_CHECKING:
    from tractatus_core.core import Core


class Admin:
    def __init__(self, core: "Core") -> None:
        self._core = core

    def apply(self, change: Change, token: str) -> Applied:
        self._core.authority.tokens.spend(token, change)
        applied = self._carry_out(change)
        self._core.basics.changed.send()
        return applied

    def _carry_out(self, change: Change) -> Applied:
        summary = change.describe(self._core)
        carried = change.carries(self._core)
        applied = change.apply(self._core)
        detail = json.dumps(redact_all({"before": applied.before, "after": applied.after}))
        self._core.basics.audit.record(
            AuditEntry(
                event="change",
                outcome="applied",
                service="admin",
                project=applied.project,
                summary=summary,
                detail=detail,
            )
        )
        for further in carried:
            self._carry_out(further)
        return applied

    def apply_clicked(self, change: Change) -> Applied:
        """For the app's own controls, where the click is the approval."""
        return self.apply(change, self._core.authority.tokens.issue(change))
