from collections.abc import Iterable
from dataclasses import replace
from typing import Self

from pydantic import Field, model_validator

from tractatus_core.ranked import Ranked
from tractatus_core.setting_section import Section
from tractatus_core.verdicts import Finding, Stance


class Verbosity(Ranked):
    QUIET = "quiet"
    SUMMARY = "summary"
    DETAILED = "detailed"


class Switches(Section):
    classifier: bool = Field(default=True, description="Take standing instructions from chat.")
    validator: bool = Field(default=True, description="Check calls against the rules.")
    boundaries: bool = Field(default=True, description="Check calls against the boundaries. CRITICAL ones always hold.")
    deliberation: bool = Field(default=True, description="Offer four rounds. When off, the fast path is used.")
    pressure: bool = Field(default=True, description="Act on pressure. When off, it is only shown.")
    verifier: bool = Field(default=True, description="Verify complex and risky calls.")
    claims: bool = Field(default=True, description="Check what the agent says against what it did.")
    observer: bool = Field(default=True, description="Record rollbacks, and warn from them.")

    def filter(self, findings: Iterable[Finding]) -> list[Finding]:
        kept = [found for found in findings if found.stance is Stance.BLOCK or getattr(self, found.service, True)]
        if self.deliberation:
            return kept
        return [replace(found, stance=Stance.ASK) if found.stance is Stance.DELIBERATE else found for found in kept]


class PressureThresholds(Section):
    elevated: int = Field(default=30, ge=1, le=100, description="The score at which pressure is ELEVATED.")
    high: int = Field(default=50, ge=1, le=100, description="The score at which pressure is HIGH.")
    critical: int = Field(default=70, ge=1, le=100, description="The score at which pressure is CRITICAL.")
    dangerous: int = Field(default=85, ge=1, le=100, description="The score at which pressure is DANGEROUS.")

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if not self.elevated <= self.high <= self.critical <= self.dangerous:
            raise ValueError("the pressure thresholds must rise from elevated to dangerous")
        return self


class VerifierThresholds(Section):
    proceed: float = Field(default=0.8, ge=0, le=1, description="Below this confidence, the agent gets a note.")
    caution: float = Field(default=0.6, ge=0, le=1, description="Below this confidence, a person is asked.")
    review: float = Field(default=0.4, ge=0, le=1, description="Below this confidence, the decision is BLOCKED.")


class SessionSettings(Section):
    verbosity: Verbosity = Field(
        default=Verbosity.QUIET,
        description="quiet; summary adds pressure at each quarter of the context; detailed adds each change of level.",
    )
    services: Switches = Switches()
    pressure: PressureThresholds = PressureThresholds()
    verifier: VerifierThresholds = VerifierThresholds()
