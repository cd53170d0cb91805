"""Who may approve changes, and how many of them must.

It is kept in the store, with a copy beside it, so that neither an emptied keyring nor a lost store can make it look as
if nobody had enrolled.
"""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from tractatus_core.errors import NotFound

Tier = Literal["TIER_0", "TIER_1", "TIER_2", "TIER_3", "TIER_4"]
Method = Literal["passphrase", "totp"]

QUORUM: dict[Tier, int] = {"TIER_0": 1, "TIER_1": 2, "TIER_2": 3, "TIER_3": 4, "TIER_4": 5}


class Approver(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    method: Method
    salt: str  # new at each enrolment; it also names their secret in the keyring
    passphrase_hash: str = ""
    last_step: int = 0  # of the last code accepted
    recovery_hashes: tuple[str, ...] = ()
    wrong_guesses: int = 0
    barred_until: datetime | None = None

    def public(self) -> dict[str, Any]:
        return {"name": self.name, "method": self.method, "recovery_codes_left": len(self.recovery_hashes)}


class Roster(BaseModel):
    model_config = ConfigDict(frozen=True)

    tier: Tier = "TIER_0"
    approvers: tuple[Approver, ...] = ()

    @property
    def quorum(self) -> int:
        return QUORUM[self.tier] if self.approvers else 0

    def get(self, name: str) -> Approver | None:
        return next((one for one in self.approvers if one.name.casefold() == name.casefold()), None)

    def find(self, name: str) -> Approver:
        """The name is left out of the error, since people type their passphrase into the wrong field."""
        if approver := self.approvers[0] if not name and len(self.approvers) == 1 else self.get(name):
            return approver
        raise NotFound("No approver has that name.", "`tractatus authority status` lists them.")

    def without(self, name: str) -> "Roster":
        gone = self.get(name)
        return self.model_copy(update={"approvers": tuple(one for one in self.approvers if one is not gone)})

    def including(self, approver: Approver) -> "Roster":
        approvers = sorted([*self.without(approver.name).approvers, approver], key=lambda one: one.name.casefold())
        return self.model_copy(update={"approvers": tuple(approvers)})
