"""Running prose explains more than it orders, and names many things in passing. In it, only a plain order counts."""

from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.order import RequiredBefore
from tractatus_core.rules.checks.pinned import PinnedPort
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import any_has, tokens_of

# In words. Past any of these, a passage is prose.
_LONG_PASSAGE = 30
_LONG_SENTENCE = 20
_MANY_STRANGE = 5

_LONGEST_ORDER = 8  # not counting the things that it lists
_LONGEST_LABEL = 4


def is_lost_in_prose(statement: Statement, check: Check) -> bool:
    return _is_in_prose(statement) and not _is_plain(statement, check)


def _is_in_prose(statement: Statement) -> bool:
    passage = (statement, *statement.beside)
    return (
        _is_in_long_sentence(statement)
        or sum(len(sentence.split()) for sentence in {other.sentence for other in passage}) > _LONG_PASSAGE
        or sum(token.is_unknown for other in passage for token in other.tokens) > _MANY_STRANGE
    )


def _is_in_long_sentence(statement: Statement) -> bool:
    return len(statement.sentence.split()) > _LONG_SENTENCE


def _is_plain(statement: Statement, check: Check) -> bool:
    strange = sum(token.is_unknown for token in statement.tokens)
    is_brief = strange <= 1 and sum(not token.shape for token in statement.words) <= _LONGEST_ORDER
    if isinstance(check, PinnedPort) or (isinstance(check, RequiredBefore) and statement.part("before")):
        return is_brief
    if statement.is_sample or statement.part("if"):
        return False
    if statement.mood == "none":
        return not strange and len(statement.sentence.split()) <= _LONGEST_LABEL
    opens_with_order = any_has(statement.words[:1], "cue", "form:base")
    opens_sentence = any_has(tokens_of(statement.sentence)[:1], "cue:forbid", "cue:require", "sign:always", "verb:use")
    if _is_in_long_sentence(statement):
        is_borrowed = statement.is_contrast or statement.leans_on or statement.joiner == "("
        is_sure = not strange or (opens_sentence and statement.joiner == ".")
        return is_brief and opens_with_order and is_sure and not is_borrowed
    is_demand = statement.has("cue:require") and not strange
    return (opens_sentence and strange <= 1) or (is_brief and (opens_with_order or is_demand))
