"""The classes of words in vocabulary/terms.toml."""

import re
from collections.abc import Iterable
from functools import lru_cache

from tractatus_core.rules.compiler.tokens import Token
from tractatus_resources import load


def _stem(word: str) -> str:
    return re.sub(r"(?<=\w{3})(?:ing|ed|es|(?<!s)s|e)$", "", word)


_CLASSES = {name: frozenset(map(_stem, words.split())) for name, words in load("vocabulary/terms").items()}


@lru_cache(maxsize=8192)
def _classes_of(text: str) -> frozenset[str]:
    stems = {_stem(word) for word in text.lower().split()}
    return frozenset(name for name, members in _CLASSES.items() if stems & members)


def is_term(token: Token, *classes: str) -> bool:
    return not token.quoted and not _classes_of(token.text).isdisjoint(classes)


def says(tokens: Iterable[Token], *classes: str) -> bool:
    return any(is_term(token, *classes) for token in tokens)


def strange(tokens: Iterable[Token], *harmless: str) -> list[Token]:
    """Unknown words, which may narrow a rule in a way that no check could follow."""
    return [token for token in tokens if token.is_unknown and not is_term(token, "incidental", *harmless)]
