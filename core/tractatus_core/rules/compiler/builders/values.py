"""Pinned and forbidden regions, models, settings and names. Ports and versions have builders of their own."""

import itertools
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.pinned import SUBJECTS, ForbiddenValue, PinnedValue
from tractatus_core.rules.compiler.builders import ports, settings, versions
from tractatus_core.rules.compiler.builders.branches import DEFAULT_BRANCHES
from tractatus_core.rules.compiler.builders.command_text import commands_in
from tractatus_core.rules.compiler.builders.firmness import as_pin, can_pin, is_exclusive, is_firm, is_guarded, label_of
from tractatus_core.rules.compiler.builders.terms import is_term, says, strange
from tractatus_core.rules.compiler.scope import is_conditional, scope_of
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has

_SETTING = re.compile(r"\"?([A-Za-z_][\w.-]*)\"? ?(?:=|: ) ?[\"']?([\w./-]+)[\"']?|<(\w+)>([\w.-]+)</\w+>")
_KEY = re.compile(r"[A-Za-z_][\w.-]*")
_PLAIN_VALUE = re.compile(r"[\w@][\w./:@+-]*(?: \w+){0,3}")
_STORED_NAME = re.compile(r"[a-z][a-z0-9]*(?:[-_.][a-z0-9]+)*")
_OF_STORES = ("noun:value", "verb:connect", "verb:target")
_CLIENTS = ("psql", "mysql", "sqlite3", "sqlcmd", "redis-cli")
_SQL = re.compile(r"DROP|TRUNCATE|DELETE FROM|FLUSH|ALTER")
_SHAPES = {name: re.compile(entry["shape"]) for name, entry in SUBJECTS.items() if "shape" in entry}
_NOUNS = {name: re.compile(rf"\b(?:{entry['called']})s?$") for name, entry in SUBJECTS.items() if "called" in entry}
_ANY_NOUN = re.compile("|".join(entry["called"] for entry in SUBJECTS.values() if "called" in entry))
_VARIABLES = {variable: name for name, entry in SUBJECTS.items() for variable in entry.get("keys", ())}


def pinned(statement: Statement) -> Iterator[Check]:
    if not any(token.shape or token.text[-1].isdigit() for token in statement.main) or not can_pin(statement):
        return
    if (right := statement.things("address")) and not any(other.is_contrast for other in statement.beside):
        wrong = [token for token in statement.part("rejected") if token.shape == "address" and not ports.port_of(token)]
        yield from (ForbiddenValue(value=token.text, instead=right[0].text) for token in wrong)
    for builder in (_shaped, _called, _assigned, versions.pinned, versions.floored, _tagged, _guarded):
        if checks := list(builder(statement)):
            yield from checks
            return


def banned(statement: Statement) -> Iterator[Check]:
    yield from versions.capped(statement)
    if is_conditional(statement):
        return
    held = as_pin(statement)
    if can_pin(held) and not statement.says("bump") and (pins := [*_shaped(held), *versions.pinned(held)]):
        yield from pins
    elif (fixed := list(settings.fixed(statement))) and not any(any(pinned(other)) for other in statement.beside):
        yield from fixed
    for token in statement.part("except"):  # "never use any region other than X"
        if subject := _subject_of(token.text) or (_noun_at_end(statement.main) if _is_value(token) else ""):
            yield PinnedValue(subject=subject, value=token.text)
    yield from _look_alikes(statement)
    if not statement.has("verb:edit", "verb:delete", "verb:import") or statement.things("name", "code", preps=("to",)):
        yield from _forbidden(statement)


def _look_alikes(statement: Statement) -> Iterator[Check]:
    """ "We use `voyage-3`. Do not swap in `voyage-2`." """
    rights = [t.text for other in statement.beside if not other.bans for t in other.things("name", "code") if t.quoted]
    for token in statement.things("name", "code"):
        family = re.match(r"[a-z][a-z-]{2,}-(?=.*\d)", token.text)
        right = next((text for text in rights if family and text.startswith(family[0]) and text != token.text), "")
        if right and not _subject_of(right):
            yield PinnedValue(subject=right.partition("-")[0], value=right, where_set=True)
            yield ForbiddenValue(value=token.text, instead=right)


@lru_cache(maxsize=4096)
def _subject_of(text: str) -> str:
    return next((name for name, shape in _SHAPES.items() if shape.fullmatch(text)), "")


def _is_value(token: Token) -> bool:
    is_marked = token.quoted or token.shape in ("name", "number", "address", "code")
    is_plain = token.shape not in ("option", "variable") and _PLAIN_VALUE.fullmatch(token.text)
    return is_marked and bool(is_plain)


