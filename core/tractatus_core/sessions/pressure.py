"""How close an agent session is to doing worse work: five factors, weighted, with floors near compaction."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from tractatus_core.ranked import Ranked
from tractatus_core.sessions.settings import PressureThresholds
from tractatus_core.sessions.windows import Window

RECENT_CALLS = 20
_SLACK = 4  # a level is left only this many points below where it starts, so that it does not flap

Count = Annotated[int, Field(ge=0, le=10**9)]


class Level(Ranked):
    NORMAL = "NORMAL"
    ELEVATED = "ELEVATED"
    HIGH = "HIGH"
    CRITICAL = "CRITICAL"
    DANGEROUS = "DANGEROUS"


# By field of Load: title, weight, and the value at which the factor is full. For tokens that is the compaction point.
_FACTORS = {
    "tokens": ("Tokens", 35, 0),
    "messages": ("Conversation length", 25, 200),
    "tasks": ("Task complexity", 15, 12),
    "errors": ("Recent errors", 15, 8),
    "instructions": ("Instruction density", 10, 150),
}
# The sum alone would rate a full context as merely ELEVATED.
_FLOORS = {Level.HIGH: 85, Level.CRITICAL: 95}
_RECOMMENDATIONS = {
    Level.NORMAL: "Carry on.",
    Level.ELEVATED: "Verify more.",
    Level.HIGH: "Verify more, and consider a handoff.",
    Level.CRITICAL: "Finish the present step, then compact or hand off.",
    Level.DANGEROUS: "Stop, and hand off to a new session.",
}


class Load(BaseModel):
    """The numbers that pressure is worked out from."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    tokens: Count = Field(default=0, description="In the context now.")
    compacts_at: Count = Field(default=0, description="Where the agent compacts; 0 to assume it.")
    messages: Count = Field(default=0, description="Prompts and replies since the last compaction.")
    tasks: Count = Field(default=0, description="Open tasks, or folders being changed if those are more.")
    errors: Count = Field(default=0, description=f"Failures among the last {RECENT_CALLS} tool calls.")
    instructions: Count = Field(default=0, description="Rules in force.")


class Factor(BaseModel):
    name: str
    title: str
    value: int
    full_at: int
    weight: int

    @property
    def share(self) -> float:
        return min(self.value / self.full_at, 1)


class Pressure(BaseModel):
    level: Level = Level.NORMAL
    score: int = 0  # 0 to 100
    tokens: int = 0
    compacts_at: int = 0
    assumed: bool = False  # the agent has not said where it compacts
    near_compaction: bool = False  # that, rather than the sum of the factors, sets the score
    recommendation: str = ""
    factors: tuple[Factor, ...] = ()

    @property
    def fullness(self) -> int:
        """Of the way to compaction, in per cent."""
        return 100 * self.tokens // max(self.compacts_at, 1)

    def __str__(self) -> str:
        assumed = " (assumed)" if self.assumed else ""
        return f"{self.level} {self.score}%, {self.tokens // 1000}k of {self.compacts_at // 1000}k tokens{assumed}"


def measure(
    load: Load, thresholds: PressureThresholds | None = None, *, was: Level = Level.NORMAL, assumed: bool = False
) -> Pressure:
    """`was` is the level before this load."""
    compacts_at = load.compacts_at or Window(most_tokens=load.tokens).compaction_point()[0]
    factors = tuple(
        Factor(name=name, title=title, value=getattr(load, name), full_at=full_at or compacts_at, weight=weight)
        for name, (title, weight, full_at) in _FACTORS.items()
    )
    starts = starting_scores(thresholds or PressureThresholds())
    total = round(sum(factor.weight * factor.share for factor in factors))
    fullness = 100 * load.tokens / compacts_at

    def is_reached(level: Level) -> bool:
        slack = _SLACK if level.rank <= was.rank else 0
        return total + slack >= starts[level] or (level in _FLOORS and fullness + slack >= _FLOORS[level])

    level = next(filter(is_reached, reversed(Level)))
    floor = max((starts[floored] for floored, share in _FLOORS.items() if fullness >= share), default=0)
    return Pressure(
        level=level,
        score=max(total, floor, starts[level]),
        tokens=load.tokens,
        compacts_at=compacts_at,
        assumed=assumed or not load.compacts_at,
        near_compaction=floor > total,
        recommendation=_RECOMMENDATIONS[level],
        factors=factors,
    )


def starting_scores(thresholds: PressureThresholds) -> dict[Level, int]:
    return {level: getattr(thresholds, level.lower(), 0) for level in Level}
