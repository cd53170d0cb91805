"""Whether a clause forbids, requires, allows, calls for a person, or only describes."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from tractatus_core.rules.compiler.breaks import is_order
from tractatus_core.rules.compiler.clauses import Clause
from tractatus_core.rules.compiler.tokens import Token, any_has, any_says, things_among

# "order" is a bare imperative, which a heading such as "Never" can turn around.
Mood = Literal["forbid", "ask", "require", "order", "allow", "none"]

_MODALS = ("must", "should", "shall", "may", "under", "on no", "at no", "not allowed", "not permitted", "forbidden")
_PLAIN_NEGATIONS = ("never", "do not", "does not", "can not", "no", "not", "will not")
_ALSO_VERBS = ("skip", "stop", "omit", "reject", "quit")  # these forbid only a habit
_NOT_A_SUBJECT = ("noun:agent", "mark", "joiner", "label", "cue")
_OF_THE_PROJECT = (
    "files",
    "noun:production",
    "noun:message",
    "noun:secret",
    "noun:file",
    "noun:new",
    "noun:pr",
    "noun:pr_body",
    "noun:pr_title",
    "role",
)
_OF_PRACTICE = ("verb:use", "verb:import", "verb:include", "verb:place", "verb:write")


def mood_of(clause: Clause) -> Mood:
    main = clause.main
    if len(main) > 1 and any_has(main[-1:], "cue") and not main[-1].text[0].isalnum():  # "`x` ❌"
        return "forbid" if main[-1].has("cue:forbid") else "require"
    for at, token in enumerate(main):
        if token.has("cue:allow") and not any_has(main, "cue:only") and not any_has(main[:at], "cue:forbid"):
            rest = [other for other in main[at + 1 :] if not any_says([other], *_ALSO_VERBS)]
            return "forbid" if any_has(rest, "cue:forbid", "verdict:forbid") else "allow"
        if token.has("cue:forbid") and not token.has("construct") and not _opens_relative_clause(main[:at]):
            return _negative(main[:at], token, main[at + 1 :])
        if token.has("cue:ask", "verdict:ask"):
            return "ask"
        if token.has("verdict:forbid", "verdict:untouchable") and _is_predicate(main, at):
            return "none" if any_says(main[:at], "used to", "was", "were") else "forbid"
    if _calls_for_leave(clause):
        return "ask"
    if _keeps_out(main) or _reserves_for_people(main):
        return "forbid"
    if any_has(main, "sign:exempt") and any_has(main, "verdict:allow"):
        return "allow"
    if any_has(main, "cue:require", "verdict:require", "cue:only"):
        return "require"
    if any_has(main, "verdict:allow") and not any_says(main, "scope"):  # "scope optional" belongs to a format
        return "allow"
    return "order" if is_order(main) or any_has(main, "cue:prefer") else "none"


def mood_of_label(clause: Clause) -> Mood:
    """A heading, or the words before a colon, may set a mood with a single word."""
    words = [token for token in clause.main if not token.is_mark]
    is_alone = len(words) == 1
    bans = [
        token
        for token in words
        if token.has("label:forbid", "label:untouchable", "cue:forbid", "verdict:forbid")
        and (is_alone or any_has(words, "noun:agent") or not any_says([token], *_ALSO_VERBS, "no", "not"))
        and not any_says([token], "none")
    ]
    is_only_a_sign = all(not token.text[0].isalpha() for token in bans) and any_has(words, "hint:rulebook")
    if bans and (is_only_a_sign or _is_of_the_rules(words[1:])):
        return "none"  # "⛔ Critical rules"
    if bans and any_has(words, "label:require", "verdict:allow", "cue:require") and any_has(words, "joiner"):
        return "none"  # "Do and don't"
    if any_has(words[:1], "cue:allow") or (is_alone and words[0].has("label:allow")):
        return "allow"
    if any_has(words, "cue:ask", "verdict:ask"):
        return "ask"
    is_said_by_us = any(first.has("noun:agent") and second.has("cue:forbid") for first, second in pairwise(words))
    if bans and (is_said_by_us or (len(words) <= 6 and not things_among(words))) and not any_has(words, "verb:think"):
        return "forbid"
    if len(words) == 2 and any_says(words[:1], "no") and words[1].is_unknown:
        return "none"  # "in this order, no skipping:"
    return "require" if is_alone and words[0].has("label:require") else mood_of(clause)


def _is_of_the_rules(words: Sequence[Token]) -> bool:
    """ "... break these"."""
    empty = ("hint:flout", "noun:pronoun", "mark", "cue", "verdict", "prep")
    return any_has(words, "hint:flout") and all(token.is_mark or token.has(*empty) for token in words)


def _opens_relative_clause(before: Sequence[Token]) -> bool:
    """What follows only says which: "use X for packages that do not ship types"."""
    is_relative = any_says(before[-1:], "that", "who", "we", "you")
    is_after_noun = any(t.is_unknown or t.has("noun:dependency", "noun:file", "files") for t in before[-2:-1])
    return (
        is_relative
        and is_after_noun
        and any(token.prep for token in before[-2:-1])
        and any_has(before, "verb", "noun:copula")
    )


def _calls_for_leave(clause: Clause) -> bool:
    """It says that someone's leave is needed, got or waited for, in whatever order."""
    main = clause.main
    is_needed = any_has(main, "cue:require", "verdict:require", "sign:obtain") or any_has(main[:1], "cue:only")
    is_needed = is_needed or any(a.has("noun:copula") and any_says([b], "needed") for a, b in pairwise(main))
    is_consulted = any_has(main, "sign:consult") and any(token.has("noun:person") and token.prep for token in main)
    is_confirmed = any_says(main[:1], "confirm") and bool(clause.parts.get("before")) and len(main) < 3
    return (any_has(main, "sign:leave") and is_needed) or is_consulted or is_confirmed


