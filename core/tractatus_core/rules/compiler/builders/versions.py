"""Pinned versions of languages, tools, packages and images."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.pinned import SUBJECTS, Bound, PinnedValue
from tractatus_core.rules.compiler.builders.firmness import is_exclusive, is_firm, is_guarded, label_of
from tractatus_core.rules.compiler.builders.ports import port_of
from tractatus_core.rules.compiler.builders.terms import is_term, says, strange
from tractatus_core.rules.compiler.shapes import shape_of
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, any_says
from tractatus_resources import load

_VERSION = re.compile(r"(?:v|~> ?|==)?(\d+(?:\.(?:\d+|x))*)")
_TAGGED = re.compile(r"(@?[a-z][\w/.-]*)(?::|@|==| )v?(\d+(?:\.\d+)*)(?:\.x|-[\w.-]+)?")
_CAPPED = re.compile(r"([a-z][\w.-]*) ?(?:>=? ?[\d.]+, ?)?(<=?) ?(\d[\d.]*)")
_SPOKEN_OF = [name for name, entry in SUBJECTS.items() if "words" in entry]
_VERSIONED: dict[str, str] = {
    name: spellings.split("=")[0]
    for spellings in load("vocabulary/values")["versioned"].split()
    for name in spellings.split("=")
}


def pinned(statement: Statement) -> Iterator[Check]:
    if not any(re.search(r"[\dx]$|[:@]\d", token.text) for token in statement.main):
        return
    label = label_of(statement)
    is_labelled = any(token.text.lower() in ("version", "standard", "runtime") for token in (*label, *statement.main))
    is_open = _has_range(statement) or says(statement.main, "supporting") or statement.says("+", "latest")
    is_open = (
        is_open
        or any_says([*label, *statement.main], "floor")
        or any(_is_end_of_range(other) for other in statement.beside)
    )
    is_open = is_open or any(a.shape == "number" and is_term(b, "release_news") for a, b in pairwise(statement.main))
    is_for_a_task = any(token.prep == "for" and token.is_unknown for token in statement.main)
    is_open = is_open or len(statement.unknown()) > 2 + is_exclusive(statement)
    is_open = is_open or (
        bool(label) and not is_labelled and len(statement.unknown()) > 1 + statement.has("noun:fixed")
    )
    if is_open or (is_for_a_task and not is_exclusive(statement)) or not (is_firm(statement) or is_labelled):
        return
    is_pinning = is_guarded(statement) or statement.has("noun:fixed", "verb:pin") or statement.has("sign:stays")
    is_pinning = is_pinning or any(other.bans and other.things("number") for other in statement.beside)
    paths = tuple(token.text for token in statement.things("path", preps=("in",)) if token.text.endswith("/"))
    for found in filter(None, (_CAPPED.fullmatch(token.text) for token in statement.things("code", "command"))):
        yield PinnedValue(subject=found[1], value=found[3], bound="below" if found[2] == "<" else "at_most")
    label = [] if any(known_subject([token]) for token in statement.main) else label
    for subject, version, between in _pairs([*label, *statement.main], is_pinning or says(statement.main, "holding")):
        bound: Bound = "below" if says(between, "ceiling") else "exact"
        yield PinnedValue(subject=subject, value=version, bound=bound, paths=paths)


def floored(statement: Statement) -> Iterator[Check]:
    """ "Python must be 3.11 or later"."""
    is_floor = says(statement.main, "floor") or any(re.fullmatch(r"[\d.]+\+", t.text) for t in statement.main)
    is_backed = any(other.bans for other in statement.beside)
    is_told = (statement.demands or is_backed) and not statement.has("sign:needs")  # "requires" tells what to install
    if (
        is_floor
        and is_told
        and statement.joiner != "("
        and not (strange(statement.main, "floor", "supporting") or statement.leans_on)
    ):
        words = [
            replace(t, text=t.text.removesuffix("+"), shape="number") if t.text[1:].endswith("+") else t
            for t in statement.main
        ]
        for subject, version, _ in _pairs([*label_of(statement), *words], False):
            yield PinnedValue(subject=subject, value=version, bound="at_least")


def _has_range(statement: Statement) -> bool:
    """ "3.9 through 3.12", and not "through Volta"."""
    pairs = pairwise([*statement.main, Token("?")])
    return any(word.has("noun:range") and (not word.has("prep") or after.shape == "number") for word, after in pairs)


def _is_end_of_range(statement: Statement) -> bool:
    """The 3.13 of "3.11 - 3.13", or of "3.11 (3.13 also works)"."""
    is_also = statement.joiner == "(" and (statement.says("also", "too") or statement.has("verdict:allow"))
    return (statement.joiner == "-" or is_also) and any(token.shape == "number" for token in statement.main[:1])


def capped(statement: Statement) -> Iterator[Check]:
    """ "Do not upgrade React past 18"; "never bump ESLint to 9"."""
    if says(statement.main, "raising"):
        for subject, version, between in _pairs(
            [*label_of(statement), *statement.main, *statement.part("except")], True
        ):
            is_past = says(between, "past") or bool(statement.part("except"))
            if is_past or any_has(between, "prep:to") or not between:
                yield PinnedValue(subject=subject, value=version, bound="at_most" if is_past else "below")


def _pairs(tokens: Sequence[Token], is_pinning: bool) -> Iterator[tuple[str, str, Sequence[Token]]]:
    """Each version with what it is the version of, and the words between the two."""
    subject, partner, start = "", "", 0
    for at, token in enumerate(tokens):
        version = _VERSION.fullmatch(token.text)
        if (tagged := _TAGGED.fullmatch(token.text)) and token.shape and not port_of(token):
            is_line_of_a_file = shape_of(tagged[1].rpartition("/")[2]) == "path"
            if (" " not in token.text and not is_line_of_a_file) or tagged[1] in (*_SPOKEN_OF, *_VERSIONED):
                yield _VERSIONED.get(tagged[1], tagged[1]), tagged[2], ()
        elif joined := re.fullmatch(r"(c\+\+|python|nodejs|java|ruby|php)(\d\d|\d+\.\d+)(?:\.x)?", token.text.lower()):
            yield {"c++": "cpp", "nodejs": "node"}.get(joined[1], joined[1]), joined[2], ()
        elif (
            version
            and not port_of(token)
            and not _is_amount(tokens[at + 1 : at + 2])
            and not _is_listed(tokens[at + 1 :])
        ):
            between = tokens[start + 1 : at]
            if subject and all(map(_only_links, between)):
                yield from ((name, version[1], between) for name in (partner, subject) if name)
            elif any_has(tokens[at + 1 : at + 2], "prep:of") and (later := known_subject(tokens[at + 2 : at + 3])):
                yield later, version[1], ()
            subject = ""
        elif name := known_subject([token]) or (_guessed(token, tokens[at + 1 : at + 2]) if is_pinning else ""):
            is_second_word = subject and start == at - 1 and not known_subject([token])
            partner = subject if start == at - 2 and tokens[at - 1].has("joiner:and") else ""
            subject, start = (subject, start) if is_second_word else (name, at)


def _only_links(token: Token) -> bool:
    is_grammar = token.has("mark", "cue", "prep", "noun:copula", "noun:version", "verb:use", "verb:run", "verb:target")
    is_grammar = is_grammar or token.shape == "path" or token.text == "both"
    return is_grammar or is_term(token, "linking", "held", "ceiling", "past", "raising") or token.has("verb:place")


def known_subject(tokens: Sequence[Token]) -> str:
    for token in tokens:
        name = token.text.lower() if token.text != "go" or token.quoted else ""
        if found := next(iter(token.meanings("subject")), _VERSIONED.get(name, name if name in _SPOKEN_OF else "")):
            return found
    return ""


def _guessed(token: Token, after: Sequence[Token]) -> str:
    """A name that the vocabulary lacks."""
    is_proper = token.is_unknown and token.text[0].isupper() and not any(other.is_unknown for other in after)
    is_named = token.shape in ("name", "command") or token.has("service")
    if (
        (is_named or is_proper)
        and " " not in token.text
        and not is_term(token, "held", "linking", "raising", "counted")
    ):
        return token.text if token.shape else token.text.lower().removesuffix(".js")
    return ""


def _is_listed(after: Sequence[Token]) -> bool:
    return len(after) > 1 and after[0].text in (",", "or", "and", "/", "to") and bool(_VERSION.fullmatch(after[1].text))


def _is_amount(after: Sequence[Token]) -> bool:
    return any(
        t.text in ("%", "+", "-", "–", "lines", "px", "ms", "MB", "GB", "KB")
        or t.has("noun:length")
        or (t.is_unknown and t.text.islower() and t.text[-1] == "s")
        for t in after
    )
