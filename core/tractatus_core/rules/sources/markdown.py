"""What an instruction file holds: directives, the paths that they are limited to, and other files that it imports."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from markdown_it import MarkdownIt

from tractatus_core.errors import BadInput
from tractatus_core.rules.compiler.compile import Directive, read_directives
from tractatus_resources import load

MOST_PATTERNS = 200

_SOURCES = load("rules/sources")
_MARKDOWN = MarkdownIt()
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n((?:[\w-]+[ \t]*:|#).*?\n)(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
# Not read as YAML: Cursor writes `globs: *.ts,*.tsx`, which is none.
_SETTING = re.compile(r"^([\w-]+)[ \t]*:(.*(?:\n(?![\w-]+[ \t]*:).*)*)", re.MULTILINE)
_COMMENT = re.compile(r"(?:^|\s)#.*")
_PATTERN = re.compile(r"(?:\{[^{}\n]*\}|[^,\n])+")
_BRACES = re.compile(r"\{([^{}]*)\}")
_IMPORT = re.compile(r"(?<![^\s(])@((?:\\ |[^\s,;()])+)")


@dataclass(frozen=True)
class Page:
    directives: tuple[Directive, ...]
    paths: tuple[str, ...]
    imports: tuple[str, ...]


@lru_cache(maxsize=512)
def read_page(text: str) -> Page:
    text = text.replace("\r\n", "\n")
    paths: tuple[str, ...] = ()
    if front := _FRONT_MATTER.match(text):
        paths = _scope(front[1])
        text = "\n" * front[0].count("\n") + text[front.end() :]
    try:
        directives = tuple(read_directives(text))
    except Exception as error:  # a sentence that trips the compiler must not refuse every call in the project
        raise BadInput(f"Tractatus failed to read it ({error!r}). Please report this.") from error
    return Page(directives, paths, tuple(_imports(text)))


def _scope(front_matter: str) -> tuple[str, ...]:
    settings = {key: _COMMENT.sub("", value).strip() for key, value in _SETTING.findall(front_matter)}
    if settings.get("alwaysApply", "").lower() == "true":
        return ()
    patterns = []
    for key in _SOURCES["scope_keys"]:
        value = settings.get(key, "")
        for item in _PATTERN.findall(value[1:-1] if value.startswith("[") else value):
            pattern = item.strip().removeprefix("- ").strip("\"' ")
            if pattern not in ("", "null", "~"):
                patterns += _expanded(f"/{pattern[2:]}" if pattern.startswith("./") else pattern)
    return () if set(patterns) & set(_SOURCES["everything"]) else tuple(dict.fromkeys(patterns))


def _expanded(pattern: str) -> list[str]:
    """`*.{ts,tsx}` as two patterns, since .gitignore has no braces."""
    patterns = [pattern]
    while len(patterns) < MOST_PATTERNS and (braced := next(filter(None, map(_BRACES.search, patterns)), None)):
        whole = braced.string
        patterns.remove(whole)
        patterns += [whole[: braced.start()] + part.strip() + whole[braced.end() :] for part in braced[1].split(",")]
    return patterns


def _imports(text: str) -> Iterator[str]:
    """An @path in a code span or a code block is only mentioned."""
    for block in _MARKDOWN.parse(text) if "@" in text else ():
        for token in block.children or ():
            if token.type == "text":
                for path in _IMPORT.findall(token.content):
                    yield path.replace("\\ ", " ").partition("#")[0].rstrip(".:!?")
