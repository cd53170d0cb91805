"""Patterns for command lines, such as `docker compose down -v|--volumes`. docs/boundaries.md has the notation."""

import fnmatch
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import pairwise
from typing import Generic

from tractatus_core.boundaries.patterns import Label
from tractatus_core.effects.model import Run
from tractatus_core.errors import BadInput
from tractatus_core.redaction import redact
from tractatus_core.text import one_line

_LONGEST_QUOTE = 160
_GAP = "..."
_END = "$"
_VARIABLE = re.compile(r"[A-Z][A-Z0-9_]+=")
_SWITCHED_OFF = ("false", "none", "0")


class CommandLine:
    """A run, read so that a pattern holds even where it is not known which options take a value."""

    def __init__(self, run: Run) -> None:
        self.run = run

    @cached_property
    def possible_values(self) -> set[str]:
        return {word for option, word in pairwise(self.run.args) if option.startswith("-") and "=" not in option}

    @cached_property
    def options(self) -> dict[str, list[str]]:
        options = {name: list(values) for name, values in self.run.options.items()}
        for argument, following in pairwise([*self.run.args, ""]):
            if argument.startswith("-"):
                name, equals, value = argument.partition("=")
                if equals and value.lower() in _SWITCHED_OFF:  # --dry-run=none is no dry run
                    options.pop(name, None)
                    name += "="
                options.setdefault(name, []).append(value if equals else following)
        return options

    def has(self, term: str) -> bool:
        """`--option`, `--option=value`, `VARIABLE=value`, or a word at any place."""
        names, equals, wanted = term.partition("=")
        if _VARIABLE.match(term):
            return any(_fits(wanted, self.run.env[name]) for name in names.split("|") if name in self.run.env)
        if not term.startswith("-"):
            return any(_fits(term, word) for word in self.run.words)
        if not equals:
            return any(name in self.options for name in names.split("|"))
        spellings = [spelling for name in names.split("|") for spelling in (name, f"{name}=")]
        return any(_fits(wanted, value) for name in spellings for value in self.options.get(name, ()))


class CommandPattern:
    def __init__(self, source: str) -> None:
        programs, *terms = source.split() or [""]
        if not re.fullmatch(r"\w[\w.+|-]*", programs):
            raise BadInput(f"The pattern {source!r} must start with the name of a program.")
        self.programs = programs.split("|")
        self._absent = [term[1:] for term in terms if term.startswith("!")]
        self._present = [term for term in terms if term.startswith("-") or _VARIABLE.match(term)]
        self._words = [term for term in terms if not term.startswith("!") and term not in self._present]

    def matches(self, line: CommandLine) -> bool:
        return self._has_words(line) and all(map(line.has, self._present)) and not any(map(line.has, self._absent))

    def _has_words(self, line: CommandLine) -> bool:
        words = line.run.words
        places = {0}  # where the next term may stand
        for term in self._words:
            if term == _GAP:
                places = set(range(min(places), len(words) + 1))
                continue
            reached = set(_past_values(places, words, line.possible_values))
            if term == _END:
                return len(words) in reached
            if not (places := {n + 1 for n in reached if n < len(words) and _fits(term, words[n])}):
                return False
        return True


def _past_values(places: set[int], words: Sequence[str], values: set[str]) -> Iterator[int]:
    for place in places:
        yield place
        while place < len(words) and words[place] in values and place + 1 not in places:
            place += 1
            yield place


def _fits(term: str, word: str) -> bool:
    return _compiled(term).match(word) is not None


@cache
def _compiled(term: str) -> re.Pattern[str]:
    return re.compile("|".join(map(fnmatch.translate, term.split("|"))), re.IGNORECASE)


class CommandIndex(Generic[Label]):
    """Patterns by program, so that a run is held against its own only."""

    def __init__(self, patterns: Iterable[tuple[str, Label]]) -> None:
        self._by_program: dict[str, list[tuple[CommandPattern, Label]]] = {}
        for source, label in patterns:
            pattern = CommandPattern(source)
            for program in pattern.programs:
                self._by_program.setdefault(program, []).append((pattern, label))

    def matching(self, run: Run) -> list[Label]:
        if run.program not in self._by_program:
            return []
        line = CommandLine(run)
        return [label for pattern, label in self._by_program[run.program] if pattern.matches(line)]


def any_of(patterns: Iterable[str]) -> Callable[[Run], bool]:
    index = CommandIndex((pattern, True) for pattern in patterns)
    return lambda run: bool(index.matching(run))


def quoted(run: Run) -> str:
    # Redacted before it is cut: half a secret would no longer be recognised.
    return f"`{one_line(redact(str(run)[:4_000]), _LONGEST_QUOTE)}`"
