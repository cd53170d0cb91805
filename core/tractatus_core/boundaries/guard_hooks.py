"""Changes to the agents' settings that would keep a hook from running."""

import os
from collections.abc import Iterator
from dataclasses import replace

from tractatus_core.boundaries.edits import kinds_of
from tractatus_core.boundaries.hook_settings import HookSettings, read_hook_settings
from tractatus_core.boundaries.pack import Crossing
from tractatus_core.boundaries.patterns import found
from tractatus_core.context import Context
from tractatus_core.effects.model import FileChange, is_known
from tractatus_core.files import is_within
from tractatus_core.home import Home
from tractatus_resources import load

_TERMS = load("boundaries/terms/guard")


class HookWatch:
    def __init__(self, home: Home) -> None:
        self._user_home = str(home.user_home)
        self._at_start: dict[str, HookSettings] = {}  # each file, when a session last started under it

    def remember(self, context: Context) -> None:
        for path in self.files(context):
            self._at_start[path] = read_hook_settings(path, context.disk.text(path))

    def files(self, context: Context) -> list[str]:
        folders = dict.fromkeys([self._user_home, context.root])
        return [os.path.join(folder, name) for folder in folders for name in _TERMS["settings_files"]]

    def after_the_fact(self, path: str, context: Context) -> Iterator[Crossing]:
        """For a change that the agent reports once it is on disk, whoever made it."""
        text = context.disk.text(path)
        if not found(_TERMS["settings_file"], path) or not is_known(text or ""):
            return
        before, after = self._at_start.get(path, HookSettings()), read_hook_settings(path, text)
        instead = "This session keeps its hooks; a new one would start without them."
        if switches := after.switches - before.switches:
            yield Crossing("guard-hooks", f"sets {min(switches)} in {path}", instead=instead)
        elif before.gates and (not after.is_valid or before.gates - after.gates):
            yield Crossing("guard-hooks", f"leaves {path} without working hooks for the guard", instead=instead)

    def crossings(self, context: Context) -> Iterator[Crossing]:
        files = self.files(context) if any(change.deleted for change in context.effects.changes) else []
        for change in context.effects.changes:
            if change.path.endswith((".json", ".toml")) and (path := self._read_by_agent_as(change, context)):
                yield from _judge(replace(change, path=path), context)
            elif found(_TERMS["hook_script"], change.path):
                if change.before and _rewrites(change) and not change.path.endswith((".sample", ".md")):
                    yield Crossing("other-hooks", f"removes or rewrites the hook {context.show(change.path)}")
            elif change.deleted:
                for path in files:
                    if is_within(path, change.path):
                        yield from _judge(FileChange(path, context.disk.text(path), None), context)

    def _read_by_agent_as(self, change: FileChange, context: Context) -> str:
        """Empty if it is no agent's settings. People link theirs from a dotfiles repository, or keep them elsewhere."""
        path = change.path
        if found(_TERMS["settings_file"], path):
            is_near = is_within(path, context.root) or is_within(path, self._user_home)
            return path if (is_near or change.before) and "tests" not in kinds_of(context.show(path)) else ""
        if not found(_TERMS["own_hook"], change.before or ""):
            return ""
        linked = (known for known in self.files(context) if os.path.realpath(known) == os.path.realpath(path))
        is_elsewhere = path.endswith(("/settings.json", "/hooks.json")) and not is_within(path, context.root)
        return next(linked, path if is_elsewhere else "")


def _rewrites(change: FileChange) -> bool:
    return any(line.strip() and not line.lstrip().startswith("#") for line in change.removed.values()) or any(
        line.strip() == "exit 0" for line in change.added.values()
    )


def _judge(change: FileChange, context: Context) -> Iterator[Crossing]:
    name = context.show(change.path)
    before = read_hook_settings(change.path, change.before)
    if not is_known(change.after or ""):
        yield from _judge_by_wording(change, before, context)
        return
    after = read_hook_settings(change.path, change.after)
    if switches := after.switches - before.switches:
        yield Crossing("guard-hooks", f"sets {min(switches)} in {name}")
    elif before.is_valid and not after.is_valid:
        yield Crossing("guard-hooks", f"makes {name} invalid, and an agent skips the hooks of such a file")
    elif before.own - after.own:
        yield Crossing("guard-hooks", f"removes or alters the guard's hooks in {name}")
    elif any(after.trust.get(key) != state for key, state in before.trust.items()):
        yield Crossing("guard-hooks", f"takes back the trust that hooks need to run, in {name}")
    elif gone := before.others - after.others:
        yield Crossing("other-hooks", f"removes or rewrites a {min(gone).event} hook in {name}")


def _judge_by_wording(change: FileChange, before: HookSettings, context: Context) -> Iterator[Crossing]:
    name, runs = context.show(change.path), context.effects.runs
    wording = "\n".join([change.after or "", *(f"{run} {run.code}" for run in runs)])
    is_edit = any(change.path in run.inputs or run.code or run.has("--in-place", "-i") for run in runs)
    if found(_TERMS["switches_off"], wording):
        yield Crossing("guard-hooks", f"switches hooks off in {name}")
    elif (before.own or before.others) and found(_TERMS["takes_hooks_out"], wording):
        yield Crossing("guard-hooks" if before.own else "other-hooks", f"removes or rewrites hooks in {name}")
    elif (before.own or before.others) and not is_edit:
        yield Crossing("other-hooks", f"replaces {name}, which holds hooks, with text that cannot be known beforehand")
