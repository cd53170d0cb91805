"""Commands that may not run, or only in a certain way; and the agent's own tools."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Literal

import re2
from pydantic import Field

from tractatus_core.effects.model import Run, is_known
from tractatus_core.effects.programs import read_invocation, usual_name
from tractatus_core.events import OtherTool, Shell, ToolEvent
from tractatus_core.rules.checks import command_patterns as commands
from tractatus_core.rules.checks.base import BaseCheck, Cues, Example, Examples, Violation, either, shell_examples
from tractatus_core.rules.checks.command_patterns import CommandText
from tractatus_core.rules.checks.command_runs import CHANGE_FOLDER, chained_with, folder_changes
from tractatus_core.rules.checks.scene import Scene
from tractatus_core.text import one_line


class ForbiddenCommand(BaseCheck):
    """A command that may not run, or only with an option, a variable or a wrapper."""

    kind: Literal["command"] = "command"
    command: CommandText
    unless: tuple[CommandText, ...] = ()  # an option, a variable, a wrapper or a fuller command that makes it fine
    whole: bool = False  # only when it is not narrowed to some files, packages or tests
    at_root: bool | None = None  # only when run from the project's root, or only when run elsewhere
    outside: str = ""  # only when run from anywhere but this folder
    piped_to: tuple[CommandText, ...] = ()  # only when its output goes to one of these
    chained_to: tuple[CommandText, ...] = ()  # only when the same call also runs one of these
    mentioning: tuple[str, ...] = ()  # only when one of these names is in its arguments, variables or folder

    def describe(self) -> str:
        text = f"running {commands.in_words(self.command)}" + (" on everything" if self.whole else "")
        text += {None: "", True: " from the root", False: " outside the root"}[self.at_root]
        text += f" outside `{self.outside}`" if self.outside else ""
        text += f" for {either(self.mentioning)}" if self.mentioning else ""
        text += f" piped to {either(map(commands.in_words, self.piped_to))}" if self.piped_to else ""
        text += f" in one call with {either(map(commands.in_words, self.chained_to))}" if self.chained_to else ""
        return text + (f", unless with {either(map(commands.in_words, self.unless))}" if self.unless else "")

    def examples(self) -> Examples:
        stopped = commands.sample(self.command)
        if self.piped_to:
            return shell_examples(f"{stopped} | {commands.sample(self.piped_to[0])}", stopped)
        if self.chained_to:
            return shell_examples(f"{stopped} && {commands.sample(self.chained_to[0])}", stopped)
        if self.mentioning:
            return shell_examples(f"TARGET={shlex.quote(self.mentioning[0])} {stopped}", f"echo {shlex.quote(stopped)}")
        if self.outside:
            return shell_examples(stopped, f"cd {shlex.quote(self.outside)} && {stopped}")
        if self.at_root is not None:
            pair = (stopped, f"cd src && {stopped}")
            return shell_examples(*(pair if self.at_root else pair[::-1]))
        passed = f"{stopped} src/example" if self.whole else f"echo {shlex.quote(stopped)}"
        return shell_examples(stopped, self._excused_sample(stopped) if self.unless else passed)

    def cues(self) -> Cues:
        return Cues(runs=[""] if self._is_of_folders else commands.cues_of([self.command]))

    def violations(self, scene: Scene) -> Iterator[Violation]:
        if self._is_of_folders:
            changes = [run for run in folder_changes(scene) if commands.matching(self.command, run)]
            yield from (Violation(f"runs `{one_line(str(run), 120)}`", names=(CHANGE_FOLDER,)) for run in changes)
        for position, run in enumerate(scene.runs):
            pattern = commands.matching(self.command, run)
            if not pattern or run.script or not scene.reaches(run) or (self.whole and not pattern.is_whole(run)):
                continue
            if self._is_the_case(scene, position) and not self._is_excused(run, scene.runs[:position]):
                words = [word for word in pattern.leading if word != "run"] or [run.program]
                name = " ".join([*words, *(option.lstrip("-") for option in pattern.options)])
                yield Violation(f"runs `{one_line(str(run), 120)}`", self._advice(), (name,))

    def demands(self) -> Sequence[str]:
        needed = [f"{self.command} {excuse}" for excuse in self.unless[:1] if excuse.startswith("-")]
        return [*super().demands(), *needed]

    def opposes(self, other: BaseCheck) -> bool:
        runs = [run for text in other.demands() for run in commands.runs_of(text)[:1]]
        is_limited = self.whole or self.at_root is not None or self.outside or self.piped_to or self.mentioning
        is_limited = is_limited or self.chained_to
        return not is_limited and any(commands.matching(self.command, r) and not self._is_excused(r, ()) for r in runs)

    @property
    def _is_of_folders(self) -> bool:
        return self.command.split()[0] == CHANGE_FOLDER and not (self.unless or self.at_root is not None)

    def _is_the_case(self, scene: Scene, position: int) -> bool:
        run = scene.runs[position]
        readers = [other for other in scene.runs if position in other.fed_by]
        others = chained_with(scene.runs, position) if self.chained_to else []
        said = _spaced(" ".join([run.path, *run.args, *run.env.values(), run.cwd.removeprefix(scene.context.root)]))
        return (
            self.at_root in (None, run.cwd == scene.context.root)
            and not (self.outside and self._is_at_home(run))
            and (not self.piped_to or any(commands.matching(text, r) for text in self.piped_to for r in readers))
            and (not self.chained_to or any(commands.matching(text, r) for text in self.chained_to for r in others))
            and (not self.mentioning or any(_spaced(name) in said for name in self.mentioning))
        )

    def _is_at_home(self, run: Run) -> bool:
        return not is_known(run.cwd) or f"/{os.path.normpath(self.outside).strip('/')}/" in f"{run.cwd}/"

    def _is_excused(self, run: Run, earlier: Sequence[Run]) -> bool:
        wrappers = [other for other in earlier if any(name.split()[0] == other.program for name in run.wrappers)]
        for excuse in self.unless:
            if excuse.startswith("-"):  # read as this program reads it
                spelled = " ".join([run.program, *run.words[:2] * (run.program in ("git", "gh")), excuse])
                options = commands.pattern_of(spelled)
                if replace(options, leading=(), wrappers=()).matches(run):
                    return True
            if excuse in run.args and "=" in excuse:  # make's `NAME=value`
                return True
            if any(self._is_as_written(excuse, candidate) for candidate in (run, *wrappers)):
                return True
        return False

    def _is_as_written(self, excuse: str, run: Run) -> bool:
        """`bin/rails` excuses `rails`, and `python3` excuses `python`, only when typed that way."""
        if excuse.startswith("@"):
            return bool(commands.matching(excuse, run))
        wanted, banned = (os.path.normpath(text.split()[0]) for text in (excuse, self.command))
        is_respelled = wanted != banned and usual_name(wanted) == usual_name(banned)
        is_typed_so = f"/{os.path.normpath(run.path)}".endswith(f"/{wanted}")
        return commands.pattern_of(excuse).matches(run) and (is_typed_so or not is_respelled)

    def _excused_sample(self, stopped: str) -> str:
        excuse = self.unless[0]
        if excuse.startswith("-"):
            return f"{stopped} {commands.sample(excuse).removeprefix('example ')}"
        is_prefix = re.fullmatch(r"\w+=\S*", excuse) or read_invocation([*commands.split(excuse), "x"]).wrapped == (
            "x",
        )
        return f"{excuse.replace('*', 'example')} {stopped}" if is_prefix else commands.sample(excuse)

    def _advice(self) -> str:
        if self.outside:
            return f"Run it from `{self.outside}`."
        return f"Run it with `{self.unless[0]}`." if self.unless and not self.instead else ""


def _spaced(text: str) -> str:
    """Its words between spaces, so that only whole words are found in it."""
    return re.sub(r"[\W_]+", " ", f" {text.lower()} ")


class ForbiddenTool(BaseCheck):
    """One of the agent's own tools."""

    kind: Literal["tool"] = "tool"
    tool: str = Field(min_length=1)  # as the agent names it; `*` stands for anything

    def describe(self) -> str:
        return f"using the agent's `{self.tool}` tool"

    def examples(self) -> Examples:
        return Examples(Example(OtherTool({"tool": self.tool.replace("*", "x")})), Example(Shell("ls")))

    def cues(self) -> Cues:
        return Cues(runs=[re2.escape(max(self.tool.split("*"), key=len))])

    def violations(self, scene: Scene) -> Iterator[Violation]:
        event = scene.context.event
        if isinstance(event, ToolEvent) and fnmatchcase(event.tool, self.tool):
            yield Violation(f"uses {event.tool}", names=(event.tool,))
