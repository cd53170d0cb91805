"""The shell's own commands that change its state."""

import re
from collections.abc import Callable

from tractatus_core.effects.model import UNKNOWN
from tractatus_core.effects.scope import POSITIONAL, Scope, Setting
from tractatus_core.effects.streams import OPAQUE, Stream
from tractatus_core.effects.workspace import resolve

_Arguments = list[Stream]


def set_options(arguments: list[str], options: set[str]) -> None:
    """As `set` and the shell's own command line read them."""
    for argument, following in zip(arguments, [*arguments[1:], ""], strict=False):
        if re.fullmatch(r"[-+][a-zA-Z]+", argument):
            named = {"errexit"} if "e" in argument else set()
            named |= {following} if argument.endswith("o") else set()
            (options.update if argument[0] == "-" else options.difference_update)(named)


def _cd(arguments: _Arguments, scope: Scope, setting: Setting) -> None:
    targets = [argument.text for argument in arguments if not re.match(r"-.", argument.text)]
    target = targets[0] if targets else scope.value("HOME").text
    target = scope.value("OLDPWD").text if target == "-" else target
    scope.variables["OLDPWD"], scope.cwd = Stream(scope.cwd), resolve(target, scope.cwd)


def _pushd(arguments: _Arguments, scope: Scope, setting: Setting) -> None:
    scope.folders.append(scope.cwd)
    _cd(arguments, scope, setting)


def _popd(arguments: _Arguments, scope: Scope, setting: Setting) -> None:
    scope.cwd = scope.folders.pop() if scope.folders else scope.cwd


def _set(arguments: _Arguments, scope: Scope, setting: Setting) -> None:
    texts = [argument.text for argument in arguments]
    if "--" in texts:
        scope.arrays[POSITIONAL] = arguments[texts.index("--") + 1 :]
    elif texts and not texts[0].startswith(("-", "+")):
        scope.arrays[POSITIONAL] = arguments
    else:
        set_options(texts, scope.options)


def _shift(arguments: _Arguments, scope: Scope, setting: Setting) -> None:
    count = int(arguments[0].text) if arguments and re.fullmatch(r"[0-9]{1,4}", arguments[0].text) else 1
    rest = scope.arrays[POSITIONAL][count:]
    scope.arrays[POSITIONAL] = rest if setting.certain else [argument.doubted() for argument in rest]


def _unset(arguments: _Arguments, scope: Scope, setting: Setting) -> None:
    for name in (argument.text for argument in arguments):
        scope.variables[name] = Stream() if setting.certain else Stream().doubted()
        scope.exported.discard(name)
        scope.arrays.pop(name if name != POSITIONAL else "", None)


def _names(arguments: _Arguments) -> list[str]:
    texts = [argument.text for argument in arguments]
    previous = ["", *texts]
    return [
        text
        for text, before in zip(texts, previous, strict=False)
        if text.isidentifier() and not re.fullmatch(r"-\w*[pdntu]", before)
    ]


def _read(arguments: _Arguments, scope: Scope, setting: Setting) -> None:
    stdin = setting.stdin or OPAQUE
    names = _names(arguments) or ["REPLY"]
    line = stdin.text.partition("\n")[0]
    values = line.split(None, len(names) - 1)
    values += [UNKNOWN] * (len(names) - len(values))
    for name, value in zip(names, values, strict=False):
        scope.variables[name] = stdin.saying(value).doubted()


def _mapfile(arguments: _Arguments, scope: Scope, setting: Setting) -> None:
    stdin = setting.stdin or OPAQUE
    name = arguments[-1].text if arguments else "MAPFILE"
    scope.arrays[name] = [stdin.saying(line) for line in stdin.text.splitlines()]


def _getopts(arguments: _Arguments, scope: Scope, setting: Setting) -> None:
    scope.variables.update(dict.fromkeys(_names(arguments[1:2]), OPAQUE))


def _trap(arguments: _Arguments, scope: Scope, setting: Setting) -> None:
    scope.traps += [argument.text for argument in arguments[:1] if not argument.text.startswith("-")]


BUILTINS: dict[str, Callable[[_Arguments, Scope, Setting], None]] = {
    "cd": _cd,
    "pushd": _pushd,
    "popd": _popd,
    "set": _set,
    "shift": _shift,
    "unset": _unset,
    "read": _read,
    "mapfile": _mapfile,
    "readarray": _mapfile,
    "getopts": _getopts,
    "trap": _trap,
}
