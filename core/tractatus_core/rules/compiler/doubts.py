"""Statements that look like rules and are not. A wrong check is worse than none, so these get none."""

from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import any_has, any_says, things_among

LONG_SENTENCE = 200  # characters; past this, only a plain order counts
MOST_STRANGE_WORDS = 4  # in a statement that gives no order

# Verbs by which the third person still sets a rule: "tests go in X", "every commit carries Y".
_NORMATIVE = ("place", "use", "include", "begin", "target", "connect", "name", "succeed", "import", "pin", "run")


def is_doubtful(statement: Statement) -> bool:
    if statement.mood == "none" and len(statement.unknown()) > MOST_STRANGE_WORDS:
        return True
    return any(doubt(statement) for doubt in (_tells_what_code_does, _is_buried, _is_a_remark, _is_a_loose_item))


def _tells_what_code_does(statement: Statement) -> bool:
    """ "The runner always appends `--ci`", "`bundle.sh` runs `make`"."""
    if statement.has("verdict") or (statement.bans and not statement.is_contrast):
        return False
    own = [
        token
        for token in statement.under("")
        if token.has("form:s") and not token.has("noun", "files", "job", "mark", "cue")
    ]
    if (
        not own
        or statement.has("noun:agent")
        or any(token.has("cue") and not token.has("sign:always", "cue:only") for token in statement.main)
    ):
        return False
    subject = statement.main[: statement.main.index(own[0])]
    is_run_by_a_program = (
        own[0].has("verb:run")
        and things_among(subject)
        and any(t.shape == "command" for t in statement.after(own[0]) if not t.prep)
    )
    return bool(is_run_by_a_program) or not own[0].has(*(f"verb:{name}" for name in _NORMATIVE), "act")


def _is_buried(statement: Statement) -> bool:
    """Deep in a long sentence, with no order of its own."""
    is_plain = (
        any_has(statement.words[:2], "cue", "form:base") or statement.has("cue:require") or statement.joiner == "."
    )
    is_explicit = is_plain and statement.mood != "none" and not statement.is_contrast
    return len(statement.sentence) > LONG_SENTENCE and not is_explicit and len(statement.beside) > 1


def _is_a_remark(statement: Statement) -> bool:
    """What stands in brackets explains, unless it opens with an order or is a verdict."""
    is_order = any_has(statement.words[:1], "cue", "form:base", "verdict") or statement.has(
        "verdict", "trait", "noun:limit"
    )
    is_denial = (
        any_says(statement.words[:1], "not", "no")
        and any_has(statement.words[1:2], "form:ed", "verb")
        and not statement.has("form:ing")
    )
    return statement.joiner == "(" and (is_denial or not is_order)


def _is_a_loose_item(statement: Statement) -> bool:
    """It took its mood from a lead-in, but goes on to talk of other things."""
    return statement.demands and bool(statement.leans_on) and not statement.has("cue") and len(statement.unknown()) > 2
