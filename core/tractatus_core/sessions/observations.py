"""What has gone wrong with a file before, and the risk that this suggests."""

import os
import secrets
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field

from tractatus_core.sessions.pressure import Level


class Report(BaseModel):
    """An observation as an outside monitor gives it."""

    kind: Literal["rollback", "failure", "note"]
    file: Annotated[str, AfterValidator(lambda file: file and os.path.normpath(file))] = Field(
        default="", max_length=4096, description="From the project's root."
    )
    level: Level = Field(default=Level.NORMAL, description="The pressure under which the edit was made.")
    text: str = Field(default="", max_length=2_000)
    session_id: str = Field(default="", max_length=200)
    source: str = Field(default="an outside monitor", max_length=200)


class Observation(Report):
    id: str = Field(default_factory=lambda: secrets.token_hex(8))
    project: str
    at: datetime


class Risk(StrEnum):
    LOW = "LOW"
    MEDIUM = "MEDIUM"
    HIGH = "HIGH"
    CRITICAL = "CRITICAL"


class Assessment(BaseModel):
    file: str
    risk: Risk
    confidence: float  # grows with the number of observations
    recommendation: Literal["PROCEED", "PROCEED_WITH_CAUTION", "REVIEW_REQUIRED"]
    rollbacks: int
    rollbacks_under_pressure: int  # HIGH or worse
    failures: int
    summary: str


def assess(file: str, observations: Sequence[Observation], pressure: Level) -> Assessment:
    """Rollbacks of edits made under pressure count double when there is pressure again."""
    kinds = Counter(observation.kind for observation in observations)
    rollbacks, failures = kinds["rollback"], kinds["failure"]
    pressed = sum(seen.kind == "rollback" and seen.level.rank >= Level.HIGH.rank for seen in observations)
    count = rollbacks + failures
    weight = count + (pressed if pressure.rank >= Level.HIGH.rank and count > 1 else 0)
    risk = Risk.CRITICAL if weight >= 8 else Risk.HIGH if weight >= 5 else Risk.MEDIUM if weight >= 3 else Risk.LOW
    facts = []
    if rollbacks:
        under = (
            " under HIGH pressure" if pressed == rollbacks else f" ({pressed} under HIGH pressure)" if pressed else ""
        )
        facts.append(f"{_edits(rollbacks)} to this file{under} {'was' if rollbacks == 1 else 'were'} rolled back")
    if failures:
        facts.append(f"{_edits(failures)} to this file led to a failure")
    return Assessment(
        file=file,
        risk=risk,
        confidence=round(count / (count + 2), 2),
        recommendation="PROCEED"
        if risk is Risk.LOW
        else "REVIEW_REQUIRED"
        if risk is Risk.CRITICAL
        else "PROCEED_WITH_CAUTION",
        rollbacks=rollbacks,
        rollbacks_under_pressure=pressed,
        failures=failures,
        summary=", and ".join(facts) or "Nothing has gone wrong with this file",
    )


def _edits(count: int) -> str:
    return "1 earlier edit" if count == 1 else f"{count} earlier edits"
