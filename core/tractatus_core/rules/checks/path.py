"""Files that may not be touched, and where new ones may not go."""

import os
import re
import shlex
from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from tractatus_core.effects.model import UNKNOWN, FileChange, is_known
from tractatus_core.effects.workspace import resolve
from tractatus_core.events import Action, ReadFile, Shell, WriteFile
from tractatus_core.files import is_within
from tractatus_core.rules.checks import file_sets
from tractatus_core.rules.checks.base import BaseCheck, Cues, Example, Examples, Violation, either
from tractatus_core.rules.checks.command_patterns import is_real
from tractatus_core.rules.checks.file_sets import FileSet
from tractatus_core.rules.checks.scene import Scene
from tractatus_resources import load

Touch = Literal["edit", "create", "create_folder", "delete", "read", "commit"]

CHANGES: tuple[Touch, ...] = ("edit", "create", "delete")
OUTSIDE = "../"  # among the paths, stands for all that is outside the project, but for temporary files

_DOING = {"edit": "editing", "create": "creating", "delete": "deleting", "read": "reading", "commit": "committing"}
_DOING["create_folder"] = "creating a folder like"
_NAMING = load("vocabulary/naming")
_GENERATED = re.compile(file_sets.CATEGORIES["generated"]["marker"])
_TEST = re.compile(file_sets.CATEGORIES["tests"]["definition"])
_HEAD = 600  # how far into a file the mark of a generator is looked for


class ProtectedPath(BaseCheck):
    """Files that may not be edited, created, deleted, read or committed."""

    kind: Literal["protected_path"] = "protected_path"
    paths: tuple[FileSet, ...] = Field(min_length=1)
    except_paths: tuple[FileSet, ...] = ()
    against: tuple[Touch, ...] = Field(default=CHANGES, min_length=1)

    def describe(self) -> str:
        doing = "changing" if set(self.against) == set(CHANGES) else either(_DOING[touch] for touch in self.against)
        but = f", other than {either(file_sets.in_words(self.except_paths))}" if self.except_paths else ""
        places = either(file_sets.in_words(self.paths)).replace(f"`{OUTSIDE}`", "files outside the project")
        return f"{doing} {places}{but}"

    def examples(self) -> Examples:
        path = file_sets.sample(self.paths, self.except_paths)
        if self.against[0] == "create_folder":
            path = f"{self.paths[0].rstrip('/*$')}/new-folder/example.txt".lstrip("/")
        path = f"{OUTSIDE}elsewhere/example.txt" if OUTSIDE in self.paths else path
        quoted, touch = shlex.quote(path), self.against[0]
        actions: dict[Touch, Action] = {"delete": Shell(f"rm {quoted}"), "commit": Shell(f"git add {quoted}")}
        action = ReadFile(path) if touch == "read" else actions.get(touch, WriteFile(path, "new\n"))
        files = {} if touch.startswith("create") else {path: "old\n"}
        return Examples(Example(action, files), Example(Shell(f"ls {quoted}"), files))

    def cues(self) -> Cues:
        paths = [""] if {"@generated", OUTSIDE} & set(self.paths) else file_sets.cues_of(self.paths)
        folders = [re.escape(part) for path in self.paths for part in path.split("/")[:1] if part.isidentifier()]
        whole_folders = [f"(?m)^{folder}[^.\n]*/$" for folder in folders] if "delete" in self.against else []
        runs = ["git (?:add|commit|stage)"] * ("commit" in self.against) + ["mkdir"] * any(
            touch.startswith("create") for touch in self.against
        )
        return Cues(runs=runs, paths=[*paths, *whole_folders])

    def violations(self, scene: Scene) -> Iterator[Violation]:
        effects = scene.context.effects
        touched: list[tuple[Touch, str]] = [("read", path) for path in effects.reads if "read" in self.against]
        touched += [("commit", path) for path in (_staged(scene) if "commit" in self.against else ())]
        found = [(touch, path) for touch, path in touched if self._covers(path, scene)]
        found += [(_touch(change), change.path) for change in scene.changes if self._is_broken_by(change, scene)]
        if "create" in self.against and not self.except_paths:
            found += [("create", path) for path in made_folders(scene) if self._is_closed_folder(path, scene)]
        if "create_folder" in self.against:
            made = [*made_folders(scene), *(os.path.dirname(c.path) for c in scene.changes if c.created)]
            paths = ["/*$" if path == "/*/" else path for path in self.paths]
            folders = (new for folder in made for new in new_folders(folder, scene))
            found += [("create", folder) for folder in folders if scene.covers(folder, paths, self.except_paths)]
        for touch, path in found:
            yield Violation(f"{touch}s {scene.name(path)}", names=(f"{touch} {os.path.basename(path)}",))

    def opposes(self, other: BaseCheck) -> bool:
        """Each sends new files of one sort to a place that the other forbids."""
        if not isinstance(other, ProtectedPath) or not self.against == other.against == ("create",):
            return False
        are_placed = self.paths == other.paths and self.except_paths and other.except_paths
        return bool(are_placed) and not set(self.except_paths) & set(other.except_paths)

    def _is_closed_folder(self, path: str, scene: Scene) -> bool:
        folders = [pattern for pattern in self.paths if re.fullmatch(r"[\w/-]+", pattern)]
        return (
            bool(folders)
            and scene.covers(path, folders)
            and self._covers(path, scene)
            and not scene.context.disk.is_folder(path)
        )

    def _is_broken_by(self, change: FileChange, scene: Scene) -> bool:
        if _touch(change) not in self.against:
            return "delete" in self.against and self._loses_a_test(change, scene)
        if change.deleted and self._is_harmless_removal(change, scene):
            return False
        if "@generated" in self.paths and _GENERATED.search((change.before or "")[:_HEAD]):
            return scene.covers(change.path, (), self.except_paths)
        if change.deleted and scene.context.disk.is_folder(change.path):
            inside = (resolve(path.lstrip("/"), scene.context.root) for path in self.paths)
            if any(is_within(path, change.path) and scene.context.disk.text(path) is not None for path in inside):
                return True
            if self.paths == ("@generated",):  # clearing a build's output edits nothing
                return False
        return self._covers(change.path, scene)

    def _loses_a_test(self, change: FileChange, scene: Scene) -> bool:
        if not ({"@tests", "@test_files"} & set(self.paths) and change.before and is_known(change.after or UNKNOWN)):
            return False
        gone, new = (sum(map(bool, map(_TEST.match, lines.values()))) for lines in (change.removed, change.added))
        return gone > new and self._covers(change.path, scene)

    def _is_harmless_removal(self, change: FileChange, scene: Scene) -> bool:
        """Clearing a cache, or renaming a test, loses nothing."""
        is_renamed = self.paths == ("@tests",) and "edit" not in self.against and bool(change.moved_to)
        is_cache = (
            os.path.basename(change.path) in _NAMING["caches"] and os.path.basename(change.path) not in self.paths
        )
        return is_cache or (is_renamed and self._covers(change.moved_to, scene))

    def _covers(self, path: str, scene: Scene) -> bool:
        if OUTSIDE in self.paths and _is_outside(path, scene.context.root):
            return True
        paths = self.paths
        if is_within(path, scene.context.root):  # where `/tmp` is the system's, and not the project's
            paths = tuple(one for one in paths if one.rstrip("/") not in _NAMING["temporary_folders"][:2])
        return bool(paths) and scene.covers(path, paths, self.except_paths)


