"""From one banned thing to its checks: a construct, one use of a name, an import, a package or a snippet."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from tractatus_core.rules.checks import snippets
from tractatus_core.rules.checks.constructs import CONSTRUCTS, NOTES, QUOTED, SHAPED, USES
from tractatus_core.rules.checks.content import ForbiddenContent, compiled
from tractatus_core.rules.checks.dependency import NewDependency
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.compiler.builders.code_senses import is_package_name
from tractatus_core.rules.compiler.builders.code_words import fitting, is_started_by_code
from tractatus_core.rules.compiler.samples import telling_part
from tractatus_core.rules.compiler.scope import INLINE_TESTS
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has
from tractatus_resources import load

Fields = dict[str, Any]  # what the checks of one statement share

_CODE = load("vocabulary/code")
_PACKAGES = load("vocabulary/packages")
_ALSO_CODE = load("vocabulary/tools")["also_code"]
_QUALIFIED_PACKAGE = re.compile(r"@[\w-]+/[\w.*-]+|[\w.]+\.(?:com|org|in)/\S+")
# A prefix, a date, a sentence or an invented example.
_UNSEARCHABLE = re.compile(
    r"""^(?:-+|>+|[^_]\w*_|[a-z]+:|_[^_]\w*|[\d-]+|pass)$|^!?(?:[Mm]y|[Ss]ome|your)[A-Z_]\w*$|"""
    r"""^["']?[A-Z][a-z]+(?: [a-z.]+)+["']?$|[a-z]Foo|^(?:true|false|\d+[a-z]+|&&|\[skip ci\])$|\.mdc?$|^\$VAR$"""
)
_FOLDER = re.compile(r"[\w/-]+")
_INSTANCES = {name: entry["instance"] for name, entry in CONSTRUCTS.items() if "instance" in entry}
_LONGEST_SNIPPET = 48


def note_in(tokens: Sequence[Token]) -> str:
    """The sort of remark that would make the code acceptable, unless the very remark is quoted."""
    if any(token.shape == "code" and not token.text.startswith("TODO") for token in tokens):
        return ""
    words = {word.removesuffix("s") for token in tokens for word in token.text.lower().split()}
    return next((name for name, entry in reversed(NOTES.items()) if words & set(entry["words"].split())), "")


def bans_of(token: Token, statement: Statement, fields: Fields) -> Iterator[Check]:
    text = _telling(token, statement)
    advice = [other.text for other in statement.recommended if other.shape in ("code", "name") and other.text != text]
    text = _without_shared_arguments(text, advice)
    text += "*" * (text.endswith("_") and statement.says("prefix") and len(text) > 3)
    is_everywhere = not fields.get("paths") and not fields.get("except_paths")
    fields = {**fields, "instead": next(iter(advice), "")}
    if text in fields.get("paths", ()):  # it is the place that is spoken of
        return
    if names := _constructs(text, token, statement):
        yield from (ForbiddenContent(named=name, unless=_excuses(statement), **fields) for name in names)
    elif form := _form(text, token, statement):
        yield ForbiddenContent(code=text.removesuffix("()"), used_as=form, **fields)
    elif _is_module(text, token, statement):
        name = text if token.quoted else _PACKAGES["spellings"].get(text.lower(), text)
        yield ForbiddenContent(imports=name, **fields)
        if _is_package(text, token, statement) and not _is_no_download(text, statement):
            packages = tuple({text.lower(): text, name.lower(): name}.values())
            folders = tuple(path for path in fields.get("paths", ()) if _FOLDER.fullmatch(path))
            if is_everywhere or (folders and not fields.get("except_paths")):
                yield NewDependency(packages=packages, paths=folders, instead=fields["instead"])
        elif token.shape == "name" and not text.islower() and not statement.under("for"):  # one name out of a module
            yield ForbiddenContent(code=text, **fields)
    elif _is_searchable(text) and all(t.text in _ALSO_CODE for t in statement.things("command", preps=("",))):
        unless = (*_excuses(statement), *_advised_uses(text, advice, statement))
        if not any(snippets.opening(other) == snippets.opening(text) for other in unless):
            yield ForbiddenContent(code=text, unless=tuple(dict.fromkeys(unless)), **fields)
        if _may_be_package(text, statement) and is_everywhere:
            yield NewDependency(packages=(text,), instead=fields["instead"])


