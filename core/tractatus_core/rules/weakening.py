"""Whether one set of rules gives up anything that another held."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from tractatus_core.rules.checks.base import BaseCheck
from tractatus_core.rules.rule import Rule
from tractatus_core.rules.wording import overlap, words

_REWORDED = 0.5  # the share of words that a reminder keeps when it is only reworded
_FIRMNESS = {"LOW": 0, "VARIABLE": 1, "MEDIUM": 1, "HIGH": 2}

# Lists in checks. The more that one of the first kind names, the more it stops, and an empty one means everything.
_TARGETS = ("paths", "branches", "against", "before", "packages", "when_changed", "commands")
_EXCUSES = ("except_paths", "unless", "also")


class Cover:
    """Some rules, indexed by what they check."""

    def __init__(self, rules: Iterable[Rule] = ()) -> None:
        self._rules: list[Rule] = []
        self._checks: dict[str, list[tuple[Rule, BaseCheck]]] = defaultdict(list)
        for rule in rules:
            self.add(rule)

    def add(self, rule: Rule) -> None:
        self._rules.append(rule)
        for check in rule.checks:
            self._checks[_core_of(check)].append((rule, check))

    def keepers(self, rule: Rule, check: BaseCheck) -> list[Rule]:
        """The rules here that stop all that one of a rule's checks does."""
        alike = self._checks.get(_core_of(check), ())
        return [other for other, its in alike if _is_as_strict(its, check) and _is_as_binding(other, rule)]

    def upholds(self, rule: Rule) -> bool:
        if rule.checks:
            return all(self.keepers(rule, check) for check in rule.checks)
        wording = words(rule.text)
        return any(overlap(wording, its) >= _REWORDED and _is_as_binding(other, rule) for other, its in self._wordings)

    @cached_property
    def _wordings(self) -> list[tuple[Rule, frozenset[str]]]:
        return [(rule, words(rule.text)) for rule in self._rules]


def weakened(before: Iterable[Rule], after: Sequence[Rule]) -> list[Rule]:
    """The rules of `before` that `after` no longer upholds. Rewording or moving a rule gives up nothing."""
    by_id = {rule.id: rule for rule in after}
    changed = [rule for rule in before if _matters(rule) and not _is_unchanged(rule, by_id.get(rule.id))]
    cover = Cover(after if changed else ())
    return [rule for rule in changed if not cover.upholds(rule)]


def loosens(before: Rule, after: Rule) -> bool:
    """For two versions of one rule."""
    is_less_lasting = _FIRMNESS[after.persistence] < _FIRMNESS[before.persistence]
    return before.enforced and (is_less_lasting or not Cover([after]).upholds(before))


def _matters(rule: Rule) -> bool:
    """Agents tidy soft advice all the time, and asking about each line would be a nuisance."""
    return not rule.observed and (rule.enforced or (rule.persistence == "HIGH" and not rule.hedged))


def _is_unchanged(rule: Rule, later: Rule | None) -> bool:
    return later is not None and later.checks == rule.checks and _is_as_binding(later, rule)


def _core_of(check: BaseCheck) -> str:
    return check.model_dump_json(exclude={"ask", "instead", *_TARGETS, *_EXCUSES})


def _is_as_strict(check: BaseCheck, other: BaseCheck) -> bool:
    """For two checks with the same core."""
    reaches_as_far = all(_covers(getattr(check, name, ()), getattr(other, name, ())) for name in _TARGETS)
    excuses_no_more = all(set(getattr(check, name, ())) <= set(getattr(other, name, ())) for name in _EXCUSES)
    return reaches_as_far and excuses_no_more and check.ask <= other.ask


def _is_as_binding(other: Rule, rule: Rule) -> bool:
    lasts_as_long = not other.expires_at or (rule.expires_at is not None and other.expires_at >= rule.expires_at)
    is_softer = other.hedged > rule.hedged or other.unless_asked > rule.unless_asked or other.observed > rule.observed
    return _covers(other.paths, rule.paths) and lasts_as_long and not is_softer


def _covers(wider: tuple[str, ...], narrower: tuple[str, ...]) -> bool:
    if not wider or not narrower:
        return not wider
    added = set(wider) - set(narrower)
    return set(narrower) <= set(wider) and not any(pattern.startswith("!") for pattern in added)
