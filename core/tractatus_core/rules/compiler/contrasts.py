"""The ban within "use X rather than Y", "replace Y with X" and "Y → X"."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tractatus_core.rules.compiler.pronouns import topic_of
from tractatus_core.rules.compiler.statements import Statement, is_referent
from tractatus_core.rules.compiler.tokens import Token, any_has, any_says, things_among

_OF_PRACTICE = ("noun:agent", "verb:use", "verb:place", "verb:target", "verb:run", "verb:import", "noun:copula")
_KEPT_FOR_THINGS = ("noun:agent", "files:tests", "noun:value", "verb:import", "verb:run", "noun:message")


def contrasts(statement: Statement, following: Statement | None) -> Iterator[Statement]:
    rejected, kept = _sides(statement, following)
    is_named = things_among(rejected) or any_has(rejected, "construct")
    is_of_nothing = any_says(statement.main[:1], "it", "this") and not any(map(is_referent, rejected))
    is_of_nothing = is_of_nothing or (any_has(statement.main[:1], "verb:think") and not is_named)
    if (
        not rejected
        or is_of_nothing
        or statement.bans
        or _only_describes(statement)
        or _is_only_an_instance(rejected, kept)
    ):
        return
    is_placing = statement.has("verb:place") or any(token.prep == "in" for token in rejected[:1])
    is_placing = is_placing or any(token.shape == "path" and token.prep == "in" for token in rejected)
    places = [token for token in kept if _is_place(token) and not is_placing]
    parts = {name: part for name, part in statement.parts.items() if name in ("if", "after", "except", "unless")}
    lent = _lent(statement, kept, rejected)
    wanted = [token for token in things_among(kept) if token not in (*places, *lent)]
    yield replace(
        statement,
        main=[*lent, *rejected, *places],
        parts=defaultdict(list, parts),
        mood="forbid",
        is_contrast=True,
        recommended=[token for token in wanted if token.quoted] or wanted,
    )


def _sides(statement: Statement, following: Statement | None) -> tuple[list[Token], list[Token]]:
    """What is turned down, and what is wanted."""
    if rejected := statement.part("rejected"):
        return rejected, statement.main
    if statement.demands and statement.has("verb:replace"):
        wanted = statement.under("with", "to", "for")
        return things_among(statement.under("", "from")) if wanted else [], things_among(wanted)
    if (
        following
        and following.joiner == "→"
        and statement.joiner != "→"
        and statement.sentence.count("→") + statement.sentence.count("->") < 2
        and statement.mood in ("none", "order")
        and things_among(following.main)
    ):
        words = (*statement.words, *following.words)
        is_swap = all(token.shape or token.has("joiner", "verb:use", "verb:write", "mark") for token in words)
        is_framed = any(frame.mood != "none" or frame.has("verb:replace") for frame in statement.frames[-2:])
        is_framed = is_framed or all(token.shape == "command" for token in things_among(words))
        if is_swap and (is_framed or following.has("verb")) and not following.has("form:s"):
            return statement.main, following.main
    return [], []


def _only_describes(statement: Statement) -> bool:
    """ "The parser returns X rather than Y"."""
    is_of_things = statement.has("form:s", "form:ed") and (
        statement.says("returns") or not statement.has(*_OF_PRACTICE)
    )
    is_of_things = is_of_things or (any_says(statement.words[:1], "it") and any_has(statement.words[1:2], "verb:run"))
    is_title = any_has(statement.main[:1], "form:ing") and not any_has(statement.main[1:2], "verb:use", "noun:copula")
    is_loose = is_title or len(statement.unknown()) > 2
    is_for_one_case = any_has(statement.main[:2], "prep") and statement.unknown("for", "in", "on")
    is_long = len(statement.unknown("")) > 2 and statement.mood != "order"
    is_fact = statement.mood == "none" and (is_of_things or is_loose)
    is_option = statement.mood == "allow" and not re.search(r"(?i)\b(?:not|never)\b", statement.sentence)
    return bool(is_fact or is_option or is_for_one_case or is_long or statement.has("noun:history"))


def _is_only_an_instance(rejected: Sequence[Token], kept: Sequence[Token]) -> bool:
    """What is turned down is a way of using the thing, or a sample of a style, and not the thing itself."""
    named, wanted = things_among(rejected), [token.text for token in things_among(kept)]
    is_described = sum(token.is_unknown for token in rejected) > 1 or any_has(rejected, "sign:other")
    is_a_part = any(
        token.shape == "name" and token.text.istitle() and any(token.text in text for text in wanted) for token in named
    )
    is_sample = any(token.prep == "example" and token.shape in ("path", "text") for token in things_among(kept))
    return bool(named) and (is_described or is_a_part or is_sample)


def _is_place(token: Token) -> bool:
    is_folder = token.shape == "path" and ("*" in token.text or "." not in token.text)
    return (
        token.prep in ("in", "for")
        and token.shape != "command"
        and (is_folder or token.has("files", "prep", "noun:production"))
    )


def _lent(statement: Statement, kept: Sequence[Token], rejected: Sequence[Token]) -> list[Token]:
    """The words of the wanted side that the other side shares: mostly its verb."""
    is_by_hand = any((t.prep == "with" and t.has("noun:agent")) or t.text.lower() == "by hand" for t in rejected)
    if is_by_hand and not things_among(rejected):  # "written by a tool, never by you"
        return [Token.meaning("verb:edit"), *topic_of(statement, wants_path=True)]
    if all(token.has("noun:agent") for token in rejected):  # "The user runs X, not you."
        return [token for token in kept if token.shape or token.has("verb", "act")]
    if any_has(rejected[:2], "verb", "act"):  # "X may be read but not changed"
        is_objectless = all(token.has("verb", "act", "noun:pronoun", "joiner", "mark") for token in rejected)
        return topic_of(statement, wants_path=bool(statement.things("path"))) if is_objectless else []
    shared = [
        t for t in kept if not (t.shape or t.prep or t.has("construct")) and t.has("verb", "act", "noun", "files")
    ]
    if any(token.shape in ("command", "code") for token in rejected):
        return [Token.meaning("verb:use"), *(token for token in shared if token.has(*_KEPT_FOR_THINGS))]
    return shared
