"""A change is a value: it can be shown to a person, covered by a token, applied and logged."""

import hashlib
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import BaseModel, ConfigDict

if TYPE_CHECKING:
    from tractatus_core.core import Core


class Scope(StrEnum):
    RULES = "rules"
    PAUSE = "pause"
    SETTINGS = "settings"
    ANSWER = "answer"


@dataclass(frozen=True)
class Applied:
    """JSON-like data for the log."""

    before: Any = None
    after: Any = None
    project: str = ""


class Change(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    scope: ClassVar[Scope]

    def describe(self, core: "Core") -> str:
        """The change in words. Raises if it could not be applied, so that nobody is asked in vain."""
        raise NotImplementedError

    def apply(self, core: "Core") -> Applied:
        raise NotImplementedError

    def carries(self, core: "Core") -> tuple["Change", ...]:
        """Further changes that come with this one. One approval covers all; each is applied and logged after it."""
        return ()

    def digest(self) -> str:
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()
