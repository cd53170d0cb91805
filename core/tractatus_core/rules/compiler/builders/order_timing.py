"""Putting an order in its plain form: the step in the main part, and only the moment in the parts that time it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from tractatus_core.rules.compiler.builders.command_text import command_of, commands_in
from tractatus_core.rules.compiler.builders.command_words import say
from tractatus_core.rules.compiler.builders.order_gates import SHARING_TAGS, checking_commands, sharing
from tractatus_core.rules.compiler.statements import Statement, is_referent
from tractatus_core.rules.compiler.tokens import Token, any_has, any_says, things_among

_RUN = Token.meaning("verb:run")
_FILE = re.compile(r"[\w@./-]*[./][\w-]+/?")
_SUFFIX = re.compile(r"\.[a-z]+")
_POINTING = ("noun:pronoun", "verb:succeed", "verb:run", "noun:green", "noun:done", "noun:agent", "noun:copula", "mark")


def plainly_timed(statement: Statement) -> Statement:
    for step in (_held_until, _turned_around, _in_order_to):
        statement = statement if statement.part("before", "without") else step(statement)
    if not any(statement.parts.values()) and not statement.says("between"):
        return statement
    for step in (_with_moment, _with_means, _with_entry, _with_step_nearby, _with_what_is_pointed_at):
        statement = step(statement)
    return statement


def quoted_commands(tokens: Sequence[Token]) -> list[Token]:
    return [token for token in tokens if token.quoted and commands_in([token])]


def _timed(statement: Statement, steps: Sequence[Token], moment: Sequence[Token]) -> Statement:
    parts = statement.parts.copy()
    parts["before"] = [replace(token, prep="") for token in moment if is_referent(token) or token.has(*SHARING_TAGS)]
    plain = [replace(token, prep="") for token in steps if not token.has("prep")]
    return replace(statement, main=[_RUN, *plain], parts=parts, mood="require") if parts["before"] else statement


def _turned_around(statement: Statement) -> Statement:
    """ "Y is preceded by X", "pushes are gated on X" and "X first, Y second" are all "X before Y"."""
    main = statement.main
    if statement.bans:
        return statement
    if statement.says("first") and any_says(main[-1:], "second") and len(named := quoted_commands(main)) == 2:
        return _timed(statement, named[:1], named[1:])
    for at, token in enumerate(main):
        is_link = say([token], "preceding") or (say([token], "gated") and sharing(main[:at]))
        if is_link and quoted_commands(main[at:]):
            return _timed(statement, main[at + 1 :], main[:at])
    lead = [token for frame in statement.frames[-1:] if say(frame.main[-2:], "preceding") for token in frame.main]
    return _timed(statement, main, lead) if quoted_commands(main) else statement


def _in_order_to(statement: Statement) -> Statement:
    """ "You need a green X to push", or "to open one" under a title."""
    aim = statement.under("to")
    if not (statement.has("sign:needs") and statement.has("noun:green") and checking_commands(statement.main)):
        return statement
    title = statement.surroundings[-3:] if any_has(aim, "noun:pronoun") else []
    moment = [token for token in (*aim, *title) if token.has(*SHARING_TAGS)]
    return _timed(statement, checking_commands(statement.main), moment)


def _held_until(statement: Statement) -> Statement:
    """ "Never Y blind", "do not Y what you have not run X on"."""
    if not statement.bans:
        return statement
    main, parts = statement.main, statement.parts.copy()
    undone = _tail(main, lambda rest: any_says(rest[:1], "have") and any_says(rest[1:2], "not"))
    if quoted_commands(undone):
        main, parts["without"] = main[: -len(undone)], quoted_commands(undone)
    elif say(main[-1:], "unprepared") and any(other.says("first", "step") for other in statement.beside):
        parts["without"] = [Token.meaning("noun:pronoun")]
    else:
        return statement
    return replace(statement, main=main, parts=parts)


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


def _with_step_nearby(statement: Statement) -> Statement:
    """ "Get through it before you commit", "no push until the tests pass: X", "it must go through `x` first"."""
    before = statement.part("before")
    if statement.bans and statement.joiner == ":" and sharing(statement.main) and any_has(before, "job"):
        return _timed(statement, quoted_commands(statement.main), [t for t in statement.main if not t.shape])
    main = [_as_file(token) if _SUFFIX.fullmatch(token.text) else token for token in statement.main]
    if statement.bans or not sharing(before):
        return replace(statement, main=main)
    main = [replace(t, shape="command") if t.prep == "with" and command_of(t, is_run=True) else t for t in main]
    is_pointing = (not main or statement.has("noun:pronoun")) and not any(map(is_referent, main))
    named = quoted_commands([token for other in statement.beside for token in other.tokens])
    is_told = statement.demands or (not main and any(other.says("do") for other in statement.beside))
    if is_pointing and is_told and len(named) == 1 and not statement.verbs - {"run", "use", "include"}:
        return _timed(statement, named, before)
    return replace(statement, main=main)


def _with_what_is_pointed_at(statement: Statement) -> Statement:
    """ "Run X ahead of it", "no Y before that", "not Y until you have fetched"."""
    part = [token for token in statement.part("before", "without") if not any_says([token], "until", "till")]
    if not part or any(map(is_referent, part)):
        return statement
    is_pointing = all(token.is_mark or token.has(*_POINTING) or say([token], "pointing") for token in part)
    own = commands_in(statement.main)
    others = [other for other in statement.beside if not other.bans and (is_pointing or other.says("first"))]
    meant = [token for other in others for token in quoted_commands(other.main) if token.text not in own]
    entries = [token for other in others for token in other.words[:1] if token.quoted and command_of(token, True)]
    meant = meant or [replace(token, shape="command") for token in entries if token.text not in own and statement.bans]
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
    return replace(token, shape="path", text=f"*{token.text}" if _SUFFIX.fullmatch(token.text) else token.text)
