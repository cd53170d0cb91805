"""What a project may not take in, and what its files must have: secrets, dependencies and headers."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tractatus_core.rules.checks.content import RequiredContent
from tractatus_core.rules.checks.dependency import NewDependency
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.path import ProtectedPath
from tractatus_core.rules.checks.secret import HardCodedSecret
from tractatus_core.rules.compiler.scope import file_sets, is_conditional, scope_of
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import any_has

_ANY_LICENCE = "Copyright|SPDX|License"
_FILE_NOUN = re.compile(r"\b(?:file|module|script)s?$", re.IGNORECASE)


def secrets(statement: Statement) -> Iterator[Check]:
    is_other_sense = any(
        a.is_unknown and b.text.lower().startswith(("token", "key")) for a, b in pairwise(statement.main)
    )
    if is_conditional(statement) or is_other_sense or not any_has(statement.under("", "example", "of"), "noun:secret"):
        return
    is_committed = statement.has("act:commit", "act:push", "noun:git")
    is_bare_ban = not statement.verbs and (
        statement.has("prep", "mark:filler") or statement.leans_on or not statement.beside
    )
    is_written = bool(statement.verbs & {"hardcode", "write", "place", "include"} or is_bare_ban)
    is_elsewhere = (
        statement.has("sign:logs")
        or statement.unknown("in", "to")
        or statement.things("code", "name", preps=("in", "to"))
    )
    if is_committed or statement.has("verb:hardcode") or (is_written and not is_elsewhere):
        paths, but = scope_of(statement)
        yield HardCodedSecret(paths=() if paths == ("@code",) or statement.has("joiner") else paths, except_paths=but)
    if is_committed:
        yield ProtectedPath(paths=("@keys",), against=("commit",))


def dependencies(statement: Statement) -> Iterator[Check]:
    is_of_any = any_has(statement.under("", "of"), "noun:dependency") and not statement.things(
        "name", "code", "command"
    )
    is_new = statement.has("noun:new", "sign:foreign") or statement.says("zero")
    is_adding = statement.verbs & {"write", "install", "import"} or (is_new and statement.verbs <= {"use", "include"})
    is_narrowed = statement.unknown("", "in", "on", "for", "to") or statement.acts or is_conditional(statement)
    is_of_how = (
        statement.says("by hand", "manually") or statement.has("verb:edit") or statement.things("path", preps=("with",))
    )
    if is_of_any and is_adding and not is_narrowed and not is_of_how:
        is_dev_fine = any(token.text.lower().startswith("dev") for other in statement.allowed for token in other.main)
        yield NewDependency(except_dev=statement.has("noun:runtime") or is_dev_fine)


def headers(statement: Statement) -> Iterator[Check]:
    names_files = any(_FILE_NOUN.search(token.text) for token in statement.main)
    is_of_every = statement.mood == "require" or statement.says("every", "each", "all", "new")
    at_top = statement.has("verb:begin", "noun:top", "noun:licence")
    is_told = (
        at_top
        or statement.has("verb:include", "verb:use")
        or (statement.demands and statement.has("cue:require", "verb:write"))
    )
    is_of_names = statement.has("noun:file_name", "verb:name", "noun:message")
    is_narrowed = len(statement.unknown()) > (4 if statement.has("noun:licence") else 1) or any(
        t.is_unknown for t in statement.part("if", "unless", "except")
    )
    if (
        not (names_files or statement.has("files") or statement.things("path"))
        or not (is_of_every and is_told)
        or is_of_names
        or is_narrowed
        or statement.is_sample
    ):
        return
    quoted = [token for token in statement.under("", "with", "example") if token.quoted]
    texts = [
        t.text for t in quoted if t.shape in ("code", "text") or t.text.startswith(("set -", "#!", "use ", "SPDX"))
    ]
    if not (texts and re.search(r"[ =]|^[#@]", texts[0]) and (at_top or names_files)):
        texts = [_ANY_LICENCE] * (statement.has("noun:licence") and not statement.has("verb:edit"))
    is_source = [t for t in statement.things("path", preps=("in", "from")) if "." in t.text and "*" not in t.text]
    paths = file_sets([token for token in statement.main if token.text not in texts and token not in is_source])
    scope = scope_of(statement)
    for text in texts:
        yield RequiredContent(
            text=text, at_top=at_top, paths=paths or scope.paths or ("@code",), except_paths=scope.except_paths
        )
