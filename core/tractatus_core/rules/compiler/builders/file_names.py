"""How new files are named: a pattern or an extension."""

import re
from collections.abc import Iterator, Sequence

from tractatus_core.rules.checks.file_name import FileName
from tractatus_core.rules.checks.file_sets import BOTH, is_among, sample
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.path import ProtectedPath
from tractatus_core.rules.compiler.builders.file_words import as_sorts, is_folder, paths_among, shared_subject
from tractatus_core.rules.compiler.builders.firmness import label_of
from tractatus_core.rules.compiler.builders.placement import sorts_of
from tractatus_core.rules.compiler.builders.terms import is_term, says, strange
from tractatus_core.rules.compiler.scope import glob_of
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has

_TEMPLATE = re.compile(r"<.+>|\{[^,]+\}|YYYY|NNN|XXX")


def required(statement: Statement) -> Iterator[Check]:
    if not any(re.search(r"[*<{]|^[._]|_$|YYYY|NNN|XXX", t.text) for t in statement.main if t.quoted):
        return
    heading = statement.frames[-1].main if statement.frames else []
    label = label_of(statement) or (heading if any_has(heading, "noun:file_name") else [])
    words = [*label, *shared_subject(statement), *statement.main]
    told = [token for token in as_sorts(words) if token.prep != "example"]
    is_for_a_folder = any(token.prep == "in" and is_folder(token.text) for token in paths_among(words))
    is_for_a_folder &= statement.has("verb:name") and not any_has(words, "files:tests", "files:test_files")
    if len(strange(told, "naming", "folder", "suffix", "extension", "file_kind")) <= 2 * is_for_a_folder:
        yield from _pattern(statement, words)


def banned(statement: Statement) -> Iterator[Check]:
    """ "No spaces or capitals in file names"."""
    if any(token.prep == "in" and token.has("noun:file_name") for token in statement.main):
        yield from [FileName(paths=("**",), style="unspaced")] * says(statement.main, "space")
        for word, mark in (("underscore", "_"), ("hyphen", "-"), ("dash", "-")):
            if any(token.text.lower().startswith(word) for token in statement.under("")):
                paths = (f"*[a-z]{mark}[a-z]*.*${BOTH}@code",)
                yield ProtectedPath(paths=paths, except_paths=("@test_files",), against=("create",))
        yield from [FileName(style="lowercase")] * (statement.has("trait:capital") or statement.says("uppercase"))


def _pattern(statement: Statement, words: Sequence[Token]) -> Iterator[Check]:
    is_naming = statement.has("verb:name", "noun:file_name") or says(words, "naming", "extension", "suffix")
    is_naming = is_naming or (statement.has("verb:use") and statement.demands and not statement.under("in"))
    folders = [token for token in paths_among(words) if token.prep == "in" and is_folder(token.text)]
    forms = [form for token in words if token not in folders and (form := _form_of(token))]
    templates = [form.rpartition("/")[2] for form in forms if _TEMPLATE.search(form)]
    patterns = [glob_of(form) for form in forms if "*" in glob_of(form)]
    subject = [token for token in words if not token.shape and not is_term(token, "naming")]
    if (
        not is_naming
        or not (patterns or templates)
        or any(" test" in token.text for token in subject if token.text[:4] != "test")
    ):
        return
    sorts, suffixes = sorts_of(as_sorts(subject)), sorted({form.rpartition(".")[2] for form in forms})
    is_of_tests = patterns and all(is_among(sample([pattern]), ("@test_files",)) for pattern in patterns)
    sorts = sorts or ["@test_files"] * bool(is_of_tests and says(subject, "file_word"))
    places = [glob_of(token.text) for token in folders] or ["@migrations"] * any_has(subject, "files:migrations")
    if sorts[:1] in (["@yaml"], ["@ci"], ["@compose"]) and patterns in (["*.yml"], ["*.yaml"]):
        yield ProtectedPath(
            paths=(BOTH.join(dict.fromkeys([sorts[0], "@yaml"])),), except_paths=tuple(patterns), against=("create",)
        )
    elif any(sort.startswith(("@test", "@stories")) for sort in sorts):
        paths = tuple(f"{sorts[0].split(BOTH)[0]}{BOTH}*.{suffix}" for suffix in suffixes)
        others = [_form_of(t) for o in (*statement.beside, *statement.siblings) if not o.bans for t in o.main]
        alike = [glob for form in others if "*" in (glob := glob_of(form)) and re.search("(?i)test|spec", form)]
        names = tuple(dict.fromkeys(pattern.rpartition("/")[2] for pattern in (*patterns, *alike)))
        yield ProtectedPath(paths=paths, except_paths=names, against=("create",))
    elif places := places or ["{adr,adrs,decisions}/"] * (sorts == ["@decision_records"]):
        paths = tuple(f"{place}{BOTH}*.{suffix}" for place in places for suffix in suffixes)
        telling = [form for form in templates or patterns if not re.fullmatch(r"\*\.\w+", form)]
        yield from [FileName(paths=paths, formats=tuple(telling))] if telling else []


def _form_of(token: Token) -> str:
    """A file's name or a pattern of names: `*.test.ts(x)`, or the prefix `test_`."""
    if not token.quoted or " " in token.text:
        return ""
    text = re.sub(r"\(x\)$|\[x\]$|x\?$", "*", token.text)
    return f"{text}*.*" if re.fullmatch(r"[a-z]+_", text) else text if re.search(r"\.\w+\*?$", text) else ""
