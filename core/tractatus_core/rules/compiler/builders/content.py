"""What files may not hold and must hold: code, imports, constructs, secrets, dependencies and headers."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from tractatus_core.rules.checks import snippets
from tractatus_core.rules.checks.content import CONSTRUCTS, ForbiddenContent, RequiredContent, compiled
from tractatus_core.rules.checks.dependency import NewDependency
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.path import ProtectedPath
from tractatus_core.rules.checks.secret import HardCodedSecret
from tractatus_core.rules.compiler.scope import exceptions_of, file_sets, is_conditional, scope_of
from tractatus_core.rules.compiler.shapes import PACKAGES
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, meanings
from tractatus_resources import load

_SPELLINGS = load("vocabulary/tools")["spellings"]
_QUOTED = {code: name for name, entry in CONSTRUCTS.items() for code in entry.get("code", ())}
_WRITING = {
    "use",
    "write",
    "import",
    "install",
    "include",
    "place",
    "create",
    "hardcode",
    "run",
    "read",
    "begin",
    "succeed",
    "finish",
    "treat",
}
_OBJECT = ("", "example", "with", "of", "as")
_PACKAGE_LIKE = load("vocabulary/tools")["package_like"]
_BLOCKS = load("vocabulary/tools")["blocks"]
_LONGEST_SNIPPET = 48


def banned(statement: Statement) -> Iterator[Check]:
    if is_conditional(statement):
        return
    yield from _secrets(statement)
    yield from _any_dependency(statement)
    if (
        statement.verbs
        and not statement.verbs & _WRITING
        and not any((t.shape and t.prep == "with") or (t.has("construct") and " " in t.text) for t in statement.main)
    ):
        return
    objects = _objects(statement)
    is_of_use = statement.has("verb", "verdict", "act:commit", "label") or not statement.is_contrast
    objects = [
        token
        for token in objects
        if token.quoted or token.shape != "name" or token.text.lower() in PACKAGES or not statement.unknown()
    ]
    objects = [
        token
        for token in objects
        if token.shape != "name" or is_of_use or not token.text.isalpha() or token.text in _QUOTED
    ]
    if statement.is_contrast and any(
        (o.unknown("for", "in", "on") and o.part("rejected") and any_has(o.main[:1], "prep"))
        or (len(o.unknown("")) > 2 and o.part("rejected") and o.mood != "order")
        for o in statement.beside
    ):
        return
    if not objects or (statement.is_lead_in and statement.unknown()) or _is_narrowed(statement, objects):
        return
    scope = scope_of(statement, objects)._asdict()
    if _is_only_of_messages(statement) and not scope["paths"]:
        return
    if any(token.has("noun:comment") and token.prep == "in" for token in statement.main) and not statement.has(
        "joiner"
    ):
        scope["within"] = "comments"
    for token in objects:
        yield from _ban(token, statement, scope)


def required(statement: Statement) -> Iterator[Check]:
    if any(token.is_unknown for token in statement.part("if", "unless", "except")):
        return
    scope = scope_of(statement)._asdict()
    scope["except_paths"] += tuple(path for other in statement.beside if other.bans for path in exceptions_of(other))
    for name in meanings(statement.main, "contrary") if not statement.unknown("for", "in", "to") else ():
        if (
            (statement.demands and len(statement.unknown()) < 2 and not statement.things("path", preps=("in",)))
            or statement.mood == "require"
        ) or (not statement.unknown() and name != "commonjs" and name != "non_ascii"):
            yield ForbiddenContent(named=name, **scope)
    yield from _header(statement)
    places = [
        token
        for token in statement.main
        if token.prep in ("in", "from", "to", "for") and (token.shape == "path" or token.has("files"))
    ]
    objects = [token for token in _objects(statement) if token not in places and token.prep != "with"]
    only = next((at for at, token in enumerate(statement.main) if token.has("cue:only")), -1)
    if only >= 0 and objects and not statement.unknown("in", "for"):
        first = statement.main.index(objects[0])
        places = places or [
            token for token in statement.main[only:first] if token.shape == "path" or token.has("files")
        ]
        is_of_place = places and (
            only > first
            or statement.has("cue:allow")
            or (statement.has("verb:use", "verb:import") and statement.main[only + 1 :][:1] != objects[:1])
        )
        for token in objects if is_of_place else ():
            yield from _ban(token, statement, {"except_paths": file_sets(places)})


def _objects(statement: Statement) -> list[Token]:
    is_importing = statement.has("verb:import")
    main = statement.main
    cue = next((at for at, token in enumerate(main) if token.has("cue:forbid")), 0)
    is_active = cue > 0 and any_has(main[cue:], "verb") and not any_has(main[cue:], "noun:copula")
    found = [
        token
        for token in main[cue if is_active else 0 :]
        if token.prep in _OBJECT or (token.text in _QUOTED and token.text.startswith("class")) or (token.prep == "from" and is_importing) or (token.prep == "to" and token.shape and any(t.text.lower().startswith("cast") for t in main))
        if token.shape in ("code", "name") or token.has("construct") or (token.quoted and token.text in _QUOTED)
        or (token.shape == "command" and " " not in token.text and (is_importing or statement.has("verb:install")))
        or (token.shape in ("path", "address") and is_importing and not (token.prep == "from" and any(t.shape and not t.prep for t in main[cue:])))
        or (token.shape == "path" and re.fullmatch(r"[a-z]+/[a-z]+", token.text) and statement.has("verb:use", "noun:dependency") and not token.prep)
        or (token.shape == "text" and statement.has("verb:write", "noun:comment") and " " in token.text and not statement.unknown())
    ]  # fmt: skip
    quoted = [token for token in found if token.shape]
    is_explained = (
        quoted
        and all(token.prep in ("example", "with") for token in quoted)
        and not any(
            t.has("construct") and t.prep != "example"
            for t in found
            if t.has("construct:focused_test", "construct:emoji")
        )
    )
    return quoted if is_explained else found


def _is_narrowed(statement: Statement, objects: Sequence[Token]) -> bool:
    """Words around the object tell when or how it is banned."""
    main = statement.main
    first = main.index(objects[0])
    has_verb = (
        bool(statement.verbs)
        or any(t.text.lower() in ("no", "avoid") for t in main)
        or any_has(main[first:], "verdict", "cue")
    )
    before = [token for token in main[:first] if token.is_unknown and not token.prep]
    if any(a.has("cue:forbid") and b.has("verb:think") for a, b in pairwise(main[:first])) and not objects[0].prep:
        return True
    if any(t.text.lower() in ("bypass", "skip", "circumvent") for t in main[:first]) and not objects[0].prep:
        return True
    if (
        before
        and objects[0].prep not in ("with", "example")
        and ((not has_verb and objects[0].shape != "code") or len(before) > 1 or not objects[0].shape)
    ):
        return True
    after = [token for token in main[first:] if token.is_unknown]
    if (
        any(t.prep in ("in", "on", "with", "as", "from") for t in after)
        or statement.unknown("in")
        or sum(not t.prep for t in after) > 1
    ):
        return True
    if any(
        t.shape in ("code", "name")
        and t.prep in ("in", "on", "for", "to")
        and t not in objects
        and not re.fullmatch(r"[a-z][\w-]*", t.text)
        for t in main
    ):
        return True
    if (objects[0].prep == "" and any(t.prep == "with" for t in objects)) or (
        objects[0].has("construct:mock") and (after or len(objects) > 1 or statement.has("noun:value"))
    ):
        return True
    return (
        any(t.prep in ("for", "to") for t in after) and not statement.has("noun:purpose") and not statement.recommended
    )


def _is_only_of_messages(statement: Statement) -> bool:
    is_own = any(
        t.has("noun:message", "noun:pr", "noun:pr_body", "noun:pr_title", "noun:subject", "noun:trailer")
        for t in statement.main
    )
    is_framed = any_has(statement.surroundings, "noun:message", "noun:pr", "act:commit") and not statement.has(
        "act:commit"
    )
    return (is_own or (is_framed and statement.has("trait"))) and not statement.has(
        "noun:file", "files", "noun:comment"
    )


def _ban(token: Token, statement: Statement, scope: dict[str, Any]) -> Iterator[Check]:
    text = _telling_part(token.text, statement)
    advice = [t.text for t in statement.recommended if t.shape in ("code", "name") and t.text != text]
    instead = next(iter(advice), "")
    names = [_QUOTED[text]] if token.quoted and text in _QUOTED else [] if token.quoted else token.meanings("construct")
    is_package = (
        text.lower() in PACKAGES
        or token.shape == "command"
        or statement.has("verb:install", "noun:dependency")
        or bool(re.fullmatch(r"@[\w-]+/[\w.*-]+|[\w.]+\.(?:com|org|in)/\S+", text))
    )
    is_module = (
        is_package
        or token.shape in ("path", "address")
        or (statement.has("verb:import") and "(" not in text and " " not in text)
    )
    if token.text in _BLOCKS and any(t.text.lower() in ("block", "blocks") for t in statement.main):
        yield ForbiddenContent(regex=rf'^\s*({text})\s+["{{]', example=f'{text} "a" {{', **scope)
    elif names:
        yield from (ForbiddenContent(named=name, instead=instead, **scope) for name in names)
    elif is_module and re.fullmatch(r"[\w@./*:~-]+", text):
        name = text if token.quoted else _SPELLINGS.get(text.lower(), text.lower())
        yield ForbiddenContent(imports=name, instead=instead, **scope)
        if is_package and not scope.get("paths") and not scope.get("except_paths"):
            yield NewDependency(packages=(name,), instead=instead)
        if token.shape == "name" and token.quoted and not is_package and not re.fullmatch(r"[a-z]+", text):
            yield ForbiddenContent(code=text, instead=instead, **scope)
    elif (
        len(snippets.opening(text)) <= _LONGEST_SNIPPET
        and len(text) > 1
        and not re.fullmatch(r"-+|\w+[_:]|>+", text)
        and not statement.things("command", preps=("",))
    ):
        pattern = compiled(snippets.code_pattern(text))
        fine = [
            *advice,
            *(t.text for t in statement.part("except", "unless", "without") if t.shape in ("code", "name")),
        ]
        fine += [t.text for other in statement.allowed for t in other.things("code", "name") if t.text != text]
        unless = tuple(other for other in fine if other not in advice or pattern.search(other))
        if not any(snippets.opening(other) == snippets.opening(text) for other in unless):
            yield ForbiddenContent(code=text, unless=unless, instead=instead, **scope)
        if re.fullmatch(_PACKAGE_LIKE, text) and statement.verbs <= {"use"} and not any(scope.values()):
            yield NewDependency(packages=(text,), instead=instead)


def _telling_part(code: str, statement: Statement) -> str:
    """A bad example is more than what is bad about it. That is the one call which the good examples lack."""
    if not statement.is_sample:
        return code
    good = " ".join(token.text for other in statement.siblings if other.demands for token in other.main)
    calls = [call for call in re.findall(r"\b\w+(?:\.\w+)+\(|\.\w+\(|\b\w+!?\(", code) if call not in good]
    imported = re.match(r"""import .* from ['"](.+)['"]|from (\S+) import""", code)
    if imported and (imported[1] or imported[2]) not in good:
        return f"from '{imported[1]}'" if imported[1] else f"from {imported[2]} import"
    calls = [
        f".{call.partition('.')[2]}" if "." in call and call.partition(".")[0] + "." in good else call for call in calls
    ]
    is_alone = sum(other.bans for other in statement.siblings if other.sentence != statement.sentence) < 3
    if len(calls) == 1 and good and is_alone and not re.search(r"\b(?:def|fn|func|function|class) ", code):
        return f"{calls[0]})"
    return (
        code
        if len(code.split()) <= 3
        and not code.startswith("return")
        and is_alone
        and re.search(r"\w\w", code)
        and code not in good
        and code[-1] not in "{(,:"
        else ""
    )


