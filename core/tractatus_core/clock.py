import time
from datetime import UTC, datetime


class Clock:
    def now(self) -> datetime:
        """For records and dates that people see."""
        return datetime.now(UTC)

    def ticks(self) -> float:
        """Seconds for deadlines, which a change of the system time must not move."""
        return time.monotonic()
