"""Paragraphs into sentences, and sentences into clauses of tagged words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from tractatus_core.rules.chat.lexicon import Phrase, words_of
from tractatus_core.rules.chat.own_words import LIST_MARK
from tractatus_core.rules.chat.vocabulary import vocabulary
from tractatus_resources import load

_MENTION = re.compile(r"""`[^`\n]{1,200}`|"[^"]{1,600}"|“[^”]{1,600}”|(?<!\w)['‘]\S.{0,300}?['’](?!\w)""")
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\betc)(?<![.!?])[.!?]+\)?(?:\s+(?!\s|Not )|$)")
_CLAUSE_END = re.compile(
    r"(?:[,;:]\s+|\s[-–]{1,2}\s|\s?—\s?|\s\(|\)\s)|(?<!just)\s(?=(?:but|so|because|since|then)\s)"
    r"|(?<!you)\s(?=please \w)|(?<!\bin this)(?<!\bfor this)(?<!\bnow)\s(?=and\s)",
    re.IGNORECASE,
)
# "Never, ever, push" and "do not, for any reason, push" are one clause each.
_INTERRUPTION = re.compile(r"(?:(?<=ever)|(?<=do not)|(?<=n't)), (?:ever\b,?|\w+ any \w+,)", re.IGNORECASE)
_NAME = re.compile(r"`|\w/|\w\.[a-z]|(?<!\w)\.[a-z]|--\w|\w_\w")
_LONGEST_LABEL = 8
_SPELLINGS = load("chat/spellings")
_WRAPPED_WIDTH = 60
_FRAMES = ("announcing", "reminding", "spanning", "SESSION", "PHASE", "PROJECT", "PERMANENT")
_ABOUT_THE_AGENT = ("trigger", "occasion", "addressed", "spanning", "enduring")
_PREAMBLE = ("filler", *_FRAMES)


@dataclass(frozen=True)
class Clause:
    start: int  # in its sentence
    words: list[str]  # what is only mentioned, in quotes or as code, is one meaningless word
    phrases: list[Phrase]
    after_pause: bool  # punctuation comes before it, not just a conjunction
    is_last: bool
    before_colon: bool

    @cached_property
    def tags(self) -> set[str]:
        """Words such as "in future" frame a clause only from its edges; inside it they are part of the subject."""
        head = self.head
        tail = len(self.words) - (self.words[-1] in ("please", "too", "ok", "thanks"))
        framing = not self.end_of(0, "reason", "idiom", "aiming")
        places = {start + offset for tag, start, _ in self.phrases if tag in (*_FRAMES, "place") for offset in (0, 1)}
        phrases = [phrase for phrase in self.phrases if phrase.start < self._end_of_order]
        edges = {
            "stressed": self.is_afterthought and self.is_last,
            "trailing": any(tag in ("announcing", "PROJECT") and start > head for tag, start, _ in phrases),
            "inferring": self.end_of(0, "consequence") and head < len(self.words),
            "announcing": self.is_label,
            "topical": self._is_heading and any(tag == "topic" for tag, _, _ in self.phrases),
            "excluding": self.words[head : head + 1] == ["never"] and not self.is_afterthought,
            "generic": any(self._is_generic(phrase) for phrase in phrases if phrase.tag == "artefact"),
            "particular": any(self.end_of(head + step, "definite", "anaphor") for step in (1, 2, 3)),
            # "The page should:" heads a specification.
            "describing": self.before_colon
            and self.end_of(head, "definite")
            and any(tag == "obliging" for tag, _, _ in phrases),
            "prefaced": self.end_of(head, "occasion"),
            "conditional": self.end_of(head, "condition") and not self.end_of(head, *_ABOUT_THE_AGENT),
        }
        return {tag for tag, shown in edges.items() if shown} | {
            tag
            for tag, start, end in phrases
            if tag not in _FRAMES
            or (framing and (start <= head or (tag != "reminding" and (end >= tail or self._is_heading))))
            if tag != "pointing" or start not in places  # "in this repo" points at no one job
        }

    @cached_property
    def head(self) -> int:
        """Where the clause proper starts: after "oh and from now on" or "remember", but at "remember to"."""
        position = 0
        while (end := self.end_of(position, *_PREAMBLE)) and end >= (self.end_of(position, "request", "idiom") or 0):
            position = end
        return position

    @cached_property
    def _end_of_order(self) -> int:
        """In "write a hook that ..." and "add a note saying ...", the rest is about the hook or the note."""
        is_order = self.end_of(self.head, "verb") and not self.end_of(self.head, "request", "ensuring", "announcing")
        return next((start for tag, start, _ in self.phrases if is_order and tag == "embedding"), len(self.words))

    @property
    def has_subject(self) -> bool:
        return bool(self.end_of(self.head, "subject", "speaker", "we", "definite")) and not self.before_colon

    @property
    def is_personal(self) -> bool:
        """The person speaks of themselves, or of how a thing strikes them."""
        start = self.skip(0, "cause", "filler")
        is_of_self = self.end_of(start, "myself") and not self.end_of(start, "request", "wish")
        return bool(is_of_self or "striking" in self.tags)

    @property
    def is_afterthought(self) -> bool:
        """Nothing but "always" or "every time", which stresses what came before."""
        return self.end_of(self.skip(0, "filler"), "afterthought") == len(self.words)

    @property
    def is_label(self) -> bool:
        """A few words such as "our convention:" or "one general point:"."""
        tags = {phrase.tag for phrase in self.phrases}
        return self._is_heading and "rule_word" in tags and not tags & {"product", "being", "obliging"}

    @property
    def _is_heading(self) -> bool:
        """Short, before a colon, and no order itself."""
        is_order = self.end_of(self.head, "verb") or self.words[self.head : self.head + 1] == ["the"]
        return self.before_colon and not is_order and len(self.words) - self.head <= _LONGEST_LABEL

    def _is_generic(self, thing: Phrase) -> bool:
        """The wish "keep diffs small" is about all diffs; "keep the diffs" and "write tests for it" are not."""
        particular = any(self.end_of(thing.start - back, "determiner", "linking") for back in (1, 2))
        described = thing.end < len(self.words) and not self.end_of(thing.end, "purpose")
        return self.words[thing.end - 1].endswith("s") and described and not particular

    def end_of(self, position: int, *tags: str) -> int | None:
        """Where the longest phrase ends that starts at `position` and has one of the tags."""
        return max(self._ends.get((position, tag), 0) for tag in tags) or None

    @cached_property
    def _ends(self) -> dict[tuple[int, str], int]:
        return {(start, tag): end for tag, start, end in self.phrases}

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
        return self.text.endswith("?") and self.clauses[-1].end_of(0, "assent") != len(self.clauses[-1].words)


