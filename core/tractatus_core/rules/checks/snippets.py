"""From code as a rule quotes it to a pattern that finds it."""

import re

import re2

from tractatus_resources import load

_BUILTINS = frozenset(load("vocabulary/tools")["builtin_functions"])
# Arguments that only stand for others: `foo()`, `foo(...)`, `List[X]`, `Dict[K, V]`, `Array<T>`.
_STAND_IN = r"\.\.\.|…|<[\w -]+>|(?:[A-Za-z]|foo|bar|err|error|msg|str|int|value|name|key|url|path|ms|fn|data|obj)\b"
_ANY_ARGUMENTS = re.compile(rf"""([(\[<{{])\s*(?:["'`]?(?:{_STAND_IN})["'`]?,?\s*)*[)\]>}}].*$""")
_PART = re.compile(r"\.\.\.|…|(?<=[\w.])\*(?![\w*])|\w+|\s+|.", re.DOTALL)


def opening(snippet: str) -> str:
    """The snippet as far as its first stand-in."""
    snippet = re.sub(r"(?<=[\w?!])/\d$", "", snippet.strip().rstrip(";"))
    snippet = re.sub(r"^(except \w+):$", r"\1", snippet)
    snippet = re.sub(r"^(?:[a-z]|ex|err|obj|foo|value)(?=\.\w+\()", "", snippet)  # `e.print()`, whatever e is called
    if method := re.fullmatch(r"[A-Z][\w:]*#(\w+[?!]?)", snippet):  # Ruby's `Array#first`
        return f".{method[1]}"
    match = _ANY_ARGUMENTS.search(snippet)
    return snippet[: match.end(1)] if match and match.start() and snippet[match.start() :] != "{}" else snippet


def code_pattern(snippet: str) -> str:
    """Its group is the code itself."""
    text = opening(snippet)
    body = "".join(map(_part_pattern, _PART.finditer(text)))
    before = r"(?:^|[^\w.$])" if text.rstrip("(") in _BUILTINS else r"\b" if re.match(r"\w", text, re.ASCII) else ""
    if re.fullmatch(r"\w+(?:-\w+)+", text) and not re.search(
        "disable|ignore", text
    ):  # a CSS class or a package, which a hyphen would continue
        return rf"(?:^|[^\w-])({body})(?:$|[^\w-])"
    if dotted := re.fullmatch(r"([a-z][\w.]*)\.(\w+)\(?", text):
        body += rf"\b|from {re2.escape(dotted[1])} import (?:[\w, ]+, )?{dotted[2]}" if text[-1] != "(" else ""
    elif re.fullmatch(r"[a-z]\w*", text):
        body += rf"""\b|(?:from |require\()['"]{text}"""
    return before + f"({body})" + (r"\b" if re.search(r"\w$", text, re.ASCII) else "")


def code_sample(snippet: str) -> str:
    return re.sub(r"\.\.\.|…|(?<=[\w.])\*(?![\w*])", "x", snippet)


def import_pattern(module: str) -> str:
    """An import of the module, or of a part of it, in any common language."""
    module = module.rstrip("*/.:") or module
    name = re2.escape(module).replace(r"\*", r"[^'\x22\s]*")
    dotted = name.replace(r"\-", "[-_]").replace(r"\/", r"(?:[./\\]|::)")
    within = r"""(?:[^'"\s]*/)?""" if "/" in module and module[0] not in "@." else "(?:node:)?"
    quoted = rf"""['"<]{within}{name}(?:[/.][^'"\s]*)?['">]"""
    statement = r"(?:import|from|use|using|extern crate|alias)(?: static| type)? +(?:crate::)?"
    package = r"(?:[\w.]+\.)?" if "/" in module else ""
    return (
        rf"""(?m)(?:\b|#)((?:from|import|require|require_relative|include)\s*\(?\s*{quoted})"""
        rf"""|^[ \t]*((?:pub )?{statement}{package}(?:\w+, *)*(?i:{dotted}))(?:[.:;\\,]|[ \t]*$| +(?:import|as|#|//))"""
        rf"""|^(\t(?:[\w.]+ )?"(?:[^"\s]*\.[^"\s]*/)?{name}(?:/[^"\s]*)?")$"""
    )


def _part_pattern(match: re.Match[str]) -> str:
    part, around = match[0], match.string[match.start() - 1 : match.start()] + match.string[match.end() :][:1]
    if part == "*" and re.match(r"[\w.]", around):
        return r"(?:\*|\w+)"
    if part in ("...", "…"):
        return r"[^\n]*?"
    if part in ("'", '"'):
        return "['\"]"
    if part.isspace():
        return r"[ \t]+" if around.isalnum() else r"[ \t]*"
    return r"[ \t]*\(" if part == "(" and match.start() else str(re2.escape(part))
