"""Whether a person's prompt asks for something."""

import re
from collections.abc import Sequence

from tractatus_resources import load

LONGEST_PROMPT_READ = 4_000

_REQUESTS = load("vocabulary/requests")
_CLAUSE_END = re.compile(r"[.!;,](?:\s|$)|\n|\bbut\b")
_NO_REQUEST = re.compile(rf"\b(?:{'|'.join(_REQUESTS['refusals'])})\b|^\W*(?:{'|'.join(_REQUESTS['questions'])})\b")
_PASTED = re.compile(r"```.*?(?:```|\Z)|^>[^\n]*", re.DOTALL | re.MULTILINE)


def asks_for(prompt: str, names: Sequence[str]) -> bool:
    """One clause has all the words of one of the names, and neither forbids the thing nor asks about it."""
    text = _PASTED.sub("", prompt[:LONGEST_PROMPT_READ]).lower().replace("’", "'")
    for clause in _CLAUSE_END.split(text):
        refusal = _NO_REQUEST.search(clause)
        wanted = clause[: refusal.start()] if refusal else clause
        if any(
            name
            and all(
                _mentions(wanted, word)
                for word in name.lower().replace("`", "").split()
                if word not in ("a", "an", "the")
            )
            for name in names
        ):
            return True
    return False


def _mentions(clause: str, word: str) -> bool:
    spellings = "|".join(map(re.escape, [word, *_REQUESTS["synonyms"].get(word, ())]))
    return bool(re.search(rf"(?<!\w)(?<!last )(?<!previous )(?<!latest )(?:{spellings})(?!\w)", clause))
