"""Most of a reference file's "no", "not" and "never" say what is not so. These signs tell them from bans."""

from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, any_says, things_among
from tractatus_resources import load

_FACTUAL = load("vocabulary/sifting")["factual_negations"]


def only_denies(statement: Statement) -> bool:
    if not statement.bans or statement.has("verdict:forbid", "noun:agent", "cue:allow", "cue:require"):
        return False
    return _goes_on_describing(statement) or _has_a_denial_for_a_title(statement) or _borrows_its_object(statement)


def _goes_on_describing(statement: Statement) -> bool:
    """ "The bot can push, but cannot merge", "`tsc` checks types and never emits"."""
    earlier = [other for other in statement.beside if other.sentence == statement.sentence][:1]
    is_after_a_fact = statement.joiner not in ".:" and any(map(_is_a_fact, earlier))
    is_third_person = any_has(statement.words[:1], "cue:forbid") and any(map(_is_finite, statement.words[1:2]))
    lists_absences = any(other.says("no") and other.mood == "none" for other in earlier) and statement.says("no")
    return is_after_a_fact and (any_says(statement.words[:1], *_FACTUAL) or is_third_person or lists_absences)


def _is_a_fact(statement: Statement) -> bool:
    is_told = statement.has("noun:copula") or any(map(_is_finite, statement.under("")))
    return not statement.demands and is_told and not statement.has("verb:use", "verdict", "noun:agent")


def _is_finite(token: Token) -> bool:
    return token.has("form:s") and not token.has("noun", "files", "job", "construct")


def _has_a_denial_for_a_title(statement: Statement) -> bool:
    """Nothing is banned by standing under "Classes (not public)", "Zero or more:" or "Stop"."""
    banning = [frame for frame in statement.frames if frame.bans and frame.sentence in statement.leans_on]
    return any(
        (frame.joiner in "(," and any_says(frame.words[:1], "no", "not") and not frame.has("verb", "verdict"))
        or (len(frame.words) == 1 and frame.says("stop"))
        or "zero or more" in frame.sentence.lower()
        for frame in banning
    )


def _borrows_its_object(statement: Statement) -> bool:
    """ "None of them" and "it won't" take up a thing from nearby only to say something of it."""
    is_borrowed = bool(statement.leans_on) and bool(things_among(statement.main))
    return is_borrowed and any_says(statement.words[:1], "none of", "will not")
