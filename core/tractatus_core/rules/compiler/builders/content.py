"""Code, imports and constructs that may not be written."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from tractatus_core.rules.checks import snippets
from tractatus_core.rules.checks.constructs import CONSTRUCTS, NOTES, QUOTED, USES
from tractatus_core.rules.checks.content import ForbiddenContent, compiled
from tractatus_core.rules.checks.dependency import NewDependency
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.compiler.builders import holdings
from tractatus_core.rules.compiler.builders.code_objects import is_narrowed, objects_of
from tractatus_core.rules.compiler.builders.code_words import DESCRIBED, is_package_name, read_as_code
from tractatus_core.rules.compiler.samples import telling_part
from tractatus_core.rules.compiler.scope import exceptions_of, is_conditional, places_of, scope_of
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, meanings
from tractatus_resources import load

_CODE = load("vocabulary/code")
_PACKAGES = load("vocabulary/packages")
_ALSO_CODE = load("vocabulary/tools")["also_code"]
# Verbs whose object is there already, so that banning the act does not ban the code.
_NOT_WRITING = {"edit", "delete", "move", "name", "replace", "connect", "target", "pin", "think", "fail"}
_OF_MESSAGES = ("noun:message", "noun:pr", "noun:pr_body", "noun:pr_title", "noun:subject", "noun:trailer")
_QUALIFIED_PACKAGE = re.compile(r"@[\w-]+/[\w.*-]+|[\w.]+\.(?:com|org|in)/\S+")
# A prefix, a date, a sentence or an invented example.
_UNSEARCHABLE = re.compile(r"""^(?:-+|>+|\w+_|[a-z]+:|_\w+|[\d-]+)$|^["']?[A-Z][a-z]+(?: [a-z.]+)+["']?$|[a-z]Foo""")
_LONGEST_SNIPPET = 48

_Fields = dict[str, Any]


def banned(statement: Statement) -> Iterator[Check]:
    statement = read_as_code(statement)
    note = _note_in(statement.part("without", "unless"))
    if note:
        statement = replace(
            statement, parts={k: v for k, v in statement.parts.items() if k not in ("without", "unless")}
        )
    objects = objects_of(statement)
    if not objects or is_conditional(statement) or not _is_of_writing(statement) or is_narrowed(statement, objects):
        return
    fields: _Fields = {**scope_of(statement, objects)._asdict(), "unless_noted": note}
    if (statement.is_lead_in and statement.unknown()) or (_is_of_messages(statement) and not fields["paths"]):
        return
    if any_has(statement.under("in"), "noun:comment") and not statement.has("joiner"):
        fields["within"] = "comments"
    for token in objects:
        yield from _ban(token, statement, fields)


def required(statement: Statement) -> Iterator[Check]:
    if any(token.is_unknown for token in statement.part("if", "unless", "except")):
        return
    if _bans_a_habit(statement):
        yield from banned(replace(statement, mood="forbid"))
    yield from holdings.implied(statement)
    statement = read_as_code(statement)
    yield from _confined(statement)
    if not statement.unknown("for", "in"):
        yield from _contraries(statement)
        yield from _accompanied(statement)


def _bans_a_habit(statement: Statement) -> bool:
    """ "Never catch" and "don't swallow" are mostly advice, but with code for an object they are bans."""
    opening = statement.words[:2]
    return any_has(opening[:1], "cue:forbid") and any(t.text.lower() in _CODE["habits"].split() for t in opening[1:])


def _is_of_writing(statement: Statement) -> bool:
    is_by_means = any((t.shape and t.prep == "with") or (t.has("construct") and " " in t.text) for t in statement.main)
    return is_by_means or not statement.verbs or not statement.verbs <= _NOT_WRITING


def _is_of_messages(statement: Statement) -> bool:
    is_framed = any_has(statement.surroundings, "noun:message", "noun:pr", "act:commit") and statement.has("trait")
    is_trailer = any(token.text.lower().rstrip(":").endswith("-by") for token in statement.main)
    is_of_files_too = statement.has("noun:file", "files", "noun:comment") or statement.says("in code")
    return (statement.has(*_OF_MESSAGES) or is_framed or is_trailer) and not is_of_files_too


def _note_in(tokens: Sequence[Token]) -> str:
    """The sort of remark that would make the code acceptable, unless the very remark is quoted."""
    if any(token.shape == "code" and not token.text.startswith("TODO") for token in tokens):
        return ""
    words = {word.removesuffix("s") for token in tokens for word in token.text.lower().split()}
    return next((name for name, entry in reversed(NOTES.items()) if words & set(entry["words"].split())), "")


def _contraries(statement: Statement) -> Iterator[Check]:
    """Asking for named exports bans default ones."""
    names = meanings(statement.main, "contrary")
    if not names or statement.unknown("to") or statement.has("noun:history"):
        return
    paths, but = scope_of(statement)
    but += tuple(path for other in statement.beside if other.bans for path in exceptions_of(other))
    is_order = statement.demands and len(statement.unknown()) < 2
    for name in names:
        is_plain = len(statement.unknown()) <= statement.says(DESCRIBED)
        is_listed = is_plain and not CONSTRUCTS[name].get("often_mentioned")
        if statement.mood == "require" or is_order or is_listed or statement.has("noun:agent"):
            yield ForbiddenContent(named=name, paths=paths, except_paths=but)


def _confined(statement: Statement) -> Iterator[Check]:
    """ "`process.env` may be read only in `config.ts`"; "only `db/` may import `pg`"."""
    main = statement.main
    only = next((at for at, token in enumerate(main) if token.has("cue:only")), None)
    if only is None:
        return
    is_place = [token for token in main if token.shape == "path" or token.has("files", "role", "area")]
    is_subject = (only + 1 < len(main) and any_has(main[only + 1 :], "cue:allow")) or statement.has("noun:copula")
    places = [
        token for token in is_place if token.prep or (is_subject and not any_has(main[: main.index(token)], "verb"))
    ]
    objects = [token for token in objects_of(statement) if token not in places and token.prep != "with"]
    objects = objects or [token for token in statement.things("code", "name", preps=("to",)) if statement.has("verb")]
    if not (objects and places) or statement.unknown("in"):
        return
    place, first = main.index(places[0]), main.index(objects[0])
    is_of_objects = (
        only < first and not any_has(main[only:first], "verb", "cue:allow", "verdict") and not only < place < first
    )
    is_of_objects = is_of_objects or (place < only < first and not statement.has("noun:copula"))
    is_permission = statement.has(
        "cue:allow", "verdict:allow", "verb:use", "verb:import", "verb:read", "verb:place", "prep:for"
    )
    for token in objects if is_permission and not is_of_objects else ():
        yield from _ban(token, statement, {"except_paths": places_of(places)})


def _accompanied(statement: Statement) -> Iterator[Check]:
    """ "Every `unsafe` block needs a `// SAFETY:` comment"; "always pass `timeout=` to `requests.get`"."""
    main = statement.main
    cue = next((at for at, token in enumerate(main) if token.has("cue:require")), None)
    if cue is None or len(statement.unknown()) > 2 or statement.part("rejected"):
        return
    subjects = [t for t in main[:cue] if not t.prep and (t.shape in ("code", "name") or t.has("construct"))]
    subjects = subjects or statement.things("code", preps=("to", "on", "in"))
    needed = [token for token in main[cue:] if token.shape in ("code", "name", "variable") and token not in subjects]
    note = _note_in(main[cue:])
    is_of_having = statement.has("verb:include", "sign:needs") or statement.says(
        "pass", "set", "specify", "reference", "link"
    )
    for token in subjects if is_of_having or note else ():
        is_remark = note or any(other.text.startswith(("//", "#")) for other in needed)
        takes_arguments = re.search(r"^<\w+|\(|\w\.[a-z]\w*$", token.text) and len(needed) == 1
        if is_remark or takes_arguments:
            parts = {**statement.parts, "without": [replace(other, shape="code") for other in needed if not note]}
            fields = {**scope_of(statement, [*subjects, *needed])._asdict(), "unless_noted": note}
            yield from _ban(token, replace(statement, parts=parts, main=[token]), fields)


def _ban(token: Token, statement: Statement, fields: _Fields) -> Iterator[Check]:
    text = _telling(token, statement)
    advice = [other.text for other in statement.recommended if other.shape in ("code", "name") and other.text != text]
    is_everywhere = not fields.get("paths") and not fields.get("except_paths")
    fields = {**fields, "instead": next(iter(advice), "")}
    if names := [QUOTED[text]] if token.quoted and text in QUOTED else token.meanings("construct"):
        yield from (ForbiddenContent(named=name, unless=_excuses(statement), **fields) for name in names)
    elif form := _form(text, token, statement):
        yield ForbiddenContent(code=text, used_as=form, **fields)
    elif _is_module(text, token, statement):
        name = text if token.quoted else _PACKAGES["spellings"].get(text.lower(), text)
        yield ForbiddenContent(imports=name, **fields)
        if _is_package(text, token, statement):
            yield from [NewDependency(packages=(name,), instead=fields["instead"])] * is_everywhere
        elif token.shape == "name" and not text.islower():  # one name out of a module
            yield ForbiddenContent(code=text, **fields)
    elif _is_searchable(text) and all(t.text in _ALSO_CODE for t in statement.things("command", preps=("",))):
        unless = (*_excuses(statement), *filter(compiled(snippets.code_pattern(text)).search, advice))
        if not any(snippets.opening(other) == snippets.opening(text) for other in unless):
            yield ForbiddenContent(code=text, unless=tuple(dict.fromkeys(unless)), **fields)
        if re.fullmatch(_PACKAGES["looks_like"], text) and statement.verbs <= {"use", "write"} and is_everywhere:
            yield NewDependency(packages=(text,), instead=fields["instead"])


def _telling(token: Token, statement: Statement) -> str:
    if not statement.is_sample:
        return token.text
    good = [other.text for sibling in statement.siblings if sibling.demands for other in sibling.main]
    is_one_of_few = sum(other.bans for other in statement.siblings if other.sentence != statement.sentence) < 3
    return telling_part(token.text, good) if is_one_of_few else ""


def _form(text: str, token: Token, statement: Statement) -> str:
    """The one use of a name that is banned: "never catch `Throwable`", "`provider` blocks"."""
    if token.shape == "text" and re.fullmatch(r"[\w' -]+", text):
        return "word"
    for name, entry in USES.items():
        is_said = "verbs" not in entry or statement.says(*entry["verbs"].split())
        if is_said and "fits" in entry and re.fullmatch(entry["fits"], text) and not is_package_name(text):
            return name
    return ""


def _is_package(text: str, token: Token, statement: Statement) -> bool:
    is_program = token.shape == "command" and text not in _ALSO_CODE
    is_called_so = statement.has("verb:install") or any_has(
        [*statement.under("", "as"), *statement.surroundings[-3:]], "noun:dependency"
    )
    is_spelled_so = bool(_QUALIFIED_PACKAGE.fullmatch(text))
    is_added = statement.says("add", "added", "adding", "introduce", "pull in", "bring in") and bool(
        re.fullmatch(r"[A-Z]\w+(?:\.[A-Z]\w+)+|[a-z0-9-]+/[a-z0-9-]+", text)
    )
    return is_package_name(text) or is_program or is_called_so or is_spelled_so or is_added


def _is_module(text: str, token: Token, statement: Statement) -> bool:
    is_imported = token.shape in ("path", "address") or statement.has("verb:import") or statement.says("imports")
    return bool(re.fullmatch(r"[\w@./*:~-]*[^:\s(]", text)) and (is_imported or _is_package(text, token, statement))


def _is_searchable(text: str) -> bool:
    return 1 < len(snippets.opening(text)) <= _LONGEST_SNIPPET and not _UNSEARCHABLE.search(text)


def _excuses(statement: Statement) -> tuple[str, ...]:
    """Code that makes the banned code fine."""
    own = [token.text for token in statement.main if token.shape]
    told = [token for token in statement.part("except", "unless", "without") if token.prep != "in"]
    variants = [
        t
        for other in statement.allowed
        for t in other.main
        if any(compiled(snippets.code_pattern(text)).search(t.text) for text in own)
    ]
    return tuple(t.text for t in (*told, *variants) if t.shape in ("code", "name") and t.text not in own)
