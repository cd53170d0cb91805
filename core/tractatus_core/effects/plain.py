"""The syntax tree of a plain command line, without the millisecond and more that asking shfmt takes.

Plain means words and quoted strings with no expansion, simple redirects, pipes, `&&`, `||` and `;`, on one line.
Anything else is left to shfmt, whose tree this one equals but for positions.
"""

import re
from typing import Any

_PART = r"""[\w./:=@%+,~*?^-]++|'[^'\0\r]*+'|"(?:[^"$`\\\0\r]|\\[^\n\0\r])*+\""""
_TOKEN = re.compile(
    rf" *+(?:(&&|\|\||[|;])(?![|&;])|([12]?)(>>|>&|>) *+((?:{_PART})++)(?![<>])|((?:{_PART})++)(?![<>]))"
)
_PARTS = re.compile(_PART)
_NOT_A_PROGRAM = re.compile(
    r".*=|(if|then|elif|else|fi|for|while|until|do|done|case|esac|in|select|function|time|coproc|let"
    r"|export|local|declare|typeset|readonly|nameref)$|@test",
    re.DOTALL,
)
_LONGEST = 2_000

_Node = dict[str, Any]


def parse_plain(script: str) -> _Node | None:
    script = script.strip(" \n")
    if not script or len(script) > _LONGEST:
        return None
    commands: list[_Node] = [{}]
    operators, position = [], 0
    while position < len(script):
        if not (token := _TOKEN.match(script, position)):
            return None
        position = token.end()
        operator, descriptor, redirect, target, word = token.groups()
        if "Cmd" not in commands[-1] and (not word or _NOT_A_PROGRAM.match(word)):
            return None
        if operator:
            operators.append(operator)
            commands.append({})
        elif redirect:
            number = {"N": {"Value": descriptor}} if descriptor else {}
            commands[-1].setdefault("Redirs", []).append({"Op": redirect, **number, "Word": _word(target)})
        else:
            commands[-1].setdefault("Cmd", {"Type": "CallExpr", "Args": []})["Args"].append(_word(word))
    if not commands[-1]:
        return None
    for binding in (("|",), ("&&", "||")):
        commands, operators = _bound(commands, operators, binding)
    return {"Type": "File", "Stmts": commands}


def _bound(commands: list[_Node], operators: list[str], binding: tuple[str, ...]) -> tuple[list[_Node], list[str]]:
    bound = commands[:1]
    for operator, command in zip(operators, commands[1:], strict=True):
        if operator in binding:
            command = {"Cmd": {"Type": "BinaryCmd", "Op": operator, "X": bound.pop(), "Y": command}}
        bound.append(command)
    return bound, [operator for operator in operators if operator not in binding]


def _word(text: str) -> _Node:
    return {"Parts": [_part(part) for part in _PARTS.findall(text)]}


def _part(text: str) -> _Node:
    inside = text[1:-1]
    if text[0] == "'":
        return {"Type": "SglQuoted", **({"Value": inside} if inside else {})}
    if text[0] == '"':
        return {"Type": "DblQuoted", **({"Parts": [{"Type": "Lit", "Value": inside}]} if inside else {})}
    return {"Type": "Lit", "Value": text}
