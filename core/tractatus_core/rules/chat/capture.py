"""The standing instructions in a prompt.

In stages: the person's own words, their sentences, the mood of each clause, the signs that it is meant to outlast
the task in hand, and here their weighing.
"""

from dataclasses import dataclass

from tractatus_core.rules.chat.mood import Mood, Saying
from tractatus_core.rules.chat.own_words import own_paragraphs
from tractatus_core.rules.chat.reading import Reading
from tractatus_core.rules.chat.sentences import sentences_of
from tractatus_core.rules.classifier import TemporalScope, weigh
from tractatus_resources import load

STORED_FROM = 0.6

_SCOPES: tuple[TemporalScope, ...] = ("SESSION", "PHASE", "PERMANENT", "PROJECT")


@dataclass(frozen=True)
class Standing:
    text: str
    temporal_scope: TemporalScope
    explicitness: float


def standing_instructions(prompt: str, least_explicitness: float = STORED_FROM) -> list[Standing]:
    """At most one for each sentence."""
    reading = Reading(sentences_of(own_paragraphs(prompt)))
    kept: dict[str, Standing] = {}
    standing = None
    for index in range(len(reading.sentences)):
        if standing := _standing(reading, index, least_explicitness, follows_one=standing is not None):
            kept[standing.text] = standing
    return [standing for text, standing in kept.items() if not any(_is_part(text, other) for other in kept)]


def _is_part(text: str, whole: str) -> bool:
    """What a rule points back to, and its exception, are already quoted in that rule."""
    return whole.startswith(f"{text} ") or (whole.endswith(f" {text}") and whole[: -len(text) - 1][-1] in ".!:")


def _standing(reading: Reading, index: int, least_explicitness: float, *, follows_one: bool) -> Standing | None:
    for saying in reading.sayings[index]:
        signs = reading.signs(index, saying) | ({"continuing"} if follows_one else set())
        if (explicitness := _weight(saying, signs)) >= least_explicitness:
            return Standing(reading.quote(index, saying), _scope(saying, signs), explicitness)
    return None


def _weight(saying: Saying, signs: set[str]) -> float:
    weights = load("chat/weights")["weights"]
    return weigh(signs, weights["any"] | weights[saying.mood])


def _scope(saying: Saying, signs: set[str]) -> TemporalScope:
    lasting = saying.mood is Mood.ALWAYS or signs & {"lasting", "stressed", "enduring"}
    return next((scope for scope in _SCOPES if scope in signs), "PROJECT" if lasting else "SESSION")
