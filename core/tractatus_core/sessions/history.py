"""What an agent session has really done: which files it changed, and how its commands ended."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from pydantic import BaseModel

from tractatus_core.effects.model import Effects, Run
from tractatus_core.redaction import REDACTED, redact
from tractatus_core.sessions.outcomes import Printed
from tractatus_core.sessions.outcomes import Result as Result
from tractatus_core.sessions.vocabulary import Purpose, purposes_of
from tractatus_core.text import shorten

MOST_RUNS_KEPT = 300
_LONGEST_WORD_KEPT = 200


class Ran(BaseModel):
    run: Run
    result: Result
    complaints: tuple[str, ...] = ()  # the output's lines that tell of the failure


class Step(BaseModel):
    """One finished tool call."""

    ran: list[Ran] = []
    changed: list[str] = []
    created: list[str] = []
    shows_tests_passing: bool = False  # whatever ran them: a commit hook, a wrapper, a background job, an IDE

    @classmethod
    def of(cls, effects: Effects, succeeded: bool | None, output: str) -> "Step":
        printed = Printed(output if effects.runs or not (effects.reads or effects.changes or effects.hosts) else "")
        exit_status = None if succeeded and printed.is_unfinished else succeeded
        ran = []
        for run in effects.runs[-MOST_RUNS_KEPT:]:
            result = _result(run, effects, exit_status, printed)
            complaints = printed.complaints if result is Result.FAILED else ()
            ran.append(Ran(run=_brief(run), result=result, complaints=complaints))
        # A failed edit changed nothing, but a command may have failed after it wrote.
        changes = effects.changes if succeeded is not False or effects.runs else ()
        return cls(
            ran=ran,
            changed=[change.path for change in changes],
            created=[change.path for change in changes if change.created],
            shows_tests_passing=succeeded is not False and printed.tally is Result.PASSED,
        )

    @property
    def is_empty(self) -> bool:
        return not (self.ran or self.changed or self.shows_tests_passing)


@dataclass(frozen=True)
class Streak:
    """One call that has failed several times running, with nothing changed in between."""

    commands: tuple[tuple[str, ...], ...] = ()
    length: int = 0


class History:
    """Steps are numbered from 1. Within a step, its changes count as made before its runs."""

    def __init__(self, steps: Iterable[Step] = ()) -> None:
        self.length = 0
        # These are replaced, never changed, so that parallel calls can read them without a lock.
        self.changed: dict[str, int] = {}  # path -> the last step that changed it
        self.created: frozenset[str] = frozenset()  # paths that did not exist until this session wrote them
        self.ran: tuple[tuple[int, Ran], ...] = ()  # oldest first; of equal commands, only the last
        self.streak = Streak()
        self.tests_seen_passing = 0  # the last step whose output said so
        for step in steps:
            self.add(step)

    def add(self, step: Step) -> None:
        self.length += 1
        if step.changed:
            self.changed = self.changed | dict.fromkeys(step.changed, self.length)
        if step.created:
            self.created = self.created.union(step.created)
        if step.shows_tests_passing:
            self.tests_seen_passing = self.length
        again = {(ran.run.program, ran.run.args) for ran in step.ran}
        kept = [(number, ran) for number, ran in self.ran if (ran.run.program, ran.run.args) not in again]
        self.ran = (*kept, *((self.length, ran) for ran in step.ran))[-MOST_RUNS_KEPT:]
        self._extend_streak(step)

    def runs_for(self, purpose: Purpose) -> list[tuple[int, Ran]]:
        return [(number, ran) for number, ran in self.ran if purpose in purposes_of(ran.run)]

    def _extend_streak(self, step: Step) -> None:
        acts = [ran for ran in step.ran if Purpose.LOOKING not in purposes_of(ran.run)]
        if not step.changed and any(ran.result is Result.FAILED for ran in acts):
            commands = commands_in(ran.run for ran in acts)
            self.streak = Streak(commands, self.streak.length + 1 if commands == self.streak.commands else 1)
        elif acts or step.changed:
            self.streak = Streak()


def commands_in(runs: Iterable[Run]) -> tuple[tuple[str, ...], ...]:
    """What a call does, leaving out how it looks at the output."""
    return tuple((run.cwd, run.program, *_brief(run).args) for run in runs if Purpose.LOOKING not in purposes_of(run))


def _result(run: Run, effects: Effects, succeeded: bool | None, printed: Printed) -> Result:
    if succeeded and run.decides_exit:
        return Result.PASSED
    is_test = Purpose.TESTS in purposes_of(run)
    # The last link of a failed `a && b` did not pass; an earlier one may have.
    if succeeded is False and run.decides_exit:
        if not any(other.decides_exit and len(other.requires) > len(run.requires) for other in effects.runs):
            return Result.FAILED
        if is_test:  # any other error may be a later link's
            return printed.tally
    return printed.tally if is_test and printed.tally is not Result.UNKNOWN else printed.result


def _brief(run: Run) -> Run:
    """Without the bulk of heredocs and messages, and without variables, which may hold secrets."""

    redacted = redact(" ".join([run.program, *run.args]))  # as a whole: `--token X` is a secret, X alone is not

    def brief(words: tuple[str, ...]) -> tuple[str, ...]:
        kept = (word if word in redacted or word not in run.args else REDACTED for word in words)
        return tuple(shorten(word, _LONGEST_WORD_KEPT) for word in kept)

    options = dict.fromkeys(run.options, ())
    return replace(
        run,
        args=brief(run.args),
        words=brief(run.words),
        options=options,
        env={},
        stdin=None,
        code="",
        inputs=(),
        fed_by=frozenset(),
    )
