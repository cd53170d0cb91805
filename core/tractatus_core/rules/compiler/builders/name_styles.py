"""The letter case of file names. One sentence often gives several styles, and only some of them to files."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from tractatus_core.rules.checks.file_name import FileName
from tractatus_core.rules.checks.file_sets import is_among
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.compiler.builders.file_words import as_sorts, paths_among, shared_subject
from tractatus_core.rules.compiler.builders.firmness import label_of
from tractatus_core.rules.compiler.builders.terms import is_term, says, strange
from tractatus_core.rules.compiler.scope import exceptions_of, file_sets, glob_of
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, any_says, tokens_of

_ALL = ("@code",)


class _Grant(NamedTuple):
    """A style, and what it is given to."""

    style: str
    paths: tuple[str, ...]  # none if they cannot be told
    is_of_files: bool


def required(statement: Statement) -> Iterator[Check]:
    yield from _of_folders(statement)
    grants = _grants(statement)
    if not any(grant.is_of_files for grant in grants):
        return
    others = [other for other in (*statement.beside, *statement.siblings) if not other.bans]
    around = [*grants, *(grant for other in others for grant in _grants(other))]
    for style, paths, is_of_files in grants:
        rivals = [rival for rival in around if rival.style != style]
        is_contested = any(r.is_of_files and (r.paths == paths or (paths == _ALL and not r.paths)) for r in rivals)
        paths = (_shown_suffixes(statement) or paths) if paths == _ALL else paths
        narrower = [path for rival in rivals if rival.paths != _ALL for path in rival.paths if path not in paths]
        but = tuple(dict.fromkeys([*exceptions_of(statement), *narrower]))
        if is_of_files and paths and not is_contested and (but or not statement.part("except")):
            yield FileName.model_validate({"paths": paths, "except_paths": but, "style": style})


def _shown_suffixes(statement: Statement) -> tuple[str, ...]:
    """Examples such as `my-post.md` show that source files are not meant."""
    names = [token.text for token in statement.things("path") if token.prep and "." in token.text]
    is_of_code = any(is_among(name, _ALL) for name in names)
    return () if is_of_code else tuple(dict.fromkeys(f"*.{name.rpartition('.')[2]}" for name in names))


def _of_folders(statement: Statement) -> Iterator[Check]:
    """Of all folders: "directories are kebab-case"."""
    words = [token for token in statement.main if token.prep != "example"]
    if not styles_of(words):
        return
    others = (*statement.beside, *statement.siblings)
    is_contested = any(says([*label_of(o), *o.main], "folder") and styles_of(o.main) for o in others)
    for stretch in _stretches(words):
        subject = [token for token in (*label_of(statement), *stretch) if not _style_of(token)]
        is_of_all = not (_is_narrowed(subject) or any(token.shape or token.has("files") for token in subject))
        if len(styles := styles_of(stretch)) == 1 and says(subject, "folder") and is_of_all and not is_contested:
            yield FileName.model_validate({"style": styles[0], "of_folders": True})


def styles_of(tokens: Sequence[Token]) -> list[str]:
    styles = list(dict.fromkeys(filter(None, map(_style_of, tokens))))
    return [style for style in styles if style != "lowercase" or len(styles) == 1]


def _style_of(token: Token) -> str:
    """Also of `snake_case.py`."""
    if not token.shape:
        return next(iter(token.meanings("style")), "")
    stem = token.text.partition(".")[0].lower()
    words = tokens_of(stem) if stem.endswith("case") else ()
    return next((style for word in words for style in word.meanings("style")), "")


def _grants(statement: Statement) -> list[_Grant]:
    if not styles_of(statement.main):
        return []
    heading = statement.frames[-1].main if statement.frames else []
    label = label_of(statement) or shared_subject(statement) or (heading if any_has(heading, "noun:file_name") else [])
    words = [token for token in as_sorts(statement.main) if token.prep != "example" and token.text not in "()"]
    if styles_of(words[:1]) and any_says(words[1:2], ",") and not styles_of(words[1:]):
        words = words[:1]  # the rest is another matter
    is_placed = any(other.has("verb:place") and other.things("path") for other in statement.beside[:1])
    is_placed = is_placed and bool(shared_subject(statement))
    is_named = statement.has("verb:name") and (is_placed or statement.has("files:scripts", "files:migrations"))
    is_titled = is_named or any_has(heading, "noun:file_name")
    return [grant for stretch in _stretches(words) for grant in _grant(stretch, label, is_titled)]


def _stretches(words: Sequence[Token]) -> Iterator[Sequence[Token]]:
    """Each has one style: "camelCase for a and b | PascalCase for c", "a camelCase | b and c PascalCase"."""
    styles = styles_of(words)
    places = [at for at, token in enumerate(words) if _style_of(token) in styles]
    start = 0
    for first, second in pairwise(places):
        commas = [at for at in range(first, second) if words[at].text == ","]
        if cuts := commas or [at for at in range(first, second) if words[at].has("joiner:and")]:
            cut = cuts[-1] if words[first + 1].has("prep:for") else cuts[0]
            yield words[start:cut]
            start = cut + 1
    yield words[start:]


def _grant(stretch: Sequence[Token], label: Sequence[Token], is_titled: bool) -> Iterator[_Grant]:
    styles = styles_of(stretch)
    suffixes = [f"*.{t.text.rpartition('.')[2]}" for t in stretch if _style_of(t) and t.shape and "." in t.text]
    own, labelled = _files_among(stretch), _files_among(label)
    is_of_files = bool(own or labelled or suffixes or is_titled)
    subject = [token for token in (*(labelled or label), *(own or stretch)) if not _style_of(token)]
    is_suffixed = any(token.prep == "with" for token in paths_among(subject))
    sorts = [t for t in subject if not t.shape and not (is_suffixed and t.has("files:test_files"))]
    places = [t for t in paths_among(subject) if t.prep == "in" or (glob_of(t.text)[:2] == "*." and not is_suffixed)]
    paths = file_sets([*sorts, *places])
    paths = paths or ("@python",) * any(token.text.lower().startswith("python module") for token in subject)
    if suffixes and (not paths or any_has(sorts, "language")):
        paths = tuple(suffixes)
    is_told_apart = len(styles) == 1 and not (is_of_files and _is_narrowed(subject))
    yield _Grant(styles[0] if styles else "", (paths or _ALL * is_of_files) if is_told_apart else (), is_of_files)


def _is_file_word(token: Token) -> bool:
    return token.has("noun:file_name") or is_term(token, "file_word") or token.text.lower().startswith("python module")


def _files_among(words: Sequence[Token]) -> Sequence[Token]:
    """Of "files and functions", the items that speak of files."""
    cuts = [at for at, token in enumerate(words) if token.has("joiner") or token.text == ","]
    items = [words[start + 1 : end + 1] for start, end in pairwise([-1, *cuts, len(words)])]
    return [t for item in items if any(map(_is_file_word, item)) or paths_among(item) for t in item] * any(
        map(_is_file_word, words)
    )


def _is_narrowed(subject: Sequence[Token]) -> bool:
    """ "API files" and "files: camelCase for helpers" are about some files, which no name tells from the rest."""
    nouns = [token for token in subject if is_term(token, "code_part", "file_role") and not token.has("files")]
    nouns = [token for token in nouns if not _is_file_word(token)]
    is_of_contents = any(t.prep == "in" and _is_file_word(t) and not t.has("noun:file_name") for t in subject)
    is_for_tests = any_has(subject, "sign:some_tests")
    return bool(nouns or is_of_contents or is_for_tests or strange(subject, "naming", "folder", "suffix", "file_kind"))
