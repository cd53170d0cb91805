"""Putting an order in its plain form: the step in the main part, and only the moment in the parts that time it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from tractatus_core.rules.compiler.builders.command_text import commands_in
from tractatus_core.rules.compiler.builders.command_words import say
from tractatus_core.rules.compiler.builders.order_gates import SHARING_TAGS, checking_commands, sharing
from tractatus_core.rules.compiler.statements import Statement, is_referent
from tractatus_core.rules.compiler.tokens import Token, any_says, things_among

_RUN = Token.meaning("verb:run")
_FILE = re.compile(r"[\w@./-]*[./][\w-]+/?")
_POINTING = ("noun:pronoun", "verb:succeed", "verb:run", "noun:green", "noun:done", "noun:agent", "noun:copula", "mark")


def plainly_timed(statement: Statement) -> Statement:
    statement = _turned_around(statement)
    if not any(statement.parts.values()) and not statement.says("between"):
        return statement
    for step in (_with_moment, _with_means, _with_entry, _with_what_is_pointed_at):
        statement = step(statement)
    return statement


def quoted_commands(tokens: Sequence[Token]) -> list[Token]:
    return [token for token in tokens if token.quoted and commands_in([token])]


def _turned_around(statement: Statement) -> Statement:
    """ "Y is preceded by X" and "Y requires a prior X" are "X before Y"."""
    main = statement.main
    at = next((at for at, token in enumerate(main) if say([token], "preceding")), 0)
    if not at or statement.bans or statement.part("before") or not quoted_commands(main[at:]):
        return statement
    parts = statement.parts.copy()
    parts["before"] = [token for token in main[:at] if is_referent(token) or token.has(*SHARING_TAGS)]
    steps = [replace(token, prep="") for token in main[at + 1 :] if not token.has("prep")]
    return replace(statement, main=[_RUN, *steps], parts=parts, mood="require")


def _with_moment(statement: Statement) -> Statement:
    """Without a purpose that trails the moment, and with a file that only looks like code taken for a file."""
    main, parts = statement.main, statement.parts.copy()
    between = _tail(main, lambda rest: any_says(rest[:1], "between"))
    if sharing(between) and not statement.part("before"):  # "between editing and committing"
        main, parts["before"] = main[: -len(between)], list(_tail(between, lambda rest: rest[0].has("joiner")))[1:]
    for name in ("before", "after", "if"):
        part = parts.get(name, [])
        parts[name] = part[: len(part) - len(_tail(part, _opens_purpose))]
    for name in ("after", "if"):
        parts[name] = [_as_file(token) for token in parts[name]]
    if any_says(parts["before"][-1:], "again"):  # "before Y, and again if ..." only adds a time
        parts["if"] = []
    if any_says(parts["before"][:1], "until", "till") and statement.demands and not sharing(main):
        parts["before"] = []  # "fix errors until none is left"
    return replace(statement, main=main, parts=parts)


def _with_means(statement: Statement) -> Statement:
    """ "Format before you commit, by running X"."""
    main, parts = statement.main, statement.parts.copy()
    is_timed = bool(sharing([token for token in statement.part("before") if not token.shape]))
    for name in ("before", "after", "if", *("reason",) * is_timed):
        part = statement.part(name)
        means = _tail(part, _opens_means)
        if means and (is_timed or checking_commands(means)) and not statement.bans:
            main = main if quoted_commands(main) else [*main, _RUN, *things_among(means)]
            parts[name] = part[: -len(means)]
    return replace(statement, main=main, parts=parts)


def _with_entry(statement: Statement) -> Statement:
    """ "`make docs` - builds the manual (required before a release)"."""
    entries = [other for other in statement.beside[:1] if other.sentence == statement.sentence and other.mood == "none"]
    if statement.joiner != "(" or not entries or things_among(statement.main):
        return statement
    entry = [replace(token, shape="command") for token in entries[0].words[:1] if commands_in([token], is_run=True)]
    if statement.bans:
        return replace(statement, main=[*statement.main[:1], *entry]) if entry else statement
    return replace(statement, main=[*statement.main, *entry]) if statement.demands else statement


def _with_what_is_pointed_at(statement: Statement) -> Statement:
    """ "Run X ahead of it", "no Y before that", "not Y until you have fetched"."""
    part = [token for token in statement.part("before", "without") if not any_says([token], "until", "till")]
    if not part or any(map(is_referent, part)):
        return statement
    is_pointing = all(token.is_mark or token.has(*_POINTING) or say([token], "pointing") for token in part)
    own = commands_in(statement.main)
    others = [other for other in statement.beside if not other.bans and (is_pointing or other.says("first"))]
    meant = [token for other in others for token in quoted_commands(other.main) if token.text not in own]
    is_told = statement.bans or (len(meant) == 1 and any_says(part, "it", "that"))
    if not (meant and is_told and (own or sharing(statement.main))):
        return statement
    parts = statement.parts.copy()
    parts["before"], parts["without"] = [replace(token, prep="") for token in checking_commands(meant) or meant], []
    return replace(statement, parts=parts)


def _tail(part: Sequence[Token], opens: Callable[[Sequence[Token]], bool]) -> Sequence[Token]:
    return next((part[at:] for at in range(1, len(part)) if opens(part[at:])), [])


def _opens_means(tokens: Sequence[Token]) -> bool:
    named = [token for token in tokens[1:3] if not token.has("verb:run")][:1]
    return tokens[0].has("prep:with") and bool(quoted_commands(named)) and not sharing(named)


def _opens_purpose(tokens: Sequence[Token]) -> bool:
    return any_says(tokens[:1], "to") and say(tokens[1:2], "ends")


def _as_file(token: Token) -> Token:
    if token.shape != "code" or not (_FILE.fullmatch(token.text) and token.text.islower()):
        return token
    return replace(token, shape="path", text=f"*{token.text}" if re.fullmatch(r"\.\w+", token.text) else token.text)
