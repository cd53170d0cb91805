"""Whether a statement that gives a value holds the agent to it, or only mentions it."""

from dataclasses import replace

from tractatus_core.rules.compiler.builders.terms import says, strange
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has

_MOST_UNKNOWN = 5


def label_of(statement: Statement) -> list[Token]:
    """The "Region" of "Region: eu-west-2", also before a dash or an arrow."""
    if statement.joiner not in (":", "→", "-"):
        return []
    labels = [
        other for other in (*statement.beside[:1], *statement.frames[-1:]) if other.sentence == statement.sentence
    ]
    if statement.joiner == ":" and len(own := [f for f in statement.frames if f.sentence == statement.sentence]) > 1:
        return [token for frame in own for token in frame.main]  # a row, and the title of its column
    return labels[-1].main if labels and (statement.joiner == ":" or labels[-1].mood == "none") else []


def as_pin(statement: Statement) -> Statement:
    """ "Do not change the port from 5440" means "the port must stay 5440". Other bans come back as they are."""
    verbs = [token for token in statement.main if token.has("verb:edit", "verb:touch")]
    is_changed_to = any(token.shape for token in statement.under("to"))
    if statement.mood != "forbid" or not verbs or is_changed_to or statement.things("path", preps=("",)):
        return statement
    kept = [
        replace(t, prep="") for t in statement.main if t not in verbs and not t.has("cue", "noun:pronoun", "prep:from")
    ]
    return replace(statement, mood="require", main=[Token("pinned", frozenset({"noun", "noun:fixed"})), *kept])


def can_pin(statement: Statement) -> bool:
    is_loose = statement.has("noun:history", "mark:hedge", "cue:prefer", "verb:replace") or bool(
        statement.part("if", "unless")
    )
    is_loose = (
        is_loose or statement.bans or any(token.shape == "number" and token.prep == "from" for token in statement.main)
    )
    is_leave = statement.mood == "allow" and not statement.has("cue:only")
    is_denial = statement.has("cue:forbid") and not statement.has("cue:only")
    return not (is_loose or is_leave or is_denial or statement.is_sample or len(statement.unknown()) > _MOST_UNKNOWN)


def is_guarded(statement: Statement) -> bool:
    """Its passage says not to change it, or to use no other."""
    return any(_guards(other) and len(strange(other.main, "altering", "another")) <= 2 for other in statement.beside)


def _guards(statement: Statement) -> bool:
    if statement.mood == "none" and not statement.has("noun:fixed", "verb:pin", "cue:only"):
        return False
    if statement.bans:
        return says(statement.main, "altering", "another") or statement.has("verdict:untouchable")
    if statement.demands and statement.says("leave") and statement.has("noun:pronoun"):
        return True
    if statement.demands and statement.has("noun:pronoun") and statement.has("cue:only", "sign:always"):
        return not any(token.shape for token in statement.main)
    is_of_it = statement.has("noun:pronoun") or not any(token.shape in ("name", "code") for token in statement.main)
    is_kept = statement.demands and says(statement.main, "held") and not statement.has("sign:always")
    return is_of_it and (
        is_kept or statement.has("noun:fixed", "verb:pin") or statement.says("nothing else", "no other")
    )


def is_exclusive(statement: Statement) -> bool:
    """It rules out every other value, in so many words."""
    return (
        says([*statement.main, *label_of(statement)], "held", "every")
        or statement.has("noun:fixed", "verb:pin", "verb:target", "cue:only")
        or statement.mood == "require"
        or is_guarded(statement)
    )


def is_firm(statement: Statement) -> bool:
    is_told = statement.demands and statement.has("verb:use", "verb:connect", "verb:run", "verb:place", "act")
    is_ours = statement.has("noun:agent") or any(token.text.lower() == "our" for token in statement.main)
    is_framed = any(
        frame.has("noun:fixed", "verb:pin", "cue:only") or (frame.mood == "require" and not frame.part("before"))
        for frame in statement.frames[-2:]
    )
    is_backed = any(
        other.bans or other.has("cue:forbid") or (other.mood == "require" and any_has(other.main, "noun:pronoun"))
        for other in statement.beside
    )
    return is_exclusive(statement) or is_told or is_ours or is_framed or is_backed or bool(statement.part("rejected"))
