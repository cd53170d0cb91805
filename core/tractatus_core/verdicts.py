"""What services find, and what the agent is told."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from tractatus_core.ranked import Ranked


class Stance(Ranked):
    """The rungs of the ladder, mildest first."""

    NOTE = "note"
    REFUSE = "refuse"
    ASK = "ask"
    DELIBERATE = "deliberate"
    BLOCK = "block"


@dataclass(frozen=True)
class Choice:
    """A way through that a service offers with its finding. Only a person can take it."""

    label: str
    allows: bool = False  # the call that is being held goes ahead
    instruction: str = ""  # for the agent
    change: Mapping[str, Any] | None = None  # to apply, as `AnyChange` reads it


@dataclass(frozen=True)
class Finding:
    service: str  # validator, boundaries, verifier, ...
    stance: Stance
    rule_id: str  # a rule's id, or a boundary's name
    statement: str  # the rule or boundary, in its own words
    source: str  # "CLAUDE.md line 3"
    evidence: str  # completes "This call ...": "writes port 27017 in src/db.js"
    instead: str = ""  # a whole sentence
    topic: str = ""  # the kind of check or the boundary pack
    values: tuple[str, ...] = ()  # what the rule or boundary protects
    at_risk: tuple[str, ...] = ()  # absolute paths whose content the call would lose
    persistence: str = ""  # of a rule: HIGH, MEDIUM, LOW or VARIABLE
    requested: bool = False  # the person's current prompt asks for this
    observed: bool = False  # to be logged, never to interrupt
    choices: tuple[Choice, ...] = ()


@dataclass(frozen=True)
class Remark:
    """Something to say that is no judgment of the call."""

    to_agent: str = ""
    to_person: str = ""


class Outcome(StrEnum):
    PASS = "pass"  # no opinion: the agent's own permissions decide
    ALLOW = "allow"  # a person approved this very call
    ASK = "ask"  # a person must decide; an agent that is told so raises its own prompt
    REFUSE = "refuse"


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome = Outcome.PASS
    reason: str = ""
    findings: tuple[Finding, ...] = ()
    to_agent: str = ""
    to_person: str = ""


def could_not_judge(cause: str) -> Verdict:
    return Verdict(Outcome.REFUSE, f"Tractatus could not judge this call: {cause}")
