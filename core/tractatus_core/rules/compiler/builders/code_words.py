"""Words of a statement that mean something only when it is about code: bare names, asides and loose descriptions."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import pairwise

from tractatus_core.rules.checks.constructs import CONSTRUCTS, QUOTED, SHAPED
from tractatus_core.rules.compiler.builders.firmness import label_of
from tractatus_core.rules.compiler.scope import singular
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has
from tractatus_resources import load

_CODE = load("vocabulary/code")
_PACKAGES = load("vocabulary/packages")
_LISTS = {
    name: frozenset(_CODE[name].split())
    for name in ("bare", "verbs", "asides", "settings", "purposes", "roles", "single_roles", "containers")
}
_PACKAGE_NAMES = frozenset(_PACKAGES["names"].split() + _PACKAGES["capitalised"].split())
_DESCRIPTIONS = [
    (f"{group}:{name}", description)
    for name, entry in CONSTRUCTS.items()
    for group, key in (("construct", "about"), ("contrary", "against"))
    for description in entry.get(key, ())
]
_SOLE = {word: name for name, entry in CONSTRUCTS.items() for word in entry.get("sole", ())}
_OF_COMMANDS = ("files:dockerfiles", "files:scripts", "files:shell", "files:ci")
DESCRIBED = "a description"
_ANY_SHAPED = re.compile("|".join(SHAPED.values()))
_PLURAL_NAME = re.compile(r"(?<=[a-z]{2}[elrtw])s$")
_CAMEL_CASE = re.compile(r"[A-Z]+[a-z]+[A-Z]\w+|[A-Z]{3,}[a-z]{2,}\w*")


@lru_cache(maxsize=1)  # several builders ask in turn
def read_as_code(statement: Statement) -> Statement:
    """The same statement, with those words known."""
    parts = {
        name: _known(part, is_place=name == "except" and not any_has(part, "cue", "form:s"))
        for name, part in statement.parts.items()
    }
    group = "construct" if statement.bans else "contrary"
    main = _before_advice(statement.main) if statement.bans else statement.main
    main = _known(_described(_joined_names(_with_topic(main, statement)), group))
    main = [*_known_items(main), *_shared_subject(statement)] if statement.bans else main
    if any_has(statement.under("in"), *_OF_COMMANDS) and statement.bans:
        main = [replace(t, shape="code") if t.shape == "command" and t.quoted and not t.prep else t for t in main]
    return replace(statement, main=_sole(main) if _is_flat_ban(statement) else main, parts=parts)


def may_demand_code(statement: Statement) -> bool:
    """A quick test that spares most prose the closer reading."""
    if statement.things("code", "name") or statement.has("construct", "contrary", "cue:only"):
        return True
    return bool(_any_description("contrary").search(" ".join(t.text for t in _with_topic(statement.main, statement))))


def is_package_name(text: str) -> bool:
    return text in _PACKAGE_NAMES or text.lower() in _PACKAGE_NAMES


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
        if (name := f"{first.text}-{second.text}".lower()) in _PACKAGE_NAMES and first.text.istitle():
            return [*tokens[:at], Token(name, shape="name", prep=first.prep), *tokens[at + 2 :]]
    return tokens


def _described(tokens: Sequence[Token], group: str) -> list[Token]:
    """ "Build SQL by joining strings" names a construct, in whatever order."""
    words = [
        t
        for t in tokens
        if not (
            t.has("cue") or (t.is_mark and t.text != "@") or (t.shape == "path" and t.text not in (".js", "/dev/null"))
        )
    ]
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
        is_turn = tokens[at].text == "," and tokens[at - 1].shape and tokens[at + 1].text in _LISTS["verbs"]
        if is_turn and tokens[at + 2].has("prep") and not any_has(tokens[at:], "joiner"):
            return [*tokens[:at], *(token for token in tokens[at:] if token.prep == "in")]
    return tokens


def _shared_subject(contrast: Statement) -> list[Token]:
    """ "Controllers call a service, never `db`" holds in controllers."""
    hosts = [other for other in contrast.beside if other.sentence == contrast.sentence and other.part("rejected")]
    if not (contrast.is_contrast and hosts and any_has(hosts[0].main[1:2], "verb", "cue")):
        return []
    subject = hosts[0].main[0]
    place = subject if subject.has("files") else _as_place(subject, "code")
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
    return [_tagged(t, f"construct:{_SOLE[t.text.lower()]}", "construct") if t in telling else t for t in tokens]


def _known(tokens: Sequence[Token], is_place: bool = False) -> list[Token]:
    cue = next((at for at, token in enumerate(tokens) if token.has("cue")), 0)
    is_passive = any(token.has("noun:copula") or token.text.endswith(" be") for token in tokens[cue : cue + 2])
    has_none = cue > 1 and tokens[cue].text.lower() == "no" and tokens[cue - 1].has("verb:include", "verb:use")
    is_active = has_none or (not is_passive and any_has(tokens[cue:], "verb"))
    verb = next((at for at, t in enumerate(tokens) if at > cue and not (t.is_mark or t.text.lower() == "ever")), cue)
    found = []
    for at, token in enumerate(tokens):
        following = tokens[at + 1].text if at + 1 < len(tokens) else ""
        is_importer = token.prep == "from" and any(other.shape for other in tokens[cue:at])
        is_many = token.text.endswith("s") or _is_among(following, "containers") or following == "code"
        is_many = is_many or _is_among(token.text, "single_roles")
        is_subject = at < cue - has_none and is_active and is_many and not token.prep
        tells_where = is_place or is_importer or is_subject or token.prep in ("in", "out")
        known = _as_place(token, following) if tells_where else _as_name(token, tokens[at - 1] if at else token)
        found.append(known or _as_aside(token, is_verb=at in (verb, cue + 2)))
    return found


def _as_place(token: Token, following: str) -> Token | None:
    if token.shape == "name" and not token.prep and _is_among(following, "containers"):  # "the `core` crate"
        return _tagged(replace(token, shape=""), "area")
    if token.shape or token.has("files", "noun:production"):
        return None
    if token.text.lower() in ("library", "libraries", "business"):
        return _tagged(token, "noun:production")
    if singular(token.text) in _LISTS["roles"] or (following == "code" and _is_among(token.text, "containers")):
        return _tagged(token, "role")
    return _tagged(token, "area") if token.is_unknown and _is_among(following, "containers") else None


def _as_name(token: Token, before: Token) -> Token | None:
    if token.shape == "path" and before.has("verb:use") and re.fullmatch(r"[a-z_]+(?:\.[a-z_]+){2,}", token.text):
        return replace(token, shape="code") if is_package_name(token.text.partition(".")[0]) else None
    if token.shape in ("command", "path") and (token.text in QUOTED or _ANY_SHAPED.fullmatch(token.text)):
        return replace(token, shape="code")
    if token.shape == "path" and before.text in _CODE["calling"] and re.fullmatch(r"[\w-]+/[\w-]+", token.text):
        return replace(token, shape="code")  # a workflow's action
    if token.shape or token.has("construct", "language") or token.prep not in ("", "example", "with", "of", "on"):
        return None
    is_object = before.has("verb", "cue", "joiner") or before.is_mark
    if token.text in _LISTS["bare"] and (is_object or (token.is_unknown and not before.is_unknown) or token is before):
        return (
            replace(token, shape="name", quoted=True, tags=frozenset())
            if token.text != "print" or before.has("verb")
            else None
        )
    is_name = (_CAMEL_CASE.fullmatch(token.text) and token.prep != "with") or is_package_name(token.text)
    text = (
        re.sub(r"(?<=[A-Z][a-z]{4})(\w*[^s])s$", r"\1", token.text) if not is_package_name(token.text) else token.text
    )
    return replace(token, text=text, shape="name") if token.is_unknown and is_name else None


def _as_aside(token: Token, is_verb: bool) -> Token:
    word = token.text.lower()
    if token.shape or token.is_mark:
        return token
    if is_verb and not token.prep and word in _LISTS["verbs"]:
        return replace(token, tags=(token.tags - {"verb:think", "verb:connect"}) | {"verb", "verb:use"})
    if not token.is_unknown:
        return token
    if token.prep in ("for", "to") and (_is_among(word, "purposes") or word in _LISTS["verbs"]):
        return _tagged(token, "noun:purpose")
    is_setting = token.prep in ("in", "on", "for") and _is_among(word, "settings")
    is_aside = token.prep not in ("in", "on") and _is_among(word, "asides")
    return _tagged(token, "aside") if is_setting or is_aside else token


def _is_among(word: str, *lists: str) -> bool:
    forms: Iterable[str] = (word.lower(), singular(word))
    return any(form in _LISTS[name] for name in lists for form in forms)


def _tagged(token: Token, *tags: str) -> Token:
    return replace(token, tags=token.tags.union(tags))
