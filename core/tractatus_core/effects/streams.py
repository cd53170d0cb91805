"""Text on its way through a command, with where it came from."""

from collections.abc import Iterable
from typing import NamedTuple

from tractatus_core.effects.model import UNKNOWN

# Runs by position, files by path, the environment's variables as "$NAME", and DOUBT.
Origin = frozenset[int | str]

NOWHERE: Origin = frozenset()
DOUBT: Origin = frozenset(["$"])  # the text depends on which branch was taken


class Stream(NamedTuple):
    text: str = ""
    origin: Origin = NOWHERE
    legible: Origin = NOWHERE  # the part of the origin that can still be read in the text

    @classmethod
    def of(cls, text: str, source: int | str) -> "Stream":
        return cls(text, frozenset([source]), frozenset([source]))

    def saying(self, text: str) -> "Stream":
        return Stream(text, self.origin, self.legible)

    def doubted(self) -> "Stream":
        return Stream(self.text, self.origin | DOUBT, self.legible)


OPAQUE = Stream(UNKNOWN)


def joined(streams: Iterable[Stream], between: str = "") -> Stream:
    parts = list(streams)
    if len(parts) < 2:
        return parts[0] if parts else Stream()
    texts, origins, legibles = zip(*parts, strict=True)
    return Stream(between.join(texts), NOWHERE.union(*origins), NOWHERE.union(*legibles))


def runs_in(origin: Origin) -> frozenset[int]:
    return frozenset(source for source in origin if isinstance(source, int))


def files_in(origin: Origin) -> tuple[str, ...]:
    return tuple(sorted(source for source in origin if isinstance(source, str) and source[0] != "$"))


def variables_in(origin: Origin) -> tuple[str, ...]:
    return tuple(sorted(source[1:] for source in origin - DOUBT if isinstance(source, str) and source[0] == "$"))
