"""Whether secret text that enters a pipeline would come out of it where the agent sees it."""

import re
from collections.abc import Sequence

from tractatus_core.boundaries.commands import any_of
from tractatus_core.boundaries.patterns import found
from tractatus_core.effects.model import Run, is_known
from tractatus_core.errors import BadInput
from tractatus_resources import load

_TERMS = load("boundaries/terms/secrets")
_masks = any_of(_TERMS["masks"])
_SEARCHES = ("grep", "rg", "ag", "findstr", "Select-String")


def downstream(position: int, runs: Sequence[Run]) -> list[Run]:
    return [run for run in runs if position in run.fed_by]


def is_masked(pipeline: Sequence[Run]) -> bool:
    return any(map(_masks, pipeline))


def search_of(pipeline: Sequence[Run]) -> str | None:
    """The pattern that lines must match to get through, if there is one."""
    for run in pipeline:
        if run.program in _SEARCHES and not run.has("-v", "--invert-match", "-A", "-B", "-C"):
            return "|".join(_as_re2(pattern, run) for pattern in run.values("-e", "--regexp") or run.words[:1])
    return None


def _as_re2(pattern: str, run: Run) -> str:
    if run.has("-F", "--fixed-strings"):
        return re.escape(pattern)
    if run.program != "grep" or run.has("-E", "-P", "--extended-regexp") or run.path.endswith("egrep"):
        return pattern
    # In a basic pattern these are special only after a backslash.
    return re.sub(r"(\\?)([|()+?{}])", lambda match: match[2] if match[1] else f"\\{match[2]}", pattern)


def seeks_secrets(search: str) -> bool:
    return not is_known(search) or found(_TERMS["sought"], search)


def lines_found(search: str, text: str, *, exactly: bool = False) -> str:
    pattern = ("" if exactly else "(?i)") + search
    try:
        return "\n".join(line for line in text.split("\n") if found(pattern, line))
    except BadInput:  # a dialect that RE2 does not read
        return ""


def output_is_seen(position: int, runs: Sequence[Run]) -> bool:
    """For a run that prints secrets."""
    pipeline = downstream(position, runs)
    if is_masked(pipeline) or not all(run.program in _TERMS["filters"] for run in pipeline):
        return False
    search = search_of(pipeline)
    return (pipeline[-1] if pipeline else runs[position]).shown and (search is None or seeks_secrets(search))