def _shaped(statement: Statement) -> Iterator[Check]:
    """Regions, models and the like, which are known by their look."""
    tokens = [t for t in statement.main if t.prep != "example" and not (t.shape == "command" and " " in t.text)]
    found = [
        (subject, word)
        for t in tokens
        for word in dict.fromkeys([t.text, *re.split(r"[ =:\"]+", t.text)])
        if (subject := _subject_of(word))
    ]
    if not found or statement.has("noun:range") or says(statement.under(""), "supporting"):
        return
    (subject, value), *others = found
    entry = SUBJECTS[subject]
    is_stated = statement.has("noun:copula", "noun:value", "verb:place", "verb:use", "act:deploy")
    is_stated = is_stated or any_has(label_of(statement), "noun:value")
    if entry.get("per_project") and (others or not statement.has("verb:target", "noun:copula", "noun:fixed")):
        return
    if is_firm(statement) or (is_stated and not entry.get("several")):
        is_of_one = bool(entry.get("per_project") and strange(statement.under(""))) and not says(tokens, "every")
        also = tuple(word for name, word in others if name == subject)
        yield PinnedValue(subject=subject, value=value, also=also, where_set=is_of_one)


def _noun_at_end(tokens: Sequence[Token]) -> str:
    return _setting_called(" ".join(token.text.lower() for token in tokens[-3:] if not (token.is_mark or token.quoted)))


@lru_cache(maxsize=4096)
def _setting_called(text: str) -> str:
    return next((name for name, noun in _NOUNS.items() if noun.search(text)), "")


def _called(statement: Statement) -> Iterator[Check]:
    """A value beside the name of a known setting: "the `sandbox` profile", "our kube context is `kind-shop`"."""
    label = label_of(statement) if statement.joiner != "-" else []
    if not _ANY_NOUN.search(" ".join(token.text.lower() for token in (*label, *statement.main))):
        return
    tokens = [*itertools.takewhile(lambda token: not token.prep, label), *statement.main]
    for at, token in enumerate(tokens):
        subject = _setting_at(tokens, at) if _is_value(token) and not statement.has("files:tests") else ""
        if not subject or not _fits(subject, token.text, statement):
            continue
        is_sole = is_exclusive(statement) or not SUBJECTS[subject].get("several")
        if (
            statement.has("noun:copula", "verb:place", "verb:use", "verb:run")
            or (label and len(statement.words) < 3)
            or is_firm(statement)
        ):
            others = [t.text for t in tokens[at + 2 : at + 3] if t.quoted and tokens[at + 1].has("joiner:or")]
            yield PinnedValue(subject=subject, value=token.text, also=tuple(others), where_set=not is_sole)
            return


def _fits(subject: str, value: str, statement: Statement) -> bool:
    entry = SUBJECTS[subject]
    nearby = " ".join(token.text for token in (*statement.tokens, *statement.surroundings))
    is_of_its_tool = re.search(entry.get("near", ""), nearby, re.IGNORECASE)
    is_a_namesake = re.search(entry.get("far", "(?!)"), nearby, re.IGNORECASE)
    return bool(
        is_of_its_tool and not is_a_namesake and re.fullmatch(entry.get("looks", r"[a-z][a-z0-9_./:@-]*"), value)
    )


def _setting_at(tokens: Sequence[Token], at: int) -> str:
    start = at
    while start and not _noun_at_end(tokens[:start]) and _leads_to_value(tokens[start - 1]):
        start -= 1
    endings = [tokens[: at + 2], tokens[: at + 3]] if any(not t.is_mark for t in tokens[at + 1 : at + 2]) else []
    return next(filter(None, map(_noun_at_end, (tokens[:start], *endings))), "")


def _leads_to_value(token: Token) -> bool:
    is_grammar = token.has("mark", "cue", "prep", "noun:copula", "noun:agent", "verb:use", "noun:file_name")
    return is_grammar or is_term(token, "linking", "held", "naming", "qualifier")


def _assigned(statement: Statement) -> Iterator[Check]:
    """ "All crates use `edition = "2021"`"."""
    if not any(token.quoted and _SETTING.fullmatch(token.text) for token in statement.main):
        return
    is_of_commands = commands_in(statement.main) or statement.has("verb:run", "verb:begin") or statement.says("have")
    is_of_commands = is_of_commands or (statement.has("job") and not is_guarded(statement))
    is_of_messages = statement.has("noun:message", "noun:trailer", "noun:pr", "act:commit")
    is_kept = says(statement.main, "held") and statement.mood == "order"
    is_general = says(statement.main, "every") or (statement.mood == "require" and not statement.has("sign:needs"))
    is_general = is_general and not (statement.leans_on or statement.part("rejected"))
    is_for_some = statement.is_lead_in or statement.under("for") or statement.has("verb:write", "verb:create")
    is_for_some = is_for_some or (statement.joiner == ":" and strange(label_of(statement), "held", "setting"))
    is_held = is_guarded(statement) or ((is_kept or (is_general and len(statement.unknown()) < 2)) and not is_for_some)
    for token in statement.main:
        if token.quoted and (setting := _SETTING.fullmatch(token.text)) and not ports.port_of(token):
            key, value = filter(None, setting.groups())
            if key in _VARIABLES and is_firm(statement):
                yield PinnedValue(subject=_VARIABLES[key], value=value)
            elif is_held and not (is_of_commands or is_of_messages):
                yield PinnedValue(subject=key, value=value)


