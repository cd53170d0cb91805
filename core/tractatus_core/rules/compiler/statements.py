"""A clause together with all that its surroundings add to it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from tractatus_core.rules.compiler.clauses import Clause
from tractatus_core.rules.compiler.moods import Mood
from tractatus_core.rules.compiler.shapes import Shape
from tractatus_core.rules.compiler.tokens import Token, any_has, meanings


@dataclass(eq=False)
class Statement(Clause):
    mood: Mood = "none"
    hedged: bool = False
    unless_asked: bool = False
    is_contrast: bool = False  # the Y of "use X, not Y"
    is_lead_in: bool = False  # the items below it say what it means
    is_sample: bool = False  # a line of a code block
    frames: Sequence["Statement"] = ()  # headings, lead-ins and labels, outermost first
    beside: list["Statement"] = field(default_factory=list)  # the other statements of its passage
    siblings: list["Statement"] = field(default_factory=list)  # those of the items around it
    followed_by: list["Statement"] = field(default_factory=list)  # a later step of its list: commit, push
    allowed: list["Statement"] = field(default_factory=list)  # the exceptions that follow it
    recommended: list[Token] = field(default_factory=list)
    sentence: str = ""
    leans_on: list[str] = field(default_factory=list)  # other sentences, without which it makes no sense

    @property
    def bans(self) -> bool:
        return self.mood in ("forbid", "ask")

    @property
    def demands(self) -> bool:
        return self.mood in ("require", "order")

    @property
    def verbs(self) -> set[str]:
        return set(meanings((token for token in self.main if not token.prep), "verb"))

    @property
    def acts(self) -> list[str]:
        return meanings((token for token in self.main if token.prep in ("", "example")), "act")

    @property
    def surroundings(self) -> list[Token]:
        return [token for frame in self.frames for token in frame.tokens]

    @property
    def words(self) -> list[Token]:
        return [token for token in self.main if not token.is_mark]

    def says(self, *words: str) -> bool:
        return any(token.text.lower() in words for token in self.main)

    def under(self, *preps: str) -> list[Token]:
        """What these prepositions govern. "" is the subject, the verb and its object."""
        return [token for token in self.main if token.prep in preps]

    def after(self, token: Token) -> list[Token]:
        return self.main[self.main.index(token) + 1 :] if token in self.main else []

    def part(self, *names: str) -> list[Token]:
        return [token for name in names for token in self.parts.get(name, ())]

    def has(self, *tags: str) -> bool:
        return any_has(self.main, *tags)

    def things(self, *shapes: Shape, preps: Sequence[str] | None = None) -> list[Token]:
        return [token for token in self.main if token.shape in shapes and (preps is None or token.prep in preps)]

    def unknown(self, *preps: str) -> list[Token]:
        """Words that the vocabulary lacks, which may narrow the rule in a way that no check could follow."""
        return [token for token in self.main if token.is_unknown and (not preps or token.prep in preps)]


def is_referent(token: Token) -> bool:
    """Something that a check could be about."""
    return bool(token.shape) or token.has("act", "job", "construct", "files", "noun:secret", "noun:dependency", "trait")
