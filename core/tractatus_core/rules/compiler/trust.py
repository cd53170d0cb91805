"""The last stage: whether a check is likely to say what its author meant. A wrong check is worse than none.

The weights are a logistic regression on checks from real files, made by `tests.corpus.fit`.
"""

from tractatus_core.rules.checks.pinned import PinnedPort
from tractatus_core.rules.compiler.signs import Candidate, signs_of
from tractatus_resources import load

LEAST_LOG_ODDS = 1.0  # nearly three times as likely to be right as wrong
_LEAST_WHEN_TYPED = -1.0


def is_trusted(candidate: Candidate, is_typed: bool) -> bool:
    """Most wrong checks come of taking description for a rule, which cannot happen to what was typed as a rule."""
    return _is_a_moved_store(candidate) or _log_odds(candidate) >= (_LEAST_WHEN_TYPED if is_typed else LEAST_LOG_ODDS)


def _is_a_moved_store(candidate: Candidate) -> bool:
    """However it is mentioned, an agent will reach for the usual port, and find nothing or other data there."""
    check, stores = candidate.check, load("vocabulary/sifting")["data_stores"]
    return isinstance(check, PinnedPort) and check.service in stores and bool(check.defaults)


def _log_odds(candidate: Candidate) -> float:
    model = load("rules/trust")
    total: float = model["start"] + sum(model["weights"].get(sign, 0) for sign in signs_of(candidate))
    return round(total, 2)  # as the weights are: a set's order differs by run, and must not tip a tie
