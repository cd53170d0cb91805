from datetime import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict, computed_field

from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.classifier import Classification, Persistence

LONGEST_RULE = 2_000

Origin = Literal["file", "chat", "added", "imported"]


class Rule(BaseModel):
    """A person's sentence. With no check it is a reminder: shown to the agent, but not enforced."""

    model_config = ConfigDict(frozen=True)

    id: str
    text: str
    source: str  # "CLAUDE.md line 3"
    project: str = ""  # empty for every project
    checks: tuple[Check, ...] = ()
    hedged: bool = False  # said softly: breaking it earns a note
    unless_asked: bool = False  # it does not hold when the person's prompt asks for the thing
    persistence: Persistence = "MEDIUM"
    observed: bool = False  # logged, never acted on
    paths: tuple[str, ...] = ()  # .gitignore patterns from the worktree's root; empty for everywhere
    folder: str = ""  # of a nested file, from the worktree's root; paths in its checks may be relative to this

    origin: Origin = "added"
    file: str = ""  # absolute
    classification: Classification | None = None
    added_at: datetime | None = None
    expires_at: datetime | None = None
    expired: bool = False  # when the book gave it out
    retired: bool = False
    session_id: str = ""  # the one agent session in which it holds
    set_aside_in: tuple[str, ...] = ()  # agent sessions in which a person made an exception
    provisional: bool = False  # from a prompt that is not yet known to be a person's
    contradicts: tuple[str, ...] = ()  # ids of older rules; it waits until a person chooses between them

    @computed_field  # type: ignore[prop-decorator]
    @property
    def enforced(self) -> bool:
        return bool(self.checks)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def standing(self) -> Literal["retired", "expired", "waiting", "reminder", "observed", "enforced"]:
        if self.retired or self.expired:
            return "retired" if self.retired else "expired"
        if self.contradicts:
            return "waiting"
        return "reminder" if not self.checks else "observed" if self.observed else "enforced"

    @property
    def is_live(self) -> bool:
        return not (self.retired or self.expired or self.contradicts)

    @property
    def citation(self) -> str:
        return f'"{self.text}" ({self.source})'

    @property
    def for_one_task(self) -> bool:
        return bool(self.session_id and self.classification and self.classification.temporal_scope == "TASK")

    def __hash__(self) -> int:
        return hash(self.id)
