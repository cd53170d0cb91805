"""From a sentence to tokens: quoted things, known phrases and other words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from tractatus_core.rules.compiler.lexicon import Tags, lexicon, longest_phrases
from tractatus_core.rules.compiler.shapes import EVERYDAY, PACKAGES, PROGRAMS, Shape, shape_of, shape_of_word
from tractatus_core.rules.compiler.unmarked import with_code_marks
from tractatus_resources import load

_TOOLS = load("vocabulary/tools")
_SUBCOMMANDS = frozenset(_TOOLS["subcommands"].split())
_ARTICLES = ("a", "the", "any", "each", "every", "your")
_LAUNCHERS = ("npx", "pnpm", "yarn", "bun", "bunx", "uvx")
_PIECE = re.compile(
    r"""(?P<ticks>`+)(?P<code>.+?)(?P=ticks)(?:'?s\b)?|"(?P<quote>[^"`]{1,120})"|"""
    r"""(?<!\w)'(?P<single>[^'`]{1,80})'(?!\w)"""
    r"""|(?P<comparison>(?<!\S)[=!]==? ?(?:True|False|None|true|false|null|nil|undefined)\b)"""
    r"""|(?P<word>->|=>|--(?=\s)|[ei]\.[ge]\.|\w+://[^\s),]+"""
    r"""|(?:--?|[.*~/@]+)?\w(?:[\w'/*@#+=.-]|:(?=[\w:])|\(\)|!(?=\())*|\S)"""
)
_CONTRACTIONS = [
    (re.compile(pattern, re.IGNORECASE), spelled)
    for pattern, spelled in (
        (r"^can'?t$|^cannot$", "can not"), (r"^won't$", "will not"), (r"^dont$", "do not"), (r"n't$", " not"),
        (r"'re$", " are"), (r"'ll$", " will"), (r"'ve$", " have"), (r"'m$", " am"), (r"'d$", " would"),
        (r"^(it|that|there|what)'s$", r"\1 is"),
    )
]  # fmt: skip
_NOUN_NEXT = re.compile(r" (?!(?:and|or|but|so|in|on|for|here|now|because|unless)\b)[a-z]")
_MARKS = {"—": "-", "–": "-", "--": "-", "->": "→", "=>": "→", "⇒": "→", "➜": "→"}


@dataclass(frozen=True)
class Token:
    text: str
    tags: Tags = frozenset()
    shape: Shape = ""  # set if it is a thing
    quoted: bool = False
    prep: str = ""  # the preposition that governs it, once its clause is known

    @classmethod
    def meaning(cls, tag: str) -> "Token":
        """A word that the sentence implies."""
        return cls(tag, frozenset({tag, tag.partition(":")[0]}))

    def has(self, *tags: str) -> bool:
        return not self.tags.isdisjoint(tags)

    def meanings(self, group: str) -> list[str]:
        return sorted(tag.partition(":")[2] for tag in self.tags if tag.startswith(f"{group}:"))

    @property
    def is_mark(self) -> bool:
        return not (self.shape or self.tags or self.text[:1].isalnum())

    @property
    def is_unknown(self) -> bool:
        return not (self.shape or self.is_mark) and (not self.tags or "unknown" in self.tags)


def any_has(tokens: Iterable[Token], *tags: str) -> bool:
    for token in tokens:  # noqa: SIM110 - every stage calls this, and a loop takes a third of the time
        if not token.tags.isdisjoint(tags):
            return True
    return False


def any_says(tokens: Iterable[Token], *words: str) -> bool:
    for token in tokens:  # noqa: SIM110
        if not token.quoted and token.text.lower() in words:
            return True
    return False


def things_among(tokens: Iterable[Token]) -> list[Token]:
    return [token for token in tokens if token.shape]


def meanings(tokens: Iterable[Token], group: str) -> list[str]:
    return list(dict.fromkeys(meaning for token in tokens for meaning in token.meanings(group)))


@lru_cache(maxsize=8192)  # an edit of a file leaves most of its sentences as they were
def tokens_of(sentence: str) -> tuple[Token, ...]:
    return tuple(_phrases(list(_bare_commands(list(_subcommands(_pieces(sentence)))))))


def _subcommands(pieces: Iterable[Token]) -> Iterator[Token]:
    """In "`kubectl apply`, `edit` or `scale`", the later names borrow the program."""
    stem = ""
    for piece in pieces:
        if stem and piece.shape == "name" and piece.text.islower():
            yield replace(piece, text=f"{stem} {piece.text}", shape="command")
            continue
        if (
            piece.shape == "command"
            and re.fullmatch(r"[a-z-]+(?: [a-z:-]+){1,2}", piece.text)
            and " -" not in piece.text
        ):
            stem = piece.text.rpartition(" ")[0]
        elif piece.text not in (",", "/", "or", "and", "nor"):
            stem = ""
        yield piece


