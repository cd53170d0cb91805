"""Pinned ports, versions, regions, models and names."""

import re
from collections.abc import Iterator, Sequence

from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.pinned import SERVICES, SUBJECTS, ForbiddenValue, PinnedPort, PinnedValue
from tractatus_core.rules.compiler.builders.commands import commands_in
from tractatus_core.rules.compiler.scope import is_conditional, scope_of
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, meanings

_PORT = re.compile(r"(?:\S*:|(?:\w*PORT|--port)[= ])?(\d{4,5})(?:/\S*)?")
_VERSION = re.compile(r"v?\d+(?:\.(?:\d+|x))*")
_TAGGED = re.compile(r"(@?[a-z][\w/.-]*)(?::|@|==)v?(\d+(?:\.\d+)*)(?:-[\w.-]+)?")
_SETTING = re.compile(r"([A-Za-z_][\w.]*) ?[=:] ?[\"']?([\w./-]+)[\"']?")


def pinned(statement: Statement) -> Iterator[Check]:
    if (
        (statement.mood == "allow" and not statement.has("cue:only"))
        or statement.is_sample
        or len(statement.unknown()) > 4
        or statement.has("noun:history", "cue:forbid", "mark:hedge", "cue:prefer")
        or statement.part("if", "unless")
        or any(t.prep == "example" and t.text.startswith(("e.g", "such")) for t in statement.main)
    ):
        return
    yield from _ports(statement)
    if not statement.has("noun:range") and not any(t.text.lower().startswith("support") for t in statement.main):
        yield from _shaped(statement)
        versions = list(_versions(statement)) if _is_firm(statement) else []
        yield from versions or _named(statement)


def banned(statement: Statement) -> Iterator[Check]:
    if is_conditional(statement):
        return
    nearby = [*statement.main, *(token for other in statement.beside[:3] for token in other.main)]
    has_pin = any(not other.bans and any(pinned(other)) for other in statement.beside)
    ports = port_numbers(statement.main)
    if (
        ports
        and not has_pin
        and (any_has(nearby, "noun:port") or any(":" in t.text for t in statement.main if t.shape))
        and not statement.has("verb:edit", "verb:hardcode")
    ):
        yield from (ForbiddenValue(value=str(port)) for port in ports)
    yield from _pinned_by_exception(statement)
    if statement.has("verb:edit", "verb:delete", "verb:import") and not statement.things("name", "code", preps=("to",)):
        return
    is_of_values = any_has(nearby, "noun:value") or statement.has("verb:connect", "verb:target")
    scope = scope_of(statement)
    is_of_tests = any(token.has("files:tests") for token in statement.main)
    hosts = commands_in(statement.main)
    instead = next((t.text for t in statement.recommended if t.shape in ("name", "address", "code", "text")), "")
    for token in statement.things("address", "name", "code", "text", "path"):
        is_value = (
            token.shape == "address"
            or _subject_of(token.text)
            or (
                is_of_values
                and re.fullmatch(r"[a-z][a-z0-9]*(?:[-_.][a-z0-9]+)*", token.text)
                and token.shape not in ("path", "text")
                and token.quoted
            )
        )
        is_value = is_value and not (statement.has("verb:replace", "verb:edit") and not token.prep)
        is_sql = re.match(r"(?:DROP|TRUNCATE|DELETE FROM|FLUSH|ALTER)", token.text) and statement.has("verb:run")
        if (
            (is_value or is_sql)
            and not (has_pin and _subject_of(token.text))
            and not statement.unknown("in", "for")
            and not (token.text == instead or (_PORT.fullmatch(token.text) and has_pin))
        ):
            value = (
                re.sub(r"^\w+://|/$", "", token.text)
                if token.shape == "address" and not instead.endswith(token.text.partition("://")[2] or "\0")
                else token.text
            )
            is_in_code = statement.has("verb:hardcode")
            paths = ("@tests",) if is_of_tests else scope.paths or ("@code",) * is_in_code
            yield ForbiddenValue(
                value=value, instead=instead, paths=paths, commands=("@tests",) if is_of_tests else tuple(hosts)
            )


def _is_firm(statement: Statement) -> bool:
    others = [
        *statement.beside,
        *(
            frame
            for frame in statement.frames[-2:]
            if not frame.bans and frame.has("noun:port", "noun:version", "noun:fixed", "noun:pronoun", "noun:value")
        ),
    ]
    is_told = (
        any_has(statement.main, "cue", "verb:use", "verb:connect", "verb:run", "verb:place") and not statement.is_sample
    )
    return (
        (statement.demands and is_told)
        or statement.has("noun:fixed", "verb:pin", "verb:target")
        or any(t.text.lower() == "built" for t in statement.main)
        or (statement.has("noun:agent") and not any(t.text.lower().startswith("support") for t in statement.main))
        or bool(statement.part("rejected"))
        or any(
            other.has("cue:forbid")
            or other.bans
            or (other.mood == "require" and other.has("verb:place"))
            or other.has("cue:only", "noun:fixed", "verb:pin")
            or (other.mood == "require" and (other in statement.frames or other.has("noun:pronoun")))
            for other in others
        )
    )


