"""JavaScript, Ruby, Perl and PHP, by their well-known calls. Arguments are understood if they are simple."""

import os
import re
import shlex

from tractatus_core.effects.file_programs import copy, move
from tractatus_core.effects.model import UNKNOWN
from tractatus_core.effects.network import host_of
from tractatus_core.effects.patches import edited
from tractatus_core.effects.process import MOST_REPEATS, Process
from tractatus_core.effects.programs import knowledge
from tractatus_core.effects.scope import Setting
from tractatus_core.effects.streams import Stream, joined
from tractatus_core.effects.words import unescape

_CALLS: dict[str, dict[str, str]] = {
    language: {name: deed for deed, names in deeds.items() for name in names}
    for language, deeds in knowledge("calls").items()
}
_STRING = r""""(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'|`(?:\\.|[^`\\])*+`"""
_TOKEN = rf"{_STRING}|[$@]?\w+|::|=>|->|[=!]=+|\S|\n"
_TOKENS = {
    "javascript": re.compile(rf"//[^\n]*|/\*.*?(?:\*/|$)|({_TOKEN})", re.DOTALL),
    "": re.compile(rf"(?<!\$)#[^\n]*|({_TOKEN})", re.DOTALL),
}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_LONGEST_ARGUMENTS = 200  # in tokens
_LONGEST_VALUE = 100_000


def follow_code(process: Process, language: str, code: str, setting: Setting) -> Stream:
    tokens = [token for token in _TOKENS.get(language, _TOKENS[""]).findall(code) if token]
    return _Reader(process, language, setting).read(tokens)


