"""Commit messages, and the titles and descriptions of pull requests."""

import re
from collections.abc import Iterator, Sequence

from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.message import TRAITS, Message, Part
from tractatus_core.rules.compiler.builders.message_forms import form, length, scopes
from tractatus_core.rules.compiler.builders.terms import says, strange
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, meanings

_TOPICS = ("noun:message", "noun:subject", "noun:pr", "noun:pr_title", "noun:pr_body", "act:commit", "act:pull_request")
_TRAILER = re.compile(r"[A-Z]\w*(?:-\w+)+:?(?: .*)?|[A-Z]\w+:(?: .*)?|(?:Fixes|Closes|Resolves|Refs) .*")
_KNOWN_TRAILER = re.compile(r"(?i)(?:🤖 )?(?:[\w-]+-by\b|generated with)")
_TICKET = re.compile(r"\[?[A-Z]+-(?:\d+|[XN]+)\b.*")
_AI = re.compile(r"(?i)claude|\bai\b|yourself|\bagent")


def checks(statement: Statement) -> Iterator[Check]:
    is_leave = statement.mood == "allow" and not statement.has("noun:type", "trait:scoped")
    condition = [] if any_has(statement.part("if")[:1], "noun:type") else statement.part("if")  # "where type is ..."
    if is_leave or statement.part("unless", "except") or any(token.is_unknown for token in condition):
        return
    for part in _parts(statement) if not statement.is_lead_in or statement.has("trait") else ():
        yield from _banned(statement, part) if _is_ban(statement) else _required(statement, part)


def _is_ban(statement: Statement) -> bool:
    """Also "drop the footer"."""
    return statement.bans or (statement.demands and says(statement.main[:2], "dropping"))


def _parts(statement: Statement) -> list[Part]:
    """What it speaks of: by its own words, or else by those nearest to it."""
    own = [*statement.main, *statement.part("if")]
    nearby = [*(other.main for other in statement.beside), *(frame.tokens for frame in reversed(statement.frames))]
    is_implied = any(TRAITS[name].get("implied") for name in meanings(own, "trait"))
    is_implied = is_implied or any(_KNOWN_TRAILER.match(token.text) for token in own)
    tokens = next((tokens for tokens in (own, *nearby) if any_has(tokens, *_TOPICS)), [])
    if tokens is own and not is_implied and _is_of_committing_files(statement, own):
        return []
    is_subject = any_has(tokens, "noun:subject") and not any_has(tokens, "noun:pr", "noun:pr_title")
    is_of_git = any(
        any_has(words, "noun:message", "act:commit", "noun:git", "trait:conventional") for words in (own, *nearby)
    )
    is_of_git = is_of_git or any(token.text.startswith("subject line") for token in own)
    is_of_commits = any_has(tokens, "noun:message", "act:commit") or (is_subject and is_of_git)
    is_everywhere = tokens is not own and statement.bans and not statement.has("trait:conventional")
    parts: list[Part] = ["commit"] if is_of_commits or (is_implied and (not tokens or is_everywhere)) else []
    is_titled = any(token.text.lower().startswith("title") for token in own)
    if any_has(tokens, "noun:pr_title") or (any_has(tokens, "noun:pr") and is_titled):
        parts.append("pr_title")
    is_of_prs = any_has(tokens, "noun:pr", "act:pull_request") and (statement.bans or tokens is own)
    if any_has(tokens, "noun:pr_body") or (is_of_prs and "pr_title" not in parts):
        parts.append("pr_body")
    return parts


def _is_of_committing_files(statement: Statement, own: Sequence[Token]) -> bool:
    """As in "never commit X"."""
    is_only_the_act = all(t.has("act:commit") and not t.has("noun:message") for t in own if t.has(*_TOPICS))
    is_how = statement.has("prep:with", "noun:copula", "trait:scoped") or any_has(statement.part("if"), "act:commit")
    return is_only_the_act and not is_how


def _banned(statement: Statement, part: Part) -> Iterator[Check]:
    if statement.bans and statement.has("verb:delete", "verb:edit", "act:amend"):
        return
    yield from length(statement, part)
    is_of_ai = any(_AI.search(token.text) for other in (statement, *statement.beside) for token in other.main)
    traits = ["attribution" if name == "co_author" and is_of_ai else name for name in meanings(statement.main, "trait")]
    if says(statement.main, "ai") and (
        statement.says("as") or any(re.match(r"(?i)mention|referenc", t.text) for t in statement.main)
    ):
        traits.append("ai_mention")
    if any(token.quoted and re.match(r"(?:Add|Fix|Updat)(?:ed|ing)\b", token.text) for token in statement.main):
        traits.append("past_tense")
    for name in dict.fromkeys(traits):
        is_governed = any(token.prep and token.has(f"trait:{name}") for token in statement.main)
        is_narrowed = is_governed or statement.is_contrast or strange(statement.main) or statement.has("noun:limit")
        if _applies(name, part) and not (TRAITS[name].get("everyday") and is_narrowed):
            yield Message(of=part, trait=name, forbidden=True)
    for token in statement.main:
        if token.quoted and _is_wording(token, statement) and re.search(r"\w\w", token.text):
            text = re.sub(r"^🤖 | *<[^<>]*@.*|(?<=with) \[?Claude.*", "", token.text)
            yield Message(of=part, text=text, forbidden=True)
    yield from (Message(of=part, trait=name) for name in meanings(statement.part("without"), "trait"))


