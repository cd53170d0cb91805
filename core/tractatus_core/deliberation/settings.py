from pydantic import Field

from tractatus_core.setting_section import Section


class DeliberationSettings(Section):
    popup_seconds: int = Field(default=120, ge=1, le=900, description="How long an untouched pop-up waits.")
