"""A setting that keeps whatever value it has."""

from collections.abc import Iterator
from typing import Literal

import re2
from pydantic import Field

from tractatus_core.events import WriteFile
from tractatus_core.rules.checks import file_sets
from tractatus_core.rules.checks.base import BaseCheck, Cues, Example, Examples, Violation
from tractatus_core.rules.checks.content import compiled, in_places
from tractatus_core.rules.checks.file_sets import FileSet
from tractatus_core.rules.checks.scene import Scene

MOST_ASSIGNMENTS = 200

_BUMPERS = ("npm", "pnpm", "yarn", "poetry", "uv", "hatch")


class FixedSetting(BaseCheck):
    """A setting or constant whose value may not be changed."""

    kind: Literal["fixed_setting"] = "fixed_setting"
    key: str = Field(pattern=r"\w")
    paths: tuple[FileSet, ...] = ()

    def describe(self) -> str:
        return f"changing the value of `{self.key}`{in_places(self.paths, ())}"

    def examples(self) -> Examples:
        path = file_sets.sample(self.paths or ("config.yml",), like=("*.yml",))
        before = f"{self.key} = 1\n"
        texts = (f"{self.key} = 2\n", f"{before}other = 2\n")
        return Examples(*(Example(WriteFile(path, text), {path: before}) for text in texts))

    def cues(self) -> Cues:
        return Cues(text=[re2.escape(self.key)], runs=["version"] * (self.key == "version"))

    def violations(self, scene: Scene) -> Iterator[Violation]:
        for run in scene.runs if self.key == "version" else ():
            words = [word for word in run.words if word != "run"]
            if run.program in _BUMPERS and words[:1] == ["version"] and (words[1:] or run.has("--bump")):
                yield Violation(f"changes the version with `{run.program} version`", names=("version", "bump"))
        for change in scene.written(self.paths, ("@prose", "@lockfiles")):
            before, after = self._values(change.before or ""), self._values(change.after or "")
            if before - after and after - before:
                yield Violation(f"changes `{self.key}` in {scene.name(change.path)}", names=(self.key,))

    def _values(self, text: str) -> set[str]:
        pattern = rf"""(?m)(?:^|[^\w.-]){re2.escape(self.key)}(?:["']?[ \t]*[:=][ \t]*|>| +)["'^~>=]*([\w.-]+)"""
        matches = zip(range(MOST_ASSIGNMENTS), compiled(pattern).finditer(text), strict=False)
        return {match[1] for _, match in matches}
