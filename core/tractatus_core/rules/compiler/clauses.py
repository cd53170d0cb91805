"""From a sentence's tokens to clauses, each split into its main part and the parts that link words open."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from tractatus_core.rules.compiler.tokens import Token, any_has
from tractatus_resources import load

_BREAKS = (";", ":", "-", "→", "|")
_DETERMINERS = ("the", "a", "an", "our", "your", "my", "every", "each", "any", "its", "their")
_COMMIT_TYPES = load("vocabulary/naming")["commit_types"]
_THING_TAGS = ("files", "construct", "job")


@dataclass(eq=False)
class Clause:
    joiner: str = "."  # what parts it from the clause before
    main: list[Token] = field(default_factory=list)
    # before, after, if, unless, except, without, rejected, preferred, reason
    parts: dict[str, list[Token]] = field(default_factory=lambda: defaultdict(list))

    @property
    def tokens(self) -> list[Token]:
        return [*self.main, *(token for name, part in self.parts.items() if name != "reason" for token in part)]


def clauses_of(tokens: Sequence[Token]) -> list[Clause]:
    if (
        len(tokens) > 2
        and tokens[0].text == "("
        and [token.text for token in tokens].count(")") == 1
        and ")" in (tokens[-1].text, tokens[-2].text)
    ):
        tokens = [token for token in tokens[1:] if token.text != ")"]
    return [_parted(joiner, piece) for joiner, piece in _pieces(tokens) if piece]


def is_order(tokens: Sequence[Token]) -> bool:
    """It opens with a verb in the imperative."""
    first = _opening(tokens)
    is_noun = any(token.text.lower() in _DETERMINERS for token in tokens[: len(tokens) - len(first)])
    return (
        bool(first)
        and not is_noun
        and first[0].has("form:base")
        and not any_has(first[1:2], "noun:copula", "cue:require")
    )


def _opening(tokens: Sequence[Token]) -> Sequence[Token]:
    for index, token in enumerate(tokens):
        if not (token.is_mark or token.has("joiner", "mark")) or token.has("cue"):
            return tokens[index:]
    return ()


def _pieces(tokens: Sequence[Token]) -> Iterator[tuple[str, list[Token]]]:
    joiner, index = ".", 0
    piece: list[Token] = []
    asides: list[tuple[str, list[Token]]] = []
    while index < len(tokens):
        token, index = tokens[index], index + 1
        if token.text == "(" and token.is_mark:
            end = next((at for at in range(index, len(tokens)) if tokens[at].text == ")"), len(tokens))
            inner, index = list(tokens[index:end]), end + 1
            if _belongs_to_host(inner):
                piece += [token, *inner, Token(")")]
            elif (
                (len(inner) > 1 and any_has(inner, "cue", "verdict", "mark:hedge", "trait", "noun:limit"))
                or is_order(inner)
                or any_has(inner, "verdict")
            ):
                asides += [("(", aside) for _, aside in _pieces(inner)]
        elif next_joiner := _break_at(token, piece, tokens[index:]):
            yield from [(joiner, piece), *asides]
            joiner, piece, asides = next_joiner, [], []
        else:
            piece.append(token)
    yield from [(joiner, piece), *asides]


def _belongs_to_host(aside: Sequence[Token]) -> bool:
    """It lists what was meant, or is a part such as "except in tests"."""
    if any_has(aside[:1], "link:except", "link:unless", "link:rejected", "link:example", "prep:in"):
        return not (aside[0].has("prep") and any(token.is_unknown for token in aside))
    listed = aside[1:] if _is_contrast(aside) else aside
    first = listed[: next((at for at, token in enumerate(listed) if token.is_unknown), len(listed))]
    is_list = all(t.shape or t.is_mark or t.has("joiner", "mark:filler", "noun:port", *_THING_TAGS) for t in first)
    return is_list and any(token.shape for token in first) and (len(first) == len(listed) or _is_contrast(aside))


def _is_contrast(tokens: Sequence[Token]) -> bool:
    """As in "use X, not Y"."""
    if (
        not tokens
        or tokens[0].text.lower() not in ("not", "never")
        or any_has(tokens[1:2], "verdict", "link")
        or [t.text for t in tokens[1:2]] == [":"]
    ):
        return False
    return not (any_has(tokens[1:2], "form:base") and not any_has(tokens[1:2], "construct"))


def _turns_away(left: Sequence[Token], right: Sequence[Token]) -> bool:
    """A second "not" only lengthens a list of bans."""
    return _is_contrast(right) and not any_has(_opening(left)[:1], "cue:forbid")


def _break_at(token: Token, left: Sequence[Token], rest: Sequence[Token]) -> str:
    if token.is_mark and token.text in _BREAKS:
        stays = token.text in "-;" and (
            _turns_away(left, rest) or any_has(rest[:1], "link:except", "link:unless", "link:example")
        )
        return "" if stays and left else token.text
    if token.has("joiner:new", "joiner:then") and left and not _is_fronted(left):
        return "then" if token.has("joiner:then") else ";"
    if not (token.text == "," or token.has("joiner")) or not left or _is_fronted(left):
        return ""
    ahead = rest[: next((at for at, t in enumerate(rest) if t.is_mark and t.text in (",", "(", *_BREAKS)), len(rest))]
    opening = _opening(ahead)
    if not opening or _turns_away(left, opening) or (token.text == "," and any_has(ahead[:1], "joiner")):
        return ""
    is_gerund = any_has(_opening(left)[:1], "form:ing") and not any_has(left, "cue", "verdict", "noun:copula")
    has_predicate = any_has(left, "cue", "verdict", "verb", "act", "noun:copula") and not is_gerund
    if opening[0].has("cue") and not (opening[0].has("cue:only") and len(opening) == 1):
        return "," if has_predicate or opening[0].has("cue:forbid", "cue:ask") else ""
    if (
        sum(token.text.lower().rstrip(":") in _COMMIT_TYPES for token in (*left[-3:], *rest[:3])) >= 2
        and token.text == ","
    ):
        return ""
    if is_order(ahead) and not opening[0].has("noun:dependency", "job", "construct", "link"):
        last = next((t for t in reversed(left) if not t.is_mark), left[-1])
        if last.has("verb", "act") and (token.text != "," or len(opening) == 1 or opening[1].has("joiner")):
            return ""  # verbs that share an object
        if any_has(left, "link:before", "link:without") and opening[0].has("act"):
            return ""
        is_series = token.has("joiner:or") or (token.text == "," and _series_follows(rest))
        return "or" if is_series else "and" if token.has("joiner:and") else ","
    if token.text == "," and (
        _is_advice(opening, left) or (any(t.text == "not" for t in left[-1:]) and opening[0].is_unknown)
    ):
        return ","
    if opening[0].shape and any_has(opening, "link:rejected") and any_has(left, "link:rejected"):
        return "and"
    is_statement = any_has(opening, "noun:copula", "verdict", "cue") or any_has(
        opening[:1], "noun:agent", "noun:pronoun"
    )
    is_statement = is_statement or (token.text == "," and any_has(opening[1:4], "form:s"))
    if (
        any_has(left, "verb:treat", "verb:place", "verb:write")
        and opening[0].shape
        and not any_has(opening, "noun:copula", "cue")
    ):
        return ""  # "treat A and B as read-only"
    return "," if has_predicate and is_statement and not any_has(opening[:1], "link", "prep") else ""


def _is_advice(opening: Sequence[Token], left: Sequence[Token]) -> bool:
    """A verb that the vocabulary lacks, as in "never sleep, poll with X"."""
    has_object = any(
        t.shape or t.has("prep:with") or t.text.lower() in ("the", "a", "it", "them") for t in opening[1:2]
    )
    is_advice = has_object or any(token.text.lower() == "instead" for token in opening)
    return opening[0].is_unknown and is_advice and any_has(left, "cue", "verdict")


def _series_follows(rest: Sequence[Token]) -> bool:
    return any(token.has("joiner:or") and is_order(rest[at + 1 :]) for at, token in enumerate(rest))


def _is_fronted(tokens: Sequence[Token]) -> bool:
    """So far there is only an opening such as "Before you commit" or "In tests"."""
    opening = _opening(tokens)
    return any_has(opening[:1], "link", "prep") and _front_end(opening) == len(opening)


def _front_end(tokens: Sequence[Token]) -> int:
    for at, token in enumerate(tokens[1:], 1):
        is_after_subject = tokens[at - 1].has("noun:agent", "prep:to", "joiner", "link", "mark:filler", "cue")
        if token.text == "," and not token.shape:
            following = _opening(tokens[at + 1 :])[:1]
            goes_on = any(t.shape or t.has("form:ing", *_THING_TAGS) for t in following) or any_has(
                tokens[at + 1 : at + 2], "joiner:or"
            )
            if not (goes_on and any(t.text == "," for t in tokens[at + 1 :])):
                return at
        elif not any(t.text == "," for t in tokens[at:]) and (
            token.has("cue") or (token.has("form:base") and token.has("verb:run", "verb:use") and not is_after_subject)
        ):
            return at
    return len(tokens)


def _parted(joiner: str, tokens: Sequence[Token]) -> Clause:
    clause = Clause(joiner)
    opening = _opening(tokens)
    front = len(tokens) - len(opening) + _front_end(opening) if any_has(opening[:1], "link", "prep") else -1
    part, prep, outer = clause.main, "", (clause.main, "")
    for at, token in enumerate(tokens):
        if at == front or (part is not clause.main and token.has("verdict") and _awaits_verdict(clause, part)):
            part, prep = clause.main, ""
        if token.is_mark and token.text in "()":
            outer, (part, prep) = ((part, prep), (part, prep or "example")) if token.text == "(" else (outer, outer)
        elif link := _link(tokens, at, clause):
            part, prep = (part, "example") if link == "example" else (clause.parts[link], "")
            if link != "example" and token.text in ("until", "till"):
                part.append(token)
        else:
            is_verb = (
                token.has("verb", "act") and not token.has("prep") and not (prep and token.has("noun", *_THING_TAGS))
            )
            is_predicate = token.has("cue", "verdict", "noun:copula") or (is_verb and prep not in ("to", "for"))
            prep = token.meanings("prep")[0] if token.has("prep") else "" if is_predicate else prep
            part.append(replace(token, prep=prep))
    return clause


def _awaits_verdict(clause: Clause, part: Sequence[Token]) -> bool:
    """As in "Anything outside `src/` is off limits"."""
    is_noun_part = part is clause.parts.get("except") or part is clause.parts.get("without")
    return is_noun_part and not any_has(clause.main, "cue", "verdict") and not is_order(clause.main)


def _link(tokens: Sequence[Token], at: int, clause: Clause) -> str:
    token = tokens[at]
    if (
        token.text.lower() == "that"
        and any(t.text.lower() in ("not", "do not", "does not") for t in tokens[at + 1 : at + 3])
        and any_has(clause.main, "act")
    ):
        return "without"  # "never push code that has not passed X"
    if token.text.lower() == "over" and (
        any_has(clause.main, "cue:prefer", "verb:use", "mark:hedge") or any(t.shape for t in tokens[at - 1 : at])
    ):
        return "rejected" if not any(t.shape == "number" for t in tokens[at + 1 : at + 2]) else ""
    before = tokens[at - 1] if at else token
    is_after_thing = (
        before.is_mark or before.has("joiner:and") or bool(before.shape) or before.has("contrary", "construct")
    )
    if (
        at
        and is_after_thing
        and _is_contrast(tokens[at:])
        and not any_has(tokens[at + 1 : at + 2], "form:s", "form:ed")
    ):
        return "rejected" if any(not t.is_mark for t in clause.main) else ""
    return token.meanings("link")[0] if token.has("link") else ""
