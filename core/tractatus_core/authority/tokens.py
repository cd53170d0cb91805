"""Change tokens: signed, scoped, short-lived and revocable."""

import hashlib
import hmac
import secrets
import threading
from dataclasses import dataclass

from tractatus_core.authority.change import Change, Scope
from tractatus_core.authority.vault import SigningKey
from tractatus_core.clock import Clock
from tractatus_core.errors import NotAllowed

LIFETIME_SECONDS = 300


@dataclass(frozen=True)
class _Grant:
    scope: Scope
    change_digest: str
    expires: float
    approvers: tuple[str, ...]


class ChangeTokens:
    """A token is good for the one change that a person approved, once.

    Grants are kept in memory as well as signed, since on Linux any of the user's programs can read the keyring.
    """

    def __init__(self, key: SigningKey, clock: Clock) -> None:
        self.key = key
        self._clock = clock
        self._grants: dict[str, _Grant] = {}
        self._lock = threading.Lock()

    def issue(self, change: Change, approvers: tuple[str, ...] = ()) -> str:
        """Only for callers who have seen a person approve this change."""
        grant_id = secrets.token_hex(16)
        now = self._clock.ticks()
        with self._lock:
            self._grants = {id: grant for id, grant in self._grants.items() if grant.expires > now}
            self._grants[grant_id] = _Grant(change.scope, change.digest(), now + LIFETIME_SECONDS, approvers)
        return f"{grant_id}.{self._signature(grant_id)}"

    def spend(self, token: str, change: Change) -> tuple[str, ...]:
        """Returns who proved that they approve."""
        grant_id, _, signature = token.partition(".")
        with self._lock:
            grant = self._grants.get(grant_id)
            if grant is None or not hmac.compare_digest(signature.encode(), self._signature(grant_id).encode()):
                raise NotAllowed("This needs a change token.", "A person gets one by approving the change.")
            if grant.expires <= self._clock.ticks():
                raise NotAllowed("The change token has expired.", "Ask for a new one.")
            if grant.scope is not change.scope or grant.change_digest != change.digest():
                raise NotAllowed("The change token was issued for another change.")
            del self._grants[grant_id]
        return grant.approvers

    def revoke(self, token: str) -> None:
        with self._lock:
            self._grants.pop(token.partition(".")[0], None)

    def revoke_all(self) -> None:
        with self._lock:
            self._grants.clear()

    def _signature(self, grant_id: str) -> str:
        return hmac.new(self.key.secret, grant_id.encode(), hashlib.sha256).hexdigest()
