"""Where new files go, how they are named, and the only places that may be edited."""

import re
from collections.abc import Iterator, Sequence

from tractatus_core.rules.checks.file_sets import BOTH
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.path import FileName, ProtectedPath
from tractatus_core.rules.compiler.scope import exceptions_of, file_sets, glob_of
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, meanings
from tractatus_resources import load

_NAMING = load("vocabulary/naming")


def required(statement: Statement) -> Iterator[Check]:
    is_occasional = statement.part("unless") or (statement.leans_on and statement.part("after", "if"))
    if (
        is_occasional
        or statement.is_sample
        or len(statement.unknown()) > 3
        or any(t.is_unknown for t in statement.part("if"))
    ):
        return
    yield from _style(statement)
    sorts = _sorts(statement)
    folders = [t for t in statement.under("in", "to") if t.shape == "path" or (t.quoted and t.shape == "name")]
    patterns = [
        glob for token in statement.things("path") if token not in folders and "*" in (glob := glob_of(token.text))
    ]
    is_of_tests = any(sort.startswith("@test") for sort in sorts[:1])
    if statement.has("cue:only") and statement.has("verb:edit", "verb:touch") and not (statement.unknown() or sorts):
        yield from _sole_places(statement)
    elif statement.has("sign:some_tests") or not _is_firm(statement):
        return
    elif is_of_tests and statement.has("prep:beside") and statement.has("verb:place"):
        yield ProtectedPath(
            paths=tuple(f"@test_files{BOTH}{name}" for name in _NAMING["test_folders"]), against=("create",)
        )
    elif (sorts or patterns) and folders:
        yield from _home(statement, sorts or patterns, folders)
    elif is_of_tests and patterns and statement.has("verb:name", "verb:use", "noun:file_name"):
        alike = sorted({f"@test_files{BOTH}*.{pattern.rpartition('.')[2]}" for pattern in patterns})
        yield ProtectedPath(paths=tuple(alike), except_paths=tuple(patterns), against=("create",))


def _is_firm(statement: Statement) -> bool:
    """ "Tests live in X" alone only describes the project."""
    is_set_against = statement.part("rejected") or any(other.bans for other in statement.beside)
    return bool(statement.demands or statement.has("noun:whole", "noun:new", "sign:belongs") or is_set_against)


def _sorts(statement: Statement) -> list[str]:
    """The sorts of file that can be told by their names alone."""
    if statement.unknown(""):
        return []
    words = [token for token in statement.under("", "of", "for") if not token.shape]
    by_name = _NAMING["told_by_name"] | {"@migrations": "@sql" * any("sql" in token.text for token in words)}
    sorts = ([by_name.get(part, part) for part in name.split(BOTH)] for name in file_sets(words))
    return [BOTH.join(parts) for parts in sorts if all(parts)]


def _home(statement: Statement, sorts: Sequence[str], folders: Sequence[Token]) -> Iterator[Check]:
    is_made = statement.has("verb:create", "verb:write") and not statement.has("form:s")
    is_made = is_made and not statement.has("verb:think")
    is_placing = (
        statement.has("verb:place") or is_made or (statement.has("noun:copula") and statement.has("cue:require"))
    )
    homes = [glob_of(token.text) for token in folders]
    are_folders = all("<" not in token.text for token in folders) and all(_is_folder(home) for home in homes)
    if is_placing and are_folders and not statement.unknown("", "for"):
        nearby = [other for other in (*statement.beside, *statement.siblings) if not other.bans]
        homes += [glob_of(token.text) for other in nearby for token in other.things("path", preps=("in", "to"))]
        homes += _NAMING["standing_documents"] if {"@markdown", "*.md"} & set(sorts) else ()
        but = tuple(dict.fromkeys([*homes, *exceptions_of(statement)]))
        yield ProtectedPath(paths=tuple(sorts), except_paths=but, against=("create",))


def _is_folder(glob: str) -> bool:
    return "*" in glob or "." not in glob.rstrip("/").rpartition("/")[2].lstrip(".")


def _sole_places(statement: Statement) -> Iterator[Check]:
    """ "Only edit `src/`"; "in `locales/`, edit only `en.yml`"."""
    only = next(at for at, token in enumerate(statement.main) if token.has("cue:only"))
    within = file_sets([token for token in statement.main[:only] if token.shape == "path" and token.prep == "in"])
    places = tuple(path for path in file_sets(statement.things("path")) if path not in within)
    parents = tuple(sorted({f"{path.rpartition('/')[0]}/" for path in places if not _is_folder(path)} - {"/"}))
    if places and (paths := within or parents or ("**",) * all(map(_is_folder, places))):
        yield ProtectedPath(paths=paths, except_paths=places)


def _style(statement: Statement) -> Iterator[Check]:
    styles = meanings(statement.main, "style") or [t.text for t in statement.main if t.text in _NAMING["styles"]]
    styles = [style for style in styles if style != "lowercase" or len(styles) == 1]
    label = statement.frames[-1].main if statement.frames else []
    label = label if statement.joiner == ":" or any_has(label, "noun:file_name") else []
    words = [token for token in (*statement.main, *label) if token.prep != "example"]
    is_of_files = any_has(words, "noun:file_name") or any(re.search(r"\bfiles?$", t.text.lower()) for t in words)
    if len(styles) != 1 or not is_of_files or any(token.is_unknown for token in words):
        return
    folders = [token for token in words if token.prep == "in" and token.shape]
    sorts = [t for t in words if not t.shape and not (statement.things("path") and t.has("files:test_files"))]
    paths = file_sets(folders) or file_sets(sorts) or ("@code",)
    rivals = [other for other in (*statement.beside, *statement.siblings) if other.has("style") and not other.bans]
    but = (
        *exceptions_of(statement),
        *(name for other in rivals for name in file_sets(other.main) if name not in paths),
    )
    if but or not statement.part("except"):
        yield FileName.model_validate({"paths": paths, "except_paths": but, "style": styles[0]})
