"""How new files and folders are named."""

import os
import re
from collections.abc import Iterator
from typing import Literal, Self

from pydantic import model_validator

from tractatus_core.events import WriteFile
from tractatus_core.rules.checks import file_sets
from tractatus_core.rules.checks.base import BaseCheck, Cues, Example, Examples, Violation, either
from tractatus_core.rules.checks.file_sets import FileSet
from tractatus_core.rules.checks.path import made_folders, new_folders
from tractatus_core.rules.checks.scene import Scene
from tractatus_core.rules.checks.templates import fits, template_sample
from tractatus_resources import load

Style = Literal["kebab-case", "snake_case", "camelCase", "PascalCase", "lowercase", "unspaced"]

_NAMING = load("vocabulary/naming")


class FileName(BaseCheck):
    """The style of new files' names."""

    kind: Literal["file_name"] = "file_name"
    paths: tuple[FileSet, ...] = ("@code",)
    except_paths: tuple[FileSet, ...] = ()
    style: Style | None = None
    formats: tuple[str, ...] = ()  # in place of a style, such as "NNNN-<title>.md"
    of_folders: bool = False  # it is the new folders that hold such files which must be named so

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if bool(self.style) == bool(self.formats):
            raise ValueError("give either style or formats")
        return self

    @property
    def _wanted(self) -> str:
        return self.style or either(f"`{form}`" for form in self.formats)

    def describe(self) -> str:
        made = "a folder for " * self.of_folders + either(file_sets.in_words(self.paths))
        return f"creating {made} with a name that is not {self._wanted}"

    def examples(self) -> Examples:
        folder, name = os.path.split(file_sets.sample(self.paths, self.except_paths))
        sample = _NAMING["styles"][self.style]["sample"] if self.style else ""
        good = name.replace("example", sample) if sample else template_sample(self.formats[0])
        bad = name.replace("example", "Bad_File name")
        names = (f"Bad_Folder name/{name}", f"{sample}/{name}") if self.of_folders else (bad, good)
        paths = (os.path.join(folder, one) for one in names)
        return Examples(*(Example(WriteFile(path, "new\n")) for path in paths))

    def cues(self) -> Cues:
        return Cues(paths=file_sets.cues_of(self.paths), runs=["mkdir"] * self.of_folders)

    def violations(self, scene: Scene) -> Iterator[Violation]:
        for path in self._made(scene):
            stem = os.path.basename(path).partition(".")[0]
            is_styled = bool(self.style and re.fullmatch(_NAMING["styles"][self.style]["pattern"], stem))
            is_styled = is_styled or any(fits(form, os.path.basename(path)) for form in self.formats)
            if not (is_styled or re.fullmatch(_NAMING["fixed_names"], stem)):
                yield Violation(f"creates {scene.name(path)}", f"Its name must be {self._wanted}.", (stem,))

    def _made(self, scene: Scene) -> list[str]:
        but = (*self.except_paths, *["@migrations"] * (self.paths == ("@code",)))  # their tools name them
        files = [c.path for c in scene.changes if c.created and scene.covers(c.path, self.paths, but)]
        if not self.of_folders:
            return files
        empty = [path for path in made_folders(scene) if scene.covers(f"{path}/index.ts", self.paths, but)]
        return [new for folder in (*map(os.path.dirname, files), *empty) for new in new_folders(folder, scene)]

    def opposes(self, other: BaseCheck) -> bool:
        is_rival = isinstance(other, FileName) and (other.paths, other.of_folders) == (self.paths, self.of_folders)
        is_rival = is_rival and getattr(other, "style", "") != self.style
        return is_rival and "lowercase" not in (self.style, getattr(other, "style", ""))
