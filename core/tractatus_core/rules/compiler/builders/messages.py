"""Commit messages, and the titles and descriptions of pull requests."""

import re
from collections.abc import Iterator

from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.message import TRAITS, Message, Part
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, meanings
from tractatus_resources import load

_TYPES = load("vocabulary/naming")["commit_types"]
_TOPICS = ("noun:message", "noun:subject", "noun:pr", "noun:pr_title", "noun:pr_body", "act:commit", "act:pull_request")
_OF_THE_SUBJECT = ("conventional", "scoped", "full_stop", "capital", "past_tense", "ticket")
_TRAILER = re.compile(r"[A-Z][\w-]*-\w+:?(?: .*)?|[A-Z]\w+:(?: .*)?")


def checks(statement: Statement) -> Iterator[Check]:
    if (
        (statement.mood == "allow" and not statement.has("noun:type"))
        or statement.part("unless", "except")
        or any(t.is_unknown for t in statement.part("if"))
    ):
        return
    for part in _parts(statement) if not statement.is_lead_in or statement.has("trait") else ():
        yield from _banned(statement, part) if statement.bans else _required(statement, part)


def _parts(statement: Statement) -> list[Part]:
    """What it speaks of: by its own words, or else by those nearest to it."""
    own = [*statement.main, *statement.part("if")]
    nearby = [*(other.main for other in statement.beside), *(frame.tokens for frame in reversed(statement.frames))]
    is_implied = any(TRAITS[name].get("implied") for name in meanings(own, "trait")) or any(
        _is_known_trailer(token) for token in own
    )
    tokens = next((tokens for tokens in (own, *nearby) if any_has(tokens, *_TOPICS)), [])
    if (
        tokens is own
        and not is_implied
        and all(t.has("act:commit") and not t.has("noun:message") for t in own if t.has(*_TOPICS))
    ):
        is_how = (
            statement.has("prep:with") or any_has(statement.part("if"), "act:commit") or statement.has("noun:copula")
        )
        tokens = tokens if is_how else []  # "never commit X" is about files
    is_of_commits = any_has(tokens, "noun:message", "act:commit") or (
        any_has(tokens, "noun:subject")
        and any_has(
            [t for ts in (own, *nearby) for t in ts], "noun:message", "act:commit", "noun:git", "trait:conventional"
        )
    )
    parts: list[Part] = ["commit"] if is_of_commits or (is_implied and not tokens) else []
    if any_has(tokens, "noun:pr_title") or (
        any_has(tokens, "noun:pr") and any(t.text.lower().startswith("title") for t in own)
    ):
        parts.append("pr_title")
    elif any_has(tokens, "noun:pr_body") or (any_has(tokens, "noun:pr", "act:pull_request") and statement.bans):
        parts.append("pr_body")
    return (
        ["commit", *parts]
        if is_implied
        and tokens is not own
        and "commit" not in parts
        and statement.bans
        and not statement.has("trait:conventional")
        else parts
    )


def _is_known_trailer(token: Token) -> bool:
    return bool(re.match(r"(?i)(?:🤖 )?(?:[\w-]+-by\b|generated with)", token.text))


def _banned(statement: Statement, part: Part) -> Iterator[Check]:
    if statement.has("verb:delete", "verb:edit", "act:amend"):
        return
    yield from _length(statement, part)
    is_of_ai = any(
        re.search(r"(?i)claude|\bai\b|yourself|\bagent", t.text) for s in (statement, *statement.beside) for t in s.main
    )
    for name in meanings(statement.main, "trait"):
        name = "attribution" if name == "co_author" and is_of_ai else name
        if (name == "co_author" and statement.has("trait:attribution")) or (
            part == "pr_body" and name in (*_OF_THE_SUBJECT, "body")
        ):
            continue
        if not (
            name in ("body", "ticket", "scoped")
            and (
                statement.unknown()
                or statement.has("noun:limit")
                or any(t.prep and t.has(f"trait:{name}") for t in statement.main)
            )
        ):
            yield Message(of=part, trait=name, forbidden=True)
    for token in statement.main:
        is_in_message = any(t.prep and t.has(*_TOPICS) for t in statement.main) or statement.has(
            "noun:trailer", "noun:type", "verb:begin", "verb:include"
        )
        is_wording = (
            token.shape == "text"
            or (token.text.isupper() and statement.has("noun:message"))
            or _is_known_trailer(token)
            or (is_in_message and token.shape not in ("path", "option") and not statement.things("path"))
            or re.fullmatch(r"\[.*\]|\w+:", token.text)
        )
        if token.quoted and is_wording and re.search(r"\w\w", token.text):
            yield Message(
                of=part, text=re.sub(r"^🤖 | *<[^<>]*@.*|(?<=with) \[?Claude.*", "", token.text), forbidden=True
            )
    for name in meanings(statement.part("without"), "trait"):
        yield Message(of=part, trait=name)


