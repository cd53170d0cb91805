"""What a single word is taken for in a rule about code: a place, a name, a verb of use or an aside."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from tractatus_core.rules.checks.constructs import QUOTED, SHAPED
from tractatus_core.rules.compiler.scope import singular
from tractatus_core.rules.compiler.tokens import Token, any_has
from tractatus_resources import load

_CODE = load("vocabulary/code")
_PACKAGES = load("vocabulary/packages")
_LISTS = {
    name: frozenset(_CODE[name].split())
    for name in ("bare", "verbs", "asides", "settings", "purposes", "roles", "single_roles", "containers")
}
_PACKAGE_NAMES = frozenset(_PACKAGES["names"].split() + _PACKAGES["capitalised"].split())
_ANY_SHAPED = re.compile("|".join(SHAPED.values()))
_PLURAL_NAME = re.compile(r"(?<=[a-z]{2}[elrtw])s$")
_CAMEL_CASE = re.compile(r"[A-Z]+[a-z]+[A-Z]\w+|[A-Z]{3,}[a-z]{2,}\w*")


def is_package_name(text: str) -> bool:
    return text in _PACKAGE_NAMES or text.lower() in _PACKAGE_NAMES


def with_senses(tokens: Sequence[Token], is_place: bool = False) -> list[Token]:
    cue = next((at for at, token in enumerate(tokens) if token.has("cue")), 0)
    is_passive = any(token.has("noun:copula") or token.text.endswith(" be") for token in tokens[cue : cue + 2])
    has_none = cue > 1 and tokens[cue].text.lower() == "no" and tokens[cue - 1].has("verb:include", "verb:use")
    is_active = has_none or (not is_passive and any_has(tokens[cue:], "verb"))
    verb = next((at for at, t in enumerate(tokens) if at > cue and not (t.is_mark or t.text.lower() == "ever")), cue)
    found = []
    for at, token in enumerate(tokens):
        following = tokens[at + 1].text if at + 1 < len(tokens) else ""
        is_importer = token.prep == "from" and any(other.shape for other in tokens[cue:at])
        is_many = token.text.endswith("s") or is_listed(following, "containers") or following == "code"
        is_many = is_many or is_listed(token.text, "single_roles")
        is_subject = at < cue - has_none and is_active and is_many and not token.prep
        is_added_to = token.prep == "to" and token.text.endswith("s") and any_has(tokens[:at], "verb:write")
        tells_where = is_place or is_added_to or is_importer or is_subject or token.prep in ("in", "out")
        known = as_place(token, following) if tells_where else _as_name(token, tokens[at - 1] if at else token)
        found.append(known or _as_aside(token, is_verb=at in (verb, cue + 2)))
    return found


def as_place(token: Token, following: str) -> Token | None:
    if token.shape == "name" and not token.prep and is_listed(following, "containers"):  # "the `core` crate"
        return tagged(replace(token, shape=""), "area")
    if token.shape or token.has("files", "noun:production"):
        return None
    if token.text.lower() in ("library", "libraries", "business"):
        return tagged(token, "noun:production")
    if singular(token.text) in _LISTS["roles"] or (following == "code" and is_listed(token.text, "containers")):
        return tagged(token, "role")
    return tagged(token, "area") if token.is_unknown and is_listed(following, "containers") else None


def _as_name(token: Token, before: Token) -> Token | None:
    if token.shape == "path" and before.has("verb:use") and re.fullmatch(r"[a-z_]+(?:\.[a-z_]+){2,}", token.text):
        return replace(token, shape="code") if is_package_name(token.text.partition(".")[0]) else None
    if token.shape in ("command", "path") and (token.text in QUOTED or _ANY_SHAPED.fullmatch(token.text)):
        return replace(token, shape="code")
    is_counted = before.text.lower() == "no" and not (token.quoted or token.tags or is_package_name(token.text))
    if is_counted and _CAMEL_CASE.fullmatch(token.text):  # "no NgModules"
        return replace(token, text=_PLURAL_NAME.sub("", token.text), shape="name")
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
    return replace(token, shape="name") if token.is_unknown and is_name else None


def _as_aside(token: Token, is_verb: bool) -> Token:
    word = token.text.lower()
    if token.shape or token.is_mark:
        return token
    if is_verb and not token.prep and word in _LISTS["verbs"]:
        return replace(token, tags=(token.tags - {"verb:think", "verb:connect"}) | {"verb", "verb:use"})
    if not token.is_unknown:
        return token
    if token.prep in ("for", "to") and (is_listed(word, "purposes") or word in _LISTS["verbs"]):
        return tagged(token, "noun:purpose")
    is_setting = token.prep in ("in", "on", "for") and is_listed(word, "settings")
    is_aside = token.prep not in ("in", "on") and is_listed(word, "asides")
    return tagged(token, "aside") if is_setting or is_aside else token


def is_listed(word: str, *lists: str) -> bool:
    forms: Iterable[str] = (word.lower(), singular(word))
    return any(form in _LISTS[name] for name in lists for form in forms)


def tagged(token: Token, *tags: str) -> Token:
    return replace(token, tags=token.tags.union(tags))
