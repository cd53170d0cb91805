"""Everything that a person can tune, in one model."""

from pydantic import BaseModel, ConfigDict, Field

from tractatus_core.broadcast import Broadcast
from tractatus_core.store.documents import Documents

_ID = "settings"


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    observed_projects: tuple[str, ...] = Field(
        default=(), description="Projects in which findings are logged, never acted on."
    )
    popup_seconds: int = Field(default=120, ge=1, le=900, description="How long an untouched pop-up waits.")


class SettingsStore:
    def __init__(self, documents: Documents[Settings], changed: Broadcast) -> None:
        self._documents = documents
        self._changed = changed
        self.current = documents.get(_ID) or Settings()

    def replace(self, settings: Settings) -> None:
        self._documents.save(_ID, settings)
        self.current = settings
        self._changed.send()