def _required(statement: Statement, part: Part) -> Iterator[Check]:
    if statement.mood == "none" and (
        statement.has("noun:history")
        or (
            any(o.bans and o.has("noun:subject", "noun:type", "verb:begin") for o in statement.beside)
            and statement.has("trait")
            and statement.unknown()
        )
    ):
        return
    yield from _length(statement, part)
    everything = [token for other in (statement, *statement.beside) for token in other.main]
    if part != "pr_body":
        yield from _form(statement, part, everything)
    for name in meanings(statement.main, "lack") if part != "pr_body" else ():
        if not (name == "capital" and statement.has("trait:scoped", "noun:type")):
            yield Message(of=part, trait=name, forbidden=True)
    quoted = [
        token.text
        for token in statement.main
        if token.quoted and _TRAILER.fullmatch(token.text) and not re.fullmatch(r"[A-Z]+-(?:\d+|[XN]+)", token.text)
    ]
    is_told = (
        statement.demands or any_has(statement.main[:1], "trait:signoff") or statement.has("verb:include", "verb:name")
    )
    for text in (
        quoted
        if is_told and (statement.has("noun:trailer", "verb:include", "verb:name", "verb:write")) and part != "pr_title"
        else ()
    ):
        if "-" in text.split()[0] or statement.has("noun:trailer"):
            yield Message(of=part, text=text.partition(":")[0] + ":")
    for name in meanings(statement.main, "trait") if not quoted else ():
        is_firm = (
            (statement.mood == "require" and not statement.has("cue:only"))
            or (name == "ticket" and statement.has("verb:begin", "verb:include"))
            or (is_told and name in ("signoff", "capital", "co_author", "ticket"))
        )
        if (
            is_firm
            and part != "pr_body"
            and name in ("signoff", "co_author", "scoped", "capital", "ticket")
            and not statement.part("if")
            and not any_has(everything, "verdict:allow")
        ):
            yield Message(of=part, trait=name)


def _form(statement: Statement, part: Part, everything: list[Token]) -> Iterator[Check]:
    types = [name for token in statement.main if (name := token.text.lower().rstrip(":")) in _TYPES]
    is_closed = statement.has("cue:only", "verdict:allow") or any(
        t.text.lower() in ("allowed", "valid", "one") for t in everything
    )
    is_listing = len(types) >= 3 and not any(
        t.text.lower().startswith("etc") or (t.prep == "example" and not is_closed) for t in statement.main
    )
    forms = [
        t.text
        for t in statement.main
        if t.quoted
        and t.shape not in ("command", "path", "option")
        and t.prep != "example"
        and _is_template(t.text, statement)
    ]
    is_conventional = statement.has("trait:conventional") or any(
        re.match(r"[<{\[]?type\W*(?:scope|optional|:)", form) for form in forms
    )
    if is_listing and (is_closed or any_has([*everything, *statement.surroundings], "noun:type")):
        yield Message(of=part, types=tuple(dict.fromkeys(types)))
    elif is_conventional or is_listing:
        yield Message(of=part, trait="conventional")
    elif (
        forms
        and not any_has(everything, "trait:conventional")
        and not statement.has("noun:trailer")
        and not statement.siblings[1:]
    ):
        yield Message(of=part, formats=tuple(forms))


def _is_template(text: str, statement: Statement) -> bool:
    has_slots = re.search(r"<[\w -]+>|\{\w+\}|\b(?:type|scope|area|component|package|pkg|module|subsystem)\b.*:", text)
    is_prefix = statement.has("verb:begin", "noun:type") and re.search(r"[:\]]\s*$|-\d+|[A-Z]+-[XN]+", text)
    return bool(has_slots or is_prefix) and not re.match(r"(?i)[\w-]+-by:|fixes|closes|refs", text)


def _length(statement: Statement, part: Part) -> Iterator[Check]:
    numbers = [
        int(found[1]) for token in statement.main if (found := re.fullmatch(r"(\d{2,3})(?:-char\w*)?", token.text))
    ]
    is_of_body = statement.has("trait:body") or any(
        token.text.lower().startswith("wrap") or "body" in token.text for token in statement.main
    )
    is_limit = statement.has("noun:length", "noun:limit") and not statement.says("column", "columns")
    if is_limit and len(numbers) == 1 and 30 <= numbers[0] <= 150 and part != "pr_body" and not is_of_body:
        yield Message(of=part, longest_subject=numbers[0])
