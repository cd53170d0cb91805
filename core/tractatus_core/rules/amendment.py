"""What a person has changed about a rule. It is laid over the rule, and leaves the rule's file alone."""

from typing import Annotated, Any

from pathspec import GitIgnoreSpec
from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field

from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.classifier import Persistence
from tractatus_core.rules.making import compiled
from tractatus_core.rules.rule import LONGEST_RULE, Rule


def _valid_patterns(patterns: tuple[str, ...]) -> tuple[str, ...]:
    GitIgnoreSpec.from_lines(patterns)
    return patterns


Patterns = Annotated[tuple[str, ...], Field(max_length=200), AfterValidator(_valid_patterns)]
Sentence = Annotated[str, Field(pattern=r"\S", max_length=LONGEST_RULE)]


class Terms(BaseModel):
    """How a rule is enforced. None leaves a term as it is."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    checks: tuple[Check, ...] | None = None
    hedged: bool | None = None
    unless_asked: bool | None = None
    persistence: Persistence | None = None
    observed: bool | None = None
    paths: Patterns | None = None

    def updates(self) -> dict[str, Any]:
        return {name: value for name in Terms.model_fields if (value := getattr(self, name)) is not None}

    def phrases(self) -> list[str]:
        """Each completes "The rule is to ..."."""
        switches = (
            (self.hedged, "earn only a note", "be firm"),
            (self.unless_asked, "give way when the prompt asks", "hold even when the prompt asks"),
            (self.observed, "be logged only", "be acted on"),
        )
        said = [on if value else off for value, on, off in switches if value is not None]
        if self.checks is not None:
            stopped = (f"{'ask before' if check.ask else 'stop'} {check.describe()}" for check in self.checks)
            said.insert(0, " and ".join(stopped) or "be a reminder, with no check")
        if self.persistence:
            said.append(f"have {self.persistence} persistence")
        if self.paths is not None:
            said.append(f"apply only to {', '.join(self.paths)}" if self.paths else "apply to every path")
        return said


class Edit(Terms):
    text: Sentence | None = None  # compiled afresh
    expires_at: AwareDatetime | None = None
    never_expires: bool = False

    def phrases(self) -> list[str]:
        said = [f'read "{self.text}"'] if self.text else []
        said += super().phrases()
        if self.never_expires:
            said.append("never expire")
        elif self.expires_at:
            said.append(f"expire on {self.expires_at:%Y-%m-%d at %H:%M %Z}")
        return said


class Amendment(Edit):
    retired: bool | None = None
    set_aside_in: str = ""  # the id of a session in which the rule does not hold

    def applied_to(self, rule: Rule) -> Rule:
        updates = (compiled(self.text) if self.text else {}) | self.updates()
        if self.expires_at or self.never_expires:
            updates["expires_at"] = None if self.never_expires else self.expires_at
        if self.retired is not None:
            updates["retired"] = self.retired
        if self.set_aside_in:
            updates["set_aside_in"] = (*rule.set_aside_in, self.set_aside_in)
        return rule.model_copy(update=updates)
