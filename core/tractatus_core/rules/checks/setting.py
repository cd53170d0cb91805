"""A setting that keeps whatever value it has."""

import json
import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from typing import Literal

import re2
from pydantic import Field

from tractatus_core.effects.model import FileChange, Run
from tractatus_core.events import WriteFile
from tractatus_core.rules.checks import file_sets
from tractatus_core.rules.checks.base import BaseCheck, Cues, Example, Examples, Violation
from tractatus_core.rules.checks.command_patterns import matching
from tractatus_core.rules.checks.content import compiled, in_places
from tractatus_core.rules.checks.file_sets import FileSet
from tractatus_core.rules.checks.scene import Scene
from tractatus_resources import load

MOST_ASSIGNMENTS = 200
LONGEST_PARSED = 50_000

_PARSERS: dict[str, Callable[[str], object]] = {"json": json.loads, "toml": tomllib.loads}
_BUMPING = load("vocabulary/values")["bumping"]
_INLINE_TABLE = re.compile(r"= *\{.*")
_BUMPERS = ("npm", "pnpm", "yarn", "poetry", "uv", "hatch")


class FixedSetting(BaseCheck):
    """A setting or constant whose value may not be changed."""

    kind: Literal["fixed_setting"] = "fixed_setting"
    key: str = Field(pattern=r"\w")
    paths: tuple[FileSet, ...] = ()
    is_package: bool = False  # the key names a dependency, whose version is kept

    def describe(self) -> str:
        return f"changing the {'version' if self.is_package else 'value'} of `{self.key}`{in_places(self.paths, ())}"

    def examples(self) -> Examples:
        path = file_sets.sample(self.paths or ("config.yml",), like=("*.yml",))
        before = f"{self.key} = 1\n"
        texts = (f"{self.key} = 2\n", f"{before}other = 2\n")
        return Examples(*(Example(WriteFile(path, text), {path: before}) for text in texts))

    def cues(self) -> Cues:
        runs = ["version|bump"] * (self.key == "version") + [re2.escape(self.key)] * self.is_package
        return Cues(text=[re2.escape(self.key)], runs=runs, paths=file_sets.cues_of(self.paths or ("*.toml",)))

    def violations(self, scene: Scene) -> Iterator[Violation]:
        for run in scene.runs if self.key == "version" else ():
            words = [word for word in run.words if word != "run"]
            is_bump = run.program in _BUMPERS and words[:1] == ["version"] and (words[1:] or run.has("--bump"))
            if is_bump or any(matching(command, run) for command in _BUMPING):
                yield Violation(f"changes the version with `{run.program}`", names=("version", "bump"))
        for run in filter(self._moves_package, scene.runs) if self.is_package else ():
            yield Violation(f"changes the version of {self.key} with `{run.program}`", names=(self.key,))
        for change in scene.written(self.paths, ("@prose", "@lockfiles")):
            before, after = self._values(change.before or ""), self._values(change.after or "")
            if (before - after and after - before) or self._changes_table(change):
                yield Violation(f"changes `{self.key}` in {scene.name(change.path)}", names=(self.key,))

    def _moves_package(self, run: Run) -> bool:
        verb, *named = run.words or ("",)
        is_versioned = any(re.match(rf"{re.escape(self.key)}(?:@|[=>~]=)", word) for word in named)
        is_upgrade = verb in ("update", "upgrade", "up") or run.has("--upgrade", "-U")
        return (is_versioned and verb in ("install", "add")) or (is_upgrade and (is_versioned or self.key in named))

    def _changes_table(self, change: FileChange) -> bool:
        """A key may stand for a whole table, such as `scripts` or `tool.ruff`."""
        parse = _PARSERS.get(change.path.rpartition(".")[2])
        texts = (change.before or "", change.after or "")
        if not parse or self.key not in texts[0] or max(map(len, texts)) > LONGEST_PARSED:
            return False
        try:
            before, after = (_looked_up(parse(text), self.key.split(".")) for text in texts)
        except (ValueError, RecursionError):
            return False
        return isinstance(before, dict | list) and before != after

    def _values(self, text: str) -> set[str]:
        key = re2.escape(self.key)
        if self.key == "version":  # the project's own, and not a dependency's
            key, text = "(?:__)?version(?:__)?", _INLINE_TABLE.sub("", text)
        pattern = rf"""(?m)(?:^|[^\w.-]){key}(?:["']?[ \t]*[:=][ \t]*|>| +)["'^~>=]*([\w.-]+)"""
        matches = zip(range(MOST_ASSIGNMENTS), compiled(pattern).finditer(text), strict=False)
        return {match[1] for _, match in matches}


def _looked_up(document: object, keys: Sequence[str]) -> object:
    for key in keys:
        document = document.get(key) if isinstance(document, dict) else None
    return document
