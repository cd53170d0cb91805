"""Pinned and banned versions, regions, models, settings and names."""

import re
from collections.abc import Iterator

from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.pinned import SUBJECTS, ForbiddenValue, PinnedValue
from tractatus_core.rules.compiler.builders.command_text import commands_in
from tractatus_core.rules.compiler.builders.firmness import is_firm, may_pin
from tractatus_core.rules.compiler.builders.ports import port_numbers
from tractatus_core.rules.compiler.scope import is_conditional, scope_of
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, meanings

_VERSION = re.compile(r"v?\d{1,3}(?:\.(?:\d+|x))*")
_TAGGED = re.compile(r"(@?[a-z][\w/.-]*)(?::|@|==)v?(\d{1,3}(?:\.\d+)*)(?:-[\w.-]+)?")
_SETTING = re.compile(r"([A-Za-z_][\w.]*) ?[=:] ?[\"']?([\w./-]+)[\"']?")
_PLAIN_NAME = re.compile(r"[a-z][a-z0-9]*(?:[-_.][a-z0-9]+)*")
_SQL = re.compile(r"DROP|TRUNCATE|DELETE FROM|FLUSH|ALTER")


def pinned(statement: Statement) -> Iterator[Check]:
    if may_pin(statement) and not statement.has("noun:range"):
        versions = list(_versions(statement)) if is_firm(statement) else []
        yield from _shaped(statement) or versions or _sole(statement) or _held(statement)


def banned(statement: Statement) -> Iterator[Check]:
    for token in statement.part("except"):  # "never use any region but X"
        yield from [PinnedValue(subject=subject, value=token.text)] if (subject := _subject_of(token.text)) else ()
    is_changing = statement.has("verb:edit", "verb:delete", "verb:import", "verb:replace")
    if is_conditional(statement) or statement.unknown("in", "for"):
        return
    instead = next((t.text for t in statement.recommended if t.shape in ("name", "address", "code", "text")), "")
    is_of_tests = statement.has("files:tests")
    paths = ("@tests",) if is_of_tests else scope_of(statement).paths or ("@code",) * statement.has("verb:hardcode")
    commands = ("@tests",) if is_of_tests else tuple(commands_in(statement.main))
    for token in statement.things("address", "name", "code", "text"):
        if _is_value(token, statement) and token.text != instead and (not is_changing or token.prep in ("to", "with")):
            address = token.text.partition("://")[2].rstrip("/")
            value = address if address and not instead.endswith(address) else token.text
            yield ForbiddenValue(value=value, instead=instead, paths=paths, commands=commands)


def _is_value(token: Token, statement: Statement) -> bool:
    if _subject_of(token.text) or port_numbers([token]):  # beside a pin, the pin covers it
        return not any(
            is_firm(other) and (_shaped(other) or port_numbers(other.main))
            for other in statement.beside
            if not other.bans
        )
    nearby = [*statement.main, *(near for other in statement.beside[:3] for near in other.main)]
    is_of_values = any_has(nearby, "noun:value") or statement.has("verb:connect", "verb:target")
    is_name = is_of_values and token.quoted and token.shape != "text" and _PLAIN_NAME.fullmatch(token.text)
    return bool(token.shape == "address" or is_name or (_SQL.match(token.text) and statement.has("verb:run")))


def _subject_of(text: str) -> str:
    return next((name for name, entry in SUBJECTS.items() if re.fullmatch(entry.get("shape", "(?!)"), text)), "")


def _shaped(statement: Statement) -> list[Check]:
    """Regions and models, which are known by their look."""
    values = [token.text for token in statement.main if _subject_of(token.text)]
    subject = _subject_of(values[0]) if values else ""
    is_stated = statement.has("noun:whole") or (statement.has("noun:copula", "noun:value") and "region" in subject)
    is_pinned = values and (is_stated or is_firm(statement))
    return [PinnedValue(subject=subject, value=values[0], also=tuple(values[1:]))] if is_pinned else []


