from typing import Annotated

from pydantic import Field

from tractatus_core.rules.checks.command import ForbiddenCommand
from tractatus_core.rules.checks.path import ProtectedPath
from tractatus_core.rules.checks.pinned import PinnedPort

Check = Annotated[ForbiddenCommand | ProtectedPath | PinnedPort, Field(discriminator="kind")]
