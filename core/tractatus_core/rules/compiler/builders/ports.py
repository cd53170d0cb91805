"""Pinned and banned ports."""

import re
from collections.abc import Iterator, Sequence

from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.pinned import SERVICES, ForbiddenValue, PinnedPort
from tractatus_core.rules.compiler.builders.command_text import commands_in, program_of
from tractatus_core.rules.compiler.builders.firmness import is_firm, may_pin
from tractatus_core.rules.compiler.scope import is_conditional
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, meanings

_PORT = re.compile(r"(?:\S*:|(?:\w*PORT|--port)[= ])?(\d{4,5})(?:/\S*)?")
_OWN_SERVER = "dev server"


def port_numbers(tokens: Sequence[Token]) -> list[int]:
    found = (_PORT.fullmatch(token.text) for token in tokens if token.shape and token.shape != "command")
    return list(dict.fromkeys(int(match[1]) for match in found if match and 1024 <= int(match[1]) <= 65_535))


def pinned(statement: Statement) -> Iterator[Check]:
    ports = port_numbers(statement.main) if may_pin(statement) else []
    if len(ports) != 1:
        yield from _each_with_its_port(statement) if ports else ()
        return
    label = [token for frame in statement.frames[-2:] for token in frame.main] if statement.joiner in ":→" else []
    earlier = [t for other in statement.beside[:2] if other.mood == "none" for t in other.main]
    earlier = earlier if statement.joiner != "." or statement.has("noun:pronoun") else []
    others = [token for other in statement.beside if other.bans or other.has("noun:history") for token in other.main]
    wrong = tuple(port for port in port_numbers([*statement.part("rejected"), *others]) if port != ports[0])
    is_port = wrong or _says_port(statement, [*statement.surroundings, *earlier])
    if service := _known_service([statement.main, label, earlier]):
        is_unusual = ports[0] not in SERVICES[service]["ports"] and service != _OWN_SERVER
        is_plain = is_unusual and not statement.has("noun:runtime", "files:tests")
        if (is_port or statement.things("number", preps=("on", "in", "to"))) and (is_plain or is_firm(statement)):
            yield PinnedPort(service=service, port=ports[0], instead_of=wrong)
    elif is_port and is_firm(statement):
        name = _own_name(statement, [*statement.main, *earlier, *reversed(label)], wrong)
        yield PinnedPort(service=name, port=ports[0], instead_of=wrong)


def banned(statement: Statement) -> Iterator[Check]:
    """A port that is banned beside a pinned one is that pin's business."""
    nearby = [token for other in statement.beside[:3] for token in other.main]
    is_of_use = not is_conditional(statement) and not statement.has("verb:edit", "verb:hardcode")
    if is_of_use and _says_port(statement, nearby) and not any(any(pinned(o)) for o in statement.beside if not o.bans):
        yield from (ForbiddenValue(value=str(port)) for port in port_numbers(statement.main))


def _says_port(statement: Statement, nearby: Sequence[Token]) -> bool:
    is_in_address = any(":" in token.text for token in statement.things("number", "address", "code"))
    return is_in_address or any_has([*statement.main, *nearby], "noun:port")


def _known_service(choices: Sequence[Sequence[Token]]) -> str:
    schemes = {token.text.lower().partition(":")[0] for token in choices[0] if token.shape}
    quoted = [name for name, entry in SERVICES.items() if schemes & set(entry["names"])]
    return next(iter([*(name for tokens in choices for name in meanings(tokens, "service")), *quoted]), "")


def _own_name(statement: Statement, tokens: Sequence[Token], wrong: Sequence[int]) -> str:
    """What to call a service that the vocabulary lacks."""
    programs = [program_of(text) for text in commands_in(statement.main) if "port" in text or "-p" in text]
    defaults = [port for port in wrong[:1] if port not in SERVICES[_OWN_SERVER]["ports"]]
    usual = [name for name, entry in SERVICES.items() if entry["ports"] == defaults]
    words = [
        t.text.lower()
        for t in tokens
        if t.prep in ("", "for") and (t.is_unknown or t.shape == "name" or t.has("sign:server"))
    ]
    name = next(iter([*programs, *usual, *words]), _OWN_SERVER)
    return _OWN_SERVER if name in ("server", "app") else name


def _each_with_its_port(statement: Statement) -> Iterator[Check]:
    """ "Postgres is on 5433 and Redis on 6380"."""
    service = ""
    for token in statement.main:
        service = next(iter(token.meanings("service")), service)
        if service and (ports := port_numbers([token])):
            if ports[0] not in SERVICES[service]["ports"] and service != _OWN_SERVER:
                yield PinnedPort(service=service, port=ports[0])
            service = ""
