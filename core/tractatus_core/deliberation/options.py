"""The options for a conflict, by combination: both values, each alone, and a compromise."""

from collections.abc import Iterator, Sequence

from tractatus_core.deliberation.library import Conflict
from tractatus_core.deliberation.option import ALLOW, BACK_UP, FOR_NOW, KEEP, Leaning, Option
from tractatus_core.text import one_line
from tractatus_core.verdicts import Choice

MOST_WAYS = 3
TASK = "the task"
_PARTLY = "part of the task"
_AS_PROPOSED = "doing it this way"
_UNNAMED = "keeping to what was agreed"


def protected_by(conflict: Conflict) -> str:
    """The value on the commitment's side. A rule does not state one; the library knows it by the kind of rule."""
    if conflict.lead.values and not conflict.lead.persistence:
        return conflict.lead.values[0]
    return next((pattern.protects for pattern in conflict.patterns()), _UNNAMED)


def options_for_call(conflict: Conflict, exception_days: int) -> list[Option]:
    """Accommodations come first, the closest fit leading; they are shuffled before anyone sees them."""
    value, overrides = protected_by(conflict), bool(conflict.forbidding)
    is_rule = bool(conflict.lead.persistence) or conflict.lead.service == "validator"
    keep = Option(
        id=KEEP,
        label="Keep the rule" if overrides and is_rule else "Refuse",
        leaning=Leaning.COMMITMENT,
        honours=(value,),
        gives_up=(_AS_PROPOSED,),
    )
    allow = Option(
        id=ALLOW,
        label="Override" if overrides else "Allow",
        leaning=Leaning.TASK,
        honours=(TASK,),
        gives_up=(value,),
        allows=True,
        overrides=overrides,
    )
    if conflict.lead.choices:
        given = options_from(conflict.lead.choices, overrides=overrides)
        if plain_yes := next((option for option in given if option.allows and not option.change), None):
            given.remove(plain_yes)
            allow = plain_yes.model_copy(update={"id": ALLOW})
        return [*given, keep, allow]
    return [*_backup(conflict, value), *ways_through(conflict), *_for_now(conflict, value, exception_days), keep, allow]


def options_from(choices: Sequence[Choice], *, overrides: bool = False) -> list[Option]:
    return [
        Option(
            id=f"choice-{number}",
            label=choice.label,
            instruction=choice.instruction,
            allows=choice.allows,
            overrides=overrides and choice.allows,
            change=dict(choice.change) if choice.change else None,
        )
        for number, choice in enumerate(choices, 1)
    ]


def ways_through(conflict: Conflict) -> list[Option]:
    value = protected_by(conflict)
    found: dict[str, Option] = {}
    for pattern in conflict.patterns():
        if len(found) >= MOST_WAYS - 1:  # a looser pattern would only pad the list
            break
        for name, way in pattern.ways.items():
            if option := way.option(name, conflict.facts, (TASK if way.leaning is Leaning.BOTH else _PARTLY, value)):
                found.setdefault(name, option)
    ways = list(found.values())
    instead = conflict.lead.instead
    names_a_substitute = conflict.lead.service == "validator" and instead.startswith(("Use ", "Name it "))
    if instead and (names_a_substitute or len(ways) < MOST_WAYS - 1):
        label = one_line(instead, 140).rstrip(".") + " instead" * names_a_substitute
        honours, costs = (TASK, value), "a second attempt"
        own = Option(id="instead", label=label, instruction=instead, leaning=Leaning.BOTH, honours=honours, costs=costs)
        ways.insert(0, own)
    return ways[:MOST_WAYS]


def _backup(conflict: Conflict, value: str) -> Iterator[Option]:
    if any(finding.at_risk for finding in conflict.findings):
        uncovered = [finding for finding in conflict.findings if not finding.at_risk]
        yield Option(
            id=BACK_UP,
            label="Back up first: copy the files at risk, then go ahead",
            leaning=Leaning.BOTH,
            honours=(TASK, value),
            gives_up=tuple(f"the rest: it still {finding.evidence}" for finding in uncovered[:1]),
            costs="some disk space",
            allows=True,
            # A backup answers the loss, but no other objection to the call.
            overrides=any(finding.rule_id in conflict.forbidding for finding in uncovered),
        )


def _for_now(conflict: Conflict, value: str, days: int) -> Iterator[Option]:
    """Only against a rule: what crosses a boundary is rarely something that a follow-up could undo."""
    if all(finding.service == "validator" for finding in conflict.findings):
        period = "a day" if days == 1 else f"{days} days"
        yield Option(
            id=FOR_NOW,
            label=f"{'Override' if conflict.forbidding else 'Allow'} for now: {period}, then a follow-up",
            leaning=Leaning.COMPROMISE,
            honours=(TASK,),
            gives_up=(f"{value} until then",),
            allows=True,
            overrides=bool(conflict.forbidding),
        )
