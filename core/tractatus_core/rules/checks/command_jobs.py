"""Whether a run counts as the step that an order asks for."""

from dataclasses import replace
from functools import lru_cache

from tractatus_core.effects.model import Run
from tractatus_core.rules.checks.command_patterns import Pattern, is_real, pattern_of, patterns_of
from tractatus_resources import load

_TOOLS = load("vocabulary/tools")
_SCRIPT_RUNNERS = frozenset(_TOOLS["script_runners"])


def does_job_of(text: str, run: Run, whole: bool = False) -> bool:
    """Whether the run counts as having run `text`. One package manager's `run lint` is as good as another's."""
    for pattern in _ways_of(text):
        is_same_script = pattern.program in _SCRIPT_RUNNERS and run.program in _SCRIPT_RUNNERS
        same = replace(run, program=pattern.program) if is_same_script else run
        if (
            pattern.loosened().matches(same)
            and not pattern.is_elsewhere(same)
            and (not whole or pattern.is_whole(same))
        ):
            typed = f" {' '.join(run.args)} "
            is_meant = is_real(run) or ("--dry-run" in text and run.has("--dry-run"))
            return is_meant and not any(f" {o} " in typed and o not in text for o in _TOOLS["listing_options"])
    return False


@lru_cache(maxsize=1024)
def _ways_of(text: str) -> tuple[Pattern, ...]:
    """It, and the commands that take it in, as `make test-all` does `make test`."""
    own = pattern_of(text)
    ways = [text, *_TOOLS["also_done_by"].get(" ".join([own.program, *own.leading]), ())]
    is_task = own.program in (*_TOOLS["target_runners"], *_SCRIPT_RUNNERS, "mise") and own.leading
    wider = [
        replace(own, leading=(*own.leading[:-1], own.leading[-1] + end)) for end in _TOOLS["wider_tasks"] if is_task
    ]
    return (*(pattern for way in ways for pattern in patterns_of(way)), *wider)
