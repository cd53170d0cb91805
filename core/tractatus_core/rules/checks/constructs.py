"""What the vocabulary knows of code, and how a banned thing is searched for."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

import re2

from tractatus_core.rules.checks import snippets
from tractatus_core.rules.checks.base import either
from tractatus_core.rules.checks.source import Region
from tractatus_resources import load

_CODE = load("vocabulary/code")
_KIN = load("vocabulary/packages")["kin"]
CONSTRUCTS: dict[str, dict[str, Any]] = load("vocabulary/constructs")
QUOTED = {code: name for name, entry in CONSTRUCTS.items() for code in entry.get("code", ())}
SHAPED = {name: entry["shaped"] for name, entry in CONSTRUCTS.items() if "shaped" in entry}
USES: dict[str, dict[str, Any]] = _CODE["uses"]
ENCLOSURES: dict[str, dict[str, str]] = _CODE["enclosures"]
NOTES: dict[str, dict[str, str]] = _CODE["notes"]


class Search(NamedTuple):
    name: str
    pattern: str
    sample: str
    region: Region = "code"
    files: tuple[str, ...] = ("@code",)
    unless: str = ""  # a pattern that clears the line


def with_kin(package: str) -> list[str]:
    """Redux is also had as `@reduxjs/toolkit`. Each has the package's name in its own, so that one cue finds all."""
    return [package, *_KIN.get(package.lower(), ())]


@lru_cache(maxsize=1024)
def for_construct(name: str) -> Search:
    return _of_entry(CONSTRUCTS[name], "")


@lru_cache(maxsize=1024)
def for_use(code: str, use: str) -> Search:
    return _of_entry(USES[use], code)


@lru_cache(maxsize=1024)
def for_enclosure(name: str) -> Search:
    return _of_entry(ENCLOSURES[name], "")


@lru_cache(maxsize=1024)
def for_import(module: str, names: tuple[str, ...] = ()) -> Search:
    if names:
        what = either(f"`{name}`" for name in names)
        sample = f'import {{ {names[0]} }} from "{module.replace("*", "x")}"'
        return Search(f"an import of {what} from `{module}`", snippets.named_import_pattern(module, names), sample)
    pattern = "|".join(map(snippets.import_pattern, with_kin(module)))
    return Search(f"an import of `{module}`", pattern, f'import "{module.replace("*", "x")}"')


@lru_cache(maxsize=1024)
def for_code(code: str) -> Search:
    region: Region = "code"
    if re.search(_CODE["beyond_code"], code):
        region = "anywhere"
    elif re.search(_CODE["in_strings"], code):
        region = "uncommented"
    files = ("@code", "@config") if re.search(_CODE["in_settings"], code) else ("@code",)
    called = re.fullmatch(r"(\w+)\(", snippets.opening(code))
    definition = rf"\b(?:def|function|fn|func|fun) +{called[1]} *\(" if called else ""
    return Search(f"`{code}`", snippets.code_pattern(code), snippets.code_sample(code), region, files, definition)


def _of_entry(entry: dict[str, Any], code: str) -> Search:
    name, sample = (entry[key].replace("NAME", code) for key in ("name", "sample"))
    pattern = "(?m)" + entry["pattern"].replace("NAME", re2.escape(code))
    sample *= int(code) + 1 if entry.get("repeated") else 1
    files = tuple(entry.get("files", ["@code"]))
    return Search(name, pattern, sample, entry.get("region", "code"), files, entry.get("unless", ""))
