"""Statements that look like rules and are not. A wrong check is worse than none, so these get none."""

from tractatus_core.rules.compiler.denials import only_denies
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import any_has, things_among

# Verbs by which the third person still sets a rule: "tests go in X", "every commit carries Y".
_NORMATIVE = tuple(
    f"verb:{name}"
    for name in ("place", "use", "include", "begin", "target", "connect", "name", "succeed", "import", "pin", "run")
)


def is_doubtful(statement: Statement) -> bool:
    return any(doubt(statement) for doubt in _DOUBTS)


def _is_part_of_an_account(statement: Statement) -> bool:
    """Under "Architecture", a commit's form is that of the commits which the product makes."""
    is_in_account = any(frame.has("sign:account") and len(frame.words) < 5 for frame in statement.frames)
    if not is_in_account or statement.bans:
        return False
    if statement.mood == "none":
        return not statement.has("service")
    is_unsaid = bool(statement.leans_on) or statement.joiner == ":" or statement.has("cue:only")
    is_told = statement.has("cue:require", "verb:use", "verb:run") or statement.part("before", "after", "rejected")
    return is_unsaid and not is_told


def _tells_what_the_author_does_not(statement: Statement) -> bool:
    """ "I never run X myself, but you can"."""
    return statement.mood == "none" and statement.has("cue:forbid") and statement.says("i")


def _is_said_better_elsewhere(statement: Statement) -> bool:
    """ "No panics." is the title of "Never panic outside tests", and "not X alone" bans no X."""
    is_short = len(statement.words) == 2 and statement.has("construct") and statement.joiner == "."
    is_title = is_short and any(
        other.bans and things_among(other.main) and other.under("in") for other in statement.beside[:1]
    )
    return statement.has("cue:forbid") and (
        is_title or (statement.says("alone", "solely") and statement.has("verb:use"))
    )


def _tells_what_code_does(statement: Statement) -> bool:
    """ "The runner always appends `--ci`", "`bundle.sh` runs `make`"."""
    has_modal = any(token.has("cue") and not token.has("sign:always", "cue:only") for token in statement.main)
    verbs = [t for t in statement.under("") if t.has("form:s") and not t.has("noun", "files", "job", "mark", "cue")]
    if (
        not verbs
        or has_modal
        or statement.has("verdict", "noun:agent")
        or (statement.bans and not statement.is_contrast)
    ):
        return False
    after = statement.after(verbs[0])
    has_program = any(token not in after for token in things_among(statement.main))
    is_started = verbs[0].has("verb:run") and has_program and any(t.shape == "command" and not t.prep for t in after)
    return is_started or not verbs[0].has(*_NORMATIVE, "act")


def _is_troubleshooting(statement: Statement) -> bool:
    """ "Lint errors → run X" is a cure, and "Fix: added X" a report."""
    label = [token for frame in statement.frames[-1:] for token in frame.words]
    is_report = len(label) == 1 and any_has(label, "sign:report") and not statement.has("cue")
    has_cure = any(other.joiner == "→" and other.has("verb:run") for other in (statement, *statement.beside))
    return is_report or (
        has_cure and statement.sentence.count("→") == 1 and any_has(statement.surroundings, "sign:trouble")
    )


def _is_about_one_case(statement: Statement) -> bool:
    """ "Don't read `a.json` with `open()`" bans neither; "stale generated files fail CI" protects none."""
    is_pair = statement.things("path", preps=("",)) and statement.things("code", preps=("with",))
    is_for_one_end = (
        statement.things("code") and len(statement.unknown("for")) > 1 and not statement.has("noun:purpose")
    )
    is_of_a_state = (
        statement.has("verdict:forbid") and statement.has("files") and any(t.is_unknown for t in statement.words[:1])
    )
    is_of_some_tests = any_has(statement.part("if", "after"), "sign:some_tests") and not things_among(
        statement.part("if", "after")
    )
    return (
        bool(statement.bans and (is_pair or is_for_one_end or (is_of_a_state and not things_among(statement.main))))
        or is_of_some_tests
    )


_DOUBTS = (
    only_denies,
    _is_part_of_an_account,
    _tells_what_code_does,
    _tells_what_the_author_does_not,
    _is_troubleshooting,
    _is_said_better_elsewhere,
    _is_about_one_case,
)
