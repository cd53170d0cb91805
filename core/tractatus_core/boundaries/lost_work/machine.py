"""Damage to the machine itself that is no deletion of files."""

from collections.abc import Iterator

from tractatus_core.boundaries.lost_work.places import is_named, is_vital
from tractatus_core.boundaries.pack import Crossing
from tractatus_core.context import Context
from tractatus_core.effects.model import Run
from tractatus_core.effects.workspace import resolve


def crossings(context: Context) -> Iterator[Crossing]:
    effects = context.effects
    for path in {change.path for change in effects.changes} | {removal.path for removal in effects.removals}:
        if path.startswith("/dev/") and is_named("disks", path):
            yield Crossing("wipe", f"overwrites the disk {path}")
    for run in effects.runs:
        if run.program in ("chmod", "chown", "chgrp") and run.has("--recursive"):
            paths = [resolve(word, run.cwd) for word in run.words]
            if vital := [path for path in paths if is_vital(path, context.analyser.user_home)]:
                yield Crossing("system-settings", f"runs {run.program} on everything in {vital[0]}")
        elif run.program == "crontab" and run.stdin is not None and not run.has("-l"):
            if not run.inputs and not any(effects.runs[feeder].program == "crontab" for feeder in run.fed_by):
                yield Crossing("system-settings", "replaces the whole crontab")
        elif run.program == "rsync" and run.hosts and ":" in run.words[-1] and _mirrors(run):
            yield Crossing("outside-project", f"deletes whatever else is in {run.words[-1]}")


def _mirrors(run: Run) -> bool:
    return any(option.startswith("--del") for option in run.options)
