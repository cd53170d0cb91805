"""What a sed script would do to a text. `s` and `d` are carried out; for the rest, only the new text is kept."""

import re
from typing import Any

import re2

from tractatus_core.effects.model import UNKNOWN

_ADDRESS = r"(?:\d+|\$|/(?:\\.|[^/\\])*/)"
_COMMAND = re.compile(rf"[\s;{{}}]*+(?P<address>{_ADDRESS}(?:,\+?{_ADDRESS})?)?[\s{{!]*(?P<verb>[a-zA-Z=])")
_QUIET = re2.Options()
_QUIET.log_errors = False


def apply_sed(script: str, text: str, *, extended: bool) -> str:
    position = 0
    while command := _COMMAND.match(script, position):
        position = command.end()
        if command["verb"] in "aic":
            return text + re.sub(r"\\\n?", _line_break, script[position:]).strip("\n") + "\n"
        deletes = command["verb"] == "d" and "!" not in command[0]
        if deletes and (kept := _without(command["address"] or "1,$", text, extended)) is not None:
            text = kept
            continue
        if command["verb"] != "s":
            text += UNKNOWN
            continue
        delimiter = re.escape(script[position : position + 1])
        piece = rf"((?:\\.|[^{delimiter}\\])*){delimiter}"
        parts = delimiter and re.compile(rf"{delimiter}{piece}{piece}(\w*)", re.DOTALL).match(script, position)
        if not parts:
            return text + UNKNOWN
        text = _substitute(text, parts[1], parts[2], parts[3], extended)
        position = parts.end()
    return text


def matcher(pattern: str, *, extended: bool, ignore_case: bool = False) -> Any:
    """A compiled POSIX pattern, or None if re2 cannot express it."""
    try:
        return re2.compile(("(?i)" if ignore_case else "") + _to_re2(pattern, extended), _QUIET)
    except (re2.error, UnicodeError):
        return None


def _without(address: str, text: str, extended: bool) -> str | None:
    lines = text.splitlines(keepends=True)
    if span := re.fullmatch(r"(\d{1,9}|\$)(?:,(\d{1,9}|\$))?", address):
        first, last = (len(lines) if end == "$" else int(end) for end in (span[1], span[2] or span[1]))
        return "".join(lines[: first - 1] + lines[max(first, last) :])
    if re.fullmatch(_ADDRESS, address) and (compiled := matcher(address[1:-1], extended=extended)):
        return "".join(line for line in lines if not compiled.search(line.rstrip("\n")))
    return None


def _line_break(match: re.Match[str]) -> str:
    return match[0][1:]


def _substitute(text: str, pattern: str, replacement: str, flags: str, extended: bool) -> str:
    """Applies to every line whatever the address, which errs towards seeing the new text."""

    def fill(match: Any) -> str:
        def reference(token: re.Match[str]) -> str:
            name = token[1] or "0"
            if name.isdecimal():
                return (match.group(int(name)) or "") if int(name) <= match.re.groups else ""
            return {"n": "\n", "t": "\t"}.get(name, name)

        return re.sub(r"(?s)\\(.)|&", reference, replacement)

    if not (compiled := matcher(pattern, extended=extended, ignore_case="i" in flags.lower())):
        return f"{text}{UNKNOWN}\n{replacement}\n"
    count = 0 if "g" in flags else 1
    if "\\n" in pattern:  # written for the whole text at once, as with `sed -z` and `perl -0`
        return str(compiled.sub(fill, text, count))
    return "\n".join(compiled.sub(fill, line, count) for line in text.split("\n"))


def _to_re2(pattern: str, extended: bool) -> str:
    def convert(token: re.Match[str]) -> str:
        if token[0] in (r"\<", r"\>"):
            return r"\b"
        if extended or token[0][-1] not in "(){}|+?" or token[0].startswith("["):
            return token[0]
        return token[0][1:] if len(token[0]) == 2 else "\\" + token[0]  # in basic syntax, escaping makes it special

    return re.sub(r"(?s)\[\^?\]?[^\]]*\]|\\.|[(){}|+?]", convert, pattern)