def _tagged(statement: Statement) -> Iterator[Check]:
    """An image or a model with a tag that is no number: `debian:bookworm-slim`."""
    nearby = [*label_of(statement), *statement.main]
    if any(re.search(r"(?i)image|model|ollama", t.text) for t in nearby if not t.quoted) and is_firm(statement):
        for token in statement.things("code", "name"):
            if (tagged := re.fullmatch(r"([a-z][\w/.-]*):([\w.-]+)", token.text)) and token.prep != "example":
                yield PinnedValue(subject=tagged[1], value=tagged[2])


def _guarded(statement: Statement) -> Iterator[Check]:
    """ "The bundle identifier is `com.acme.shop`. Never change it." """
    if not statement.has("noun:copula", "verb:place", "verb:pin") or statement.joiner == "→":
        return
    is_kept = says(statement.main, "held") and (statement.has("verb:place") or statement.demands)
    is_kept = is_kept or (says(statement.main, "setting") and any(o.bans for o in statement.beside if o.joiner == ";"))
    tokens = [*label_of(statement), *statement.main]
    values = [at for at, t in enumerate(tokens) if _is_value(t) and (t.quoted or t.shape == "number")]
    if (
        not values
        or len(statement.unknown()) > 3
        or not (is_guarded(statement) or is_kept or statement.has("noun:fixed", "verb:pin"))
        or statement.has("noun:length")
    ):
        return
    values = [at for at in values if tokens[at].shape != "path" and tokens[at].prep != "example"]
    at = next((at for at in values if at and (tokens[at].shape == "number" or at == values[-1])), 0)
    value, named = tokens[at], list(tokens[:at])
    while named and (_leads_to_value(named[-1]) or named[-1].is_mark) and not is_term(named[-1], "setting"):
        named.pop()
    is_linked = len(named) < at or bool(label_of(statement))
    if not (named and is_linked) or value.shape in ("path", "text") or ports.port_of(value):
        return
    keys = [t for other in statement.beside if other.bans for t in other.things("name") if t.text != value.text]
    if named[-1].quoted and _KEY.fullmatch(named[-1].text):
        yield PinnedValue(subject=named[-1].text, value=value.text)
    elif is_term(named[-1], "setting") or named[-1].has("noun:value"):
        words = [token.text.lower() for token in named[-2:] if token.text.lower() not in ("the", "our")]
        yield PinnedValue(subject=keys[0].text if keys else "_".join(words).replace(" ", "_"), value=value.text)


def _forbidden(statement: Statement) -> Iterator[Check]:
    if not any(token.shape for token in statement.main):
        return
    nearby = [*statement.main, *(token for other in statement.beside[:3] for token in other.main)]
    is_of_values = any(t.has("noun:value") and not t.text.lower().startswith("model") for t in nearby)
    is_of_values = is_of_values or statement.has("verb:connect", "verb:target")
    is_misnaming = statement.is_contrast and statement.has("noun:copula") and says(nearby, "naming", "setting")
    instead = next((t.text for t in statement.recommended if t.shape in ("name", "address", "code", "text")), "")
    is_of_tests = statement.has("files:tests")
    paths = ("@tests",) if is_of_tests else scope_of(statement).paths or ("@code",) * statement.has("verb:hardcode")
    commands = ("@tests",) if is_of_tests else tuple(commands_in(statement.main))
    for token in statement.main if not statement.unknown("in", "for") else ():
        is_address = token.shape == "address" or re.fullmatch(r"\d+(?:\.\d+){3}", token.text)
        is_stored = _STORED_NAME.fullmatch(token.text) and (not token.text.isalpha() or statement.has(*_OF_STORES))
        is_stored = is_stored and not re.match(r"(?:self|this|req|res|ctx|process|os|test)\.", token.text)
        is_name = (is_misnaming or (is_of_values and bool(is_stored))) and token.text not in DEFAULT_BRANCHES
        is_name = (
            is_name and token.quoted and (token.shape in ("name", "code") or (is_misnaming and token.text[0] == "/"))
        )
        is_replaced = statement.has("verb:replace", "verb:edit") and not token.prep
        is_sql = token.shape and _SQL.match(token.text) and statement.has("verb:run")
        is_value = is_sql or ((is_address or is_name or _subject_of(token.text)) and not is_replaced)
        if is_value and token.text != instead and not _is_ruled_out_already(token, statement):
            keeps_scheme = token.shape != "address" or instead.endswith(token.text.partition("://")[2] or "\0")
            value = token.text if keeps_scheme else re.sub(r"^\w+://|/$", "", token.text)
            clients = _CLIENTS * bool(is_sql and not commands and says(statement.main, "by_hand"))
            yield ForbiddenValue(value=value, instead=instead, paths=paths, commands=commands or clients)


def _is_ruled_out_already(token: Token, statement: Statement) -> bool:
    is_pinnable = _subject_of(token.text) or ports.port_of(token)
    return bool(is_pinnable) and any(
        not other.bans and any([*pinned(other), *ports.pinned(other)]) for other in statement.beside
    )
