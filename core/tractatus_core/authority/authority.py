"""Checking people's proofs against the roster."""

import hmac
import math
import threading
from collections.abc import Sequence
from datetime import timedelta

from pydantic import BaseModel, Field, SecretStr, ValidationError

from tractatus_core.authority.credentials import passphrase_hash, recovery_hash, totp_step
from tractatus_core.authority.roster import Approver, Roster
from tractatus_core.authority.tokens import ChangeTokens
from tractatus_core.authority.vault import KeyringTrouble, SigningKey, Trouble, read_secret
from tractatus_core.basics import Basics
from tractatus_core.errors import Conflict, NotAllowed
from tractatus_core.files import write_atomically
from tractatus_core.store.tables import AuditEntry

FIRST_WAIT_SECONDS = 30
LONGEST_WAIT_SECONDS = 3_600
_ID = "roster"


class Proof(BaseModel):
    approver: str = Field(default="", max_length=200, description="May be left out while only one is enrolled.")
    secret: SecretStr = Field(max_length=1_000, description="A passphrase, a TOTP code or a recovery code.")


class Authority:
    def __init__(self, basics: Basics) -> None:
        self._basics = basics
        self._documents = basics.documents("authority", Roster)
        self.roster = (stored := self._documents.get(_ID)) or Roster()
        if stored:
            self._copy(stored)
        elif copied := self._copied_roster():
            self.keep(copied)
        self.tokens = ChangeTokens(SigningKey(), basics.clock)
        # Held while proofs are checked or a change is made: guesses sent together are counted one by one.
        self.lock = threading.RLock()

    def keep(self, roster: Roster) -> None:
        self._documents.save(_ID, roster)
        self.roster = roster
        self._copy(roster)

    def verify(self, proofs: Sequence[Proof], needed: int) -> tuple[str, ...]:
        """The approvers' names. No code is used up unless all the proofs hold."""
        with self.lock:
            given = {self.roster.find(proof.approver).name: proof.secret.get_secret_value() for proof in proofs}
            given = {name: secret for name, secret in given.items() if secret.strip()}
            if len(given) < needed:
                who = "an approver" if needed == 1 else f"{needed} different approvers"
                raise NotAllowed(f"This change needs the passphrase or code of {who}.")
            roster = self.roster
            for name, secret in given.items():
                proved = self._after_proof(roster.find(name), secret)
                roster = roster.including(proved.model_copy(update={"wrong_guesses": 0, "barred_until": None}))
            if given:
                self.keep(roster)
            return tuple(given)

    def keyring_problem(self) -> str:
        """Empty when the keyring holds all that it should."""
        try:
            for approver in self.roster.approvers:
                if approver.method == "totp":
                    read_secret(approver.salt)
        except KeyringTrouble as error:
            return error.problem
        return self.tokens.key.problem

    def _copy(self, roster: Roster) -> None:
        write_atomically(self._basics.home.approvers, roster.model_dump_json().encode())

    def _copied_roster(self) -> Roster | None:
        path = self._basics.home.approvers
        try:
            return Roster.model_validate_json(path.read_bytes()) if path.exists() else None
        except (OSError, ValidationError):
            raise Conflict(
                f"The store has no approvers, and their copy in {path} cannot be read.", "Delete it, then enrol again."
            ) from None

    def _after_proof(self, approver: Approver, secret: str) -> Approver:
        # A recovery code works during a wait, so that an agent's guessing cannot shut the person out.
        unused = tuple(kept for kept in approver.recovery_hashes if kept != recovery_hash(secret))
        if unused != approver.recovery_hashes:
            return approver.model_copy(update={"recovery_hashes": unused})
        now = self._basics.clock.now()
        if approver.barred_until and approver.barred_until > now:
            seconds = math.ceil((approver.barred_until - now).total_seconds())
            raise NotAllowed(
                f"There were too many wrong guesses for {approver.name}.",
                f"Try again in {seconds} seconds, or use a recovery code.",
            )
        if approver.method == "passphrase":
            if hmac.compare_digest(passphrase_hash(secret, approver.salt), approver.passphrase_hash):
                return approver
        elif (step := totp_step(_totp_secret(approver), secret, now)) is not None:
            if step <= approver.last_step:
                raise NotAllowed(f"That code of {approver.name} has been used.", "Wait for the next one.")
            return approver.model_copy(update={"last_step": step})
        self._count_wrong_guess(approver)
        raise NotAllowed(f"That is not the {'code' if approver.method == 'totp' else 'passphrase'} of {approver.name}.")

    def _count_wrong_guess(self, approver: Approver) -> None:
        guesses = approver.wrong_guesses + 1
        excess = guesses - self._basics.settings.current.authority.guesses_before_wait
        wait = timedelta(seconds=min(FIRST_WAIT_SECONDS * 2 ** min(excess, 16), LONGEST_WAIT_SECONDS))
        until = self._basics.clock.now() + wait if excess >= 0 else None
        self.keep(self.roster.including(approver.model_copy(update={"wrong_guesses": guesses, "barred_until": until})))
        summary = f"A wrong passphrase or code for {approver.name}, {guesses} in a row"
        self._basics.audit.record(AuditEntry(event="proof", outcome="refused", service="admin", summary=summary))


def _totp_secret(approver: Approver) -> str:
    try:
        return read_secret(approver.salt)
    except KeyringTrouble as error:
        needs = (
            "That needs one of your recovery codes." if error.trouble is Trouble.EMPTY else "Or use a recovery code."
        )
        raise KeyringTrouble(error.trouble, needs) from None
