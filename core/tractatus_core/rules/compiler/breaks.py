"""Where one clause ends and the next begins. A comma or an "and" may part clauses, or only the items of a list."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from tractatus_core.rules.compiler.remarks import without_remarks
from tractatus_core.rules.compiler.tokens import Token, any_has, any_says, things_among
from tractatus_resources import load

THING_TAGS = ("files", "construct", "job")

_MARKS = (";", ":", "-", "→", "|")
_DETERMINERS = ("the", "a", "an", "our", "your", "my", "every", "each", "any", "its", "their")
_PREDICATES = ("cue", "verdict", "verb", "act", "noun:copula")
_SUBORDINATING = ("link:if", "link:unless", "link:before", "link:after", "link:reason", "link:without")
_OTHER_VERBS = frozenset(load("vocabulary/words")["other_verbs"].split())
_COMMIT_TYPES = load("vocabulary/naming")["commit_types"]

_Piece = tuple[str, list[Token]]  # what parts it from the piece before, and its tokens


def pieces(sentence: Sequence[Token]) -> Iterator[_Piece]:
    """A remark in brackets follows the clause that it interrupts, unless it is a part of it."""
    tokens, joiner, at = _tidied(sentence), ".", 0
    piece: list[Token] = []
    asides: list[_Piece] = []
    while at < len(tokens):
        token, at = tokens[at], at + 1
        if token.is_mark and token.text == "(":
            end = _find(tokens, at, ")")
            inner, at = tokens[at:end], end + 1
            if _belongs_to_host(inner):
                piece += [token, *inner, Token(")")]
            elif _says_something(inner):
                asides += [("(", aside) for _, aside in pieces(inner)]
        elif _is_sign(token) and things_among(piece) and any(map(_is_sign, piece)) and things_among(tokens[at:]):
            yield from [(joiner, piece), *asides]  # "❌ `a` ✅ `b`"
            joiner, piece, asides = ";", [token], []
        elif next_joiner := _break_at(token, piece, tokens[at:]) or _break_among_traits(
            joiner, piece, tokens[at - 1 :]
        ):
            yield from [(joiner, piece), *asides]
            joiner, piece, asides = next_joiner, [], []
        else:
            piece.append(token)
    yield from [(joiner, piece), *asides]


def opening(tokens: Sequence[Token]) -> Sequence[Token]:
    """From the first word that matters."""
    starts = (at for at, t in enumerate(tokens) if t.has("cue") or not (t.is_mark or t.has("joiner", "mark")))
    return tokens[next(starts, len(tokens)) :]


def is_order(tokens: Sequence[Token]) -> bool:
    """It opens with a verb in the imperative."""
    start = opening(tokens)
    is_subject = any_has(start[1:2], "noun:copula", "cue:require") or any_says(start[1:2], "must never", "must not")
    is_noun = is_subject or any_says(tokens[: len(tokens) - len(start)], *_DETERMINERS)
    return (any_has(start[:1], "form:base") or _is_other_verb(start)) and not is_noun


def _is_other_verb(start: Sequence[Token]) -> bool:
    """No check is about it, so it stays an unknown word. Still, it opens an order."""
    is_subject = any_has(start[1:3], "noun:copula", "cue", "verdict") or any_has(start[1:2], "form:s")
    return len(start) > 1 and start[0].is_unknown and start[0].text.lower() in _OTHER_VERBS and not is_subject


def is_contrast(tokens: Sequence[Token]) -> bool:
    """As the end of "use X, not Y"."""
    second = tokens[1:2]
    is_verb = any_has(second, "form:base", "form:s") and not any_has(second, "construct")
    is_verb = is_verb and not (any_has(second, "form:s") and any_has(second, "noun", "files", "job", "mark"))
    is_transitive = any_says(tokens[2:3], "it", "them", "one", *_DETERMINERS)
    is_verb = is_verb or (any_says(tokens[:1], "never") and is_transitive and second[0].is_unknown)
    has_object = bool(second) and not (is_verb or any_has(second, "verdict", "link") or any_says(second, ":"))
    return any_says(tokens[:1], "not", "never") and has_object


def front_end(tokens: Sequence[Token]) -> int:
    """Where an opening such as "Before you commit" or "In tests" ends."""
    for at, token in enumerate(tokens[1:], 1):
        rest, is_own = (
            tokens[at + 1 :],
            tokens[at - 1].has("noun:agent", "prep:to", "joiner", "link", "mark:filler", "cue"),
        )
        if token.has("joiner:then") and tokens[0].has("link:if") and not tokens[at - 1].is_mark:
            return at
        if token.is_mark and token.text == ",":
            is_item = any(t.shape or t.has("form:ing", *THING_TAGS) for t in opening(rest)[:1]) or any_has(
                rest[:1], "joiner:or"
            )
            if not (is_item and any_says(rest, ",")):
                return at
        elif not any_says(rest, ","):
            if at > 2 and any_says([token], "you") and any_has(rest[:1], "cue:require") and tokens[at - 1].has("form"):
                return at  # "Once X has changed you must ..."
            is_imperative = token.has("form:base") and token.has("verb:run", "verb:use") and not is_own
            is_cue = token.has("cue") and not (at == 1 and any_says([token], "only", "no", "nothing", "none"))
            if is_imperative or (is_cue and not any_has(tokens[max(1, at - 2) : at], "noun:agent")):
                return at
    return len(tokens)


def _find(tokens: Sequence[Token], start: int, *marks: str) -> int:
    return next(
        (at for at in range(start, len(tokens)) if tokens[at].is_mark and tokens[at].text in marks), len(tokens)
    )


def _tidied(sentence: Sequence[Token]) -> list[Token]:
    """Without its full stop or brackets around the whole, and with a list between dashes put in brackets."""
    tokens = without_remarks(sentence)
    while tokens and tokens[-1].is_mark and tokens[-1].text in ".!":
        tokens.pop()
    if any_says(tokens[:1], "(") and _find(tokens, 0, ")") == len(tokens) - 1:
        return _tidied(tokens[1:-1])
    tokens = [t for at, t in enumerate(tokens) if not _ends_key(tokens[max(0, at - 2) : at], t)]
    first = _find(tokens, 0, "-")
    second = _find(tokens, first + 1, "-")
    if any_has(tokens[second + 1 : second + 2], "cue", "noun:copula", "verdict") and _belongs_to_host(
        tokens[first + 1 : second]
    ):
        tokens[first], tokens[second] = Token("("), Token(")")
    return tokens


def _ends_key(before: Sequence[Token], token: Token) -> bool:
    """The colon of "WHEN: pushing" parts nothing."""
    is_key = any_says(before[-1:], "when", "if", "unless") and all(other.is_mark for other in before[:-1])
    return token.is_mark and token.text == ":" and is_key


def _belongs_to_host(aside: Sequence[Token]) -> bool:
    """It lists what was meant, or is a part such as "except in tests"."""
    if any_has(
        aside[:1], "link:except", "link:unless", "link:rejected", "link:example", "link:before", "link:if", "prep:in"
    ):
        return not (aside[0].has("prep") and any(token.is_unknown for token in aside))
    listed = aside[1:] if is_contrast(aside) else aside
    if any_says(aside[:1], "#"):  # the number of a ticket
        return False
    known = listed[: next((at for at, token in enumerate(listed) if token.is_unknown), len(listed))]
    tags = ("joiner", "mark:filler", "noun:port", "noun:bare", *THING_TAGS)
    is_list = all(token.shape or token.is_mark or token.has(*tags) for token in known) and things_among(known)
    return bool(is_list) and (len(known) == len(listed) or is_contrast(aside))


def _says_something(aside: Sequence[Token]) -> bool:
    is_more_than_a_word = len(aside) > 1 and any_has(aside, "cue", "mark:hedge", "trait", "noun:limit")
    is_timing = any_has(aside, "link:before") and any_has(aside, "act", "noun:message", "noun:pr")
    return is_more_than_a_word or is_timing or is_order(aside) or any_has(aside, "verdict")


def _break_at(token: Token, left: Sequence[Token], rest: Sequence[Token]) -> str:
    """The joiner, if a new clause starts after this token."""
    if token.is_mark and token.text in _MARKS:
        is_own_ban = any_says(rest[:1], "never") and things_among(rest[1:2]) and not any(map(_is_named, left))
        is_own_ban = is_own_ban and not is_order(left)
        is_part = _turns_away(left, rest) and not is_own_ban
        is_part = is_part or any_has(rest[:1], "link:except", "link:unless", "link:example")
        return "" if left and token.text in "-;" and is_part else token.text
    if not left or (any_has(opening(left)[:1], "link", "prep") and front_end(opening(left)) == len(opening(left))):
        return ""
    if (
        token.text == ","
        and any_has(left, "cue")
        and all(t.is_mark or t.has("cue", "mark", "noun:agent") for t in left)
        and len(rest) > 1
        and not any_has(rest[:1], "cue", "joiner")
    ):
        return ""  # "Do not, for any reason, run X"
    if token.has("joiner:new", "joiner:then"):
        return "then" if token.has("joiner:then") else ";"
    is_comma = token.is_mark and token.text == ","
    if not (is_comma or token.has("joiner")) or (is_comma and any_has(rest[:1], "joiner")):
        return ""
    if (is_comma and any_has(left[-1:], "cue") and any_says(rest[:1], "ever")) or any_says(rest[:1], "not otherwise"):
        return ""
    if token.has("joiner:and") and any_says(left[-1:], ",") and all(map(_has_contrast, (left, rest))):
        return "and"  # "A, not B, and C, not D"
    ahead = rest[: _find(rest, 0, ",", "(", *_MARKS)]
    if not opening(ahead) or _turns_away(left, opening(ahead)) or (is_comma and _is_among_types(left, rest)):
        return ""
    if is_order(ahead) and not any_has(opening(ahead)[:1], "cue", "noun:dependency", "job", "construct", "link"):
        return _break_before_verb(token, left, opening(ahead), rest)
    return _break_before_other(token, left, opening(ahead))


def _break_among_traits(joiner: str, left: Sequence[Token], rest: Sequence[Token]) -> str:
    """In "tabs, no semicolons, single quotes" the "no" reaches only to the comma."""
    is_one_trait = joiner == "," and any_says(left[:1], "no") and not things_among([*left, *rest[:2]])
    return "," if is_one_trait and any_says(rest[:1], ",") and not any_says(rest, "or", "nor") else ""


def _break_before_verb(token: Token, left: Sequence[Token], ahead: Sequence[Token], rest: Sequence[Token]) -> str:
    last = [other for other in left if not other.is_mark][-1:]
    shares_object = any_has(last, "verb", "act") and (token.text != "," or len(ahead) == 1 or ahead[1].has("joiner"))
    shares_link = any_has(left, "link:before", "link:without") and ahead[0].has("act")
    if _ends_sentence_part(left, token) and len(ahead) > 2:
        return "and"
    if shares_object or shares_link:
        return ""
    ends_in_or = any(other.has("joiner:or") and is_order(rest[at + 1 :]) for at, other in enumerate(rest))
    return (
        "or"
        if token.has("joiner:or") or (token.text == "," and ends_in_or)
        else "and"
        if token.has("joiner:and")
        else ","
    )


def _break_before_other(token: Token, left: Sequence[Token], ahead: Sequence[Token]) -> str:
    first, is_comma = ahead[0], token.text == ","
    if first.shape and len(ahead) == 2 and ahead[1].has("sign:refusal"):
        return ","  # "`let` yes, `var` no"
    is_gerund = any_has(opening(left)[:1], "form:ing") and not any_has(left, "cue", "verdict", "noun:copula")
    has_predicate = any(t.has(*_PREDICATES) and not t.has("cue:only") for t in left) and not is_gerund
    has_predicate = has_predicate or any_has(left[1:], "cue:only") or is_order(left)
    if first.has("verdict") and any_has(left, "link:example"):
        return ""  # "Scripts, such as `a`, are exempt"
    if _ends_sentence_part(left, token) and has_predicate and _has_own_verb(ahead) and not first.has("cue"):
        return ";"
    is_subject = first.has("noun:agent") or any_says([first], "i", "it", "they")
    if is_subject and len(left) > 2 and (is_comma or any_says(left[-1:], ",")) and any_has(ahead[1:2], "cue", "verb"):
        return ","
    if first.has("noun:agent") and token.has("joiner:and") and len(left) > 2 and any_has(ahead[1:2], "cue"):
        return ","
    if first.has("cue") and not (first.has("cue:only") and len(ahead) == 1):
        return "," if has_predicate or first.has("cue:forbid", "cue:ask") else ""
    if is_comma and first.is_unknown and (_is_advice(ahead, left) or any_says(left[-1:], "not")):
        return ","
    if first.shape and any_has(ahead, "link:rejected") and any_has(left, "link:rejected"):
        return "and"  # "A instead of B, and C instead of D"
    ahead = ahead[: next((at for at, t in enumerate(ahead) if at and t.has(*_SUBORDINATING)), len(ahead))]
    if (
        first.shape
        and any_has(left, "verb:treat", "verb:place", "verb:write", "verb:think")
        and not any_has(ahead, "noun:copula", "cue", "hint:consequence")
    ):
        return ""  # "treat A and B as read-only"
    has_own = any_has(ahead, "noun:copula", "verdict", "cue") or first.has("noun:agent", "noun:pronoun")
    has_own = has_own or (is_comma and any_has(ahead[1:4], "form:s", "hint:consequence"))
    has_own = has_own or (is_comma and any_says(ahead[1:4], "does", "will", "would"))
    return "," if has_predicate and has_own and not first.has("link", "prep") else ""


def _ends_sentence_part(left: Sequence[Token], token: Token) -> bool:
    """A comma before "and" that closes no list."""
    return token.has("joiner:and") and any_says(left[-1:], ",") and not any_says(left[-5:-1], ",")


def _has_own_verb(words: Sequence[Token]) -> bool:
    return any(
        t.has("form:base", "form:s", "verb:include") and not t.has("noun", "mark", *THING_TAGS) for t in words[1:-1]
    )


def _has_contrast(tokens: Sequence[Token]) -> bool:
    return any(any_says([mark], ",") and any_says([word], "not", "never") for mark, word in pairwise(tokens))


def _is_sign(token: Token) -> bool:
    return token.has("cue") and not token.text[0].isalnum()


def _is_named(token: Token) -> bool:
    return bool(token.shape) or token.has("act", *THING_TAGS)


def _turns_away(left: Sequence[Token], right: Sequence[Token]) -> bool:
    """A second "not" only lengthens a list of bans."""
    return is_contrast(right) and not any_has(opening(left)[:1], "cue:forbid")


def _is_among_types(left: Sequence[Token], rest: Sequence[Token]) -> bool:
    """In "feat, fix, refactor" nothing is a verb."""
    return sum(token.text.lower().rstrip(":") in _COMMIT_TYPES for token in (*left[-3:], *rest[:3])) >= 2


def _is_advice(ahead: Sequence[Token], left: Sequence[Token]) -> bool:
    """It opens with a verb that the vocabulary lacks, as in "never sleep, poll with X"."""
    second = ahead[1:2]
    has_object = things_among(second) or any_has(second, "prep:with") or any_says(second, "the", "a", "it", "them")
    return bool(has_object or any_says(ahead, "instead")) and any_has(left, "cue", "verdict")
