"""Words that have several meanings, settled by their neighbours."""

from collections.abc import Iterator, Sequence

from tractatus_core.rules.compiler.tokens import Token, any_has, any_says, things_among, tokens_of


def settled(tokens: Sequence[Token]) -> Iterator[Token]:
    """For the tokens of one clause."""
    for at, token in enumerate(tokens):
        before, after = tokens[at - 1 : at], tokens[at + 1 :]
        if not at and any_says([token], "no other") and any_has(after, "verb") and things_among(after):
            yield from (*tokens_of("no"), *tokens_of("other"))  # it insists on a choice only at the end of a clause
        elif tag := _only_sense(before, token, after[:1]):
            yield Token(token.text, Token.meaning(tag).tags)
        else:
            yield token


def _only_sense(before: Sequence[Token], token: Token, after: Sequence[Token]) -> str:
    if any_has(before, "act") and token.has("noun:message"):
        return "mark:filler"  # "amending commits"
    if any_says([token], "get", "gets"):
        return "noun:copula" if any_has(after, "form:ed") else "verb:include" if any_says(after, "no") else ""
    return ""
