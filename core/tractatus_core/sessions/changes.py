import os
from typing import TYPE_CHECKING, Literal

from pydantic import Field

from tractatus_core.authority.change import Applied, Change, Scope
from tractatus_core.errors import BadInput
from tractatus_core.git import Where
from tractatus_core.sessions.tuning import LARGEST_CONFIG, overridden, read_config

if TYPE_CHECKING:
    from tractatus_core.core import Core


class HandOff(Change):
    scope = Scope.ANSWER
    kind: Literal["hand_off"] = "hand_off"
    session_id: str = Field(min_length=1)

    def describe(self, core: "Core") -> str:
        return f"Hand the work in {os.path.basename(core.sessions.find(self.session_id).worktree)} off to a new session"

    def apply(self, core: "Core") -> Applied:
        handoff = core.watch.handoffs.to_show = core.watch.hand_off(self.session_id)
        return Applied(after={"session_id": handoff.session_id}, project=handoff.project)


class ImportConfig(Change):
    scope = Scope.SETTINGS
    kind: Literal["import_config"] = "import_config"
    folder: str = Field(min_length=1)
    config: str = Field(max_length=LARGEST_CONFIG)  # the text itself, so that what is approved is what holds

    def describe(self, core: "Core") -> str:
        overrides = read_config(self.config)
        overridden(core.basics.settings.current.sessions, overrides)
        if not overrides and not core.sessions.tuning.imported(self._project()):
            raise BadInput("The configuration sets nothing that Tractatus uses.")
        settings = ", ".join(f"{name} = {value}" for name, value in overrides.items())
        return f"In {self._project()}, use {settings or 'your own settings again'}"

    def apply(self, core: "Core") -> Applied:
        project, overrides = self._project(), read_config(self.config)
        before = core.sessions.tuning.imported(project)
        core.sessions.tuning.accept(project, overrides)
        return Applied(before, overrides, project)

    def _project(self) -> str:
        return Where.of(self.folder).project


CHANGES = (HandOff, ImportConfig)
