"""Adding a package to a project, by command or in its manifest."""

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Literal

from tractatus_core.effects.model import Run
from tractatus_core.rules.checks import command_patterns, file_sets
from tractatus_core.rules.checks.base import (
    BaseCheck,
    Cues,
    Examples,
    Violation,
    either,
    shell_examples,
    write_examples,
)
from tractatus_core.rules.checks.constructs import with_kin
from tractatus_core.rules.checks.content import compiled, in_places
from tractatus_core.rules.checks.file_sets import FileSet
from tractatus_core.rules.checks.scene import Scene
from tractatus_resources import load

_PACKAGES = load("vocabulary/packages")
_MANIFESTS = _PACKAGES["manifests"]
_NAME = re.compile(r"@?[A-Za-z][\w./-]*(?::[A-Za-z][\w.-]*)?")


class NewDependency(BaseCheck):
    """A package added to the project."""

    kind: Literal["dependency"] = "dependency"
    packages: tuple[str, ...] = ()  # empty for any that the project does not have yet
    except_dev: bool = False
    by_hand: bool = False  # only an edit of the manifest counts, and not the package manager's command
    paths: tuple[FileSet, ...] = ()  # the folders whose manifests it holds for

    def describe(self) -> str:
        packages = either(f"`{name}`" for name in self.packages)
        what = f"{packages} as a dependency" if packages else f"a {'runtime ' * self.except_dev}dependency"
        return f"adding {what}{' by editing a manifest' * self.by_hand}{in_places(self.paths, ())}"

    def examples(self) -> Examples:
        if self.by_hand:
            folder = file_sets.sample(self.paths).rpartition("/")[0] if self.paths else "."
            return write_examples(f"{folder}/requirements.txt", [*self.packages, "six"][0], "# none")
        enter = f"cd {file_sets.sample(self.paths).rpartition('/')[0]} && " if self.paths else ""
        name = [*self.packages, "left-pad"][0].replace("*", "x")
        return shell_examples(f"{enter}npm install {name}", f"{enter}npm install")

    def cues(self) -> Cues:
        if not self.packages:
            return Cues(runs=command_patterns.cues_of(["@add_package"]), paths=file_sets.cues_of(_MANIFESTS))
        cues = ["(?i)" + max(re.findall(r"[A-Za-z0-9]+", name) or [""], key=len) for name in self.packages]
        return Cues(runs=cues, text=cues)

    def violations(self, scene: Scene) -> Iterator[Violation]:
        runs = [run for run in scene.runs if not (run.script or self.by_hand) and scene.reaches(run)]
        added = [name for run in runs for name in self._installed(run, scene)]
        for change in scene.written(self.paths):
            before, after = (self._declared(change.path, text or "") for text in (change.before, change.after))
            added += sorted(after - before)
        for name in added:
            if not self.packages or any(_is_same(name, one) for package in self.packages for one in with_kin(package)):
                yield Violation(f"adds the dependency {name}", names=(name.rpartition("/")[2],))

    def opposes(self, other: BaseCheck) -> bool:
        return any(name in self.packages for name in other.demands())

    def _installed(self, run: Run, scene: Scene) -> Iterator[str]:
        pattern = command_patterns.matching("@add_package", run)
        if not pattern or (self.except_dev and any(option in run.args for option in _PACKAGES["dev_options"])):
            return
        if (not self.packages and run.has("--global", "-g")) or not self._is_aimed_here(run, scene):
            return
        skipped = {
            after for before, after in zip(run.args, run.args[1:], strict=False) if before in _PACKAGES["valued"]
        }
        start = run.words.index(pattern.leading[-1]) + 1 if pattern.leading[-1] in run.words else 0
        names = [match[0] for word in run.words[start:] if word not in skipped and (match := _NAME.match(word))]
        manifests = [os.path.join(run.cwd, name) for name in _MANIFESTS if names and "*" not in name]
        had = {name for path in manifests for name in self._declared(path, scene.context.disk.text(path) or "")}
        yield from (name for name in names if self.packages or name.lower() not in {*had, "pip", "setuptools", "wheel"})

    def _is_aimed_here(self, run: Run, scene: Scene) -> bool:
        """By where it runs, or by the member of a workspace that it names."""
        members = {os.path.basename(path.rstrip("/*")) for path in self.paths}
        is_named = any(os.path.basename(argument) in members for argument in run.args)
        return not self.paths or is_named or scene.covers(os.path.join(run.cwd, "manifest"), self.paths)

    def _declared(self, path: str, text: str) -> set[str]:
        """The names in a manifest's dependency sections."""
        name = os.path.basename(path)
        entry = next((entry for glob, entry in _MANIFESTS.items() if fnmatchcase(name, glob)), None)
        if not entry or (self.except_dev and "dev" in name):
            return set()
        sections = [match[0] for match in compiled(entry["section"]).finditer(text)] if "section" in entry else [text]
        kept = [part for part in sections if not (self.except_dev and re.match(r"[^\n=:]*(?:dev|test|group)", part))]
        matches = (match for part in kept for match in compiled(entry["entry"]).finditer(part))
        return {next(filter(None, match.groups())).lower() for match in matches} - {"python", "version", "features"}


def is_manifest(path: str) -> bool:
    return any(fnmatchcase(os.path.basename(path), glob) for glob in _MANIFESTS)


def _is_same(name: str, package: str) -> bool:
    name, package = (text.lower().replace("_", "-") for text in (name, package))
    return any(
        fnmatchcase(name, form)
        for form in (
            package,
            f"*.*[/:]{package}",
            f"{package}/v[0-9]",
            f"{package}.*",
            f"*.*:{package}-*",
            f"{package}:*",
            f"@{package}/*",
        )
    )
