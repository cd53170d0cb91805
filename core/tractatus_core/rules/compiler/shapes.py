"""What a piece of quoted text is, by its look: a command, an option, a path, code or only a name."""

import re
from functools import lru_cache
from typing import Literal

from tractatus_resources import load

Shape = Literal["", "command", "option", "variable", "path", "code", "name", "number", "address", "text"]

_TOOLS = load("vocabulary/tools")
_NAMING = load("vocabulary/naming")
PROGRAMS = frozenset(_TOOLS["programs"].split())
EVERYDAY = frozenset(_TOOLS["everyday"].split())
PACKAGES = frozenset(_TOOLS["packages"].split())
_SUFFIXES = frozenset(_NAMING["suffixes"].split())
_KEYWORDS = frozenset(_TOOLS["keywords"].split())
_SCRIPT = re.compile(r"\./[\w./-]*[\w]|[\w./-]+\.(?:sh|bash|ps1)|(?:[\w.-]+/)*(?:bin|scripts?|tools|hack)/[\w./-]*\w")
_ADDRESS = re.compile(
    r"\w+://\S+|(?:[\w*-]+\.)+(?:com|org|net|io|dev|internal|cloud|co|ai|app)(?::\d+)?|\d+(?:\.\d+){3}\S*|localhost\S*"
)


def shape_of(text: str) -> Shape:
    """For text in code marks."""
    first, *rest = text.removeprefix("$ ").split() or [""]
    if re.fullmatch(r":?\d{2,5}|v?\d+(?:\.(?:\d+|x))*\+?", text):
        return "number"
    if re.match(r"--?[A-Za-z]", first):
        return "option"
    if re.fullmatch(r"[A-Z][A-Z0-9_]*=\S*", first):
        return "variable" if all("=" in word for word in rest) else "command"
    if rest:
        is_plain = (
            re.fullmatch(r"[a-z][a-z0-9_.-]*", first)
            and not re.search(r"^\S+ [a-z]+(?:-[a-z]+)*-\d", text)
            and first not in _KEYWORDS
            and not re.search(r"[(){};]| = ", text)
        )
        is_program = (first in PROGRAMS and not re.match(r"[=(:]|func\b", rest[0])) or _SCRIPT.fullmatch(first)
        return "command" if is_program or (is_plain and re.match(r"[\w<./-]", rest[0])) else "code"
    if first in PROGRAMS:
        return "command"
    if re.fullmatch(r"\*ng[A-Z]\w+", text):
        return "code"
    if text.lower() in PACKAGES:
        return "name"
    if _ADDRESS.fullmatch(text) and text.islower() and not text.startswith(("java.", "system.")):
        return "address"
    if _is_path(text) and not re.search(r"\w\.\w+[?!]?/\d$|^\w+/\d$", text):  # not Elixir's `IO.puts/1`
        return "path"
    return "name" if re.fullmatch(r"@?[A-Za-z_][\w-]*(?:/[\w.*-]+)?", text) and text[0] + text[-1] != "@*" else "code"


@lru_cache(maxsize=8192)
def shape_of_word(word: str) -> Shape:
    """For a word of plain prose, which is a thing only if it could be nothing else."""
    lowered = word.lower()
    if lowered in PROGRAMS:
        return "" if lowered in EVERYDAY else "command"
    if lowered in PACKAGES or word in _TOOLS["agent_tools"]:
        return "name"
    shape = shape_of(word)
    if shape == "path":
        return (
            shape
            if re.search(r"[.*_]|/$|^/|^(?:src|lib|app|apps|packages|docs|tests?)/", word) or "/" not in word
            else ""
        )
    if shape == "name":
        return (
            shape
            if re.search(r"\w_\w|^@|^[a-z]{2,}[A-Z]|^[a-z]+(?:-[a-z0-9.]+)*-?\d[\w.-]*$|^[a-z]+-[a-z]+\d$", word)
            else ""
        )
    return shape if shape != "code" or re.search(r"\w\(|\w\w[.:]+\w\w|\w!$|^[.@]\w|-\d", word) else ""


def is_script(text: str) -> bool:
    return bool(_SCRIPT.fullmatch(text))


def _is_path(text: str) -> bool:
    if text in _NAMING["not_files"] or not re.fullmatch(r"[\w.*/~{},<>\[\]$+-]+", text) or not re.search(r"\w", text):
        return False
    if "/" in text:
        return not re.match(r"//|</|[\w-]+\.(?:com|org|io|in)/", text) and not re.search(r"/>$|.</\w*>$", text)
    suffix = text.rpartition(".")[2].strip("{}").split(",")[0]
    is_glob = (
        "*" in text
        and not text.startswith("@")
        and bool(re.search(r"^\*|[_-]\*.|^test_\*|[_-]\w*\.\*$|\.\*\.|^\.\w+\.?\*", text))
    )
    return text in _NAMING["bare_files"] or text.startswith(".env") or is_glob or ("." in text and suffix in _SUFFIXES)