def _pieces(sentence: str) -> Iterator[Token]:
    for match in _PIECE.finditer(with_code_marks(sentence.translate(str.maketrans("’“”", '\'""', "\ufe0f")))):
        if code := (match["code"] or match["comparison"] or "").strip():
            yield Token(code, shape=shape_of(code), quoted=True)
        elif quote := (match["quote"] or match["single"] or "").strip():
            is_prose = " " in quote and quote.split()[0] not in PROGRAMS
            is_word = quote.isalpha() and quote.islower() and quote not in PROGRAMS
            yield Token(quote, shape="text" if is_prose or is_word else shape_of(quote), quoted=True)
        elif (word := match["word"]) and not _is_owner(word, match.string[match.end() : match.end() + 40]):
            word = word if re.fullmatch(r"[ei]\.[ge]\.|\.", word) else word.rstrip(".'") or word
            yield from map(Token, _words(word, bool(_NOUN_NEXT.match(match.string, match.end()))))


def _is_owner(word: str, following: str) -> bool:
    """ "jest's `fail()`" is about no run of jest."""
    return word.endswith("'s") and word[:-2].lower() in PROGRAMS and bool(re.match(r"(?: \w+)? `\w+[.(]", following))


@lru_cache(maxsize=8192)
def _words(word: str, is_before_noun: bool) -> list[str]:
    for pattern, spelled in _CONTRACTIONS if "'" in word or word.lower() in ("dont", "cant", "cannot") else ():
        word = pattern.sub(spelled, word)
    word = word if (word.lower(),) in lexicon() or word.lower() == "user's" else word.removesuffix("'s")
    if "/" in word and (word.lower(),) not in lexicon():
        halves = word.split("/")
        is_known = all(half.lower() in PROGRAMS or half in PACKAGES for half in halves) or all(
            (half.lower(),) in lexicon() for half in halves
        )
        if is_known and all(halves) and (halves[0].lower() in PROGRAMS or not shape_of_word(word)):
            return " / ".join(halves).split()
    if word.lower().endswith("-only") and (word.lower(),) not in lexicon():
        return [*word[:-5].split(), *["only"] * (not is_before_noun)]  # "it is test-only", but "docs-only commits"
    return [part for part in _MARKS.get(word, word).split() if part]


def _bare_commands(pieces: Sequence[Token]) -> Iterator[Token]:
    """Join up a command that was written without code marks: a program, its subcommands and its options."""
    start = 0
    while start < len(pieces):
        end = start + 1
        if pieces[start].text.removeprefix("./") in PROGRAMS and not pieces[start].quoted:
            is_run = start > 0 and pieces[start - 1].text.lower() in ("run", "running")
            while end < len(pieces) and _continues(pieces[start:end], pieces[end], is_run):
                end += 1
        text = " ".join(piece.text for piece in pieces[start:end])
        is_command = end > start + 1 and tuple(text.split()) not in lexicon()
        yield from [Token(text, shape="command")] if is_command else pieces[start:end]
        start = end


def _continues(command: Sequence[Token], piece: Token, is_run: bool) -> bool:
    last = command[-1].text
    if piece.quoted:
        return False
    is_launched = len(command) == 1 and last in _LAUNCHERS and piece.text in PROGRAMS and piece.text not in EVERYDAY
    if is_launched or re.match(r"--?[A-Za-z]", piece.text):
        return True
    is_job = last in ("run", "exec") or (is_run and len(command) == 1 and last in _TOOLS["target_runners"])
    if is_job:
        return piece.text[0].isalpha() and not any_has(_phrases([piece]), "link", "prep", "joiner", "mark")
    is_target = len(command) == 1 and re.fullmatch(r"[a-z]+:[\w:-]+", piece.text)
    return bool(is_target) or (piece.text in _SUBCOMMANDS and not last.startswith("-") and last != "just")


def _phrases(pieces: Sequence[Token]) -> Iterator[Token]:
    known, start = lexicon(), 0
    words = [piece.text.lower() if not piece.shape or piece.text in _TOOLS["quoted_words"] else "" for piece in pieces]
    while start < len(pieces):
        ends = range(min(len(pieces), start + longest_phrases().get(words[start], 1)), start, -1)
        end = next((end for end in ends if tuple(words[start:end]) in known), start + 1)
        if (
            end == start + 2
            and words[start] in _ARTICLES
            and tuple(words[start + 1 : end + 1]) in known
            and end < len(words)
        ):
            end = start + 1  # "a [commit message]", not "[a commit] message"
        piece, tags = pieces[start], known.get(tuple(words[start:end]), frozenset())
        if end > start + 1:
            yield Token(" ".join(words[start:end]), tags)
        elif piece.shape:
            yield piece
        elif piece.text in ("grep", "cat") and words[end : end + 1] in (["it"], ["them"]):
            yield replace(piece, tags=known["read",])
        else:
            is_written_so = piece.text != words[start] and (piece.text,) in known
            shape = shape_of_word(piece.text)
            is_only_word = shape in ("code", "name", "path") and tags and not piece.text.islower()
            yield replace(
                piece, tags=known[piece.text,] if is_written_so else tags, shape="" if is_only_word else shape
            )
        start = end