def _keeps_out(main: Sequence[Token]) -> bool:
    """ "Keep X out of Y", "leave X off"."""
    return any_says(main, "keep", "kept", "leave", "left", "stay", "stays", "remain", "remains") and (
        any_has(main, "prep:out") or any_says(main, "off", "out")
    )


def _reserves_for_people(main: Sequence[Token]) -> bool:
    """ "Leave X to me", "only maintainers do X", "X is for humans only"."""
    is_left = any_says(main[:1], "leave") and any(token.prep == "to" and token.has("noun:person") for token in main)
    is_theirs = any_says(main[:1], "only") and any_has(main[1:2], "noun:person") and any_has(main, "verb", "act")
    is_only_by = (
        any_has(main, "cue:only")
        and not any(token.is_unknown and token.prep for token in main)
        and any(t.prep in ("with", "for") and t.has("noun:person") for t in main)
    )
    is_their_job = (
        any_says(main[-1:], "job")
        and any_has(main[-3:-2], "noun:copula")
        and not any_says(main[-2:], "your", "a", "the")
    )
    return is_left or is_theirs or is_only_by or is_their_job


def _is_predicate(main: Sequence[Token], at: int) -> bool:
    """Not an adjective, as in "the deprecated client" or "a read-only user"."""
    after = [token for token in main[at + 1 :] if not token.is_mark]
    if main[at].has("sign:as_it_was"):
        return any_has(main[:at], "sign:stays") or any_says(main[:at], "leave", "left", "kept")
    if main[at].has("sign:aging") and (
        any_says(main[at - 1 : at], "a", "an", "the") or any_has(main[at - 1 : at], "form:base")
    ):
        return False
    is_last = not after or any_has(after[:1], "prep", "joiner", "mark", "verdict")
    return is_last or any_has(main[:at], "noun:copula") or main[at].text.lower().startswith(("hands", "is ", "are "))


