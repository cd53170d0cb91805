"""Reading from a command's output how it ended. About half of real test runs hide their exit status behind a pipe."""

import re
from enum import StrEnum
from functools import cache, cached_property
from itertools import islice
from typing import Any

from tractatus_core.redaction import redact
from tractatus_core.sessions.vocabulary import any_of
from tractatus_core.text import one_line
from tractatus_resources import load

_TAIL = 20_000
_MOST_COMPLAINTS = 8
_LONGEST_COMPLAINT = 200
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


class Result(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    UNKNOWN = "unknown"


class Printed:
    def __init__(self, output: str) -> None:
        self._tail = _COLOUR.sub("", output[-_TAIL:])

    @cached_property
    def is_unfinished(self) -> bool:
        return bool(_signs("unfinished").match(self._tail[:200]))

    @cached_property
    def tally(self) -> Result:
        """What a test runner said."""
        return self._reading(("tests_failed",), ("tests_passed",))

    @cached_property
    def result(self) -> Result:
        return self._reading(("tests_failed", "failed"), ("tests_passed", "passed"))

    @cached_property
    def complaints(self) -> tuple[str, ...]:
        """The lines that tell of a failure."""
        tail, signs = self._tail, _signs("tests_failed" if self.tally is Result.FAILED else "failed")
        found = islice(signs.finditer(tail), _MOST_COMPLAINTS)
        starts = dict.fromkeys(tail.rfind("\n", 0, sign.start() + len(sign.group(0).rstrip())) + 1 for sign in found)
        return tuple(one_line(redact(tail[start:].partition("\n")[0]), _LONGEST_COMPLAINT) for start in starts)

    def _reading(self, failed: tuple[str, ...], passed: tuple[str, ...]) -> Result:
        if self._tail and _signs(*failed).search(self._tail):
            return Result.FAILED
        return Result.PASSED if self._tail and _signs(*passed).search(self._tail) else Result.UNKNOWN


@cache
def _signs(*kinds: str) -> Any:
    return any_of([source for kind in kinds for source in load("outcomes")[kind]])
