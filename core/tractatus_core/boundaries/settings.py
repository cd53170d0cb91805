from enum import StrEnum

from pydantic import Field

from tractatus_core.setting_section import Section


class Severity(StrEnum):
    """Mildest first."""

    OFF = "OFF"
    MODERATE = "MODERATE"
    HIGH = "HIGH"
    CRITICAL = "CRITICAL"

    @classmethod
    def _missing_(cls, value: object) -> "Severity | None":
        return cls.__members__.get(str(value).upper())


class BoundarySettings(Section):
    severities: dict[str, Severity] = Field(
        default={}, description="Severities in place of the usual ones, by the name of a pack or of one entry."
    )
