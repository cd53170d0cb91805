"""What can be seen of a check, its sentence and its file, as names that `trust` has weights for."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.compiler.document import Passage
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, things_among

# The fields of a check that say what it is about, and those whose values come from a short list.
_OBJECT_FIELDS = (
    "command", "run", "update", "code", "imports", "packages", "text", "formats", "types", "scopes", "branches",
    "branch", "key", "value", "port", "tool", "paths",
)  # fmt: skip
_CHOICE_FIELDS = ("named", "trait", "before", "against", "used_as", "of", "style", "bound")
_NARROWING = ("language", "files", "role", "area", "service", "noun")
_LOOKS = {
    "placeholder": r"<\w|\{\w+\}|\.\.\.|\b(?:[Mm]y|[Yy]our|[Ff]oo|[Ss]ome|[Ee]xample)(?:\b|[A-Z_])|path/to",
    "activity": r"^@\w+$",
    "word": r"^[A-Za-z][a-z]*$",
    "identifier": r"^\w*(?:[a-z][A-Z]|_)\w*$",
    "call": r"\(",
    "argument": r"\([^)]",
    "member": r"\w\.\w",
    "quote": r"[\"']",
    "option": r"(?:^| )--?\w",
    "wildcard": r"\*",
    "folder": r"/$",
    "slash": r"/.",
    "everything": r"^\*+$",
    "assignment": r"=|: ",
}


class Mentions:
    """How a whole file speaks of each thing that it names."""

    def __init__(self, statements: Iterable[Statement]) -> None:
        self._counts: Counter[tuple[str, str]] = Counter()
        for statement in statements:
            self._counts.update(self._of(statement))

    def besides(self, statement: Statement, text: str, manner: str) -> int:
        key = (_stem(text), manner)
        return self._counts[key] - (key in self._of(statement))

    @staticmethod
    def _of(statement: Statement) -> set[tuple[str, str]]:
        manner = "banned" if statement.bans else "advised" if statement.demands else "described"
        texts = (token.text for token in things_among(statement.main))
        return {(stem, manner) for text in texts for stem in (_stem(text), _stem(text).partition(" ")[0])}


@dataclass(frozen=True)
class Candidate:
    check: Check
    statement: Statement
    passage: Passage
    mentions: Mentions


def signs_of(candidate: Candidate) -> set[str]:
    """Most come twice: alone, and with the sort of check, since a sign may bear on one sort only."""
    check, statement = candidate.check, candidate.statement
    sort = f"{check.kind}/{'ban' if statement.bans else 'told' if statement.demands else 'stated'}"
    seen = [
        *_of_check(check),
        *_of_objects(check, statement, candidate.mentions),
        *_of_what_is_left_out(check, statement),
        *_of_statement(statement),
        *_of_surroundings(statement, candidate.passage),
    ]
    return {sort, *seen, *(f"{sort} {sign}" for sign in seen), *_of_wording(statement)}


def _of_check(check: Check) -> Iterator[str]:
    for name, value in check.model_dump(exclude_defaults=True).items():
        yield f"field={name}"
        if name in _CHOICE_FIELDS:
            yield from (f"{name}={one}" for one in _texts(value))
        if isinstance(value, tuple):
            yield from _over(name, len(value), 1, 3)


def _of_objects(check: Check, statement: Statement, mentions: Mentions) -> Iterator[str]:
    objects = next((_texts(value) for name in _OBJECT_FIELDS if (value := getattr(check, name, None))), [])
    for text in objects[:3]:
        yield from (f"object looks={name}" for name, pattern in _LOOKS.items() if re.search(pattern, text))
        yield from _over("object words", len(text.split()), 1, 2, 4)
        yield from _over("object length", len(text), 3, 6, 15, 30)
        yield f"object={_stem(text).partition(' ')[0]}"
        for manner in ("banned", "advised", "described"):
            yield from _over(f"object {manner} elsewhere", mentions.besides(statement, text, manner), 0, 2)
        yield from ["object is of another sentence"] * (text[0] != "@" and text not in statement.sentence)
    named = [token for token in things_among(statement.main) if any(_overlap(token.text, text) for text in objects)]
    for token in named[:1]:
        at = statement.main.index(token)
        yield from (f"object shape={token.shape}", f"object quoted={token.quoted}", f"object under={token.prep}")
        yield f"before object={_sort_of(statement.main[:at][-1:])}"
        yield f"after object={_sort_of(statement.main[at + 1 :][:1])}"
        yield from _over("words after object", sum(not (t.shape or t.is_mark) for t in statement.after(token)), 0, 2, 5)
    for other in statement.beside if statement.bans else ():
        advised = [token.text for token in things_among(other.main) if not other.bans]
        yield from ["object is in its passage's advice"] * any(text in one for text in objects for one in advised)


def _of_what_is_left_out(check: Check, statement: Statement) -> Iterator[str]:
    """Words that the check does not carry may have narrowed the rule, or have been its real object."""
    carried = check.model_dump_json().lower()
    is_placed = bool(getattr(check, "paths", ()) or getattr(check, "when_changed", ()))
    titles = [token for frame in statement.frames[1:][-2:] for token in frame.tokens]
    for where, tokens in (("main", statement.main), ("title", titles), *statement.parts.items()):
        for token in tokens:
            groups = [group for group in _NARROWING if token.has(group)]
            if not any(
                name in carried for name in (token.text.lower(), *(m for g in groups for m in token.meanings(g)))
            ):
                sorts = [token.shape] if token.shape else ["unknown"] if token.is_unknown else groups
                yield from (f"{where} leaves {sort} under={token.prep}" for sort in sorts)
                yield from (f"{where} leaves {sort} placed={is_placed}" for sort in sorts)


def _of_statement(statement: Statement) -> Iterator[str]:
    yield from (f"mood={statement.mood}", f"joiner={statement.joiner}", f"opens={_sort_of(statement.words[:1])}")
    yield from (flag for flag in ("hedged", "is_contrast", "is_lead_in", "is_sample") if getattr(statement, flag))
    yield from (link for link in ("leans_on", "allowed", "recommended", "followed_by") if getattr(statement, link))
    yield from _over("words", len(statement.words), 2, 4, 7, 11)
    yield from _over("unknown", len(statement.unknown()), 0, 1, 2, 4)
    yield from (f"tag={tag}" for token in statement.main for tag in token.tags)
    for name, part in statement.parts.items():
        yield from _over(f"part={name}", len(part), 0, 1, 2, 4)


def _of_surroundings(statement: Statement, passage: Passage) -> Iterator[str]:
    yield f"passage={'step' if passage.is_numbered else passage.kind}"
    yield from _over("sentence", len(statement.sentence.split()), 6, 12, 20, 30, 45)
    yield from _over("passage", len(passage.text.split()), 15, 30, 60)
    for other in statement.beside:
        where = "sentence" if other.sentence == statement.sentence else "passage"
        yield f"{where} has {other.joiner} {other.mood}"
        yield from (f"{where} has part={name}" for name, part in other.parts.items() if part)
    for frame in statement.frames[-1:]:
        yield from [f"frame mood={frame.mood}"] * (frame.mood != "none")  # to have a title is no sign
        yield from ["labelled"] * (frame.sentence == statement.sentence)
        yield from _over("frame unknown", len(frame.unknown()), 0, 1, 3)
        yield from (f"frame names={token.shape}" for token in things_among(frame.tokens))
        yield from (f"frame part={name}" for name, part in frame.parts.items() if part)
    yield from (f"frames have={tag}" for t in statement.surroundings for tag in t.tags if tag.startswith("sign:"))


def _of_wording(statement: Statement) -> Iterator[str]:
    yield from (f"word={word}" for word in _plain_words(statement.sentence))
    yield from (f"frame word={word}" for frame in statement.frames[-2:] for word in _plain_words(frame.sentence))


def _plain_words(sentence: str) -> list[str]:
    return re.findall(r"[a-z][a-z.'-]*[a-z]|[(→:;|]", re.sub(r"`[^`]*`", " ", sentence.lower()))


def _sort_of(tokens: Sequence[Token]) -> str:
    for token in tokens:
        return token.shape or ("unknown" if token.is_unknown else token.text.lower())
    return "nothing"


def _over(name: str, count: int, *steps: int) -> list[str]:
    return [f"{name}>{step}" for step in steps if count > step]


def _texts(value: object) -> list[str]:
    return [str(one) for one in (value if isinstance(value, tuple) else (value,))]


def _stem(text: str) -> str:
    return text.lower().partition("(")[0].strip("./* ")


def _overlap(one: str, other: str) -> bool:
    return one in other or other in one