def port_numbers(tokens: Sequence[Token]) -> list[int]:
    found = (_PORT.fullmatch(token.text) for token in tokens if token.shape and token.shape != "command")
    return list(dict.fromkeys(int(match[1]) for match in found if match and 1024 <= int(match[1]) <= 65_535))


def _ports(statement: Statement) -> Iterator[Check]:
    label = [token for frame in statement.frames[-2:] for token in frame.main] if statement.joiner in (":", "→") else []
    earlier = (
        [token for other in statement.beside[:2] if other.mood == "none" for token in other.main]
        if statement.joiner != "."
        else []
    )
    ports = port_numbers(statement.main)
    if len(ports) > 1:
        yield from _each_with_its_port(statement)
    if len(ports) != 1:
        return
    named = next((tokens for tokens in (statement.main, label, earlier) if any_has(tokens, "service")), [])
    services = (
        meanings(named, "service")[:1]
        or [
            name
            for name, entry in SERVICES.items()
            for t in statement.main
            if t.text.lower().startswith(tuple(f"{n}:" for n in entry["names"]))
            or (t.quoted and t.text in entry["names"])
        ][:1]
    )
    wrong = port_numbers(
        [
            *statement.part("rejected"),
            *(t for other in statement.beside if other.bans or other.has("noun:history") for t in other.main),
        ]
    )
    says_port = any_has([*statement.main, *statement.surroundings, *earlier], "noun:port") or any(
        ":" in t.text for t in statement.things("number", "address", "code")
    )
    if not (says_port or wrong or any(t.shape == "number" and t.prep in ("on", "in", "to") for t in statement.main)):
        return
    is_firm = _is_firm(statement)
    if services and (is_firm or (services != ["dev server"] and not statement.has("noun:runtime", "files:tests"))):
        if is_firm or ports[0] not in SERVICES[services[0]]["ports"]:
            yield PinnedPort(service=services[0], port=ports[0], instead_of=tuple(p for p in wrong if p != ports[0]))
    elif is_firm and (says_port or wrong) and not services:
        words = [
            t
            for t in (*statement.main, *earlier, *reversed(label))
            if (t.is_unknown or t.shape == "name" or t.text.lower() in ("api", "server", "app"))
            and t.prep in ("", "for")
        ]
        usual = [
            name
            for name, entry in SERVICES.items()
            if entry["ports"] == wrong[:1] and entry["ports"][0] not in SERVICES["dev server"]["ports"]
        ]
        name = next(iter([*usual, *(word.text.lower() for word in words)]), "dev server")
        name = next(
            (command.split()[0] for command in commands_in(statement.main) if "port" in command or "-p" in command),
            name,
        )
        yield PinnedPort(
            service="dev server" if name in ("server", "app") else name,
            port=ports[0],
            instead_of=tuple(p for p in wrong if p != ports[0]),
        )


def _each_with_its_port(statement: Statement) -> Iterator[Check]:
    """ "Postgres is on 5433 and Redis on 6380"."""
    service = ""
    for token in statement.main:
        service = next(iter(token.meanings("service")), service)
        if service and (ports := port_numbers([token])):
            if ports[0] not in SERVICES[service]["ports"] and service != "dev server":
                yield PinnedPort(service=service, port=ports[0])
            service = ""


def _subject_of(text: str) -> str:
    return next((name for name, entry in SUBJECTS.items() if re.fullmatch(entry.get("shape", "(?!)"), text)), "")


def _shaped(statement: Statement) -> Iterator[Check]:
    """Regions and models, which are known by their look."""
    found = [(subject, token.text) for token in statement.main if (subject := _subject_of(token.text))]
    if found and (
        _is_firm(statement)
        or statement.has("noun:whole")
        or (statement.has("noun:copula", "noun:value") and "region" in found[0][0])
    ):
        yield PinnedValue(subject=found[0][0], value=found[0][1], also=tuple(value for _, value in found[1:]))


