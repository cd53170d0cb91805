"""Finding listed phrases among words, in one pass however long the lists are."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

_WORD = re.compile(r"[^\W_]+(?:[-_./+@][^\W_]+)*")
_CHOICE = re.compile(r"\{([^}]*)\}")
_SHAPE = re.compile(r"(?P<number>\d[\d.]*)|.{2,}(?:(?<!th)(?<!str)(?P<ing>ing)|[^e](?P<ed>ed)|[^sui](?P<s>s))")
_NO_APOSTROPHES = str.maketrans("", "", "'’")
_LONGEST_GAP = 4


def words_of(text: str) -> list[str]:
    """In lower case and without apostrophes, which people often leave out."""
    return _WORD.findall(text.lower().translate(_NO_APOSTROPHES))


class Phrase(NamedTuple):
    tag: str
    start: int
    end: int


@dataclass(slots=True)
class _Node:
    tags: set[str] = field(default_factory=set)
    following: dict[str, "_Node"] = field(default_factory=dict)


# What can be read at one position, such as the word, `-ing` or `@verb`, and where each reading ends.
_Readings = dict[str, set[int]]


class Lexicon:
    """Each list is one string of phrases between commas. `in {this|our|} repo` stands for three.

    In a phrase, `@name` is any phrase of that list, `*` any word, `...` up to four words and `$` the end.
    `-ing`, `-ed`, `-s` and `-number` are words of that shape.
    """

    def __init__(self, lists: Mapping[str, str]) -> None:
        self._root = _Node()
        for tag, phrases in lists.items():
            for words in (words for phrase in phrases.split(",") for words in _spellings(phrase) if words):
                node = self._root
                for word in words:
                    node = node.following.get(word) or node.following.setdefault(word, _Node())
                node.tags.add(tag)

    def find(self, words: Sequence[str]) -> list[Phrase]:
        """By start, and shortest first."""
        readings = [_plain_readings(words, position) for position in range(len(words) + 1)]
        # From the right, so that the phrases inside a phrase are known before it.
        found = [phrase for start in reversed(range(len(words))) for phrase in self._starting_at(start, readings)]
        return sorted(found, key=lambda phrase: (phrase.start, phrase.end, phrase.tag))

    def tags(self, text: str) -> set[str]:
        return {phrase.tag for phrase in self.find(words_of(text))}

    def _starting_at(self, start: int, readings: list[_Readings]) -> Iterator[Phrase]:
        pending = _steps(self._root, readings[start])
        while pending:
            node, end = pending.pop()
            for tag in node.tags:
                if end not in (ends := readings[start].setdefault(f"@{tag}", set())):
                    ends.add(end)
                    pending += _steps(self._root, {f"@{tag}": {end}})
                    yield Phrase(tag, start, end)
            if node.following:
                pending += _steps(node, readings[end])


def _steps(node: _Node, readings: _Readings) -> list[tuple[_Node, int]]:
    return [(node.following[key], end) for key in node.following.keys() & readings.keys() for end in readings[key]]


def _plain_readings(words: Sequence[str], position: int) -> _Readings:
    gap = {"...": set(range(position, min(position + _LONGEST_GAP, len(words)) + 1))}
    if position == len(words):
        return gap | {"$": {position}}
    shape = _SHAPE.fullmatch(words[position])
    keys = (words[position], "*", f"-{shape.lastgroup}" if shape else "*")
    return gap | {key: {position + 1} for key in keys}


def _spellings(phrase: str) -> Iterator[list[str]]:
    choices = [part.split("|") for part in _CHOICE.split(phrase.translate(_NO_APOSTROPHES))]
    return ("".join(choice).split() for choice in product(*choices))
