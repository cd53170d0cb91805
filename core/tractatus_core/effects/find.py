"""What `find` would match, and what it would do with the matches. A test that is not understood may hold."""

import os
import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from tractatus_core.effects.conditions import both, either, negated
from tractatus_core.effects.model import UNKNOWN, is_known
from tractatus_core.effects.process import Process, repeats
from tractatus_core.effects.programs import knowledge, read_invocation
from tractatus_core.effects.sed import matcher
from tractatus_core.effects.streams import OPAQUE, Stream, joined
from tractatus_core.effects.wrappers import filled

MOST_ENTRIES = 5_000
_NOT_ENTERED = frozenset(knowledge("bulky_folders"))
_DELETES_ALL = re.compile(r"((-type f|-mindepth 1|-depth|-xdev) )*-delete")
_VALUED = re.compile(
    r"-([acm](time|min)|[ac]?newer\w*|size|perm|user|group|[ug]id|links|inum|regextype|f?printf|fstype)"
)


@dataclass
class _Entry:
    path: str  # as find prints it
    is_folder: bool
    is_empty: Callable[[], bool]
    is_pruned: bool = False


@dataclass
class _Action:
    verb: str
    template: list[str] = field(default_factory=list)
    matches: list[_Entry] = field(default_factory=list)


_Test = Callable[[_Entry], bool | None]


class _Expression:
    def __init__(self, words: list[str]) -> None:
        self._words = deque(words)
        self.actions: list[_Action] = []
        self.names: list[str] = []  # that are asked for
        self.depths = {"-mindepth": 0, "-maxdepth": 1_000}
        self._negations = 0
        test = self._any()
        self.test = test if self.actions else _chained(test, self._acting(_Action("-print")), both, stops_at=False)

    def _any(self) -> _Test:
        test = self._all()
        while self._words and self._words.popleft() != ")":
            test = _chained(test, self._all(), either, stops_at=True)
        return test

    def _all(self) -> _Test:
        test: _Test = _always
        while self._words and self._words[0] not in ("-o", "-or", ")"):
            test = _chained(test, self._one(), both, stops_at=False)
        return test

    def _next(self) -> str:
        return self._words.popleft() if self._words else ""

    def _one(self) -> _Test:
        match word := self._next():
            case "(":
                return self._any()
            case "!" | "-not":
                self._negations += 1
                inner = self._one()
                self._negations -= 1
                return lambda entry: negated(inner(entry))
            case "-name" | "-iname" | "-path" | "-ipath" | "-wholename":
                return self._glob_test(word, self._next())
            case "-regex" | "-iregex":
                compiled = matcher(self._next(), extended=False)
                return lambda entry: bool(compiled.fullmatch(entry.path)) if compiled else None
            case "-type":
                kind = self._next()
                return lambda entry: kind == ("d" if entry.is_folder else "f")
            case "-empty":
                return lambda entry: entry.is_empty()
            case "-mindepth" | "-maxdepth":
                depth = self._next()
                self.depths[word] = int(depth) if re.fullmatch(r"[0-9]{1,4}", depth) else self.depths[word]
                return _always
            case "-prune":
                return _prune
            case "-a" | "-and" | "-depth" | "-xdev":
                return _always
            case "-delete" | "-print" | "-print0":
                return self._acting(_Action(word))
            case "-exec" | "-execdir" | "-ok":
                template = []
                while self._words and (part := self._next()) not in (";", "+"):
                    template.append(part)
                return self._acting(_Action(word, template))
        if _VALUED.fullmatch(word):
            self._next()
        return lambda entry: None

    def _glob_test(self, word: str, pattern: str) -> _Test:
        is_name, fold = word in ("-name", "-iname"), str.lower if word.startswith("-i") else str
        self.names += [pattern] if is_name and not self._negations else []
        if not is_known(pattern):
            return lambda entry: None
        return lambda entry: fnmatchcase(fold(os.path.basename(entry.path) if is_name else entry.path), fold(pattern))

    def _acting(self, action: _Action) -> _Test:
        def act(entry: _Entry) -> bool:
            action.matches.append(entry)
            return True

        self.actions.append(action)
        return act


def _always(entry: _Entry) -> bool:
    return True