def _versions(statement: Statement) -> Iterator[Check]:
    subject, paths = "", scope_of(statement).paths if statement.things("path", preps=("in",)) else ()
    paths = tuple(path for path in paths if path.endswith("/"))
    label = statement.frames[-1].main if statement.frames and statement.joiner == ":" else []
    is_pinning = (
        statement.has("noun:fixed", "verb:pin", "noun:version")
        or any(t.text.lower() in ("stay", "stays", "keep") for t in statement.main)
        or any(o.bans for o in statement.beside)
    )
    for token in (*label, *statement.main):
        if (tagged := _TAGGED.fullmatch(token.text)) and not _PORT.fullmatch(token.text):
            yield PinnedValue(subject={"golang": "go"}.get(tagged[1], tagged[1]), value=tagged[2], paths=paths)
        elif (
            token.quoted
            and (setting := _SETTING.fullmatch(token.text))
            and statement.mood == "require"
            and not commands_in(statement.main)
            and not statement.has("job", "verb:run", "verb:begin", "noun:message", "noun:trailer")
            and not statement.unknown()
        ):
            yield PinnedValue(subject=setting[1], value=setting[2], paths=paths)
        elif (
            _VERSION.fullmatch(token.text)
            and subject
            and not _PORT.fullmatch(token.text)
            and not _is_amount(token, statement)
        ):
            yield PinnedValue(subject=subject, value=token.text.removeprefix("v"), paths=paths)
            subject = ""
        elif (
            token.has("subject") and not SUBJECTS[token.meanings("subject")[0]].get("named")
        ) or token.text in SUBJECTS:
            subject = next(iter(token.meanings("subject")), token.text)
        elif (
            is_pinning
            and not subject
            and (
                token.shape in ("name", "command")
                or token.has("service")
                or (
                    token.is_unknown
                    and token not in label
                    and token.text[0].isupper()
                    and not statement.has("noun:limit")
                )
            )
            and " " not in token.text
        ):
            subject = token.text if token.quoted else token.text.lower().removesuffix(".js")


def _is_amount(number: Token, statement: Statement) -> bool:
    after = statement.main[statement.main.index(number) + 1 :] if number in statement.main else []
    return any(
        t.text == "%"
        or t.text == "+"
        or t.has("noun:length")
        or (t.is_unknown and t.text.islower() and not t.prep and t.text.endswith("s"))
        for t in after[:1]
    )


def _named(statement: Statement) -> Iterator[Check]:
    """ "The bucket is `acme-assets`. Never change it." """
    values = [
        t
        for t in statement.things("name", "code", "address", "number")
        if t.quoted and t.prep != "example" and re.fullmatch(r"[\w./:-]+", t.text)
    ]
    guards = [
        o
        for o in statement.beside
        if o.bans
        and (
            o.has("verb:edit", "verb:move", "verb:touch")
            or any(t.text.lower() in ("other", "another", "else") for t in o.main)
        )
    ]
    is_held = (
        guards
        or statement.has("noun:fixed", "verb:pin")
        or any(t.text.lower() in ("stay", "stays", "remain", "remains") for t in statement.main)
        or any(o.has("noun:fixed") for o in statement.beside)
    )
    yield from _sole_value(statement)
    if len(statement.unknown()) > 1 + statement.has("verb:target"):
        return
    if len(values) == 1 and (numbers := [t for t in statement.things("number") if not t.quoted]):
        values += numbers[:1]
    if (
        not (values and is_held and statement.has("noun:copula", "verb:target", "verb:pin", "verb:place"))
        or _subject_of(values[-1].text)
        or len(values) > 2
    ):
        return
    keys = [
        t.text
        for t in (*values[:-1], *(t for guard in guards for t in guard.things("name", "code")))
        if t.text != values[-1].text
    ]
    nouns = [token.text.lower() for token in statement.main if token.has("noun:value")]
    if (keys or nouns) and not statement.has("subject") and not port_numbers(values):
        yield PinnedValue(subject=keys[0] if keys else f"the {nouns[-1]}", value=values[-1].text)


def _sole_value(statement: Statement) -> Iterator[Check]:
    """ "The only kube context is `kind-shop`": a setting whose options are known."""
    label = [token for frame in statement.frames[-1:] for token in frame.main]
    subjects = [name for name in meanings([*statement.main, *label], "subject") if SUBJECTS[name].get("named")]
    values = [
        token.text
        for token in statement.main
        if token.quoted and token.shape in ("name", "code", "text", "address", "path")
    ]
    if len(subjects) == len(values) == 1 and _is_firm(statement):
        yield PinnedValue(subject=subjects[0], value=values[0])


def _pinned_by_exception(statement: Statement) -> Iterator[Check]:
    """ "Never use any region other than X"."""
    for token in statement.part("except"):
        if subject := _subject_of(token.text):
            yield PinnedValue(subject=subject, value=token.text)
