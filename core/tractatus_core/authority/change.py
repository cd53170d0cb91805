"""A change is a value: it can be shown to a person, covered by a token, applied and logged."""

import hashlib
import json
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import BaseModel, ConfigDict, SecretStr

if TYPE_CHECKING:
    from tractatus_core.core import Core


class Scope(StrEnum):
    RULES = "rules"
    PAUSE = "pause"
    SETTINGS = "settings"
    ANSWER = "answer"
    AUTHORITY = "authority"


@dataclass(frozen=True)
class Applied:
    """JSON-like data for the log."""

    before: Any = None
    after: Any = None
    project: str = ""


class Change(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    scope: ClassVar[Scope]
    trusted_at_first: ClassVar[bool] = False  # needs no approval while there is no approver and no desktop

    def describe(self, core: "Core") -> str:
        """The change in words. Raises if it could not be applied, so that nobody is asked in vain."""
        raise NotImplementedError

    def apply(self, core: "Core") -> Applied:
        raise NotImplementedError

    def carries(self, core: "Core") -> tuple["Change", ...]:
        """Further changes that come with this one. One approval covers all; each is applied and logged after it."""
        return ()

    def loosens(self, core: "Core") -> bool:
        """False for what only keeps or restores the guard, such as declining a call: a click is always enough."""
        return True

    def lasts(self, core: "Core") -> bool:
        """False for what settles one call and leaves nothing behind."""
        return self.scope is not Scope.ANSWER

    def approvers_needed(self, core: "Core", *, clicked: bool) -> int:
        roster = core.authority.roster
        one = min(roster.quorum, 1)
        if not self.loosens(core):
            return 0 if clicked else one
        if clicked and self.scope is Scope.ANSWER and roster.tier == "TIER_0":
            return 0
        return roster.quorum if self.lasts(core) else one

    def digest(self) -> str:
        """Covers secrets too, which the JSON form hides."""
        hidden = [_revealed(value) for _, value in self]
        return hashlib.sha256(f"{self.model_dump_json()}{json.dumps(hidden)}".encode()).hexdigest()


def _revealed(value: object) -> object:
    if isinstance(value, tuple):
        return [_revealed(item) for item in value]
    return value.get_secret_value() if isinstance(value, SecretStr) else None
