"""Tests whose answer is sure, so that `./dev.sh test` is not judged by the script's `reset` branch. None is unsure."""

import operator
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase

from tractatus_core.effects.model import is_known
from tractatus_core.effects.shfmt import Node
from tractatus_core.effects.streams import Stream
from tractatus_core.effects.words import Expander

_NUMERIC: dict[str, Callable[[int, int], bool]] = {
    f"-{name}": getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")
}


def is_sure(*values: Stream) -> bool:
    """Output is only ever estimated, so anything with an origin is unsure."""
    return all(is_known(value.text) and not value.origin for value in values)


def negated(truth: bool | None) -> bool | None:
    return None if truth is None else not truth


def both(first: bool | None, second: bool | None) -> bool | None:
    return False if False in (first, second) else first and second


def either(first: bool | None, second: bool | None) -> bool | None:
    return negated(both(negated(first), negated(second)))


def matches(value: Stream, pattern: Stream) -> bool | None:
    return fnmatchcase(value.text, pattern.text) if is_sure(value, pattern) else None


def simple_test(arguments: Sequence[Stream]) -> bool | None:
    """The arguments of `test`."""
    if not is_sure(*arguments):
        return None
    match [argument.text for argument in arguments]:
        case ["!", _, *_]:
            return negated(simple_test(arguments[1:]))
        case ["-z" | "-n" as test, text]:
            return bool(text) == (test == "-n")
        case [left, "=" | "==" | "!=" as test, right]:
            return (left == right) == (test != "!=")
        case [left, test, right] if (
            test in _NUMERIC and left.isdecimal() and right.isdecimal() and len(left + right) < 30
        ):
            return _NUMERIC[test](int(left), int(right))
    return None


def bracket_test(node: Node, expander: Expander) -> bool | None:
    """The inside of `[[ ]]`. Every word is expanded, since it may hold a command."""
    match node["Type"], str(node.get("Op")):
        case "ParenTest", _:
            return bracket_test(node["X"], expander)
        case "UnaryTest", "!":
            return negated(bracket_test(node["X"], expander))
        case "UnaryTest", test:
            return simple_test([Stream(test), expander.text(node["X"])])
        case "BinaryTest", "&&" | "||" as test:
            return (both if test == "&&" else either)(*(bracket_test(node[side], expander) for side in "XY"))
        case "BinaryTest", "=" | "==" | "!=" as test:
            truth = matches(expander.text(node["X"]), expander.pattern(node["Y"]))
            return negated(truth) if test == "!=" else truth
        case "BinaryTest", test:
            return simple_test([expander.text(node["X"]), Stream(test), expander.text(node["Y"])])
    return simple_test([Stream("-n"), expander.text(node)])
