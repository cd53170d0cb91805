"""Keeping the facilitator, and any agent that supplies text, from steering the person."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import re2

from tractatus_core.errors import BadInput
from tractatus_resources import load

LONGEST_TO_SHORTEST = 3
_SHORT_ENOUGH = 40  # below this many characters, no difference in length gives an option weight


@cache
def phrases(name: str) -> Any:
    """One pattern for a list in options/wording.toml."""
    return re2.compile(rf"(?i)\b(?:{'|'.join(load('options/wording')[name])})\b".replace("'", "['’]"))


def imbalances(texts: Sequence[str]) -> list[str]:
    """What is uneven about texts that are shown side by side."""
    loaded = sorted({match.group().lower() for text in texts for match in phrases("loaded").finditer(text)})
    problems = [f"It uses loaded words: {', '.join(loaded)}."] if loaded else []
    lengths = [max(len(text), _SHORT_ENOUGH) for text in texts]
    if lengths and max(lengths) > LONGEST_TO_SHORTEST * min(lengths):
        problems.append("One option is described at much greater length than another.")
    return problems


def without_recommendations(text: str) -> str:
    untagged = re2.sub(rf"(?i) *[(\[](?:{'|'.join(load('options/wording')['tags'])})[)\]]", "", text)
    # A sentence ends at a line's end, or at a stop that a space follows; so "v1.2" stays whole.
    sentences = (match.group() for match in re2.finditer(r"(?:[^.!?\n]|[.!?]+[^\s.!?])*[.!?]*\s*", untagged))
    return "".join(sentence for sentence in sentences if not phrases("recommending").search(sentence)).strip()


def decline_deferral(text: str) -> None:
    if phrases("deferring").fullmatch(text.strip(" \t\n.!")):
        raise BadInput("Tractatus cannot decide this for you.", "Which of these values matters more to you here?")
