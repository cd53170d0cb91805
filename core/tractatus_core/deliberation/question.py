"""A question put to a person, and the states that it can be in."""

import secrets
from datetime import datetime
from enum import StrEnum
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, computed_field

from tractatus_core.deliberation.option import ALLOW, FOR_NOW, KEEP, Leaning, Option, Reach
from tractatus_core.deliberation.protocol import Deliberation
from tractatus_core.errors import Conflict
from tractatus_core.text import one_line
from tractatus_core.verdicts import Finding


class State(StrEnum):
    WAITING = "waiting"
    APPROVED = "approved"
    DECLINED = "declined"
    MISSED = "missed"  # nobody answered in time; it waits in the digest
    WITHDRAWN = "withdrawn"  # whoever asked has gone


_MOVES = {
    State.WAITING: {State.APPROVED, State.DECLINED, State.MISSED, State.WITHDRAWN},
    State.MISSED: {State.APPROVED, State.DECLINED, State.WITHDRAWN},
    State.WITHDRAWN: {State.APPROVED, State.DECLINED},
}


class Subject(StrEnum):
    CALL = "call"  # an agent's tool call
    CHANGE = "change"  # a change to Tractatus that a program asks for
    NOTICE = "notice"  # a finding outside any call, or a follow-up that is due
    DECISION = "decision"  # what a program submitted in words
    TOPIC = "topic"  # what the person wants to think about


class Trigger(StrEnum):
    RULE = "rule"
    BOUNDARY = "boundary"
    REFLECTION = "reflection"
    OVERRIDE_ASKED = "override-asked"
    ACCUMULATED = "accumulated"
    ASKED = "asked"
    REVIEW_ASKED = "review-asked"


class Resolution(BaseModel):
    model_config = ConfigDict(frozen=True)

    at: datetime
    seconds: float  # from the question to the answer
    option: Option
    reason: str = ""
    remainder: str = ""  # the moral remainder: what was given up
    reach: Reach = Reach.ONCE
    rule_update: str = ""
    backup_id: str = ""


_YES_OR_NO = Deliberation(
    options=(
        Option(id=KEEP, label="Refuse", leaning=Leaning.COMMITMENT),
        Option(id=ALLOW, label="Approve", leaning=Leaning.TASK, allows=True),
    )
)


class Question(BaseModel):
    model_config = ConfigDict(frozen=True)

    id: str = Field(default_factory=lambda: secrets.token_hex(4))
    state: State = State.WAITING
    subject: Subject = Subject.CHANGE
    trigger: Trigger | None = None
    asked_at: datetime
    title: str = ""
    detail: str  # the exact command, diff or change
    findings: tuple[Finding, ...] = ()
    matters: tuple[str, ...] = ()  # for each finding, what a precedent from this call would cover
    agent: str = ""
    session_id: str = ""
    project: str = ""
    worktree: str = ""
    branch: str = ""
    prompt: str = ""
    tool: str = ""
    fingerprint: str = ""
    deliberation: Deliberation = _YES_OR_NO
    resolution: Resolution | None = None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def headline(self) -> str:
        return one_line(self.title or self.detail, 200)

    @property
    def is_open(self) -> bool:
        return self.state in (State.WAITING, State.MISSED)

    @property
    def rule_id(self) -> str:
        return self.findings[0].rule_id if self.findings else ""

    @property
    def overridden(self) -> bool:
        return bool(self.resolution and self.resolution.option.overrides)

    def can_remember(self, option: Option) -> bool:
        """Leave to lose work is never given ahead: tomorrow's work in the same files is other work."""
        loses_work = option.id == ALLOW and any(finding.at_risk for finding in self.findings)
        is_special = option.id == FOR_NOW or any(finding.choices for finding in self.findings)
        return self.subject is Subject.CALL and not (loses_work or is_special)

    def but(self, **fields: Any) -> Self:
        return self.model_copy(update=fields)

    def moved_to(self, state: State) -> Self:
        if state not in _MOVES.get(self.state, ()):
            raise Conflict(f"That question is already {self.state}.")
        return self.but(state=state)
