"""Expanding a shell word to the text that a program would receive."""

import glob
import re
from collections.abc import Callable, Iterator
from enum import Enum, auto

from tractatus_core.effects.model import is_known
from tractatus_core.effects.parameters import expand_parameter, is_list
from tractatus_core.effects.scope import Scope
from tractatus_core.effects.shfmt import Node
from tractatus_core.effects.streams import Stream, joined
from tractatus_core.effects.workspace import Workspace, resolve
from tractatus_core.errors import TooLarge

MOST_FIELDS = 20_000
LONGEST_WORD = 8_000_000

_ESCAPES = {"n": "\n", "t": "\t", "0": "\0", "r": "\r", "\\": "\\", "'": "'", '"': '"'}
_BRACES = re.compile(r"(?<!\\)\{(?:([^{},]*(?:,[^{},]*)+)|(0|[1-9]\d{0,2})\.\.([1-9]\d{0,2}))\}")
_PLAIN = re.compile(r"[^\\*?\[{~]+")
_SPECIAL = re.compile(r"[*?\[{\s]")


class _Kind(Enum):
    QUOTED = auto()
    BARE = auto()  # braces and globs apply
    EXPANDED = auto()  # an unquoted variable or substitution: split on blanks
    BREAK = auto()  # between the items of "$@"


_Piece = tuple[Stream, _Kind]


