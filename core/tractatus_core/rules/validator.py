"""Holding a call, or the end of a turn, against the rules in force."""

from collections.abc import Iterator

from tractatus_core.basics import Basics
from tractatus_core.context import Context, Service
from tractatus_core.events import Event, ToolRequested, TurnEnded
from tractatus_core.rules.book import RuleBook
from tractatus_core.rules.checks.base import Violation
from tractatus_core.rules.checks.index import Index
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.order import RequiredBefore
from tractatus_core.rules.checks.scene import Scene
from tractatus_core.rules.compiler.requests import asks_for
from tractatus_core.rules.rule import Rule
from tractatus_core.verdicts import Finding, Stance

MOST_INDEXES_KEPT = 64

_VALUES = {"secret": ("security",), "order": ("quality",), "dependency": ("maintainability",)}


class _Indexed:
    def __init__(self, rules: tuple[Rule, ...]) -> None:
        self.rules = rules  # kept, so that no other tuple can take its id
        self.checks = [(rule, check) for rule in rules for check in rule.checks]
        self.index = Index([check for _, check in self.checks])


class Validator(Service):
    def __init__(self, basics: Basics, book: RuleBook) -> None:
        self._book = book
        self._indexes: dict[int, _Indexed] = {}

    def examine(self, context: Context) -> Iterator[Finding]:
        return self.findings(context, self._book.rules_for(context)) if _is_judged(context.event) else iter(())

    def findings(self, context: Context, rules: tuple[Rule, ...]) -> Iterator[Finding]:
        """Pass the same tuple for the same rules: its index is kept."""
        if not (rules and _is_judged(context.event)):
            return
        indexed = self._indexed(rules)
        reported: set[tuple[str, str]] = set()
        broken: list[tuple[Rule, Check, Violation]] = []
        for position in indexed.index.candidates(context):
            rule, check = indexed.checks[position]
            if violation := next(iter(check.violations(Scene(context, rule.folder, rule.paths))), None):
                broken.append((rule, check, violation))
        missing = [(check, violation) for _, check, violation in broken if isinstance(check, RequiredBefore)]
        for rule, check, violation in broken:
            if isinstance(check, RequiredBefore):
                violation = check.in_shared_words(violation, missing)
            if (rule.id, violation.evidence) not in reported:
                reported.add((rule.id, violation.evidence))
                yield from _findings(rule, check, violation, context)

    def _indexed(self, rules: tuple[Rule, ...]) -> _Indexed:
        if not (indexed := self._indexes.get(id(rules))):
            indexed = _Indexed(rules)
            self._indexes = dict([*self._indexes.items(), (id(rules), indexed)][-MOST_INDEXES_KEPT:])
        return indexed


def _is_judged(event: Event) -> bool:
    """An agent is sent back from the end of a turn only once."""
    return isinstance(event, ToolRequested) or (isinstance(event, TurnEnded) and not event.continued)


def _findings(rule: Rule, check: Check, violation: Violation, context: Context) -> Iterator[Finding]:
    prompt = context.session.prompt
    requested = prompt is not None and asks_for(prompt.text, violation.names)
    if requested and rule.unless_asked and context.session.prompt_author_is_person():
        return
    if rule.hedged or violation.unsure:
        stance = Stance.NOTE
    elif requested and rule.persistence == "HIGH" and not (rule.unless_asked or check.ask):
        stance = Stance.DELIBERATE
    else:
        stance = Stance.ASK if requested or check.ask else Stance.REFUSE
    yield Finding(
        service="validator",
        stance=stance,
        rule_id=rule.id,
        statement=rule.text,
        source=rule.source,
        evidence=violation.evidence,
        instead=violation.instead or (f"Use `{check.instead}`." if check.instead else ""),
        topic=check.kind,
        values=_VALUES.get(check.kind, ("consistency",)),
        persistence=rule.persistence,
        requested=requested,
        observed=rule.observed,
    )
