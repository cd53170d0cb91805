"""The lines of a code block, as sentences. A comment that marks lines good or bad becomes their label."""

import re
from collections.abc import Iterator

from tractatus_core.rules.compiler.tokens import any_has, tokens_of

MOST_LINES_READ = 40

_COMMENT = re.compile(r"(?:^|\s)(?:#|//)\s+(.*)$|^(?=[❌✅])(.*)$")
_MARKED_LINE = re.compile(r"([❌✅🚫✓✗])\s*([a-z].*)")


def marked_lines(block: str) -> Iterator[tuple[int, str]]:
    """Each with its offset."""
    label = ""
    lines = block.splitlines()[:MOST_LINES_READ]
    for offset, line in enumerate(line.strip() for line in lines):
        comment = _COMMENT.search(line) if len(lines) > 1 or line[:1] not in "#/" else None
        code, remark = (line[: comment.start()].strip(), comment[1] or comment[2]) if comment else (line, "")
        if marked := _MARKED_LINE.match(line):
            code, remark = _COMMENT.sub("", marked[2]).strip(), marked[1]
        if not code:
            label = _label(remark or "")
        elif "`" not in code:
            yield offset, f"{_label(remark or '') or label}`{code.removeprefix('$ ')}`"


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
