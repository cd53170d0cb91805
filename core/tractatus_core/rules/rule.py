from typing import Literal

from pydantic import BaseModel, ConfigDict, computed_field

from tractatus_core.rules.checks.kinds import Check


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
    persistence: Literal["HIGH", "MEDIUM", "LOW", "VARIABLE"] = "MEDIUM"
    observed: bool = False  # logged, never acted on
    paths: tuple[str, ...] = ()  # .gitignore patterns from the worktree's root; empty for everywhere
    folder: str = ""  # of a nested file, from the worktree's root; paths in its checks may be relative to this

    @computed_field  # type: ignore[prop-decorator]
    @property
    def enforced(self) -> bool:
        return bool(self.checks)