def _negative(before: Sequence[Token], cue: Token, after: Sequence[Token]) -> Mood:
    """Most negations in a file describe. One forbids if it is aimed at the agent, or at the project's own code."""
    word = cue.text.lower()
    is_called = any_says(after[:1], "called")  # elsewhere it only introduces a name
    verb = next((t for t in after if is_called or not (t.is_mark or t.has("mark", "noun:copula"))), Token("?"))
    subject = [token for token in before if not (token.is_mark or token.prep or token.has(*_NOT_A_SUBJECT))]
    if _denies_no_act(before, word, verb, after):
        return "none"
    if _is_of_the_rules(after):
        return "none"
    if word in ("no", "nothing") and any_says(after[-1:], "needed", "required", "necessary"):
        return "allow"
    if verb.has("cue:ask", "verdict:forbid") or (word in ("no", "not") and verb.has("noun:consent")):
        return "allow"
    if any_says([verb], "skip", "omit", "forget") and verb.has("cue"):
        return "require"
    if not after and len(subject) == len(things_among(subject)) == 1 and cue.has("sign:refusal"):
        return "forbid"  # "`var` never"
    if word in _ALSO_VERBS:
        is_habit = verb.has("form:ing", "trait") or (word == "skip" and verb.shape in ("command", "option"))
        is_policy = word == "reject" and any_has(before, "noun:agent")
        return "none" if subject else "forbid" if is_habit or is_policy else "order"
    if word == "does not" and not before:  # "(does not use X)" goes on about something else
        return "none"
    if word == "no" and (
        any_says(before[-1:], "get", "gets") or (any_says(before[-1:], "takes") and any_has(after, "act"))
    ):
        return "forbid"  # "`main` takes no commits"
    is_aimed = not subject or word.startswith(_MODALS) or any_has(before, "cue:require") or is_order(before)
    is_passive = verb.has("form:ed", "form:base") and any_has([*before, *after[:1]], "noun:copula")
    is_passive = is_passive and (word != "not" or any_has([verb, *after[1:2]], "hint:by_the_reader"))
    is_passive = is_passive or (word == "never" and any_has(after[:1], "verb:hardcode"))
    return "forbid" if is_aimed or is_passive or verb.has("prep:to") or _is_policy(before, word, verb) else "none"


def _denies_no_act(before: Sequence[Token], word: str, verb: Token, after: Sequence[Token]) -> bool:
    is_by_means = any(token.prep == "with" for token in things_among(after))
    is_thought = (
        verb.has("verb:think", "sign:prohibits")
        and not verb.has("act", "construct", "cue", "sign:of_code")
        and not is_by_means
    )
    is_absence = word in ("none", "nothing") and (verb.text == "?" or any_has(before, "noun:copula"))
    is_absence = is_absence and not any_has(before[-1:], "verb:edit", "verb:touch", "verb:delete")  # "change nothing"
    is_past = word in ("nobody", "no one") and any_says(after[:1], "has", "have", "knows", "remembers")
    is_own_limit = (
        word in ("can not", "will not", "never") and any_says(before, "i") and not verb.has("verb:use", "act:merge")
    )
    is_omission = word == "not" and not before and verb.has("form:ing", "form:ed")  # "Not running X" is the mistake
    is_omission = is_omission or (word == "not" and not before and (verb.shape == "path" or verb.has("files:root")))
    is_by_itself = any_has(before[-1:], "noun:copula") and any_says(after[:1], "automatically")
    is_told = verb.has("form:base", "form:s", "form:ed") and not any_has(after[:1], "noun:copula")
    is_report = word == "nothing" and is_told and not (verb.has("verb:import") or any_says(after[:1], "here"))
    return is_thought or is_absence or is_past or is_own_limit or is_omission or is_report or is_by_itself


def _is_policy(before: Sequence[Token], word: str, verb: Token) -> bool:
    """ "Tests never import X" sets a rule, where "the parser never throws" does not."""
    if word == "no longer":
        return False
    if word not in _PLAIN_NEGATIONS:
        return any_has(before, "noun:copula") or word == "zero" or len(word.split()) > 1
    is_of_project = any(token.has(*_OF_THE_PROJECT) or token.shape == "path" or token.prep == "in" for token in before)
    is_of_project = is_of_project or (len(before) <= 2 and word in ("do not", "never") and verb.has("verb:import"))
    is_carried_over = any_says(before[-1:], "and", "means") or any_says(before, "they", "it")
    is_practice = word == "no" or verb.shape == "code" or verb.has(*_OF_PRACTICE)
    is_misplaced = bool(things_among(before)) and verb.has("verb:place")  # "`x` never goes in tests"
    return (is_practice and (is_of_project or is_carried_over)) or is_misplaced
