"""Taking out of a prompt what the person did not say: wrappers, code, logs, quotations and pasted documents."""

import re
from collections.abc import Iterator

from tractatus_core.rules.chat.vocabulary import vocabulary
from tractatus_resources import load

# People type before and after a paste. The middle of anything longer was not typed.
LONGEST_TYPED = 6_000
LIST_MARK = re.compile(r"\s{0,8}(?:[-*•+]|\(?(?:\d{1,2}|[a-z])[.)])\s+(?:\[[ x]\] )?")

_SET_APART = "\0"  # stands where a block was, so that "Here is the log:" is seen to be over
_BLOCK_START = re.compile(r'(?P<fence>```|~~~|""")|<(?P<tag>[A-Za-z][\w-]{0,40})(?:\s[^<>\n]{0,200})?>')
_HEADING = re.compile(r"^#{1,4} \S", re.MULTILINE)
_LONGEST_REMARK = 400
_LONGEST_LEAD_IN = 160
_COMMAND = re.compile(r"[^`\n]{1,200}")
_NO_INTRODUCTION = {"announcing", "universal", "trigger", "topic"}
_MACHINE_LINE = re.compile("|".join(load("chat/pastes")["lines"]))


def own_paragraphs(prompt: str) -> list[str]:
    text = prompt.lstrip("\ufeff \t\r\n")
    if text.startswith(tuple(load("chat/pastes")["openings"])):
        return []
    text = "".join(_outside_blocks(text))
    if len(text) > LONGEST_TYPED:
        half = LONGEST_TYPED // 2
        text = "\n\n".join(
            [text[:half].rpartition("\n")[0], _SET_APART, text[-half:].rpartition("\n\n")[2][: half // 4]]
        )
    headings = [found.start() for found in _HEADING.finditer(text)]
    if len(headings) > 1 or (headings and len(text) - headings[0] > _LONGEST_REMARK):
        text = text[: headings[0]]
    lines = (_SET_APART if _MACHINE_LINE.match(line) else line.rstrip() for line in text.splitlines())
    paragraphs = [paragraph.strip("\n") for paragraph in "\n".join(lines).split("\n\n") if paragraph.strip()]
    return [own for paragraph in _outside_pastes(paragraphs) for own in _around_output(paragraph) if own.strip()]


def _around_output(paragraph: str) -> list[str]:
    """Among a program's lines, some look like prose. Only what comes before them all, and the last line, can be."""
    before, found, rest = paragraph.partition(_SET_APART)
    return [before, rest.rpartition("\n")[2].strip(_SET_APART)] if found else [paragraph]


def _outside_blocks(text: str) -> Iterator[str]:
    """A fence that is never closed runs to the end; such a tag may be only a mention, as in "use <button>"."""
    closed = set(re.findall(r"</([\w-]{1,41})[\s>]", text))
    position = 0
    for start in _BLOCK_START.finditer(text):
        tag = start["tag"]
        if start.start() < position or (tag and tag not in closed and not {"-", "_"} & set(tag)):
            continue
        closing = start["fence"] or f"</{tag}"
        end = text.find(closing, start.end())
        before = text[position : start.start()]
        if start["fence"] and end > 0 and (command := _named_command(before, text[start.end() : end])):
            yield f"{before.rstrip()} `{command}`\n\n"
        else:
            yield f"{before}\n\n{_SET_APART}\n\n"
        if end < 0:
            return
        position = end + len(closing) + bool(tag)
    yield text[position:]


def _named_command(before: str, fenced: str) -> str | None:
    """After "Never run this:", a block of one line is what the sentence is about."""
    lead_in = before[-_LONGEST_LEAD_IN:].rstrip()
    command = fenced.partition("\n")[2].strip()
    if not lead_in.endswith(":") or not _COMMAND.fullmatch(command):
        return None
    return command if _last_sentence_tags(lead_in) & {"universal", "negation", "announcing", "trigger"} else None


def _last_sentence_tags(text: str) -> set[str]:
    return vocabulary().tags(re.split(r"[.!?]\s|\n", text)[-1])


def _outside_pastes(paragraphs: list[str]) -> Iterator[str]:
    """After "Here is the ticket:", all is paste but a closing remark, unless the paste is a block of its own."""
    for index, paragraph in enumerate(paragraphs):
        end = _end_of_introduction(paragraph)
        yield paragraph[:end]
        if end is None:
            continue
        rest = list(filter(None, [paragraph[end:].strip(), *paragraphs[index + 1 :]]))
        if rest and rest[0].startswith(_SET_APART):
            yield paragraph[end:].strip()
            continue
        if len(rest) > 1 and len(rest[-1]) < _LONGEST_REMARK and "\n" not in rest[-1]:
            yield rest[-1]
        return


def _end_of_introduction(paragraph: str) -> int | None:
    for colon in re.finditer(r":(?=\s|$)(?! *[\"“`'])", paragraph):
        tags = _last_sentence_tags(paragraph[max(colon.start() - _LONGEST_LEAD_IN, 0) : colon.start()])
        if "complaining" in tags:  # "I said it before: ..." quotes nobody else
            continue
        if "reporting" in tags or ("introducing" in tags and not tags & _NO_INTRODUCTION):
            return colon.end()
    return None
