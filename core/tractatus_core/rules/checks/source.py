"""Telling a file's code from its comments and strings, and finding what a change adds to it."""

import os
import re
import threading
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, cached_property, lru_cache
from itertools import islice, takewhile
from operator import itemgetter
from typing import Any, Literal

from tractatus_core.effects.model import FileChange
from tractatus_core.rules.checks.file_sets import is_among
from tractatus_resources import load

Region = Literal["code", "comments", "strings", "uncommented", "anywhere"]

_LANGUAGES = load("vocabulary/languages")
# Each runs to its closer or to the end, so that none has to be tried twice. Each starts with a plain character, which
# lets `re` skip the code between them many times faster.
_PARTS = {
    "//": r"/(?<![:\\]/)/[^\n]*",
    "#": r"#(?<!\S#)[^\n]*",
    "--": r"--[^\n]*",
    ";": r";[^\n]*",
    "%": r"%[^\n]*",
    "(*": r"\(\*(?s:.*?)(?:\*\)|\Z)",
    "/*": r"/\*(?s:.*?)(?:\*/|\Z)",
    "<!--": r"<!--(?s:.*?)(?:-->|\Z)",
    '"""': r'"""(?s:.*?)(?:"""|\Z)' + r"|'''(?s:.*?)(?:'''|\Z)",
    '"': r'"(?:[^"\\\n]++|\\.)*+"?',
    "'": r"'(?:[^'\\\n]++|\\.)*+'?",
    "'c'": r"'(?:[^'\\\n]|\\.)'",
    "`": r"`(?:[^`\\]++|\\(?s:.))*+`?",
}
_QUOTES = "\"'`"
_RUST_TESTS = re.compile(r"#\[(?:cfg\(test\)|(?:\w+::)?test)\]")
_COMMENT_LINE = re.compile(r"\s*(?://|#|/?\*|--|\{/\*)")
_OPEN_TAG = re.compile(r"(?<!\w)<[A-Za-z][\w.-]*\s(?:[^<>;]|=>)*\Z")
_REACH = 600
_FARTHEST_OPENER = 4_000
_SPANS_AT_ONCE = 200
MOST_MATCHES = 2_000


class _Spans:
    """A text's comments and strings, read only as far as they are asked for."""

    def __init__(self, matches: Iterator[re.Match[str]]) -> None:
        self._unread = map(re.Match.span, matches)
        self._read = [(0, 0)]
        self._lock = threading.Lock()

    def last_up_to(self, offset: int) -> tuple[int, int]:
        with self._lock:
            while self._read[-1][0] <= offset and (more := list(islice(self._unread, _SPANS_AT_ONCE))):
                self._read += more
            return self._read[bisect_right(self._read, offset, key=itemgetter(0)) - 1]


class Source:
    def __init__(self, path: str, text: str) -> None:
        self.text = text
        self._language = _language(os.path.basename(path))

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
        if tag := _OPEN_TAG.search(self.text, max(0, offset - _REACH), offset):  # it is one of a tag's attributes
            offset = tag.start()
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
        before = bisect_right(self._test_marks, offset)
        return before > 0 and self.text.find("\n}", self._test_marks[before - 1], offset) < 0

    @cached_property
    def _test_marks(self) -> list[int]:
        return [mark.end() for mark in _RUST_TESTS.finditer(self.text)]

    def _region_at(self, offset: int) -> str:
        start, end = _spans_in(self.text, self._language).last_up_to(offset)
        if offset >= end:
            return "code"
        if self.text[start] not in _QUOTES:
            return "comments"
        return "code" if self._is_interpolated(start, offset) else "strings"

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


@lru_cache(maxsize=2)  # a file before and after, for all the checks that look at it
def _spans_in(text: str, language: str) -> _Spans:
    return _Spans(_lexer(language).finditer(text))


@cache
def _lexer(language: str) -> re.Pattern[str]:
    entry = _LANGUAGES.get(language, {"comments": ["#"]})
    openers = (*entry.get("comments", ()), *entry.get("strings", ()))
    return re.compile("|".join(_PARTS[opener] for opener in openers) or "(?!)")
