"""Whether one set of rules gives up anything that another held."""

from collections.abc import Iterable, Sequence

from tractatus_core.rules.rule import Rule
from tractatus_core.rules.wording import overlap, words

_REWORDED = 0.5  # the share of words that a reminder keeps when it is only reworded
_FIRMNESS = {"LOW": 0, "VARIABLE": 1, "MEDIUM": 1, "HIGH": 2}


def weakened(before: Iterable[Rule], after: Sequence[Rule]) -> list[Rule]:
    """The rules of `before` that `after` no longer upholds. Rewording or moving a rule gives up nothing."""
    by_id = {rule.id: rule for rule in after}
    changed = [rule for rule in before if not (rule.id in by_id and _is_upheld(rule, [by_id[rule.id]]))]
    return [rule for rule in changed if _matters(rule) and not _is_upheld(rule, after)]


def loosens(before: Rule, after: Rule) -> bool:
    """For two versions of one rule."""
    is_less_lasting = _FIRMNESS[after.persistence] < _FIRMNESS[before.persistence]
    return before.enforced and (is_less_lasting or not _is_upheld(before, [after]))


def _matters(rule: Rule) -> bool:
    """Agents tidy soft advice all the time, and asking about each line would be a nuisance."""
    return not rule.observed and (rule.enforced or (rule.persistence == "HIGH" and not rule.hedged))


def _is_upheld(rule: Rule, others: Sequence[Rule]) -> bool:
    peers = [other for other in others if _is_as_binding(other, rule)]
    if rule.checks:
        kept = [check for peer in peers for check in peer.checks]
        return all(check in kept or check.model_copy(update={"ask": False}) in kept for check in rule.checks)
    return any(peer.text == rule.text or overlap(words(rule.text), words(peer.text)) >= _REWORDED for peer in peers)


def _is_as_binding(other: Rule, rule: Rule) -> bool:
    is_as_wide = not other.paths or (bool(rule.paths) and _covers(other.paths, rule.paths))
    lasts_as_long = not other.expires_at or (rule.expires_at is not None and other.expires_at >= rule.expires_at)
    is_softer = other.hedged > rule.hedged or other.unless_asked > rule.unless_asked or other.observed > rule.observed
    return is_as_wide and lasts_as_long and not is_softer


def _covers(wider: tuple[str, ...], narrower: tuple[str, ...]) -> bool:
    added = set(wider) - set(narrower)
    return set(narrower) <= set(wider) and not any(pattern.startswith("!") for pattern in added)