def _secrets(statement: Statement) -> Iterator[Check]:
    if not any(token.has("noun:secret") and token.prep in ("", "example", "of") for token in statement.main):
        return
    if any(
        before.is_unknown and token.text.lower().startswith(("token", "key"))
        for before, token in pairwise(statement.main)
    ):
        return  # design tokens, foreign keys
    is_logged = any(re.match(r"log|print|echo|output|expose|error", token.text.lower()) for token in statement.main)
    is_committed = bool(set(statement.acts) & {"commit", "push"}) or statement.has("noun:git")
    is_written = statement.verbs & {"hardcode", "write", "place", "include"} or (not statement.verbs and not is_logged)
    is_written = is_written and (
        statement.verbs
        or statement.has("prep:in", "prep:out", "mark:filler")
        or statement.leans_on
        or len(statement.beside) == 0
    )
    if is_committed or (
        is_written
        and not statement.unknown("in", "to")
        and not any(t.prep and t.shape in ("code", "name") for t in statement.main)
    ):
        scope = scope_of(statement)
        yield HardCodedSecret(
            paths=() if scope.paths == ("@code",) or statement.has("joiner") else scope.paths,
            except_paths=scope.except_paths,
        )
    if is_committed:
        yield ProtectedPath(paths=("@keys",), against=("commit",))


