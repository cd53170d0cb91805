"""Simple commands: assignments, builtins, functions and programs. shell.py adds the constructs around them."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

from tractatus_core.effects.behaviours import carry_out
from tractatus_core.effects.builtins import BUILTINS
from tractatus_core.effects.conditions import simple_test
from tractatus_core.effects.git_programs import branch_at
from tractatus_core.effects.model import UNKNOWN
from tractatus_core.effects.process import Process
from tractatus_core.effects.programs import knowledge, read_invocation
from tractatus_core.effects.scope import POSITIONAL, Result, Scope, Setting
from tractatus_core.effects.shfmt import Node, ShellParser, ShellSyntaxError
from tractatus_core.effects.streams import NOWHERE, OPAQUE, Stream, joined
from tractatus_core.effects.words import MOST_FIELDS, Expander
from tractatus_core.effects.workspace import resolve
from tractatus_core.errors import TooLarge

MOST_STEPS = 20_000
MOST_WRAPPERS = 32
MOST_SCRIPT_STEPS = 3_000  # past these two, the project's scripts are followed no further
MOST_SCRIPT_LEVELS = 6

_USES_LISTINGS = re.compile(rf"\b(?:{'|'.join(knowledge('uses_listings'))})\b")
_SEARCHED = 20_000


class Caller(ABC):
    def __init__(self, parser: ShellParser) -> None:
        self._parser = parser
        self.processes: list[Process] = []
        self.shown = NOWHERE  # besides the output
        self.branches: dict[str, str] = {}
        self.queries: list[str] = []
        self._steps = self._script_steps = 0
        self._calling: list[str] = []

    @abstractmethod
    def sequence(self, statements: Sequence[Node], scope: Scope, setting: Setting) -> Result: ...

    @abstractmethod
    def expander(self, scope: Scope, setting: Setting) -> Expander: ...

    def count_step(self, setting: Setting) -> None:
        setting.workspace.journal.script = setting.script
        setting.workspace.journal.count()
        if setting.scripts:
            self._script_steps += 1
        else:
            self._steps += 1
        if self._steps > MOST_STEPS or (setting.scripts and self._script_steps > MOST_SCRIPT_STEPS):
            raise TooLarge(f"The command has more than the limit of {MOST_STEPS:,} steps.")

    def script(self, text: str, scope: Scope, setting: Setting, *, lenient: bool = False) -> Result:
        """A whole shell's life."""
        result = self._included(text, scope, setting, lenient=lenient)
        self.run_traps(scope, setting)
        return Result(result.output, result.proves)

    def run_traps(self, scope: Scope, setting: Setting) -> None:
        for trap in dict.fromkeys(scope.traps):
            self.shown |= self._included(trap, scope.subshell(), setting, lenient=True).output.legible

    def _included(self, text: str, scope: Scope, setting: Setting, *, lenient: bool) -> Result:
        if text.strip() == UNKNOWN or len(setting.scripts) > MOST_SCRIPT_LEVELS:
            return Result(OPAQUE)
        if not setting.thorough and _USES_LISTINGS.search(text, 0, _SEARCHED):
            setting = setting._replace(thorough=True)
        with setting.within_limits():
            return self.sequence(self._statements(text, lenient or bool(setting.scripts)), scope, setting)
        return Result(OPAQUE)

    def _statements(self, text: str, lenient: bool) -> Sequence[Node]:
        for _ in range(3):
            try:
                statements: Sequence[Node] = self._parser.parse(text).get("Stmts", ())
                return statements
            except ShellSyntaxError as error:
                if not lenient:
                    raise
                text = "\n".join(text.split("\n")[: error.line - 1])  # a shell runs the lines before the fault
        return ()

    def call(self, node: Node, scope: Scope, setting: Setting) -> Result:
        expander = self.expander(scope, setting)
        argv = [argument for word in node.get("Args", ()) for argument in expander.fields(word)]
        if len(argv) > MOST_FIELDS:
            raise TooLarge(f"A program is given more than the limit of {MOST_FIELDS:,} arguments.")
        env = {name: scope.value(name) for name in scope.exported}
        for assignment in node.get("Assigns", ()):
            self._assign(assignment, scope, setting, env if argv else scope.variables)
        if not argv:
            return Result()
        name, arguments = argv[0].text, argv[1:]
        if name in scope.functions:
            return self._function(name, arguments, scope, setting)
        if name in ("builtin", "command") and arguments and arguments[0].text in BUILTINS:
            name, arguments = arguments[0].text, arguments[1:]
        if name in BUILTINS and (arguments or name != "set"):
            BUILTINS[name](arguments, scope, setting)
            return Result()
        if name in ("exit", "return", "continue", "break"):
            scope.leaving = name if setting.certain else ""
            return Result()
        result = self.start(argv, env, scope, setting)
        if name in ("[", "test"):
            return Result(proves=result.proves, truth=simple_test(arguments[:-1] if name == "[" else arguments))
        if name == "eval":
            text = joined(arguments, " ").text
            return self._included(
                text, scope, setting._replace(wrappers=(*setting.wrappers, name)), lenient=UNKNOWN in text
            )
        return self._source(arguments, scope) if name in ("source", ".") and arguments else result

    def start(self, argv: Sequence[Stream], env: Mapping[str, Stream], scope: Scope, setting: Setting) -> Result:
        if len(setting.wrappers) > MOST_WRAPPERS:
            raise TooLarge(f"The command nests more than the limit of {MOST_WRAPPERS} programs.")
        if setting.wrappers:
            self.count_step(setting)
        invocation, cwd = read_invocation([argument.text for argument in argv]), scope.cwd
        for folder in invocation.run.values(*invocation.command.chdir):
            cwd = resolve(folder, cwd)
        process = Process(self, invocation, argv, env, scope, setting, cwd, branch_at(cwd, self.branches))
        process.taken = process.stdin.origin.union(*(argument.origin for argument in argv))
        own = frozenset([len(self.processes)])
        self.processes.append(process)
        journal = setting.workspace.journal
        journal.position, journal.script = len(self.processes), setting.script
        text, origin, legible = carry_out(process)
        return Result(Stream(text, origin | own, legible | own), own | process.proves)

    def declare(self, node: Node, scope: Scope, setting: Setting) -> Result:
        variant, arguments = node["Variant"]["Value"], node.get("Args", ())
        expander = self.expander(scope, setting)
        flags = [expander.text(argument["Value"]).text for argument in arguments if "Name" not in argument]
        names = [argument["Name"]["Value"] for argument in arguments if "Name" in argument]
        if variant == "local":
            scope.shadowed = {name: scope.variables.get(name) for name in names} | scope.shadowed
        for argument in arguments:
            if "Name" in argument:
                self._assign(argument, scope, setting, scope.variables)
        scope.exported.update(names if variant == "export" or "-x" in flags else ())
        if variant in ("local", "readonly"):
            return Result()
        given = {name: scope.value(name) for name in names}
        assigned = {argument["Name"]["Value"] for argument in arguments if "Naked" not in argument}
        words = [value.saying(f"{name}={value.text}" if name in assigned else name) for name, value in given.items()]
        result = self.start([Stream(variant), *map(Stream, flags), *words], given, scope, setting)
        return result if "-p" in flags or not (names or set(flags) - {"-x"}) else Result()

    def _assign(self, assignment: Node, scope: Scope, setting: Setting, into: dict[str, Stream]) -> None:
        name, expander = assignment["Name"]["Value"], self.expander(scope, setting)
        if "Array" in assignment:
            words = [element.get("Value", {}) for element in assignment["Array"].get("Elems", ())]
            items = [item for word in words for item in expander.fields(word)]
            items = [*scope.arrays.get(name, ()), *items] if "Append" in assignment else items
            if len(items) > MOST_FIELDS:
                raise TooLarge(f"An array grows past the limit of {MOST_FIELDS:,} items.")
            scope.arrays[name] = items if setting.certain else [item.doubted() for item in items]
            scope.variables.pop(name, None)
        elif "Naked" not in assignment:
            value = expander.text(assignment.get("Value"))
            if "Index" in assignment:
                scope.arrays[name] = [*scope.arrays.get(name, ()), value.doubted()]
                return
            value = joined([scope.value(name), value]) if "Append" in assignment else value
            into[name] = value if setting.certain else value.doubted()

    def _function(self, name: str, arguments: list[Stream], scope: Scope, setting: Setting) -> Result:
        if name in self._calling:
            return Result(OPAQUE)
        outer = scope.arrays[POSITIONAL], scope.shadowed
        scope.arrays[POSITIONAL], scope.shadowed = arguments, {}
        self._calling.append(name)
        try:
            result = self.sequence([scope.functions[name]], scope, setting)
        finally:
            self._calling.pop()
        for variable, value in scope.shadowed.items():
            scope.variables.pop(variable, None)
            scope.variables |= {variable: value} if value else {}
        scope.arrays[POSITIONAL], scope.shadowed = outer
        scope.leaving = "" if scope.leaving == "return" else scope.leaving
        return Result(result.output, result.proves)

    def _source(self, arguments: list[Stream], scope: Scope) -> Result:
        process, file = self.processes[-1], arguments[0].text
        # Settings and virtual environments only set variables, which then count as the environment's.
        if re.search(r"\benv\b|^\.?envrc$|^activate$|^\.\w+rc$|profile$|^nvm\.sh$", os.path.basename(file)):
            return Result()
        outer = scope.arrays[POSITIONAL], scope.value("BASH_SOURCE")
        scope.arrays[POSITIONAL], scope.variables["BASH_SOURCE"] = arguments[1:] or outer[0], Stream(file)
        result = self._included(process.source_of(file) or UNKNOWN, scope, process.within(file), lenient=True)
        scope.arrays[POSITIONAL], scope.variables["BASH_SOURCE"] = outer
        scope.leaving = ""
        return Result(result.output, result.proves)
