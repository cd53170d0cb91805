"""Hiding secrets before anything is stored."""

from collections.abc import Callable, Collection
from typing import Any

import re2

from tractatus_resources import load

REDACTED = "[redacted]"
# Fields that name a place. A folder may be named like a key, and must still be found.
PLACES = frozenset({"project", "worktree", "branch", "cwd", "paths", "observed_projects"})

_SOURCES = [*load("secrets")["formats"].values(), *load("secrets")["places"].values()]
_PATTERNS = [re2.compile(source) for source in _SOURCES]
_ANY = re2.compile("|".join(f"(?:{source})" for source in _SOURCES))
_HARMLESS = re2.compile("|".join(f"(?:{source})" for source in load("secrets")["harmless"].values()))
_LONGEST_SECRET = 2_000


def redact(text: str) -> str:
    if _ANY.search(text):
        for pattern in _PATTERNS:
            text = pattern.sub(_hide, text)
    return text


def redact_all(value: Any, sparing: Collection[str] = ()) -> Any:
    """Redact every string in JSON-like data, but for those under the keys that are spared."""
    return map_strings(redact, value, sparing)


def map_strings(change: Callable[[str], str], value: Any, sparing: Collection[str] = ()) -> Any:
    match value:
        case str():
            return change(value)
        case dict():
            return {key: item if key in sparing else map_strings(change, item, sparing) for key, item in value.items()}
        case list() | tuple():
            return [map_strings(change, item, sparing) for item in value]
    return value


def safe_cut(text: str, at: int) -> int:
    """`at`, or the start of the secret that it would cut in two: half a secret is no longer recognised."""
    offset = max(at - _LONGEST_SECRET, 0)
    around = text[offset : at + _LONGEST_SECRET].encode(errors="replace").decode()
    for pattern in _PATTERNS if _ANY.search(around) else ():
        for match in pattern.finditer(around):
            start = offset + match.start(match.re.groups)
            if start < at < offset + match.end():
                at = start
    return at


def _hide(match: Any) -> str:
    if _HARMLESS.fullmatch(match.group()):
        return str(match.group())
    start, end = match.span(match.re.groups)
    return f"{match.string[match.start() : start]}{REDACTED}{match.string[end : match.end()]}"