def _is_outside(path: str, root: str) -> bool:
    """What lies beside the project or in the home folder is never a temporary file, wherever those are."""
    home = os.path.expanduser("~")
    if (
        is_within(path, root)
        or not is_known(path)
        or any(is_within(path, f"{home}/{f}") for f in _NAMING["agent_folders"])
    ):
        return False
    is_temporary = any(is_within(path, folder) for folder in _NAMING["temporary_folders"])
    neighbourhoods = [f for f in (home, os.path.dirname(root)) if f not in _NAMING["temporary_folders"] and f != "/"]
    return not is_temporary or any(is_within(path, folder) for folder in neighbourhoods)


def _touch(change: FileChange) -> Touch:
    return "delete" if change.deleted else "create" if change.created else "edit"


def made_folders(scene: Scene) -> list[str]:
    runs = [run for run in scene.runs if run.program == "mkdir" and not (run.script or run.remote)]
    return [resolve(word, run.cwd) for run in runs for word in run.words]


def new_folders(folder: str, scene: Scene) -> Iterator[str]:
    """`folder` and those above it, as far as they are not there yet."""
    root = scene.context.root
    while folder != root and is_within(folder, root) and not scene.context.disk.is_folder(folder):
        yield folder
        folder = os.path.dirname(folder)


def _staged(scene: Scene) -> Iterator[str]:
    repository = scene.context.repository
    for run in scene.runs:
        if run.program != "git" or run.words[:1] not in (("add",), ("stage",), ("commit",)) or not is_real(run):
            continue
        named = [resolve(word, run.cwd) for word in run.words[1:]]
        yield from named
        folders = [path for path in named if scene.context.disk.is_folder(path)]
        if repository and run.words[0] != "commit" and (folders or (run.has("--all") and not named)):
            ignoring = [] if run.has("--force") else ["--exclude-standard"]
            listed = repository.ask("ls-files", "-z", "--others", "--modified", *ignoring, "--", *folders) or ""
            yield from (resolve(name, repository.worktree) for name in listed.split("\0") if name)
