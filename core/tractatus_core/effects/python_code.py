"""Following Python code without running it: every branch once, and functions where they are called."""

import ast
import os
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from tractatus_core.effects.model import UNKNOWN, is_known
from tractatus_core.effects.process import MOST_REPEATS, Process
from tractatus_core.effects.python_calls import PythonCalls
from tractatus_core.effects.python_values import Value, blend, list_value, path_attribute, text_value
from tractatus_core.effects.scope import Setting
from tractatus_core.effects.streams import Stream, joined
from tractatus_core.effects.words import LONGEST_WORD
from tractatus_core.effects.workspace import sketch
from tractatus_core.errors import TooLarge

MOST_STEPS = 50_000
_Function = ast.FunctionDef | ast.AsyncFunctionDef

warnings.filterwarnings("ignore", module="<agent>")  # about the code that is only read


def follow_python(process: Process, code: str, setting: Setting, argv: Sequence[str]) -> Stream:
    calls = PythonCalls(process, setting)
    _Walker(calls, process, argv).block(_parsed(code))
    printed = joined(calls.printed)
    return Stream(UNKNOWN, printed.origin, printed.legible)


@lru_cache(maxsize=32)
def _parsed(code: str) -> list[ast.stmt]:
    """Code that does not parse does not run either."""
    for text in (code, code.replace(UNKNOWN, "_unknown_")):
        with suppress(SyntaxError, ValueError, MemoryError):
            return ast.parse(text, "<agent>").body
    return []


