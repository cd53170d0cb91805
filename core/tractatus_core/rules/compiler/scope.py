"""Where a statement holds, and whether it hangs on a condition that no check could follow."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tractatus_core.rules.checks.file_sets import BOTH, is_among
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, any_says, meanings
from tractatus_resources import load

INLINE_TESTS = "#[cfg(test)]"

_DOTTED = re.compile(r"[a-z_]+(?:\.[a-z_]+){2,}")
_OWNING = load("vocabulary/code")["owning"].split()


class Scope(NamedTuple):
    paths: tuple[str, ...]
    except_paths: tuple[str, ...]


def glob_of(text: str) -> str:
    glob = re.sub(r"<[^<>]*>|\{[^{},]*\}|\.\.\.|\bN{3,}\b|X{3,}", "*", text)
    is_suffix = re.fullmatch(r"\.(?:(?:d|test|spec|g|gen|pb|min|stories|generated|module)\.)?\w+", glob)
    is_dotfile = glob.startswith((".env", ".git", ".DS")) or glob.endswith("rc") or len(glob.rpartition(".")[2]) > 7
    is_folder = glob in (".venv", ".next", ".idea", ".vscode", ".claude", ".husky")
    return (
        f"*{glob}"
        if (is_suffix and not is_dotfile and not is_folder) or (re.fullmatch(r"_\w+\.\w+", glob) and "__" not in glob)
        else glob
    )


def file_sets(tokens: Sequence[Token], names_too: bool = False) -> tuple[str, ...]:
    """ "Go tests in `api/`" is one set; "tests or scripts" is two."""
    paths = [glob_of(t.text) for t in tokens if t.shape == "path" or (names_too and t.shape == "name" and t.quoted)]
    words = [token for token in tokens if not token.shape]
    languages = [f"@{name}" for name in meanings(words, "language")]
    sorts = [f"@{name}" for name in meanings(words, "files") if f"@{name}" not in languages]
    is_list = any_has(tokens, "joiner") or any(token.text == "," for token in tokens)
    folders, files = (
        [p for p in paths if "." not in p.rpartition("/")[2]],
        [p for p in paths if "." in p.rpartition("/")[2]],
    )
    is_within = (
        files and folders and any(t.prep == "in" for t in tokens if glob_of(t.text) in folders) and "*" in files[0]
    )
    sets = [f"{file}{BOTH}{folder}" for file in files for folder in folders] if is_within else paths
    sets = [*sets, *sorts] if is_list or not sets else sets
    triples = zip(tokens, tokens[1:], tokens[2:], strict=False)
    if any(
        a.has("language") and b.has("joiner:or") and c.has("files") and not c.has("language") for a, b, c in triples
    ):
        return (*sets, *languages)  # "CSS or components"
    if languages and sets and not files:
        return tuple(f"{one}{BOTH}{language}" for one in sets for language in languages)
    return tuple(dict.fromkeys(sets or languages))


def places_of(tokens: Sequence[Token], names_too: bool = False) -> tuple[str, ...]:
    """The sets of files, or else those called after a job ("models") or a part of the project ("the billing app")."""
    sets = file_sets(tokens, names_too)
    is_vague = all(token.has("language") for token in tokens if token.shape or token.has("files"))
    called = [token for token in tokens if token.has("role", "area")]
    if any_has(tokens, "joiner") or not is_vague:
        return (*sets, *(glob for token in called if any_has(tokens, "joiner") for glob in _called(token.text)))
    return tuple(glob for token in called[-1:] for glob in _called(token.text)) or sets


def singular(word: str) -> str:
    return re.sub(r"ies$", "y", word.lower()) if word.endswith("ies") else word.lower().removesuffix("s")


def scope_of(statement: Statement, leaving_out: Sequence[Token] = ()) -> Scope:
    """For a rule about what files hold."""
    own = [token for token in _places(statement) if token not in leaving_out]
    paths = places_of(own, names_too=True) or _from_opening(statement) or _from_frames(statement)
    excepted = [*exceptions_of(statement), *_homes(statement)]
    is_of_production = any_has([*statement.main, *statement.part("if"), *statement.surroundings], "noun:production")
    if is_of_production or statement.says("non-test") or any_has(statement.under("in"), "noun:runtime"):
        excepted += ["@tests", "scripts/", "examples/"]
    if statement.has("prep:out") and paths == ("@code",):
        paths = ()
    return Scope(tuple(path for path in paths if path not in excepted), tuple(dict.fromkeys(excepted)))


def exceptions_of(statement: Statement) -> tuple[str, ...]:
    own = {token.text for token in statement.main if token.shape}
    found = list(places_of(statement.part("except", "unless"), names_too=any_has(statement.part("except"), "prep:in")))
    found += ["@tests" for token in statement.part("except", "unless") if token.text == INLINE_TESTS]
    excepting = [
        other for other in statement.beside if other.says("exception", "excepted", "exempt") and not other.bans
    ]
    for other in (*statement.allowed, *excepting):
        named = {token.text for token in other.things("code", "name")}
        is_about_it = not named and not any("need" in token.text for token in other.main if token.has("cue"))
        is_about_it = is_about_it and (other in statement.beside or len(other.unknown()) < 3)
        if is_about_it or named & own or other.has("label:allow"):
            tokens = [token for token in other.tokens if token.text not in own]
            found += file_sets([token for token in tokens if token.shape == "path"] or tokens)
    return tuple(dict.fromkeys(found))


def _homes(statement: Statement) -> tuple[str, ...]:
    """Where a banned thing belongs: "go through `env.ts`", "it is read in `a.ts`, and no other file may"."""
    others = [other for other in statement.beside if not other.bans]
    if any(other.bans and other.has("sign:other", "sign:elsewhere") for other in (statement, *statement.beside)):
        modules = [t.text for other in others for t in other.under("from", "in") if _DOTTED.fullmatch(t.text)]
        paths = file_sets([token for other in others for token in other.tokens if token.shape == "path"])
        return (*paths, *(f"{module.replace('.', '/')}{end}" for module in modules for end in (".*", "/")))
    if owners := [other for other in others if other.says(*_OWNING) and other.things("path")]:
        return file_sets([token for other in owners for token in other.things("path")])
    is_wrapped = statement.says("directly", "direct", "raw") or statement.is_contrast
    told = [token.text for other in others if other.demands and is_wrapped for token in other.things("path")]
    return tuple(
        path for path in told if "*" not in path and re.search(r"\w\.\w+$", path) and is_among(path, ("@code",))
    )


def _called(word: str) -> list[str]:
    one = singular(word)
    file = f"{one}.*" if one == word.lower() else f"{{{word.lower()},{one}}}.*"
    return [f"{word.lower()}/", f"{word.title()}/", file, f"*{{_{one},.{one},-{one},{one.title()}}}.*"]


def is_conditional(statement: Statement) -> bool:
    """It holds only at times, or has exceptions, that are told in words which no check can follow."""
    order = [name for name, part in statement.parts.items() if part]
    is_gloss = order[:2] == ["except", "if"] and any(token.shape == "path" for token in statement.part("except"))
    condition = [] if is_gloss else statement.part("if", "after", "before")  # "except in `a/`, where it is needed"
    is_general = all(
        t.is_mark or (t.tags and not t.has("verb:fail", "noun:green", "noun:copula", "verb:think")) or t.shape == "path"
        for t in condition
    )
    if not is_general or statement.part("before"):
        return True
    exception = statement.part("except", "unless", "without")
    return bool(exception) and not any(token.shape or token.has("files", "role", "area") for token in exception)


def _places(statement: Statement) -> list[Token]:
    main = statement.main
    cue = next((at for at, token in enumerate(main) if token.has("cue", "verb")), 0)
    is_subject_first = (
        cue > 0
        and not any_has(main[cue : cue + 2], "verb:place")
        and main[cue].has("cue")
        and not any_has(main[cue:], "noun:copula")
    )
    is_subject_first = is_subject_first or (cue > 0 and any_says(main[cue + 1 : cue + 2], "no"))  # "models get no X"
    subject = [t for t in main[:cue] if is_subject_first and t.shape != "name"]
    placed = [
        t
        for t in main
        if t.prep in ("in", "out")
        or (t.prep == "on" and t.has("files"))
        or (t.prep == "of" and statement.says("stay out", "stays out"))
        or (t.prep in ("for", "to", "from") and t.shape != "name")
    ]
    placed += [
        t for t in main[:cue] if t.shape == "path" and not t.prep and statement.leans_on and not statement.is_contrast
    ]
    if statement.has("verb:import"):  # "never import from X" says what, and "import X from Y" where
        is_what = not any(t.shape and t.prep in ("", "example") and t not in subject for t in main)
        placed = [t for t in placed if not (t.prep == "from" and is_what)]
    if statement.has("verb:import"):  # where the subject gets a thing is not where the subject is
        placed = [t for t in placed if not (t.prep == "from" and t in main[:cue])]
        subject = [t for t in subject if t.prep != "from"]
    languages = [token for token in main if token.has("language")]
    found = [*subject, *placed, *languages, *statement.part("if")]
    return [
        t
        for t in found
        if not (
            t.has("files:root")
            or (t.has("language") and t.prep not in ("", "in", "for"))
            or (t.shape == "name" and not re.fullmatch(r"[a-z][\w-]*", t.text))
        )
    ]


def _from_opening(statement: Statement) -> tuple[str, ...]:
    """A ban with no subject shares what its passage opens with: "In `src/`, log; no prints", "`db/`: models. No X"."""
    if not (statement.beside and any_has(statement.main[:1], "cue")) or statement.has("sign:other", "sign:elsewhere"):
        return ()
    opener = statement.beside[0]
    is_same_sentence = opener.sentence == statement.sentence and statement.joiner != "."
    if opener.joiner != "." or not (is_same_sentence or len(opener.words) == 1):
        return ()
    verb = next((at for at, t in enumerate(opener.main) if t.has("cue", "verb", "noun:copula")), len(opener.main))
    if any_has(opener.main[verb : verb + 1], "noun:copula"):
        return ()
    own = {token.text for token in statement.main}
    return file_sets([token for token in opener.main[:verb] if _is_folder(token) and token.text not in own])


def _is_folder(token: Token) -> bool:
    return token.shape == "path" and ("*" in token.text or "." not in token.text.rpartition("/")[2])


def _from_frames(statement: Statement) -> tuple[str, ...]:
    """A heading or label that is little more than a language, a folder or "Tests"."""
    for frame in reversed(statement.frames):
        words = [token for token in frame.tokens if not token.is_mark]
        named = [
            t
            for t in words
            if t.has("language", "files:tests", "files:test_files", "files:dockerfiles") or t.shape == "path"
        ]
        named = [t for t in named if t.shape != "path" or _is_folder(t)]
        is_placed = any(token.prep == "in" for token in named)
        if statement.is_contrast and not statement.recommended and len(words) == 1 and words[0].shape:
            continue  # "`a/yaml`: use this instead of X"
        is_mixed = any_has(words, "joiner") and len(named) < 2
        if named and (is_placed or (len(words) - len(named) <= 2 and not is_mixed)):
            return file_sets(named)
    return ()