def _applies(trait: str, part: Part) -> bool:
    return part in TRAITS[trait].get("parts", (part,))


def _is_wording(token: Token, statement: Statement) -> bool:
    is_in_message = any(other.prep and other.has(*_TOPICS) for other in statement.main)
    is_in_message = is_in_message or statement.has("noun:trailer", "noun:type", "verb:begin", "verb:include")
    is_own_topic = statement.has(*_TOPICS, "noun:trailer") or len(statement.unknown()) < 2
    is_evident = token.shape == "text" or token.text == "WIP" or re.fullmatch(r"\[.*\]|\w+:", token.text)
    is_other = token.shape in ("path", "option") or statement.things("path")
    return bool(_KNOWN_TRAILER.match(token.text) or (is_own_topic and (is_evident or (is_in_message and not is_other))))


def _required(statement: Statement, part: Part) -> Iterator[Check]:
    is_disowned = any(o.bans and o.has("noun:subject", "noun:type", "verb:begin") for o in statement.beside)
    is_disowned = is_disowned and statement.has("trait") and bool(statement.unknown())
    is_anothers = statement.has("cue:only") and statement.has("noun:person")
    if is_anothers or (statement.mood == "none" and (statement.has("noun:history") or is_disowned)):
        return
    if part != "pr_body":
        yield from length(statement, part)
        yield from list(scopes(statement, part)) or form(statement, part)
        for name in meanings(statement.main, "lack"):
            if not (name == "capital" and statement.has("trait:scoped", "noun:type")):
                yield Message(of=part, trait=name, forbidden=True)
    if _is_demand(statement) and not statement.is_sample and not statement.part("rejected"):
        yield from list(_required_text(statement, part)) or _required_traits(statement, part)


def _is_demand(statement: Statement) -> bool:
    """A convention is often put as a fact: "each subject starts with the ticket"."""
    is_put_as_fact = statement.has("verb:include", "verb:name", "verb:begin") or says(
        statement.main, "ending", "citing"
    )
    is_put_as_fact = is_put_as_fact or (statement.has("trait:signoff") and any_has(statement.main[:2], "noun:message"))
    is_optional = any(other.has("verdict:allow") for other in (statement, *statement.beside))
    is_for_some = statement.has("cue:only") or any(
        not t.has("act:commit", "act:pull_request") and t.has("verb", "noun:copula") for t in statement.part("if")
    )
    is_told = statement.demands or is_put_as_fact or any_has(statement.main[:1], "trait")
    return is_told and not (is_optional or is_for_some)


def _required_text(statement: Statement, part: Part) -> Iterator[Check]:
    is_put_in = statement.has("noun:trailer", "verb:include", "verb:name", "verb:write") or says(
        statement.main, "ending", "citing"
    )
    for token in statement.main if is_put_in and part != "pr_title" else ():
        is_heading = token.text.startswith("#") or says(statement.main, "section")
        if not token.quoted or _TICKET.fullmatch(token.text):
            continue
        if part == "pr_body" and is_heading:
            yield Message(of=part, text=token.text.lstrip("# "))
        elif _TRAILER.fullmatch(token.text) and re.search(r" (?:#|<?[A-Z]+-)", token.text) and ":" not in token.text:
            yield Message(of=part, trait="ticket")
        elif _TRAILER.fullmatch(token.text) and not (
            statement.has("verb:begin") or (token.prep == "example" and not statement.has("noun:trailer"))
        ):
            yield Message(of=part, text=token.text.partition(":")[0] + ":")


def _required_traits(statement: Statement, part: Part) -> Iterator[Check]:
    for name in meanings(statement.main, "trait"):
        is_firm = statement.mood == "require" or says(statement.main, "every")
        is_firm = is_firm or not TRAITS[name].get("everyday") or name == "ticket"
        is_firm = is_firm and (statement.has(*_TOPICS) or statement.joiner != "(")
        is_of_the_whole = name != "body" or (
            statement.has("verb:include")
            or (
                any(t.text in ("needs", "need", "requires") for t in statement.main)
                and not any_has(statement.main[:2], "trait:body")
            )
        )
        is_firm = is_firm and not (
            statement.says("prefix") and any_has(statement.under(""), f"trait:{name}") and statement.under("with")
        )
        if TRAITS[name].get("wanted") and _applies(name, part) and is_firm and is_of_the_whole:
            is_first = name == "ticket" and statement.has("verb:begin") and part != "pr_body"
            yield Message(of=part, trait="ticket_first" if is_first else name)
