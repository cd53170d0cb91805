"""The key that signs change tokens. It lives in the keyring or in memory, never in a file."""

import secrets
import threading
from dataclasses import dataclass
from queue import Empty, SimpleQueue

KEYRING_SERVICE = "tractatus"
_ENTRY = "signing-key"
_WAIT_SECONDS = 3  # a locked keyring may be waiting for a password


@dataclass(frozen=True)
class _Key:
    secret: str
    problem: str = ""


class SigningKey:
    def __init__(self) -> None:
        self._key: _Key | None = None
        self._lock = threading.Lock()

    @property
    def secret(self) -> bytes:
        return self._get().secret.encode()

    @property
    def problem(self) -> str:
        """Why the key is only in memory; empty when the keyring holds it."""
        return self._get().problem

    def _get(self) -> _Key:
        with self._lock:
            if self._key is None:
                answer: SimpleQueue[_Key] = SimpleQueue()
                threading.Thread(target=lambda: answer.put(_from_keyring()), daemon=True).start()
                try:
                    self._key = answer.get(timeout=_WAIT_SECONDS)
                except Empty:
                    self._key = _Key(secrets.token_hex(), "the keyring did not answer; it may be locked")
            return self._key


def _from_keyring() -> _Key:
    import keyring  # slow to import, and hooks never need it
    from keyring.errors import KeyringError, KeyringLocked

    fresh = secrets.token_hex()
    try:
        if stored := keyring.get_password(KEYRING_SERVICE, _ENTRY):
            return _Key(stored)
        keyring.set_password(KEYRING_SERVICE, _ENTRY, fresh)
    except KeyringLocked:
        return _Key(fresh, "the keyring is locked")
    except KeyringError:
        return _Key(fresh, "no keyring is available")
    return _Key(fresh)
