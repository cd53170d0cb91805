"""Whether a person's prompt asks for something."""

import re
from collections.abc import Sequence

from tractatus_resources import load

LONGEST_PROMPT_READ = 4_000

_REQUESTS = load("vocabulary/requests")
_CLAUSE_END = re.compile(r"[.!;,](?:\s|$)|\n|\bbut\b")
_NO_REQUEST = re.compile(rf"\b(?:{'|'.join(_REQUESTS['refusals'])})\b|^\W*(?:{'|'.join(_REQUESTS['questions'])})\b")
_BEFORE_A_VERB = rf"(?:^\W*|\b(?:{'|'.join(_REQUESTS['before_a_verb'])})[ -]+|[&+/`] *)"
_PASTED = re.compile(r"```.*?(?:```|\Z)|^>[^\n]*", re.DOTALL | re.MULTILINE)


def asks_for(prompt: str, names: Sequence[str]) -> bool:
    """One clause has all the words of one of the names, and neither forbids the thing nor asks about it."""
    text = _PASTED.sub("", prompt[:LONGEST_PROMPT_READ]).lower().replace("’", "'")
    for clause in _CLAUSE_END.split(text):
        refusal = _NO_REQUEST.search(clause)
        wanted = clause[: refusal.start()] if refusal else clause
        if any(_is_named(wanted, name.lower().replace("`", "").split()) for name in names if name):
            return True
    return False


def _is_named(clause: str, name: Sequence[str]) -> bool:
    words = [word for word in name if word not in ("a", "an", "the")]
    return all(_mentions(clause, word) for word in words)


def _mentions(clause: str, word: str) -> bool:
    """An act must be the clause's verb: "add push notifications" asks for no push."""
    spellings = "|".join(map(re.escape, _REQUESTS["synonyms"].get(word, ())))
    own = (
        f"{_BEFORE_A_VERB}{word}(?! (?:{'|'.join(_REQUESTS['compounds'])}))"
        if word in _REQUESTS["acts"]
        else re.escape(word)
    )
    others = f"{_BEFORE_A_VERB}(?:{spellings})" if word in _REQUESTS["acts"] else spellings
    return bool(re.search(rf"(?<!\w)(?:{own}{f'|{others}' if spellings else ''})(?!\w)", clause))
