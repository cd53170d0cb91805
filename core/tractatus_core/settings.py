"""Everything that a person can tune, in one model."""

import os
from typing import Annotated

from pydantic import AfterValidator, Field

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


def _as_the_log_names_it(folder: str) -> str:
    """A shell completes a folder with a slash, and leaves a quoted ~ alone."""
    if not os.path.isabs(folder := os.path.expanduser(folder)):
        raise ValueError("a project is named by its full path")
    return os.path.normpath(folder)


class Settings(Section):
    observed_projects: tuple[Annotated[str, AfterValidator(_as_the_log_names_it)], ...] = Field(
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
