"""Which words of a statement name files."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from tractatus_core.rules.checks.file_sets import CATEGORIES
from tractatus_core.rules.compiler.builders.terms import is_term, says, strange
from tractatus_core.rules.compiler.scope import singular
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, any_says, tokens_of
from tractatus_resources import load

HANDLING = ("verb:edit", "verb:touch", "verdict:untouchable")

_FILE_NAME = re.compile(r"[\w*-]*\.[a-z]{2,10}")
_COMPOUND_SUFFIX = re.compile(r"\.(?!env)[\w-]+(?<!rc)\.(?!ya?ml|json|toml)\w+")
_NOT_A_FILE = re.compile(
    r"(?:process|os|sys|window|document|self|this|import\.meta)\.[a-z]+|\*\w+\.[A-Z]\w*|\w+\.\w+\.\w+/.*"
    r"|\$[a-z].*|\.\./\.\./.*|[a-z]+[A-Z]\w+/[a-z]+[A-Z]\w+"
)
_GENERATORS_MARK = re.compile(r"DO NOT EDIT|@generated|(?i:code generated|auto-?generated|generated (?:file|by))")
_NAMING = load("vocabulary/naming")
_FORMATS = frozenset(_NAMING["suffixes"].upper().split()) - {"API", "C", "GO"}
_BARE_SORTS = {word: name for name, entry in CATEGORIES.items() for word in entry.get("bare", ())}


def is_folder(text: str) -> bool:
    name = text.rstrip("*").rpartition("/")[2]
    return not name or ("." not in name[1:] and not text.startswith((".", "*")) and not name.endswith("file"))


def is_generators_mark(token: Token) -> bool:
    return token.quoted and bool(_GENERATORS_MARK.search(token.text))


def paths_among(tokens: Sequence[Token]) -> list[Token]:
    return [token for token in tokens if token.shape == "path"]


def with_paths(statement: Statement) -> list[Token]:
    """Its words, with names marked as paths where the sentence shows that they are, and not where they are not."""
    words = [*(_cut_off(statement) or shared_subject(statement)), *statement.main]
    is_of_files = statement.has("verb", "act", "verdict", "noun:change") or says(words, "file_word", "file_kind")
    tokens = [_as_path(token, words[at + 1 :], statement) if token.shape else token for at, token in enumerate(words)]
    tokens = as_sorts(tokens) if is_of_files else tokens
    if _is_at_the_root(words):
        tokens = [_anchored(token) for token in tokens if not token.has("files:root")]
    return [*tokens, *(_antecedent(statement) or _entry(statement))]


def _is_at_the_root(words: Sequence[Token]) -> bool:
    """ "The root `package.json`", "`config.json` in the repo root"."""
    is_named = any(token.shape == "path" and "*" not in token.text for token in words)
    is_called_so = any(word.has("files:root") and after.shape == "path" for word, after in pairwise(words))
    is_handled = any_has(words, "files:root") and any_has(words, *HANDLING)
    return is_named and (is_called_so or is_handled) and not any_has(words, "joiner")


def _anchored(token: Token) -> Token:
    return replace(token, text="/" + token.text.removeprefix("./").lstrip("/")) if token.shape == "path" else token


def as_sorts(words: Sequence[Token]) -> list[Token]:
    return [token if token.shape else _as_sort(token, words[at + 1 :]) for at, token in enumerate(words)]


def _sort(token: Token, name: str) -> Token:
    return Token(token.text, frozenset({"files", f"files:{name}"}), prep=token.prep)


def _as_sort(token: Token, rest: Sequence[Token]) -> Token:
    """Words that name files only where files are spoken of: "CSV files", "translations", "the vendor folder"."""
    following = rest[0] if rest else Token("?")
    if is_term(following, "folder") and is_term(token, "usual_folder"):
        return Token(token.text, shape="path", prep=token.prep)
    if token.has("files"):
        is_attribute = following.has("files:tests", "files:test_files") and not token.has("language")  # "route tests"
        return Token(token.text, prep=token.prep) if is_attribute else token
    if token.text in _FORMATS and (is_term(following, "file_word", "file_kind") or following.text == "or"):
        return Token(f"*.{_NAMING['spellings'].get(token.text, token.text.lower())}", shape="path", prep=token.prep)
    is_head = not following.is_unknown and not following.has("noun:value", "noun:version", "construct", "verb:succeed")
    if (name := _BARE_SORTS.get(singular(token.text.rpartition(" ")[2]))) and is_head:
        return _sort(token, name)
    if following.has("joiner") and len(rest) > 1 and not rest[1].shape:  # "lint or TypeScript config"
        head = rest[1].text.rpartition(" ")[2]
        whole, *others = tokens_of(f"{token.text} {head}")
        if " " in rest[1].text and whole.has("files") and not others:
            return _sort(token, whole.meanings("files")[0])
    return token


def _as_path(token: Token, rest: Sequence[Token], statement: Statement) -> Token:
    if is_generators_mark(token):
        return _sort(replace(token, prep=token.prep.replace("with", "")), "generated")
    if re.fullmatch(r"\.\w+", token.text) and any_says(rest[:1], "one"):  # "it is `a.js`: never make a `.ts` one"
        named = [path.text for other in statement.beside[:1] for path in other.things("path")]
        return replace(token, text=named[0].rpartition(".")[0] + token.text) if named else token
    if token.text == ".env" and any(following.text == "files" for following in rest[:1]):
        return replace(token, text="@env")
    if token.shape == "path":
        if _COMPOUND_SUFFIX.fullmatch(token.text):
            return replace(token, text=f"*{token.text}")
        return (
            replace(token, shape="code")
            if _NOT_A_FILE.fullmatch(token.text) or _is_a_route(token, statement)
            else token
        )
    if re.fullmatch(r"[._-]\w+[._-]", token.text) and statement.says("name", "names", "filename"):
        return replace(token, text=f"*{token.text}*", shape="path", prep="")
    is_path = token.quoted and re.fullmatch(r"[\w*.-]+", token.text) and _is_shown_a_path(token, rest, statement)
    return replace(token, shape="path") if is_path else token


def _is_a_route(token: Token, statement: Statement) -> bool:
    is_spoken_of = says(statement.main, "routing") and not says(statement.main, "file_word", "folder")
    return is_spoken_of and bool(re.fullmatch(r"/[a-z0-9]+(?:/\*)?", token.text))


def _is_shown_a_path(token: Token, rest: Sequence[Token], statement: Statement) -> bool:
    """A single quoted word."""
    if any(is_term(following, "folder") or following.text.lower() in ("file", "files") for following in rest[:1]):
        return True
    if says(rest[:1], "field"):
        return False
    is_handled = statement.has(*HANDLING, "act:commit")
    if re.fullmatch(r"\.[a-z][a-z.-]+", token.text) and token.prep in ("in", "to"):
        return statement.has("verb:place")
    if _FILE_NAME.fullmatch(token.text):
        is_attribute = token.text in _NAMING["not_files"] or _NOT_A_FILE.fullmatch(token.text)
        return not (is_attribute or statement.things("command", preps=("",))) and (
            is_handled or bool(statement.things("path"))
        )
    is_lower_name = token.shape == "name" and token.text.islower()
    if token.prep:
        is_source = token.prep == "from" and says(statement.under(""), "file_word")
        return is_lower_name and (token.prep == "in" or is_source)
    is_by_verb = token.text.isalpha() and statement.has("verb:touch", "verdict:untouchable", "act:commit")
    glosses = [t for o in statement.beside[:3] if o.mood == "none" for t in o.main if not (t.prep or t.shape)]
    is_glossed = says(glosses, "file_word", "folder", "making") or any_has(glosses, "files")
    is_glossed = is_glossed or says(statement.surroundings[-6:], "folder", "layout")
    is_entry = any(other.words[:1] == [token] for other in statement.beside[:1])
    return (is_lower_name and is_by_verb) or (is_handled and is_entry and is_glossed)


def shared_subject(statement: Statement) -> list[Token]:
    """Of "X is private and must not be committed", for its second half."""
    opening = statement.words[:1]
    is_headless = any_has(opening, "noun:copula", "verb:name") or (any_has(opening, "cue") and statement.has("form:ed"))
    if not is_headless or statement.joiner not in ("and", ",") or statement.things("path", preps=("",))[:1] == opening:
        return []
    first = next((other for other in statement.beside if other.sentence == statement.sentence), Statement())
    subject = takewhile(lambda token: token.has("files") or not token.has("noun:copula", "verb", "cue"), first.main)
    return [token for token in subject if token not in statement.main]


def _cut_off(statement: Statement) -> list[Token]:
    """The first of "`a` or `b` are generated", if that was read as a clause of its own."""
    if len(statement.beside) < 1 or not statement.things("path", "code"):
        return []
    first, second = [*statement.beside[:2], statement][:2]
    is_bare = first.mood == "none" and not (first.verbs - {"name"} or first.has("noun:copula"))
    is_opening = first.says("leave") or any_has(first.main[:1], "noun:change")
    is_fragment = (is_bare or is_opening) and not first.unknown() and first.joiner == "."
    is_continued = second.joiner in (",", "or") and second.words and second.words[0].shape in ("path", "code")
    is_cut = is_fragment and is_continued and first.sentence == second.sentence == statement.sentence
    return [replace(token, prep="") for token in first.things("path") if first.words[-1].shape == "path" and is_cut]


def _antecedent(statement: Statement) -> list[Token]:
    """For a ban with only "it" or "this folder" for an object: the files that were named before."""
    if not statement.bans or not _points_back(statement) or says(shared_subject(statement), "file_word"):
        return []
    before = [o for o in statement.beside[:1] if o.mood == "none" or o.has("noun:new", "noun:existing") or o.bans]
    titles = [frame for frame in statement.frames[-2:] if statement.has("noun:file")]
    sources = [Statement(main=statement.part("after", "if")), *before, *titles]
    found = next(filter(None, map(_opening_files, sources)), [])[:3]
    found = found if paths_among(found) else _sole_files(statement) or found or _these_instructions(statement)
    return [replace(token, prep="") for token in found]


def _points_back(statement: Statement) -> bool:
    has_object = any(token.shape or token.has("files") for token in statement.main) or statement.says("code")
    if has_object or any(token.text != "out" for token in strange(statement.under(""))):
        return False
    if statement.has("noun:file"):
        return statement.says("this", "these", "those", "that", "itself") and statement.has(*HANDLING, "act:commit")
    last = statement.words[-1:]
    is_objectless = any_has(last, "verb:edit", "noun:change", "mark:filler") and not says(statement.main, "reworking")
    is_passive = any_has(last, "act:commit") and any_has(last, "form:ed")
    return statement.has("noun:pronoun") or statement.says("ones", "out") or is_objectless or is_passive


def _sole_files(statement: Statement) -> list[Token]:
    """If only one statement of the passage names any, and it only describes them."""
    naming = [(other, paths) for other in statement.beside if (paths := _named_paths(other))]
    if len(naming) != 1 or naming[0][0].mood != "none" or not statement.has(*HANDLING, "act:commit", "noun:change"):
        return []
    return [token for token in naming[0][1] if token.prep in ("", "in", "to")]


def _named_paths(statement: Statement) -> list[Token]:
    words = statement.main
    return paths_among([_as_path(token, words[at + 1 :], statement) for at, token in enumerate(words) if token.shape])


def meant_by_pronoun(statement: Statement) -> list[Token]:
    """What "one" or "them" stands for in "don't put one in `app/`"."""
    is_pointing = any(token.has("noun:pronoun") for token in statement.under(""))
    is_pointing = is_pointing or (statement.says("not") and not statement.verbs)  # "Not in `app/`."
    is_pointing = is_pointing and not paths_among(statement.under(""))
    openings = [_opening_files(other) for other in statement.beside[:1] if is_pointing]
    return [token for opening in openings for token in opening if not token.prep]


def _these_instructions(statement: Statement) -> list[Token]:
    """ "This file", where no other is in sight."""
    around = [*statement.beside, *statement.frames[-1:]]
    is_alone = not any(token.shape or token.has("files") for other in around for token in other.main)
    return [_sort(Token("this file"), "instructions")] * (
        is_alone and statement.has(*HANDLING) and "this file" in statement.sentence.lower()
    )


def _entry(statement: Statement) -> list[Token]:
    """In "`l10n/`: translation files. Do not edit", the path says more than its gloss."""
    if not statement.bans or len(statement.beside) < 2 or any(token.shape for token in statement.main):
        return []
    entry, gloss = statement.beside[:2]
    sorts = {token.text for token in statement.main if token.has("files")}
    is_borrowed = sorts <= {token.text for token in gloss.main} and not strange(statement.main)
    is_glossed = gloss.mood == "none" and gloss.joiner in ":-" and says(gloss.main, "file_word", "folder", "file_kind")
    names = [token for token in entry.words if token.quoted and re.fullmatch(r"[\w*./-]+", token.text)]
    is_entry = names == entry.words and is_glossed and is_borrowed and statement.has(*HANDLING)
    return [replace(token, shape="path") for token in names if is_entry]


def _opening_files(statement: Statement) -> list[Token]:
    if marks := [token for token in statement.main if is_generators_mark(token)]:
        return [_sort(marks[0], "generated")]
    opening = as_sorts(statement.main)[:4]
    named = {token.text for token in _named_paths(statement)}
    opening = [replace(token, shape="path") if token.text in named else token for token in opening]
    sorts = [token for token in opening if token.has("files") and (" " in token.text or not token.has("language"))]
    return [token for token in opening if token.shape == "path" or token in sorts]
