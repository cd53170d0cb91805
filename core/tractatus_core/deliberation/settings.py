"""The three inner sections have the names and fields of a project's `.claude/deliberation-config.json`."""

import shlex
from typing import Literal

from pydantic import Field, field_validator

from tractatus_core.setting_section import Section


class Triggers(Section):
    high_persistence_conflict: float = Field(
        default=0.8,
        ge=0,
        le=1,
        description="A conflict with a HIGH rule gets four rounds from this confidence: "
        "0.9 when your prompt asks for it, 0.6 when only the agent insists.",
    )
    ethical_violation_severity: Literal["LOW", "MODERATE", "HIGH"] = Field(
        default="MODERATE", description="The mildest boundary that is brought to you. Milder ones earn a note."
    )
    reflection_bypass_confidence: float = Field(
        default=0.7,
        ge=0,
        le=1,
        description="The verifier asks from this confidence: 0.8 when it wants review, 0.5 for a caution.",
    )
    accumulated_conflicts_count: int = Field(
        default=3, ge=1, description="Which distinct conflict of one agent session gets four rounds."
    )


class FastPathEligible(Section):
    low_persistence_conflicts: bool = Field(default=True, description="Rules below HIGH get the fast path.")
    reversible_actions: bool = Field(default=True, description="MODERATE boundaries and reviews get the fast path.")
    user_has_override_history: bool = Field(default=True, description="A rule with a precedent gets the fast path.")


class Preferences(Section):
    default_protocol: Literal["4-round", "fast-path"] = Field(
        default="4-round", description="For a deliberation that you start yourself."
    )
    allow_fast_path: bool = Field(default=True, description="If off, every conflict gets four rounds.")
    auto_document_outcomes: bool = Field(
        default=False, description="Also write each outcome to .claude/deliberation-outcomes in the project."
    )


class Thresholds(Section):
    auto_trigger_thresholds: Triggers = Triggers()
    fast_path_eligible: FastPathEligible = FastPathEligible()
    user_preferences: Preferences = Preferences()


class DeliberationSettings(Thresholds):
    popup_seconds: int = Field(default=120, ge=1, le=900, description="How long an untouched pop-up waits.")
    exception_days: int = Field(default=7, ge=1, le=365, description='How long "Override for now" lasts.')
    notify_command: str = Field(
        default="", description="Run, without a shell, for each new question. It gets the question as JSON on stdin."
    )

    @field_validator("notify_command")
    @classmethod
    def _can_be_split(cls, command: str) -> str:
        shlex.split(command)
        return command
