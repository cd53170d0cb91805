"""The sentences of a Markdown file, each with its line."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt

_MARKDOWN = MarkdownIt()
_SENTENCE = re.compile(r"\S.*?(?:[.!?](?=\s+[A-Z])|\Z)", re.DOTALL)


class Sentence(NamedTuple):
    text: str
    line: int


def sentences(markdown: str) -> Iterator[Sentence]:
    tokens = _MARKDOWN.parse(markdown)
    for opener, token in pairwise(tokens):
        if opener.type == "paragraph_open" and token.map:
            for match in _SENTENCE.finditer(token.content):
                line = token.map[0] + 1 + token.content.count("\n", 0, match.start())
                yield Sentence(" ".join(match[0].split()), line)
