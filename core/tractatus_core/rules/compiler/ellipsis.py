"""Bans that take two statements to say: one names the thing, and the other passes judgment or points elsewhere."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from tractatus_core.rules.compiler.shapes import Shape
from tractatus_core.rules.compiler.statements import Statement, is_referent
from tractatus_core.rules.compiler.tokens import Token, any_has, any_says, things_among

_USABLE: tuple[Shape, ...] = ("command", "code", "name", "option")


def complete(statement: Statement, earlier: Sequence[Statement]) -> None:
    """`earlier` are the statements before it in its passage."""
    if not earlier:
        return
    previous = earlier[-1]
    ban = next((other for other in reversed(earlier[-2:]) if other.bans), None)
    if previous.mood == "allow" and _ends_in_denial(statement):  # "X is fine, Y is not."
        statement.mood = "forbid"
    elif previous.mood == "allow" and statement.joiner == ";" and _only_with_leave(statement):
        previous.mood, previous.unless_asked, statement.mood = "ask", True, "none"  # "X is fine, but ask first."
        previous.main = [token for token in previous.main if not token.has("cue:allow", "verdict:allow")]
    elif statement.has("sign:keep_so") and previous.mood == "none" and previous.has("cue:forbid"):
        previous.mood = "forbid"  # "It has no X. Keep it that way."
    elif ban and _spells_out(statement):
        _repeat(ban, statement)
        statement.parts = defaultdict(list, {**ban.parts, **statement.parts})
    elif ban and statement.mood == "none" and statement.has("sign:likewise") and not statement.unknown():
        _repeat(ban, statement)
    elif (question := _question_answered_no(statement, earlier)) is not None:
        statement.mood = "none"
        question.mood, question.main = "forbid", [token for token in question.main if not token.has("cue")]
    elif statement.demands and statement.things(*_USABLE):
        for other in earlier[-2:]:
            _turn_down(other, statement)


def _spells_out(statement: Statement) -> bool:
    """ "No mocks. That means `a` and `b`." """
    is_list = all(token.shape or token.has("joiner", "mark") for token in statement.words)
    is_added = any_has(statement.main[:1], "joiner:or") or all(token.prep == "example" for token in statement.words)
    return statement.mood == "none" and statement.joiner != "(" and is_list and is_added and bool(statement.words)


def _ends_in_denial(statement: Statement) -> bool:
    return any_has(statement.words[-2:-1], "noun:copula") and any_says(statement.words[-1:], "not")


def _only_with_leave(statement: Statement) -> bool:
    is_asking = statement.mood == "ask" or (statement.has("cue:only") and any_has(statement.tokens, "noun:consent"))
    return is_asking and not any(map(is_referent, statement.tokens))


def _repeat(ban: Statement, statement: Statement) -> None:
    """ "X is banned. So is Y." """
    shared = [t for t in ban.under("") if t.has("verb", "verdict", "act") and not (t.shape or t.has("verb:think"))]
    own = [replace(t, prep=t.prep.replace("example", "")) for t in statement.main if not t.has("sign:likewise")]
    places = [] if statement.under("in") else ban.under("in")
    statement.main = [*shared, *own, *places]
    statement.mood, statement.unless_asked = ban.mood, ban.unless_asked
    statement.leans_on.append(ban.sentence)


def _question_answered_no(statement: Statement, earlier: Sequence[Statement]) -> Statement | None:
    """ "May I use X? No." """
    is_refusal = len(statement.words) == 1 and any_has(statement.words, "sign:refusal")
    asked = [
        other
        for other in earlier[-2:]
        if other.sentence.endswith("?") and other.has("cue:allow", "cue:require", "verdict:allow")
    ]
    return asked[-1] if is_refusal and asked else None


def _turn_down(other: Statement, advice: Statement) -> None:
    """ "X is slow. Use Y instead." """
    named = [token for token in other.main[:3] if token.shape in _USABLE and token.quoted and not token.prep]
    is_replaced = other.has("sign:poor") or advice.says("instead")
    is_apart = not {token.text for token in named} & {token.text for token in advice.main}
    is_plain = other.mood == "none" and not (
        other.part("if", "after", "before") or other.under("on", "in", "for", "with")
    )
    if named and is_replaced and is_apart and is_plain and advice.has("verb:use", "verb:run") and not advice.part("if"):
        listed = [token for token in things_among(other.under("")) if token.shape == named[0].shape]
        verbs = [
            at for at, token in enumerate(other.main) if token.is_unknown or token.has("verb", "noun:copula", "sign")
        ]
        subject = [token for token in listed if token in other.main[: min(verbs, default=len(other.main))]]
        if subject:
            other.mood, other.main, other.hedged = "forbid", [Token.meaning("verb:use"), *subject], advice.hedged
