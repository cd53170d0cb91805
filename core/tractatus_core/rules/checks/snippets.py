"""From code as a rule quotes it to a pattern that finds it."""

import re
from collections.abc import Iterator, Sequence

import re2

from tractatus_resources import load

_CODE = load("vocabulary/code")
_BUILTINS = frozenset(_CODE["builtins"].split())
# Arguments that only stand for others: `foo()`, `foo(...)`, `List[X]`, `Dict[K, V]`, `Array<T>`.
_STAND_IN = rf"\.\.\.|…|<[\w -]+>|\$?(?:[A-Za-z]|{'|'.join(_CODE['stand_ins'].split())})\b"
_ANY_ARGUMENTS = re.compile(rf"""([(\[<{{])\s*(?:["'`]?(?:{_STAND_IN})["'`]?,?\s*)*[)\]>}}]""")
# What only stands for an object: `e.printStackTrace()`, `Array.prototype.at`, Ruby's `Array#first`, `Task<T>.Result`.
_ANY_RECEIVER = re.compile(
    rf"^(?:(?:{'|'.join(_CODE['receivers'].split())})\.(?=\w+\(|innerHTML)|\w+\.prototype\.|[A-Z][\w:]*#|\w+<\w>\.)(?=\w)"
)
# A name that only stands for others: `from X import *`, `as <type>`, `foo == null`.
_PLACEHOLDER = re.compile(rf"(?:(?<=[ (.=])<[a-z][\w -]*>|(?<![\w$@#<-])(?:{_CODE['placeholder']})(?![\w-]))")
_WILDCARD = r"\.\.\.|…|(?<=[\w.-])\*(?![\w*])"
_PART = re.compile(rf"{_WILDCARD}|\w+|\s+|.", re.DOTALL)
_ANY_NAME = "\0"
_QUALIFIED = re.compile(r"([A-Za-z][\w.:]*?)(\.|::)(\w+)(\(?)")


def opening(snippet: str) -> str:
    """The snippet as far as its first stand-in."""
    snippet = re.sub(r"(?<=[\w?!])/\d$", "", snippet.strip().rstrip(";"))
    snippet = re.sub(rf"^(?:String|Array|str)(?=\.(?:{'|'.join(_CODE['methods'].split())})\b)", "", snippet)
    snippet = re.sub(r"^(except \w+):$", r"\1", _ANY_RECEIVER.sub(".", snippet))
    snippet = re.sub(r"^(?://|#) ?(?=@ts-|eslint-|biome-|nolint|noqa|type: )|(?<=\w:)\)$", "", snippet)
    if tag := re.fullmatch(r"(<[\w.-]+)(?: \.\.\.)? ?/?>", snippet):
        return tag[1]
    match = _ANY_ARGUMENTS.search(snippet)
    if not match or not match.start() or snippet[match.start() :] == "{}":
        return snippet
    is_chained = match[0] == "()" and snippet[match.end() :].startswith(".")
    return snippet[: match.end()] + opening(snippet[match.end() :]) if is_chained else snippet[: match.end(1)]


def plainest_part(snippet: str) -> str:
    """Letters that every spelling of it has."""
    text = _generalised(opening(snippet))
    qualified = _QUALIFIED.fullmatch(text)
    text = "import" if text.startswith("from ") and " import " in text else text.rstrip("/*").rpartition("/")[2]
    return str(max(re.findall(r"[A-Za-z0-9]+", qualified[3] if qualified else text) or [""], key=len))


def _generalised(text: str) -> str:
    """With a mark for each placeholder, unless those are all that it has."""
    marked = _PLACEHOLDER.sub(_ANY_NAME, text)
    return marked if re.search(r"\w\w", marked) else text


def code_pattern(snippet: str) -> str:
    """Its group is the code itself."""
    text = _generalised(opening(snippet))
    body = "".join(map(_part_pattern, _PART.finditer(text)))
    if re.fullmatch(r"\w+(?:[-/]\w+)+", text) and not re.search("disable|ignore", text):
        return rf"(?:^|[^\w-])({body})(?:$|[^\w-])"  # a CSS class or a package, which a hyphen would continue
    if re.fullmatch(r"[A-Z]+(?: [A-Z]+)+", text):  # SQL
        body = f"(?i:{body})"
    if re.fullmatch(r"[A-Z]\w+(?:\.\w+)+\(", text):  # a trailing closure needs no brackets
        body += rf"|{re2.escape(text[:-1])} *\{{"
    end = r"\b" if re.search(r"\w$", text, re.ASCII) else ""
    start = (
        r"(?:^|[^\w.$>:]|\b(?:window|globalThis)\.|[=)]>)"
        if text.rstrip("(") in _BUILTINS
        else r"\b"
        if re.match(r"\w", text, re.ASCII)
        else ""
    )
    return f"(?m){start}({'|'.join([body + end, *_other_spellings(text)])})"


def _other_spellings(text: str) -> Iterator[str]:
    """The imports after which it could be written shorter."""
    if re.fullmatch(r"[a-z]\w*", text):
        yield rf"""(?:from |require\()['"]{text}\b"""
    if re.fullmatch(r"(?:[A-Z][a-z]+){2,}", text):  # as a factory makes it
        yield rf"(?:create|new|get|make){text}\("
    if names := re.fullmatch(r"from ([\w.]+) import ([\w, ]+)", text):
        yield _python_import(names[1], "|".join(re.findall(r"\w+", names[2])))
    if not (qualified := _QUALIFIED.fullmatch(text)):
        return
    owner, joint, name = re2.escape(qualified[1]), qualified[2], qualified[3]
    if joint == "::":
        yield rf"use {owner}::\{{[^}}]*\b{name}\b"
    elif qualified[1].islower():
        yield _python_import(qualified[1], name)
    else:
        yield rf"""import [^;'"]*\{{[^}}]*\b{name}\b[^}}]*\}} from ['"](?i:{owner})['"]"""


