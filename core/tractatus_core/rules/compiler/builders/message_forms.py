"""The form and the length of a message's first line."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.message import Message, Part
from tractatus_core.rules.compiler.builders.firmness import label_of
from tractatus_core.rules.compiler.builders.terms import says
from tractatus_core.rules.compiler.shapes import PROGRAMS
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has
from tractatus_resources import load

TYPES = load("vocabulary/naming")["commit_types"]
_SLOT_WORDS = "type|scope|area|component|package|pkg|module|subsystem|crate|ticket"
_SLOTS = re.compile(rf"(?i)<[\w -]+>|(?<!\$)\{{\w+\}}| #[XN]+: |\b(?:{_SLOT_WORDS})\b.*:|^\[(?:{_SLOT_WORDS})\]")
_LISTED_TYPE = re.compile(r"([a-z]+|[A-Z]+)(?::[ .…]*)?")
_LENGTHS = range(30, 151)


def form(statement: Statement, part: Part) -> Iterator[Check]:
    passage = [token for other in (statement, *statement.beside) for token in other.main]
    words = [word for token in statement.main for word in token.text.lower().split("|")]
    types = [name for word in words if (name := word.partition(":")[0].strip()) in TYPES]
    is_closed = statement.has("cue:only", "verdict:allow") or says(passage, "closed_list")
    is_open = any(t.text.lower().startswith("etc") or (t.prep == "example" and not is_closed) for t in statement.main)
    is_open = is_open or says([*statement.main, *label_of(statement)], "open_list")
    is_open = is_open or (any_has(label_of(statement), "trait:conventional") and not is_closed)
    is_listing = len(set(types)) >= 3 and not is_open
    if any_has(label_of(statement), "noun:type") and types and len(statement.things("name")) >= 3:
        is_listing = not is_open  # a project's own types
    forms = [token.text for token in statement.main if _is_template(token, statement)]
    forms = forms or _from_sample(statement)
    is_typed = any(re.match(r"[<{\[]?type\W*(?:scope|optional|:)", one) for one in forms)
    listed = [found[1] for t in statement.main if t.quoted and (found := _LISTED_TYPE.fullmatch(t.text))]
    if is_listing and (is_closed or any_has([*passage, *statement.surroundings], "noun:type")):
        is_own_spelling = any(name.isupper() for name in listed)
        yield Message(of=part, types=tuple(dict.fromkeys(listed if is_own_spelling else [*types, *listed])))
    elif statement.has("trait:conventional") or is_typed or is_listing:
        yield Message(of=part, trait="conventional")
    elif forms and not (any_has(passage, "trait:conventional") or statement.has("noun:trailer")):
        has_rival = any(_is_template(token, other) for other in statement.siblings for token in other.main)
        yield from [Message(of=part, formats=tuple(forms))] * (not has_rival)


def listed_types(statement: Statement) -> Iterator[Check]:
    """A closed list with a type in each item. The item for `feat` speaks for all."""
    lead = statement.frames[-1].main if statement.frames else []
    is_closed = any_has(lead, "noun:type") and (says(lead, "closed_list") or any_has(lead, "cue:require"))
    is_item = statement.joiner == "." and _type_of(statement) == "feat"
    if is_item and is_closed and not says(lead, "open_list") and not statement.bans:
        items = [statement, *statement.siblings, *(far for near in statement.siblings[-1:] for far in near.siblings)]
        types = tuple(dict.fromkeys(filter(None, map(_type_of, items))))
        is_of_titles = any_has(statement.surroundings, "noun:pr_title") and not any_has(lead, "noun:message")
        yield from [Message(of="pr_title" if is_of_titles else "commit", types=types)] * (len(types) > 2)


def _type_of(item: Statement) -> str:
    opening = re.match(r"`?([a-z]+)\b(?![-/'])", item.sentence)
    return opening[1] if opening and item.joiner == "." else ""


def scopes(statement: Statement, part: Part) -> Iterator[Check]:
    names = [token.text for token in statement.main if token.quoted and re.fullmatch(r"[a-z][\w/-]*", token.text)]
    words = [*statement.main, *(statement.frames[-1].main if statement.frames and statement.joiner == ":" else ())]
    is_open = any(token.prep == "example" or token.text.startswith("etc") for token in statement.main)
    is_closed = says(words, "closed_list") and not is_open
    if len(names) > 1 and is_closed and any_has(words, "trait:scoped") and not any_has(words, "noun:type"):
        yield Message(of=part, scopes=tuple(names))


def length(statement: Statement, part: Part) -> Iterator[Check]:
    """ "Subject under 50 characters, body wrapped at 72" gives two."""
    numbers = [at for at, token in enumerate(statement.main) if token.text.isdigit()]
    commas = [at for at in range(*numbers) if statement.main[at].text in (",", "and")] if len(numbers) == 2 else []
    cut = commas[-1] if commas else len(statement.main)
    for words in filter(None, (statement.main[:cut], statement.main[cut:])):
        yield from _limit(replace(statement, main=words), part)


def _limit(statement: Statement, part: Part) -> Iterator[Check]:
    found = (re.fullmatch(r"[≤<]?(\d{2,3})(?:-char\w*)?", token.text) for token in statement.main)
    numbers = [int(match[1]) for match in found if match]
    is_of_body = statement.has("trait:body") or any(
        re.search(r"(?i)^wrap|bod(?:y|ies)|^column", t.text) for t in statement.main
    )
    if len(numbers) != 1 or numbers[0] not in _LENGTHS or part == "pr_body":
        return
    if not is_of_body and statement.has("noun:length", "noun:limit"):
        yield Message(of=part, longest_subject=numbers[0])
    elif is_of_body and part == "commit" and not statement.has("noun:subject") and not statement.says("~", "about"):
        is_limit = statement.has("noun:length") or any(
            token.text.lower().startswith("wrap") for token in statement.main
        )
        yield from [Message(longest_line=numbers[0])] * is_limit


def _from_sample(statement: Statement) -> list[str]:
    """ "Prefix commits with the package, e.g. `core: fix leak`"."""
    is_prefixed = statement.has("verb:begin") or says(statement.main, "prefix")
    if not is_prefixed or statement.has("trait:ticket", "verdict:allow", "cue:allow"):
        return []
    samples = [token.text for token in statement.main if token.quoted]
    shapes = {r"[\w/.-]+: \w.*": "<area>: <summary>", r"\[[\w/. -]+\] \w.*": "[<what>] <summary>"}
    return [form for shape, form in shapes.items() if any(re.fullmatch(shape, sample) for sample in samples)]


def _is_template(token: Token, statement: Statement) -> bool:
    is_told = statement.has("verb:begin", "noun:type") or statement.says("format", "form", "pattern")
    is_prefix = is_told and re.search(r"[:\]]\s*$|-\d+|[A-Z]+-[XN]+", token.text)
    is_trailer = re.match(r"(?i)[\w-]+-by:|fixes|closes|refs", token.text)
    is_candidate = (
        token.quoted and token.shape not in ("path", "option") and not re.match(r"git |gh |\w+ -", token.text)
    )
    is_candidate = is_candidate and token.text.split()[0] not in PROGRAMS
    is_sample = token.prep == "example" and not _SLOTS.match(token.text.lstrip("[("))
    return is_candidate and bool(_SLOTS.search(token.text) or is_prefix) and not (is_trailer or is_sample)
