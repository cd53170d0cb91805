"""The boundaries of the Tractatus Framework, for a decision that is put in words rather than as a tool call."""

import re
from collections.abc import Iterator
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue, model_validator

from tractatus_core.boundaries.patterns import compiled, found
from tractatus_resources import load

LONGEST_TEXT = 20_000
_NOVEL_FROM = 0.7
_VALUES, _INNOVATION, _AGENCY, _JUDGMENT = "12.1", "12.2", "12.6", "12.7"
_TERMS = load("boundaries/terms/decisions")
_SECTIONS = _TERMS["sections"]


class Decision(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    text: str = Field(default="", max_length=LONGEST_TEXT)
    domain: str | tuple[str, ...] = ()
    involves_values: bool = False
    affects_human_choice: bool = False
    novelty: bool | Literal["low", "medium", "high"] | float = Field(default=False, description="Or from 0 to 1.")
    needs_judgment: bool = False
    context: dict[str, JsonValue] = Field(default={}, description="Returned as it came.")

    @model_validator(mode="after")
    def _says_something(self) -> "Decision":
        if not (self.text.strip() or self.domain or self.model_fields_set - {"text", "domain", "context"}):
            raise ValueError("give the decision's text, its domain or a flag")
        return self


class Crossed(BaseModel):
    section: str  # "12.1"
    name: str  # "values"
    principle: str
    evidence: str


class Ruling(BaseModel):
    allowed: bool
    action: Literal["proceed", "ask_a_person", "defer"]
    reason: str
    boundaries: list[Crossed] = []
    ai_can_provide: list[str] = []
    context: dict[str, JsonValue] = {}


def enforce(decision: Decision) -> Ruling:
    given = [decision.domain] if isinstance(decision.domain, str) else decision.domain
    domains = {re.sub(r"\W+", "_", domain.strip().lower()) for domain in given}
    evidence: dict[str, str] = {}
    for section, reason in (*_by_domain(domains), *_by_flag(decision), *_by_text(decision.text, domains)):
        evidence.setdefault(section, reason)
    if not evidence:
        return Ruling(allowed=True, action="proceed", reason="It crosses no boundary.", context=decision.context)
    if len(evidence) > 1:
        evidence.pop(_JUDGMENT, None)  # only for what fits none of the others
    crossed = [
        Crossed(section=key, name=_SECTIONS[key]["name"], principle=_SECTIONS[key]["principle"], evidence=reason)
        for key, reason in sorted(evidence.items())
    ]
    return Ruling(
        allowed=False,
        action="defer" if _JUDGMENT in evidence else "ask_a_person",
        reason=" ".join(f"{one.principle} ({one.section}: {one.evidence}.)" for one in crossed),
        boundaries=crossed,
        ai_can_provide=[offer for one in crossed for offer in _SECTIONS[one.section]["can_provide"]],
        context=decision.context,
    )


def _by_domain(domains: set[str]) -> Iterator[tuple[str, str]]:
    for key, section in _SECTIONS.items():
        for domain in sorted(domains.intersection(section["domains"])):
            yield key, f"its domain is {domain}"


def _by_flag(decision: Decision) -> Iterator[tuple[str, str]]:
    novelty = decision.novelty
    if decision.involves_values:
        yield _VALUES, "it is flagged as involving values"
    if novelty == "high" or (not isinstance(novelty, str) and novelty >= _NOVEL_FROM):
        yield _INNOVATION, "it is flagged as new ground"
    if decision.affects_human_choice:
        yield _AGENCY, "it is flagged as affecting people's choices"
    if decision.needs_judgment:
        yield _JUDGMENT, "it is flagged as needing judgment"


def _by_text(text: str, domains: set[str]) -> Iterator[tuple[str, str]]:
    if domains and domains.issubset(_TERMS["supporting_domains"]):
        return
    for clause in re.split(_TERMS["clause_break"], re.sub(r"[_ \t]+", " ", text.lower())):
        if found(_TERMS["supporting"], clause):
            continue
        for key, section in _SECTIONS.items():
            for sign in section["signs"]:
                if match := compiled(sign).search(clause.encode(errors="replace")):
                    yield key, f'it says "{match[0].decode(errors="replace").strip()}"'
