"""Code, imports and constructs that may not be written."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from tractatus_core.rules.checks import snippets
from tractatus_core.rules.checks.content import CONSTRUCTS, ForbiddenContent, compiled
from tractatus_core.rules.checks.dependency import NewDependency
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.compiler.samples import telling_part
from tractatus_core.rules.compiler.scope import exceptions_of, file_sets, is_conditional, scope_of
from tractatus_core.rules.compiler.shapes import PACKAGES
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, meanings, things_among
from tractatus_resources import load

_TOOLS = load("vocabulary/tools")
_QUOTED = {code: name for name, entry in CONSTRUCTS.items() for code in entry.get("code", ())}
# Verbs whose object is there already, so that banning the act does not ban the code.
_NOT_WRITING = {"edit", "delete", "move", "name", "replace", "connect", "target", "pin", "think", "fail"}
_OF_MESSAGES = ("noun:message", "noun:pr", "noun:pr_body", "noun:pr_title", "noun:subject", "noun:trailer")
_QUALIFIED_PACKAGE = re.compile(r"@[\w-]+/[\w.*-]+|[\w.]+\.(?:com|org|in)/\S+")
_LONGEST_SNIPPET = 48


def banned(statement: Statement) -> Iterator[Check]:
    is_by_means = any((t.shape and t.prep == "with") or (t.has("construct") and " " in t.text) for t in statement.main)
    if is_conditional(statement) or (statement.verbs and statement.verbs <= _NOT_WRITING and not is_by_means):
        return
    objects = [token for token in _objects(statement) if not _is_only_a_word(token, statement)]
    if not objects or (statement.is_lead_in and statement.unknown()) or _is_narrowed(statement, objects):
        return
    scope = scope_of(statement, objects)._asdict()
    if _is_only_of_messages(statement) and not scope["paths"]:
        return
    if any_has(statement.under("in"), "noun:comment") and not statement.has("joiner"):
        scope["within"] = "comments"
    if any(
        other.bans and (other.has("sign:other", "sign:elsewhere")) for other in (statement, *statement.beside)
    ):  # "Config is read in `a.ts`. No other file may use X."
        scope["except_paths"] += file_sets(
            [t for o in statement.beside for t in o.tokens if t.shape == "path" and not o.bans]
        )
    for token in objects:
        yield from _ban(token, statement, scope)


def required(statement: Statement) -> Iterator[Check]:
    if any(token.is_unknown for token in statement.part("if", "unless", "except")) or statement.unknown("for", "in"):
        return
    yield from _contraries(statement)
    yield from _confined(statement)


def _contraries(statement: Statement) -> Iterator[Check]:
    """Asking for named exports bans default ones."""
    scope = scope_of(statement)._asdict()
    scope["except_paths"] += tuple(path for other in statement.beside if other.bans for path in exceptions_of(other))
    is_order = statement.demands and len(statement.unknown()) < 2 and not statement.things("path", preps=("in",))
    for name in meanings(statement.main, "contrary") if not statement.unknown("to") else ():
        is_listed = not statement.unknown() and name not in ("commonjs", "non_ascii")
        if statement.mood == "require" or is_order or is_listed:
            yield ForbiddenContent(named=name, **scope)


def _confined(statement: Statement) -> Iterator[Check]:
    """ "`process.env` may be read only in `config.ts`"; "only `db/` may import `pg`"."""
    main = statement.main
    places = [
        token for token in statement.under("in", "from", "to", "for") if token.shape == "path" or token.has("files")
    ]
    objects = [token for token in _objects(statement) if token not in places and token.prep != "with"]
    only = next((at for at, token in enumerate(main) if token.has("cue:only")), None)
    if only is None or not objects:
        return
    first = main.index(objects[0])
    places = places or [token for token in main[only:first] if token.shape == "path" or token.has("files")]
    is_of_place = (
        only > first or statement.has("cue:allow") or (statement.has("verb:use", "verb:import") and first > only + 1)
    )
    for token in objects if places and is_of_place else ():
        yield from _ban(token, statement, {"except_paths": file_sets(places)})


def _objects(statement: Statement) -> list[Token]:
    main = statement.main
    cue = next((at for at, token in enumerate(main) if token.has("cue:forbid")), 0)
    is_passive = any_has(main[cue:], "noun:copula") or (
        not things_among(main[cue:]) and not any_has(main[cue:], "construct")
    )
    said = main if is_passive or not any_has(main[cue:], "verb") else main[cue:]
    found = [token for token in said if _is_in_object_position(token, statement) and _is_code(token, statement, said)]
    quoted = things_among(found)
    if statement.things("option"):  # "skipping tests (`-DskipTests`)" is about the option
        return [token for token in found if token.shape]
    is_only_illustrated = any_has(found, "construct:focused_test", "construct:emoji", "construct:relative_import")
    return (
        quoted if quoted and all(t.prep in ("example", "with") for t in quoted) and not is_only_illustrated else found
    )


def _is_in_object_position(token: Token, statement: Statement) -> bool:
    if token.prep == "from":
        return statement.has("verb:import")
    if token.prep in ("to", "in"):
        return bool(token.shape) and (
            token.text.startswith("class ") or (token.prep == "to" and statement.says("cast", "casting"))
        )
    return token.prep in ("", "example", "with", "of", "as")


def _is_code(token: Token, statement: Statement, said: Sequence[Token]) -> bool:
    is_imported = statement.has("verb:import")
    match token.shape:
        case "command":
            is_function = token.text in _TOOLS["also_code"] and not statement.has("verb:run")
            is_function = is_function and (
                bool(statement.things("code", "name")) or any_has([*statement.main, *statement.surroundings], "files")
            )
            return is_function or (" " not in token.text and statement.has("verb:import", "verb:install"))
        case "path" | "address" if is_imported:
            return token.prep != "from" or not any(other.shape and not other.prep for other in said)
        case "path":  # Go's `io/ioutil`
            return (
                bool(re.fullmatch(r"[a-z]+/[a-z]+", token.text))
                and statement.has("verb:use", "noun:dependency")
                and not token.prep
            )
        case "text":
            return " " in token.text and statement.has("verb:write", "noun:comment") and not statement.unknown()
    return token.shape in ("code", "name") or token.has("construct") or (token.quoted and token.text in _QUOTED)


def _is_only_a_word(token: Token, statement: Statement) -> bool:
    """A bare name is code only where the sentence is plainly about using it."""
    if token.shape != "name" or token.text in _QUOTED or token.text.lower() in PACKAGES:
        return False
    is_example = statement.is_contrast and token.text.isalpha() and not statement.has("verb", "verdict", "label")
    return is_example or (not token.quoted and bool(statement.unknown()))


def _is_narrowed(statement: Statement, objects: Sequence[Token]) -> bool:
    """Words around the object tell when or how it is banned."""
    first, after = objects[0], statement.after(objects[0])
    before = statement.main[: len(statement.main) - len(after) - 1]
    is_other_act = any(
        (a.has("cue:forbid") and b.has("verb:think")) or b.has("sign:evade") for a, b in pairwise(before)
    )
    strange = [token for token in before if token.is_unknown and not token.prep]
    has_verb = (
        statement.verbs or statement.says("no", "avoid") or any_has(after, "verdict", "cue") or first.shape == "code"
    )
    if first.prep not in ("with", "example") and (
        is_other_act or len(strange) > 1 + any_has(before, "cue") or (strange and not (has_verb and first.shape))
    ):
        return True
    later = [token for token in after if token.is_unknown]
    if (
        statement.unknown("in")
        or any(t.prep in ("on", "with", "as", "from") for t in later)
        or sum(not t.prep for t in later) > 1 + any_has(after, "verdict", "cue")
    ):
        return True
    is_beside_code = any(
        t not in objects and not t.text.islower()
        for t in statement.things("code", "name", preps=("in", "on", "for", "to"))
    )
    is_paired = not first.prep and any(token.prep == "with" for token in objects)
    is_some_mock = first.has("construct:mock") and (later or objects[1:] or statement.has("noun:value"))
    is_for_one_end = any(t.prep in ("for", "to") for t in later) and not (
        statement.has("noun:purpose") or statement.recommended
    )
    return bool(is_beside_code or is_paired or is_some_mock or is_for_one_end)


def _is_only_of_messages(statement: Statement) -> bool:
    is_framed = any_has(statement.surroundings, "noun:message", "noun:pr", "act:commit") and statement.has("trait")
    is_framed = is_framed or any(token.text.lower().rstrip(":").endswith("-by") for token in statement.main)
    return (statement.has(*_OF_MESSAGES) or is_framed) and not statement.has("noun:file", "files", "noun:comment")


def _ban(token: Token, statement: Statement, scope: dict[str, Any]) -> Iterator[Check]:
    good = [other.text for sibling in statement.siblings if sibling.demands for other in sibling.main]
    is_alone = sum(other.bans for other in statement.siblings if other.sentence != statement.sentence) < 3
    text = (
        telling_part(token.text, good)
        if statement.is_sample and is_alone
        else ""
        if statement.is_sample
        else token.text
    )
    advice = [other.text for other in statement.recommended if other.shape in ("code", "name") and other.text != text]
    shared = {**scope, "instead": next(iter(advice), "")}
    is_everywhere = not any(scope.values())
    is_package = (
        text.lower() in PACKAGES
        or (token.shape == "command" and text not in _TOOLS["also_code"])
        or statement.has("verb:install", "noun:dependency")
        or _QUALIFIED_PACKAGE.fullmatch(text)
    )
    is_module = is_package or token.shape in ("path", "address") or statement.has("verb:import")
    if text in _TOOLS["blocks"] and statement.says("block", "blocks"):
        yield ForbiddenContent(regex=rf'^\s*({text})\s+["{{]', example=f'{text} "a" {{', **shared)
    elif names := [_QUOTED[text]] if token.quoted and text in _QUOTED else token.meanings("construct"):
        yield from (ForbiddenContent(named=name, **shared) for name in names)
    elif is_module and re.fullmatch(r"[\w@./*:~-]+", text):
        name = text if token.quoted else _TOOLS["spellings"].get(text.lower(), text.lower())
        yield ForbiddenContent(imports=name, **shared)
        if is_package and is_everywhere:
            yield NewDependency(packages=(name,), instead=shared["instead"])
        elif not is_package and token.shape == "name" and not text.islower():  # one name out of a module
            yield ForbiddenContent(code=text, **shared)
    elif _is_searchable(text) and all(t.text in _TOOLS["also_code"] for t in statement.things("command", preps=("",))):
        yield from _snippet(text, advice, statement, shared)
        if re.fullmatch(_TOOLS["package_like"], text) and statement.verbs <= {"use"} and is_everywhere:
            yield NewDependency(packages=(text,), instead=shared["instead"])


def _is_searchable(text: str) -> bool:
    return 1 < len(snippets.opening(text)) <= _LONGEST_SNIPPET and not re.fullmatch(r"-+|\w+[_:]|>+", text)


def _snippet(text: str, advice: Sequence[str], statement: Statement, shared: dict[str, Any]) -> Iterator[Check]:
    excuses = [*statement.part("except", "unless", "without"), *(t for other in statement.allowed for t in other.main)]
    unless = [token.text for token in excuses if token.shape in ("code", "name") and token.text != text]
    unless = [other for other in unless if not any(other == own.text for own in statement.main)]
    unless += filter(compiled(snippets.code_pattern(text)).search, advice)
    if not any(snippets.opening(other) == snippets.opening(text) for other in unless):
        yield ForbiddenContent(code=text, unless=tuple(unless), **shared)
