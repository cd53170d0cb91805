from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, computed_field

from tractatus_core.rules.checks.command import ForbiddenCommand
from tractatus_core.rules.checks.path import ProtectedPath
from tractatus_core.rules.checks.pinned import PinnedPort

Check = Annotated[ForbiddenCommand | ProtectedPath | PinnedPort, Field(discriminator="kind")]


class Rule(BaseModel):
    """A person's sentence. With no check it is a reminder: shown to the agent, but not enforced."""

    model_config = ConfigDict(frozen=True)

    id: str
    text: str
    source: str  # "CLAUDE.md line 3"
    project: str = ""  # empty for every project
    checks: tuple[Check, ...] = ()

    @computed_field  # type: ignore[prop-decorator]
    @property
    def enforced(self) -> bool:
        return bool(self.checks)
