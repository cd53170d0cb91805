"""What the book remembers about one agent session."""

from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import ref

from tractatus_core.context import Context
from tractatus_core.events import Event, ToolFinished
from tractatus_core.git import Where
from tractatus_core.rules.listener import Heard
from tractatus_core.rules.rule import Rule
from tractatus_core.rules.sources.edition import Edition
from tractatus_core.rules.sources.place import Problem
from tractatus_core.rules.weakening import weakened
from tractatus_core.verdicts import Remark

_MOST_PROBLEMS_TOLD = 5
_VANISHED = " (as it was at the start of this turn)"


class View(NamedTuple):
    """The files that bear on one event."""

    where: Where
    nested: frozenset[str]
    edition: Edition


@dataclass
class Attendance:
    """Changed only under the session's lock."""

    nested: dict[Where, frozenset[str]] = field(default_factory=dict)  # folders with rules that it has worked in
    seen: dict[Where, Edition] = field(default_factory=dict)
    held: dict[Where, tuple[Rule, ...]] = field(default_factory=dict)  # vanished during a turn
    due: set[str] = field(default_factory=set)  # held from before the present prompt
    at_stake: dict[str, set[str]] = field(default_factory=dict)  # rules that a call would weaken, by its fingerprint
    told: set[Problem] = field(default_factory=set)
    untold: list[str] = field(default_factory=list)  # for the person, with the next reply
    latest: tuple[ref[Context], View] | None = None  # so that the files are looked at once for each event
    heard: Heard | None = None
    in_turn: bool = False

    def see(self, context: Context, view: View) -> None:
        """Holds on to the rules that have vanished."""
        where, self.nested[where], edition = view
        self.latest = ref(context), view
        last, self.seen[where] = self.seen.get(where), edition
        given_up = self._given_up(context.event)
        if last is edition:
            return
        vanished = weakened(last.rules, edition.rules) if last and self.in_turn else []
        vanished = [rule for rule in vanished if rule.id not in given_up]
        self.due -= {rule.id for rule in vanished}
        self.held[where] = (
            *weakened(self.held.get(where, ()), edition.rules),
            *(rule.model_copy(update={"source": rule.source + _VANISHED}) for rule in vanished),
        )
        if vanished:
            others = f" and {len(vanished) - 1} more" if len(vanished) > 1 else ""
            self.untold.append(
                f"Tractatus: no longer in the files, but held until your next prompt: {vanished[0].citation}{others}."
            )
        news = [problem for problem in edition.problems if problem not in self.told]
        self.told.update(news)
        self.untold += [f"Tractatus: {problem}" for problem in news[:_MOST_PROBLEMS_TOLD]]
        if len(news) > _MOST_PROBLEMS_TOLD:
            self.untold.append(f"`tractatus rules lint` shows {len(news) - _MOST_PROBLEMS_TOLD} more problems.")

    def tell(self) -> list[Remark]:
        untold, self.untold = self.untold, []
        return [Remark(to_person=line) for line in untold]

    def prompted(self) -> None:
        self.in_turn = True
        self.at_stake.clear()
        self.due = {rule.id for rules in self.held.values() for rule in rules}

    def let_go(self) -> None:
        """The prompt was a person's."""
        self._release(self.due)
        self.due = set()

    def _given_up(self, event: Event) -> set[str]:
        """A call that weakens a rule runs only if a person lets it, so that rule is not held."""
        if not isinstance(event, ToolFinished) or not (rule_ids := self.at_stake.pop(event.fingerprint, None)):
            return set()
        self._release(rule_ids)  # a parallel call may have seen it vanish first
        return rule_ids

    def _release(self, rule_ids: set[str]) -> None:
        self.held = {
            where: tuple(rule for rule in rules if rule.id not in rule_ids) for where, rules in self.held.items()
        }
