"""Hiding secrets before anything is stored."""

from typing import Any

import re2

from tractatus_resources import load

REDACTED = "[redacted]"

_SOURCES = [*load("secrets")["formats"].values(), *load("secrets")["places"].values()]
_PATTERNS = [re2.compile(source) for source in _SOURCES]
_ANY = re2.compile("|".join(f"(?:{source})" for source in _SOURCES))


def redact(text: str) -> str:
    if _ANY.search(text):
        for pattern in _PATTERNS:
            text = pattern.sub(_hide, text)
    return text


def redact_all(value: Any) -> Any:
    """Redact every string in JSON-like data."""
    match value:
        case str():
            return redact(value)
        case dict():
            return {key: redact_all(item) for key, item in value.items()}
        case list() | tuple():
            return [redact_all(item) for item in value]
    return value


def _hide(match: Any) -> str:
    start, end = match.span(match.re.groups)
    return f"{match.string[match.start() : start]}{REDACTED}{match.string[end : match.end()]}"
