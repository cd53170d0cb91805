"""Words of a statement that mean something only when it is about code: loose descriptions, and lists."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import pairwise

from tractatus_core.rules.checks.constructs import CONSTRUCTS
from tractatus_core.rules.compiler.builders.code_senses import as_place, is_listed, is_package_name, tagged, with_senses
from tractatus_core.rules.compiler.builders.firmness import label_of
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, any_says
from tractatus_resources import load

_CODE = load("vocabulary/code")
_DESCRIPTIONS = [
    (f"{group}:{name}", description)
    for name, entry in CONSTRUCTS.items()
    for group, key in (("construct", "about"), ("contrary", "against"))
    for description in entry.get(key, ())
]
_SOLE = {word: name for name, entry in CONSTRUCTS.items() for word in entry.get("sole", ())}
_OF_COMMANDS = ("files:dockerfiles", "files:scripts", "files:shell", "files:ci")
DESCRIBED = "a description"


@lru_cache(maxsize=1)  # several builders ask in turn
def read_as_code(statement: Statement) -> Statement:
    """The same statement, with those words known."""
    parts = {
        name: with_senses(part, is_place=name == "except" and not any_has(part, "cue", "form:s"))
        for name, part in statement.parts.items()
    }
    group = "construct" if statement.bans else "contrary"
    main = _before_advice(statement.main) if statement.bans else statement.main
    main = _joined_names(_with_topic(main, statement))
    purpose = [token for host in _hosts(statement) for token in host.under("for")]
    with_purpose = _described([*main, *purpose], group) if purpose else []  # "`Decimal` for money, never `float`"
    main = with_senses(with_purpose if any_says(with_purpose, DESCRIBED) else _described(main, group))
    main = [*_known_items(main), *_shared_subject(statement)] if statement.bans else main
    if statement.has("verb:import"):  # a program's name is then a package's
        main = [
            replace(t, shape="name") if t.shape == "command" and t.quoted and " " not in t.text else t for t in main
        ]
    if any_has(statement.under("in"), *_OF_COMMANDS) and statement.bans:
        main = [replace(t, shape="code") if t.shape == "command" and t.quoted and not t.prep else t for t in main]
    return replace(statement, main=_sole(main) if _is_flat_ban(statement) else main, parts=parts)


def may_demand_code(statement: Statement) -> bool:
    """A quick test that spares most prose the closer reading."""
    if statement.things("code", "name") or statement.has("construct", "contrary", "cue:only"):
        return True
    return bool(_any_description("contrary").search(" ".join(t.text for t in _with_topic(statement.main, statement))))


def is_started_by_code(statement: Statement) -> bool:
    """ "The server must not shell out to `git`" is about what is written, and not about what the agent runs."""
    return bool(fitting(statement.main, "shell.out shelling spawn subprocess")) and statement.has("files", "noun:file")


def fitting(tokens: Sequence[Token], description: str) -> list[Token]:
    """The tokens that fit "sql quer + concat interpolat", if each of its groups has a word that starts so."""
    found: list[Token] = []
    for group in _groups(description):
        if not (fit := [token for token in tokens if (group.fullmatch if token.quoted else group.search)(token.text)]):
            return []
        found += fit
    return found


@cache
def _groups(description: str) -> list[re.Pattern[str]]:
    choices = ("|".join(group.split()) for group in description.split(" + "))
    return [re.compile(rf"(?:^|\s)[@.]?(?:{choice})", re.IGNORECASE) for choice in choices]


def _with_topic(tokens: list[Token], statement: Statement) -> list[Token]:
    """In "Imports: never relative ones", the label says what "ones" are."""
    pronoun = next((token for token in tokens if token.text in ("ones", "them")), None)
    label = [token for token in label_of(statement) if not token.is_mark] if pronoun else []
    if not 0 < len(label) <= 2:
        return tokens
    return [
        new
        for token in tokens
        for new in ([replace(t, prep=token.prep) for t in label] if token is pronoun else [token])
    ]


def _joined_names(tokens: list[Token]) -> list[Token]:
    """ "React Router" is `react-router`."""
    for at, (first, second) in enumerate(pairwise(tokens)):
        if is_package_name(name := f"{first.text}-{second.text}".lower()) and first.text.istitle():
            return [*tokens[:at], Token(name, shape="name", prep=first.prep), *tokens[at + 2 :]]
    return tokens


def _described(tokens: Sequence[Token], group: str) -> list[Token]:
    """ "Build SQL by joining strings" names a construct, in whatever order."""
    words = [t for t in tokens if t.text in _CODE["telling"] or not (t.has("cue") or t.is_mark or t.shape == "path")]
    if not _any_description(group).search(" ".join(token.text for token in words)):
        return list(tokens)
    for tag, description in _DESCRIPTIONS:
        fit = fitting(words, description) if tag.startswith(group) and not any_has(tokens, tag) else []
        if fit and not any(token.shape == "code" and not token.prep and token not in fit for token in tokens):
            places = {at for at, token in enumerate(tokens) if token in fit and not token.has("language")}
            places |= {at - 1 for at in places if at and tokens[at - 1].is_unknown and tokens[at - 1].prep}
            places |= {at + 1 for at in places if any(t.is_unknown and t.prep for t in tokens[at + 1 : at + 2])}
            rest = [token for at, token in enumerate(tokens) if at not in places]
            first = min(places, default=0)
            return [*rest[:first], Token(DESCRIBED, frozenset({tag, group})), *rest[first:]]
    return list(tokens)


@cache
def _any_description(group: str) -> re.Pattern[str]:
    """A quick test, by the first group of each."""
    starts = {
        word.rstrip("$")
        for tag, text in _DESCRIPTIONS
        if tag.startswith(group)
        for word in text.split(" + ")[0].split()
    }
    return re.compile(rf"(?:^|[\s@.])(?:{'|'.join(starts)})", re.IGNORECASE)


def _before_advice(tokens: list[Token]) -> list[Token]:
    """In "never `sleep`, wait on a locator", the ban ends at the comma."""
    for at in range(1, len(tokens) - 2):
        is_turn = tokens[at].text == "," and tokens[at - 1].shape and is_listed(tokens[at + 1].text, "verbs")
        if is_turn and tokens[at + 2].has("prep") and not any_has(tokens[at:], "joiner"):
            return [*tokens[:at], *(token for token in tokens[at:] if token.prep == "in")]
    return tokens


def _hosts(contrast: Statement) -> list[Statement]:
    """The "use X" that it is the "not Y" of."""
    others = contrast.beside if contrast.is_contrast else ()
    return [other for other in others if other.sentence == contrast.sentence and other.part("rejected")]


def _shared_subject(contrast: Statement) -> list[Token]:
    """ "Controllers call a service, never `db`" holds in controllers."""
    hosts = _hosts(contrast)
    if not (hosts and any_has(hosts[0].main[1:2], "verb", "cue")):
        return []
    subject = hosts[0].main[0]
    place = subject if subject.has("files") else as_place(subject, "code")
    return [replace(place, prep="in")] if place and subject.text.endswith("s") and not subject.has("language") else []


def _known_items(tokens: list[Token]) -> list[Token]:
    """In "no `goto`, magic numbers or dead code", the items that no check could follow leave the first as it is."""
    items: list[list[Token]] = [[]]
    for token in tokens:
        parts_items = not token.prep and (token.text == "," or token.has("joiner"))
        is_past_the_list = token.has("prep", "noun:copula", "verdict", "cue")
        items += [[token], []] if parts_items or is_past_the_list else []
        items[-1] += [] if parts_items or is_past_the_list else [token]

    def is_strange(at: int) -> bool:
        item = items[at]
        follows_item = at > 0 and not items[at - 1][0].has("prep", "noun:copula", "verdict", "cue")
        is_plain = not any(token.shape or token.has("construct", "form:base", "form:ed") for token in item)
        return follows_item and is_plain and len(item) <= 3 and any(token.is_unknown for token in item)

    strange = {at for at in range(0, len(items), 2) if is_strange(at)}
    return [token for at, item in enumerate(items) if at not in strange for token in item]


def _is_flat_ban(statement: Statement) -> bool:
    around = [*statement.surroundings, *(token for other in statement.beside for token in other.main)]
    is_of_review = any_has(around, "noun:pr", "act:pull_request") or any(
        t.text.lower().startswith("issue") for t in around
    )
    return statement.mood == "forbid" and not (statement.hedged or is_of_review or statement.joiner == "-")


def _sole(tokens: list[Token]) -> list[Token]:
    """ "No comments" names a construct, and "no stale comments" does not."""
    telling = [
        t
        for t in tokens
        if t.text.lower() in _SOLE
        or not (t.is_mark or t.has("cue", "mark", "prep", "joiner", "files", "verb:write", "verb:use"))
    ]
    if not all(token.text.lower() in _SOLE for token in telling) or any_has(tokens, "noun:pronoun"):
        return tokens
    return [tagged(t, f"construct:{_SOLE[t.text.lower()]}", "construct") if t in telling else t for t in tokens]
