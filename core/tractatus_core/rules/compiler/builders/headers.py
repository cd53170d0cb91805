"""Text that new files must have: a licence, a preamble, a definition."""

import re
from collections.abc import Iterator, Sequence

from tractatus_core.rules.checks.content import FRONT_MATTER, RequiredContent
from tractatus_core.rules.checks.file_sets import BOTH
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.compiler.builders.code_words import fitting
from tractatus_core.rules.compiler.scope import file_sets, scope_of
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, any_says
from tractatus_resources import load

_CODE = load("vocabulary/code")
_ANY_LICENCE = "Copyright|SPDX|License"
_FILE_NOUN = re.compile(r"\b(?:file|module|script|header|doc|page|migration|workflow|dockerfile)s?$", re.IGNORECASE)
_ONE_FILE = re.compile(r"[^*]*\w\.\w+|LICEN\w*")
_LINE = re.compile(r"[ =(:]|^[#@'\"]|^SPDX|^[A-Z]+$")
_OF_OTHER_THINGS = ("noun:file_name", "verb:name", "noun:message", "noun:history", "verb:edit", "noun:pr")
_MOST_UNKNOWN = 3
_HAVING = ("verb:include", "verb:use", "verb:begin")


def required(statement: Statement) -> Iterator[Check]:
    texts = _texts(statement)
    is_conditional = any(token.is_unknown for token in statement.part("if", "unless", "except"))
    if not texts or is_conditional or statement.has(*_OF_OTHER_THINGS):
        return
    if any_says([*statement.main[:3], *statement.under("to")], *_CODE["parts"].split()) and not statement.has(
        "sign:file"
    ):
        return  # "every request has ...", "add ... to each function"
    said = [*statement.main, *(statement.frames[-1].main if statement.is_sample else ())]
    at_top = any_has(said, "verb:begin", "noun:top", "noun:licence") or bool(fitting(said, "start begin open + with"))
    usual = next((files for mark, files in _CODE["preambles"].items() if mark in texts[0]), "")
    is_told = at_top or any_has(said, *_HAVING, "verb:write", "cue:require", "verdict:require")
    if is_told and (_asks_for_preamble(statement, said) if usual else _asks_of_every_file(statement, said, at_top)):
        scope = scope_of(statement)
        paths = file_sets([token for token in said if _tells_which_files(token, texts)])
        paths = paths or tuple(path for path in scope.paths if not _ONE_FILE.fullmatch(path))
        is_wider = usual.startswith(("@headers", "*.{")) and all(path.startswith("@") for path in paths)
        paths = (usual or "@code",) if is_wider or paths in ((), ("@code",), ("@scripts",)) else paths
        if "<!--" in texts[0] or fitting(said, "frontmatter front-matter") or texts == [FRONT_MATTER]:
            paths = tuple(f"{path}{BOTH}@markdown" for path in paths if path[0] != "@") or ("@markdown",)
        for text in texts:
            yield RequiredContent(text=text, at_top=at_top, paths=paths, except_paths=scope.except_paths)


def _texts(statement: Statement) -> list[str]:
    quoted = [token for token in statement.under("", "with", "example") if token.quoted and token.shape != "path"]
    known = [token.text for token in quoted if any(mark in token.text for mark in _CODE["preambles"])]
    if statement.is_sample:
        leads = [frame for frame in statement.frames[-1:] if not frame.has("noun:licence")]
        return known if any(frame.has("verb:begin", "noun:top", "verb:include") for frame in leads) else []
    lines = [token.text for token in quoted if token.shape in ("code", "text", "name") and _LINE.search(token.text)]
    if texts := known or lines:
        return ["|".join(texts)] if statement.has("joiner:or") else texts
    if fitting(statement.main, "frontmatter front-matter matter$") and not quoted:
        return [FRONT_MATTER]
    openers = [opener for words, opener in _CODE["file_comments"].items() if fitting(statement.main, words)]
    if openers and not quoted:
        return openers[:1]
    return [_ANY_LICENCE] if statement.has("noun:licence") or fitting(statement.main, _CODE["licence"]) else []


def _asks_for_preamble(statement: Statement, said: Sequence[Token]) -> bool:
    """Such a line has no other use, so little more need be said."""
    is_practice = any_has(said[:2], "files", "noun:file") and any(
        t.has(*_HAVING, "noun:copula") and not t.has("form:ing") for t in said
    )
    is_practice = is_practice or (statement.says("shebang") and statement.has("noun:copula"))
    is_plain = len(statement.unknown()) <= 3 and not statement.things("number") and not statement.says("%")
    return is_plain and (is_practice or statement.demands or _is_of_every(statement, said))


def _asks_of_every_file(statement: Statement, said: Sequence[Token], at_top: bool) -> bool:
    subject = said[: next((at for at, token in enumerate(said) if token.has("cue", *_HAVING)), 0)]
    if _is_of_a_pattern(statement) and statement.demands:
        return len(statement.unknown()) <= _MOST_UNKNOWN
    if any(token.is_unknown for token in subject) and not statement.things("path"):
        return False  # "client components": some files, but which?
    if at_top:
        is_of_files = any(_FILE_NOUN.search(t.text) or t.has("files") or t.shape == "path" for t in said)
    else:
        names_files = any(_FILE_NOUN.search(token.text) for token in (*subject, *statement.under("to")))
        is_of_files = statement.demands and names_files and not (statement.under("for") or statement.part("rejected"))
    is_general = _is_of_every(statement, said) or (at_top and any(token.text.endswith("files") for token in subject))
    return is_of_files and is_general and len(statement.unknown()) <= 1 + at_top


def _is_of_a_pattern(statement: Statement) -> bool:
    """ "Every `docs/*.md` must have ...", "each post in `posts/` needs ..."."""
    cue = next((at for at, token in enumerate(statement.main) if token.has("cue:require")), 0)
    subject, rest = statement.main[:cue], statement.main[cue:]
    is_set = any(token.shape == "path" and ("*" in token.text or token.text.endswith("/")) for token in subject)
    is_had = any_has(rest[:2], "verb:include", "sign:needs")
    is_of_files = not any(token.shape in ("code", "name") or token.text in _CODE["parts"].split() for token in subject)
    return is_set and is_had and is_of_files and any_says(subject[:1], "every", "each", "any", "all", "new")


def _is_of_every(statement: Statement, said: Sequence[Token]) -> bool:
    return statement.mood == "require" or any(token.text.lower() in ("every", "each", "all", "new") for token in said)


def _tells_which_files(token: Token, texts: Sequence[str]) -> bool:
    """Not the header itself, nor the file that it is to be copied from."""
    is_one_file = token.shape == "path" and _ONE_FILE.fullmatch(token.text)
    return token.text not in texts and not (is_one_file and token.prep) and token.text.lower() != "header"
