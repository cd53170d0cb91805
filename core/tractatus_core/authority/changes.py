"""Changes to who may make changes."""

import secrets
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field, SecretStr

from tractatus_core.authority import credentials
from tractatus_core.authority.change import Applied, Change, Scope
from tractatus_core.authority.roster import QUORUM, Approver, Method, Roster, Tier
from tractatus_core.authority.vault import KeyringTrouble, discard_secret, keep_secret
from tractatus_core.errors import BadInput, Conflict

if TYPE_CHECKING:
    from tractatus_core.core import Core

Name = Annotated[str, Field(pattern=r"^\w([\w .@'-]{0,38}\w)?$")]
_SHORTEST_TOTP_SECRET = 32
_ENROLLING_STEPS = 30  # the code is typed before the others approve, which may take a quarter of an hour


class Enrol(Change):
    """Whoever enrols makes the secrets, so the server never has one to send back."""

    scope = Scope.AUTHORITY
    trusted_at_first = True
    kind: Literal["enrol"] = "enrol"
    name: Name
    method: Method
    secret: SecretStr = Field(max_length=1_000, description="The passphrase, or the TOTP secret in base 32.")
    code: SecretStr = Field(default=SecretStr(""), max_length=20, description="For TOTP: the present code.")
    recovery_codes: tuple[SecretStr, ...] = Field(default=(), max_length=credentials.RECOVERY_CODES)

    def describe(self, core: "Core") -> str:
        secret = self.secret.get_secret_value()
        if self.method == "passphrase" and len(secret.strip()) < credentials.SHORTEST_PASSPHRASE:
            raise BadInput(f"A passphrase needs at least {credentials.SHORTEST_PASSPHRASE} characters.")
        if self.method == "totp" and not _is_totp_secret(secret):
            raise BadInput(f"A TOTP secret is base 32, in blocks of 8, with at least {_SHORTEST_TOTP_SECRET} letters.")
        if not all(credentials.RECOVERY_CODE.fullmatch(code.get_secret_value()) for code in self.recovery_codes):
            raise BadInput("A recovery code is four groups of five characters from a to z and 2 to 7, with hyphens.")
        proof = "a passphrase" if self.method == "passphrase" else "an authenticator"
        if core.authority.roster.get(self.name):
            return f"Enrol {self.name} again, with {proof}. Their old one and their old recovery codes stop working"
        return f"Enrol {self.name} as an approver, with {proof}"

    def apply(self, core: "Core") -> Applied:
        roster, approver = core.authority.roster, self._approver(core)
        if self.method == "totp":
            try:
                keep_secret(approver.salt, self.secret.get_secret_value())
            except KeyringTrouble as error:
                raise KeyringTrouble(error.trouble, "Or enrol with a passphrase, which needs none.") from None
        before = roster.get(self.name)
        _replace(core, roster.including(approver), before)
        return Applied(before and before.public(), approver.public())

    def _approver(self, core: "Core") -> Approver:
        secret, salt = self.secret.get_secret_value(), secrets.token_hex(16)
        hashes = tuple(credentials.recovery_hash(code.get_secret_value()) for code in self.recovery_codes)
        approver = Approver(name=self.name, method=self.method, salt=salt, recovery_hashes=hashes)
        if self.method == "passphrase":
            return approver.model_copy(update={"passphrase_hash": credentials.passphrase_hash(secret, salt)})
        step = credentials.totp_step(secret, self.code.get_secret_value(), core.basics.clock.now(), _ENROLLING_STEPS)
        if step is None:
            raise BadInput("That code does not come from the new secret.", "Check the authenticator and its clock.")
        return approver.model_copy(update={"last_step": step})


class RemoveApprover(Change):
    scope = Scope.AUTHORITY
    kind: Literal["remove_approver"] = "remove_approver"
    name: Name

    def describe(self, core: "Core") -> str:
        roster = core.authority.roster
        name, left = roster.find(self.name).name, len(roster.approvers) - 1
        if roster.tier != "TIER_0" and left < roster.quorum:
            raise Conflict(f"{roster.tier} needs {roster.quorum} approvers.", "Enrol another or lower the tier first.")
        return f"Remove the approver {name}" + ("" if left else ". With nobody enrolled, a click approves any change")

    def apply(self, core: "Core") -> Applied:
        approver = core.authority.roster.find(self.name)
        _replace(core, core.authority.roster.without(self.name), approver)
        return Applied(before=approver.public())


class SetTier(Change):
    scope = Scope.AUTHORITY
    kind: Literal["set_tier"] = "set_tier"
    tier: Tier

    def describe(self, core: "Core") -> str:
        roster, quorum = core.authority.roster, QUORUM[self.tier]
        if roster.tier == self.tier:
            raise Conflict(f"The tier is already {self.tier}.")
        if len(roster.approvers) < quorum:
            raise Conflict(
                f"{self.tier} needs {quorum} approvers; enrolled so far: {len(roster.approvers)}.",
                "`tractatus authority enrol NAME` adds one.",
            )
        return f"Go from {roster.tier} to {self.tier}, where a change needs {quorum} of the approvers"

    def approvers_needed(self, core: "Core", *, clicked: bool) -> int:
        """The higher of the two quorums: raising the tier shows that enough people can still prove themselves."""
        return max(core.authority.roster.quorum, QUORUM[self.tier])

    def apply(self, core: "Core") -> Applied:
        roster = core.authority.roster
        core.authority.keep(roster.model_copy(update={"tier": self.tier}))
        return Applied(roster.tier, self.tier)


def _replace(core: "Core", roster: Roster, gone: Approver | None) -> None:
    core.authority.keep(roster)
    core.authority.tokens.revoke_all()  # they may rest on a proof that no longer counts
    if gone and gone.method == "totp":
        discard_secret(gone.salt)


def _is_totp_secret(secret: str) -> bool:
    whole = len(secret) >= _SHORTEST_TOTP_SECRET and len(secret) % 8 == 0
    return whole and set(secret) <= set("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567")


CHANGES = (Enrol, RemoveApprover, SetTier)
