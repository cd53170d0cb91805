"""Settings and names that may not be changed, whatever else is said of their values."""

import re
from collections.abc import Iterator, Sequence

from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.pinned import PinnedValue
from tractatus_core.rules.checks.setting import FixedSetting
from tractatus_core.rules.compiler.builders.terms import is_term, says, strange
from tractatus_core.rules.compiler.builders.versions import known_subject
from tractatus_core.rules.compiler.scope import glob_of
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has
from tractatus_resources import load

_KEY = re.compile(r"[A-Za-z_][\w-]*(?:\.[\w-]+)*")
_CONSTANT = re.compile(r"[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+")
_KEYS_CALLED: dict[str, str] = load("vocabulary/values")["keys_called"]
_MANIFESTS = tuple(load("vocabulary/values")["manifests"])


def fixed(statement: Statement) -> Iterator[Check]:
    """ "Never bump the version in `package.json`"; "the cookie name `sid` must not change"."""
    if tables := _tables(statement):
        files = tuple(glob_of(token.text) for token in statement.things("path"))
        yield from (FixedSetting(key=table, paths=files) for table in tables)
        return
    is_altering = says(statement.under(""), "altering") or statement.has("verdict:untouchable")
    if not is_altering or statement.under("to") or len(strange(statement.main, "altering", "setting", "field")) > 1:
        return
    paths = tuple(glob_of(token.text) for token in statement.things("path", preps=("in", "of")))
    preps = ("", "of", *["from"] * statement.says("off"))
    keys = [token for token in statement.things("name", "code", preps=preps) if _KEY.fullmatch(token.text)]
    for token in keys:
        noun = _noun_beside(token, statement.main)
        if noun and not is_term(noun, "field"):
            yield PinnedValue(subject=noun.text.lower(), value=token.text, where_set=True, paths=paths)
        elif noun or _CONSTANT.fullmatch(token.text) or any("." in path for path in paths):
            yield FixedSetting(key=token.text, paths=paths)
    if not keys and (called := _keys_called(statement)):
        yield from (FixedSetting(key=key, paths=paths) for key in called)
    elif package := _held_package(statement):
        yield FixedSetting(key=package, paths=paths, is_package=True)
    elif not keys and _is_of_own_version(statement):
        yield FixedSetting(key="version", paths=paths or _MANIFESTS)


def _tables(statement: Statement) -> list[str]:
    """ "Add nothing to `[features]`"."""
    is_changed = statement.has("verb:edit", "verb:touch", "verb:write", "verdict:untouchable")
    quoted = [token for token in statement.main if token.quoted and token.shape != "path"]
    tables = [token.text[1:-1] for token in quoted if re.fullmatch(r"\[[a-z][\w.-]+\]", token.text)]
    is_whole = len(tables) == len(quoted) and not (strange(statement.main, "field") or statement.has("noun:dependency"))
    is_of_toml = says(statement.main, "field") or any(token.text.endswith(".toml") for token in statement.main)
    return tables if is_changed and is_whole and is_of_toml else []


def _keys_called(statement: Statement) -> list[str]:
    """What "the Go version" and the like are called in the files that set them."""
    words = " ".join(token.text.lower() for token in statement.under("") if not token.is_mark)
    return next((keys.split() for called, keys in _KEYS_CALLED.items() if re.search(called, words)), [])


def _held_package(statement: Statement) -> str:
    """ "Do not upgrade `next`", "never change the Django version"."""
    words = statement.under("", "of")
    is_of_its_version = statement.says("upgrade", "downgrade", "upgrading") or statement.has("noun:version")
    is_of_its_version = is_of_its_version and not (statement.things("number") or statement.has("subject", "language"))
    names = [name for token in words if (name := known_subject([token]))]
    names = names or [token.text for token in words if token.quoted and token.shape == "name" and token.text.islower()]
    return names[0] if is_of_its_version and len(names) == 1 and names[0] != "version" else ""


def _noun_beside(token: Token, tokens: Sequence[Token]) -> Token | None:
    at = tokens.index(token)
    return next((other for other in tokens[max(0, at - 1) : at + 2] if is_term(other, "setting", "field")), None)


def _is_of_own_version(statement: Statement) -> bool:
    """And not that of a language or a dependency."""
    is_anothers = statement.has("subject", "language", "service") or statement.things("command", "number")
    is_anothers = (
        is_anothers or statement.says("dependency", "dependencies") or strange(statement.main, "altering", "field")
    )
    if statement.says("versions") and any_has(statement.surroundings, "noun:dependency"):
        return False
    earlier = [other for other in statement.beside if other.sentence in statement.leans_on and statement.says("bump")]
    words = [token for one in (statement, *earlier) for token in one.under("")]
    return not is_anothers and any(token.text.lower() in ("version", "versions") for token in words)
