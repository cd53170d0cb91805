"""Telling what a source file does from what it only mentions."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import islice

from tractatus_core.boundaries.patterns import TERMS, as_bytes, compiled

MOST_MATCHES = 500

_STRING = rb"""(?P<string>"(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?|`[^`]*+`)"""
_BLOCK = (
    rb'''"""(?s:.*?)(?:"""|\Z)|\'\'\'(?s:.*?)(?:\'\'\'|\Z)|(?<![^\s{])/\*(?s:.*?)(?:\*/|\Z)|<!--(?s:.*?)(?:-->|\Z)'''
)
_PIECES = re.compile(rb"""(?=["'`/<#-])(?:""" + _BLOCK + b"|" + _STRING + rb"|(?<![^\s;])(?://|#(?!\[)|^-- ).*)", re.M)


class SourceText:
    def __init__(self, text: str, *, is_code: bool) -> None:
        self._data = as_bytes(text)
        self._is_code = is_code
        self._unread = _PIECES.finditer(self._data)
        self._pieces: list[tuple[int, int, bool]] = []  # comments and strings, as far as they have been needed

    def matches(self, pattern: str, *, in_strings: bool = False, in_declarations: bool = True) -> list[str]:
        """Outside comments and, in code, outside strings."""
        live = []
        for match in islice(compiled(pattern).finditer(self._data), MOST_MATCHES):
            start, end = match.span()
            if not self._is_mention(start, end, in_strings) and (in_declarations or not self._is_declared(start)):
                live.append(match[0].decode(errors="replace"))
        return live

    def _is_mention(self, start: int, end: int, in_strings: bool) -> bool:
        lead = self._data[max(0, start - 200) : start].rpartition(b"\n")[2]
        if not self._is_code and compiled(TERMS["lines"]["search"]).search(lead):
            return True
        while not (self._pieces and self._pieces[-1][1] > start) and (piece := next(self._unread, None)):
            self._pieces.append((*piece.span(), piece.lastgroup == "string"))
        if not (place := bisect_right(self._pieces, start, key=lambda piece: piece[0])):
            return False
        first, last, is_string = self._pieces[place - 1]
        if not is_string:
            return start < last
        return self._is_code and not in_strings and first < start and end <= last

    @cached_property
    def _declarations(self) -> list[tuple[int, int]]:
        matches = compiled(TERMS["lines"]["declaration"]).finditer(self._data)
        return [match.span() for match in islice(matches, MOST_MATCHES)]

    def _is_declared(self, place: int) -> bool:
        return any(start <= place < end for start, end in self._declarations)
