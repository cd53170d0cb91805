"""A question put to a person, and the states that it can be in."""

import secrets
from datetime import datetime
from enum import StrEnum

from pydantic import BaseModel, ConfigDict, Field

from tractatus_core.errors import Conflict
from tractatus_core.verdicts import Finding


class State(StrEnum):
    WAITING = "waiting"
    APPROVED = "approved"
    DECLINED = "declined"
    MISSED = "missed"  # nobody answered in time; it waits in the digest
    WITHDRAWN = "withdrawn"  # whoever asked has gone


_MOVES = {
    State.WAITING: {State.APPROVED, State.DECLINED, State.MISSED, State.WITHDRAWN},
    State.MISSED: {State.APPROVED, State.DECLINED},
}


class Question(BaseModel):
    """About an agent's call, or, when it has no findings, about a change that a program asks for."""

    model_config = ConfigDict(frozen=True)

    id: str = Field(default_factory=lambda: secrets.token_hex(4))
    state: State = State.WAITING
    asked_at: datetime
    detail: str  # the exact command, diff or change
    findings: tuple[Finding, ...] = ()
    agent: str = ""
    session_id: str = ""
    project: str = ""
    worktree: str = ""
    branch: str = ""
    prompt: str = ""
    tool: str = ""
    fingerprint: str = ""

    def moved_to(self, state: State) -> "Question":
        if state not in _MOVES.get(self.state, ()):
            raise Conflict(f"That question is already {self.state}.")
        return self.model_copy(update={"state": state})
