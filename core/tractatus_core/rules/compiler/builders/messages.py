"""Commit messages, and the titles and descriptions of pull requests."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.message import TRAITS, Message, Part
from tractatus_core.rules.compiler.builders.firmness import label_of
from tractatus_core.rules.compiler.builders.message_forms import TYPES, form, length, listed_types, scopes
from tractatus_core.rules.compiler.builders.terms import is_term, says, strange
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, any_says, meanings

_TOPICS = ("noun:message", "noun:subject", "noun:pr", "noun:pr_title", "noun:pr_body", "act:commit", "act:pull_request")
_TRAILER = re.compile(r"[A-Z]\w*(?:-\w+)+:?(?: .*)?|[A-Z]\w+:(?: .*)?|(?:Fixes|Closes|Resolves|Refs) .*")
_KNOWN_TRAILER = re.compile(r"(?i)(?:🤖 )?(?:[\w-]+-by\b|generated with)")
_TICKET = re.compile(r"\[?[A-Z]+-(?:\d+|[XN]+)\b.*")
_TICKET_FORM = re.compile(r"(?!PROJ|JIRA|TICKET|ABC)[A-Z]{2,}-<\w+>")
_PAST = re.compile(r"(?:[Aa]dd|Fix|[Uu]pdat)(?:ed|ing)\b")
_SCOPED = re.compile(r"<?type>?\(<?scope>?\)!?: ")
_AI = re.compile(r"(?i)claude|\bai\b|yourself|\bagent")


def checks(statement: Statement) -> Iterator[Check]:
    if not (any(map(_may_be_of_a_message, statement.main)) or statement.part("without")):
        return
    yield from listed_types(statement)
    is_leave = statement.mood == "allow" and not statement.has("noun:type", "trait:scoped")
    if is_leave or _is_for_some(statement) or (statement.things("address") and statement.mood == "none"):
        return
    for part in _parts(statement) if not statement.is_lead_in or statement.has("trait") else ():
        yield from _banned(statement, part) if _is_ban(statement) else _required(statement, part)


def _may_be_of_a_message(token: Token) -> bool:
    is_word = token.text.lower().partition("|")[0].rstrip(":") in TYPES or is_term(token, "ai")
    return token.quoted or is_word or token.has("trait", "lack") or any(map(str.isdigit, token.text))


def _is_for_some(statement: Statement) -> bool:
    """It holds only for some messages: "for changes to tests, ...", "... if there is no ticket"."""
    condition = [] if any_has(statement.part("if")[:1], "noun:type") else statement.part("if")  # "where type is ..."
    is_conditional = strange(condition, "writing") or any_has(condition, "cue:forbid", "cue:only", "files")
    front = statement.under("for") if any_has(statement.main[:1], "prep:for") else []
    is_of_a_sort = any(token.is_unknown or token.has("noun:change", "files") for token in front)
    return bool(is_conditional or is_of_a_sort or statement.part("unless", "except"))


def _is_ban(statement: Statement) -> bool:
    """Also "drop the footer", and "descriptions never get a footer"."""
    is_custom = statement.mood == "none" and any_has(statement.main[:1], *_TOPICS)
    is_custom = is_custom and any_says(statement.main[1:3], "never", "no", "do not")
    return statement.bans or is_custom or (statement.demands and says(statement.main[:2], "dropping"))


def _parts(statement: Statement) -> list[Part]:
    """What it speaks of: by its own words, or else by those nearest to it."""
    own = [*statement.main, *statement.part("if")]
    others = [o.main for o in statement.beside if not (o.bans and _is_of_committing_files(o, o.main))]
    nearby = [label_of(statement), *others, *_titles(statement)]
    is_implied = any(TRAITS[name].get("implied") for name in meanings(own, "trait"))
    is_implied = is_implied and not (statement.says("attribution") and strange(own, "ai"))
    is_implied = is_implied or any(_KNOWN_TRAILER.match(token.text) or _SCOPED.match(token.text) for token in own)
    is_implied = is_implied and not any_has(own, "files:code", "noun:comment")
    tokens = next((tokens for tokens in (own, *nearby) if any_has(tokens, *_TOPICS)), [])
    if tokens is own and not is_implied and _is_of_committing_files(statement, own):
        return []
    is_subject = any_has(tokens, "noun:subject") and not any_has(tokens, "noun:pr", "noun:pr_title")
    if is_subject and _is_under_pull_requests(statement, [own, *nearby]):
        return ["pr_title"]
    is_of_git = any(
        any_has(words, "noun:message", "act:commit", "noun:git", "trait:conventional") for words in (own, *nearby)
    )
    is_of_git = is_of_git or any(token.text.startswith("subject line") for token in own)
    is_of_git = is_of_git or (is_subject and any(": " in token.text for token in own if token.quoted))
    is_of_the_act = any_has(tokens, "act:commit") and not any_has(tokens, "noun:pr_title")
    is_of_commits = any_has(tokens, "noun:message") or is_of_the_act or (is_subject and is_of_git)
    is_everywhere = tokens is not own and statement.bans and not statement.has("trait:conventional")
    parts: list[Part] = ["commit"] if is_of_commits or (is_implied and (not tokens or is_everywhere)) else []
    is_titled = any(token.text.lower().startswith(("title", "name", "prefix")) for token in (*own, *tokens))
    if any_has(tokens, "noun:pr_title") or (any_has(tokens, "noun:pr") and is_titled):
        parts.append("pr_title")
    is_of_prs = any_has(tokens, "noun:pr", "act:pull_request") and (statement.bans or tokens is own)
    is_described = "pr_title" in parts and any_says(tokens, "description", "descriptions", "bodies")
    if any_has(tokens, "noun:pr_body") or is_described or (is_of_prs and "pr_title" not in parts):
        parts.append("pr_body")
    return parts


def _titles(statement: Statement) -> Iterator[list[Token]]:
    """From the innermost, up to one about branches. "Before committing" says when, and not what about."""
    for frame in reversed(statement.frames):
        if any(token.text.lower().startswith("branch") for token in frame.main) and not frame.has(*_TOPICS):
            return
        yield [*frame.main, *frame.part("if")]


def _is_under_pull_requests(statement: Statement, nearby: Sequence[Sequence[Token]]) -> bool:
    is_of_commits = any("commit" in token.text.lower() for words in nearby for token in words)
    return not is_of_commits and any(frame.has("noun:pr") for frame in statement.frames[-1:])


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
        statement.says("as", "out of", "word", "words", "appear")
        or any(re.match(r"(?i)mention|referenc", t.text) for t in statement.main)
    ):
        traits.append("ai_mention")
    if any(token.quoted and _PAST.match(token.text) for token in statement.main):
        traits.append("past_tense")
    in_subject = part == "commit" and any(_is_subject(token) and token.prep for token in statement.main)
    for name in dict.fromkeys(traits):
        is_governed = any(token.prep and token.has(f"trait:{name}") for token in statement.main)
        is_narrowed = is_governed or statement.is_contrast or strange(statement.main) or statement.has("noun:limit")
        if _applies(name, part) and not (TRAITS[name].get("everyday") and is_narrowed):
            yield Message(of=part, trait=name, forbidden=True, in_subject=in_subject and "parts" not in TRAITS[name])
    for token in statement.main:
        if token.quoted and token.text.rstrip(":") in TYPES and statement.has("noun:type") and part != "pr_body":
            yield Message(of=part, types=(token.text.rstrip(":"),), forbidden=True)
        elif token.quoted and _is_wording(token, statement) and re.search(r"\w\w", token.text):
            text = re.sub(r"(?<=with) \[?Claude.*", " ... Claude", re.sub(r"^🤖 | *<[^<>]*@.*", "", token.text))
            is_whole = _is_a_poor_message(token, statement)
            yield Message(of=part, text=text, forbidden=True, in_subject=in_subject and not is_whole, is_whole=is_whole)
    yield from (Message(of=part, trait=name) for name in meanings(statement.part("without"), "trait"))


def _is_a_poor_message(token: Token, statement: Statement) -> bool:
    """As in `no vague messages such as "fix"`, which does not ban the word."""
    passage = [word for other in (statement, *statement.beside[:2]) for word in other.main]
    return says(passage, "vague") and bool(re.fullmatch(r"[\w ]+", token.text))


def _is_subject(token: Token) -> bool:
    return token.has("noun:subject") or token.text.lower() in ("title", "titles")


def _applies(trait: str, part: Part) -> bool:
    return part in TRAITS[trait].get("parts", (part,))


def _is_wording(token: Token, statement: Statement) -> bool:
    is_in_message = any(other.prep and other.has(*_TOPICS) for other in statement.main)
    is_in_message = is_in_message or statement.has("noun:trailer", "noun:type", "verb:begin", "verb:include")
    is_in_message = is_in_message or (token.prep == "as" and statement.says("sign"))
    is_own_topic = statement.has(*_TOPICS, "noun:trailer") or len(statement.unknown()) < 2
    is_evident = token.shape == "text" or token.text == "WIP" or re.fullmatch(r"\[.*\]|\w+:", token.text)
    is_other = token.shape in ("path", "option") or statement.things("path")
    if token.text.lower() in ("what", "how", "why") or (statement.is_contrast and _PAST.fullmatch(token.text)):
        return False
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
        for name in _turned_down(statement):
            yield from [Message(of=part, trait=name, forbidden=True)] * _applies(name, part)
        for name in meanings(statement.main, "lack"):
            is_other_person = name == "past_tense" and any("third" in token.text for token in statement.main)
            is_of_the_subject = name == "body" and statement.says("summary", "subject", "followed by", "title")
            if not (
                is_other_person
                or is_of_the_subject
                or (name == "capital" and statement.has("trait:scoped", "noun:type"))
            ):
                yield Message(of=part, trait=name, forbidden=True)
    elif statement.has("lack:foreign") and statement.has("noun:pr_body"):
        yield Message(of=part, trait="foreign", forbidden=True)
    if _is_demand(statement) and not statement.is_sample and not statement.part("rejected"):
        yield from list(_required_text(statement, part)) or _required_traits(statement, part)


def _turned_down(statement: Statement) -> list[str]:
    """The traits in "..., with no full stop" and "... without emoji"."""
    denied = [after for word, after in pairwise(statement.main) if word.text.lower() == "no"]
    names = meanings([*denied, *statement.part("without")], "trait")
    names += ["conventional"] * any(t.quoted and t.text.rstrip(":") in TYPES for t in statement.part("without"))
    return [name for name in names if not TRAITS[name].get("everyday")]


def _is_demand(statement: Statement) -> bool:
    """A convention is often put as a fact: "each subject starts with the ticket"."""
    is_put_as_fact = statement.has("verb:include", "verb:name", "verb:begin") or says(
        statement.main, "ending", "citing"
    )
    is_put_as_fact = is_put_as_fact or (statement.has("trait:signoff") and any_has(statement.main[:2], "noun:message"))
    is_optional = any(other.has("verdict:allow") for other in (statement, *statement.beside))
    is_for_some = statement.has("cue:only") or any(
        not t.has(*_TOPICS) and t.has("verb", "act", "noun:copula") and not says([t], "writing")
        for t in statement.part("if")
    )
    is_told = statement.demands or is_put_as_fact or any_has(statement.main[:1], "trait")
    return is_told and not (is_optional or is_for_some)


def _required_text(statement: Statement, part: Part) -> Iterator[Check]:
    is_put_in = statement.has("noun:trailer", "verb:include", "verb:name", "verb:write") or says(
        statement.main, "ending", "citing"
    )
    is_put_in = (is_put_in or statement.says("sign")) and not statement.things("path")
    for token in statement.main if is_put_in and part != "pr_title" else ():
        is_heading = re.match(r"#+ ", token.text) or says(statement.main, "section")
        if not token.quoted or _TICKET.fullmatch(token.text):
            continue
        if (statement.says("sign") and token.text.startswith("@")) or (
            _TICKET_FORM.fullmatch(token.text) and not statement.has("verb:begin", "joiner:or")
        ):
            yield Message(of=part, text=token.text)
        elif part == "pr_body" and is_heading:
            yield Message(of=part, text=token.text.lstrip("# "))
        elif re.fullmatch(r"\[[a-z ]+\]", token.text) and says(statement.main, "every") and " " in token.text:
            yield Message(of=part, text=token.text)
        elif _TRAILER.fullmatch(token.text) and re.search(r" (?:#|<?[A-Z]+-)", token.text) and ":" not in token.text:
            yield from [Message(of=part, trait="ticket")] * _is_firm(statement)
        elif _TRAILER.fullmatch(token.text) and _is_a_trailer(token, statement):
            yield Message(of=part, text=token.text.partition(":")[0] + ":")


def _is_a_trailer(token: Token, statement: Statement) -> bool:
    is_prefix = statement.has("verb:begin") or token.text.partition(":")[0].lower() in TYPES
    return not is_prefix and (token.prep != "example" or statement.has("noun:trailer"))


def _is_firm(statement: Statement) -> bool:
    return statement.mood == "require" or says(statement.main, "every")


def _required_traits(statement: Statement, part: Part) -> Iterator[Check]:
    for name in (name for name in meanings(statement.main, "trait") if name not in _turned_down(statement)):
        is_firm = _is_firm(statement) or not TRAITS[name].get("everyday")
        is_firm = is_firm or (name == "ticket" and not statement.has("joiner:or"))
        is_firm = is_firm and (statement.has(*_TOPICS) or statement.joiner != "(")
        is_of_the_whole = name != "body" or (
            statement.has("verb:include")
            or statement.says("multi-line", "multiline")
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
