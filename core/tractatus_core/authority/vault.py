"""The system's keyring. Hooks never come here, so they work whatever state it is in."""

import secrets
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from enum import Enum
from types import ModuleType
from typing import Any

from tractatus_core.errors import Conflict

KEYRING_SERVICE = "tractatus"
_SIGNING_KEY = "signing-key"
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
    if secret := _ask(lambda keyring: keyring.get_password(KEYRING_SERVICE, name)):
        return str(secret)
    raise KeyringTrouble(Trouble.EMPTY)


def keep_secret(name: str, secret: str) -> None:
    _ask(lambda keyring: keyring.set_password(KEYRING_SERVICE, name, secret))


def discard_secret(name: str) -> None:
    """Nothing refers to it any more, so one that cannot be reached may stay."""
    with suppress(KeyringTrouble):
        _ask(lambda keyring: keyring.delete_password(KEYRING_SERVICE, name))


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
            stored = _ask(lambda keyring: keyring.get_password(KEYRING_SERVICE, _SIGNING_KEY))
            if not stored:
                keep_secret(_SIGNING_KEY, fresh)
        except KeyringTrouble as error:
            self._secret = fresh
            return error.problem
        self._secret = self._secret or stored or fresh
        return ""


def _ask(question: Callable[[ModuleType], Any]) -> Any:
    import keyring  # slow to import
    from keyring.errors import InitError, KeyringLocked

    answer: Future[Any] = Future()

    def run() -> None:
        try:
            answer.set_result(question(keyring))
        except Exception as error:
            answer.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    try:
        return answer.result(_WAIT_SECONDS)
    except (TimeoutError, KeyringLocked, InitError):  # the last: it needs a password before it can be created
        raise KeyringTrouble(Trouble.LOCKED) from None
    except Exception:  # backends pass on their own errors, such as those of D-Bus
        raise KeyringTrouble(Trouble.ABSENT) from None
