from pydantic import Field

from tractatus_core.setting_section import Section


class RuleSettings(Section):
    least_explicitness: float = Field(
        default=0.6, ge=0, le=1, description="How plainly an instruction in chat must be said to be captured."
    )
    briefing_characters: int = Field(
        default=9_000, ge=0, le=9_000, description="The most that an agent is told of the rules at once; 0 for nothing."
    )
