"""How a heading, a lead-in or an earlier clause lends its mood, verb and timing to a bare statement."""

from collections.abc import Sequence
from dataclasses import replace

from tractatus_core.rules.compiler.statements import Statement, is_referent
from tractatus_core.rules.compiler.tokens import Token, any_has, any_says, things_among

_TIMING = ("before", "after", "if", "unless", "without", "except")
_OF_HABIT = ("verb:use", "verb:place", "verb:name", "verb:begin", "verb:include", "verb:target")


def is_open(frame: Statement) -> bool:
    """It has something to say, and leaves it to what follows to say about what."""
    if any_says(frame.part("if"), "skip", "forget", "omit"):  # "CI fails if you skip these:" only gives a reason
        return False
    if any_says(frame.words[:1], "zero") or (frame.joiner in "(," and any_says(frame.words[:1], "no")):
        return False  # "Quick run (no network):" boasts
    if frame.mood == "none":
        return bool(frame.part("before", "after", "if")) or "rejected" in frame.parts or frame.has("noun:agent")
    is_a_rule_itself = len(frame.words) > 3 and len(frame.unknown("")) > 1 and not frame.sentence.endswith(":")
    if is_a_rule_itself and (frame.mood == "order" or any_has(frame.main[:1], "sign:negation")) and not frame.parts:
        return False
    objects = [token for token in frame.main if token.shape and token.prep in ("", "example")]
    is_of_files = frame.has("sign:file") and frame.things("path") and ":" not in frame.sentence
    return not (objects or is_of_files) or frame.has("sign:forward")


def lead_among(frames: Sequence[Statement]) -> Statement | None:
    """The innermost frame with a mood, carrying the timing of those around it."""
    speaking = [frame for frame in frames if is_open(frame)]
    if not speaking:
        return None
    lead = next((f for f in reversed(speaking) if f.mood != "none" or "rejected" in f.parts), speaking[-1])
    if any(
        not is_open(frame) and frame.mood != "none" and not frame.part("if") for frame in frames[frames.index(lead) :]
    ):
        return None
    parts = {name: part for frame in speaking for name, part in frame.parts.items() if name in _TIMING and part}
    is_column_of_bans = lead.mood == "none" and "rejected" in lead.parts and not lead.main  # "Instead of"
    return replace(lead, parts={**parts, **lead.parts}, mood="forbid" if is_column_of_bans else lead.mood)


def inherit(statement: Statement, lead: Statement) -> None:
    if lead.bans and lead.unknown("") and lead.has("verb:fail", "noun:green"):
        return  # "CI rejects failures:" lists what to run
    opens_with_thing = statement.mood == "none" and any(token.shape for token in statement.main[:1])
    if lead.bans and lead.has("verb:run") and opens_with_thing and statement.unknown():
        statement.main = statement.main[:1]  # under "Do not run", an entry is about what it opens with
    if "after" in lead.parts and not lead.part("after") and lead.has("cue:only"):
        statement.parts["before"], statement.mood = lead.main, "require"  # "Open a PR only after:"
        statement.leans_on.append(lead.sentence)
        return
    takes_mood = _takes_mood(statement, lead)
    if takes_mood:
        _take_words(statement, lead)
        statement.mood = lead.mood
        statement.hedged |= lead.hedged
        statement.unless_asked |= lead.unless_asked
        statement.leans_on += [*lead.leans_on, lead.sentence]
    for name in _TIMING if takes_mood or not (lead.bans or statement.bans) else ():
        if lead.part(name) and not statement.part(name):
            statement.parts[name] = lead.part(name)
            statement.leans_on.append(lead.sentence)


def carry_on(statement: Statement, found: Sequence[Statement]) -> None:
    """Of "never A or B" both are banned, and of "run A and run B before C" both are timed."""
    previous = found[-1]
    if statement.mood == "none" and statement.part("rejected") and previous.part("rejected"):
        statement.mood = previous.mood
    if statement.mood == "ask" and previous.part("before") and not statement.parts:
        statement.parts["before"] = previous.part("before")  # "Before X, explain why and get my consent."
    if statement.mood != "order" or previous.mood == "none":
        return
    statement.mood, statement.unless_asked = previous.mood, previous.unless_asked
    statement.hedged |= previous.hedged
    for name in _TIMING:
        if previous.part(name) and not statement.part(name):
            statement.parts[name] = previous.part(name)
        elif statement.part(name) and name not in ("except", "if"):
            for other in (other for other in found if other.mood == statement.mood and not other.part(name)):
                other.parts[name] = statement.part(name)
                settle_consent(other)


