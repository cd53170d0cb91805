"""RE2 patterns, and the terms that the packs share."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, Generic, TypeVar

import re2

from tractatus_core.errors import BadInput
from tractatus_resources import load

TERMS = load("boundaries/terms/common")

Label = TypeVar("Label")

_OPTIONS = re2.Options()
_OPTIONS.log_errors = False
_OPTIONS.max_mem = 64 << 20


@lru_cache(maxsize=2048)
def compiled(source: str) -> Any:
    """For bytes: on text, re2 spends most of its time working out offsets."""
    try:
        return re2.compile(source.encode(), _OPTIONS)
    except re2.error as error:
        raise BadInput(f"{source!r} is not an RE2 pattern: {error.args[0].decode()}.") from None


def as_bytes(text: str) -> bytes:
    return text.encode(errors="replace")


def found(source: str, text: str) -> bool:
    return compiled(source).search(as_bytes(text)) is not None


class PatternSet(Generic[Label]):
    """Many patterns, tried in one pass."""

    def __init__(self, patterns: Iterable[tuple[str, Label]]) -> None:
        self._labels = []
        self._set = re2.Set.SearchSet(_OPTIONS)
        for source, label in patterns:
            try:
                self._set.Add(source)
            except re2.error:
                compiled(source)  # says what is wrong with it, if it can
                raise BadInput(f"{source!r} cannot be used as a pattern.") from None
            self._labels.append(label)
        try:
            self._set.Compile()
        except re2.error:
            raise BadInput("The patterns are too large to be tried together.") from None

    def matching(self, text: str) -> list[Label]:
        return [self._labels[number] for number in sorted(self._set.Match(as_bytes(text)) or ())]


def is_throwaway(text: str) -> bool:
    return found(TERMS["throwaway"], text) and not found(TERMS["live"], text)


def is_local(text: str) -> bool:
    return found(TERMS["local"], text)
