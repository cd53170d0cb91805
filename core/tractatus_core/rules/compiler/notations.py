"""Labels written as tags, in brackets or as keys, spelled the usual way: "Never: ..."."""

import re

from tractatus_core.rules.compiler.tokens import any_has, tokens_of

_TAG_LINE = re.compile(r"^[ \t]*<(/?)([\w-]+)>[ \t]*$", re.MULTILINE)
_TAGGED = re.compile(r"^([ \t]*)<([\w-]+)(?: [^<>\n]*)?>(.*)</\2>[ \t]*$", re.MULTILINE)
_LABEL = re.compile(r"\A(?:[\[(]([A-Za-z][A-Za-z' _-]{1,24})[\])]:?|([A-Za-z]+(?:_[A-Za-z]+){1,3}):)(?=\s|\Z)")
# The number of a rule, or whom it calls to.
_OPENER = re.compile(
    r"\A(?:\[[A-Z]{1,5}[-‑]?\d+\]|[A-Z]{1,5}[-‑]\d{1,3}(?= \()|§ ?[\d.]+|\d+\.\d+\.?(?= [A-Z][a-z])"
    r"|@(?:agent|claude),?) +"
)


def without_tags(markdown: str) -> str:
    """Every line stays where it is."""

    def alone(tag: re.Match[str]) -> str:
        label = label_of(tag[2])
        return "***" if tag[1] and label else label  # a rule across the page ends the list

    def item(tag: re.Match[str]) -> str:
        return tag[0] if tag[2] in ("summary", "code", "td", "th") else f"- {label_of(tag[2])} {tag[3]}"

    return _TAG_LINE.sub(alone, _TAGGED.sub(item, markdown))


def with_plain_label(text: str) -> str:
    return _LABEL.sub(lambda label: label_of(label[1] or label[2]) or label[0], _OPENER.sub("", text))


def label_of(name: str) -> str:
    """Nothing, unless it opens with a word that sets a mood or a time."""
    words = re.sub(r"[_-]", " ", name)
    moods = ("cue:forbid", "cue:require", "cue:ask", "verdict", "label", "link:before", "link:after")
    tokens = tokens_of(words)
    is_telling = any_has(tokens[:1], *moods) and not any(token.is_unknown for token in tokens)
    return f"{words}:" if is_telling else ""
