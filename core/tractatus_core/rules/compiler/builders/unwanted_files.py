"""Files that may not be made, at all or in some place."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from tractatus_core.rules.checks.file_sets import BOTH, CATEGORIES
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.path import ProtectedPath
from tractatus_core.rules.compiler.builders.file_words import (
    HANDLING,
    is_folder,
    meant_by_pronoun,
    paths_among,
    with_paths,
)
from tractatus_core.rules.compiler.builders.placement import HARMLESS, standing
from tractatus_core.rules.compiler.builders.terms import is_term, says, strange
from tractatus_core.rules.compiler.scope import exceptions_of, file_sets, glob_of
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has
from tractatus_resources import load

_NAMING = load("vocabulary/naming")
_CONTENTS = ("construct", "noun:secret", "noun:dependency", "noun:comment", "noun:value", "noun:port")


def unwanted(statement: Statement, tokens: Sequence[Token]) -> Iterator[ProtectedPath]:
    """ "No `mod.rs` files"; "never put tests in `src/`"; "no tests outside `tests/`"."""
    glosses = [replace(t, prep="") for t in paths_among(tokens) if t.prep == "for" and t.text[0] == "*"]
    glosses += [replace(token, prep="") for token in tokens if token.prep == "with" and says(tokens, "scattering")]
    kept = [token for token in tokens if token.prep not in ("with", "for", "as", "from")]
    if statement.says("not") and not (statement.verbs or statement.is_contrast) and statement.beside:
        kept = [
            replace(token, prep="in") if token.shape == "path" and is_folder(token.text) else token for token in kept
        ]
        statement = replace(statement, main=kept)
    tokens = [*kept, *glosses, *(token for token in meant_by_pronoun(statement) if token not in kept)]
    objects = [token for token in tokens if token.prep not in ("in", "to", "out", "beside")]
    affixes = _affixes(statement)
    has_contents = any((t.shape not in ("", "path") and t.quoted) or t.has(*_CONTENTS) for t in objects)
    has_contents = has_contents or (says(objects, "code_part") and not says(objects, "file_word"))
    is_of_subfolders = any(flat(statement))
    if (has_contents and not affixes) or is_of_subfolders or statement.says("yet") or _is_of_a_loose_pronoun(statement):
        return
    named = [glob_of(_generalised(token)) for token in paths_among(objects)]
    named = [] if _is_of_the_others(statement) and all(map(is_folder, named)) else named
    places = [glob_of(token.text) for token in paths_among(tokens) if token not in objects]
    places = places[:0] if statement.says("they", "it") and statement.has("sign:belongs") else places
    if not (places or named or any_has(objects, "files")) and statement.has("noun:new") and statement.joiner in ":;-":
        places = [t.text for other in statement.beside[:1] for t in other.things("path") if is_folder(t.text)]
    if statement.says("top") and statement.things("path", preps=("of",)):  # "at the top of `a/`"
        named = [f"{name.rstrip('/')}/*$" if is_folder(name) else name for name in named]
    if statement.says("directly") and not says(objects, "folder"):
        places = [f"{place.rstrip('/')}/*$" if is_folder(place) else place for place in places]
    places += ["@root"] * any(token.has("files:root") for token in tokens)
    if statement.is_contrast and any(t.has("language") and t.prep == "in" for t in tokens):
        objects = [token for token in objects if token.has("language")]
    sorts = _creatable(objects, bool(places))
    is_clutter = places == ["@root"] and (says(objects, "passing") or bool(strange(objects)) or statement.is_contrast)
    whats = affixes or named or [*sorts, *_NAMING["clutter"] * is_clutter]
    if named and sorts[:1] == ["@ci"] and all(name.startswith("*.") for name in named):
        places = ["@ci"]
    if not _is_plain(statement, objects, bool(named or affixes), places):
        return
    if statement.has("prep:beside") and not (places and whats):
        return
    homes = [*exceptions_of(statement), *_homes_named_beside(statement), *_finer_patterns(statement, whats)]
    advised = [token.text for other in statement.beside if not other.bans for token in other.things("path")]
    advised = list(filter(is_folder, advised))
    homes += [path for path in advised if any(path.startswith(place) and path != place for place in places)]
    homes += standing(whats) if "@root" in places else ()
    if any(re.search(r"(?i)top-level|root-level", t.text) for t in tokens) and says(tokens, "folder"):
        yield ProtectedPath(paths=("/*/",), against=("create_folder",))
    elif places and not whats and says(objects, "folder") and not says(objects, "file_word"):
        folders = ["/*/" if place == "@root" else f"{place.rstrip('/')}/*$" for place in places]
        yield ProtectedPath(paths=tuple(folders), except_paths=tuple(dict.fromkeys(homes)), against=("create_folder",))
    elif paths := tuple(f"{what}{BOTH}{place}" for what in whats for place in places) or tuple(whats or places):
        but = tuple(
            dict.fromkeys(home for home in homes if home not in paths and (home[0] != "@" or statement.part("except")))
        )
        if but or not _is_of_the_others(statement):
            yield ProtectedPath(paths=paths, except_paths=but, against=("create",))
    elif not statement.is_contrast and any(t.text.lower() == "files" for t in objects) and statement.has("verb:create"):
        yield from [ProtectedPath(paths=("**",), against=("create",))] * (
            not statement.unknown()
            and not any(token.shape or token.has("files", "construct") for token in statement.main)
        )


def _generalised(token: Token) -> str:
    return re.sub(r"\d{2,}", "*", token.text) if token.prep == "example" else token.text


def flat(statement: Statement) -> Iterator[Check]:
    """ "No subfolders in `notes/`"."""
    is_of_subfolders = any(re.match(r"sub-?(?:folder|dir)", token.text) for token in statement.under(""))
    is_bare = not (strange(statement.main) or statement.has("joiner", *HANDLING) or paths_among(statement.under("")))
    paths = statement.things("path") or [token for other in statement.beside[:1] for token in other.things("path")]
    if is_of_subfolders and is_bare and len(paths) == 1:
        folder = paths[0].text.rstrip("/") if is_folder(paths[0].text) else paths[0].text.rpartition("/")[0]
        yield from [ProtectedPath(paths=(f"{glob_of(folder)}/*/*",), against=("create",))] * bool(folder)


def _homes_named_beside(statement: Statement) -> list[str]:
    """For "... and nowhere else"."""
    others = statement.beside if says(statement.main, "another") else []
    return [glob_of(t.text) for o in others if not o.bans for t in paths_among(with_paths(o)) if is_folder(t.text)]


def _finer_patterns(statement: Statement, banned: Sequence[str]) -> list[str]:
    """ "Use `*.module.css`; no `.css` files"."""
    liked = [glob_of(token.text) for other in statement.beside if not other.bans for token in other.things("path")]
    return [one for one in liked if one.startswith("*") and any(one != ban and one.endswith(ban[1:]) for ban in banned)]


def _affixes(statement: Statement) -> list[str]:
    """ "No copies named `_v2` or `_old`"."""
    is_of_files = (
        says(statement.main, "copy")
        or statement.has("noun:file_name")
        or any(t.text == "files" for t in statement.main)
    )
    texts = [token.text for token in statement.main if token.quoted and is_of_files]
    if statement.has("verb:name") and says(statement.under(""), "file_word") and not statement.things("path"):
        return [f"{token.text}.*" for token in statement.things("name") if token.text.isalpha()]
    suffixes = [f"*{text}.*" for text in texts if re.fullmatch(r"[_-][A-Za-z0-9]+", text)]
    if says(statement.main, "suffix"):
        suffixes += [f"*[a-z]{text}.*" for text in texts if re.fullmatch(r"[A-Z][A-Za-z0-9]+", text)]
    return [*suffixes, *(f"{text}*" for text in texts if re.fullmatch(r"[a-z]+_", text))]


def _creatable(objects: Sequence[Token], is_placed: bool) -> list[str]:
    words = [token for token in objects if not token.shape and not token.has("files:root")]
    sorts = [name.replace("@tests", "@test_files").replace("@prose", "@markdown") for name in file_sets(words)]
    if is_placed:
        return [sort.replace("@scripts", "@runnable") for sort in sorts if sort != "@code"]
    entries = {sort: CATEGORIES[sort.split(BOTH)[0][1:]] for sort in sorts}
    kept = [
        sort for sort, entry in entries.items() if entry.get("guarded") or entry.get("placed") or "comments" in entry
    ]
    return ["@plain_javascript" if sort == "@javascript" else sort for sort in kept]


def _is_of_the_others(statement: Statement) -> bool:
    """ "No other scripts", but not "no READMEs or other documents"."""
    pairs = pairwise([Token("?"), *statement.main])
    return any(is_term(word, "another") and not before.has("joiner") for before, word in pairs)


def _is_top_of_a_file(statement: Statement) -> bool:
    """ "At the module's top level", "at the root of a component"."""
    return statement.says("module", "top level") and not says(statement.main, "file_word", "scattering")


def _is_of_a_loose_pronoun(statement: Statement) -> bool:
    advised = {token.text for other in statement.beside if not other.bans for token in other.things("path")}
    if any(
        token.text in advised and token.text not in statement.sentence
        for token in statement.things("path", preps=("", "for"))
    ):
        return True
    is_of_earlier_code = any(other.things("code") for other in statement.beside) and statement.has("noun:pronoun")
    return is_of_earlier_code or (statement.is_contrast and bool(statement.things("command")))


def _is_plain(statement: Statement, objects: Sequence[Token], is_named: bool, places: Sequence[str]) -> bool:
    """No unknown word narrows it, and it does not speak of what files hold."""
    unknown = strange(objects, *HARMLESS)
    has_verb = bool(statement.verbs - {"use"}) or says(statement.main, "scattering")
    is_glossed = any(token.text[0] == "*" for token in statement.things("path", preps=("for",)))
    if (strange(statement.under("with", "for"), *HARMLESS) and not is_glossed) or (
        statement.is_contrast and statement.says("for")
    ):
        return False
    if is_named:
        is_put_in = strange(statement.under("in"), *HARMLESS) or (statement.under("to") and not places)
        is_sample = any(token.prep == "example" for token in paths_among(objects))
        is_renaming = statement.is_contrast and not (statement.verbs or statement.has("noun:new", "files"))
        return not (is_put_in or is_renaming) and len(unknown) <= (2 if has_verb or is_sample else 0)
    is_aside = any(token.has("files") for token in statement.under("for")) or statement.joiner == "("
    if places:
        kinds_of_tests = [word for word, after in pairwise(objects) if after.has("files:tests", "files:test_files")]
        unknown = [token for token in unknown if token not in kinds_of_tests]
        is_of_files = has_verb or any_has(objects, "noun:file", "files", "noun:new") or statement.is_contrast
        return not is_aside and (
            (is_of_files and not unknown) or (places == ["@root"] and not _is_top_of_a_file(statement))
        )
    is_of_files = says(statement.main, "file_word") or statement.has("noun:new") or not statement.is_contrast
    is_made = says(statement.main, "file_word") or statement.has("noun:new", "verb:create", "verb:write", "verb:place")
    is_of_running = statement.has("job") and (
        not statement.has("verb:write", "verb:create") or statement.has("verb:succeed")
    )
    if statement.has("noun:green") or (statement.is_contrast and statement.verbs == {"use"}):
        return False
    is_made = (is_made or bool(statement.part("except"))) and not statement.says("inline")
    return is_of_files and is_made and not (unknown or is_aside or is_of_running)
