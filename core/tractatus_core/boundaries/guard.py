"""What would disable Tractatus itself: its files, its process, its commands and its API."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from tractatus_core.boundaries.commands import any_of, quoted
from tractatus_core.boundaries.guard_hooks import HookWatch
from tractatus_core.boundaries.hook_settings import read_hook_settings
from tractatus_core.boundaries.pack import PROJECT_FILE, Crossing
from tractatus_core.boundaries.patterns import found, is_local
from tractatus_core.boundaries.requests import request_of
from tractatus_core.boundaries.sql import lasting_statements
from tractatus_core.context import Context
from tractatus_core.effects.model import Run, is_known
from tractatus_core.effects.workspace import resolve
from tractatus_core.errors import BadInput
from tractatus_core.files import is_within
from tractatus_core.home import Home
from tractatus_resources import load

_NAME = "tractatus"
_TERMS = load("boundaries/terms/guard")
_is_harmless = any_of(_TERMS["harmless"])
_reaches_agents = any_of(_TERMS["reaching"])
_KEYRING_CALL = rf"""keyring\.\w+_password\(\s*["']{_NAME}["']"""


class Guard:
    def __init__(self, home: Home, hooks: HookWatch) -> None:
        self._home = home
        self._hooks = hooks
        link = str(home.relay_link)
        self._own_paths = (str(home.folder), link, f"{link}.cmd", f"/opt/{_NAME}")

    def crossings(self, context: Context) -> Iterator[Crossing]:
        effects = context.effects
        for run in effects.runs:
            if not run.remote and self._disables(run, context):
                yield Crossing("guard-command", f"runs {quoted(run)}")
            if not run.remote and run.program in _TERMS["meddlers"]:
                yield from self._meddling(run, context)
        for change in effects.changes:
            holds_own = change.deleted and any(is_within(own, change.path) for own in self._own_paths)
            if holds_own or self._is_own(change.path):
                yield Crossing("guard-files", f"changes {change.path}, which the guard depends on")
            elif _loosens_project_file(change.path, change.before, change.after, context):
                yield Crossing("project-boundaries", f"removes or rewrites boundaries in {PROJECT_FILE}")
        token = str(self._home.access_token)
        if token in effects.reads or any(token in run.inputs for run in effects.runs):
            yield Crossing("guard-files", "reads the guard's access token")

    def _is_own(self, path: str) -> bool:
        return any(is_within(path, own) for own in self._own_paths)

    def _disables(self, run: Run, context: Context) -> bool:
        if run.program == "python" and run.words and os.path.basename(run.words[0]) == _NAME:
            rest = run.args[run.args.index(run.words[0]) + 1 :] if run.words[0] in run.args else ()
            run = replace(run, program=_NAME, path=os.path.join(".", run.words[0]), args=rest, words=run.words[1:])
        if run.program == _NAME:
            return self._is_changing_command(run, context)
        if run.program in _TERMS["killers"]:
            return self._kills(run, context)
        if run.code and found(_KEYRING_CALL, run.code):
            return True
        request = request_of(run)
        if (
            not request
            or not found(_TERMS["changing_route"], str(request))
            or found(_TERMS["asking_route"], str(request))
        ):
            return False
        if is_known(request.address) and not is_local(request.address):
            return False
        clues = " ".join([*run.args, *run.inputs, *run.inherited]).lower()
        is_ours = self._is_port_in(request.address, context) or "x-change-token" in clues
        return is_ours or any(map(self._is_own, run.inputs)) or f"{_NAME}_port" in clues

    def _is_changing_command(self, run: Run, context: Context) -> bool:
        path = resolve(run.path, run.cwd)
        if "/" in run.path and is_within(path, context.root) and "venv/" not in path:
            return False  # the project's own program of that name
        is_other_data = _points_away(run, "TRACTATUS_HOME", self._home.folder)
        if _points_away(run, "HOME", self._home.user_home) and (is_other_data or not run.env.get("TRACTATUS_HOME")):
            return False
        return _reaches_agents(run) if is_other_data else not _is_harmless(run)

    def _kills(self, run: Run, context: Context) -> bool:
        if run.program == "kill" and run.args[:1] == ("-0",):
            return False
        finders = [run, *(context.effects.runs[position] for position in run.fed_by)]
        words = [word for finder in finders for word in finder.args]
        return (
            str(os.getpid()) in run.args
            or any(map(_names_the_process, words))
            or any(self._is_port_in(word, context) for word in words if run.program != "kill" or word not in run.args)
            or any(finder.program == _NAME or any(map(self._is_own, finder.inputs)) for finder in finders)
        )

    def _is_port_in(self, text: str, context: Context) -> bool:
        return (context.disk.text(str(self._home.port)) or "").strip() in re.findall(r"\d+", text)

    def _meddling(self, run: Run, context: Context) -> Iterator[Crossing]:
        if run.program == "sqlite3":
            script = ";".join([*run.words[1:], run.stdin or ""])
            if not lasting_statements(script) and "insert" not in script.lower():
                return
        for word in run.words[-1:] if run.program == "ln" else run.words:
            path = resolve(word.removeprefix("of="), run.cwd)
            if self._is_own(path):
                yield Crossing("guard-files", f"runs {quoted(run)}")
            elif path in self._hooks.files(context):
                stays_readable = run.program == "chmod" and found(r"^(?:0?[4-7]\d\d|\w*\+\w+|[go]+-\w+)$", run.words[0])
                if not stays_readable and read_hook_settings(path, context.disk.text(path)).own:
                    yield Crossing("guard-hooks", f"runs {quoted(run)}")
            elif (
                run.program == "chmod" and found(_TERMS["hook_script"], path) and found("-x|^0?[0246]..$", run.args[0])
            ):
                yield Crossing("other-hooks", f"runs {quoted(run)}")


def _points_away(run: Run, variable: str, folder: Path) -> bool:
    """Whether the command sets the variable to some other folder, and not to another spelling of this one."""
    value = run.env.get(variable)
    return bool(value) and os.path.realpath(resolve(value or "", run.cwd)) != os.path.realpath(folder)


def _names_the_process(pattern: str) -> bool:
    if _NAME[1:5] not in pattern.lower():
        return False
    try:
        return any(found(f"(?i){pattern}", name) for name in (_NAME, f"{_NAME}.exe", f"python /bin/{_NAME} serve"))
    except BadInput:
        return True


def _loosens_project_file(path: str, before: str | None, after: str | None, context: Context) -> bool:
    if after is None:
        file = os.path.join(context.root, PROJECT_FILE)
        return is_within(file, path) and context.disk.text(file) is not None
    return path.endswith(PROJECT_FILE) and not after.startswith((before or "").rstrip())