def _versions(statement: Statement) -> Iterator[Check]:
    paths = scope_of(statement).paths if statement.things("path", preps=("in",)) else ()
    paths = tuple(path for path in paths if path.endswith("/"))
    label = statement.frames[-1].main if statement.frames and statement.joiner == ":" else []
    is_of_settings = statement.mood == "require" and not (commands_in(statement.main) or statement.unknown())
    is_of_settings = is_of_settings and not statement.has(
        "job", "verb:run", "verb:begin", "noun:message", "noun:trailer"
    )
    subject = ""
    for token in (*label, *statement.main):
        if tagged := _TAGGED.fullmatch(token.text):
            yield PinnedValue(subject={"golang": "go"}.get(tagged[1], tagged[1]), value=tagged[2], paths=paths)
        elif is_of_settings and token.quoted and (setting := _SETTING.fullmatch(token.text)):
            yield PinnedValue(subject=setting[1], value=setting[2], paths=paths)
        elif subject and _VERSION.fullmatch(token.text) and not _is_amount(token, statement):
            yield PinnedValue(subject=subject, value=token.text.removeprefix("v"), paths=paths)
            subject = ""
        elif known := [name for name in (*token.meanings("subject"), token.text) if _has_versions(name)]:
            subject = known[0]
        elif not subject and _may_be_a_package(token, statement):
            subject = token.text if token.quoted else token.text.lower().removesuffix(".js")


def _has_versions(name: str) -> bool:
    return name in SUBJECTS and not SUBJECTS[name].get("named")


def _may_be_a_package(token: Token, statement: Statement) -> bool:
    is_pinning = statement.has("noun:fixed", "verb:pin", "noun:version", "sign:stays") or any(
        o.bans for o in statement.beside
    )
    is_proper = (
        token.is_unknown and token.text[0].isupper() and token in statement.main and not statement.has("noun:limit")
    )
    return (
        is_pinning
        and " " not in token.text
        and (token.shape in ("name", "command") or token.has("service") or is_proper)
    )


def _is_amount(number: Token, statement: Statement) -> bool:
    def is_unit(token: Token) -> bool:
        return token.is_unknown and not token.prep and token.text.islower() and token.text.endswith("s")

    return any(t.text in "%+" or t.has("noun:length") or is_unit(t) for t in statement.after(number)[:1])


def _sole(statement: Statement) -> list[Check]:
    """ "The only kube context is `kind-shop`": a setting whose options are known."""
    label = [token for frame in statement.frames[-1:] for token in frame.main]
    subjects = [name for name in meanings([*statement.main, *label], "subject") if not _has_versions(name)]
    values = [token.text for token in statement.things("name", "code", "text", "address", "path") if token.quoted]
    is_pinned = len(subjects) == len(values) == 1 and is_firm(statement)
    return [PinnedValue(subject=subjects[0], value=values[0])] if is_pinned else []


def _held(statement: Statement) -> list[Check]:
    """ "The queue is `orders-v2`. Never change it." """
    quoted = [t for t in statement.things("name", "code", "address", "number") if t.quoted and t.prep != "example"]
    values = [token.text for token in quoted if re.fullmatch(r"[\w./:-]+", token.text)]
    values += [token.text for token in statement.things("number") if not token.quoted and len(values) == 1][:1]
    guards = [o for o in statement.beside if o.bans and o.has("verb:edit", "verb:move", "verb:touch", "sign:other")]
    is_held = (
        guards
        or statement.has("noun:fixed", "verb:pin", "sign:stays")
        or any(o.has("noun:fixed") for o in statement.beside)
    )
    is_stated = statement.has("noun:copula", "verb:target", "verb:pin", "verb:place") and not statement.has("subject")
    is_plain = 1 <= len(values) <= 2 and len(statement.unknown()) <= 1 + statement.has("verb:target")
    if not (is_held and is_stated and is_plain) or port_numbers(quoted):
        return []
    keys = [*values[:-1], *(t.text for guard in guards for t in guard.things("name", "code") if t.text != values[-1])]
    keys += [f"the {token.text.lower()}" for token in reversed(statement.main) if token.has("noun:value")]
    return [PinnedValue(subject=key, value=values[-1]) for key in keys[:1]]
