"""Paragraphs into sentences, and sentences into clauses of tagged words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from tractatus_core.rules.chat.lexicon import Phrase, words_of
from tractatus_core.rules.chat.own_words import LIST_MARK
from tractatus_core.rules.chat.vocabulary import vocabulary

_MENTION = re.compile(r"""`[^`\n]{1,200}`|"[^"]{1,600}"|“[^”]{1,600}”|(?<!\w)['‘]\S.{0,300}?['’](?!\w)""")
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\betc)(?<![.!?])[.!?]+\)?(?:\s+|$)")
_CLAUSE_END = re.compile(
    r"(?:[,;:]\s+|\s[-–]{1,2}\s|\s?—\s?|\s\(|\)\s)|\s(?=(?:and|but|so|because|since|then)\s)|(?<!you)\s(?=please \w)",
    re.IGNORECASE,
)
_NAME = re.compile(r"`|\w/|\w\.[a-z]|(?<!\w)\.[a-z]|--\w|\w_\w")
_WRAPPED_WIDTH = 60
_FRAMES = ("announcing", "reminding", "SESSION", "PHASE", "PROJECT", "PERMANENT")
PREAMBLE = ("filler", *_FRAMES)


@dataclass(frozen=True)
class Clause:
    start: int  # in its sentence
    words: list[str]  # what is only mentioned, in quotes or as code, is one meaningless word
    phrases: list[Phrase]
    after_pause: bool  # punctuation comes before it, not just a conjunction

    @cached_property
    def tags(self) -> set[str]:
        """Words such as "in future" frame a clause only from its edges; inside it they are part of the subject."""
        head = self.skip(0, *PREAMBLE)
        tail = len(self.words) - (self.words[-1] in ("please", "too", "ok", "thanks"))
        framing = not self.end_of(0, "reason")
        return {
            tag
            for tag, start, end in self.phrases
            if tag not in _FRAMES or (framing and (start <= head or (end >= tail and tag != "reminding")))
        }

    def end_of(self, position: int, *tags: str) -> int | None:
        """Where the longest phrase ends that starts at `position` and has one of the tags."""
        return max((end for tag, start, end in self.phrases if start == position and tag in tags), default=None)

    def skip(self, position: int, *tags: str) -> int:
        while end := self.end_of(position, *tags):
            position = end
        return position


@dataclass(frozen=True)
class Sentence:
    text: str
    clauses: list[Clause]
    heading: "Sentence | None"  # the line that leads in to the list which this is part of

    @cached_property
    def tags(self) -> set[str]:
        named = {"named"} if _NAME.search(self.text) else set()
        return named.union(*(clause.tags for clause in self.clauses))

    @property
    def asks(self) -> bool:
        return self.text.endswith("?")


def sentences_of(paragraphs: list[str]) -> list[Sentence]:
    found: list[Sentence] = []
    heading = None
    for paragraph in paragraphs:
        for number, line in enumerate(_lines(paragraph)):
            mark = LIST_MARK.match(line)
            if not mark and number == 0 and found and found[-1] is not heading:
                heading = None
            found.extend(_split(line[mark.end() if mark else 0 :], heading))
            if not mark and found and (found[-1].text.endswith(":") or "announcing" in found[-1].tags):
                heading = found[-1] if found[-1].text.endswith((":", ".")) else heading
    return found


def _lines(paragraph: str) -> list[str]:
    """A line that an editor wrapped is joined up again."""
    lines: list[str] = []
    for line in filter(str.strip, paragraph.replace("**", "").split("\n")):
        wrapped = (
            lines and len(lines[-1]) > _WRAPPED_WIDTH and lines[-1][-1] not in ".!?:" and line.lstrip()[0].islower()
        )
        if wrapped and not LIST_MARK.match(line):
            lines[-1] += f" {line.strip()}"
        else:
            lines.append(line.strip())
    return lines


def _split(line: str, heading: Sentence | None) -> Iterator[Sentence]:
    masked = _MENTION.sub(lambda found: "x" * len(found[0]), line)
    start = 0
    for end in [*(found.end() for found in _SENTENCE_END.finditer(masked)), len(line)]:
        if clauses := list(_clauses(masked[start:end])):
            yield Sentence(line[start:end].rstrip(), clauses, heading)
        start = end


def _clauses(text: str) -> Iterator[Clause]:
    start, after_pause = 0, True
    for found in [*_CLAUSE_END.finditer(text), None]:
        if words := words_of(text[start : found.start() if found else None]):
            yield Clause(start, words, vocabulary().find(words), after_pause)
        if found:
            start, after_pause = found.end(), bool(found[0].strip())
