"""What the book remembers about one agent session."""

from dataclasses import dataclass, field

from tractatus_core.rules.rule import Rule
from tractatus_core.rules.sources.edition import Edition
from tractatus_core.rules.sources.library import Where
from tractatus_core.rules.sources.place import Problem
from tractatus_core.rules.weakening import weakened

_VANISHED = " (as it was at the start of this turn)"


@dataclass
class Attendance:
    """Changed only under the session's lock."""

    nested: dict[Where, frozenset[str]] = field(default_factory=dict)  # folders with rules that it has worked in
    seen: dict[Where, Edition] = field(default_factory=dict)
    held: dict[Where, tuple[Rule, ...]] = field(default_factory=dict)  # vanished during a turn
    due: set[str] = field(default_factory=set)  # held from before the present prompt
    told: set[Problem] = field(default_factory=set)
    in_turn: bool = False

    def see(self, where: Where, edition: Edition) -> list[Problem]:
        """Holds on to the rules that have vanished. Returns the problems that the person has not heard of."""
        last, self.seen[where] = self.seen.get(where), edition
        if last is edition:
            return []
        vanished = weakened(last.rules, edition.rules) if last and self.in_turn else []
        self.due -= {rule.id for rule in vanished}
        self.held[where] = (
            *weakened(self.held.get(where, ()), edition.rules),
            *(rule.model_copy(update={"source": rule.source + _VANISHED}) for rule in vanished),
        )
        news = [problem for problem in edition.problems if problem not in self.told]
        self.told.update(news)
        return news

    def prompted(self) -> None:
        self.due = {rule.id for rules in self.held.values() for rule in rules}

    def let_go(self) -> None:
        """The prompt was a person's."""
        self.held = {
            where: tuple(rule for rule in rules if rule.id not in self.due) for where, rules in self.held.items()
        }
        self.due = set()
