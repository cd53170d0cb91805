"""Finding the few checks that a call might break, in a time that does not grow with their number."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import re2

from tractatus_core.context import Context
from tractatus_core.events import ToolEvent
from tractatus_core.rules.checks.base import BaseCheck
from tractatus_core.rules.checks.uses import spelled_out

_OPTIONS = re2.Options()
_OPTIONS.max_mem = 64 << 20


class _Channel:
    """All the cues for one sort of text, as one automaton."""

    def __init__(self, cues: Iterable[Sequence[str]]) -> None:
        owners: dict[str, set[int]] = defaultdict(set)
        for position, patterns in enumerate(cues):
            for pattern in patterns:
                owners[pattern].add(position)
        self._always = owners.pop("", set())
        self._owners = list(owners.values())
        self._set = re2.Set.SearchSet(_OPTIONS)
        for pattern in owners:
            self._set.Add(pattern)
        self._set.Compile()

    def owners(self, lines: Sequence[str]) -> set[int]:
        if not lines:
            return set()
        found = self._set.Match("\n".join(lines).encode(errors="replace")) if self._owners else None
        return self._always.union(*(self._owners[number] for number in found or ()))


class Index:
    def __init__(self, checks: Sequence[BaseCheck]) -> None:
        cues = [check.cues() for check in checks]
        self._runs = _Channel(cue.runs for cue in cues)
        self._paths = _Channel(cue.paths for cue in cues)
        self._text = _Channel(cue.text for cue in cues)
        self._at_turn_end = [position for position, cue in enumerate(cues) if cue.turn_end]

    def candidates(self, context: Context) -> list[int]:
        """By position, in order."""
        if not isinstance(context.event, ToolEvent):
            return self._at_turn_end
        effects = context.effects
        runs = [" ".join([run.program, *run.words, *run.options, spelled_out(run)]) for run in effects.runs]
        paths = [context.show(change.path) + "/" * change.deleted for change in effects.changes]
        found = self._runs.owners([context.event.tool, *runs, *effects.hosts])
        found |= self._paths.owners([*paths, *effects.reads])
        found |= self._text.owners(
            [text for change in effects.changes for text in (change.after, change.before) if text]
        )
        return sorted(found)
