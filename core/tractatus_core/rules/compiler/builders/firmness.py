"""Whether a statement fixes a value, or merely mentions one."""

from tractatus_core.rules.compiler.statements import Statement

_OF_VALUES = ("noun:port", "noun:version", "noun:fixed", "noun:pronoun", "noun:value")
_FIXING = ("noun:fixed", "verb:pin")


def may_pin(statement: Statement) -> bool:
    """It is not history, an example, a choice or a condition."""
    is_choice = statement.mood == "allow" and not statement.has("cue:only")
    is_loose = (
        (len(statement.unknown()) > 1 and statement.mood == "none" and statement.things("number", preps=("from",)))
        or statement.has("noun:history", "cue:forbid", "mark:hedge", "cue:prefer")
        or len(statement.unknown()) > 4
    )
    return not (is_choice or is_loose or statement.is_sample or statement.part("if", "unless"))


def is_firm(statement: Statement) -> bool:
    """By its own words, or because those around it insist."""
    is_told = statement.demands and statement.has("cue", "verb:use", "verb:connect", "verb:run", "verb:place")
    if (
        is_told
        or statement.has(*_FIXING, "verb:target", "noun:agent")
        or statement.says("built")
        or statement.part("rejected")
    ):
        return True
    frames = [frame for frame in statement.frames[-2:] if not frame.bans and frame.has(*_OF_VALUES)]
    return any(
        other.bans
        or other.has("cue:forbid", "cue:only", *_FIXING)
        or (other.mood == "require" and (other in frames or other.has("noun:pronoun", "verb:place")))
        for other in (*statement.beside, *frames)
    )
