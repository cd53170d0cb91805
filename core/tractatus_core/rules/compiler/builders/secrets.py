"""Secrets that may not be written or committed."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tractatus_core.rules.checks.content import ForbiddenContent
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.path import ProtectedPath
from tractatus_core.rules.checks.secret import HardCodedSecret
from tractatus_core.rules.compiler.builders.code_words import fitting, read_as_code
from tractatus_core.rules.compiler.scope import is_conditional, scope_of
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import any_has
from tractatus_resources import load

_WORDS = load("vocabulary/code")["secrets"]
_SECRET_NAME = re.compile(r"^\W*[A-Z0-9_]*_(?:TOKEN|SECRET|PASSWORD|KEY)\W*$")
_MOST_UNKNOWN = 3


def banned(statement: Statement) -> Iterator[Check]:
    is_within_a_value = statement.says("real") and any_has(statement.under("with"), "noun:secret")
    if _is_of_a_value(statement):
        yield HardCodedSecret()
        return
    if not (is_within_a_value or _is_of_secrets(statement)) or is_conditional(statement):
        return
    if statement.says(*_WORDS["logged"].split()) and not statement.says("artifacts", "files"):
        yield ForbiddenContent(named="logged_secret")
    is_committed = statement.has("act:commit", "act:push", "noun:git")
    if is_committed or fitting(statement.main, _WORDS["written"]) or _is_of_files(read_as_code(statement)):
        paths, but = scope_of(read_as_code(statement))
        is_general = paths == ("@code",) or any_has(statement.under("in", "to"), "joiner")
        yield HardCodedSecret(paths=() if is_general else paths, except_paths=but)
    if is_committed:
        yield ProtectedPath(paths=("@keys",), against=("commit",))


def implied(statement: Statement) -> Iterator[Check]:
    """ "Secrets come from the environment"."""
    if not fitting(statement.main, _WORDS["kept"]):
        return
    is_told = statement.demands or statement.has("verb:place", "noun:agent") or statement.says("come", "read", "loaded")
    is_plain = len(statement.unknown()) <= _MOST_UNKNOWN and statement.joiner != "("
    is_plain = is_plain and not statement.has("style", "sign:needs")  # how keys are named, or that one is needed
    if is_told and is_plain and _is_of_secrets(statement, "for"):
        yield HardCodedSecret()


def _is_of_a_value(statement: Statement) -> bool:
    """ "`API_TOKEN` comes from the environment. Never hardcode its value"; "... never a real one"."""
    around = [token for other in (statement, *statement.beside) for token in other.main]
    names_one = any(_SECRET_NAME.search(token.text) for token in around if token.shape)
    is_of_it = any(_SECRET_NAME.search(token.text) for token in statement.things("name")) or (
        statement.says("value", "values", "it", "one", "ones") and not statement.things("code", "name", "path")
    )
    is_filed = statement.has("verb:place", "verb:write") and any_has(statement.under("in", "to"), "noun:file", "files")
    is_written = fitting(statement.main, _WORDS["written"]) or statement.says("real") or is_filed
    is_secret = names_one or (any_has(around, "noun:secret") and statement.says("real", "value"))
    return bool(is_secret and is_of_it and is_written) and not is_conditional(statement)


def _is_of_secrets(statement: Statement, *also_under: str) -> bool:
    objects = statement.under("", "example", "of", *also_under)
    named = [token.text.lower() for token in objects if token.has("noun:secret")]
    if not named:
        return bool(fitting(objects, _WORDS["described"]))
    modifiers = {before.text.lower() for before, token in pairwise(objects) if token.has("noun:secret")}
    is_vague = set(named) <= {"token", "tokens", "keys"} and not fitting(objects, _WORDS["described"])
    is_of_other_things = is_vague and (statement.unknown("") or statement.has("construct"))
    return not (is_of_other_things or modifiers & set(_WORDS["other_senses"].split()))


def _is_of_files(statement: Statement) -> bool:
    """Not of logs, messages or what a test needs."""
    is_unneeded = any(other.says("needed") for other in (statement, *statement.beside))
    is_bare_ban = not (statement.verbs or is_unneeded or any(token.text.islower() for token in statement.unknown()))
    if not (is_bare_ban or statement.verbs & {"write", "place", "include"}):
        return False
    if any_has(statement.under("in", "to", "out"), "files", "noun:file", "sign:in_git"):
        return True
    is_in_code = statement.things("code", "name", preps=("in", "to")) or statement.has("construct:stored_token")
    return not (statement.has("sign:logs", "noun:message", "noun:pr") or statement.unknown("in", "to") or is_in_code)