class Expander:
    def __init__(self, scope: Scope, workspace: Workspace, substitute: Callable[[Node], Stream]) -> None:
        """`substitute` follows the commands inside `$(...)` and returns their output."""
        self._scope = scope
        self._workspace = workspace
        self._substitute = substitute

    def text(self, word: Node | None) -> Stream:
        """One string, as in an assignment or a redirect."""
        return self._whole([stream for stream, _ in self._pieces(word or {})])

    def pattern(self, word: Node | None) -> Stream:
        """For fnmatch, as in `case`: what is quoted stands for itself."""
        pieces = self._pieces(word or {})
        return joined(
            piece.saying(glob.escape(piece.text)) if kind is _Kind.QUOTED else piece for piece, kind in pieces
        )

    def here_document(self, redirect: Node) -> Stream:
        parts = redirect.get("Hdoc", {}).get("Parts", ())
        if any(part["Type"] != "Lit" or "\\" in part["Value"] for part in redirect["Word"]["Parts"]):
            body = Stream("".join(part.get("Value", "") for part in parts))  # a quoted marker turns expansion off
        else:
            body = self._whole([stream for part in parts for stream, _ in self._in_quotes(part, "$`\\\\")])
        return body.saying(re.sub(r"(?m)^\t+", "", body.text)) if redirect["Op"] == "<<-" else body

    def fields(self, word: Node) -> list[Stream]:
        """The arguments that a word becomes."""
        parts = word.get("Parts", ())
        if len(parts) == 1 and parts[0]["Type"] == "Lit" and _PLAIN.fullmatch(parts[0]["Value"]):
            return [Stream(parts[0]["Value"])]
        pieces = list(self._pieces(word))
        whole = self._whole([stream for stream, _ in pieces])
        if not any(kind is not _Kind.QUOTED and _SPECIAL.search(piece.text) for piece, kind in pieces):
            return [whole] if whole.text or any(kind is _Kind.QUOTED for _, kind in pieces) else []

        # From here a field is a pattern in which a backslash protects the next character. None is no field yet.
        patterns: list[str | None] = [None]
        for (text, _, _), kind in pieces:
            if kind is _Kind.QUOTED:
                patterns[-1] = (patterns[-1] or "") + re.sub(r"[\\*?\[{},]", r"\\\g<0>", text)
                continue
            if kind is _Kind.EXPANDED:
                text = re.sub(r"[\\{},]", r"\\\g<0>", text)
            first, *others = [text] if kind is _Kind.BARE else re.split(r"\s+", text)
            patterns[-1] = (patterns[-1] or "") + first if first else patterns[-1]
            patterns += [other or None for other in others]
        choices = [choice for pattern in patterns if pattern is not None for choice in _unbrace(pattern)]
        return [whole.saying(match) for choice in choices for match in self._glob(choice)]

    def _whole(self, streams: list[Stream]) -> Stream:
        if sum(len(stream.text) for stream in streams) > LONGEST_WORD:
            raise TooLarge(f"A word in the command grows past the limit of {LONGEST_WORD:,} characters.")
        whole = joined(streams)
        self._workspace.journal.count(whole.text)
        return whole

    def _glob(self, pattern: str) -> list[str]:
        literal = re.sub(r"(?s)\\(.)", r"\1", pattern)
        if not re.search(r"(?<!\\)[*?\[]", pattern) or not is_known(resolve(pattern, self._scope.cwd)):
            return [literal]
        escaped = re.sub(r"(?s)\\(.)", lambda match: glob.escape(match[1]), pattern)
        return self._workspace.glob(escaped, self._scope.cwd) or [literal]

    def _pieces(self, word: Node) -> Iterator[_Piece]:
        for position, part in enumerate(word.get("Parts", ())):
            match part["Type"]:
                case "Lit":
                    yield from self._literal(part.get("Value", ""), at_start=position == 0)
                case "SglQuoted":
                    value = part.get("Value", "")
                    yield Stream(unescape(value) if part.get("Dollar") else value), _Kind.QUOTED
                case "DblQuoted":
                    for inner in part.get("Parts") or [{"Type": "Lit"}]:
                        yield from self._in_quotes(inner, '$`"\\\\')
                case _:
                    yield joined(self._expansion(part), " "), _Kind.EXPANDED

    def _literal(self, value: str, *, at_start: bool) -> Iterator[_Piece]:
        if at_start and (value == "~" or value.startswith("~/")):
            yield self._scope.value("HOME"), _Kind.QUOTED
            value = value[1:]
        for position, text in enumerate(re.split(r"(?s)\\(.)", value)):
            if position % 2 == 0:
                yield Stream(text), _Kind.BARE
            elif text != "\n":
                yield Stream(text), _Kind.QUOTED

    def _in_quotes(self, part: Node, escapable: str) -> Iterator[_Piece]:
        if part["Type"] == "Lit":
            yield Stream(re.sub(rf"\\(?:([{escapable}])|\n)", r"\1", part.get("Value", ""))), _Kind.QUOTED
            return
        items = self._expansion(part)
        for position, item in enumerate(items if is_list(part) else [joined(items, " ")]):
            if position:
                yield Stream(" "), _Kind.BREAK
            yield item, _Kind.QUOTED

    def _expansion(self, part: Node) -> list[Stream]:
        if part["Type"] == "ParamExp":
            return expand_parameter(part, self._scope, self.text, self.pattern)
        return [self._substitute(part)]


def unescape(text: str) -> str:
    """Backslash escapes as `printf`, `echo -e` and `$'...'` read them."""
    return re.sub(r"\\(0\d*|.)", lambda match: _ESCAPES.get(match[1], match[0]), text)


def _unbrace(pattern: str) -> list[str]:
    done, waiting = [], [pattern]
    while waiting:
        pattern = waiting.pop()
        if match := _BRACES.search(pattern):
            choices = reversed(match[1].split(",") if match[1] else _counted(int(match[2]), int(match[3])))
            waiting += [pattern[: match.start()] + choice + pattern[match.end() :] for choice in choices]
        else:
            done.append(pattern)
        if len(done) + len(waiting) > MOST_FIELDS:
            raise TooLarge(f"Braces in the command expand to more than the limit of {MOST_FIELDS:,} words.")
    return done


def _counted(first: int, last: int) -> list[str]:
    step = 1 if first <= last else -1
    return [str(number) for number in range(first, last + step, step)]