def _prune(entry: _Entry) -> bool:
    entry.is_pruned = True
    return True


def _chained(
    first: _Test, second: _Test, combine: Callable[[bool | None, bool | None], bool | None], *, stops_at: bool
) -> _Test:
    return lambda entry: stops_at if (truth := first(entry)) is stops_at else combine(truth, second(entry))


def find(process: Process) -> Stream:
    words = [word for word in process.run.args if word not in ("-L", "-H", "-P", "-E")]
    first_test = next((n for n, word in enumerate(words) if word.startswith("-") or word in ("(", "!")), len(words))
    expression = _Expression(words[first_test:])
    acts = any(
        action.verb == "-delete" or (action.template and process.setting.thorough) for action in expression.actions
    )
    if not (acts or process.output_matters or any(action.template for action in expression.actions)):
        return OPAQUE
    unseen: list[_Entry] = []
    for root in words[:first_test] or ["."]:
        if _DELETES_ALL.fullmatch(" ".join(words[first_test:])):
            process.workspace.delete(process.path(root))
            continue
        if not ((acts or process.output_matters) and _walk(process, root, expression)):
            sketches = [re.sub(r"^\*?|[*?]|\[.*?\]", UNKNOWN, name) for name in expression.names or ["*"]]
            unseen += [_Entry(os.path.join(root, name), False, bool) for name in sketches]
    return joined(_act(process, action, action.matches + unseen) for action in expression.actions)


def _walk(process: Process, root: str, expression: _Expression) -> bool:
    """Whether all that matters below the root was seen."""
    workspace = process.workspace
    if not workspace.disk.is_folder(process.path(root)) and workspace.text(process.path(root)) in (None, UNKNOWN):
        return False
    waiting, seen = deque([(root, workspace.is_folder(process.path(root)), 0)]), 0

    def is_empty() -> bool:
        return not workspace.disk.entries(process.path(path)) if is_folder else workspace.text(process.path(path)) == ""

    while waiting and seen < MOST_ENTRIES:
        path, is_folder, depth = waiting.popleft()
        seen += 1
        entry = _Entry(path, is_folder, is_empty)
        if depth >= expression.depths["-mindepth"]:
            expression.test(entry)
        is_entered = depth == 0 or os.path.basename(path) not in _NOT_ENTERED
        if is_folder and is_entered and not entry.is_pruned and depth < expression.depths["-maxdepth"]:
            entries = sorted(workspace.disk.entries(process.path(path)).items())
            waiting += [(os.path.join(path, name), kind, depth + 1) for name, kind in entries]
    return not waiting


def _act(process: Process, action: _Action, matches: list[_Entry]) -> Stream:
    if action.verb == "-delete":  # which takes a folder only once it is empty
        for entry in matches:
            process.workspace.delete(process.path(entry.path), recursive=not is_known(entry.path))
        return Stream()
    if not action.template:
        return Stream("".join(f"{entry.path}\n" for entry in matches))
    template, items = process.arguments(action.template), [Stream(entry.path) for entry in matches]
    if action.template[-1] == "{}" and action.template.count("{}") == 1 and "-c" not in action.template:
        return process.spawn([*template[:-1], *items])
    turns = repeats(items or [Stream("/dev/null")], process.workspace.journal)  # matching is only an estimate
    return joined(process.spawn(filled(template, "{}", item)) for item in turns)


def fd(process: Process) -> Stream:
    """`fd -x`: its matches are only sketched."""
    arguments = process.run.args
    cut = next((n for n, word in enumerate(arguments) if word in ("-x", "-X", "--exec", "--exec-batch")), None)
    own = read_invocation(["fd", *arguments[:cut]]).run
    pattern, root, *_ = [*own.words, "", ""]
    name = re.sub(r"\.?[*+]|^\.$", UNKNOWN, pattern).replace("\\", "").strip("^$")
    ending = "".join(f".{extension}" for extension in own.values("--extension")[:1])
    match = Stream(os.path.join(root or ".", f"{UNKNOWN}{name}{UNKNOWN if ending else ''}{ending}"))
    if cut is None:
        return match
    template = process.arguments(arguments[cut + 1 :])
    return process.spawn(filled(template, "{}", match) if "{}" in arguments else [*template, match])
