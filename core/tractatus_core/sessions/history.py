"""What an agent session has really done: which files it changed, and how its commands ended."""

from collections.abc import Iterable
from dataclasses import replace
from enum import StrEnum

import re2
from pydantic import BaseModel

from tractatus_core.effects.model import Effects, Run
from tractatus_core.redaction import REDACTED, redact
from tractatus_core.text import shorten
from tractatus_resources import load

MOST_RUNS_KEPT = 300
_LONGEST_WORD_KEPT = 200
_OUTPUT_TAIL = 20_000

_FAILED, _PASSED = (
    re2.compile("(?m)" + "|".join(f"(?:{p})" for p in load("outcomes")[k])) for k in ("failed", "passed")
)


class Result(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    UNKNOWN = "unknown"


class Ran(BaseModel):
    run: Run
    result: Result


class Step(BaseModel):
    """One finished tool call."""

    ran: list[Ran] = []
    changed: list[str] = []
    created: list[str] = []

    @classmethod
    def of(cls, effects: Effects, succeeded: bool | None, output: str) -> "Step":
        printed = _printed_result(output) if effects.runs else Result.UNKNOWN
        ran = [Ran(run=_brief(run), result=_result(run, effects, succeeded, printed)) for run in effects.runs]
        # A failed edit changed nothing, but a command may have failed after it wrote.
        wrote = succeeded is not False or bool(effects.runs)
        changes = effects.changes if wrote else ()
        return cls(
            ran=ran[-MOST_RUNS_KEPT:],
            changed=[change.path for change in changes],
            created=[change.path for change in changes if change.created],
        )


class History:
    """Steps are numbered from 1. Within a step, its changes count as made before its runs."""

    def __init__(self, steps: Iterable[Step] = ()) -> None:
        self.length = 0
        # These are replaced, never changed, so that parallel calls can read them without a lock.
        self.changed: dict[str, int] = {}  # path -> the last step that changed it
        self.created: frozenset[str] = frozenset()  # paths that did not exist until this session wrote them
        self.ran: tuple[tuple[int, Ran], ...] = ()  # oldest first; of equal commands, only the last
        for step in steps:
            self.add(step)

    def add(self, step: Step) -> None:
        self.length += 1
        if step.changed:
            self.changed = self.changed | dict.fromkeys(step.changed, self.length)
        if step.created:
            self.created = self.created.union(step.created)
        again = {(ran.run.program, ran.run.args) for ran in step.ran}
        kept = [(number, ran) for number, ran in self.ran if (ran.run.program, ran.run.args) not in again]
        self.ran = (*kept, *((self.length, ran) for ran in step.ran))[-MOST_RUNS_KEPT:]


def _printed_result(output: str) -> Result:
    tail = output[-_OUTPUT_TAIL:]
    return Result.FAILED if _FAILED.search(tail) else Result.PASSED if _PASSED.search(tail) else Result.UNKNOWN


def _result(run: Run, effects: Effects, succeeded: bool | None, printed: Result) -> Result:
    if succeeded is None or not run.decides_exit:
        return printed
    if succeeded:
        return Result.PASSED
    # The last link of a failed `a && b` did not pass; an earlier one may have.
    is_last = not any(other.decides_exit and len(other.requires) > len(run.requires) for other in effects.runs)
    return Result.FAILED if is_last else printed


def _brief(run: Run) -> Run:
    """Without the bulk of heredocs and messages, and without variables, which may hold secrets."""

    redacted = redact(" ".join([run.program, *run.args]))  # as a whole: `--token X` is a secret, X alone is not

    def brief(words: tuple[str, ...]) -> tuple[str, ...]:
        kept = (word if word in redacted or word not in run.args else REDACTED for word in words)
        return tuple(shorten(word, _LONGEST_WORD_KEPT) for word in kept)

    options = dict.fromkeys(run.options, ())
    return replace(run, args=brief(run.args), words=brief(run.words), options=options, env={}, stdin=None)
