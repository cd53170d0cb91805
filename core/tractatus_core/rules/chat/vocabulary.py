from functools import cache

from tractatus_core.rules.chat.lexicon import Lexicon
from tractatus_resources import load


@cache
def vocabulary() -> Lexicon:
    """Built at the first prompt, to keep start-up short."""
    return Lexicon(load("chat/words") | load("chat/grammar") | load("chat/signs") | load("chat/scopes"))
