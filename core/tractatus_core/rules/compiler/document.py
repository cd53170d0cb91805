"""From Markdown to passages, each with the headings, lead-ins and parent bullets that it stands under."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from tractatus_core.rules.compiler.listings import annotated_paths, keyed_lists, plain_orders
from tractatus_core.rules.compiler.notations import with_plain_label, without_tags
from tractatus_core.rules.compiler.samples import marked_lines
from tractatus_core.rules.compiler.tables import sentence_of

_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n[\w-]+:.*?\n(?:---|\.\.\.)[ \t]*(?=\n|\Z)", re.DOTALL)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_WRAPPING_TAG = re.compile(r"(?im)^> *\[![A-Z]+\]|</?(?:important|critical|warning)>")
_BULLET = re.compile(r"^([ \t]*)(?:[•·▪]|(?=[❌✅🚫⛔✓✗]))[ \t]*", re.MULTILINE)
_SENTENCE_END = re.compile(
    r"(?<!`)(`++).{1,1500}?\1|\([^()]{0,1500}+\)|\b(?:[ei]\.[ge]|etc|vs)\."  # no sentence ends inside these
    r"""|(?P<end>(?<![\s.!?])[.!?]++["”)]?\s+"""
    r"|(?<![,:;])\n(?=[A-Z][\w']*(?: \w+)?: |(?:Never|Always|Do not|Don't|Avoid|Use|Run|Prefer|No) [^A-Z]))",
    re.DOTALL,
)


@dataclass(frozen=True, eq=False)
class Passage:
    text: str  # with its line breaks and code marks, and no other markup
    line: int
    kind: Literal["heading", "paragraph", "item", "sample"]
    under: tuple["Passage", ...] = ()  # outermost first
    is_numbered: bool = False

    def sentences(self) -> Iterator[tuple[str, int]]:
        """Each with its line."""
        ends = [match.end() for match in _SENTENCE_END.finditer(self.text) if match["end"]]
        for start, end in zip([0, *ends], [*ends, len(self.text)], strict=True):
            if sentence := " ".join(self.text[start:end].split()):
                yield sentence, self.line + self.text.count("\n", 0, start)


def passages(markdown: str) -> list[Passage]:
    text = markdown.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").replace("\u00a0", " ")
    for hidden in (_FRONT_MATTER, _WRAPPING_TAG):
        text = hidden.sub(lambda match: "\n" * match[0].count("\n"), text)
    tree = SyntaxTreeNode(_MARKDOWN.parse(_BULLET.sub(r"\1- ", without_tags(text))))
    return list(_blocks(tree.children, (), "paragraph"))


def _blocks(
    nodes: Sequence[SyntaxTreeNode],
    outer: tuple[Passage, ...],
    kind: Literal["paragraph", "item"],
    is_numbered: bool = False,
) -> Iterator[Passage]:
    headings: dict[int, Passage] = {}
    lead: tuple[Passage, ...] = ()
    for node in nodes:
        under = (*outer, *headings.values())
        if node.type == "heading":
            headings = {level: heading for level, heading in headings.items() if level < int(node.tag[1])}
            heading = Passage(_plain(node), _line(node), "heading", (*outer, *headings.values()))
            headings[int(node.tag[1])], lead = heading, ()
            yield heading
        elif node.type == "paragraph":
            lead = (Passage(_plain(node), _line(node), kind, under, is_numbered),)
            yield lead[0]
        elif node.type in ("bullet_list", "ordered_list"):
            for item in node.children:
                yield from _blocks(item.children, (*under, *lead), "item", node.type == "ordered_list")
            lead = lead if kind == "item" else ()
        elif node.type == "blockquote":
            yield from _blocks(node.children, under, kind)
        elif node.type == "table":
            yield from _rows(node, (*under, *lead))
        elif node.type in ("fence", "code_block"):
            yield from _lines(node, (*under, *lead))
            lead = ()


def _lines(block: SyntaxTreeNode, under: tuple[Passage, ...]) -> Iterator[Passage]:
    first, entries = _line(block) + (block.type == "fence"), dict(annotated_paths(block.content))
    if block.info.strip() in ("", "text", "txt"):
        entries.update(plain_orders(block.content))
    elif block.info.strip() in ("yaml", "yml"):
        entries.update(keyed_lists(block.content))
    yield from (Passage(text, first + offset, "item", under) for offset, text in entries.items())
    for offset, text in marked_lines(block.content):
        if offset not in entries:
            yield Passage(text, first + offset, "sample", under)


def _rows(table: SyntaxTreeNode, under: tuple[Passage, ...]) -> Iterator[Passage]:
    header, *rows = [row for section in table.children for row in section.children]
    titles = [_plain(cell) for cell in header.children]
    for row in rows:
        yield Passage(sentence_of(titles, [_plain(cell) for cell in row.children]), _line(row), "item", under)


def _line(node: SyntaxTreeNode) -> int:
    return node.map[0] + 1 if node.map else 1


def _plain(node: SyntaxTreeNode) -> str:
    def piece(part: SyntaxTreeNode) -> str:
        if part.type == "code_inline":
            return f"`` {part.content} ``" if "`" in part.content else f"`{part.content}`"
        if part.type == "s" and any(inner.type == "text" and inner.content for inner in part.children):  # withdrawn
            return ""
        if part.type in ("softbreak", "hardbreak"):
            return "\n"
        if part.type == "strong" and part.markup == "__":  # far more often `__init__` than bold
            return f"__{''.join(map(piece, part.children))}__"
        return "".join(map(piece, part.children)) if part.children or part.is_nested else _COMMENT.sub("", part.content)

    text = with_plain_label(re.sub(r"^\[[ xX]\] ", "", piece(node)).strip())
    kinds = (
        [part.type for part in node.children[0].children if part.type != "text" or part.content]
        if node.children
        else []
    )
    is_titled = (
        kinds[:2] == ["strong", "softbreak"]
        and text.partition("\n")[0][-1:].isalnum()
        and text.partition("\n")[2][:1].isupper()
    )
    return text.replace("\n", ":\n", 1) if is_titled else text
