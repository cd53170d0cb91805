"""Every kind of change, as one type that JSON can be read into."""

from typing import TYPE_CHECKING, Annotated, Union

from pydantic import Field

from tractatus_core.authority import changes as authority
from tractatus_core.authority.change import Change
from tractatus_core.boundaries import changes as boundaries
from tractatus_core.deliberation import changes as deliberation
from tractatus_core.pauses import Pause, Resume
from tractatus_core.records import changes as records
from tractatus_core.rules import changes as rules
from tractatus_core.sessions import changes as sessions
from tractatus_core.setting_changes import ChangeSetting

KINDS = (
    *(Pause, Resume, ChangeSetting),
    *(kind for part in (rules, boundaries, deliberation, sessions, authority, records) for kind in part.CHANGES),
)

if TYPE_CHECKING:
    AnyChange = Change
else:
    AnyChange = Annotated[Union[*KINDS], Field(discriminator="kind")]
