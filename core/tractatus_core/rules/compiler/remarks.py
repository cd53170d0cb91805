"""What is said around a rule and narrows nothing: an opening courtesy, a reason, a pointer to further reading."""

from collections.abc import Sequence

from tractatus_core.rules.compiler.tokens import Token, any_has, any_says, things_among

_REASON = Token.meaning("link:reason").tags


def without_remarks(sentence: Sequence[Token]) -> list[Token]:
    tokens = [
        Token(token.text, _REASON) if _opens_purpose(sentence[:at], token, sentence[at + 1 :]) else token
        for at, token in enumerate(sentence)
    ]
    tokens = [token for at, token in enumerate(tokens) if not _is_mid_clause(tokens[:at], token, tokens[at + 1 :])]
    tokens = _with_ban_set_apart(_without_report(tokens))
    comma = next((at for at, token in enumerate(tokens) if any_says([token], ",")), 0)
    front, rest = tokens[:comma], tokens[comma + 1 :]
    if any_says(front[:1], "because", "since", "as", "given that") and things_among(front):
        return [*front[1:], Token(";"), *rest]  # it may name what the rule calls "it"
    is_reason = any_has(front[:1], "link:reason") or any_says(front[-1:], "reasons", "sake")
    is_history = any_has(front[:1], "link:after") and any_has(front, "hint:incident")
    is_courtesy = (any_has(front[:1], "hint:courtesy") or is_history) and not things_among(front)
    return rest if is_reason or is_courtesy or _is_idle_condition(front, rest) else tokens


def is_always_so(condition: Sequence[Token]) -> bool:
    """ "... working in this repository", "... you write code"."""
    words = [token for token in condition if not (token.is_mark or token.has("noun:agent", "prep", "noun:copula"))]
    is_of_reader = sum(token.has("noun:agent") for token in condition) > 1  # "... you are an AI"
    is_idle = all(token.has("hint:working", "mark:filler") for token in words)
    return is_idle and (is_of_reader or any_has(words, "hint:working"))


def is_pointer(main: Sequence[Token]) -> bool:
    """ "See `docs/style.md`"."""
    return any_has(main[:1], "sign:pointer") and all(t.shape in ("", "path", "address", "text") for t in main)


def _without_report(tokens: list[Token]) -> list[Token]:
    """ "We agreed that ..."."""
    if any_says(tokens[:1], "make sure that", "ensure that") and any_has(tokens[2:5], "cue:forbid"):
        return tokens[1:]
    end = next((at for at, token in enumerate(tokens[:6]) if token.has("sign:reported")), -1) + 1
    is_plain = not any(token.shape or token.has("cue:forbid", "link") or token.text == "," for token in tokens[:end])
    return tokens[end:] if is_plain else tokens


def _with_ban_set_apart(tokens: list[Token]) -> list[Token]:
    """ "... `x`, which must not be used" is no mere remark."""
    for at in range(1, len(tokens) - 2):
        said = tokens[at + 2 :]
        is_ban = any_says(said[:1], "must not be", "must never", "should not be", "should never", "is not to be")
        is_ban = is_ban or (any_has(said[:1], "noun:copula") and any_says(said[1:2], "banned", "forbidden"))
        if is_ban and tokens[at - 1].shape and [token.text for token in tokens[at : at + 2]] == [",", "which"]:
            return [*tokens[:at], Token(";"), tokens[at - 1], *said]
    return tokens


def _is_idle_condition(front: Sequence[Token], rest: Sequence[Token]) -> bool:
    """Unless it says when to run something."""
    is_trigger = any_has(rest[:3], "verb:run") and not any_has(rest[:3], "cue:forbid")
    return any_has(front[:1], "link:if") and is_always_so(front[1:]) and not is_trigger


def _is_mid_clause(before: Sequence[Token], token: Token, after: Sequence[Token]) -> bool:
    """ "Handlers therefore never ..."."""
    is_adverb = token.text in ("therefore", "thus") and any_has(after[:1], "cue")
    return is_adverb and bool(before) and not any_says(before[-1:], ",", ";", "-", "and")


def _opens_purpose(before: Sequence[Token], token: Token, after: Sequence[Token]) -> bool:
    """ "... so reviewers can follow", "... for legal reasons"."""
    if any_says([token], "for"):
        return bool(before) and any_says(after[1:3], "reasons")
    return any_says([token], "so") and len(before) > 1 and not before[-1].is_mark and any_says(after[1:4], "can")
