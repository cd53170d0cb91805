"""PowerShell and cmd, put into the bash that would do the same. Blocks are flattened: every branch is taken."""

import os
import re
import shlex
from typing import Any

from tractatus_core.effects.model import UNKNOWN
from tractatus_core.effects.programs import knowledge

_CMDLETS: dict[str, dict[str, Any]] = {name: entry for entry in knowledge("cmdlets") for name in entry["names"]}
_TOKEN = re.compile(
    r"""<\#.*?\#>|\#[^\n]*|`\r?\n|(
        @'\r?\n.*?\n'@ | @"\r?\n.*?\n"@ | &&|\|\||[*\d]?>>?(?:&\d)? | [$@]?\( | [;\n|{}),&]
        | (?:'(?:''|[^'])*+'|"(?:`.|[^"`])*+"|\$\{[^}]*\}|`.|[^\s;|{}(),'"`>&])++
    )""",
    re.VERBOSE | re.DOTALL,
)
_VARIABLE = re.compile(r"\$\{?(?:env:)?(\w+)\}?(?:\.FullName)?", re.IGNORECASE)
_PLACES = {"userprofile": "HOME", "home": "HOME", "temp": "TMPDIR", "tmp": "TMPDIR", "pwd": "PWD"}
_KEYWORDS = {"if", "else", "elseif", "foreach", "for", "while", "try", "catch", "finally", "function", "do", "param"}
_MOST_NESTED = 20


def powershell_as_bash(script: str) -> str:
    return _block([token for token in reversed(_TOKEN.findall(script)) if token], 0)


def cmd_as_bash(script: str) -> str:
    script = re.sub(r"%(\w+)%", r"${env:\1}", re.sub(r"(?<![&>])&(?!&)", ";", script))
    script = re.sub(r"(?i)(?<=\s)/s\b", "-Recurse ", script)
    return powershell_as_bash(re.sub(r"(?i)(?<=\s)/[qf]\b", "", script))


def _block(tokens: list[str], depth: int) -> str:
    """Takes tokens from the end of the list, up to the closing bracket."""
    text, joint = "", ""
    words: list[str] = []
    while True:
        token = tokens.pop() if tokens else ")"
        if token.endswith("(") and len(token) < 3 and depth < _MOST_NESTED:
            words.append(f"\0$( {_block(tokens, depth + 1) or ':'} )")
        elif token in (";", "\n", "{", "}", "|", "&&", "||", ")"):
            if command := _command(words, is_piped=joint == "|"):
                text += (f" {joint} " if text else "") + command
                joint = ";"
            joint = token if token in ("|", "&&", "||") or (token == "\n" and joint == "") else joint
            words = []
            if token == ")" and (depth or not tokens):
                return text
        elif token not in (",", "&"):
            words.append(token)


def _command(words: list[str], *, is_piped: bool) -> str:
    if not words:
        return ""
    if assignment := re.fullmatch(r"\$(env:)?(\w+)\s*=\s*(.*)", " ".join(words[:2]), re.IGNORECASE | re.DOTALL):
        value = [assignment[3], *words[2:]] if assignment[3] else words[2:]
        is_plain = len(value) == 1 and value[0][0] in "\"'$\0@0123456789"
        given = _word(value[0]) if is_plain else f"$( {_command(value, is_piped=False) or ':'} )"
        return f"{'export ' if assignment[1] else ''}{_name(assignment[2])}={given}"
    if words[0].lower() in _KEYWORDS or words[0][0] in "$\0[-@" or (len(words) == 1 and words[0][0] in "\"'"):
        return " ".join([":" if words[0].lower() in _KEYWORDS else "echo", *map(_word, words)])
    if not (entry := _CMDLETS.get(words[0].lower())):
        return " ".join(map(_word, words))
    return _cmdlet(entry, words[1:], is_piped)


def _cmdlet(entry: dict[str, Any], words: list[str], is_piped: bool) -> str:
    parameters: dict[str, str] = knowledge("cmdlet_parameters") | entry.get("parameters", {})
    options: list[str] = []
    operands, rest = list[str](), words[::-1]
    while rest:
        word = rest.pop()
        spelled = word[1:].lower().partition(":")[0]
        if not re.match(r"-[a-zA-Z]", word):
            operands.append(_word(word))
        elif name := next((name for name in reversed(parameters) if name.startswith(spelled)), ""):
            meaning = parameters[name]
            value = _word(rest.pop()) if rest and ("{}" in meaning or meaning == "ignored") else ""
            (operands if meaning == "{}" else options).append(
                "" if meaning == "ignored" else meaning.replace("{}", value)
            )
        elif re.fullmatch(r"-[a-zA-Z]{1,3}", word):  # an alias such as `rm` or `curl`, used as on Unix
            options.append(word)
    if entry.get("writes") and operands:
        values = [option for option in options if not option.startswith("-")] + operands[1:]
        source = "" if is_piped else f"echo {' '.join(values)} | "
        return f"{source}{entry['as']} {'-a' if '-a' in options else ''} {operands[0]} > /dev/null"
    if entry["as"] == "find" and "-r" not in options:
        options.insert(0, "-maxdepth 1")
    if entry["as"] == "find":
        return " ".join(["find", *operands[:1], "-mindepth 1", *(option for option in options if option != "-r")])
    return " ".join(["xargs" if is_piped and entry["as"] == "rm" else "", entry["as"], *operands, *options])


def _name(variable: str) -> str:
    return _PLACES.get(variable.lower(), variable.upper() if variable[0].isalpha() else f"_{variable}")


def _word(word: str) -> str:
    if word[0] == "\0":
        return word[1:]
    if re.fullmatch(r"[*\d]?>>?(&\d)?", word):
        return word.replace("*", "&")
    if word.lower() == "$null":
        return "/dev/null"
    if word[:2] in ("@'", '@"'):
        return shlex.quote(word[2:-2].strip("\r\n"))
    pieces = []
    for piece in re.findall(r"""'(?:''|[^'])*'|"(?:`.|[^"`])*"|[^'"]+""", word, re.DOTALL):
        text = (piece[1:-1] if piece[0] in "'\"" else piece).replace("\\", "/")
        if piece[0] == "'":
            pieces.append(shlex.quote(text.replace("''", "'")))
            continue
        for position, part in enumerate(_VARIABLE.split(re.sub(r"\$\([^)]*\)", UNKNOWN, text.replace("`n", "\n")))):
            is_bare = piece[0] != '"' and re.fullmatch(r"[\w~*?./:=@+-]*", part)
            pieces.append(f'"${{{_name(part)}}}"' if position % 2 else part if is_bare else shlex.quote(part))
    return re.sub(r"^('?)[A-Za-z]:/", r"\1/", "".join(pieces)) if os.name != "nt" else "".join(pieces)
