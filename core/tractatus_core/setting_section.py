from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """Every field needs a default, so that settings saved by an earlier release still load, and a description."""

    model_config = ConfigDict(frozen=True, extra="forbid")
