"""Packs, made ready to be held against calls."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from tractatus_core.boundaries.commands import CommandLine, CommandPattern
from tractatus_core.boundaries.pack import Crossing, Entry, Pack
from tractatus_core.context import Context
from tractatus_core.text import one_line

_LONGEST_COMMAND_QUOTED = 160
_REHEARSALS = "--help|--dry-run|--dryrun|--what-if|-WhatIf|-help"


class Boundary(NamedTuple):
    pack: str
    title: str
    entry: Entry


class Catalogue:
    def __init__(self, packs: Mapping[str, Pack]) -> None:
        self.packs = packs
        self.boundaries = {
            name: Boundary(key, pack.title, entry)
            for key, pack in packs.items()
            for name, entry in pack.entries.items()
        }
        self._by_program: dict[str, list[tuple[str, CommandPattern]]] = defaultdict(list)
        for name, boundary in self.boundaries.items():
            for pattern in map(CommandPattern, boundary.entry.commands):
                for program in pattern.programs:
                    self._by_program[program].append((name, pattern))

    def crossings(self, context: Context) -> Iterator[Crossing]:
        for run in context.effects.runs:
            line = CommandLine(run)
            for name, pattern in self._by_program.get(run.program, ()):
                if pattern.matches(line) and not any(map(line.has, (_REHEARSALS, *self.boundaries[name].entry.unless))):
                    yield Crossing(name, f"runs `{one_line(str(run), _LONGEST_COMMAND_QUOTED)}`")
