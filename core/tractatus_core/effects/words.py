"""Expanding a shell word to the text that a program would receive."""

import glob
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from tractatus_core.effects.model import UNKNOWN, is_known
from tractatus_core.effects.shfmt import Node
from tractatus_core.effects.workspace import Disk
from tractatus_core.errors import TooLarge

MOST_FIELDS = 20_000
LONGEST_WORD = 8_000_000

_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", "'": "'", '"': '"'}
_BRACES = re.compile(r"(?<!\\)\{([^{},]*(?:,[^{},]*)+)\}")


@dataclass
class Scope:
    """The state of one shell."""

    cwd: str
    variables: dict[str, str]
    exported: set[str] = field(default_factory=set)

    def subshell(self) -> "Scope":
        return Scope(self.cwd, dict(self.variables), set(self.exported))

    def value(self, name: str) -> str:
        return self.cwd if name == "PWD" else self.variables.get(name, UNKNOWN)


class _Kind(Enum):
    QUOTED = auto()
    BARE = auto()  # braces and globs apply
    EXPANDED = auto()  # an unquoted variable or substitution: split on blanks


class Expander:
    def __init__(self, scope: Scope, disk: Disk, substitute: Callable[[Node], str]) -> None:
        """`substitute` follows the commands inside `$(...)` and returns their output."""
        self._scope = scope
        self._disk = disk
        self._substitute = substitute

    def text(self, word: Node | None) -> str:
        """One string, as in an assignment or a redirect."""
        return _limited("".join(text for text, _ in self._pieces(word or {})))

    def here_document(self, redirect: Node) -> str:
        parts = redirect.get("Hdoc", {}).get("Parts", ())
        if any(part["Type"] != "Lit" or "\\" in part["Value"] for part in redirect["Word"]["Parts"]):
            text = "".join(part.get("Value", "") for part in parts)  # a quoted marker turns expansion off
        else:
            text = "".join(self._in_quotes(part, "$`\\\\") for part in parts)
        return re.sub(r"(?m)^\t+", "", text) if redirect["Op"] == "<<-" else text

    def fields(self, word: Node) -> list[str]:
        """The arguments that a word becomes."""
        pieces = list(self._pieces(word))
        plain = _limited("".join(text for text, _ in pieces))
        if not any(_is_special(text, kind) for text, kind in pieces):
            return [plain] if plain or any(kind is _Kind.QUOTED for _, kind in pieces) else []

        # From here a field is a pattern in which a backslash protects the next character.
        patterns = [""]
        for text, kind in pieces:
            first, *others = re.split(r"\s+", text) if kind is _Kind.EXPANDED else [text]
            patterns[-1] += re.sub(r"[\\*?\[{},]", r"\\\g<0>", first) if kind is _Kind.QUOTED else first
            patterns += others
        return [match for pattern in patterns if pattern for one in _unbrace(pattern) for match in self._glob(one)]

    def _glob(self, pattern: str) -> list[str]:
        literal = re.sub(r"(?s)\\(.)", r"\1", pattern)
        if not re.search(r"(?<!\\)[*?\[]", pattern) or not is_known(pattern + self._scope.cwd):
            return [literal]
        escaped = re.sub(r"(?s)\\(.)", lambda match: glob.escape(match[1]), pattern)
        return self._disk.glob(escaped, self._scope.cwd) or [literal]

    def _pieces(self, word: Node) -> Iterator[tuple[str, _Kind]]:
        for position, part in enumerate(word.get("Parts", ())):
            match part["Type"]:
                case "Lit":
                    yield from self._literal(part.get("Value", ""), at_start=position == 0)
                case "SglQuoted":
                    value = part.get("Value", "")
                    yield unescape(value) if part.get("Dollar") else value, _Kind.QUOTED
                case "DblQuoted":
                    yield "".join(self._in_quotes(inner, '$`"\\\\') for inner in part.get("Parts", ())), _Kind.QUOTED
                case _:
                    yield self._expansion(part), _Kind.EXPANDED

    def _literal(self, value: str, *, at_start: bool) -> Iterator[tuple[str, _Kind]]:
        if at_start and (value == "~" or value.startswith("~/")):
            yield self._scope.value("HOME"), _Kind.QUOTED
            value = value[1:]
        for position, text in enumerate(re.split(r"(?s)\\(.)", value)):
            if position % 2 == 0:
                yield text, _Kind.BARE
            elif text != "\n":
                yield text, _Kind.QUOTED

    def _in_quotes(self, part: Node, escapable: str) -> str:
        if part["Type"] == "Lit":
            return re.sub(rf"\\(?:([{escapable}])|\n)", r"\1", part.get("Value", ""))
        return self._expansion(part)

    def _expansion(self, part: Node) -> str:
        if part["Type"] != "ParamExp":
            return self._substitute(part)
        value = self._scope.value(part.get("Param", {}).get("Value", ""))
        if any(key in part for key in ("Length", "Index", "Slice", "Repl", "Excl")):
            self._substitute(part)
            return UNKNOWN
        if "Exp" not in part:
            return value
        operator, operand = part["Exp"]["Op"].lstrip(":"), self.text(part["Exp"].get("Word"))
        if operator in ("-", "="):
            return value if value and is_known(value) else operand or value
        return value if operator == "?" else UNKNOWN


def unescape(text: str) -> str:
    """Backslash escapes as `printf`, `echo -e` and `$'...'` read them."""
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[0]), text)


def _is_special(text: str, kind: _Kind) -> bool:
    return kind is not _Kind.QUOTED and re.search(r"[*?\[{\s]", text) is not None


def _limited(text: str) -> str:
    if len(text) > LONGEST_WORD:
        raise TooLarge(f"A word in the command grows past the limit of {LONGEST_WORD:,} characters.")
    return text


def _unbrace(pattern: str) -> list[str]:
    done, waiting = [], [pattern]
    while waiting:
        pattern = waiting.pop()
        if match := _BRACES.search(pattern):
            choices = reversed(match[1].split(","))
            waiting += [pattern[: match.start()] + choice + pattern[match.end() :] for choice in choices]
        else:
            done.append(pattern)
        if len(done) + len(waiting) > MOST_FIELDS:
            raise TooLarge(f"Braces in the command expand to more than the limit of {MOST_FIELDS:,} words.")
    return done
