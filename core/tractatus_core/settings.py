"""Everything that a person can tune, in one model."""

from pydantic import Field

from tractatus_core.authority.settings import AuthoritySettings
from tractatus_core.boundaries.settings import BoundarySettings
from tractatus_core.broadcast import Broadcast
from tractatus_core.deliberation.settings import DeliberationSettings
from tractatus_core.records.settings import RecordSettings
from tractatus_core.rules.settings import RuleSettings
from tractatus_core.sessions.settings import SessionSettings
from tractatus_core.setting_section import Section
from tractatus_core.store.documents import Documents

_ID = "settings"


class Settings(Section):
    observed_projects: tuple[str, ...] = Field(
        default=(), description="Projects in which findings are logged, never acted on."
    )
    rules: RuleSettings = RuleSettings()
    boundaries: BoundarySettings = BoundarySettings()
    deliberation: DeliberationSettings = DeliberationSettings()
    sessions: SessionSettings = SessionSettings()
    authority: AuthoritySettings = AuthoritySettings()
    records: RecordSettings = RecordSettings()


class SettingsStore:
    def __init__(self, documents: Documents[Settings], changed: Broadcast) -> None:
        self._documents = documents
        self._changed = changed
        self.current = documents.get(_ID) or Settings()

    def replace(self, settings: Settings) -> None:
        self._documents.save(_ID, settings)
        self.current = settings
        self._changed.send()
