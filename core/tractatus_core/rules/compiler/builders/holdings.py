"""What a project may not take in, and what its files must have: secrets, dependencies and headers."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tractatus_core.rules.checks.content import RequiredContent
from tractatus_core.rules.checks.dependency import NewDependency, is_manifest
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.path import ProtectedPath
from tractatus_core.rules.checks.secret import HardCodedSecret
from tractatus_core.rules.compiler.builders.code_words import fitting, read_as_code
from tractatus_core.rules.compiler.scope import file_sets, is_conditional, scope_of
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has
from tractatus_resources import load

_CODE = load("vocabulary/code")
_PACKAGES = load("vocabulary/packages")
_RIVALS = {name: group.split() for group in _PACKAGES["rivals"] for name in group.split()}
_ANY_LICENCE = "Copyright|SPDX|License"
_FILE_NOUN = re.compile(r"\b(?:file|module|script|header|doc|page)s?$", re.IGNORECASE)
_STATEMENT = re.compile(r"[ =]|^[#@'\"]|^SPDX")


def secrets(statement: Statement) -> Iterator[Check]:
    if is_conditional(statement) or not _is_of_secrets(statement):
        return
    is_committed = statement.has("act:commit", "act:push", "noun:git")
    is_bare_ban = not statement.verbs and not any(t.text.islower() for t in statement.unknown())
    is_bare_ban = is_bare_ban and not any(other.says("needed") for other in (statement, *statement.beside))
    is_written = bool(statement.verbs & {"write", "place", "include"}) or is_bare_ban
    is_hard_coded = bool(fitting(statement.main, _CODE["secrets"]["written"]))
    is_in_files = any_has(statement.under("in", "to", "out"), "files", "noun:file", "sign:in_git")
    is_elsewhere = statement.has("sign:logs", "noun:message", "noun:pr") or statement.unknown("in", "to")
    is_elsewhere = is_elsewhere or statement.things("code", "name", preps=("in", "to"))
    if is_committed or is_hard_coded or (is_written and (is_in_files or not is_elsewhere)):
        paths, but = scope_of(statement)
        is_general = paths == ("@code",) or any_has(statement.under("in", "to"), "joiner")
        yield HardCodedSecret(paths=() if is_general else paths, except_paths=but)
    if is_committed:
        yield ProtectedPath(paths=("@keys",), against=("commit",))


def dependencies(statement: Statement) -> Iterator[Check]:
    statement = read_as_code(statement)
    manifests = [token for token in statement.things("path", preps=("to", "in")) if is_manifest(token.text)]
    is_of_any = any_has(statement.under("", "of"), "noun:dependency") or (
        manifests and statement.says("anything", "entries")
    )
    is_new = statement.has("noun:new", "sign:foreign") or statement.says("zero") or _is_bare(statement)
    is_adding = statement.verbs & {"write", "install", "import"} or (
        is_new and statement.verbs <= {"use", "include", "finish"}
    )
    is_narrowed = statement.unknown("", "in", "on", "for", "to") or statement.acts or is_conditional(statement)
    is_named = any(token.text not in _CODE["dependency_keys"] for token in statement.things("name", "code", "command"))
    is_of_how = (
        statement.says("by hand", "manually", "directly", "globally", "global")
        or statement.has("verb:edit")
        or statement.things("path", preps=("with",))
    )
    if is_of_any and is_adding and not (is_narrowed or is_named or is_of_how):
        folders = tuple(token.text for token in statement.things("path") if "." not in token.text)
        yield NewDependency(except_dev=_spares_dev(statement), paths=folders)


def implied(statement: Statement) -> Iterator[Check]:
    """The bans in "secrets come from the environment", "standard library only" and "use zod"."""
    if statement.has("noun:history") or statement.is_sample or statement.joiner == "(":
        return
    is_told = statement.demands or statement.has("verb:place", "noun:agent") or statement.says("come", "read", "loaded")
    if (
        is_told
        and _is_of_secrets(statement)
        and fitting(statement.main, _CODE["secrets"]["kept"])
        and len(statement.unknown()) < 4
    ):
        yield HardCodedSecret()
    is_self_sufficient = any(fitting(statement.main, description) for description in _PACKAGES["self_sufficient"])
    if (
        is_self_sufficient
        and len(statement.unknown()) < 3
        and not statement.things("name", "code")
        and not statement.under("for")
    ):
        folders = tuple(token.text for token in statement.things("path") if "." not in token.text)
        yield NewDependency(except_dev=_spares_dev(statement), paths=folders)
    if statement.demands and not statement.things("path") and not statement.unknown("", "in", "to"):
        yield from _rivals(statement)


def headers(statement: Statement) -> Iterator[Check]:
    texts = _header_texts(statement)
    if not texts or any(token.is_unknown for token in statement.part("if", "unless", "except")):
        return
    usual = next((files for mark, files in _CODE["preambles"].items() if mark in texts[0]), "")
    said = [*statement.main, *(statement.frames[-1].main if statement.is_sample and statement.frames else ())]
    at_top = any_has(said, "verb:begin", "noun:top", "noun:licence") or bool(fitting(said, "start begin open + with"))
    is_of_files = any(_FILE_NOUN.search(token.text) or token.has("files") or token.shape == "path" for token in said)
    is_of_every = statement.mood == "require" or any(t.text.lower() in ("every", "each", "all", "new") for t in said)
    is_told = at_top or any_has(said, "verb:include", "verb:use", "verb:write", "cue:require", "verdict:require")
    if usual:
        is_practice = any_has(said[:2], "files", "noun:file") and any_has(
            said, "verb:include", "verb:use", "verb:begin", "noun:copula"
        )
        is_meant = is_told and (is_of_every or is_practice or statement.demands) and len(statement.unknown()) <= 3
        is_meant = is_meant and not statement.things("number")
    else:
        is_in_files = at_top or (statement.demands and any(_FILE_NOUN.search(token.text) for token in said))
        is_meant = is_told and is_of_every and is_of_files and is_in_files and len(statement.unknown()) <= 1 + at_top
    if is_meant and not statement.has("noun:file_name", "verb:name", "noun:message", "noun:history", "verb:edit"):
        scope = scope_of(statement)
        paths = file_sets([token for token in said if _tells_which_files(token, texts)]) or scope.paths
        is_vague = paths in ((), ("@code",), ("@scripts",)) or (usual == "@headers" and all(p[0] == "@" for p in paths))
        for text in texts:
            yield RequiredContent(
                text=text,
                at_top=at_top,
                paths=(usual or "@code",) if is_vague else paths,
                except_paths=scope.except_paths,
            )


def _is_of_secrets(statement: Statement) -> bool:
    is_other_sense = any(
        before.text.lower() in _CODE["secrets"]["other_senses"].split() and token.has("noun:secret")
        for before, token in pairwise(statement.main)
    )
    named = [token for token in statement.under("", "example", "of") if token.has("noun:secret")]
    is_only_vague = all(token.text.lower() in ("token", "tokens", "keys") for token in named)
    return (
        bool(named)
        and not is_other_sense
        and not (is_only_vague and (statement.unknown("") or statement.has("construct")))
    )


def _is_bare(statement: Statement) -> bool:
    """ "No dependencies." """
    return all(token.has("cue", "noun:dependency", "noun:runtime", "mark") for token in statement.words)


def _spares_dev(statement: Statement) -> bool:
    others = [*statement.part("except"), *(token for other in statement.allowed for token in other.main)]
    return (
        statement.has("noun:runtime")
        or bool(fitting(others, "dev test"))
        or (
            statement.says(*_CODE["dependency_keys"])
            and any(t.quoted and t.text in _CODE["dependency_keys"] for t in statement.main)
        )
    )


def _rivals(statement: Statement) -> Iterator[Check]:
    mentioned = {
        token.text.lower() for other in (statement, *statement.beside, *statement.siblings) for token in other.tokens
    }
    for token in (
        chosen for verb, chosen in pairwise(statement.main) if verb.has("verb:use") and chosen.shape == "name"
    ):
        if rivals := tuple(name for name in _RIVALS.get(token.text.lower(), ()) if name not in mentioned):
            yield NewDependency(packages=rivals, instead=token.text)


def _header_texts(statement: Statement) -> list[str]:
    quoted = [token.text for token in statement.under("", "with", "example") if token.quoted and token.shape != "path"]
    known = [text for text in quoted if any(mark in text for mark in _CODE["preambles"])]
    if statement.is_sample:
        is_led_up_to = statement.frames and statement.frames[-1].has("verb:begin", "noun:top", "verb:include")
        return known if is_led_up_to and not statement.frames[-1].has("noun:licence") else []
    shapes = {token.text: token.shape for token in statement.main}
    texts = known or [text for text in quoted if shapes[text] in ("code", "text") and _STATEMENT.search(text)]
    is_alternatives = statement.has("joiner:or") and len(texts) > 1
    if texts:
        return ["|".join(texts)] if is_alternatives else texts
    return [_ANY_LICENCE] if statement.has("noun:licence") else []


def _tells_which_files(token: Token, texts: list[str]) -> bool:
    """Not the header itself, nor the file that it is to be copied from."""
    is_one_file = token.shape == "path" and "*" not in token.text and re.search(r"\w\.\w|^LICEN", token.text)
    return token.text not in texts and not (is_one_file and token.prep) and token.text.lower() != "header"
