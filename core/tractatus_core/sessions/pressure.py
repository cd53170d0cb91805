"""How close an agent session is to doing worse work."""

from enum import StrEnum

from pydantic import BaseModel

from tractatus_resources import load


class Level(StrEnum):
    NORMAL = "NORMAL"
    ELEVATED = "ELEVATED"
    HIGH = "HIGH"
    CRITICAL = "CRITICAL"
    DANGEROUS = "DANGEROUS"

    @property
    def rank(self) -> int:
        return list(Level).index(self)


_STARTS_AT = {Level.DANGEROUS: 85, Level.CRITICAL: 70, Level.HIGH: 50, Level.ELEVATED: 30, Level.NORMAL: 0}


class Pressure(BaseModel):
    level: Level = Level.NORMAL
    score: int = 0  # 0 to 100
    tokens: int = 0
    compacts_at: int = 0


def measure(tokens: int, context_window: int | None) -> Pressure:
    windows = load("windows")
    compacts_at = max(min(context_window or windows["assumed"], windows["largest"]) - windows["buffer"], 1)
    score = min(round(100 * tokens / compacts_at), 100)
    level = next(level for level, start in _STARTS_AT.items() if score >= start)
    return Pressure(level=level, score=score, tokens=tokens, compacts_at=compacts_at)
