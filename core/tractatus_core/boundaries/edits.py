"""Holding changes to files against the packs. Only what an edit brings in or takes out counts."""

import os
import re
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from itertools import islice

from tractatus_core.boundaries.pack import Crossing, Entry
from tractatus_core.boundaries.patterns import TERMS, PatternSet, as_bytes, compiled, found, is_local
from tractatus_core.boundaries.source_text import MOST_MATCHES, SourceText
from tractatus_core.context import Context
from tractatus_core.effects.model import FileChange, is_known
from tractatus_core.files import is_within
from tractatus_core.text import one_line

_MOST_TYPOS = 10
_LINES = TERMS["lines"]
_KINDS = PatternSet((pattern, kind) for kind, pattern in TERMS["files"].items())


def kinds_of(name: str) -> set[str]:
    """Of prose, tests, foreign, development and code."""
    return set(_KINDS.matching(name))


class EditPatterns:
    def __init__(self, entries: Mapping[str, Entry]) -> None:
        self._entries = entries
        named = entries.items()
        self._adds = PatternSet((f"(?m){p}", (name, f"(?m){p}")) for name, entry in named for p in entry.adds)
        self._together = PatternSet((p, (name, g)) for name, entry in named for g in entry.adds_together for p in g)
        self._removes = PatternSet((p, name) for name, entry in named for p in entry.removes)
        self._replaces = PatternSet((f"(?m){p}", (name, f"(?m){p}")) for name, entry in named for p in entry.replaces)
        self._switches = PatternSet((p, (name, p)) for name, entry in named for p in entry.switches_on)
        self._rewords = PatternSet((p, name) for name, entry in named for p in entry.rewords)

    def crossings(self, context: Context) -> Iterator[Crossing]:
        for run in context.effects.runs:
            if run.code and run.code in (*run.args, run.stdin) and not all(map(is_local, run.hosts)):
                typed = self._in_text(FileChange("", None, run.code), is_code=True)
                yield from (Crossing(entry, f"{deed} in code that it runs") for entry, deed in typed)
        for change in context.effects.changes:
            inside = is_within(change.path, context.root)
            if change.before == change.after or (not inside and is_within(change.path, tempfile.gettempdir())):
                continue
            name = change.path[len(context.root) + 1 :] if inside else change.path
            kinds = kinds_of(name)
            if kinds & {"tests", "foreign"}:
                continue
            if inside and (entries := self._rewords.matching(name)) and _is_reworded(change):
                yield from (Crossing(entry, f"changes what {name} says") for entry in entries)
            if change.after and "prose" not in kinds and not _is_moved_here(change, context):
                for entry, deed in self._in_text(change, "code" in kinds):
                    spares = self._entries[entry].spares_throwaway or self._entries[entry].spares_local
                    if not (spares and "development" in kinds):
                        yield Crossing(entry, f"{deed} in {name}")

    def _in_text(self, change: FileChange, is_code: bool) -> Iterator[tuple[str, str]]:
        old, new = change.before or "", change.after or ""
        before, after = SourceText(old, is_code=is_code), SourceText(new, is_code=is_code)
        for name, pattern in self._adds.matching(new):
            matches = after.matches(pattern)
            if len(matches) > len(before.matches(pattern)) and not self._is_for_this_machine(name, pattern, change):
                yield name, f"adds `{_brief(matches[-1])}`"
        for (name, group), parts in Counter(self._together.matching(new)).items():
            if parts == len(group) and _holds_all(after, group) and not _holds_all(before, group):
                yield name, "adds " + " with ".join(f"`{_brief(after.matches(p, in_strings=True)[0])}`" for p in group)
        if not old or not is_known(new):
            return
        for name in dict.fromkeys(self._removes.matching(old)):
            if gone := _taken_out(self._entries[name], before, after):
                yield name, f"takes out `{_brief(gone)}`"
        for name, pattern in self._switches.matching(old):
            was_on, is_on = (_switched_on(pattern, text) for text in (before, after))
            for setting in is_on:
                if is_on[setting] and was_on.get(setting) is False:
                    yield name, f"switches on `{_brief(setting)}`"
        for name, pattern in self._replaces.matching(old):
            was, now = (_values(pattern, text) for text in (old, new))
            if now and was != now:
                yield name, f"changes {_brief(', '.join(sorted(was)))} to {_brief(', '.join(sorted(now)))}"

    def _is_for_this_machine(self, name: str, pattern: str, change: FileChange) -> bool:
        if not self._entries[name].spares_local:
            return False
        lines = [line for line in change.added.values() if found(pattern, line)]
        return bool(lines) and all(map(is_local, lines))


def _brief(text: str) -> str:
    return one_line(text, 80).strip("(, ")


def _values(pattern: str, text: str) -> set[str]:
    matches = islice(compiled(pattern).finditer(as_bytes(text)), MOST_MATCHES)
    return {(match[match.re.groups] or b"").decode(errors="replace") for match in matches}


def _switched_on(pattern: str, text: SourceText) -> dict[str, bool]:
    settings = text.matches(rf"(?:{pattern})\W{{1,6}}(?i:true|false)\b", in_strings=True)
    return {re.sub(r"\W+\w+$", "", setting): setting.lower().endswith("true") for setting in settings}


def _holds_all(text: SourceText, patterns: tuple[str, ...]) -> bool:
    return all(text.matches(pattern, in_strings=True) for pattern in patterns)


def _is_moved_here(change: FileChange, context: Context) -> bool:
    return change.created and any(is_within(source, context.root) for source in change.sources)


def _taken_out(entry: Entry, before: SourceText, after: SourceText) -> str:
    def uses(text: SourceText, pattern: str) -> Counter[str]:
        return Counter(text.matches(pattern, in_strings=True, in_declarations=False))

    checks = "|".join(f"(?:{pattern})" for pattern in entry.removes)
    was, now = uses(before, checks), uses(after, checks)
    definitions = _LINES["definition"]
    if now.total() >= was.total() or len(after.matches(definitions)) < len(before.matches(definitions)):
        return ""
    if entry.replaced_by:
        new = Counter(after.matches(entry.replaced_by, in_declarations=False)) - uses(before, entry.replaced_by)
        if any(not found(_LINES["weakening"], word) for word in new):
            return ""
    return next(iter(was - now))


def _is_reworded(change: FileChange) -> bool:
    """More than years, links, markup and spelling."""
    if change.created and change.sources:
        return False
    if change.deleted:
        stem = os.path.basename(change.path).partition(".")[0].lower()
        return change.before is not None and stem not in os.path.basename(change.moved_to).lower()
    if not is_known(change.after or ""):
        return True
    was, now = (
        Counter(re.findall(rb"\w+", compiled(_LINES["housekeeping"]).sub(b" ", as_bytes(text or "").lower())))
        for text in (change.before, change.after)
    )
    gone, new = list((was - now).elements()), list((now - was).elements())
    if len(gone) != len(new) or len(new) > _MOST_TYPOS:
        return True
    return not all(word.isalpha() and get_close_matches(word[:40], gone, cutoff=0.65) for word in new)