def sentences_of(paragraphs: list[str]) -> list[Sentence]:
    found: list[Sentence] = []
    heading = None
    for paragraph in paragraphs:
        for number, line in enumerate(_lines(paragraph)):
            mark = LIST_MARK.match(line)
            if not mark and number == 0 and found and found[-1] is not heading:
                heading = None
            item = line[mark.end() if mark else 0 :]
            if mark and heading and _is_unfinished(heading):
                item = f"{heading.text[heading.clauses[-1].start :].rstrip(':')} {item}"
            found.extend(_split(item, heading))
            if not mark and found and (found[-1].text.endswith(":") or "announcing" in found[-1].tags):
                heading = found[-1] if found[-1].text.endswith((":", ".")) else heading
    return found


def _is_unfinished(heading: Sentence) -> bool:
    """As "Please never:" is, which each item of its list completes."""
    clause = heading.clauses[-1]
    return clause.end_of(clause.head, "universal", "negation", "refusal", "absolute_refusal") == len(clause.words)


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
    masked = _INTERRUPTION.sub(
        lambda found: found[0].replace(",", " "), _MENTION.sub(lambda found: "x" * len(found[0]), line)
    )
    start = 0
    for end in [*(found.end() for found in _SENTENCE_END.finditer(masked)), len(line)]:
        if clauses := list(_clauses(masked[start:end])):
            yield Sentence(line[start:end].rstrip(), clauses, heading)
        start = end


def _clauses(text: str) -> Iterator[Clause]:
    start, after_pause = 0, True
    for found in [*_CLAUSE_END.finditer(text), None]:
        ending = found[0] if found else text.rstrip()[-1:]
        if typed := words_of(text[start : found.start() if found else None]):
            words = [_SPELLINGS.get(word, word) for word in typed]
            yield Clause(
                start, words, vocabulary().find(words), after_pause, is_last=not found, before_colon=":" in ending
            )
        if found:
            start, after_pause = found.end(), bool(found[0].strip())