def _python_import(module: str, names: str) -> str:
    return rf"from {re2.escape(module)} import (?:\([\w,\s]*?|[\w, ]*?)\b(?:{names})\b"


def code_sample(snippet: str) -> str:
    return _generalised(re.sub(_WILDCARD, "x", snippet)).replace(_ANY_NAME, "x")


def named_import_pattern(module: str, names: Sequence[str]) -> str:
    """An import of one of these names from the module."""
    name, owner = "|".join(map(re2.escape, names)), re2.escape(module).replace(r"\*", r"[^'\x22\s]*")
    listed = rf"""[^;'"()]*\b(?:{name})\b[^;'"()]*"""
    in_braces = rf"""(?:import|const) (?:type )?(?:\w+, )?\{{(?:[^}}]*[\s,])?(?:{name})\b[^}}]*\}}"""
    source = rf"""\s*(?:from |= *require\()['"](?:node:)?{owner}['"]"""
    in_script = rf"""(?:{in_braces}|import (?:{name})\b(?:,[^;'"]*)?){source}"""
    by_name = rf"\buse {owner}::{listed};|\bimport (?:static )?{owner}\.(?:{name})\b"
    return f"{in_script}|{_python_import(module, name)}|{by_name}"


def import_pattern(module: str) -> str:
    """An import of the module, or of a part of it, in any common language."""
    is_folder = "/" in module and module[0] not in "@."
    module = re.sub(r"^(?:src/|node:)(?=.)", "", module.rstrip("*/.:") or module)
    sibling = re.fullmatch(r"(?:packages|apps|libs|crates|modules)/([\w-]+)", module)
    name = re2.escape(module).replace(r"\*", r"[^'\x22\s]*")
    dotted = name.replace(r"\-", "[-_]").replace(r"\/", r"(?:[./\\]|::)")
    within = r"""(?:[^'"\s]*/)?""" if is_folder else "(?:node:|package:)?"
    below = "" if module == "log" else r"""(?:[/.][^'"\s]*)?"""  # Go's `log/slog` is no part of `log`
    quoted = rf"""['"<]{within}(?i:{name}){below}['">]"""
    if is_folder and not sibling:  # from within its parent, a folder is reached without the parent's name
        quoted += rf"""|['"](?:\.\./)+{re2.escape(module.partition("/")[2])}(?:/[^'"\s]*)?['"]"""
    if sibling:  # a member of a workspace is reached by a relative path, or by its scoped name
        quoted = rf"""['"](?:[^'"\s]*{name}|(?:(?:\.\./){{2,}}|@[\w-]+/){re2.escape(sibling[1])})(?:/[^'"\s]*)?['"]"""
    keyword = r"(?:@testable |global )?(?:import|from|use|using|extern crate|alias)"
    statement = rf"{keyword}(?: static| type| qualified)? +(?:crate::)?"
    package = r"(?:(?:com|org|io|net|android|androidx)\.(?:\w+\.){0,2})?"
    package = r"(?:[\w.]+\.)?" if is_folder or module.startswith("_") else package
    by_path = rf"(?:\b|#)((?:from|import|require|require_relative|include)\s*\(?\s*(?:{quoted}))"
    by_name = rf"^[ \t]*((?:pub )?{statement}\.*{package}(?:\w+, *)*(?i:{dotted}))"
    name_ends = r"(?:[.:;\\,]|[ \t]*$| +(?:import|as|hiding|qualified|#|//|\())"
    host = "" if module in _CODE["go_standard"].split() else r"""(?:[^"\s]*\.[^"\s]*/)?"""
    in_go = rf"""^((?:\t|import )(?:[\w.]+ )?"{host}(?i:{name}){below}")$"""
    in_rust = rf"(?:^|[^\w:])({dotted}::)\w"
    return f"(?m){by_path}|{by_name}{name_ends}|{in_go}|{in_rust}"


def _part_pattern(match: re.Match[str]) -> str:
    part, around = match[0], match.string[match.start() - 1 : match.start()] + match.string[match.end() :][:1]
    if part == _ANY_NAME:
        return r"[\w.$]+"
    if part == "*" and re.match(r"[\w.-]", around):
        return r"(?:\*|[\w\[]+)"
    if part == "|" and around == "  " and re.match(r"[a-z]+ \| [a-z]+$", match.string):  # a pipe, after any arguments
        return r"[^\n|]*\|"
    if part in ("...", "…"):
        return r"[^\n]*?"
    if part in ("'", '"'):
        return "['\"]"
    if part.isspace():
        return r"[ \t]+" if around.replace(_ANY_NAME, "x").isalnum() else r"[ \t]*"
    if part in ("=", ":") and re.fullmatch(r"\w[^\s:=]?", around):
        return rf"[ \t]*{part}[ \t]*"
    if part == "\\" and not re.match(r"\w", around):  # PHP's global namespace
        return r"\\?"
    return r"[ \t]*\(" if part == "(" and match.start() else str(re2.escape(part))
