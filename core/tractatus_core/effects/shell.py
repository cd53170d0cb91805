"""Following a shell script without running it.

Every branch is taken, since any of them might be. Variables, the working directory and files are tracked on the
way, so that `cd src && echo x > a` is known to write src/a. What cannot be known is UNKNOWN.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from tractatus_core.effects.file_programs import carry_out
from tractatus_core.effects.model import UNKNOWN, Run
from tractatus_core.effects.programs import read_invocation
from tractatus_core.effects.shfmt import Node, ShellParser
from tractatus_core.effects.words import Expander, Scope
from tractatus_core.effects.workspace import Workspace, resolve
from tractatus_core.errors import TooLarge

MOST_STATEMENTS = 20_000
MOST_WRAPPERS = 32


@dataclass(frozen=True)
class _Setting:
    """What surrounds a command."""

    stdin: str | None = None
    wrappers: tuple[str, ...] = ()
    requires: frozenset[int] = frozenset()


class _Result(NamedTuple):
    output: str = ""
    proves: frozenset[int] = frozenset()  # the runs that succeeded if this did


class ShellWalker:
    def __init__(self, parser: ShellParser, workspace: Workspace) -> None:
        self._parser = parser
        self._workspace = workspace
        self._runs: list[Run] = []
        self._statements = 0

    def follow(self, script: str, scope: Scope) -> tuple[Run, ...]:
        proves = self._script(script, scope, _Setting()).proves
        return tuple(replace(run, decides_exit=True) if n in proves else run for n, run in enumerate(self._runs))

    def _script(self, script: str, scope: Scope, setting: _Setting) -> _Result:
        return self._sequence(self._parser.parse(script).get("Stmts", ()), scope, setting)

    def _sequence(self, statements: Sequence[Node], scope: Scope, setting: _Setting) -> _Result:
        results = [self._statement(statement, scope, setting) for statement in statements]
        return _Result("".join(result.output for result in results), results[-1].proves) if results else _Result()

    def _statement(self, statement: Node, scope: Scope, setting: _Setting) -> _Result:
        self._statements += 1
        if self._statements > MOST_STATEMENTS:
            raise TooLarge(f"The command has more than the limit of {MOST_STATEMENTS:,} steps.")
        expander = self._expander(scope, setting)
        targets: list[tuple[str, str, bool]] = []
        for redirect in statement.get("Redirs", ()):
            operator = redirect["Op"]
            if operator in ("<<", "<<-"):
                setting = replace(setting, stdin=expander.here_document(redirect))
            elif operator == "<<<":
                setting = replace(setting, stdin=expander.text(redirect["Word"]) + "\n")
            elif operator == "<":
                path = resolve(expander.text(redirect["Word"]), scope.cwd)
                self._workspace.reads.append(path)
                setting = replace(setting, stdin=self._workspace.text(path))
            elif operator in (">", ">>", ">|", "&>", "&>>"):
                is_stdout = redirect.get("N", {}).get("Value", "1") == "1"
                targets.append((operator, resolve(expander.text(redirect["Word"]), scope.cwd), is_stdout))

        output, proves = self._command(statement.get("Cmd", {}), scope, setting)
        for operator, path, is_stdout in targets:
            if not path.startswith(("/dev/null", "/dev/std", "/dev/fd/", "/dev/tty")):
                write = self._workspace.append if operator.endswith(">>") else self._workspace.write
                write(path, output if is_stdout else UNKNOWN)
            output = "" if is_stdout else output
        hides_status = statement.get("Negated") or statement.get("Background")
        return _Result(output, frozenset() if hides_status else proves)

    def _command(self, node: Node, scope: Scope, setting: _Setting) -> _Result:
        match node.get("Type"):
            case "CallExpr":
                return self._call(node, scope, setting)
            case "BinaryCmd":
                return self._binary(node, scope, setting)
            case "Block":
                return self._sequence(node.get("Stmts", ()), scope, setting)
            case "Subshell":
                return self._sequence(node.get("Stmts", ()), scope.subshell(), setting)
            case "TimeClause" if "Stmt" in node:
                return self._statement(node["Stmt"], scope, setting)
            case "DeclClause":
                names = self._assign(node.get("Args", ()), scope, setting, scope.variables)
                scope.exported.update(names if node["Variant"]["Value"] == "export" else ())
                return _Result()
            case "IfClause":
                passed = self._sequence(node.get("Cond", ()), scope, setting).proves
                self._sequence(node.get("Then", ()), scope, replace(setting, requires=setting.requires | passed))
                return _Result(self._inner(node.get("Else"), scope, setting))
            case "ForClause" if node["Loop"]["Type"] == "WordIter":
                return self._loop(node, scope, setting)
        return _Result(self._inner(node, scope, setting))

    def _binary(self, node: Node, scope: Scope, setting: _Setting) -> _Result:
        if node["Op"] in ("|", "|&"):
            piped = self._statement(node["X"], scope.subshell(), setting).output
            return self._statement(node["Y"], scope.subshell(), replace(setting, stdin=piped))
        first = self._statement(node["X"], scope, setting)
        if node["Op"] == "||":
            self._statement(node["Y"], scope.subshell(), setting)
            return _Result(first.output)
        second = self._statement(node["Y"], scope, replace(setting, requires=setting.requires | first.proves))
        return _Result(first.output + second.output, first.proves | second.proves)

    def _loop(self, node: Node, scope: Scope, setting: _Setting) -> _Result:
        expander = self._expander(scope, setting)
        output = ""
        for item in [item for word in node["Loop"].get("Items", ()) for item in expander.fields(word)] or [UNKNOWN]:
            scope.variables[node["Loop"]["Name"]["Value"]] = item
            output += self._sequence(node.get("Do", ()), scope, setting).output
        return _Result(output)

    def _inner(self, node: Node | None, scope: Scope, setting: _Setting) -> str:
        """Follow the statements inside any construct that has no handling of its own."""
        for statement in _statements_in(node):
            self._statement(statement, scope, setting)
        return UNKNOWN

    def _call(self, node: Node, scope: Scope, setting: _Setting) -> _Result:
        expander = self._expander(scope, setting)
        argv = [argument for word in node.get("Args", ()) for argument in expander.fields(word)]
        env = {name: scope.value(name) for name in scope.exported}
        self._assign(node.get("Assigns", ()), scope, setting, env if argv else scope.variables)
        if not argv:
            return _Result()
        if argv[0] in ("cd", "pushd"):
            target = next((word for word in argv[1:] if not word.startswith("-")), scope.value("HOME"))
            scope.cwd = UNKNOWN if "-" in argv else resolve(target, scope.cwd)
            return _Result()
        return self._start(argv, scope.cwd, env, scope, setting)

    def _start(self, argv: Sequence[str], cwd: str, env: dict[str, str], scope: Scope, setting: _Setting) -> _Result:
        if len(setting.wrappers) > MOST_WRAPPERS:
            raise TooLarge(f"The command nests more than the limit of {MOST_WRAPPERS} programs.")
        invocation = read_invocation(argv)
        for folder in invocation.run.values(*invocation.command.chdir):
            cwd = resolve(folder, cwd)
        run = replace(
            invocation.run, cwd=cwd, env=env, wrappers=setting.wrappers, stdin=setting.stdin, requires=setting.requires
        )
        own = frozenset([len(self._runs)])
        self._runs.append(run)

        inside = replace(setting, wrappers=(*setting.wrappers, invocation.name))
        if invocation.wrapped:
            output, proves = self._start(invocation.wrapped, cwd, {**env, **invocation.wrapped_env}, scope, inside)
        elif scripts := run.values(invocation.command.script_option):
            child = Scope(cwd, {"HOME": scope.value("HOME"), **env}, set(env))
            output, proves = self._script(scripts[0], child, inside)
        else:
            output, proves = carry_out(invocation._replace(run=run), self._workspace), own
        return _Result(output, own | proves)

    def _assign(self, assignments: Sequence[Node], scope: Scope, setting: _Setting, into: dict[str, str]) -> list[str]:
        expander = self._expander(scope, setting)
        names = []
        for assignment in assignments:
            name = assignment.get("Name", {}).get("Value", "")
            if "Array" in assignment or not name:
                into[name] = self._inner(assignment, scope.subshell(), setting)
            elif not assignment.get("Naked"):
                into[name] = (scope.value(name) if assignment.get("Append") else "") + expander.text(
                    assignment.get("Value")
                )
            names.append(name)
        return names

    def _expander(self, scope: Scope, setting: _Setting) -> Expander:
        def substitute(part: Node) -> str:
            if part["Type"] == "CmdSubst":
                return self._sequence(part.get("Stmts", ()), scope.subshell(), setting).output.rstrip("\n")
            return self._inner(part, scope.subshell(), setting)

        return Expander(scope, self._workspace.disk, substitute)


def _statements_in(node: Any) -> Iterator[Node]:
    if isinstance(node, dict) and ("Cmd" in node or "Redirs" in node):
        yield node
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _statements_in(child)
