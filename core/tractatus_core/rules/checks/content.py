"""Text that may not be written, and text that a new file must have."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, Literal, Self

import re2
from pydantic import Field, model_validator

from tractatus_core.effects.model import is_known
from tractatus_core.events import ReadFile, WriteFile
from tractatus_core.rules.checks import constructs, file_sets, snippets
from tractatus_core.rules.checks.base import BaseCheck, Cues, Example, Examples, Violation, either, write_examples
from tractatus_core.rules.checks.constructs import CONSTRUCTS, ENCLOSURES, NOTES, USES, Search
from tractatus_core.rules.checks.file_sets import FileSet
from tractatus_core.rules.checks.scene import Scene
from tractatus_core.rules.checks.source import Region, Source, added_matches
from tractatus_core.text import one_line

FRONT_MATTER = "---"

_HEAD_LINES = 15
_QUIET = re2.Options()
_QUIET.log_errors = False


class ForbiddenContent(BaseCheck):
    """Code, an import or a named construct that may not be added."""

    kind: Literal["content"] = "content"
    # Exactly one of these four says what to look for.
    code: str = ""
    imports: str = ""
    named: str = ""  # a construct
    regex: str = ""
    example: str = ""  # a line that `regex` finds
    names: tuple[str, ...] = ()  # limits `imports` to these, out of that module
    used_as: str = ""  # the one use of `code` that is banned, such as "thrown"
    within: Region | None = None
    inside: str = ""  # "async", "loop", "constructor", or code that opens the block
    unless: tuple[str, ...] = ()  # code that makes it fine, in the same statement or in a comment just above
    unless_noted: str = ""  # the sort of remark that does: "reason" or "ticket"
    paths: tuple[FileSet, ...] = ()
    except_paths: tuple[FileSet, ...] = ()

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if sum(bool(text.strip()) for text in (self.code, self.imports, self.named, self.regex)) != 1:
            raise ValueError("give exactly one of code, imports, named and regex")
        choices = (
            (self.named, "construct", CONSTRUCTS),
            (self.used_as, "use", USES),
            (self.unless_noted, "remark", NOTES),
        )
        for value, sort, known in choices:
            if value and value not in known:
                raise ValueError(f"{value} is no {sort}; there are {', '.join(known)}")
        if USES.get(self.used_as, {}).get("repeated") and not re.fullmatch(r"[1-9]\d{0,2}", self.code):
            raise ValueError(f"for {self.used_as}, code is a number below 1000")
        if self.regex and not compiled(self.regex).search(self.example):
            raise ValueError("give an example that the regex finds")
        return self

    def describe(self) -> str:
        excuses = [f"`{code}`" for code in self.unless] + [NOTES[name]["name"] for name in [self.unless_noted] if name]
        without = f" without {either(excuses)}" if excuses else ""
        inside = f" inside {self._enclosure().name}" if self.inside else ""
        return f"writing {self._search().name}{inside}{without}{in_places(self.paths, self.except_paths)}"

    def examples(self) -> Examples:
        search = self._search()
        path = file_sets.sample(self.paths or search.files, self.except_paths, like=search.files)
        text = f"{search.sample}\n"
        if self.inside:
            text = f"{self._enclosure().sample}\n    {text}"
        if self.within == "comments":
            text = f"# // {text}"
        return Examples(Example(WriteFile(path, text)), Example(ReadFile(path), {path: text}))

    def cues(self) -> Cues:
        if self.imports or (self.code and not self.code.isdecimal()):
            return Cues(text=[f"(?i){snippets.plainest_part(self.imports or self.code)}"])
        return Cues(paths=[""])

    def violations(self, scene: Scene) -> Iterator[Violation]:
        search = self._search()

        def counts(source: Source, offset: int, found: str) -> bool:
            is_in_tests = "@tests" in self.except_paths and source.is_in_inline_tests(offset)
            is_cleared = search.unless and compiled(search.unless).search(source.line_at(offset))
            is_there = source.is_in(self.within or search.region, offset)
            if is_there and self.inside:
                is_there = bool(compiled(self._enclosure().pattern).search("\n".join(source.openers_of(offset))))
            return is_there and not (is_in_tests or is_cleared or self._is_excused(source, offset, found))

        for change in scene.written(self.paths, self.except_paths):
            name = scene.name(change.path)
            if self._applies_to(name, search):
                for found in added_matches(change, compiled(search.pattern), counts):
                    what = search.name if self.named or self.code.isdecimal() else f"`{one_line(found, 80)}`"
                    yield Violation(f"writes {what} in {name}", names=(self.code or self.imports or search.name,))

    def opposes(self, other: BaseCheck) -> bool:
        if (self.paths, self.except_paths) != (getattr(other, "paths", ()), getattr(other, "except_paths", ())):
            return False
        if self.named and CONSTRUCTS[self.named].get("opposite", "") == getattr(other, "named", None) != "":
            return True
        wanted = other.demands()
        is_wanted = self.imports in wanted and not self.names
        return is_wanted or (any(map(compiled(self._search().pattern).search, wanted)) and not self.unless)

    def _applies_to(self, name: str, search: Search) -> bool:
        """A path that names a sort of file outright speaks for itself; a folder holds files of all sorts."""
        if self._is_home_of_advice(name):
            return False
        sorts = tuple(filter(_names_a_language if self.named else _names_a_sort, self.paths))
        settings = ("@config",) if self.paths and self.code else ()
        return file_sets.is_among(name, (*search.files, *sorts, *settings))

    def _is_home_of_advice(self, name: str) -> bool:
        """`logger.ts` is where `logger` has to call what it stands in for."""
        stem, advice = (
            re.sub(r"[-_]", "", text.partition(".")[0]).lower() for text in (os.path.basename(name), self.instead)
        )
        return bool(stem) and stem == advice and not self.named

    def _is_excused(self, source: Source, offset: int, found: str) -> bool:
        if not (self.unless or self.unless_noted):
            return False
        nearby = source.statement_at(offset)
        if self.unless_noted and compiled(NOTES[self.unless_noted]["pattern"]).search(nearby.replace(found, "", 1)):
            return True
        around = "\n".join([nearby, *source.openers_of(offset)])
        return any(
            compiled(constructs.for_code(code).pattern).search(around if code.endswith("(...)") else nearby)
            for code in self.unless
        )

    def _enclosure(self) -> Search:
        if self.inside in ENCLOSURES:
            return constructs.for_enclosure(self.inside)
        return constructs.for_code(self.inside)

    def _search(self) -> Search:
        if self.named:
            return constructs.for_construct(self.named)
        if self.imports:
            return constructs.for_import(self.imports, self.names)
        if self.regex:
            return Search(f"text that matches `{self.regex}`", f"(?m){self.regex}", self.example)
        return constructs.for_use(self.code, self.used_as) if self.used_as else constructs.for_code(self.code)


class RequiredContent(BaseCheck):
    """Text that a new file must have, such as a header."""

    kind: Literal["required_content"] = "required_content"
    # `|` parts alternatives; `<year>` and the like stand for anything.
    text: str = Field(pattern=r'\w|^(?:---|/\*\*|""")$')
    at_top: bool = True
    kept: bool = False  # no file need have it, but one that has it keeps every one
    paths: tuple[FileSet, ...] = ("@code",)
    except_paths: tuple[FileSet, ...] = ()

    def describe(self) -> str:
        texts = either(f"`{text}`" for text in self.text.split("|"))
        act = f"removing {texts}" if self.kept else f"leaving out {texts}{' at the top' * self.at_top}"
        return act + in_places(self.paths, self.except_paths)

    def examples(self) -> Examples:
        path, text = file_sets.sample(self.paths, self.except_paths), self.text.split("|")[0]
        stopped, passed = write_examples(path, "x = 1", text)
        return Examples(replace(stopped, files={path: text}) if self.kept else stopped, passed)

    def cues(self) -> Cues:
        return Cues(paths=file_sets.cues_of(self.paths))

    def violations(self, scene: Scene) -> Iterator[Violation]:
        for change in scene.written(self.paths, self.except_paths):
            after, name = change.after or "", scene.name(change.path)
            if self.kept:
                if is_known(after) and after.count(self.text) < (change.before or "").count(self.text):
                    yield Violation(f"removes `{self.text}` from {name}", "Leave it in.", names=(self.text,))
                continue
            is_held = change.created or self._is_in(change.before or "")  # an old file that lacks it may stay so
            is_source = file_sets.is_among(name, ("@code", *filter(_names_a_sort, self.paths)))
            if is_held and is_source and after.strip() and is_known(after) and not self._is_in(after):
                yield Violation(f"writes {name} without `{self.text.split('|')[0]}`", "Add it.")

    def demands(self) -> Sequence[str]:
        return () if self.kept else (self.text,)

    def _is_in(self, text: str) -> bool:
        if self.text == FRONT_MATTER:
            return text.lstrip("\ufeff").startswith(FRONT_MATTER)
        if self.at_top:
            text = "\n".join(text.split("\n", _HEAD_LINES)[:_HEAD_LINES])
        if not re.search(r"\w", self.text):
            return self.text in text
        choices = (
            re.findall(r"[^\W\d]+|\d{1,3}\b", re.sub(r"<[\w -]+>|\{\w+\}|\d{4}|YYYY", "", choice))
            for choice in self.text.split("|")
        )
        return bool(compiled("(?i)" + "|".join(".*".join(words) for words in choices)).search(text))


@lru_cache(maxsize=4096)
def compiled(pattern: str) -> Any:
    try:
        return re2.compile(pattern, _QUIET)
    except re2.error as error:
        raise ValueError(f"{pattern} is no RE2 pattern: {error}") from None


def in_places(paths: Sequence[str], except_paths: Sequence[str]) -> str:
    inside = f" in {either(file_sets.in_words(paths))}" if paths else ""
    return inside + (f", outside {either(file_sets.in_words(except_paths))}" if except_paths else "")


def _names_a_sort(pattern: str) -> bool:
    return bool(re.search(r"\.\w+\}?$|file\*?$|@(?!tests|source|scripts|root)", pattern))


def _names_a_language(pattern: str) -> bool:
    return "comments" in file_sets.CATEGORIES.get(pattern.rpartition("@")[2], {})
