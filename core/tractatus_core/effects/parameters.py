"""Parameter expansion: `$x`, `${x:-default}`, `${x%.*}`, `${list[@]}` and the like."""

import re
from collections.abc import Callable
from fnmatch import fnmatchcase

from tractatus_core.effects.model import UNKNOWN, is_known
from tractatus_core.effects.scope import POSITIONAL, Scope
from tractatus_core.effects.shfmt import Node
from tractatus_core.effects.streams import DOUBT, Stream, joined

_LONGEST_MATCHED = 1_000
_CASES: dict[str, Callable[[str], str]] = {"^^": str.upper, ",,": str.lower}

_Expand = Callable[[Node | None], Stream]


def is_list(part: Node) -> bool:
    """In quotes it still gives one argument for each item."""
    index = part.get("Index", {}).get("Parts", [{}])[0].get("Value")
    return "Length" not in part and "@" in (part.get("Param", {}).get("Value"), index)


def expand_parameter(part: Node, scope: Scope, text: _Expand, pattern: _Expand) -> list[Stream]:
    name = part.get("Param", {}).get("Value", "")
    index = text(part["Index"]).text if "Index" in part else ""
    many = name in ("@", "*") or index in ("@", "*")
    items = scope.arrays.get(POSITIONAL if name in ("@", "*") else name, [scope.value(name)])
    if not many:
        items = (items[int(index) :][:1] or [Stream()]) if _is_number(index) else [scope.value(name)]
    if "Excl" in part:
        return [scope.value(items[0].text) if items and not many else Stream(UNKNOWN)]
    if index and not many and not _is_number(index):
        return [joined(items).saying(UNKNOWN)]
    if "Length" in part:
        whole = joined(items)
        return [Stream(str(len(items if many else whole.text)) if is_known(whole.text) else UNKNOWN, _doubt(whole))]
    if "Slice" in part:
        start, length = (
            text(part["Slice"][key]).text if key in part["Slice"] else None for key in ("Offset", "Length")
        )
        if not _is_number(start or "") or not (length is None or _is_number(length)):
            return [joined(items).saying(UNKNOWN)]
        first = max(0, int(start or 0) - (name in ("@", "*")))
        span = slice(first, None if length is None else first + int(length))
        if many:
            return items[span]
        return [item.saying(item.text[span]) if is_known(item.text) else Stream(UNKNOWN) for item in items]
    if "Repl" in part:
        old, new = pattern(part["Repl"].get("Orig")).text, text(part["Repl"].get("With")).text
        return [item.saying(_replaced(item.text, old, new, "All" in part["Repl"])) for item in items]
    if "Exp" not in part:
        return items
    operator, word = part["Exp"]["Op"], part["Exp"].get("Word")
    if operator[0] in "#%":
        return [item.saying(_trimmed(item.text, operator, pattern(word).text)) for item in items]
    if operator in _CASES:
        return [item.saying(_CASES[operator](item.text)) for item in items]
    return _defaulted(items, operator, text(word), name, scope)


def _defaulted(items: list[Stream], operator: str, operand: Stream, name: str, scope: Scope) -> list[Stream]:
    whole = joined(items)
    is_set = bool(whole.text) or (operator[0] != ":" and name in scope.variables)
    match operator.lstrip(":"):
        case "-" | "=":
            # The environment is not known, and rarely sets what a script has a default for.
            if not is_set or (whole.text == UNKNOWN and name not in scope.variables and operand.text):
                items = [joined([whole.saying(""), operand])]
            if operator.endswith("="):
                scope.variables[name] = joined(items)
            return items
        case "+":
            return [Stream(operand.text if is_set else "", operand.origin | _doubt(whole), operand.legible)]
        case "?":
            return items
    return [whole.saying(UNKNOWN)]


def _doubt(stream: Stream) -> frozenset[int | str]:
    return DOUBT if stream.origin else frozenset()


def _is_number(text: str) -> bool:
    return text.isdecimal() and len(text) < 10


def _trimmed(text: str, operator: str, pattern: str) -> str:
    if len(text) > _LONGEST_MATCHED or not is_known(pattern):
        return UNKNOWN
    cuts = range(len(text) + 1)
    for cut in reversed(cuts) if operator in ("##", "%") else cuts:
        dropped, kept = (text[:cut], text[cut:]) if operator[0] == "#" else (text[cut:], text[:cut])
        if fnmatchcase(dropped, pattern):
            return kept
    return text


def _replaced(text: str, pattern: str, new: str, everywhere: bool) -> str:
    if len(text) > _LONGEST_MATCHED or re.search(rf"[\[{UNKNOWN}]|^[#%]|\*.*\*", pattern):
        return UNKNOWN
    expression = re.escape(pattern).replace(r"\*", ".*").replace(r"\?", ".")
    return re.sub(expression, lambda _: new, text, count=0 if everywhere else 1) if pattern else text
