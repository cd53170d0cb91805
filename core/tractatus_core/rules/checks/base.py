from collections.abc import Iterable
from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict

from tractatus_core.context import Context


@dataclass(frozen=True)
class Violation:
    evidence: str  # completes "It ...": "runs `git push`"
    instead: str = ""


class BaseCheck(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    ask: bool = False  # a person decides, instead of the agent being sent back

    def describe(self) -> str:
        """What it stops, in plain English."""
        raise NotImplementedError

    def violations(self, context: Context) -> Iterable[Violation]:
        raise NotImplementedError
