"""Bans on taking certain names from a module, which leave the rest of that module free."""

import re
from collections.abc import Iterator

from tractatus_core.rules.checks.content import ForbiddenContent
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.compiler.builders.code_senses import is_package_name
from tractatus_core.rules.compiler.scope import is_conditional, scope_of
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token

_MODULE = re.compile(r"[\w@~.][\w@./*:~-]*")
_RUNTIMES = ("node", "node.js", "deno", "bun", "python", "ruby", "go")
_MOST_UNKNOWN = 2


def banned(statement: Statement) -> Iterator[Check]:
    """ "Never import `expect` from `vitest`"; "import `a` from `b`, not from `c`"."""
    modules = [token for token in statement.under("from") if _is_module(token, statement)]
    advice = [other for other in statement.beside if other.demands and other.has("verb:import", "verb:use")]
    names = _names(statement)
    if not statement.under("from") and names and all(token.text.islower() for token in names):  # "vitest's `expect`"
        modules = [token for token in statement.under("") if _is_owner(token, statement)]
    elif not names and (statement.is_contrast or statement.has("noun:pronoun")):
        names = [token for other in advice if other.under("from") for token in _names(other)]
        names = names or _title(statement)
    names = [token for token in names if token not in modules]
    if not (modules and names) or is_conditional(statement) or len(statement.unknown()) > _MOST_UNKNOWN:
        return
    if statement.under("from") and not (advice or statement.has("verb:import", "verb:use")):
        return
    better = next((token.text for other in advice for token in other.under("from") if token.shape), "")
    scope = scope_of(statement, [*modules, *names])._asdict()
    taken = tuple(token.text.removesuffix("()") for token in names)
    for module in modules:
        name = module.text if module.quoted else module.text.lower()
        yield ForbiddenContent(imports=name, names=taken, instead=better, **scope)


def _is_module(token: Token, statement: Statement) -> bool:
    """Unlike the place that does the importing, in "never import `axios` from `components/`"."""
    is_place = token.shape == "path" and not token.text.startswith(("@", "~")) and token.text.endswith(("/", "*"))
    is_named = token.shape or is_package_name(token.text)
    return bool(is_named and _MODULE.fullmatch(token.text)) and not (is_place and not statement.is_contrast)


def _is_owner(token: Token, statement: Statement) -> bool:
    is_package = is_package_name(token.text) or token.shape == "command" or statement.has("verb:import")
    is_runtime = token.has("language") or token.text.lower() in _RUNTIMES  # "Node's `fs`" is a whole module
    return is_package and not is_runtime and f"{token.text}'s" in statement.sentence.replace("`", "")


def _names(statement: Statement) -> list[Token]:
    verb = next((at for at, token in enumerate(statement.main) if token.has("verb:import")), 0)
    objects = [token for token in statement.main[verb:] if token.quoted and token.prep in ("", "example")]
    return [t for t in objects if re.fullmatch(r"[A-Za-z_]\w*(?:\(\))?", t.text) and not is_package_name(t.text)]


def _title(statement: Statement) -> list[Token]:
    """A heading that is one name, which the rule below calls "it"."""
    words = [token for frame in statement.frames[-1:] for token in frame.words]
    return words if len(words) == 1 and re.fullmatch(r"(?:[A-Z][a-z]+){2,}", words[0].text) else []
