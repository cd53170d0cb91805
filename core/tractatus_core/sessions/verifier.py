"""From concerns to a decision. Confidence is the weighted sum of five dimensions, less under pressure."""

import math
from collections.abc import Iterable
from enum import StrEnum
from typing import Any

from pydantic import BaseModel

from tractatus_core.sessions.pressure import Level
from tractatus_core.sessions.settings import VerifierThresholds
from tractatus_resources import load


class Decision(StrEnum):
    PROCEED = "PROCEED"
    PROCEED_WITH_CAUTION = "PROCEED_WITH_CAUTION"
    REQUIRE_REVIEW = "REQUIRE_REVIEW"
    BLOCKED = "BLOCKED"


class Concern(BaseModel):
    name: str  # in concerns.toml
    evidence: str  # completes "It ..."
    grave: bool
    statement: str
    instead: str

    @classmethod
    def about(cls, name: str, evidence: str, *, grave: bool = False) -> "Concern":
        known = _known()["concerns"][name]
        return cls(name=name, evidence=evidence, grave=grave, statement=known["statement"], instead=known["instead"])


class Verification(BaseModel):
    decision: Decision
    confidence: float
    scores: dict[str, float]  # by dimension, 0 to 1
    pressure: Level
    concerns: tuple[Concern, ...]


def weigh(concerns: Iterable[Concern], pressure: Level, thresholds: VerifierThresholds | None = None) -> Verification:
    found, known, starts = tuple(concerns), _known(), thresholds or VerifierThresholds()
    costs = [known["concerns"][concern.name]["grave" if concern.grave else "mild"] for concern in found]
    scores = {name: round(math.prod(1 - cost.get(name, 0) for cost in costs), 3) for name in known["weights"]}
    total = sum(weight * scores[name] for name, weight in known["weights"].items())
    confidence = round(total * known["pressure"][pressure], 3)
    if confidence < starts.review:
        decision = Decision.BLOCKED
    elif confidence < starts.caution:
        decision = Decision.REQUIRE_REVIEW
    else:
        decision = Decision.PROCEED_WITH_CAUTION if confidence < starts.proceed else Decision.PROCEED
    return Verification(decision=decision, confidence=confidence, scores=scores, pressure=pressure, concerns=found)


def _known() -> Any:
    return load("sessions/concerns")
