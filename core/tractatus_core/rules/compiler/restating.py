"""Roundabout bans, restated as "never do X" so that builders need know only that form."""

from collections.abc import Sequence
from dataclasses import replace

from tractatus_core.rules.compiler.statements import Statement, is_referent
from tractatus_core.rules.compiler.tokens import Token, any_has, any_says, things_among

_NEVER = Token.meaning("cue:forbid")


def restate(statement: Statement) -> None:
    for restated in (
        _whoever_bans_it,
        _all_but,
        _done_without,
        _caught_in_the_act,
        _work_that_has_it,
        _left_be,
        _mistake,
    ):
        if main := restated(statement):
            statement.mood, statement.main = "forbid", [_NEVER, *main]
            return


def _whoever_bans_it(statement: Statement) -> list[Token]:
    """In "the linter forbids X" the subject is beside the point."""
    verb = next((token for token in statement.main if token.has("sign:prohibits")), None)
    if not verb or any_has(statement.main[: statement.main.index(verb)], "cue:forbid", "cue:allow"):
        return []
    return statement.after(verb)


def _all_but(statement: Statement) -> list[Token]:
    """ "Run anything except X"."""
    excepted = statement.part("except")
    is_sweeping = statement.mood in ("allow", "order") and not (statement.unknown() or things_among(statement.main))
    is_of_all = any(word in statement.sentence.lower() for word in ("any", "everything", "whatever"))
    is_plain = all(token.shape or token.is_mark or token.has("joiner", "mark") for token in excepted)
    if not (is_sweeping and is_of_all and is_plain and excepted) or any(map(is_referent, statement.main)):
        return []
    verbs = [token for token in statement.main if token.has("verb")] or [Token.meaning("verb:edit")] * statement.says(
        "editable", "yours", "fair game"
    )
    return [*verbs, *statement.parts.pop("except")]


def _done_without(statement: Statement) -> list[Token]:
    """ "Run `x` without `--y`"."""
    lacking = statement.part("without")
    is_plain = all(t.shape in ("option", "code", "name") or t.is_mark or t.has("joiner", "mark") for t in lacking)
    has_purpose = statement.under("to", "for") or statement.part("if", "reason", "before", "after")
    if not (statement.demands and things_among(lacking) and is_plain) or statement.unknown() or has_purpose:
        return []
    done = [token for token in statement.main if not token.has("cue")]
    del statement.parts["without"]
    return [*done, *(replace(token, prep="with" if token.shape == "option" else "") for token in lacking)]


def _caught_in_the_act(statement: Statement) -> list[Token]:
    """ "If you find yourself writing X, stop"."""
    condition = statement.part("if")
    is_stopped = any_says(statement.words[:1], "stop", "think again", "reconsider") and len(statement.words) < 3
    if not (is_stopped and any_has(condition, "sign:tempted", "sign:wish")):
        return []
    del statement.parts["if"]
    start = max(at for at, token in enumerate(condition) if token.has("sign:tempted", "sign:wish")) + 1
    return _ungoverned([token for token in condition[start:] if not token.has("prep:to")], "to")


def _work_that_has_it(statement: Statement) -> list[Token]:
    """ "A diff that adds X is rejected", "any use of X fails review"."""
    main = statement.main
    verdict = next((at for at, token in enumerate(main) if token.has("verdict:forbid")), 0)
    subject = [token for token in main[:verdict] if not token.has("mark", "noun:copula", "noun:pronoun", "prep:of")]
    if statement.mood != "forbid" or not things_among(subject):
        return []
    if any_has(subject[:1], "hint:work") and any_has(subject[1:2], "verb", "prep:with"):
        said = [token for token in subject[1:] if not token.has("verb:include", "prep:with")]
        return _ungoverned(said, "with")
    return _ungoverned(subject, "of") if any_says(subject[:1], "use", "uses") else []


def _left_be(statement: Statement) -> list[Token]:
    is_left = any_says(statement.words[:1], "leave", "let") and any_says(statement.words[-1:], "be")
    return [Token.meaning("verb:touch"), *statement.words[1:-1]] if is_left else []


def _mistake(statement: Statement) -> list[Token]:
    """ "Running X", under "Common mistakes"."""
    is_listed = statement.joiner == "." and any(frame.has("hint:mistakes") for frame in statement.frames[-1:])
    is_habit = statement.mood == "none" and any_has(statement.words[:1], "form:ing") and not statement.unknown()
    is_only_a_title = ": " in statement.sentence or statement.has("verb:think", "hint:flout")
    return statement.main if is_listed and is_habit and not is_only_a_title else []


def _ungoverned(tokens: Sequence[Token], prep: str) -> list[Token]:
    return [replace(token, prep="") if token.prep == prep else token for token in tokens]
