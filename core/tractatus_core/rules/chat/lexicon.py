"""Finding listed phrases among words, in one pass however long the lists are."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

_WORD = re.compile(r"[^\W_]+(?:[-_./+@][^\W_]+)*")
_CHOICE = re.compile(r"\{([^}]*)\}")
_NO_APOSTROPHES = str.maketrans("", "", "'’")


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


class Lexicon:
    """Each list is one string of phrases between commas. `in {this|our|} repo` stands for three."""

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
        found: list[Phrase] = []
        for start, word in enumerate(words):
            node, end = self._root.following.get(word), start + 1
            while node:
                found.extend(Phrase(tag, start, end) for tag in node.tags)
                node, end = node.following.get(words[end]) if end < len(words) else None, end + 1
        return found

    def tags(self, text: str) -> set[str]:
        return {phrase.tag for phrase in self.find(words_of(text))}


def _spellings(phrase: str) -> Iterator[list[str]]:
    choices = [part.split("|") for part in _CHOICE.split(phrase.translate(_NO_APOSTROPHES))]
    return ("".join(choice).split() for choice in product(*choices))
