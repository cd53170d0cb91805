"""Figures about the decisions and the rules."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from typing import TYPE_CHECKING

from tractatus_core.rules.rule import Rule

if TYPE_CHECKING:
    from tractatus_core.core import Core


@dataclass(frozen=True)
class Insights:
    calls: dict[date, Counter[str]]  # every day of the span, by outcome
    coverage: dict[str, Counter[bool]]  # a project's rules, by whether they are enforced
    classes: dict[str, dict[str, Counter[bool]]]  # the same by quadrant, persistence and security classification
    overridden: int
    seconds_to_decide: list[float]  # one for each question about a call that a person answered
    shared_ports: dict[str, list[str]]  # with the projects that pin them

    @property
    def override_rate(self) -> float | None:
        return self.overridden / len(self.seconds_to_decide) if self.seconds_to_decide else None

    @property
    def median_seconds_to_decide(self) -> float | None:
        return statistics.median(self.seconds_to_decide) if self.seconds_to_decide else None


def gather(core: "Core", days: int) -> Insights:
    now = core.basics.clock.now()
    first_day = now.astimezone().date() - timedelta(days=days - 1)
    calls: dict[date, Counter[str]] = {first_day + timedelta(days=number): Counter() for number in range(days)}
    for tally in core.records.activity.by_day(first_day):
        calls.get(tally.day, Counter())[tally.outcome] = tally.entries

    rules = [rule for rule in core.rules.everywhere() if rule.is_live]
    kinds = [(rule.classification, rule) for rule in rules if rule.classification]
    outcomes = [one for one in core.referrals.outcomes.past() if one.rule_id and one.at >= now - timedelta(days=days)]
    return Insights(
        calls=calls,
        coverage=_count((rule.project, rule) for rule in rules),
        classes={
            "quadrant": _count((kind.quadrant, rule) for kind, rule in kinds),
            "persistence": _count((rule.persistence, rule) for rule in rules),
            "security classification": _count((kind.security_classification, rule) for kind, rule in kinds),
        },
        overridden=sum(one.overridden for one in outcomes),
        seconds_to_decide=[one.seconds_to_decide for one in outcomes],
        shared_ports=_shared_ports(rules),
    )


def _count(labelled: Iterable[tuple[str, Rule]]) -> dict[str, Counter[bool]]:
    """The largest group first."""
    groups: defaultdict[str, Counter[bool]] = defaultdict(Counter)
    for label, rule in labelled:
        groups[label][rule.enforced] += 1
    return dict(sorted(groups.items(), key=lambda group: -group[1].total()))


def _shared_ports(rules: Iterable[Rule]) -> dict[str, list[str]]:
    projects: defaultdict[str, set[str]] = defaultdict(set)
    for rule in rules:
        for check in rule.checks:
            if rule.project and (port := check.parameters.get("port")):
                projects[port].add(rule.project)
    return {port: sorted(pinned_by) for port, pinned_by in sorted(projects.items()) if len(pinned_by) > 1}
