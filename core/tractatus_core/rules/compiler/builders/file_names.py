"""How new files are named: a style, a pattern or an extension."""

import re
from collections.abc import Iterator, Sequence

from tractatus_core.rules.checks.file_sets import BOTH
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.path import FileName, ProtectedPath
from tractatus_core.rules.compiler.builders.firmness import label_of
from tractatus_core.rules.compiler.builders.placement import sorts_of
from tractatus_core.rules.compiler.builders.terms import is_term, says, strange
from tractatus_core.rules.compiler.builders.touches import is_folder, paths_among
from tractatus_core.rules.compiler.scope import exceptions_of, file_sets, glob_of
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, meanings
from tractatus_resources import load

_NAMING = load("vocabulary/naming")
_TEMPLATE = re.compile(r"<.+>|\{[^,]+\}|YYYY|NNN|XXX")


def required(statement: Statement) -> Iterator[Check]:
    if not (
        styles_of(statement.main)
        or any(re.search(r"[*<{]|^[._]|YYYY|NNN|XXX", t.text) for t in statement.main if t.quoted)
    ):
        return
    heading = statement.frames[-1].main if statement.frames else []
    label = label_of(statement) or (heading if any_has(heading, "noun:file_name") else [])
    words = [*label, *statement.main]
    if not strange([token for token in words if token.prep != "example"], "naming", "folder", "suffix", "file_kind"):
        yield from list(_style(statement, words)) or _pattern(statement, words)


def banned(statement: Statement) -> Iterator[Check]:
    """ "No spaces or capitals in file names"."""
    if any(token.prep == "in" and token.has("noun:file_name") for token in statement.main):
        yield from [FileName(paths=("**",), style="unspaced")] * says(statement.main, "space")
        yield from [FileName(style="lowercase")] * (statement.has("trait:capital") or statement.says("uppercase"))


def styles_of(tokens: Sequence[Token]) -> list[str]:
    styles = meanings(tokens, "style") or [token.text for token in tokens if token.text in _NAMING["styles"]]
    return [style for style in styles if style != "lowercase" or len(styles) == 1]


def _style(statement: Statement, words: Sequence[Token]) -> Iterator[Check]:
    styles, words = styles_of(statement.main), [token for token in words if token.prep != "example"]
    is_of_files = any_has(words, "noun:file_name") or says(words, "file_word")
    is_of_files = is_of_files or any(re.search(r"(?i)python modules?$", token.text) for token in words)
    is_of_files = is_of_files or (statement.has("verb:name") and statement.has("files:scripts", "files:migrations"))
    if len(styles) != 1 or not is_of_files:
        return
    is_suffixed = bool(statement.things("path", preps=("with",)))
    sorts = [t for t in words if not t.shape and not (is_suffixed and t.has("files:test_files"))]
    places = [t for t in paths_among(words) if t.prep == "in" or (glob_of(t.text).startswith("*.") and not is_suffixed)]
    paths = file_sets([*sorts, *places]) or ("@code",)
    rivals = [other for other in (*statement.beside, *statement.siblings) if other.has("style") and not other.bans]
    but = [
        *exceptions_of(statement),
        *(n for o in rivals for n in file_sets([*label_of(o), *o.main]) if n not in paths),
    ]
    if but or not statement.part("except"):
        yield FileName.model_validate({"paths": paths, "except_paths": tuple(but), "style": styles[0]})


def _pattern(statement: Statement, words: Sequence[Token]) -> Iterator[Check]:
    is_naming = statement.has("verb:name", "noun:file_name") or says(words, "naming", "extension", "suffix")
    is_naming = is_naming or (statement.has("verb:use") and statement.demands)
    folders = [token for token in paths_among(words) if token.prep == "in" and is_folder(token.text)]
    forms = [
        t.text for t in words if t.quoted and t not in folders and re.search(r"\.\w+$", t.text) and " " not in t.text
    ]
    templates = [form.rpartition("/")[2] for form in forms if _TEMPLATE.search(form)]
    patterns = [glob_of(form) for form in forms if "*" in glob_of(form)]
    subject = [token for token in words if not token.shape and not is_term(token, "naming")]
    if (
        not is_naming
        or not (patterns or templates)
        or any(" test" in token.text for token in subject if token.text[:4] != "test")
    ):
        return
    sorts, suffixes = sorts_of(subject), sorted({form.rpartition(".")[2] for form in forms})
    places = [glob_of(token.text) for token in folders] or ["@migrations"] * any_has(subject, "files:migrations")
    if sorts[:1] == ["@yaml"] and len(patterns) == 1:
        yield ProtectedPath(paths=("@yaml",), except_paths=tuple(patterns), against=("create",))
    elif any(sort.startswith(("@test", "@stories")) for sort in sorts):
        paths = tuple(f"{sorts[0].split(BOTH)[0]}{BOTH}*.{suffix}" for suffix in suffixes)
        names = tuple(pattern.rpartition("/")[2] for pattern in patterns)
        yield ProtectedPath(paths=paths, except_paths=names, against=("create",))
    elif places:
        paths = tuple(f"{place}{BOTH}*.{suffix}" for place in places for suffix in suffixes)
        yield FileName(paths=paths, formats=tuple(templates or patterns))
