"""Spoiling good input at random."""

import re
from functools import lru_cache

_PIECES = re.compile(r"\w+|\s+|.", re.DOTALL)
_ODD_TEXTS = [
    *"\0\r\n\t\\'\"`$(){}[]<>|&;*?!#%=,.:/~@-+^ ²٣İß\ufeff\ufffc\u2028😀",
    *("", "--", "..", "$(", "${", "$((", "<<", "[[", "**", "```", "0", "-1", "1e999", "9" * 30, "9" * 5_000, "a" * 300),
]
_ODD_VALUES = [None, True, 0, -1, 1.5, 10**30, float("inf"), "", "\0", "\ud800", "~", [], [None], [[]], {}, {"": {}}]


def mutated(seeds, chance):
    """One of the seeds, with a few pieces dropped, repeated, swapped or brought in."""
    pieces = list(_pieces(chance.choice(seeds)))
    for _ in range(chance.choice((1, 1, 2, 4))):
        start = chance.randrange(len(pieces) + 1)
        span = slice(start, start + chance.choice((0, 1, 1, 2, 5)))
        donor = _pieces(chance.choice(seeds))
        taken = donor[chance.randrange(len(donor) + 1) :][: chance.choice((1, 3, 12))]
        pieces[span] = chance.choice(([], pieces[span] * 3, taken, [chance.choice(_ODD_TEXTS)]))
    return "".join(pieces[: len(pieces) if chance.random() < 0.9 else chance.randrange(len(pieces) + 1)])


def reshaped(value, chance):
    """JSON data with one part, at any depth, missing or of another kind."""
    if isinstance(value, dict) and value and chance.random() < 0.9:
        key = chance.choice(list(value))
        rest = {name: item for name, item in value.items() if name != key}
        return rest if chance.random() < 0.1 else {**rest, key: reshaped(value[key], chance)}
    if isinstance(value, list) and value and chance.random() < 0.8:
        at = chance.randrange(len(value))
        return [*value[:at], reshaped(value[at], chance), *value[at + 1 :]]
    return mutated([value], chance) if isinstance(value, str) and chance.random() < 0.5 else chance.choice(_ODD_VALUES)


@lru_cache(maxsize=4096)
def _pieces(text):
    return tuple(_PIECES.findall(text))
