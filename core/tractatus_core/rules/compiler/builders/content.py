"""Code, imports and constructs that may not be written."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from tractatus_core.rules.checks.constructs import ENCLOSURES
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.compiler.builders import code_demands, dependencies, secrets
from tractatus_core.rules.compiler.builders.code_bans import Fields, bans_of, note_in
from tractatus_core.rules.compiler.builders.code_narrowing import is_narrowed
from tractatus_core.rules.compiler.builders.code_objects import objects_of
from tractatus_core.rules.compiler.builders.code_words import fitting, read_as_code
from tractatus_core.rules.compiler.scope import is_conditional, places_of, scope_of
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, meanings

_OPENS_BLOCK = re.compile(r"\w\(|^\.?[a-z]+[A-Z]\w*$|^__\w+__$")
# Verbs whose object is there already, so that banning the act does not ban the code.
_NOT_WRITING = {"edit", "delete", "move", "name", "replace", "connect", "target", "pin", "think", "fail"}
_OF_MESSAGES = ("noun:message", "noun:pr", "noun:pr_body", "noun:pr_title", "noun:subject", "noun:trailer")


def banned(statement: Statement) -> Iterator[Check]:
    yield from code_demands.limits(statement)
    statement, note = _without_remark(read_as_code(_with_its_list(statement)))
    statement, enclosure = _without_enclosure(statement)
    objects = objects_of(statement)
    if not objects or is_conditional(statement) or not _is_of_writing(statement) or is_narrowed(statement, objects):
        return
    fields: Fields = {**scope_of(statement, objects)._asdict(), "unless_noted": note, "inside": enclosure}
    fields["paths"] = fields["paths"] or _places_of_antecedent(statement, objects)
    if (statement.is_lead_in and statement.unknown()) or (_is_of_messages(statement) and not fields["paths"]):
        return
    if any_has(statement.under("in"), "noun:comment") and not statement.has("joiner"):
        fields["within"] = "comments"
    for token in objects:
        yield from bans_of(token, statement, fields)


def required(statement: Statement) -> Iterator[Check]:
    """The bans that follow from a statement which is not worded as one."""
    if any(token.is_unknown for token in statement.part("if", "unless", "except")):
        return
    yield from secrets.implied(statement)
    yield from dependencies.implied(statement)
    yield from code_demands.implied(statement)


def _without_remark(statement: Statement) -> tuple[Statement, str]:
    """ "... without a comment that says why"."""
    note = note_in(statement.part("without", "unless"))
    parts = {name: part for name, part in statement.parts.items() if not note or name not in ("without", "unless")}
    return replace(statement, parts=parts), note


def _without_enclosure(statement: Statement) -> tuple[Statement, str]:
    """ "... in a loop", "... inside `useEffect`"."""
    hosts = [token for token in statement.under("on") if token.quoted and re.match(r"<?[A-Z][a-z]+[A-Z]", token.text)]
    if len(hosts) == 1:  # "`null=True` on a `CharField`"
        return replace(statement, main=[token for token in statement.main if token.prep != "on"]), hosts[0].text
    inside = [token for token in statement.under("in") if not token.is_mark]
    if not inside or statement.says("wrap"):
        return statement, ""
    named = [name for name, entry in ENCLOSURES.items() if fitting(inside, entry["about"])]
    quoted = [token.text for token in inside if token.quoted and _OPENS_BLOCK.search(token.text)]
    found = named or quoted
    strange = [token for token in inside if token.is_unknown]
    if (
        len(found) != 1
        or len(strange) > len(named)
        or any(token.shape == "path" for token in inside)
        or len(inside) > 5
    ):
        return statement, ""
    rest = replace(statement, main=[token for token in statement.main if token not in inside])
    return (rest, found[0]) if objects_of(rest) else (statement, "")


def _places_of_antecedent(statement: Statement, objects: Sequence[Token]) -> tuple[str, ...]:
    """ "Sleeping in tests makes them flaky, so it is banned"."""
    for other in statement.beside:
        is_antecedent = other.mood == "none" and other.sentence in statement.leans_on
        if is_antecedent and not statement.part("except") and any(t.text == objects[0].text for t in other.main):
            return () if statement.has("sign:other", "sign:elsewhere") else places_of(other.under("in"))
    return ()


def _with_its_list(statement: Statement) -> Statement:
    """ "`a`, `b`: none of these may be used", and the same the other way round."""
    if statement.things("code", "name", "command") or statement.unknown() or statement.joiner == "(":
        return statement
    for other in statement.beside:
        is_list = other.things("code") and all(t.shape in ("code", "name") or t.has("joiner") for t in other.words)
        is_pointed_at = other.joiner == ":" or (statement.joiner == ":" and statement.has("noun:pronoun"))
        if is_list and is_pointed_at and other.mood == "none" and other.sentence == statement.sentence:
            rest = [replace(t, prep="in") if t.shape == "path" else t for t in statement.main if not t.has("construct")]
            return replace(statement, main=[*rest, *other.words])
    return statement


def _is_of_writing(statement: Statement) -> bool:
    is_by_means = any((t.shape and t.prep == "with") or (t.has("construct") and " " in t.text) for t in statement.main)
    if set(statement.acts) & {"merge", "rebase"}:
        return statement.has("verdict") or not statement.things("name")
    nouns = [b for a, b in pairwise(statement.main) if a.shape and b.has("form:s")]  # "`.then()` chains"
    verbs = set(meanings((token for token in statement.under("") if token not in nouns), "verb"))
    return is_by_means or not verbs or not verbs <= _NOT_WRITING


def _is_of_messages(statement: Statement) -> bool:
    is_framed = any_has(statement.surroundings, "noun:message", "noun:pr", "act:commit") and statement.has("trait")
    is_trailer = any(token.text.lower().rstrip(":").endswith("-by") for token in statement.main)
    is_of_files_too = statement.has("noun:file", "files", "noun:comment") or statement.says("in code")
    return (statement.has(*_OF_MESSAGES) or is_framed or is_trailer) and not is_of_files_too
