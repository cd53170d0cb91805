"""Secrets that may not be written or committed."""

from collections.abc import Iterator
from itertools import pairwise

from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.path import ProtectedPath
from tractatus_core.rules.checks.secret import HardCodedSecret
from tractatus_core.rules.compiler.builders.code_words import fitting, read_as_code
from tractatus_core.rules.compiler.scope import is_conditional, scope_of
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import any_has
from tractatus_resources import load

_WORDS = load("vocabulary/code")["secrets"]
_MOST_UNKNOWN = 3


def banned(statement: Statement) -> Iterator[Check]:
    is_within_a_value = statement.says("real") and any_has(statement.under("with"), "noun:secret")
    if not (is_within_a_value or _is_of_secrets(statement)) or is_conditional(statement):
        return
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
    if is_told and is_plain and _is_of_secrets(statement, "for"):
        yield HardCodedSecret()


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
    is_in_code = statement.things("code", "name", preps=("in", "to"))
    return not (statement.has("sign:logs", "noun:message", "noun:pr") or statement.unknown("in", "to") or is_in_code)
