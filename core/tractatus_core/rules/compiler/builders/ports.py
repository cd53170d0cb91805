"""Pinned and forbidden ports."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.pinned import SERVICES, ForbiddenValue, PinnedPort
from tractatus_core.rules.compiler.builders.firmness import as_pin, can_pin, is_exclusive, is_firm, label_of
from tractatus_core.rules.compiler.builders.terms import is_term, says
from tractatus_core.rules.compiler.scope import is_conditional
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has

_PORT = re.compile(r"(?:\S*:|(?:.*\s)?(?:\w*PORT|--port|-[pP])[= ])?(\d{4,5})(?:/\S*)?")
_DEV_SERVER = "dev server"
_DATABASE = "database"
_ROLES = {"backend": "api", **dict.fromkeys(("server", "app", "frontend", "site", "web"), _DEV_SERVER)}


def port_of(token: Token) -> int:
    found = _PORT.fullmatch(token.text) if token.shape else None
    return int(found[1]) if found and 1024 <= int(found[1]) <= 65_535 else 0


def port_numbers(tokens: Sequence[Token]) -> list[int]:
    return list(dict.fromkeys(filter(None, map(port_of, tokens))))


def pinned(statement: Statement) -> Iterator[Check]:
    ports = port_numbers(statement.main)
    if (
        not ports
        or not can_pin(statement)
        or (_is_disowning(statement) and any(port_numbers(other.main) for other in statement.beside))
    ):
        return
    wrong = tuple(port for port in _wrong_ports(statement) if port not in ports)
    if not (wrong or _speaks_of_ports(statement)):
        return
    if not _service(statement.main) and any(
        o.has("service") and ports == port_numbers(o.main) for o in statement.beside
    ):
        return  # it only repeats the port
    if statement.says("alternative", "alternate", "another", "different") and not wrong:
        return
    is_pointer = statement.things("address") and statement.mood == "order" and not statement.says("use")
    firm = (is_firm(statement) and not is_pointer) or bool(wrong)
    for words, port in _each_with_its_words(statement):
        service = _service(words)
        if service and service != _DEV_SERVER:
            is_incidental = port in SERVICES[service]["ports"] or statement.has("noun:runtime", "files:tests")
            if firm or not is_incidental:
                yield PinnedPort(service=service, port=port, instead_of=wrong)
        elif firm and (service or wrong or _is_of_a_server(statement, words)):
            yield PinnedPort(service=service or _own_name(words, wrong), port=port, instead_of=wrong)


def banned(statement: Statement) -> Iterator[Check]:
    if not is_conditional(statement) and _says_port(statement):
        yield from pinned(as_pin(statement))
    if (
        is_conditional(statement)
        or statement.has("verb:edit", "verb:touch", "verb:hardcode")
        or not _says_port(statement)
    ):
        return
    if any(port_numbers(other.main) and any(pinned(other)) for other in statement.beside if not other.bans):
        return
    yield from (ForbiddenValue(value=str(port)) for port in port_numbers(statement.main))
    low = [token.text for token in statement.things("number") if token.text in ("80", "443")]
    yield from (ForbiddenValue(value=port, is_port=True) for port in low)


def _is_of_a_server(statement: Statement, words: Sequence[Token]) -> bool:
    """One that the vocabulary lacks. An entry in a list of things and their ports only describes it."""
    is_entry = statement.joiner in ":(" and statement.mood in ("none", "order") and not is_exclusive(statement)
    is_entry = is_entry and not any(frame.mood == "require" or frame.has("noun:fixed") for frame in statement.frames)
    return (_says_port(statement) or any_has(words, "verb:connect")) and not is_entry


def _is_disowning(statement: Statement) -> bool:
    """As in "the stock 3306 belongs to something else"."""
    is_defined = bool(port_numbers(statement.main[:1])) and any_has(statement.main[1:2], "noun:copula")
    return (is_defined or says(statement.main, "disowning")) and not (statement.demands or statement.has("service"))


def _wrong_ports(statement: Statement) -> list[int]:
    others = [o for o in statement.beside if o.bans or o.has("noun:history", "cue:forbid") or _is_disowning(o)]
    return port_numbers([*statement.part("rejected", "reason"), *(token for other in others for token in other.main)])


def _says_port(statement: Statement) -> bool:
    nearby = [*statement.main, *statement.surroundings, *(t for other in statement.beside[:3] for t in other.main)]
    return any_has(nearby, "noun:port") or any(port_of(token) and not token.text.isdigit() for token in statement.main)


def _speaks_of_ports(statement: Statement) -> bool:
    is_placed = any(port_of(token) and token.prep in ("on", "in", "to") for token in statement.main)
    return _says_port(statement) or is_placed or any_has(label_of(statement), "service", "verb:connect")


def _each_with_its_words(statement: Statement) -> Iterator[tuple[list[Token], int]]:
    """ "Postgres is on 5433 and Redis on 6380". A lone port may be named anywhere nearby."""
    places = [at for at, token in enumerate(statement.main) if port_of(token)]
    if len(port_numbers(statement.main)) == 1:
        earlier = [t for o in statement.beside[:2] if o.mood == "none" and not port_numbers(o.main) for t in o.main]
        heading = statement.frames[-1].main if statement.frames and len(statement.frames[-1].main) < 4 else []
        words = [*statement.main, *label_of(statement), *earlier * (statement.joiner != ".")]
        is_named = any(token.is_unknown or is_term(token, "role") for token in words)
        yield [*words, *(t for t in heading if t.has("service") and not is_named)], port_of(statement.main[places[0]])
        return
    for start, end in zip([-1, *places], places, strict=False):
        words = statement.main[start + 1 : end + 1]
        if _service(words) or says(words, "role"):
            yield words, port_of(words[-1])


def _service(words: Sequence[Token]) -> str:
    for token in words:
        names = set(re.split(r"[\s:_]", token.text.lower())) if token.shape else set()
        found = token.meanings("service") or [name for name, entry in SERVICES.items() if names & set(entry["names"])]
        if found:
            return found[0]
    subject = takewhile(lambda token: not port_of(token), words)
    return _DATABASE * any(token.text.lower() in (_DATABASE, "db", "database_url", "db_port") for token in subject)


def _own_name(words: Sequence[Token], wrong: Sequence[int]) -> str:
    """Of a service that the vocabulary lacks."""
    by_default = (name for name, entry in SERVICES.items() if wrong and entry["ports"] == [wrong[0]])
    if (usual := next(by_default, "")) and wrong[0] not in SERVICES[_DEV_SERVER]["ports"]:
        return usual
    names = [
        token.text.lower()
        for token in words
        if (token.is_unknown or token.shape == "name" or is_term(token, "role"))
        and not is_term(token, "qualifier", "held")
        and not token.text.endswith(("ed", "ly"))
    ]
    name = next(iter(names), _DEV_SERVER)
    return _ROLES.get(name, name)
