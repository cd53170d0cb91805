"""A table's row as a sentence, in which a column's title speaks for its cell if it has anything to say."""

import re
from collections.abc import Sequence

from tractatus_core.rules.compiler.tokens import any_has, any_says, tokens_of

_NO = re.compile(r"(?i)(?:no|never|❌|🚫|✗)(?:$|[,.;:!]| [-—(])")
_WHERE = re.compile(r"(?i)(?:where .*)?\b(?:go|goes|belongs?)\b")
_YES = re.compile(r"(?i)yes|always|✅|✓")


def sentence_of(titles: Sequence[str], cells: Sequence[str]) -> str:
    subject, others = tokens_of(titles[0]), [token for title in titles[1:] for token in tokens_of(title)]
    if len(cells) == 2 and _WHERE.match(titles[1]) and "`" not in cells[0]:
        return f"{cells[0]} go in {cells[1]}"
    if len(cells) == 2 and any_has(subject, "hint:occasion") and any_has(others, "hint:prerequisite"):
        return f"Before {cells[0]}, run {cells[1]}" if cells[1].startswith("`") else ": ".join(cells)
    parts = [part for title, cell in zip(titles, cells, strict=False) if (part := _part(title, cell))]
    if any_has(subject[:1], "link:if", "link:before", "link:after") and parts:
        is_linked = any_has(tokens_of(cells[0])[:1], "link")
        return ", ".join([cells[0] if is_linked else f"{titles[0]} {cells[0]}", *parts[1:]])
    return ("; " if sum(map(_tells, titles)) > 1 or _tells(titles[0]) else ": ").join(parts)


def _tells(title: str) -> bool:
    tokens = tokens_of(title)
    is_use = any(token.has("verb:use") and not token.has("form:ing", "noun:type") for token in tokens)
    return is_use or any_has(tokens, "cue", "verdict", "label", "link", "noun:port", "noun:version")


def _part(title: str, cell: str) -> str:
    """Under "Editable?", "no" says never to edit. Under "Needs approval", it says nothing."""
    asked = tokens_of(title.rstrip("?"))
    if any_has(asked, "cue:ask", "verdict:ask", "sign:leave") and (_NO.match(cell) or _YES.fullmatch(cell)):
        return "" if _NO.match(cell) else "ask first"
    verbs = [token.meanings("verb")[0] for token in asked if token.has("verb")]
    verbs = ["edit"] * any_says(asked, "editable", "writable") + verbs + ["use"] * any_has(asked, "verdict:allow")
    if verbs and _NO.match(cell):
        return f"never {verbs[0]} it"
    if _NO.match(cell) and cell[:2].lower() == "no":
        return ""  # it answers some other question
    return f"{title}: {cell}" if cell and _tells(title) and not cell.startswith("never ") else cell
