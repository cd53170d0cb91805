"""The system's keyring. Hooks never come here, so they work whatever state it is in."""

import json
import secrets
import threading
from concurrent.futures import Future
from contextlib import suppress
from enum import Enum
from typing import Any

from tractatus_core.errors import Conflict

KEYRING_SERVICE = "tractatus"
_SIGNING_KEY = "signing-key"
_AUTHENTICATORS = "authenticators"  # one entry for all, since a keyring cannot be listed
_WAIT_SECONDS = 3  # a locked keyring may be waiting for its password


class Trouble(Enum):
    LOCKED = ("the keyring is locked", "Unlock it and try again.")
    ABSENT = ("no keyring is available", "Start one, such as GNOME Keyring or KWallet.")
    EMPTY = ("the keyring has been emptied of what Tractatus kept in it", "Enrol again.")


class KeyringTrouble(Conflict):
    def __init__(self, trouble: Trouble, way_round: str = "") -> None:
        self.trouble = trouble
        self.problem, remedy = trouble.value
        super().__init__(f"{self.problem[0].upper()}{self.problem[1:]}.", f"{remedy} {way_round}".strip())


def read_secret(name: str) -> str:
    if secret := _authenticators().get(name):
        return secret
    raise KeyringTrouble(Trouble.EMPTY)


def keep_secret(name: str, secret: str) -> None:
    _write(_AUTHENTICATORS, json.dumps({**_authenticators(), name: secret}))


def discard_secret(name: str) -> None:
    """Nothing refers to it any more, so one that cannot be reached may stay."""
    with suppress(KeyringTrouble):
        _write(
            _AUTHENTICATORS, json.dumps({kept: secret for kept, secret in _authenticators().items() if kept != name})
        )


def forget_secrets() -> None:
    """Remove all of ours. It needs no store. Raises KeyringTrouble if the keyring is locked or absent."""
    for entry in filter(_read, (_SIGNING_KEY, _AUTHENTICATORS)):
        _ask("delete_password", entry)


class SigningKey:
    """Signs change tokens. It lives in the keyring or in memory, never in a file."""

    def __init__(self) -> None:
        self._secret = ""
        self._lock = threading.Lock()

    @property
    def secret(self) -> bytes:
        with self._lock:
            if not self._secret:
                self._settle()
            return self._secret.encode()

    @property
    def problem(self) -> str:
        """Why the key is only in memory; empty when the keyring holds it. The keyring is asked afresh."""
        with self._lock:
            return self._settle()

    def _settle(self) -> str:
        fresh = self._secret or secrets.token_hex()
        try:
            stored = _read(_SIGNING_KEY)
            if not stored:
                _write(_SIGNING_KEY, fresh)
        except KeyringTrouble as error:
            self._secret = fresh
            return error.problem
        self._secret = self._secret or stored or fresh
        return ""


def _authenticators() -> dict[str, str]:
    return dict(json.loads(_read(_AUTHENTICATORS) or "{}"))


def _read(entry: str) -> str:
    return str(_ask("get_password", entry) or "")


def _write(entry: str, secret: str) -> None:
    _ask("set_password", entry, secret)


def _ask(operation: str, *arguments: str) -> Any:
    import keyring  # slow to import
    from keyring.errors import InitError, KeyringLocked

    answer: Future[Any] = Future()

    def run() -> None:
        try:
            answer.set_result(getattr(keyring, operation)(KEYRING_SERVICE, *arguments))
        except Exception as error:
            answer.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    try:
        return answer.result(_WAIT_SECONDS)
    except (TimeoutError, KeyringLocked, InitError):  # the last: it needs a password before it can be created
        raise KeyringTrouble(Trouble.LOCKED) from None
    except Exception:  # backends pass on their own errors, such as those of D-Bus
        raise KeyringTrouble(Trouble.ABSENT) from None
