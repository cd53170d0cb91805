"""Changing a JSON text so that the layout and comments around the change stay as the person wrote them."""

import json
import re
from typing import Any, NamedTuple

_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*+"?|//[^\r\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_BETWEEN_VALUES = re.compile(r"[\s,:]*")
_FIRST_INDENT = re.compile(r'\n([ \t]+)"')
_DECODER = json.JSONDecoder()
_GONE = object()


def without_comments(text: str) -> str:
    """Comments become spaces, so that everything else keeps its place."""
    return _STRING_OR_COMMENT.sub(lambda m: m[0] if m[0][0] == '"' else re.sub(r"[^\r\n]", " ", m[0]), text)


def rewritten(text: str, value: Any) -> str:
    """`text`, which must be valid but for comments, changed to hold `value`."""
    editor = _Editor(text)
    start = editor.skip(0)
    old, end = _DECODER.raw_decode(editor.bare, start)
    return text[:start] + editor.changed(_Member(None, old, start, start, end), value, 0) + text[end:]


class _Member(NamedTuple):
    key: str | None
    value: Any
    start: int
    value_start: int
    end: int


class _Editor:
    def __init__(self, text: str) -> None:
        self._text = text
        self.bare = without_comments(text)
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._indent = found[1] if (found := _FIRST_INDENT.search(self.bare)) else "  "

    def skip(self, position: int) -> int:
        gap = _BETWEEN_VALUES.match(self.bare, position)
        return gap.end() if gap else position

    def changed(self, old: _Member, new: Any, depth: int) -> str:
        if _same(old.value, new):
            return self._text[old.value_start : old.end]
        if type(old.value) is not type(new) or not isinstance(new, dict | list):
            return self._fresh(new, depth)

        members = self._members(old)
        fates, additions = _fates(members, new)
        pieces, pending, position = [], "", old.value_start + 1
        for member, fate in zip(members, fates, strict=True):
            gap = _merged(pending, self._gap(position, member.start))
            position = member.end
            if fate is _GONE:
                pending = gap if gap.strip() else ""  # a comment outlives its neighbour
                continue
            key = self._text[member.start : member.value_start]
            pieces.append(gap + key + self.changed(member, fate, depth + 1))
            pending = ""
        tail = _merged(pending, self._gap(position, old.end - 1))
        for key_name, value in additions:
            key = "" if key_name is None else f"{json.dumps(key_name, ensure_ascii=False)}: "
            pieces.append(tail.rstrip() + self._line(depth + 1) + key + self._fresh(value, depth + 1))
            tail = self._line(depth)
        return self._text[old.value_start] + ",".join(pieces) + tail + self._text[old.end - 1]

    def _members(self, container: _Member) -> list[_Member]:
        members, end = [], container.value_start + 1
        while (start := self.skip(end)) < container.end - 1:
            key, end = _DECODER.raw_decode(self.bare, start) if isinstance(container.value, dict) else (None, start)
            value_start = self.skip(end)
            value, end = _DECODER.raw_decode(self.bare, value_start)
            members.append(_Member(key, value, start, value_start, end))
        return members

    def _gap(self, start: int, end: int) -> str:
        """What lies between two members, less the comma."""
        comma = self.bare.find(",", start, end)
        return self._text[start:end] if comma < 0 else self._text[start:comma] + self._text[comma + 1 : end]

    def _line(self, depth: int) -> str:
        return self._newline + self._indent * depth

    def _fresh(self, value: Any, depth: int) -> str:
        return json.dumps(value, indent=self._indent, ensure_ascii=False).replace("\n", self._line(depth))


def _fates(members: list[_Member], new: dict[Any, Any] | list[Any]) -> tuple[list[Any], list[tuple[str | None, Any]]]:
    """What each member becomes, and the members to add after them."""
    if isinstance(new, dict):
        last = {member.key: member for member in members}  # of a key given twice, only the last counts
        fates = [_GONE if m.key not in new else new[m.key] if last[m.key] is m else m.value for m in members]
        return fates, [(key, value) for key, value in new.items() if key not in last]
    fates, wanted = [], list(new)
    for number, member in enumerate(members):
        too_many = len(members) - number > len(wanted)
        is_dropped = not wanted or (too_many and not _same(member.value, wanted[0]))
        fates.append(_GONE if is_dropped else wanted.pop(0))
    return fates, [(None, value) for value in wanted]


def _merged(gap: str, next_gap: str) -> str:
    return (gap.rstrip() if next_gap.startswith(("\r", "\n")) else gap) + next_gap


def _same(one: Any, other: Any) -> bool:
    return repr(one) == repr(other)  # to ==, true is 1
