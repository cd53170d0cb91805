"""Whether a text holds a real secret, as opposed to a placeholder, a reference or a public key."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from tractatus_core.boundaries.patterns import PatternSet, as_bytes, compiled, found
from tractatus_resources import load

MOST_CANDIDATES = 2_000

_DATA = load("secrets")
_PATTERNS = PatternSet(
    (source, (kind, source, table == "formats"))
    for table in ("formats", "suspects")
    for kind, source in _DATA[table].items()
)
_CODE = re.compile(
    r"[$%@/~.#&*!]|[a-z]+://|[A-Za-z_]\w*(?:(?:\??\.|->|::)[A-Za-z_]\w*)+!?$|[A-Z0-9]+(?:_[A-Z0-9]+)+$|arn:"
)
_WORDS = re.compile(
    r"(?:(?:[A-Z]?[a-z]{3,}+|[A-Z][a-z]|[a-z]{1,2}\d?(?![^-_./:])|[A-Z]{2,}+(?![a-z]))\d{0,4}+[-_./:]?)++"
)
_QUOTED_PASSWORD = re.compile(r"""(?i)pass\w*\W*["']$""")
_KEY_BODY = re.compile(r"[A-Za-z0-9+/]{32}")


class Secret(NamedTuple):
    kind: str  # "GitHub token"
    value: str
    certain: bool  # by its format, rather than by its place


def real_secrets(text: str) -> Iterator[Secret]:
    data = as_bytes(text)
    seen = set()
    for kind, source, certain in _PATTERNS.matching(text):
        for match in islice(compiled(source).finditer(data), MOST_CANDIDATES):
            start, end = match.span(match.re.groups)
            if (value := data[start:end].decode(errors="replace")) in seen:
                continue
            seen.add(value)
            lead = data[max(0, start - 60) : start].rpartition(b"\n")[2].decode(errors="replace")
            if _is_real(kind, value, lead, certain) and not (
                found(_DATA["public"], value) or _is_public(lead, kind, certain)
            ):
                yield Secret(kind, value, certain)


def holds_real_secret(text: str) -> bool:
    return any(real_secrets(text))


def names_a_secret(name: str) -> bool:
    """For a variable or a field: true of STRIPE_SECRET_KEY, but not of MAX_TOKENS or STRIPE_PUBLIC_KEY."""
    return name != "PWD" and found(_DATA["name"], name) and not found(_DATA["public"], name)


def is_placeholder(value: str) -> bool:
    return not value or found(_DATA["placeholder"], value)


def _is_public(lead: str, kind: str, certain: bool) -> bool:
    return (not certain or kind == "JSON web token") and found(_DATA["public"], lead)


def _is_real(kind: str, value: str, lead: str, certain: bool) -> bool:
    if kind == "private key":
        return bool(_KEY_BODY.search(value[:400]))
    if is_placeholder(value) or len(set(value)) < 7:
        return False
    is_password = "password in" in kind or bool(_QUOTED_PASSWORD.search(lead))
    could_be_a_name = value != value.upper() if certain else not is_password or value == value.lower()
    if could_be_a_name and _WORDS.fullmatch(value[:200]):
        return False
    return certain or (any(map(str.isdigit, value)) and any(map(str.isalpha, value)) and not _CODE.match(value[:200]))
