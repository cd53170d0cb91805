"""One folder's instruction files, read into rules."""

import logging
import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import PurePath

from pydantic import BaseModel, ConfigDict

from tractatus_core.errors import BadInput
from tractatus_core.files import is_within
from tractatus_core.rules.history import read_history
from tractatus_core.rules.making import file_rule
from tractatus_core.rules.rule import Rule
from tractatus_core.rules.sources.markdown import read_page
from tractatus_core.rules.sources.project_file import Correction, read_corrections
from tractatus_core.rules.sources.reader import Reader
from tractatus_resources import load

DEEPEST_IMPORT = 5
MOST_FILES = 500

_SOURCES = load("rules/sources")
_MARKDOWN_SUFFIXES = tuple(_SOURCES["markdown_suffixes"])

log = logging.getLogger(__name__)


class Problem(BaseModel):
    model_config = ConfigDict(frozen=True)

    file: str
    message: str

    def __str__(self) -> str:
        return f"{self.file}: {self.message}"


@dataclass(frozen=True)
class Place:
    folder: str
    user_home: str
    worktree: str = ""  # both are empty for the user's own folders
    project: str = ""
    files: tuple[str, ...] = tuple(_SOURCES["files"])
    rule_folders: tuple[str, ...] = tuple(_SOURCES["folders"])

    @property
    def in_worktree(self) -> bool:
        return bool(self.worktree) and is_within(self.folder, self.worktree)

    @property
    def nesting(self) -> str:
        """The folder from the worktree's root; empty unless it is below the root."""
        return self.name_of(self.folder) if self.in_worktree and self.folder != self.worktree else ""

    def name_of(self, path: str) -> str:
        for base, prefix in ((self.worktree, ""), (self.user_home, "~/")):
            if base and is_within(path, base):
                return prefix + PurePath(path).relative_to(base).as_posix()
        return path


@dataclass(frozen=True)
class SourceFile:
    path: str
    real_path: str
    name: str
    rules: tuple[Rule, ...] = ()
    corrections: tuple[Correction, ...] = ()
    problems: tuple[str, ...] = ()
    readable: bool = True


def read_place(place: Place, reader: Reader, earlier: Iterable[SourceFile] = ()) -> tuple[SourceFile, ...]:
    """A file that has become unreadable keeps the rules that it had in `earlier`."""
    scan = _Scan(place, reader, {file.path: file for file in earlier})
    names = [*place.files, *((_SOURCES["history"], _SOURCES["project_file"]) if place.folder == place.worktree else ())]
    for name in names:
        scan.add(os.path.normpath(os.path.join(place.folder, name)))
    for folder in place.rule_folders:
        for path in reader.files_under(os.path.normpath(os.path.join(place.folder, folder))):
            if path.lower().endswith(_MARKDOWN_SUFFIXES):
                scan.add(path)
    return tuple(scan.files.values())


class _Scan:
    def __init__(self, place: Place, reader: Reader, earlier: dict[str, SourceFile]) -> None:
        self._place = place
        self._reader = reader
        self._earlier = earlier
        self.files: dict[tuple[str, tuple[str, ...]], SourceFile] = {}  # by real path and inherited scope

    def add(self, path: str, scope: tuple[str, ...] = (), depth: int = 0) -> None:
        imports: tuple[str, ...] = ()
        try:
            if (text := self._reader.text(path)) is None:
                return
            file = self._blank(path)
            if (file.real_path, scope) in self.files or len(self.files) > MOST_FILES:
                return
            self._admit(file)
            if file.name == _SOURCES["history"]:
                rules, problems = read_history(text, self._place.project, path, file.name)
                file = replace(file, rules=rules, problems=problems)
            elif file.name == _SOURCES["project_file"]:
                corrections, faults = read_corrections(text)
                file = replace(file, corrections=tuple(corrections), problems=tuple(faults))
            else:
                page = read_page(text)
                file = replace(file, rules=_page_rules(text, self._place, path, page.paths or scope))
                imports = page.imports
        except Exception as error:  # whatever is wrong with one file, the others must still hold
            file = self._broken(path, error)
        self.files[file.real_path, scope] = file
        for name in imports:
            if problem := self._import(name, path, page.paths or scope, depth + 1):
                file = self.files[file.real_path, scope] = replace(file, problems=(*file.problems, problem))

    def _import(self, name: str, importer: str, scope: tuple[str, ...], depth: int) -> str:
        """Returns why it is not followed, unless it is plainly no instruction file."""
        expanded = self._place.user_home + name[1:] if name.startswith("~/") else name
        path = os.path.normpath(os.path.join(os.path.dirname(importer), expanded))
        base = os.path.basename(path)
        is_hidden = base.startswith(".") and base not in self._place.files
        if is_hidden or os.path.splitext(base)[1].lower() not in _SOURCES["importable_suffixes"]:
            return ""
        if self._place.in_worktree and self._is_outside(path):
            return f"@{name} is outside the repository, so its rules are not read." if os.path.isfile(path) else ""
        if depth > DEEPEST_IMPORT:
            return f"@{name} is more than {DEEPEST_IMPORT} imports deep, so its rules are not read."
        self.add(path, scope, depth)
        return ""

    def _admit(self, file: SourceFile) -> None:
        if len(self.files) == MOST_FILES:
            raise BadInput(f"Only {MOST_FILES} instruction files are read for one folder; this is past that limit.")
        # Linking to shared rules is common, but a cloned repository must not make a private file into rules.
        is_markdown = file.real_path.lower().endswith(_MARKDOWN_SUFFIXES)
        if self._place.in_worktree and not is_markdown and self._is_outside(file.path):
            raise BadInput("It links to a file outside the repository that is not Markdown.")

    def _is_outside(self, path: str) -> bool:
        return not is_within(os.path.realpath(path), os.path.realpath(self._place.worktree))

    def _blank(self, path: str) -> SourceFile:
        return SourceFile(path, os.path.realpath(path), self._place.name_of(path))

    def _broken(self, path: str, error: Exception) -> SourceFile:
        cause = str(error).replace(path, "It")
        if not isinstance(error, BadInput):
            log.error("%s could not be read: %s", path, type(error).__name__)
            cause = f"Tractatus failed on it ({type(error).__name__})."
        file = self._earlier.get(path) or self._blank(path)
        effect = "Its earlier rules still hold." if file.rules or file.corrections else "Its rules are not enforced."
        return replace(file, problems=(f"{cause} {effect}",), readable=False)


@lru_cache(maxsize=1024)
def _page_rules(text: str, place: Place, path: str, scope: tuple[str, ...]) -> tuple[Rule, ...]:
    name, folder = place.name_of(path), place.nesting
    paths = tuple(_within(folder, pattern) for pattern in scope or ("",)) if folder else scope
    return tuple(
        file_rule(directive, name, file=path, project=place.project, paths=paths, folder=folder)
        for directive in read_page(text).directives
    )


def _within(folder: str, pattern: str) -> str:
    """A nested file's pattern, as seen from the worktree's root."""
    base = "/" + "".join(f"\\{char}" if char in "[]*?" else char for char in folder)
    negation, pattern = ("!", pattern[1:]) if pattern.startswith("!") else ("", pattern)
    is_anchored = not pattern or "/" in pattern.rstrip("/")
    return f"{negation}{base}/{pattern.lstrip('/') if is_anchored else f'**/{pattern}'}"