def _constructs(text: str, token: Token, statement: Statement) -> list[str]:
    if token.quoted and text in QUOTED:
        return [QUOTED[text]]
    is_an_instance = token.prep == "example" or any(text[1:] == other.text for other in statement.recommended)
    shapes = {**SHAPED, **_INSTANCES} if is_an_instance else SHAPED
    return [name for name, shape in shapes.items() if re.fullmatch(shape, text)] or token.meanings("construct")


def _advised_uses(text: str, advice: Sequence[str], statement: Statement) -> Iterator[str]:
    """Advice that has the banned code in it. If that is within a call, any such call will do."""
    if any(other.has("noun:bare") for other in (statement, *statement.beside)):
        advice = [*advice, *(t.text for other in statement.beside if not other.bans for t in other.things("code"))]
    for other in advice:
        if found := compiled(snippets.code_pattern(text)).search(other):
            wrapper = re.match(r"[\w.:!]+\(", other[: found.start() + 1])
            yield f"{wrapper[0]}...)" if wrapper else other


def _without_shared_arguments(text: str, advice: Sequence[str]) -> str:
    """Of `Dict[str, Any]` for `dict[str, Any]`, what is in the brackets is not the point."""
    call = re.fullmatch(r"([\w.:!]+)([(\[<])(.+)([)\]>])", text)
    if call and any(call[3] in other and call[1] not in other for other in advice):
        return f"{call[1]}{call[2]}...{call[4]}"
    return text


def _telling(token: Token, statement: Statement) -> str:
    if not statement.is_sample:
        return token.text
    good = [other.text for sibling in statement.siblings if sibling.demands for other in sibling.main]
    is_one_of_few = sum(other.bans for other in statement.siblings if other.sentence != statement.sentence) < 3
    return telling_part(token.text, good) if is_one_of_few else ""


def _form(text: str, token: Token, statement: Statement) -> str:
    """The one use of a name that is banned: "never catch `Throwable`", "`provider` blocks"."""
    if token.shape == "command" and is_started_by_code(statement):
        return "spawned"
    if re.fullmatch(r"\w[\w.]*\(\)", text) and fitting(statement.main, "arguments args + without no.arg"):
        return "argless"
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
    is_called_so = is_called_so and not re.match(r"@[A-Z]|[a-z]+\.[A-Z]", text)  # an annotation, or a member
    is_spelled_so = bool(_QUALIFIED_PACKAGE.fullmatch(text))
    is_added = statement.says("add", "added", "adding", "introduce", "pull in", "bring in") and bool(
        re.fullmatch(r"[A-Z]\w+(?:\.[A-Z]\w+)+|[a-z0-9-]+/[a-z0-9-]+", text)
    )
    is_spelled_so = is_spelled_so or (
        statement.has("verb:import") and bool(re.fullmatch(_PACKAGES["looks_like"], text))
    )
    return is_package_name(text) or is_program or is_called_so or is_spelled_so or is_added


def _is_no_download(text: str, statement: Statement) -> bool:
    """A folder of the project, or a part of the language."""
    is_standard = text.lower() in _PACKAGES["standard"].split() or re.match(r"(?:dart|node|bun):", text)
    return bool(is_standard) or text.endswith("/") or statement.says("standard", "stdlib", "built-in")


def _may_be_package(text: str, statement: Statement) -> bool:
    """By its look, or by the company that it keeps."""
    around = [token for other in (statement, *statement.beside) for token in (*other.tokens, *other.part("reason"))]
    names = [token.text for token in around if token.shape == "name"]
    is_among_packages = any(is_package_name(name) or _QUALIFIED_PACKAGE.fullmatch(name) for name in names)
    is_hinted = is_among_packages or fitting(around, _PACKAGES["hints"])
    is_plausible = re.fullmatch(r"[a-z][a-z0-9-]+", text) and text not in _CODE["builtins"].split() and is_hinted
    return bool(is_plausible or re.fullmatch(_PACKAGES["looks_like"], text)) and statement.verbs <= {"use", "write"}


def _is_module(text: str, token: Token, statement: Statement) -> bool:
    is_imported = token.shape in ("path", "address") or statement.has("verb:import") or statement.says("imports")
    return bool(re.fullmatch(r"[\w@./*:~-]*[\w*/]", text)) and (is_imported or _is_package(text, token, statement))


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
    excuses = [t.text for t in (*told, *variants) if t.shape in ("code", "name") and t.text not in own]
    excuses = [text for text in excuses if not any(t.text == text and t.prep == "for" and not t.quoted for t in told)]
    return tuple("main(...)" if text in ("main", "main()") else text for text in excuses if text != INLINE_TESTS)
