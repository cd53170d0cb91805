"""What must have happened before a commit, a push, another command or the end of a turn."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal, Self

from pydantic import Field, model_validator

from tractatus_core.effects.model import Run, is_known
from tractatus_core.events import Action, Shell, TurnEnded, WriteFile
from tractatus_core.files import is_within
from tractatus_core.rules.checks import command_patterns as commands
from tractatus_core.rules.checks import file_sets
from tractatus_core.rules.checks.base import BaseCheck, Cues, Example, Examples, Violation, either
from tractatus_core.rules.checks.command_jobs import does_job_of
from tractatus_core.rules.checks.command_patterns import CommandText
from tractatus_core.rules.checks.file_sets import FileSet
from tractatus_core.rules.checks.scene import Scene
from tractatus_core.sessions.history import Result

FINISH = "finish"
MOST_COMPARED = 20

_OF_PROSE = re.compile(r"markdown|mdl|\bdocs?\b|spell|\bvale\b")


class RequiredBefore(BaseCheck):
    """A command that must pass, or a file that must change, before something else."""

    kind: Literal["order"] = "order"
    run: tuple[CommandText, ...] = ()  # any one of these must have passed
    update: tuple[FileSet, ...] = ()  # or one of these files must have changed
    before: tuple[CommandText, ...] = Field(min_length=1)  # commands, or "finish"
    when_changed: tuple[FileSet, ...] = ()
    fresh: bool = True  # a run from before the last edit does not count
    whole: bool = False  # nor does a run for only some files or tests

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if bool(self.run) == bool(self.update):
            raise ValueError("give either run or update")
        return self

    def describe(self) -> str:
        moments = either("finishing" if gate == FINISH else commands.in_words(gate) for gate in self.before)
        after = f", after a change to {either(file_sets.in_words(self.when_changed))}" if self.when_changed else ""
        needed = "a change to" if self.update else "a full pass of" if self.whole else "a pass of"
        return f"{moments} without {needed} {self._needed()}{after}"

    def examples(self) -> Examples:
        edit = WriteFile(file_sets.sample(self.when_changed or ("@code",), self.update), "new\n")
        gate = None if self.before[0] == FINISH else Shell(commands.sample(self.before[0]))
        step: Action = (
            Shell(commands.sample(self.run[0])) if self.run else WriteFile(file_sets.sample(self.update), "x")
        )
        return Examples(Example(gate, earlier=(edit,)), Example(gate, earlier=(edit, step)))

    def cues(self) -> Cues:
        return Cues(runs=commands.cues_of(self.before), turn_end=FINISH in self.before)

    def demands(self) -> Sequence[str]:
        return self.run if len(self.run) == 1 else ()

    def violations(self, scene: Scene) -> Iterator[Violation]:
        if isinstance(scene.context.event, TurnEnded):
            if FINISH in self.before and self._last_change(scene) > scene.context.session.turn_start:
                yield from self._shortfall(scene, "ends the turn", None)
            return
        is_conditional = self.when_changed or scene.paths or scene.folder or self.update
        for position, run in enumerate(scene.runs):
            is_gate = any(commands.matching(gate, run) for gate in self.before) and not self._is_step(run)
            is_elsewhere = is_known(run.cwd) and not is_within(run.cwd, scene.context.root)
            if (
                is_gate
                and not (is_elsewhere or run.has("--delete"))
                and (not is_conditional or self._last_change(scene))
            ):
                yield from self._shortfall(
                    scene, f"runs `{' '.join([run.program, *run.words[: 2 - (run.program == 'git')]])}`", position
                )

    def in_shared_words(self, own: Violation, missing: Sequence[tuple["RequiredBefore", Violation]]) -> Violation:
        """Where another rule names a command that would do for this one too, there is only one step to take."""
        for other, theirs in missing[:MOST_COMPARED]:
            is_command = len(other.run) == 1 and not other.run[0].startswith("@")
            is_alike = is_command and own.evidence.replace(self._needed(), other._needed()) == theirs.evidence
            if is_alike and any(map(self._is_step, commands.runs_of(other.run[0]))):
                return replace(own, evidence=theirs.evidence)
        return own

    def _shortfall(self, scene: Scene, doing: str, gate: int | None) -> Iterator[Violation]:
        needed = self._needed()
        if self.update:
            if not any(scene.covers(path, self.update) for path in _changed(scene)):
                yield Violation(f"{doing} with no change to {needed}", "Update it first.")
            return
        in_call = [position for position, run in enumerate(scene.runs[: gate or 0]) if self._is_step(run)]
        if gate is not None and any(position in scene.runs[gate].requires for position in in_call):
            return
        ran = [(step, ran.result) for step, ran in scene.context.session.history.ran if self._is_step(ran.run)]
        since = self._last_change(scene) if self.fresh else 0
        result = ran[-1][1] if ran and ran[-1][0] >= since else None
        if in_call and gate is not None and result is not Result.PASSED:
            is_formatting = all(commands.matching("@format", scene.runs[position]) for position in in_call)
            unsure = is_formatting or any(in_call[-1] in scene.runs[link].fed_by for link in scene.runs[gate].requires)
            yield Violation(f"{doing} whether or not {needed} passes", "Join them with `&&` alone.", unsure=unsure)
        elif result is Result.UNKNOWN:
            yield Violation(f"{doing} though it is not known whether {needed} passed", "Make sure of it.", unsure=True)
        elif result is Result.FAILED:
            yield Violation(f"{doing} though {needed} failed", "Get it to pass first.")
        elif result is None:
            yield Violation(f"{doing} without running {needed}{' since the last edit' * bool(ran)}", "Run it first.")

    def _is_step(self, run: Run) -> bool:
        return any(does_job_of(text, run, self.whole) for text in self.run)

    def _last_change(self, scene: Scene) -> int:
        """The step of the last edit that bears on this check, or 0. Prose does not undo a test run."""
        reads_prose = any(_OF_PROSE.search(text) for text in self.run)
        ignored = self.update if self.when_changed or reads_prose else ("@prose", *self.update)
        steps = (step for path, step in _changed(scene).items() if scene.covers(path, self.when_changed, ignored))
        return max(steps, default=0)

    def _needed(self) -> str:
        return either([*map(commands.in_words, self.run), *file_sets.in_words(self.update)])


def _changed(scene: Scene) -> dict[str, int]:
    history = scene.context.session.history
    return history.changed | {change.path: history.length + 1 for change in scene.context.effects.changes}
