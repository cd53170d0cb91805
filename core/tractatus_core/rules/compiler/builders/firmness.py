"""Whether a statement that gives a value holds the agent to it, or only mentions it."""

from tractatus_core.rules.compiler.builders.terms import says
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has

_MOST_UNKNOWN = 5


def label_of(statement: Statement) -> list[Token]:
    """The "Region" of "Region: eu-west-2"."""
    return statement.frames[-1].main if statement.frames and statement.joiner in (":", "→") else []


def can_pin(statement: Statement) -> bool:
    is_loose = statement.has("noun:history", "mark:hedge", "cue:prefer") or statement.part("if", "unless")
    is_leave = statement.mood == "allow" and not statement.has("cue:only")
    is_denial = statement.has("cue:forbid") and not statement.has("cue:only")
    return not (
        is_loose or is_leave or is_denial or statement.is_sample or len(statement.unknown()) > _MOST_UNKNOWN
    )


def is_guarded(statement: Statement) -> bool:
    """Its passage says not to change it, or to use no other."""
    return any(
        (other.bans and (says(other.main, "altering", "another") or other.has("verdict:untouchable")))
        or (not other.bans and other.has("cue:only", "noun:fixed", "verb:pin"))
        or (other.demands and says(other.main, "held") and other.has("noun:pronoun"))
        for other in statement.beside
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
