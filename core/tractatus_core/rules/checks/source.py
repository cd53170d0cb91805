"""Telling a file's code from its comments and strings, and finding what a change adds to it."""

import os
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import takewhile
from typing import Any, Literal

from tractatus_core.effects.model import FileChange
from tractatus_core.rules.checks.file_sets import is_among
from tractatus_resources import load

Region = Literal["code", "comments", "strings", "uncommented", "anywhere"]

_LANGUAGES = load("vocabulary/languages")
# Each runs to its closer or to the end, so that none has to be tried twice.
_PARTS = {
    "//": r"(?<![:\\])//[^\n]*",
    "#": r"(?<![^\s])#[^\n]*",
    "--": r"--[^\n]*",
    "/*": r"/\*(?s:.*?)(?:\*/|\Z)",
    "<!--": r"<!--(?s:.*?)(?:-->|\Z)",
    '"""': r'"""(?s:.*?)(?:"""|\Z)' + r"|'''(?s:.*?)(?:'''|\Z)",
    '"': r'"(?:[^"\\\n]|\\.)*+"?',
    "'": r"'(?:[^'\\\n]|\\.)*+'?",
    "'c'": r"'(?:[^'\\\n]|\\.)'",
    "`": r"`(?:[^`\\]|\\(?s:.))*+`?",
}
_RUST_TESTS = re.compile(r"#\[(?:cfg\(test\)|(?:\w+::)?test)\]")
_COMMENT_LINE = re.compile(r"\s*(?://|#|/?\*|--|\{/\*)")
_REACH = 600
_FARTHEST_OPENER = 4_000
MOST_MATCHES = 2_000


class Source:
    def __init__(self, path: str, text: str) -> None:
        self.text = text
        self._spans = _lexer(_language(os.path.basename(path))).finditer(text)
        self._starts: list[int] = []
        self._seen: list[tuple[int, str | None]] = []

    def is_in(self, region: Region, offset: int) -> bool:
        if region == "anywhere":
            return True
        found = self._region_at(offset)
        return found != "comments" if region == "uncommented" else found == region

    def line_at(self, offset: int) -> str:
        """No more than a screen's width of it, since a minified file is one line."""
        before, after = self.text[max(0, offset - 200) : offset], self.text[offset : offset + 200]
        return before.rpartition("\n")[2] + after.partition("\n")[0]

    def statement_at(self, offset: int) -> str:
        """Its line, with the comments just above and the lines that its brackets or its tag run on to."""
        *above, start = self.text[max(0, offset - _REACH) : offset].split("\n")
        comments = takewhile(_COMMENT_LINE.match, reversed(above))
        lines: list[str] = []
        depth = 0
        is_tag = self.text.startswith("<", offset)
        for line in self.text[offset : offset + _REACH].split("\n"):
            lines.append(line)
            depth += line.count("(") - line.count(")")
            if re.search(r"(?<!=)>", line) if is_tag else depth <= 0:
                break
        return "\n".join([*comments, start + "\n".join(lines)])

    def openers_of(self, offset: int) -> Iterator[str]:
        """The start of its line, and then each line above that is indented less."""
        *above, start = self.text[max(0, offset - _FARTHEST_OPENER) : offset].split("\n")
        yield start
        depth = len(start) - len(start.lstrip())
        for line in reversed(above):
            words = line.lstrip()
            if words[:1] not in ("", ")", "{") and len(line) - len(words) < depth:
                depth = len(line) - len(words)
                yield line
            if not depth:
                return

    def is_in_inline_tests(self, offset: int) -> bool:
        """Rust keeps its tests in the file that they test, in a block that ends at the margin."""
        marks = [mark.end() for mark in _RUST_TESTS.finditer(self.text, 0, offset)]
        return bool(marks) and "\n}" not in self.text[marks[-1] : offset]

    def _region_at(self, offset: int) -> str:
        while (not self._starts or self._starts[-1] <= offset) and (span := next(self._spans, None)):
            self._starts.append(span.start())
            self._seen.append((span.end(), span.lastgroup))
        index = bisect_right(self._starts, offset) - 1
        if index < 0 or offset >= self._seen[index][0]:
            return "code"
        region = self._seen[index][1] or "code"
        return "code" if region == "strings" and self._is_interpolated(self._starts[index], offset) else region

    def _is_interpolated(self, start: int, offset: int) -> bool:
        """Within the braces of a template or an f-string."""
        head, brace, tail = self.text[max(start, offset - _REACH) : offset].rpartition("{")
        is_template = self.text[start] == "`" and head.endswith("$")
        return bool(brace) and "}" not in tail and (is_template or self.text[start - 1 : start] == "f")


def added_matches(change: FileChange, pattern: Any, counts: Callable[[Source, int, str], bool]) -> Iterator[str]:
    """What the file has more of than before. Where a pattern has groups, the first that matched is what it finds."""

    def found(text: str) -> Iterator[str]:
        source = Source(change.path, text)
        for _, match in zip(range(MOST_MATCHES), pattern.finditer(text), strict=False):
            group = next((number for number, part in enumerate(match.groups(), 1) if part is not None), 0)
            if counts(source, match.start(group), match[group]):
                yield match[group].strip()

    spare = Counter(found(change.before or ""))
    for text in found(change.after or ""):
        spare[text] -= 1
        if spare[text] < 0:
            yield text


@lru_cache(maxsize=1024)
def _language(name: str) -> str:
    return next((key for key, entry in _LANGUAGES.items() if "comments" in entry and is_among(name, (f"@{key}",))), "")


@cache
def _lexer(language: str) -> re.Pattern[str]:
    entry = _LANGUAGES.get(language, {"comments": ["#"]})
    groups = {name: "|".join(_PARTS[opener] for opener in entry.get(name, ())) for name in ("comments", "strings")}
    return re.compile("|".join(f"(?P<{name}>{parts})" for name, parts in groups.items() if parts) or "(?!)")