def _any_dependency(statement: Statement) -> Iterator[Check]:
    is_named = any(t.has("noun:dependency") and t.prep in ("", "of") for t in statement.main) and not statement.things(
        "name", "code", "command"
    )
    is_adding = statement.verbs & {"write", "install", "import"} or (
        statement.has("noun:new") and not statement.verbs - {"use", "include"}
    )
    is_adding = is_adding or (
        not statement.verbs and any(t.text.lower() in ("third-party", "external") for t in statement.main)
    )
    if (
        (
            is_named
            and is_adding
            and not statement.unknown("", "in", "on", "for", "to")
            and not statement.acts
            and not statement.things("path", preps=("with",))
        )
        and not any(t.text.lower() in ("by hand", "manually") for t in statement.main)
        and not statement.has("verb:edit")
    ):
        yield NewDependency(
            except_dev=statement.has("noun:runtime")
            or any(t.text.lower().startswith("dev") for o in statement.allowed for t in o.main)
        )


def _header(statement: Statement) -> Iterator[Check]:
    main = statement.main
    is_of_files = (
        statement.has("files")
        or any(re.search(r"\b(?:file|module|script)s?$", t.text.lower()) for t in main)
        or statement.things("path")
    )
    is_every = statement.mood == "require" or any(t.text.lower() in ("every", "each", "all", "new") for t in main)
    at_top = statement.has("verb:begin", "noun:top", "noun:licence")
    if (
        statement.is_sample
        or not (
            is_of_files
            and is_every
            and (
                at_top
                or (
                    (statement.demands or statement.has("verb:include", "verb:use"))
                    and statement.has("verb:include", "cue:require", "verb:write", "verb:use")
                )
            )
        )
        or statement.has("noun:file_name", "verb:name", "noun:message")
    ):
        return
    texts = [
        t.text
        for t in main
        if t.quoted
        and t.prep in ("", "with", "example")
        and (t.shape in ("code", "text") or t.text.startswith(("set -", "#!", "use ", "SPDX")))
    ]
    is_statement = (
        texts
        and re.search(r"[ =]|^#|^@", texts[0])
        and (at_top or any(re.search(r"\b(?:file|script|module)s?$", t.text.lower()) for t in main))
    )
    texts = (
        texts
        if is_statement
        else ["Copyright|SPDX|License"] * (statement.has("noun:licence") and not statement.has("verb:edit"))
    )
    paths = file_sets(
        [
            token
            for token in main
            if token.text not in texts
            and token.prep != "from"
            and not (token.shape == "path" and token.prep == "in" and "." in token.text and "*" not in token.text)
        ]
    )
    if len(statement.unknown()) <= 1 + statement.has("noun:licence") * 3:
        scope = scope_of(statement)
        for text in texts:
            yield RequiredContent(
                text=text, at_top=at_top, paths=paths or scope.paths or ("@code",), except_paths=scope.except_paths
            )
