"""Whether a clause forbids, requires, allows, calls for a person, or only describes."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from tractatus_core.rules.compiler.clauses import Clause, is_order
from tractatus_core.rules.compiler.tokens import Token, any_has

# "order" is a bare imperative, which a heading such as "Never" can turn around.
Mood = Literal["forbid", "ask", "require", "order", "allow", "none"]

_MODALS = ("must", "should", "shall", "may", "under", "on no", "at no", "not allowed", "not permitted", "forbidden")
_SUBJECT_TAGS = ("noun:agent", "mark", "joiner", "label", "cue")


def mood_of(clause: Clause) -> Mood:
    main = clause.main
    for at, token in enumerate(main):
        if token.has("cue:allow") and not any_has(main, "cue:only") and not _is_negated(main[:at]):
            return "allow" if not any_has(main[at:], "cue:forbid", "verdict:forbid") else "forbid"
        if (
            token.text == "zero"
            and any_has(main[:at], "noun:agent", "noun:dependency")
            and any_has(main[at:], "noun:dependency")
        ):
            return "forbid"
        if token.has("cue:forbid") and not token.has("construct"):
            return _negative(main[:at], token, main[at + 1 :])
        if token.has("cue:ask", "verdict:ask") or (
            token.text.lower() == "confirm" and clause.parts.get("before") and len(main) < 3
        ):
            return "ask"
        if token.has("verdict:forbid", "verdict:untouchable") and _is_predicate(main, at):
            return "forbid"
    if any(t.text.lower() == "leave" for t in main[:1]) and any(t.prep == "to" and t.has("noun:person") for t in main):
        return "forbid"
    if any_has(main, "verb:place", "verb:write") and any(t.has("prep:out") or t.text in ("off", "out") for t in main):
        return "forbid"
    if (
        [token.text.lower() for token in main[:1]] == ["only"]
        and any_has(main[1:2], "noun:person")
        and any_has(main, "verb", "act")
    ):
        return "forbid"  # "only maintainers edit X"
    if any_has(main, "verdict:allow") and any(t.text.lower().startswith("exempt") for t in main):
        return "allow"
    if any_has(main, "cue:require", "verdict:require", "cue:only"):
        return "require"
    if any_has(main, "verdict:allow") and not any(token.text == "scope" for token in main):
        return "allow"
    return "order" if is_order(main) or any_has(main, "cue:prefer") else "none"


def mood_of_label(clause: Clause) -> Mood:
    """A heading, or the words before a colon, may set a mood with a single word."""
    words = [token for token in clause.main if not token.is_mark]
    bans = [token for token in words if token.has("label:forbid", "label:untouchable", "cue:forbid", "verdict:forbid")]
    bans = [
        token
        for token in bans
        if token.text.lower() not in ("reject", "skip", "stop", "no", "not", "none")
        or any_has(words, "noun:agent")
        or len(words) == 1
    ]
    if bans and any_has(words, "label:require", "verdict:allow", "cue:require") and any_has(words, "joiner"):
        return "none"  # "Do and don't"
    if len(words) == 1 and words[0].has("label:allow"):
        return "allow"
    if any_has(words, "cue:ask", "verdict:ask"):
        return "ask"
    is_we = any(a.has("noun:agent") and b.has("cue:forbid") for a, b in pairwise(words))
    if (
        bans
        and (is_we or (len(words) <= 6 and not any(token.shape for token in words)))
        and not any_has(words, "verb:think")
    ):
        return "forbid"
    if len(words) == 2 and words[0].text.lower() == "no" and words[1].is_unknown:
        return "none"  # "in this order, no skipping:"
    return "require" if len(words) == 1 and words[0].has("label:require") else mood_of(clause)


def _is_negated(before: Sequence[Token]) -> bool:
    return any_has(before, "cue:forbid")


def _is_predicate(main: Sequence[Token], at: int) -> bool:
    """Not an adjective, as in "the deprecated client" or "a read-only user"."""
    after = [token for token in main[at + 1 :] if not token.is_mark]
    if main[at].text.lower() in ("alone", "as is", "as-is") and not any(
        t.text.lower() in ("leave", "left", "keep") for t in main
    ):
        return False
    is_said = not after or any_has(after[:1], "prep", "joiner", "mark", "verdict") or any_has(main[:at], "noun:copula")
    return is_said or main[at].text.lower().startswith(("hands", "is ", "are "))


def _negative(before: Sequence[Token], cue: Token, after: Sequence[Token]) -> Mood:
    word = cue.text.lower()
    verb = next((token for token in after if not (token.is_mark or token.has("mark", "noun:copula"))), Token("?"))
    if (
        verb.has("verb:think")
        and not verb.has("act", "construct", "cue")
        and not any(t.shape and t.prep == "with" for t in after)
    ):
        return "none"
    if word in ("none", "nothing") and (not [t for t in after if not t.is_mark] or any_has(before, "noun:copula")):
        return "none"
    if word in ("nobody", "no one") and any(
        token.text.lower() in ("has", "have", "knows", "remembers") for token in after[:1]
    ):
        return "none"
    if verb.has("cue:ask") or (word in ("no", "not") and verb.has("noun:consent")):
        return "allow"
    if verb.text.lower() in ("skip", "omit", "forget") and verb.has("cue"):
        return "require"
    subject = [token for token in before if not (token.is_mark or token.prep or token.has(*_SUBJECT_TAGS))]
    if word in ("skip", "stop", "omit", "reject", "quit"):
        is_habit = (
            (word == "reject" and any_has(before, "noun:agent"))
            or verb.has("form:ing", "trait")
            or (word == "skip" and verb.shape == "command")
        )
        return "forbid" if is_habit and not subject else "order" if not subject else "none"
    if not subject or word.startswith(_MODALS) or any_has(before, "cue:require") or is_order(before):
        return (
            "none"
            if word in ("can not", "will not") and not subject and any(t.text == "I" for t in before)
            else "forbid"
        )
    is_passive = verb.has("form:ed", "form:base") and any_has([*before, *after[:1]], "noun:copula")
    is_policy_of_subject = any(t.has("joiner:and") for t in before[-1:]) or any(
        t.text.lower() == "means" for t in before[-1:]
    )
    is_of_code = (
        is_policy_of_subject
        or any(t.text.lower() == "they" for t in before)
        or any(
            t.has("files", "noun:production", "noun:message", "noun:secret") or t.shape == "path" or t.prep == "in"
            for t in before
        )
    )
    is_policy = word in ("never", "do not", "does not", "can not", "no") and is_of_code
    is_policy = is_policy and (
        word == "no" or verb.shape == "code" or verb.has("verb:use", "verb:import", "verb:include", "verb:place")
    )
    return "forbid" if (is_passive and word != "not") or is_policy or verb.has("prep:to") else "none"