class _Reader:
    def __init__(self, process: Process, language: str, setting: Setting) -> None:
        self._process = process
        self._language = language
        self._setting = setting
        self._calls = _CALLS[language]
        self._names: dict[str, Stream] = {}
        self._lists: dict[str, list[str]] = {}  # names of lists, and of the variables that loop over them
        self._printed: list[Stream] = []

    def read(self, tokens: list[str]) -> Stream:
        for position, token in enumerate(tokens):
            if (token == "[" and tokens[position - 1] != "[") or token in self._lists:
                self._bind_list(tokens, position)
            elif tokens[position + 1 : position + 2] == ["="]:
                self._names[token] = self._value(next(iter(_arguments(tokens, position + 2, bare=True)), []))
            elif token[0] == "`" and (self._language != "javascript" or tokens[position - 1] == "$"):
                self._start([[token]])
            elif deed := self._deed(tokens, position):
                self._process.workspace.journal.script = self._setting.script
                self._do(deed, _arguments(tokens, position + 1, bare=self._language in ("ruby", "perl")))
        return joined(self._printed).saying(UNKNOWN)

    def _bind_list(self, tokens: list[str], position: int) -> None:
        end = position + (_length(tokens, position) or 1)
        names = tokens[position - 2 : position - 1] if tokens[position - 1] in ("=", "of", "in") else []
        if tokens[end : end + 2] in ([".", "forEach"], [".", "map"], [".", "each"]):
            names = [token for token in tokens[end + 2 : end + 6] if token.isidentifier() and token != "do"][:1]
        for name in names:
            self._lists[name] = self._items([tokens[position:end]])

    def _deed(self, tokens: list[str], position: int) -> str:
        owner = tokens[position - 2] if position > 1 and tokens[position - 1] in (".", "::") else ""
        return self._calls.get(f"{owner}.{tokens[position]}") or self._calls.get(tokens[position], "")

    def _do(self, deed: str, arguments: list[list[str]]) -> None:
        if not arguments:
            return
        process, workspace = self._process, self._process.workspace
        first, second = (self._value(argument) for argument in [*arguments, []][:2])
        path = process.path(first.text)
        if deed == "print":
            self._printed += map(self._value, arguments)
        elif deed == "start":
            self._start(arguments)
        elif deed in ("delete", "delete_tree"):
            recursive = deed == "delete_tree" or any("recursive" in argument for argument in arguments)
            many = self._language in ("perl", "ruby") or arguments[0][:1] == ["["]
            for target in self._items(arguments if many else arguments[:1]):
                for match in workspace.glob(target, process.cwd) if "*" in target else [target]:
                    workspace.delete(process.path(match), recursive=recursive)
        elif deed == "request":
            process.hosts.append(host_of(first.text))
        elif first.text == UNKNOWN:
            return
        elif deed == "query":
            process.runner.queries.append(first.text)
        elif deed == "read":
            process.read(path, with_text=False)
        elif deed in ("write", "append"):
            (workspace.write if deed == "write" else workspace.append)(path, second)
        elif deed in ("copy", "move"):
            (copy if deed == "copy" else move)(process, path, process.path(second.text))

    def _start(self, arguments: list[list[str]]) -> None:
        words = self._items([argument for argument in arguments if argument[:1] != ["{"] and "=>" not in argument])
        if words and not words[0].startswith(UNKNOWN):
            script = words[0] if len(words) == 1 else shlex.join(words)
            self._printed.append(self._process.shell(script, setting=self._setting))
            self._process.proves = frozenset()

    def _items(self, arguments: list[list[str]]) -> list[str]:
        lists = [_arguments(argument, 0) if argument[:1] == ["["] else [argument] for argument in arguments]
        items = [item for items in lists for item in items if ":" not in item and item[:1] != ["{"]]
        return [text for item in items for text in self._lists.get("".join(item)) or [self._value(item).text]][
            :MOST_REPEATS
        ]

    def _value(self, tokens: list[str]) -> Stream:
        """Strings, names, joins and sums of them. Anything else is UNKNOWN, but keeps its origin."""
        self._process.workspace.journal.count()
        pieces, position, is_understood = [], 0, bool(tokens)
        while position < len(tokens):
            token, deed = tokens[position], self._deed(tokens, position)
            position += 1
            if token[0] in "\"'`" and len(token) > 1:
                pieces.append(self._string(token))
            elif deed in ("measure", "variable", "home", "cwd", "temp", "join", "read", "expand", "replace"):
                is_bare = deed == "join" and self._language == "perl"
                arguments = _arguments(tokens, position, bare=is_bare)
                if deed == "measure":
                    return Stream(UNKNOWN)
                named = tokens[position + 1 : position + 2] if deed == "variable" else []
                values = [self._value(argument) for argument in arguments]
                receiver = joined(pieces) if deed == "replace" else Stream()
                # What came before a call only names its module.
                pieces, is_understood = [self._result(deed, values, named, receiver)], True
                position += 2 if named and not arguments else _length(tokens, position) or is_bare
            elif token in self._names:
                pieces.append(self._names[token])
            elif token not in ("+", ".", "await"):
                is_understood = False
        whole = joined(pieces)
        return whole if is_understood and len(whole.text) <= _LONGEST_VALUE else whole.saying(UNKNOWN)

    def _result(self, deed: str, values: list[Stream], named: list[str], receiver: Stream) -> Stream:
        process, first = self._process, (values or [Stream(UNKNOWN)])[0]
        match deed:
            case "variable":
                return process.variable("".join(named).strip("\"'") or UNKNOWN)
            case "home":
                return process.variable("HOME")
            case "cwd":
                return Stream(process.cwd)
            case "temp":
                return Stream("/tmp")
            case "expand":
                return first.saying(re.sub("^~", lambda _: process.variable("HOME").text, first.text))
            case "read":
                return first if first.text == UNKNOWN else process.read(first.text)
            case "replace" if len(values) > 1:
                return receiver.saying(edited(receiver.text, first.text, values[1].text))
        return joined(values).saying(os.path.join("", *(value.text for value in values)) or UNKNOWN)

    def _string(self, token: str) -> Stream:
        markers = {"javascript": r"\$\{([^}]*)\}", "ruby": r"#\{([^}]*)\}"}.get(self._language, r"(\$\w+(?:\{\w+\})?)")
        if token[0] == "'" or (token[0] == '"' and self._language == "javascript"):
            return Stream(unescape(token[1:-1]))
        parts = enumerate(re.split(markers, token[1:-1]))
        return joined(self._value(re.findall(_TOKEN, part)) if n % 2 else Stream(unescape(part)) for n, part in parts)


def _length(tokens: list[str], start: int) -> int:
    """Of the bracketed group that starts here, if one does."""
    depth = 0
    for length, token in enumerate(tokens[start : start + _LONGEST_ARGUMENTS], start=1):
        depth += (token in _CLOSERS) - (token in _CLOSERS.values())
        if depth <= 0:
            return length if length > 1 else 0
    return min(_LONGEST_ARGUMENTS, len(tokens) - start)


def _arguments(tokens: list[str], start: int, *, bare: bool = False) -> list[list[str]]:
    """Of a call whose name ends before `start`. With `bare` they need no brackets."""
    if tokens[start : start + 1] in (["("], ["["]):
        inside = [token for token in tokens[start + 1 : start + _length(tokens, start) - 1] if token != "\n"]
    else:
        inside = tokens[start : start + _LONGEST_ARGUMENTS] if bare else []
    arguments: list[list[str]] = [[]]
    depth = 0
    for token in inside:
        depth += (token in _CLOSERS) - (token in _CLOSERS.values())
        if depth < 0 or (depth == 0 and token in (";", "\n", "if", "or", "unless")):
            break
        if depth == 0 and token == ",":
            arguments.append([])
        else:
            arguments[-1].append(token)
    return [argument for argument in arguments if argument]
