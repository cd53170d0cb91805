"""One way to end a deliberation."""

from enum import StrEnum
from typing import Any

from pydantic import BaseModel, ConfigDict, computed_field

# The ids of the options that do not come from the library.
KEEP, ALLOW, FOR_NOW, BACK_UP, OWN, MINORITY = "keep", "allow", "for-now", "back-up", "own", "minority"


class Leaning(StrEnum):
    """Which of the two values in tension an option serves."""

    BOTH = "both"
    COMMITMENT = "commitment"
    TASK = "task"
    COMPROMISE = "compromise"


class Reach(StrEnum):
    """How far a decision is remembered."""

    ONCE = "once"
    SESSION = "session"
    PROJECT = "project"


class Accepts(BaseModel):
    """Recognises a call that follows an option's instruction, although the rule's check would still stop it."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    evidence: str  # the finding is about this,
    each: str  # and wherever the call adds this,
    has: str  # it has this within it


class Option(BaseModel):
    model_config = ConfigDict(frozen=True)

    id: str
    label: str
    leaning: Leaning = Leaning.COMPROMISE
    honours: tuple[str, ...] = ()
    gives_up: tuple[str, ...] = ()
    costs: str = ""  # in effort, where no value is given up
    instruction: str = ""  # for the agent
    allows: bool = False  # the call goes ahead
    overrides: bool = False  # against a commitment, so it needs a reason
    accepts: Accepts | None = None
    change: dict[str, Any] | None = None  # to apply, as `AnyChange` reads it

    @computed_field  # type: ignore[prop-decorator]
    @property
    def trade_off(self) -> str:
        parts = (("Honours", self.honours), ("Gives up", self.gives_up), ("Cost:", self.costs and (self.costs,)))
        return " ".join(f"{verb} {' and '.join(values)}." for verb, values in parts if values)

    def __str__(self) -> str:
        return " ".join(filter(None, [f"{self.label.rstrip('.')}.", self.trade_off]))
