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
    found = (_standing(reading, index, least_explicitness) for index in range(len(reading.sentences)))
    kept = {standing.text: standing for standing in found if standing}
    # One that another points back to is already quoted in that other.
    return [standing for text, standing in kept.items() if not any(other.startswith(f"{text} ") for other in kept)]


def _standing(reading: Reading, index: int, least_explicitness: float) -> Standing | None:
    for saying in reading.sayings[index]:
        signs = reading.signs(index, saying)
        if (explicitness := _weight(saying, signs)) >= least_explicitness:
            return Standing(reading.quote(index, saying), _scope(saying, signs), explicitness)
    return None


def _weight(saying: Saying, signs: set[str]) -> float:
    weights = load("chat/weights")["weights"]
    return weigh(signs, weights["any"] | weights[saying.mood])


def _scope(saying: Saying, signs: set[str]) -> TemporalScope:
    lasting = saying.mood is Mood.ALWAYS or signs & {"lasting", "stressed", "enduring"}
    return next((scope for scope in _SCOPES if scope in signs), "PROJECT" if lasting else "SESSION")