class _Walker:
    def __init__(self, calls: PythonCalls, process: Process, argv: Sequence[str]) -> None:
        self._calls = calls
        self._process = process
        self._argv = list_value([Value(argument) for argument in process.arguments(argv)])
        self._names = {"__file__": text_value(process.path(argv[0]))}
        self._functions: dict[str, _Function] = {}
        self._returned = Value()
        self._steps = 0

    def block(self, nodes: Iterable[ast.AST]) -> None:
        for node in nodes:
            self._statement(node)

    def _statement(self, node: ast.AST) -> None:
        match node:
            case ast.Import(names):
                self._names |= {alias.asname: Value(name=alias.name) for alias in names if alias.asname}
            case ast.ImportFrom(module, names):
                self._names |= {alias.asname or alias.name: Value(name=f"{module}.{alias.name}") for alias in names}
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name):
                self._functions[name] = node
            case ast.Assign(targets, value):
                result = self._value(value)
                for target in targets:
                    self._bind(target, result)
            case ast.AnnAssign(target, _, ast.expr() as value) | ast.withitem(value, ast.expr() as target):
                self._bind(target, self._value(value))
            case ast.AugAssign(target, operator, value):
                self._bind(target, self._value(ast.BinOp(target, operator, value)))
            case ast.For(target, source, body):
                for item in self._turns(source):
                    self._bind(target, item)
                    self.block(body)
            case ast.If(test, body, otherwise):
                self._branch(test, body, otherwise)
            case ast.Return(ast.expr() as value):
                self._returned = self._value(value)
            case ast.expr():
                self._value(node)
            case _:
                self.block(ast.iter_child_nodes(node))

    def _branch(self, test: ast.expr, body: list[ast.stmt], otherwise: list[ast.stmt]) -> None:
        self._value(test)
        truth, before = _asked_for(test, [item.text for item in self._argv.items or ()][1:]), dict(self._names)
        self.block(body if truth is not False else ())
        taken = dict(self._names)
        self.block(otherwise if truth is not True else ())
        for name, value in taken.items() if otherwise and truth is None else ():
            if before.get(name) is not value is not self._names[name]:  # each branch gave it a value
                self._names[name] = blend([value, self._names[name]])

    def _turns(self, source: ast.expr) -> Iterator[Value]:
        value = self._value(source)
        items = (value.saying(UNKNOWN),) if value.items is None else value.items
        for position, item in enumerate(items):
            if position >= MOST_REPEATS or self._steps > MOST_STEPS / 5:  # one turn stands for the rest
                yield (
                    value.saying(sketch([other.text for other in items[position:]])) if items[position + 1 :] else item
                )
                return
            yield item

    def _bind(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name):
            self._names[target.id] = value
        elif isinstance(target, ast.Tuple | ast.List):
            fits = value.items is not None and len(value.items) == len(target.elts)
            for position, part in enumerate(target.elts):
                self._bind(part, value.items[position] if fits and value.items else value.saying(UNKNOWN))

    def _value(self, node: ast.AST) -> Value:
        self._steps += 1
        if self._steps > MOST_STEPS:
            raise TooLarge(f"The Python code has more than the limit of {MOST_STEPS:,} steps.")
        match node:
            case ast.Constant(str(text)):
                return text_value(text)
            case ast.Name(name):
                return self._names.get(name) or Value(name=name)
            case ast.Attribute(owner, attribute):
                return self._attribute(self._value(owner), attribute)
            case ast.Call():
                return self._call(node)
            case ast.List(parts) | ast.Tuple(parts) | ast.Set(parts):
                return list_value([self._value(part) for part in parts])
            case ast.FormattedValue(inner) | ast.Await(inner):
                return self._value(inner)
            case ast.JoinedStr(parts):
                return _concatenated([self._value(part) for part in parts])
            case ast.BinOp(left, ast.Add(), right):
                return _concatenated([self._value(left), self._value(right)])
            case ast.BinOp(left, ast.Div(), right):
                pair = [self._value(left), self._value(right)]
                return blend(pair, os.path.join(pair[0].text, pair[1].text))
            case ast.Subscript(owner, index):
                return self._item(self._value(owner), index)
            case ast.ListComp(element, loops) | ast.GeneratorExp(element, loops) | ast.SetComp(element, loops):
                return list_value(self._comprehension(element, loops))
            case ast.IfExp(test, body, otherwise):
                self._value(test)
                return blend([self._value(body), self._value(otherwise)])
        inner_values = [self._value(child) for child in ast.iter_child_nodes(node)]
        return Value() if isinstance(node, ast.Compare | ast.UnaryOp) else blend(inner_values)

    def _attribute(self, owner: Value, attribute: str) -> Value:
        if (owner.name, attribute) == ("sys", "argv"):
            return self._argv
        return Value(name=f"{owner.name}.{attribute}") if owner.name else path_attribute(owner, attribute)

    def _item(self, owner: Value, index: ast.expr) -> Value:
        if owner.name == "os.environ":
            return self._calls.call("os.getenv", [self._value(index)], {})
        match index:
            case ast.Constant(int(position)) if owner.items and position < len(owner.items):
                return owner.items[position]
            case ast.Slice(ast.Constant(int(start)), None) if owner.items:
                return list_value(owner.items[start:])
        self._value(index)
        return owner.saying(UNKNOWN)

    def _comprehension(self, element: ast.expr, loops: list[ast.comprehension]) -> list[Value]:
        if not loops:
            return [self._value(element)]
        values = []
        for item in self._turns(loops[0].iter):
            self._bind(loops[0].target, item)
            values += self._comprehension(element, loops[1:])
        return values

    def _call(self, node: ast.Call) -> Value:
        values = [self._value(argument) for argument in node.args]
        named = {keyword.arg or "": self._value(keyword.value) for keyword in node.keywords}
        if isinstance(node.func, ast.Name) and node.func.id in self._functions:
            return self._enter(node.func.id, values, named)
        if not isinstance(node.func, ast.Attribute):
            name = self._value(node.func).name
            if name == "__import__" and values:
                return Value(name=values[0].text)
            return self._calls.call(name, values, named)
        owner, method = self._value(node.func.value), node.func.attr
        if owner.name and owner.name != "sys.stdin" and method not in ("execute", "executescript"):
            return self._calls.call(f"{owner.name}.{method}", values, named)
        if method in ("append", "extend", "insert") and owner.items is not None:
            self._bind(node.func.value, list_value([*owner.items, *values[-1:]]))
        if method == "join" and values and values[0].items is not None:
            return blend(values, owner.text.join(item.text for item in values[0].items)[:LONGEST_WORD])
        return self._calls.call(f".{method}", [owner, *values], named)

    def _enter(self, name: str, values: list[Value], named: dict[str, Value]) -> Value:
        function, outer = self._functions.pop(name), self._names  # away while it runs, which ends recursion
        parameters = [parameter.arg for parameter in function.args.args]
        defaults = dict(zip(reversed(parameters), map(self._value, reversed(function.args.defaults)), strict=False))
        self._names = outer | dict.fromkeys(parameters, Value()) | defaults
        self._names |= dict(zip(parameters, values, strict=False)) | named
        if function.args.vararg:
            self._names[function.args.vararg.arg] = list_value(values[len(parameters) :])
        self._returned = Value()
        self.block(function.body)
        self._names, self._functions[name] = outer, function
        return self._returned


def _asked_for(test: ast.expr, arguments: list[str]) -> bool | None:
    """Whether a test of the command line holds, where that is plain."""
    if not is_known("".join(arguments)):
        return None
    match test:
        case ast.Compare(ast.Constant(str(word)), [ast.In()], [ast.Attribute(ast.Name("sys"), "argv")]):
            return word in arguments
        case ast.Compare(subject, [ast.Eq()], [ast.Constant(str(word))]) if arguments and word not in arguments:
            is_argument = re.fullmatch(r"sys\.argv\[\d\]|(args\.)?(command|cmd|action)", ast.unparse(subject))
            return False if is_argument else None
        case ast.Attribute(ast.Name("args"), _) if not arguments:
            return False
    return None


def _concatenated(values: list[Value]) -> Value:
    if values and all(value.items is not None for value in values):
        return list_value([item for value in values for item in value.items or ()][:MOST_STEPS])
    is_short = sum(len(value.text) for value in values) <= LONGEST_WORD
    return blend(values, "".join(value.text for value in values) if is_short else UNKNOWN)
