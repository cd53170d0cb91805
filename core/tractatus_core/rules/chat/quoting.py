"""The words of a prompt that make up one rule: all that it needs to stand alone, and none of the task around it.

The rule's checks are compiled from these words, so a dropped exception or a stray file name gives a wrong check.
"""

import re
from itertools import takewhile

from tractatus_core.rules.chat.mood import Mood, Saying
from tractatus_core.rules.chat.sentences import Clause, Sentence
from tractatus_core.rules.classifier import classify

LONGEST_INSTRUCTION = 500

_MOST_FOLLOWING = 30
_FALSE_STOP = re.compile(r"\. (unless|except)\b", re.IGNORECASE)  # the sentence only seemed to end
_CONJUNCTION = re.compile(r"^(?:and|but|so) ", re.IGNORECASE)


def quote(sentences: list[Sentence], sayings: list[list[Saying]], index: int, saying: Saying) -> str:
    sentence = sentences[index]
    before = sentences[index - 1] if index else None
    needs_more = saying.points_back or _follows_pin(before, saying)
    first = _first_clause(sentence, sayings[index], saying, keep_tasks=needs_more)
    text = _CONJUNCTION.sub("", sentence.text[first.start : _end(sayings[index], saying)]).rstrip(" ,;-–—")
    if sentence.heading and sentence.heading.tags & {"trigger", "occasion"}:
        text = f"{sentence.heading.text.rstrip(':.')}, {text}"
    elif before and needs_more and first is saying.clause and not saying.clause.before_colon:
        text = f"{before.text[-LONGEST_INSTRUCTION:]} {text}"
    nearby = slice(index + 1, index + 1 + _MOST_FOLLOWING)
    following = zip(sentences[nearby], sayings[nearby], strict=True)
    items = [item.text for item, _ in takewhile(lambda pair: _is_item_of(sentence, *pair), following)]
    rest = sentences[nearby][len(items) :]
    exceptions = [other.text for other in takewhile(_makes_exception, rest)]
    whole = " ".join(filter(None, [text, ", ".join(items), *exceptions]))
    return _FALSE_STOP.sub(lambda found: f", {found[1].lower()}", whole)


def _first_clause(sentence: Sentence, sayings: list[Saying], saying: Saying, *, keep_tasks: bool) -> Clause:
    own = saying.clause
    if not keep_tasks and own.words[0] in ("and", "also") and "announcing" in own.tags:
        return own
    tasks = (said.clause.start for said in sayings if said.mood is Mood.TASK and not keep_tasks)
    after = max((start for start in tasks if start < own.start), default=-1)
    return next(
        clause
        for clause in sentence.clauses
        if clause is own or (clause.start > after and clause.skip(0, "filler") < len(clause.words))
    )


def _end(sayings: list[Saying], saying: Saying) -> int | None:
    """Where the person turns back to the task, if they do. In "always test, then commit the result" they do not."""
    later = (said.clause for said in sayings if said.mood is Mood.TASK and said.clause.start > saying.clause.start)
    kind = "resuming" if saying.clause.tags & {"excluding", "negation", "ban"} else "turning_back"
    return next((clause.start for clause in later if clause.end_of(0, kind) and "trigger" not in clause.tags), None)


def _is_item_of(heading: Sentence, item: Sentence, sayings: list[Saying]) -> bool:
    """Under "Never edit these:", unless it is an instruction by itself."""
    is_listed = item.heading is heading and heading.text.endswith(":")
    return is_listed and all(said.mood in (Mood.STATE, Mood.TASK) for said in sayings)


def _makes_exception(sentence: Sentence) -> bool:
    clause = sentence.clauses[0]
    return not sentence.asks and bool(clause.end_of(clause.head, "qualifying"))


def _follows_pin(before: Sentence | None, saying: Saying) -> bool:
    """As in "Ours is on 4100. Don't use 3000", where the second sentence needs the first."""
    return bool(before and any(word.isdigit() for word in saying.clause.words) and classify(before.text).parameters)
