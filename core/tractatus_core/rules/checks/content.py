"""Text that may not be written, and text that a new file must have."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple, Self

import re2
from pydantic import Field, model_validator

from tractatus_core.effects.model import is_known
from tractatus_core.events import ReadFile, WriteFile
from tractatus_core.rules.checks import file_sets, snippets
from tractatus_core.rules.checks.base import BaseCheck, Cues, Example, Examples, Violation, either, write_examples
from tractatus_core.rules.checks.file_sets import FileSet
from tractatus_core.rules.checks.scene import Scene
from tractatus_core.rules.checks.source import Region, Source, added_matches
from tractatus_core.text import one_line
from tractatus_resources import load

CONSTRUCTS: dict[str, dict[str, Any]] = load("vocabulary/constructs")

_HEAD_LINES = 15
_BEYOND_CODE = re.compile(load("vocabulary/tools")["beyond_code"])
_QUIET = re2.Options()
_QUIET.log_errors = False


class _Search(NamedTuple):
    name: str
    pattern: str
    sample: str
    region: Region = "code"
    files: tuple[str, ...] = ("@code",)
    unless: str = ""  # a pattern that clears the line


class ForbiddenContent(BaseCheck):
    """Code, an import or a named construct that may not be added."""

    kind: Literal["content"] = "content"
    # Exactly one of these four says what to look for.
    code: str = ""
    imports: str = ""
    named: str = ""  # a construct
    regex: str = ""
    example: str = ""  # a line that `regex` finds
    within: Region | None = None
    unless: tuple[str, ...] = ()  # code that makes a line fine
    paths: tuple[FileSet, ...] = ()
    except_paths: tuple[FileSet, ...] = ()

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if sum(bool(text.strip()) for text in (self.code, self.imports, self.named, self.regex)) != 1:
            raise ValueError("give exactly one of code, imports, named and regex")
        if self.named and self.named not in CONSTRUCTS:
            raise ValueError(f"{self.named} is no construct; there are {', '.join(CONSTRUCTS)}")
        if self.regex and not compiled(self.regex).search(self.example):
            raise ValueError("give an example that the regex finds")
        return self

    def describe(self) -> str:
        return f"writing {self._search().name}{in_places(self.paths, self.except_paths)}"

    def examples(self) -> Examples:
        search = self._search()
        path = file_sets.sample(self.paths or search.files, self.except_paths, like=search.files)
        text = f"{search.sample}\n"
        if self.within == "comments":
            text = f"# // {text}"
        return Examples(Example(WriteFile(path, text)), Example(ReadFile(path), {path: text}))

    def cues(self) -> Cues:
        if self.imports or self.code:
            return Cues(
                text=[
                    "(?i)"
                    + max(re.findall(r"[A-Za-z0-9]+", snippets.opening(self.imports or self.code)) or [""], key=len)
                ]
            )
        return Cues(paths=[""])

    def violations(self, scene: Scene) -> Iterator[Violation]:
        search = self._search()
        excuses = [
            compiled(pattern) for pattern in (search.unless, *map(snippets.code_pattern, self.unless)) if pattern
        ]

        def counts(source: Source, offset: int, _: str) -> bool:
            return (
                source.is_in(self.within or search.region, offset)
                and not any(excuse.search(source.line_at(offset)) for excuse in excuses)
                and not ("@tests" in self.except_paths and source.is_in_inline_tests(offset))
            )

        for change in scene.written(self.paths, self.except_paths):
            name = scene.name(change.path)
            # A path that names a sort of file outright speaks for itself; a folder holds files of all sorts.
            is_named = not self.named and file_sets.is_among(name, tuple(filter(_names_a_sort, self.paths)))
            if is_named or file_sets.is_among(name, search.files):
                for found in added_matches(change, compiled(search.pattern), counts):
                    what = search.name if self.named else f"`{one_line(found, 80)}`"
                    yield Violation(f"writes {what} in {name}", names=(self.code or self.imports or search.name,))

    def opposes(self, other: BaseCheck) -> bool:
        if (self.paths, self.except_paths) != (getattr(other, "paths", ()), getattr(other, "except_paths", ())):
            return False
        if self.named and CONSTRUCTS[self.named].get("opposite", "") == getattr(other, "named", None) != "":
            return True
        wanted = other.demands()
        return self.imports in wanted or (any(map(compiled(self._search().pattern).search, wanted)) and not self.unless)

    def _search(self) -> _Search:
        if self.named:
            entry = CONSTRUCTS[self.named]
            files = tuple(entry.get("files", ["@code"]))
            region: Region = entry.get("region", "code")
            return _Search(
                entry["name"], f"(?m){entry['pattern']}", entry["sample"], region, files, entry.get("unless", "")
            )
        if self.imports:
            sample = f'import "{self.imports.replace("*", "x")}"'
            return _Search(f"an import of `{self.imports}`", snippets.import_pattern(self.imports), sample)
        if self.regex:
            return _Search(f"text that matches `{self.regex}`", f"(?m){self.regex}", self.example)
        region = "anywhere" if _BEYOND_CODE.search(self.code) else "code"
        if region == "code" and re.search(
            r"^[\w:]+-[\w*-]+$|^[A-Z]+ [A-Z]+|^[a-z]+:[a-z/]|^(?:null|aws|azurerm|google|local)_[\w*]", self.code
        ):
            region = "uncommented"  # a CSS class, a module or SQL: these are written in strings
        is_setting = self.paths or re.search(r"[:=]|^[A-Z]+ ", self.code)
        files = ("@code", "@config") if is_setting else ("@code",)
        return _Search(
            f"`{self.code}`", snippets.code_pattern(self.code), snippets.code_sample(self.code), region, files
        )


class RequiredContent(BaseCheck):
    """Text that a new file must have, such as a header."""

    kind: Literal["required_content"] = "required_content"
    text: str = Field(pattern=r"\w")  # `|` parts alternatives; `<year>` and the like stand for anything
    at_top: bool = True
    paths: tuple[FileSet, ...] = ("@code",)
    except_paths: tuple[FileSet, ...] = ()

    def describe(self) -> str:
        texts = either(f"`{text}`" for text in self.text.split("|"))
        return f"leaving out {texts}{' at the top' * self.at_top}{in_places(self.paths, self.except_paths)}"

    def examples(self) -> Examples:
        return write_examples(file_sets.sample(self.paths, self.except_paths), "x = 1", self.text.split("|")[0])

    def cues(self) -> Cues:
        return Cues(paths=file_sets.cues_of(self.paths))

    def violations(self, scene: Scene) -> Iterator[Violation]:
        for change in scene.written(self.paths, self.except_paths):
            after, name = change.after or "", scene.name(change.path)
            is_held = change.created or self._is_in(change.before or "")  # an old file that lacks it may stay so
            is_source = file_sets.is_among(name, ("@code", *filter(_names_a_sort, self.paths)))
            if is_held and is_source and after.strip() and is_known(after) and not self._is_in(after):
                yield Violation(f"writes {name} without `{self.text.split('|')[0]}`", "Add it.")

    def demands(self) -> Sequence[str]:
        return (self.text,)

    def _is_in(self, text: str) -> bool:
        if self.at_top:
            text = "\n".join(text.split("\n", _HEAD_LINES)[:_HEAD_LINES])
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
