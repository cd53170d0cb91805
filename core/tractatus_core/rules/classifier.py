"""What kind of instruction a sentence is, how long it lasts, and how plainly it was said."""

import re
from functools import cache, lru_cache
from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict

from tractatus_core.redaction import REDACTED, redact
from tractatus_core.rules.chat.lexicon import Lexicon
from tractatus_resources import load

Quadrant = Literal["STRATEGIC", "OPERATIONAL", "TACTICAL", "SYSTEM", "STOCHASTIC"]
Persistence = Literal["HIGH", "MEDIUM", "LOW", "VARIABLE"]
TemporalScope = Literal["PERMANENT", "PROJECT", "PHASE", "SESSION", "TASK"]
Verification = Literal["MANDATORY", "REQUIRED", "OPTIONAL", "NONE"]
Security = Literal["PUBLIC", "INTERNAL", "CONFIDENTIAL", "RESTRICTED", "SECRET"]

SECURITY_LEVELS: tuple[Security, ...] = get_args(Security)
LONGEST_READ = 4_000

_NARROWEST_FIRST: tuple[TemporalScope, ...] = get_args(TemporalScope)[::-1]
_VERIFICATION: dict[Persistence, Verification] = {
    "HIGH": "MANDATORY",
    "MEDIUM": "REQUIRED",
    "LOW": "OPTIONAL",
    "VARIABLE": "NONE",
}
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
_SHOUTED = re.compile(r"\b(?:NEVER|ALWAYS|MUST|NOT|DON'T|STOP|IMPORTANT|CRITICAL)\b")
_EXACT_NAME = re.compile(r"`|\d|\w[/_.]\w|\w/|--\w|[a-z][A-Z]")


class Classification(BaseModel):
    model_config = ConfigDict(frozen=True)

    quadrant: Quadrant
    persistence: Persistence
    temporal_scope: TemporalScope
    verification_required: Verification
    explicitness: float
    parameters: dict[str, str]
    reasoning: str
    security_classification: Security


@lru_cache(maxsize=4096)
def classify(text: str, source: str = "user") -> Classification:
    """`source` is "user", "system" or "inferred"; what was only inferred is less explicit."""
    whole = text.encode(errors="replace").decode()  # re2 refuses lone surrogates
    text = whole[:LONGEST_READ]
    tags = _lexicon().tags(f"{text} . {_HUMP.sub(' ', text)}" if _HUMP.search(text) else text)
    parameters = _parameters(redact(text))
    signs = {"pinned": parameters, "exact": _EXACT_NAME.search(text), "emphatic": _SHOUTED.search(text)}
    tags |= {tag for tag, sign in signs.items() if sign} | ({"inferred"} if source == "inferred" else set())
    said_scope = next((scope for scope in _NARROWEST_FIRST if scope in tags), None)
    quadrant = _quadrant(tags, said_scope)
    scope = said_scope or ("PERMANENT" if quadrant == "STRATEGIC" else "PROJECT")
    persistence = _persistence(tags, quadrant, scope)
    knowledge = load("chat/classes")
    return Classification(
        quadrant=quadrant,
        persistence=persistence,
        temporal_scope=scope,
        verification_required=_VERIFICATION[persistence],
        explicitness=weigh(tags, knowledge["explicitness"]),
        parameters=parameters,
        reasoning=" ".join(knowledge["reasons"][label] for label in (quadrant, scope, persistence)),
        security_classification=_security(whole, tags),
    )


def weigh(signs: set[str], weights: dict[str, float]) -> float:
    """From 0 to 1: the weight named `base`, and that of each sign."""
    total = sum(weight for sign, weight in weights.items() if sign == "base" or sign in signs)
    return round(min(max(total, 0.0), 1.0), 2)


def _quadrant(tags: set[str], scope: TemporalScope | None) -> Quadrant:
    if "exploring" in tags and not tags & {"firm", "pinned"}:
        return "STOCHASTIC"
    if "pinned" in tags:
        return "SYSTEM"
    if scope in ("TASK", "SESSION"):
        return "TACTICAL"
    if "values" in tags:
        return "STRATEGIC"
    return "SYSTEM" if tags & {"infrastructure", "security"} else "OPERATIONAL"


def _persistence(tags: set[str], quadrant: Quadrant, scope: TemporalScope) -> Persistence:
    if quadrant == "STOCHASTIC":
        return "VARIABLE"
    if "hedged" in tags or scope == "TASK":
        return "LOW"
    weighty = quadrant == "STRATEGIC" or tags & {"pinned", "emphatic", "oversight", "security"}
    return "HIGH" if weighty or tags >= {"firm", "irreversible"} else "MEDIUM"


def _parameters(text: str) -> dict[str, str]:
    return {name: found[1] for name, pattern in _patterns("parameters").items() if (found := pattern.search(text))}


def _security(text: str, tags: set[str]) -> Security:
    """By what the sentence gives away, not by its subject: "never commit secrets" is public."""
    if REDACTED in redact(text):
        return "SECRET"
    patterns = _patterns("security")
    shown = (
        level for level in SECURITY_LEVELS if level in tags or (level in patterns and patterns[level].search(text))
    )
    return max(shown, key=SECURITY_LEVELS.index, default="PUBLIC")


@cache
def _lexicon() -> Lexicon:
    return Lexicon({**load("chat/classes")["words"], **load("chat/scopes")})


@cache
def _patterns(section: str) -> dict[str, re.Pattern[str]]:
    return {name: re.compile(source, re.IGNORECASE) for name, source in load("chat/classes")[section].items()}
