"""What Python's well-known calls do."""

import os
import re
import shlex
from contextlib import suppress

from tractatus_core.effects.file_programs import copy, move
from tractatus_core.effects.model import UNKNOWN, is_known
from tractatus_core.effects.network import host_of
from tractatus_core.effects.patches import edited
from tractatus_core.effects.process import Process
from tractatus_core.effects.programs import knowledge
from tractatus_core.effects.python_values import TEXT_FUNCTIONS, Value, blend, list_value, text_value
from tractatus_core.effects.scope import Setting
from tractatus_core.effects.sed import apply_sed
from tractatus_core.effects.streams import Stream
from tractatus_core.effects.words import LONGEST_WORD
from tractatus_core.effects.workspace import resolve

_DEEDS = {name: deed for deed, names in knowledge("python").items() for name in names}


class PythonCalls:
    def __init__(self, process: Process, setting: Setting) -> None:
        self._process = process
        self._setting = setting
        self._workspace = process.workspace
        self._cwd = process.cwd
        self.printed: list[Stream] = []

    def call(self, name: str, values: list[Value], named: dict[str, Value]) -> Value:
        """A method's name starts with a dot, and its receiver is the first value."""
        self._workspace.journal.script = self._setting.script
        if name in TEXT_FUNCTIONS:
            with suppress(IndexError):
                return blend(values, TEXT_FUNCTIONS[name]([value.text for value in values]))
        first, second, third = [*values, Value(), Value(), Value()][:3]
        deed, everything = _DEEDS.get(name, ""), blend([*values, *named.values()])
        match deed:
            case "print":
                self.printed.append(everything.stream)
            case "measure":
                return Value()
            case "query":
                self._process.runner.queries += [second.text] if second.text != UNKNOWN else []
            case "request":
                self._process.hosts.append(host_of(named.get("url", first).text))
                return Value()
            case "start":
                return self._start(name, named.get("args", first), named)
            case "variable":
                return Value(self._process.variable(first.text))
            case "replace" if len(values) > 2:
                return blend(values, _replaced(first.text, second.text, third.text, everywhere=len(values) == 3))
            case "substitute":
                script = f"s\x01{first.text}\x01{second.text.replace('&', chr(92) + '&')}\x01g"
                return blend(values, apply_sed(script, third.text, extended=True) + UNKNOWN)
            case "split" if is_known(first.text):
                words = first.text.split(second.text if len(values) > 1 and second.text else None)
                return list_value([first.saying(word) for word in words[:1_000]])
            case "same":
                return first
            case _ if deed and first.items is None:
                return self._path_call(deed, first, second, named) or self._file_call(deed, values, named) or everything
        return everything

    def _path(self, value: Value) -> str:
        return resolve(value.text, self._cwd)

    def _path_call(self, deed: str, first: Value, second: Value, named: dict[str, Value]) -> Value | None:
        match deed:
            case "home":
                return Value(self._process.variable("HOME"))
            case "cwd":
                return text_value(self._cwd)
            case "expand":
                return first.saying(
                    re.sub(r"^(~|\$HOME)(?=/|$)", lambda _: self._process.variable("HOME").text, first.text)
                )
            case "absolute":
                return first.saying(self._path(first))
            case "chdir":
                self._cwd = self._path(first)
            case "glob":
                return self._matches(first.text)
            case "glob_in":
                return self._matches(os.path.join(first.text, second.text))
            case "glob_below":
                return self._matches(os.path.join(first.text, "**", second.text))
            case "children":
                return self._matches(os.path.join(first.text, "*"))
            case "names":
                return list_value(
                    [text_value(name) for name in self._workspace.disk.entries(self._path(first))] or [Value()]
                )
            case "walk":
                return list_value([list_value([first, Value(), Value()])])
        return None

    def _matches(self, pattern: str) -> Value:
        if "**" in pattern or not is_known(pattern):
            return list_value([text_value(re.sub(r"(\*\*/)?\*+|\*\*/", UNKNOWN, os.path.join(self._cwd, pattern)))])
        return list_value([text_value(match) for match in self._workspace.glob(pattern, self._cwd)])

    def _file_call(self, deed: str, values: list[Value], named: dict[str, Value]) -> Value | None:
        first, second = [*values, Value(), Value()][:2]
        process, workspace, path = self._process, self._workspace, self._path(first)
        if deed in ("delete", "delete_tree"):
            workspace.delete(path, recursive=deed == "delete_tree")
        elif deed == "dump" and second.mode:
            workspace.append(self._path(second), first.stream.saying(UNKNOWN))
        elif first.name == "sys.stdin":
            return Value(process.stdin)
        elif first.text == UNKNOWN:
            return None
        elif deed == "open":
            mode = named.get("mode", second).text.replace(UNKNOWN, "r") or "r"
            if "w" in mode:
                (workspace.write if path in process.taken else workspace.overwrite)(path, Stream())
            return Value(first.stream if mode[0] in "wa" else process.read(path).saying(first.text), mode=mode)
        elif deed == "read":
            return Value(process.read(path))
        elif deed == "write" and first.mode:
            workspace.append(path, second.stream)
        elif deed == "write_whole":
            workspace.write(path, second.stream)
        elif deed in ("copy", "move", "replace"):
            target = self._path(second)
            target = os.path.join(target, os.path.basename(path)) if workspace.is_folder(target) else target
            (copy if deed == "copy" else move)(process, path, target)
        return None

    def _start(self, name: str, command: Value, named: dict[str, Value]) -> Value:
        process = self._process
        scope = process.child_scope(self._path(named["cwd"]) if "cwd" in named else self._cwd)
        script = shlex.join(item.text for item in command.items) if command.items is not None else command.text
        output = process.shell(script, scope, self._setting)
        process.proves = frozenset()  # the code may go on after a failure
        if not (re.search("output|popen", name) or named.keys() & {"stdout", "capture_output"}):
            self.printed.append(output)
        return Value(output)


def _replaced(text: str, old: str, new: str, *, everywhere: bool) -> str:
    if len(text) + text.count(old) * len(new) > LONGEST_WORD:
        return UNKNOWN
    return text if is_known(text + old) and old not in text else edited(text, old, new, everywhere=everywhere)
