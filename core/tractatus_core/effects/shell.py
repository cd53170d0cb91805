"""Following a shell script without running it.

Every branch that might be taken is followed. Variables, the working directory and files are tracked on the way, so
that `cd src && echo x > a` is known to write src/a. What cannot be known is UNKNOWN.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from tractatus_core.effects.calls import Caller
from tractatus_core.effects.conditions import both, bracket_test, either, matches, negated
from tractatus_core.effects.model import UNKNOWN, is_known
from tractatus_core.effects.process import MOST_REPEATS, repeats
from tractatus_core.effects.scope import POSITIONAL, Result, Scope, Setting
from tractatus_core.effects.shfmt import Node
from tractatus_core.effects.streams import OPAQUE, Stream, joined
from tractatus_core.effects.words import Expander
from tractatus_core.effects.workspace import resolve

_WRITES = (">", ">>", ">|", "&>", "&>>", ">&")
_FULLY_FOLLOWED = {"echo", "printf", "pwd", "ls", "cat", "mkdir", "touch", "delete", "nothing"}
_TERMINAL = ("/dev/stderr", "/dev/tty")


class ShellWalker(Caller):
    def sequence(self, statements: Sequence[Node], scope: Scope, setting: Setting) -> Result:
        outputs, result = [], Result()
        kept: frozenset[int] = frozenset()  # what the script would have ended without
        for statement in statements:
            before = scope.cwd
            result = self.statement(statement, scope, setting)
            outputs.append(result.output)
            if scope.leaving:
                break
            if result.proves and _must_succeed(statement, scope):
                kept |= result.proves
                setting = setting._replace(requires=setting.requires | kept)
            if scope.cwd != before and _survives_failed_cd(statement, scope) and self._is_missing(scope.cwd, setting):
                scope.cwd = before
        return Result(joined(outputs), kept | result.proves, result.truth)

    def _is_missing(self, folder: str, setting: Setting) -> bool:
        """It is not there, and nothing has run that might have made it."""
        is_sure = is_known(folder) and not setting.workspace.remote
        is_sure = is_sure and all(process.invocation.command.does in _FULLY_FOLLOWED for process in self.processes)
        return is_sure and not setting.workspace.is_folder(folder)

    def statement(self, statement: Node, scope: Scope, setting: Setting) -> Result:
        self.count_step(setting)
        if "Redirs" in statement:
            result = self._redirected(statement, scope, setting)
        else:
            result = self._command(statement.get("Cmd", {}), scope, setting)
        if "Background" in statement:
            return Result(result.output)
        return Result(result.output, truth=negated(result.truth)) if "Negated" in statement else result

    def expander(self, scope: Scope, setting: Setting) -> Expander:
        def substitute(part: Node) -> Stream:
            if part["Type"] not in ("CmdSubst", "ProcSubst"):
                return self._inner(part, scope.subshell(), setting).saying(UNKNOWN)
            output = self._subshell(part.get("Stmts", ()), scope, setting._replace(captured=True)).output
            if part["Type"] == "CmdSubst":
                return output.saying(output.text.rstrip("\n"))
            return Stream(setting.workspace.pipe(output))

        return Expander(scope, setting.workspace, substitute)

    def _redirected(self, statement: Node, scope: Scope, setting: Setting) -> Result:
        expander, workspace = self.expander(scope, setting), setting.workspace
        targets: list[tuple[str, str, bool]] = []
        for redirect in statement["Redirs"]:
            operator = redirect["Op"]
            if operator in ("<<", "<<-"):
                setting = setting._replace(stdin=expander.here_document(redirect))
                continue
            word = expander.text(redirect["Word"])
            is_stdout = redirect.get("N", {}).get("Value", "1") == "1"
            if operator == "<<<":
                setting = setting._replace(stdin=word.saying(word.text + "\n"))
            elif operator == "<":
                setting = setting._replace(stdin=workspace.read(resolve(word.text, scope.cwd)))
            elif operator == ">&" and re.fullmatch(r"\d*-?", word.text):
                targets += [(operator, _TERMINAL[0], True)] if is_stdout and word.text == "2" else []
            elif operator in _WRITES and word.text not in ("/dev/stdout", ""):
                targets.append((operator, resolve(word.text, scope.cwd), is_stdout))

        if any(is_stdout and not path.startswith("/dev/") for _, path, is_stdout in targets):
            setting = setting._replace(captured=True)
        if "Cmd" in statement:
            output, proves, truth = self._command(statement["Cmd"], scope, setting)
        else:  # `$(< file)` reads it, and `> file` empties it
            output, proves, truth = Result(Stream() if targets else setting.stdin or Stream())
        workspace.journal.script = setting.script
        for operator, path, is_stdout in targets:
            content = output if is_stdout else OPAQUE
            if path in _TERMINAL:
                self.shown |= content.legible
            elif socket := re.match(r"/dev/(?:tcp|udp)/([^/]+)", path):
                for process in self.processes[-1:]:
                    process.hosts.append(socket[1])
            else:
                (workspace.append if operator.endswith(">>") else workspace.overwrite)(path, content)
            output = Stream() if is_stdout else output
        return Result(output, proves, truth)

    def _command(self, node: Node, scope: Scope, setting: Setting) -> Result:
        match node.get("Type"):
            case "CallExpr":
                return self.call(node, scope, setting)
            case "BinaryCmd":
                return (self._pipe if node["Op"] in ("|", "|&") else self._chain)(node, scope, setting)
            case "Block":
                return self.sequence(node.get("Stmts", ()), scope, setting)
            case "Subshell":
                return self._subshell(node.get("Stmts", ()), scope, setting)
            case "TimeClause" if "Stmt" in node:
                return self.statement(node["Stmt"], scope, setting)
            case "DeclClause":
                return self.declare(node, scope, setting)
            case "FuncDecl":
                scope.functions[node["Name"]["Value"]] = node["Body"]
                return Result()
            case "TestClause":
                return Result(truth=bracket_test(node["X"], self.expander(scope, setting)))
            case "IfClause":
                return self._if(node, scope, setting)
            case "CaseClause":
                return self._case(node, scope, setting)
            case "WhileClause":
                return self._while(node, scope, setting)
            case "ForClause" if node["Loop"]["Type"] == "WordIter":
                return self._for(node, scope, setting)
            case "ArithmCmd" | "LetClause" | "ForClause":  # arithmetic is not followed, and may have set any number
                scope.variables |= {name: OPAQUE for name, value in scope.variables.items() if value.text.isdecimal()}
        return Result(self._inner(node, scope, setting))

    def _subshell(self, statements: Sequence[Node], scope: Scope, setting: Setting) -> Result:
        inner = scope.subshell()
        result = self.sequence(statements, inner, setting)
        self.run_traps(inner, setting)
        return Result(result.output, result.proves)

    def _pipe(self, node: Node, scope: Scope, setting: Setting) -> Result:
        first = self._subshell([node["X"]], scope, setting._replace(captured=True))
        second = self._subshell([node["Y"]], scope, setting._replace(stdin=first.output))
        return second._replace(proves=first.proves | second.proves) if "pipefail" in scope.options else second

    def _chain(self, node: Node, scope: Scope, setting: Setting) -> Result:
        first = self.statement(node["X"], scope, setting)
        is_and = node["Op"] == "&&"
        if scope.leaving or first.truth is (not is_and):
            return first
        setting = setting._replace(certain=setting.certain and first.truth is not None)
        if is_and:
            second = self.statement(node["Y"], scope, setting._replace(requires=setting.requires | first.proves))
            proves, truth = first.proves | second.proves, both(first.truth, second.truth)
        else:
            before = scope.cwd
            second = self.statement(node["Y"], scope, setting)
            scope.cwd = before if first.truth is None else scope.cwd
            proves, truth = first.proves if _leaves(node["Y"]) else frozenset(), either(first.truth, second.truth)
        return Result(joined([first.output, second.output]), proves, truth)

    def _if(self, node: Node, scope: Scope, setting: Setting) -> Result:
        test = self.sequence(node["Cond"], scope, setting) if "Cond" in node else Result(truth=True)
        setting = setting._replace(certain=setting.certain and test.truth is not None)
        results = []
        if test.truth is not False:
            passed = setting._replace(requires=setting.requires | test.proves)
            results.append(self.sequence(node.get("Then", ()), scope, passed))
        if test.truth is not True and "Else" in node:
            results.append(self._if(node["Else"], scope, setting))
        output = joined([test.output, *(result.output for result in results)])
        return Result(output, results[0].proves if results and test.truth is not None else frozenset())

    def _case(self, node: Node, scope: Scope, setting: Setting) -> Result:
        expander = self.expander(scope, setting)
        value, outputs, falls_through = expander.text(node["Word"]), [], False
        for item in node.get("Items", ()):
            truths = [matches(value, expander.pattern(pattern)) for pattern in item["Patterns"]]
            if falls_through or True in truths or None in truths:
                setting = setting._replace(certain=setting.certain and True in truths)
                result = self.sequence(item.get("Stmts", ()), scope, setting)
                outputs.append(result.output)
                falls_through = item.get("Op", ";;") != ";;"
                if True in truths and not falls_through:
                    return Result(joined(outputs), result.proves)
        return Result(joined(outputs))

    def _for(self, node: Node, scope: Scope, setting: Setting) -> Result:
        expander, loop = self.expander(scope, setting), node["Loop"]
        items = [item for word in loop.get("Items", ()) for item in expander.fields(word)]
        outputs = []
        for item in repeats(items if "Items" in loop else scope.arrays[POSITIONAL], setting.workspace.journal):
            scope.variables[loop["Name"]["Value"]] = item
            outputs.append(self._turn(node, scope, setting))
        return Result(joined(outputs))

    def _while(self, node: Node, scope: Scope, setting: Setting) -> Result:
        condition, outputs = node.get("Cond", ()), []
        if setting.stdin and condition and _name(condition[0].get("Cmd", {}).get("X", condition[0])) == "read":
            lines = [setting.stdin.saying(line) for line in re.split("[\n\0]", setting.stdin.text) if line]
            for line in repeats(lines or [setting.stdin.saying(UNKNOWN)], setting.workspace.journal):
                self.sequence(condition, scope, setting._replace(stdin=line))
                outputs.append(self._turn(node, scope, setting._replace(stdin=None, certain=False)))
            return Result(joined(outputs))
        for _ in range(MOST_REPEATS):
            test, left = self.sequence(condition, scope, setting), len(scope.arrays[POSITIONAL])
            truth = negated(test.truth) if "Until" in node else test.truth
            if truth is False:
                break
            outputs += [test.output, self._turn(node, scope, setting._replace(certain=setting.certain and bool(truth)))]
            if len(scope.arrays[POSITIONAL]) >= left:  # only a loop over the arguments is worth a second turn
                break
        return Result(joined(outputs))

    def _turn(self, loop: Node, scope: Scope, setting: Setting) -> Stream:
        output = Stream() if scope.leaving else self.sequence(loop.get("Do", ()), scope, setting).output
        scope.leaving = "" if scope.leaving in ("continue", "break") else scope.leaving
        return output

    def _inner(self, node: Node, scope: Scope, setting: Setting) -> Stream:
        """Follow the statements inside any construct that has no handling of its own."""
        unsure = setting._replace(certain=False)
        return joined(self.statement(statement, scope, unsure).output for statement in _statements_in(node))


def _name(statement: Node) -> str:
    """The first word of a simple command, if it is written plainly."""
    command = statement.get("Cmd", {})
    words = command.get("Args") if command.get("Type") == "CallExpr" else None
    return str(words[0]["Parts"][0].get("Value", "")) if words else ""


def _leaves(statement: Node) -> bool:
    """`exit 1`, or a block that ends with it."""
    last = (statement.get("Cmd", {}).get("Stmts") or [statement])[-1]
    return _name(last) in ("exit", "return") and last["Cmd"]["Args"][-1]["Parts"][0].get("Value") != "0"


def _survives_failed_cd(statement: Node, scope: Scope) -> bool:
    command = statement.get("Cmd", {})
    if command.get("Op") == "||":
        return _name(command["X"]) == "cd" and _name(command["Y"]) in ("true", ":", "echo")
    return _name(statement) == "cd" and "errexit" not in scope.options


def _must_succeed(statement: Node, scope: Scope) -> bool:
    operator = statement.get("Cmd", {}).get("Op")
    return operator == "||" or ("errexit" in scope.options and operator != "&&")  # `set -e` overlooks `a && b`


def _statements_in(node: Any) -> Iterator[Node]:
    if isinstance(node, dict) and ("Cmd" in node or "Redirs" in node):
        yield node
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _statements_in(child)
