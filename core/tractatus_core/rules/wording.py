"""Comparing and quoting sentences."""

import re

from pydantic import ValidationError

_MARKS = re.compile(r"[`*_\"'“”‘’]")
_WORD = re.compile(r"[\w./-]*\w")


def plain(text: str) -> str:
    return " ".join(text.split())


def gist(text: str) -> str:
    """Equal for sentences that differ only in case, spacing, emphasis and the full stop."""
    return plain(_MARKS.sub("", text)).casefold().rstrip(".!;:")


def words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(gist(text)))


def overlap(first: frozenset[str], second: frozenset[str]) -> float:
    """From 0 for no word in common to 1 for the same words."""
    shared = len(first & second)
    return shared and shared / (len(first) + len(second) - shared)


def why_invalid(error: ValidationError) -> str:
    """Names the field, and never quotes its value, which may be a secret."""
    first = error.errors()[0]
    field = ".".join(map(str, first["loc"]))
    message = "It is blank" if first.get("ctx", {}).get("pattern") == r"\S" else first["msg"]
    return f"{field}: {message}" if field else message
