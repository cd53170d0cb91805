"""What a call runs, as a rule about commands sees it."""

import shlex
from collections.abc import Sequence

from tractatus_core.effects.model import Run
from tractatus_core.effects.programs import read_invocation
from tractatus_core.events import Shell, ToolEvent
from tractatus_core.rules.checks.scene import Scene

CHANGE_FOLDER = "cd"

_MOST_READ = 4_000
_OPERATORS = "();&|\n"


def folder_changes(scene: Scene) -> list[Run]:
    """The shell does `cd` itself, so that it is not among the programs that would run."""
    event = scene.context.event
    if not (isinstance(event, ToolEvent) and isinstance(event.action, Shell) and CHANGE_FOLDER in event.action.command):
        return []
    lexer = shlex.shlex(event.action.command[:_MOST_READ].partition("<<")[0], punctuation_chars=_OPERATORS)
    lexer.whitespace, lexer.whitespace_split = " \t", True
    try:
        words = [";", *lexer, ""]
    except ValueError:
        return []
    return [
        read_invocation([word, after]).run
        for before, word, after in zip(words, words[1:], words[2:], strict=False)
        if word == CHANGE_FOLDER and before[-1] in _OPERATORS
    ]


def chained_with(runs: Sequence[Run], position: int) -> list[Run]:
    """The call's other commands, but for those that wrap, feed or filter this one."""
    run = runs[position]
    return [
        other
        for at, other in enumerate(runs)
        if at != position
        and not (other.script or at in run.fed_by or position in other.fed_by)
        and len(other.wrappers) == len(run.wrappers)
    ]
