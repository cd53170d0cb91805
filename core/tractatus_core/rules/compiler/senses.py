"""Words that have several meanings, settled by their neighbours."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tractatus_core.rules.compiler.tokens import Token, any_has, any_says, things_among, tokens_of

_NO_OTHER = ("no other", "nowhere else")
_STAGES = "dev|prod|staging|stage|sandbox|qa|uat|eu|us"
_ENVIRONMENT = re.compile(rf"(?!non-|pre-)[a-z][\w-]*-(?:{_STAGES})|(?:{_STAGES})-(?!only|like|specific|ready)[\w-]+")


def settled(tokens: Sequence[Token]) -> Iterator[Token]:
    """For the tokens of one clause."""
    for at, token in enumerate(tokens):
        after = tokens[at + 1 :]
        if not at and any_says([token], *_NO_OTHER) and any_has(after, "verb") and things_among(after):
            yield from (*tokens_of("no"), *tokens_of("other"))  # it insists on a choice only at the end of a clause
        elif _is_no_idiom(tokens[:at], token, after):
            yield from (word for text in token.text.split() for word in tokens_of(text))
        elif _is_only_a_noun(tokens[:at], token, after):
            yield Token(token.text)
        elif not after and _is_bare_class(tokens[:at], token):
            yield replace(token, shape="name")
        elif _is_bare_value(token, after):
            yield replace(token, shape="name", quoted=True)
        elif tag := _only_sense(tokens[:at], token, after):
            yield Token(token.text, Token.meaning(tag).tags)
        else:
            yield token


def _is_no_idiom(before: Sequence[Token], token: Token, after: Sequence[Token]) -> bool:
    """ "X must go" and "X is not on" ban X, unless they go on to say where. "A smoke check first" asks nobody."""
    if token.has("verdict:forbid") and token.text.endswith(" go"):
        return any_says(before, "where") or any_has(after[:1], "prep")
    if any_says([token], "read only"):
        is_timed = any_has(after[:1], "link:if", "mark:hedge") and not any_has(before, "noun:copula")
        return is_timed or any_says(after[:1], "through", "via", "with", "from")
    if any_says([token], "not on"):
        return any(not other.is_mark for other in after[:1])
    return any_says([token], "check first") and any_says(before[-3:], "a", "the")


def _is_only_a_noun(before: Sequence[Token], token: Token, after: Sequence[Token]) -> bool:
    """ "Permission checks" ask nobody, and "count from zero" bans nothing."""
    if any_says([token], "which"):
        return len(before) == 1 and not before[0].shape  # "Check which ..."
    if any_says([token], "zero"):
        return not after or after[0].is_mark or any_has(after[:1], "joiner", "prep") or any_has(before[-1:], "prep")
    if not token.has("sign:leave") or token.has("cue", "verdict") or any_has(before, "link"):
        return False
    return any(other.is_unknown or other.shape == "name" or other.has("noun:file") for other in after[:1])


def _is_bare_class(before: Sequence[Token], token: Token) -> bool:
    """ "No QueryBuilder"."""
    is_whole_object = any_has(before[:1], "cue:forbid") and all(t.has("cue", "verb:use") for t in before)
    return is_whole_object and token.is_unknown and bool(re.fullmatch(r"(?:[A-Z][a-z]+){2,}", token.text))


def _is_bare_value(token: Token, after: Sequence[Token]) -> bool:
    """ "the shop-dev profile"."""
    is_name = token.is_unknown and _ENVIRONMENT.fullmatch(token.text)
    return bool(is_name) and any_has(after[:2], "noun:value", "subject")


def _only_sense(before: Sequence[Token], token: Token, after: Sequence[Token]) -> str:
    match "" if token.shape else token.text.lower():
        case "get" | "gets" if any_has(after[:1], "form:ed"):
            return "noun:copula"
        case "get" | "gets" if any_says(after[:1], "no"):
            return "verb:include"
        case "no" | "zero" if _is_clean_result(before, after):
            return "noun:green"
        case "where" if any_says(before[-1:], ",") and len(before) > 2:
            return "link:reason"
        case "or" if any_says(before[-1:], ",") and any_says(after[1:4], "will"):
            return "link:reason"  # "..., or the build will fail"
        case "by" if any_says(before[:1], "avoid") and any_says(after[:1], "using", "calling", "running"):
            return "link:preferred"
        case "outside" if any_says(before[-1:], "no", "any", "an"):
            return "mark:filler"
        case "all" if things_among(before[-1:]) and any_has(after[:1], "cue", "verdict", "verb"):
            return "mark:filler"  # "`a` and `b` all need ..."
        case "after" if any_says(before[-3:], "name", "named"):
            return "prep:as"
        case "output" | "result" if any_has(before[-2:-1], "verb:edit", "verb:touch") and not after:
            return "noun:pronoun"  # "Edit the spec, and never touch the output."
    if token.has("noun:message") and any_has(before[-1:], "act"):
        return "mark:filler"  # "amending commits"
    if token.has("form:ed") and token.has("noun:existing") and any_has(after[:1], "sign:file"):
        return "noun:existing"  # "committed files"
    return ""


def _is_clean_result(before: Sequence[Token], after: Sequence[Token]) -> bool:
    """ "`x` must report no warnings"."""
    is_result = any_has(before[-1:], "hint:shows") or any_says(after[:2], "errors", "warnings", "failures")
    return is_result and any(token.shape == "command" for token in (*before, *after))
