"""Where new files go."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from tractatus_core.rules.checks.file_sets import BOTH, CATEGORIES
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.path import ProtectedPath
from tractatus_core.rules.compiler.builders.file_words import (
    is_folder,
    paths_among,
    with_paths,
)
from tractatus_core.rules.compiler.builders.firmness import label_of
from tractatus_core.rules.compiler.builders.terms import says, strange
from tractatus_core.rules.compiler.scope import exceptions_of, file_sets, glob_of
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, meanings
from tractatus_resources import load

_NAMING = load("vocabulary/naming")
_TEMPORARY = ("/tmp", "/var/tmp")
HARMLESS = ("passing", "scattering", "copy", "home", "suffix", "prefix", "file_kind")


def sorts_of(tokens: Sequence[Token]) -> list[str]:
    """The files that some words name, as far as they can be told by their names wherever they are."""
    tokens = [token for token in tokens if token.prep in ("", "of", "for", "example")]
    paths = [token for token in paths_among(tokens) if not (token.prep == "example" and "/" in token.text.strip("*/"))]
    if patterns := [glob_of(token.text) for token in paths if re.search(r"\*.*\.|\..*\*", glob_of(token.text))]:
        return patterns
    named = file_sets([_as_sort(token) for token in tokens if not token.shape or token.text.lower() in CATEGORIES])
    sorts = [[CATEGORIES[part[1:]].get("by_name", part) for part in name.split(BOTH)] for name in named]
    return [BOTH.join(dict.fromkeys(parts)) for parts in sorts if all(parts)]


def _as_sort(token: Token) -> Token:
    """Where files are placed, "SQL" and "Terraform" are their files."""
    name = token.text.lower()
    is_untagged = name in CATEGORIES and not token.has("files") and (token.shape or token.is_unknown)
    return Token(token.text, frozenset({f"files:{name}"})) if is_untagged else token


def required(statement: Statement) -> Iterator[Check]:
    """ "Tests go in `tests/`"; "notebooks: `notebooks/` only"."""
    yield from _in_one_language(statement)
    if not (statement.things("path", "name") or statement.has("files:tests", "files:test_files")):
        return
    is_turned_down = any(token.text.rstrip("/") in _TEMPORARY for token in statement.part("rejected"))
    if is_turned_down and statement.has("verb:place") and not any(other.is_contrast for other in statement.beside):
        yield ProtectedPath(paths=_TEMPORARY, against=("create",))
    label, tokens = label_of(statement), [_as_home(token) for token in with_paths(statement)]
    is_entry = bool(label) and all(
        token.shape or token.is_mark or token.has("cue", "joiner", "prep", "mark") for token in tokens
    )
    is_home = says(tokens, "home") and statement.has("noun:copula")
    folders = [t for t in paths_among(tokens) if (t.prep in ("in", "to") or is_entry or is_home) and is_folder(t.text)]
    if _says_what_a_folder_holds(statement, folders):
        return
    subject = label if is_entry else [token for token in tokens if token not in folders]
    sorts = sorts_of(subject) or ["@code"] * (any_has(subject, "files:code") and _is_general(statement))
    if not sorts or _is_for_one_task(statement) or len(strange(tokens)) > 3 or not _is_placing(statement, is_entry):
        return
    if not _is_of_them_all(subject, sorts):
        if folders and says(subject, "passing"):  # whatever else they are, they do not go in the top folder
            paths = tuple(f"{'@runnable' if sort == '@shell' else sort}{BOTH}@root" for sort in sorts)
            yield ProtectedPath(paths=paths, except_paths=tuple(standing([*sorts, "@runnable"])), against=("create",))
        return
    is_in_a_local_folder = any("__tests__" in token.text for token in folders) and not statement.has("joiner")
    is_also_beside = statement.has("prep:beside") and not is_in_a_local_folder
    if not folders and (statement.has("prep:beside") or says(tokens, "colocated")) and sorts[0].startswith("@test"):
        apart = tuple(f"@test_files{BOTH}{folder}" for folder in _NAMING["test_folders"])
        yield from [ProtectedPath(paths=apart, against=("create",))] * (
            not (_other_homes(statement) or statement.has("joiner:or"))
        )
    elif folders and not (is_also_beside or any(re.search(r"^<|\$", token.text) for token in folders)):
        places = [*(glob_of(token.text) for token in folders), *_other_homes(statement), *exceptions_of(statement)]
        places = [place for place in (*places, *standing(sorts)) if place not in sorts]
        yield ProtectedPath(paths=tuple(sorts), except_paths=tuple(dict.fromkeys(places)), against=("create",))


def _says_what_a_folder_holds(statement: Statement, folders: Sequence[Token]) -> bool:
    """ "Files in `i18n/` must be PHP" leaves PHP free to be elsewhere."""
    verb_at = next((at for at, token in enumerate(statement.main) if token.has("noun:copula", "verb")), 0)
    in_subject = {token.text for token in statement.main[:verb_at] if token.prep == "in"}
    return bool(folders) and all(token.text in in_subject for token in folders) and not statement.has("verb:place")


def _as_home(token: Token) -> Token:
    """The folder of "in `db/queries/*.sql`", or of "in `<package>/tests/`"."""
    found = re.fullmatch(r"(.+?/)(?:\*\*/)?\*\.\w+", token.text) if token.prep == "in" else None
    text = found[1] if found else token.text
    return replace(token, text=re.sub(r"^<[\w-]+>/(?=\w)", "", text))


def _in_one_language(statement: Statement) -> Iterator[Check]:
    """ "New source files must be Kotlin"."""
    if not (languages := meanings(statement.main, "language")):
        return
    is_of_files = statement.has("noun:file", "files:code") or statement.says("new code")
    if (
        len(languages) == 1
        and is_of_files
        and not (strange(statement.main) or statement.things("path", "code", "name"))
    ):
        is_predicate = statement.words[-1].has("language") or statement.words[-1].has("cue:only")
        rival = _NAMING["rival_languages"].get(languages[0])
        if (
            rival
            and is_predicate
            and (_is_general(statement) or statement.says("new code"))
            and not statement.part("rejected")
        ):
            yield ProtectedPath(
                paths=(rival,), except_paths=("*.config.*", *exceptions_of(statement)), against=("create",)
            )


def _is_general(statement: Statement) -> bool:
    return says(statement.main, "every") or statement.has("noun:new")


def _is_for_one_task(statement: Statement) -> bool:
    """A step under "Adding a provider" or "Unit tests" places only the files of that task."""
    title = statement.frames[-1].words if statement.frames else []
    is_recipe = any_has(title[:2], "form:ing", "noun:new")
    is_of_the_same = any(statement.has(*(f"files:{name}" for name in meanings([token], "files"))) for token in title)
    is_narrowed = bool(strange(title)) or says(title, "role")
    is_step = statement.has("verb:create", "verb:write") and not says(statement.main, "every")
    return any_has(title, "sign:some_tests") or (is_recipe and ((is_step and not is_of_the_same) or is_narrowed))


def _is_placing(statement: Statement, is_entry: bool) -> bool:
    """It says where they must go, and not only where some happen to be."""
    is_backed = bool(statement.part("rejected")) or any(o.bans or o.has("cue:only") for o in statement.beside)
    is_told = any(token.text.lower() in ("go", "goes", "belong", "belongs") for token in statement.main)
    if is_entry:
        is_headed = any(
            frame.demands or any_has(frame.tokens, "verb:place") or says(frame.tokens, "placing")
            for frame in statement.frames
        )
        return statement.demands or is_backed or is_headed
    if says(statement.main, "home") and statement.has("noun:copula"):
        return True
    has_verb = statement.has("verb:place") or (
        bool(statement.verbs & {"create", "write"}) and not statement.has("form:s")
    )
    has_verb = (
        has_verb or says(statement.main, "colocated") or (statement.has("noun:copula") and statement.mood == "require")
    )
    is_only_in = any(word.has("cue:only") and after.has("prep:in") for word, after in pairwise(statement.main))
    has_verb = has_verb or (is_only_in and not statement.verbs)
    is_all_kept = _is_general(statement) and not statement.says("located")
    is_ruled = statement.says("live", "lives", "sit", "sits", "kept", "stored", "placed") and not statement.frames
    return has_verb and (statement.demands or is_backed or is_told or is_ruled or is_all_kept)


def _is_of_them_all(subject: Sequence[Token], sorts: Sequence[str]) -> bool:
    """ "Unit tests go in X" says nothing of the other tests."""
    if not sorts[0].startswith("@"):
        is_only_a_hint = any(token.prep == "example" or token.prep == "for" for token in paths_among(subject))
        is_narrowed = (
            is_only_a_hint
            and sorts[0] in _NAMING["general_suffixes"]
            and (strange(subject) or any_has(subject, "files:tests"))
        )
        return len(strange(subject, *HARMLESS)) <= 3 and not is_narrowed
    narrowing = [t for t in strange(subject, "home", "colocated") if t.prep in ("", "for", "of") and _as_sort(t) is t]
    is_partial = any(t.has("sign:some_tests") or (t.prep == "for" and t.shape) for t in subject)
    if any_has(subject, "language") and says(subject, "every") and says(subject, "source"):
        return True
    return not (
        narrowing or is_partial or any(not t.prep and t.shape and t.text.lower() not in CATEGORIES for t in subject)
    )


def _other_homes(statement: Statement) -> list[str]:
    others = [other for other in (*statement.beside, *statement.siblings) if not other.bans]
    return [glob_of(token.text) for other in others for token in other.things("path", preps=("in", "to"))]


def standing(sorts: Sequence[str]) -> list[str]:
    """Files that stay in the top folder, wherever the others of their sort must go."""
    kinds = ["@code" if sort[1:] in _NAMING["programming_languages"] else sort for sort in sorts]
    return [name for kind in kinds for name in _NAMING["standing"].get(kind.replace("*.md", "@markdown"), ())]
