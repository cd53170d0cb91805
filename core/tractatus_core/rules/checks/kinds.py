"""The closed set. docs/checks.md shows how to write each kind."""

from typing import Annotated

from pydantic import Field

from tractatus_core.rules.checks.branch import BranchName, ProtectedBranch, PullRequestBase
from tractatus_core.rules.checks.command import ForbiddenCommand, ForbiddenTool
from tractatus_core.rules.checks.content import ForbiddenContent, RequiredContent
from tractatus_core.rules.checks.dependency import NewDependency
from tractatus_core.rules.checks.file_name import FileName
from tractatus_core.rules.checks.message import Message
from tractatus_core.rules.checks.order import RequiredBefore
from tractatus_core.rules.checks.path import ProtectedPath
from tractatus_core.rules.checks.pinned import ForbiddenValue, PinnedPort, PinnedValue
from tractatus_core.rules.checks.secret import HardCodedSecret
from tractatus_core.rules.checks.setting import FixedSetting

Check = Annotated[
    ForbiddenCommand
    | ForbiddenTool
    | ProtectedPath
    | FileName
    | ForbiddenContent
    | RequiredContent
    | HardCodedSecret
    | NewDependency
    | RequiredBefore
    | ProtectedBranch
    | BranchName
    | PullRequestBase
    | Message
    | PinnedPort
    | PinnedValue
    | FixedSetting
    | ForbiddenValue,
    Field(discriminator="kind"),
]
