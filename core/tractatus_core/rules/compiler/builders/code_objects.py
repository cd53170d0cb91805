"""Which words of a statement are the code that it is about."""

import re
from collections.abc import Sequence
from itertools import pairwise

from tractatus_core.rules.checks.constructs import CONSTRUCTS, QUOTED
from tractatus_core.rules.compiler.builders.code_senses import is_package_name
from tractatus_core.rules.compiler.builders.code_words import DESCRIBED, fitting, is_started_by_code
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, things_among
from tractatus_resources import load

_CODE = load("vocabulary/code")
_WORKHORSES = frozenset(_CODE["workhorses"].split())
_ALSO_CODE = load("vocabulary/tools")["also_code"]
_STANDARD_PACKAGE = re.compile(_CODE["standard_package"])
PLACES = ("files", "role", "area", "noun:production")
# Their examples are only examples. Those of any other construct say exactly what is meant.
_WIDER = tuple(f"construct:{name}" for name in _CODE["wider_than_examples"].split())


def objects_of(statement: Statement) -> list[Token]:
    said = _predicate(statement)
    found = [token for token in said if _is_in_object_position(token, statement) and _is_code(token, statement, said)]
    is_illustrated = (
        statement.is_contrast and any(t.quoted and not t.prep for t in found) and not statement.has("aside")
    )
    found = [t for t in found if not (_is_only_a_word(t, statement) or (is_illustrated and t.prep == "example"))]
    found = [token for token in found if not _is_only_beside(token, said, found)]
    quoted = things_among(found)
    if statement.things("option"):  # "skipping tests (`-DskipTests`)" is about the option
        return [token for token in quoted if token.prep != "with"]
    if settings := [token for token in quoted if token.prep == "with" and re.search(r"\w ?[=:] ?\S", token.text)]:
        return [*settings, *(token for token in quoted[2:] if token not in settings)]  # "`run` with `shell=True`"
    if not quoted or any(token.prep not in ("example", "with") for token in quoted):
        return found
    return [token for token in found if token.shape != "name"] if any_has(found, *_WIDER) else quoted


def _is_only_beside(token: Token, said: Sequence[Token], found: Sequence[Token]) -> bool:
    """A construct that tells the sort of what is quoted, or a setting listed after a ban: "no tabs, single quotes"."""
    if token.shape or token is found[0] or token.has(*_WIDER):
        return False
    before = said[said.index(token) - 1]
    is_a_choice = any("opposite" in CONSTRUCTS[name] for name in token.meanings("construct"))
    is_listed = before.text == "," and not any_has(said, "joiner")
    return (before.shape == "code" and before.prep == token.prep) or (is_a_choice and is_listed)


def _predicate(statement: Statement) -> Sequence[Token]:
    """In "`core` must not import `fs`", the subject is not what is banned."""
    main = statement.main
    rest = main[next((at for at, token in enumerate(main) if token.has("cue:forbid")), 0) :]
    has_object = any(token.has("construct") or (token.shape and token.prep not in ("in", "out")) for token in rest)
    return rest if has_object and any_has(rest, "verb") and not any_has(rest, "noun:copula") else main


def _is_in_object_position(token: Token, statement: Statement) -> bool:
    match token.prep:
        case "from":
            return (statement.has("verb:import") and not token.has(*PLACES)) or statement.says(
                "anything", "inherit", "derive"
            )
        case "to":
            return is_started_by_code(statement) or statement.says(*_CODE["take_to"])
        case "in":
            return token.text.startswith("class ") or (statement.says("wrap") and token.shape in ("code", "name"))
        case "on":
            return statement.says("ban", "depend", "dependency", "reliance")
    return token.prep in ("", "example", "with", "of", "as")


def _is_code(token: Token, statement: Statement, said: Sequence[Token]) -> bool:
    is_imported = statement.has("verb:import") or statement.says("imports")
    match token.shape:
        case "command":
            return _is_code_too(token, statement)
        case "path" | "address" if is_imported:
            return token.prep != "from" or not any(other.shape and not other.prep for other in said)
        case "path":
            return bool(_STANDARD_PACKAGE.fullmatch(token.text)) and token.prep in ("", "example")
        case "text":
            is_wording = statement.says(*_CODE["wording"].split())
            is_swap = statement.has("verb:use", "verb:write", "verb:finish") and any(
                other.shape == "text" for other in statement.recommended
            )
            is_written = " " in token.text and statement.has("verb:write", "noun:comment")
            return (is_wording or is_written or (is_swap and " " not in token.text)) and not any(
                other.is_unknown and other.text not in _CODE["wording"].split() for other in said
            )
    return token.shape in ("code", "name") or token.has("construct") or (token.quoted and token.text in QUOTED)


def _is_code_too(command: Token, statement: Statement) -> bool:
    """Some programs are also functions or packages."""
    if " " in command.text:
        return False
    is_among_code = statement.things("code", "name") or any_has([*statement.main, *statement.surroundings], "files")
    is_function = command.text in _ALSO_CODE and not statement.has("verb:run") and bool(is_among_code)
    is_added = statement.says("add", "added", "adding") and not statement.under("to")
    is_listed = statement.joiner == ":" and any(other.has("noun:dependency") for other in _sentence(statement))
    if is_started_by_code(statement) or is_added or is_listed:
        return True
    return is_function or statement.has("verb:import", "verb:install") or is_package_name(command.text)


def _is_only_a_word(token: Token, statement: Statement) -> bool:
    """A bare name is code only where the sentence is plainly about using it."""
    if token.shape and statement.is_contrast and is_workhorse(token) and _is_loosely_advised(statement):
        return not statement.says("catch", "throw", "raise")
    if token.shape != "name" or token.text in QUOTED:
        return False
    if not token.quoted:
        is_part_of_description = any(a.text == DESCRIBED and b == token for a, b in pairwise(statement.main))
        return is_part_of_description or _is_modifier(token, statement) or not _is_plain_about(token, statement)
    is_of_naming = any(fitting(other.under(""), "names?$ named naming suffix") for other in _sentence(statement))
    is_of_naming = is_of_naming and not _is_misnomer(token, statement)
    is_spoken = token.text.istitle() and f'"{token.text}"' in statement.sentence
    return is_of_naming or is_spoken or any_has(statement.after(token)[:1], "construct:test_class")


def _is_misnomer(name: Token, statement: Statement) -> bool:
    """It is the wanted name with something added, and so more than a sample of a style."""
    return any(other.text in name.text and other.text != name.text for other in statement.recommended)


def _is_modifier(name: Token, statement: Statement) -> bool:
    """ "JUnit's `assertEquals`", "MkDocs checks"."""
    following = [token for token in statement.after(name)[:1] if token.prep == name.prep and not token.is_mark]
    harmless = ("cue", "verdict", "joiner", "mark", "noun:copula", "noun:dependency", "verb:import", "aside")
    return any(token.shape or not token.has(*harmless) for token in following)


def _is_plain_about(name: Token, statement: Statement) -> bool:
    if is_package_name(name.text):
        return len(statement.unknown()) <= 1 + statement.has("verb:use", "verb:write", "verb:import", "verb:install")
    return not statement.unknown() and not (statement.is_contrast and not statement.recommended)


def _is_loosely_advised(contrast: Statement) -> bool:
    return any(other.part("rejected") and (other.unknown() or not other.demands) for other in _sentence(contrast))


def _sentence(statement: Statement) -> list[Statement]:
    return [statement, *(other for other in statement.beside if other.sentence == statement.sentence)]


def is_workhorse(token: Token) -> bool:
    return bool(token.shape) and token.text.strip("()") in _WORKHORSES
