"""Rules about packages in general, or about a family of them."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tractatus_core.rules.checks.content import ForbiddenContent
from tractatus_core.rules.checks.dependency import NewDependency, is_manifest
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.compiler.builders.code_words import fitting, read_as_code
from tractatus_core.rules.compiler.scope import is_conditional
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import any_has
from tractatus_resources import load

_PACKAGES = load("vocabulary/packages")
_RIVALS = {name: group.split() for group in _PACKAGES["rivals"] for name in group.split()}
_MOST_UNKNOWN = 2


def banned(statement: Statement) -> Iterator[Check]:
    if family := _family(statement):
        yield NewDependency(packages=family, paths=_folders(statement))
        return
    if tools := _tools(statement):
        yield NewDependency(packages=tools)
    if _is_by_hand(statement):
        yield NewDependency(by_hand=True, instead=next(iter(_commands_beside(statement)), ""))
        return
    statement = read_as_code(statement)
    if _is_of_any_package(statement) and _is_of_adding(statement) and not _is_narrowed(statement):
        yield from _none_at_all(statement)


def implied(statement: Statement) -> Iterator[Check]:
    """The bans in "standard library only" and "use zod"."""
    is_of_packages = (
        statement.has("noun:dependency") or statement.things("name") or fitting(statement.main, _PACKAGES["mentions"])
    )
    if not is_of_packages or statement.has("noun:history") or statement.is_sample or statement.joiner == "(":
        return
    is_plain = len(statement.unknown()) <= _MOST_UNKNOWN and not statement.under("for")
    is_general = is_plain and not statement.things("name", "code")
    if is_general and any(fitting(statement.main, description) for description in _PACKAGES["self_sufficient"]):
        yield from _none_at_all(statement)
    if statement.demands and is_plain and _is_for_development_only(statement):
        yield NewDependency(except_dev=True, paths=_folders(statement))
    if statement.demands and not statement.things("path") and not statement.unknown("", "in", "to"):
        chosen = [name.text for verb, name in pairwise(statement.main) if verb.has("verb:use") and name.shape == "name"]
        chosen = [] if statement.things("code") else chosen  # "use zustand's `getState()`"
        for name in chosen:
            if rivals := _unmentioned(_RIVALS.get(name.lower(), []), statement):
                yield NewDependency(packages=rivals, instead=name)


def _tools(statement: Statement) -> tuple[str, ...]:
    """ "No Webpack" is about having it, where "never run `webpack`" is about a command."""
    spoken = [token for token in statement.under("", "example") if token.text[0].isupper() and not token.quoted]
    named = [token for token in spoken if token.text.lower() in _PACKAGES["tools"].split()]
    rest = [token for token in statement.words if token not in named]
    is_plain = all(token.has("cue", "verdict", "mark", "joiner", "noun", "verb:use") for token in rest)
    if not is_plain or statement.says("directly") or statement.has("noun:purpose") or is_conditional(statement):
        return ()
    return tuple(token.text.lower() for token in named)


def _is_by_hand(statement: Statement) -> bool:
    """ "Never add packages by editing `package.json`"."""
    names_manifest = any(is_manifest(token.text) for token in statement.things("path"))
    is_manual = statement.says("by hand", "manually", "directly") or statement.has("verb:edit")
    if not (is_manual and (names_manifest or statement.has("noun:dependency"))) or is_conditional(statement):
        return False
    is_adding = statement.verbs & {"write", "install"} or any_has(statement.under("to", "for"), "verb:write")
    is_of_adding = any(re.search(r" (?:add|install|get|require)\b", command) for command in _commands_beside(statement))
    is_pointed_at = statement.has("noun:pronoun", "noun:dependency") and is_of_adding
    return (bool(is_adding) and statement.has("noun:dependency") and names_manifest) or is_pointed_at


def _commands_beside(statement: Statement) -> list[str]:
    return [token.text for other in statement.beside if not other.bans for token in other.things("command")]


def _is_for_development_only(statement: Statement) -> bool:
    is_placed = any(token.text in _PACKAGES["dev_keys"] for token in statement.under("in", "as", "to"))
    is_of_all = statement.has("noun:dependency") and statement.says("all", "every", "new", "always")
    return is_placed and is_of_all and not statement.unknown("") and not statement.has("files", "job")


def _none_at_all(statement: Statement) -> Iterator[Check]:
    others = [*statement.part("except"), *(token for other in statement.allowed for token in other.main)]
    names_runtime_key = any(token.quoted and token.text in _PACKAGES["runtime_keys"] for token in statement.main)
    names_dev_key = any(token.text in _PACKAGES["dev_keys"] for other in statement.beside for token in other.main)
    is_of_runtime = statement.has("noun:runtime") or names_runtime_key or names_dev_key
    spares_dev = is_of_runtime or bool(fitting(others, "dev test"))
    yield NewDependency(except_dev=spares_dev, paths=_folders(statement))
    firm = [other for other in (statement, *statement.beside) if not other.hedged]
    if statement.says("third-party imports") or any(fitting(other.main, _PACKAGES["standard_only"]) for other in firm):
        yield ForbiddenContent(named="third_party_import", paths=_folders(statement), except_paths=("@tests",))


def _family(statement: Statement) -> tuple[str, ...]:
    """ "No ORMs", "don't add a date library"."""
    objects = statement.under("", "of")
    for description, names in _PACKAGES["families"].items() if len(objects) < 12 else ():
        fit = fitting(objects, description)
        is_plain = fit and len([token for token in statement.unknown() if token not in fit]) <= 1
        if (
            is_plain
            and statement.verbs <= {"use", "write", "install", "import"}
            and not statement.says("bypass", "return", "objects", "models")
        ):
            return (
                ()
                if is_conditional(statement) or statement.under("in", "for")
                else _unmentioned(names.split(), statement)
            )
    return ()


def _unmentioned(names: list[str], statement: Statement) -> tuple[str, ...]:
    around = [other for other in (statement, *statement.beside, *statement.siblings) if not other.bans]
    mentioned = {token.text.lower() for other in around for token in other.tokens}
    return tuple(name for name in names if name not in mentioned)


def _is_of_any_package(statement: Statement) -> bool:
    into_manifest = any(is_manifest(token.text) for token in statement.things("path", preps=("to", "in")))
    is_of_entries = into_manifest and statement.says("anything", "entries", "nothing")
    named = [
        token
        for token in statement.things("name", "code", "command")
        if token.prep in ("", "example", "to", "from", "on")
    ]
    is_of_some = any(token.text not in _PACKAGES["runtime_keys"] for token in named)
    is_of_entries = is_of_entries or (statement.says("add", "adding") and statement.has("act:upgrade"))
    return (is_of_entries or any_has(statement.under("", "of"), "noun:dependency")) and not is_of_some


def _is_of_adding(statement: Statement) -> bool:
    is_bare = all(t.shape == "path" or t.has("cue", "noun", "mark", "verb:include", "prep") for t in statement.words)
    is_new = statement.has("noun:new", "sign:foreign") or statement.says("zero", "third-party imports") or is_bare
    is_adding = statement.verbs & {"write", "install", "import"}
    return bool(is_adding) or (is_new and statement.verbs <= {"use", "include", "finish"})


def _is_narrowed(statement: Statement) -> bool:
    is_of_how = statement.says("by hand", "manually", "directly", "globally", "global") or statement.has("verb:edit")
    is_by_tool = statement.things("path", "command", preps=("with",))
    is_of_one_sort = statement.unknown("", "in", "on", "for", "to") or any(
        t.has("noun:purpose") and not t.has("verb") for t in statement.under("")
    )
    return bool(
        is_of_how
        or is_by_tool
        or is_of_one_sort
        or set(statement.acts) - {"install", "upgrade"}
        or is_conditional(statement)
    )


def _folders(statement: Statement) -> tuple[str, ...]:
    paths = statement.things("path")
    return tuple(token.text for token in paths if "." not in token.text and not is_manifest(token.text))
