"""What a person proves themselves with: a passphrase, an authenticator's code or a recovery code."""

import base64
import hashlib
import hmac
import re
import secrets
import unicodedata
from datetime import datetime

SHORTEST_PASSPHRASE = 10
RECOVERY_CODES = 8
RECOVERY_CODE = re.compile(r"[a-z2-7]{5}(?:-[a-z2-7]{5}){3}")  # 100 bits: too many to guess, even from its hash
_STEP_SECONDS = 30


def passphrase_hash(passphrase: str, salt: str) -> str:
    """Terminals and toolkits compose accents differently."""
    typed = unicodedata.normalize("NFKC", passphrase).encode(errors="replace")
    return hashlib.scrypt(typed, salt=salt.encode(), n=2**15, r=8, p=3, maxmem=2**26).hex()


def new_recovery_codes() -> list[str]:
    letters = (base64.b32encode(secrets.token_bytes(15)).decode().lower() for _ in range(RECOVERY_CODES))
    return ["-".join(code[start : start + 5] for start in range(0, 20, 5)) for code in letters]


def recovery_hash(code: str) -> str:
    return hashlib.sha256(re.sub(r"[\s-]", "", code).lower().encode(errors="replace")).hexdigest()


def totp_step(secret: str, code: str, now: datetime, steps_back: int = 1) -> int | None:
    """The half minute that a code belongs to, allowing for clocks that differ a little."""
    import pyotp

    present, typed = int(now.timestamp()) // _STEP_SECONDS, "".join(code.split()).encode(errors="replace")
    steps = range(present + 1, present - steps_back - 1, -1)
    return next((step for step in steps if hmac.compare_digest(pyotp.HOTP(secret).at(step).encode(), typed)), None)
