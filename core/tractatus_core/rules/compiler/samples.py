"""The lines of a code block, as sentences. A comment that marks lines good or bad becomes their label."""

import re
from collections.abc import Iterator, Sequence

from tractatus_core.rules.compiler.shapes import shape_of
from tractatus_core.rules.compiler.tokens import any_has, any_says, tokens_of

MOST_LINES_READ = 40
LONGEST_CODE_SAMPLE = 8

_COMMENT = re.compile(r"(?:^|\s)(?:#|//)\s+(.*)$|^(?:<!--\s*|(?=[❌✅]))(.*?)(?:-->)?$")
_ALTERNATIVE = re.compile(r"(?i)\W*(?:or|optional(?:ly)?|alternative(?:ly)?|if)\b")
_CALL = re.compile(r"\b\w+(?:\.\w+)+\(|\.\w+\(|\b\w+!?\(")
_MARKED_LINE = re.compile(r"([❌✅🚫✓✗])\s*([a-z].*)")


def marked_lines(block: str) -> Iterator[tuple[int, str]]:
    """Each with its offset."""
    label, is_alternative = "", False
    lines = block.splitlines()[:MOST_LINES_READ]
    for offset, line in enumerate(line.strip() for line in lines):
        comment = _COMMENT.search(line) if len(lines) > 1 or line[:1] not in "#/" else None
        code, remark = (line[: comment.start()].strip(), comment[1] or comment[2]) if comment else (line, "")
        if marked := _MARKED_LINE.match(line):
            code, remark = _COMMENT.sub("", marked[2]).strip(), marked[1]
        if not code:
            label, is_alternative = _label(remark or ""), bool(_ALTERNATIVE.match(remark or ""))
        elif len(lines) > LONGEST_CODE_SAMPLE and shape_of(code) != "command":
            continue  # in a long sample no one line is what is wrong
        elif _names_another(remark or "", code):
            yield offset, f"`{code.removeprefix('$ ')}`; {remark}"
        elif "`" not in code and not (is_alternative or _ALTERNATIVE.match(remark or "")):
            yield offset, f"{_label(remark or '') or label}`{code.removeprefix('$ ')}`"


def _names_another(remark: str, code: str) -> bool:
    """In "pnpm add x  # never npm" the line is the right way."""
    tokens = tokens_of(remark)
    is_other = any(token.shape and f" {token.text}" not in f" {code}" for token in tokens[1:3]) or "{" in remark[:8]
    is_word = any_has(tokens[:1], "cue:forbid") and tokens[0].text[0].isalpha()
    return is_word and is_other and not any_says(tokens[1:2], ":", "-", ",") and "`" not in code


def _label(remark: str) -> str:
    tokens = tokens_of(remark)
    if any_has(tokens, "link:before") and any_has(tokens, "act", "noun:message", "noun:pr") and "`" not in remark:
        return f"{remark.rstrip('.:!')}: "
    for token in tokens[:1]:
        if token.has("label:forbid", "verdict:forbid") or (
            token.has("cue:forbid") and token.text.lower() not in ("skip", "stop", "no")
        ):
            return "Never: "
        if token.has("label:require") or (token.has("cue:require") and not token.text.isalpha()):
            return "Good: "
    return ""


def telling_part(code: str, good_lines: Sequence[str]) -> str:
    """A bad example is more than what is bad about it. That is the one call or import which the good ones lack."""
    good = " ".join(good_lines)
    imported = re.match(r"""import .* from ['"](.+)['"]|from (\S+) import""", code)
    if imported and (imported[1] or imported[2]) not in good:
        return f"from '{imported[1]}'" if imported[1] else f"from {imported[2]} import"
    members = [name for name in re.findall(r"\b[A-Z]\w+\.\w+\b(?![(.])", code) if name not in good]
    if len(members) == 1 and "(" not in code and good:
        return str(members[0])
    calls = [call for call in _CALL.findall(code) if call not in good]
    if len(calls) == 1 and good and not re.search(r"\b(?:def|fn|func|function|class|return) ", code):
        owner, dot, method = calls[0].partition(".")
        return f".{method})" if dot and f"{owner}." in good else f"{calls[0]})"
    is_short = len(code.split()) <= 3 and re.search(r"\w\w", code) and not code.startswith("return")
    return code if is_short and code not in good and code[-1] not in "{(,:" else ""