def settle_consent(statement: Statement) -> None:
    """Turn the ways of saying "only with my leave" into one."""
    if statement.mood == "ask" and any_has(statement.part("if"), "cue:forbid", "verb:fail"):
        statement.mood = "none"  # "If you cannot run X, tell me."
    if (
        statement.has("verdict:forbid")
        and any_says(statement.part("if")[:1], "you")
        and not statement.things("command", "code", "name", "path")
    ):
        verdicts = [token for token in statement.main if token.has("verdict")]  # "If you use X, the PR is rejected."
        statement.main = [*statement.parts.pop("if"), *verdicts]
    is_of_own_accord = statement.says("automatically", "proactively") and statement.acts and not statement.has("form:s")
    if statement.bans and (statement.says("unasked", "unprompted", "unbidden") or is_of_own_accord):
        statement.mood = "ask"
    if statement.mood == "ask" and not any(map(is_referent, statement.main)):
        statement.main = [
            token for token in statement.main if not token.has("sign:leave", "noun:copula", "verdict:require")
        ]
        statement.main = [*statement.main, *statement.parts.pop("before", []), *statement.parts.pop("if", [])]
    for name in ("unless", "without", "before", "if", "after"):
        part = statement.part(name)
        is_consent = any_has(part, "noun:consent", "cue:ask") and not any(token.shape == "command" for token in part)
        is_only_then = name in ("if", "after") and any_has([*statement.main, *part], "cue:only")
        if is_consent and (is_only_then or (statement.bans and name != "if")):
            del statement.parts[name]
            statement.mood = "forbid" if name in ("unless", "if") and statement.mood != "ask" else "ask"
            statement.unless_asked = True
    if statement.has("cue:only") and any_has(statement.under("with", "on", "in"), "noun:consent"):
        statement.mood = "ask"
    statement.unless_asked |= statement.mood == "ask"


def _takes_mood(statement: Statement, lead: Statement) -> bool:
    if statement.mood not in ("none", "order") or lead.mood == "none":
        return False
    if lead.has("label:allow"):
        return True
    if lead.bans and statement.joiner == ":" and all(token.prep == "example" for token in statement.main):
        return False  # "No mocks: that means X" is read as a ban of its own
    if lead.bans and lead.has("verb:edit") and (statement.things("number") or statement.has("service")):
        return False  # "Ports (do not change them):" fixes what it lists
    if lead.bans and statement.part("if") and statement.mood == "order":
        return False  # "If you need X, do Y" is advice
    has_own_object = any_has(lead.words[:1], "cue:forbid") and statement.joiner in "-:"
    has_own_object = has_own_object and any(
        t.is_unknown or t.has("subject", "noun:value", "noun:port") for t in lead.words
    )
    has_own_object = has_own_object or (
        lead.bans and statement.joiner == "-" and lead.has("verb") and len(lead.words) > 2
    )
    is_remark = statement.joiner == "-" and not things_among(statement.words[:1])
    if has_own_object and (statement.mood == "order" or is_remark):
        return False  # "No globals - use X"
    if lead.bans and statement.mood == "none" and _stands_alone(statement):
        return False
    if statement.mood == "order":
        is_advice = statement.part("rejected") or statement.says("instead")
        return not (lead.bans and (is_advice or any(map(is_referent, lead.main))))
    if (
        any_has(statement.main[:1], "form:ed")
        and not any_has(statement.main[:1], "noun", "files", "construct")
        and not lead.bans
    ):
        return False  # "Fix: added X" reports
    if statement.has("form:ing"):
        return lead.bans or not statement.part("rejected")
    is_clause = statement.has("form:s", "hint:shows", "hint:consequence") and (
        not lead.bans or statement.things("command", "code", "name")
    )
    return not (statement.has("noun:copula") or is_clause)


def _stands_alone(statement: Statement) -> bool:
    """It has a subject and a verb, or names a wrong way of its own."""
    if any_has(statement.words[:1], "form:ing"):
        return False
    verbs = [t for t in statement.words[1:-1] if t.has("form:base") and not (t.prep or t.has("noun", "files", "job"))]
    has_subject = bool(verbs) and not any_has(statement.words[:1], "verb", "act") and not statement.has("joiner")
    has_subject = has_subject and not any_has(statement.words[1:2], "mark")  # "Splice a name into ..."
    return (has_subject and any_has(verbs[:1], *_OF_HABIT)) or bool(things_among(statement.part("rejected")))


def _take_words(statement: Statement, lead: Statement) -> None:
    """The lead's known words go in front, so that "Never edit:" over "`a`" reads "never edit `a`"."""
    has_verb = any(token.has("verb", "act") and not token.prep for token in statement.main[:2])

    def is_lent(token: Token) -> bool:
        if token.is_unknown:
            return bool(token.prep) and not lead.says("we")
        return bool(token.prep) or not (has_verb and token.has("verb", "act"))

    if has_verb and not lead.bans and any_has(statement.main[:1], "prep"):
        return
    telling = [token for token in lead.words if not token.has("mark", "noun:pronoun", "noun:file")]
    telling = [] if any_has(lead.words[-1:], "noun:person") else telling
    if any_has(telling[-1:], "prep") and not has_verb:  # "Never push to:"
        statement.main = [replace(token, prep=token.prep or telling[-1].prep) for token in statement.main]
    said = [token for token in lead.main if not token.has("noun:copula")]
    is_negated = any_has(said[:1], "sign:negation") or any_says(said[:1], "can not", "must not be", "should not be")
    has_unknown_verb = is_negated and any(token.is_unknown for token in said[1:2])
    statement.main = [
        *(lead.main if has_unknown_verb and not has_verb else filter(is_lent, lead.main)),
        *statement.main,
    ]
