"""Where a call puts a value to use, rather than only mentioning it."""

import re
from collections.abc import Callable, Iterator, Sequence

from tractatus_core.effects.model import FileChange, Run
from tractatus_core.rules.checks import command_patterns
from tractatus_core.rules.checks.content import compiled
from tractatus_core.rules.checks.scene import Scene
from tractatus_core.rules.checks.source import Source, added_matches
from tractatus_resources import load

MOST_LINES_COMPARED = 200

_TEXT_PROGRAMS = frozenset(load("vocabulary/tools")["text_programs"])
_LOOK_UPS = frozenset(
    f"{program} {verb}" for program, verbs in load("vocabulary/values")["look_ups"].items() for verb in verbs
)

_Counts = Callable[[Source, int, str], bool]


def uses(
    scene: Scene, pattern: str, counts: _Counts, paths: Sequence[str] = (), commands: Sequence[str] = ()
) -> Iterator[tuple[str, str]]:
    """The values that a call puts to use, each with where. Prose, comments and searches only mention them."""

    def in_use(source: Source, offset: int, value: str) -> bool:
        return counts(source, offset, value) and source.is_in("uncommented", offset)

    for change in scene.written(paths, ("@prose", "@lockfiles")) if paths or not commands else ():
        yield from (
            (value, f"in {scene.name(change.path)}") for value in added_matches(change, compiled(pattern), in_use)
        )
    for run in scene.runs if commands or not paths else ():
        is_named = any(command_patterns.matching(command, run) for command in commands)
        is_any = not commands and run.program not in _TEXT_PROGRAMS and not _only_mentions(run, scene.runs)
        if (is_named or is_any) and not run.script and scene.reaches(run):
            line = FileChange("", None, spelled_out(run))
            yield from ((value, f"with {run.program}") for value in added_matches(line, compiled(pattern), counts))


def replacements(change: FileChange, value: str) -> Iterator[str]:
    """What now stands where the value stood, on a line that is otherwise the same."""
    if value not in (change.before or ""):
        return
    added = list(change.added.values())[:MOST_LINES_COMPARED]
    for line in [line for line in change.removed.values() if value in line][:MOST_LINES_COMPARED]:
        start, _, end = line.partition(value)
        others = (new[len(start) : len(new) - len(end)] for new in added if new.startswith(start) and new.endswith(end))
        yield from (other for other in others if start.strip() and re.fullmatch(r"[\w./:@-]+", other))


def spelled_out(run: Run) -> str:
    args = (f'"{argument}"' if " " in argument else argument for argument in run.args)
    return " ".join([*(f"{name}={value}" for name, value in run.env.items()), run.path, *args, run.stdin or ""])


def _only_mentions(run: Run, runs: Sequence[Run]) -> bool:
    """It looks something up, as `npm view react@19` does, or ends in a text program, as in `xargs grep 5432`."""
    is_look_up = any(" ".join([run.program, *run.words[:count]]) in _LOOK_UPS for count in (1, 2))
    return is_look_up or any(other.program in _TEXT_PROGRAMS and run.program in other.wrappers for other in runs)
