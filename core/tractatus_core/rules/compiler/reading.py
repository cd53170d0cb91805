"""From a sentence's clauses to statements, by adding what the words around each clause say about it."""

from collections.abc import Sequence
from dataclasses import replace

from tractatus_core.rules.compiler.clauses import Clause, clauses_of
from tractatus_core.rules.compiler.contrasts import contrasts
from tractatus_core.rules.compiler.ellipsis import complete
from tractatus_core.rules.compiler.inheritance import carry_on, inherit, is_open, lead_among, settle_consent
from tractatus_core.rules.compiler.moods import mood_of, mood_of_label
from tractatus_core.rules.compiler.pronouns import resolve_pronouns
from tractatus_core.rules.compiler.remarks import is_always_so, is_pointer
from tractatus_core.rules.compiler.restating import restate
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import any_has, any_says, things_among, tokens_of


def read_sentence(
    text: str, frames: Sequence[Statement], earlier: Sequence[Statement], *, inherits: bool, is_label: bool
) -> list[Statement]:
    """`earlier` are the passage's statements so far. `inherits` lets the frames speak for a bare item."""
    clauses = clauses_of(tokens_of(text))
    found: list[Statement] = []
    frames = (*frames, *_title(earlier))
    inherits = inherits and not (any_has(tokens_of(text)[:1], "hint:explains") and any_says(tokens_of(text)[1:2], ":"))
    for clause, following in zip(clauses, [*clauses[1:], None], strict=False):
        leads = following.joiner == ":" if following else is_label
        hedged = _is_hedged(clause)
        mood = mood_of_label(clause) if leads else mood_of(clause)
        statement = Statement(clause.joiner, clause.main, clause.parts, mood, hedged, frames=frames, sentence=text)
        if found:
            _follow(statement, found)
        if inherits and _is_still_bare(statement, found) and (lead := lead_among(frames)):
            inherit(statement, lead)
        _drop_remarks(statement)
        restate(statement)
        complete(statement, [*earlier, *found])
        settle_consent(statement)
        if earlier and _sets_the_case(earlier[-1]) and not statement.part("if"):
            statement.parts["if"] = earlier[-1].main  # "Touched the schema? Run X."
            statement.leans_on.append(earlier[-1].sentence)
        if not leads or (following and not things_among(following.main) and statement.joiner != ";"):
            resolve_pronouns(statement, [*earlier, *found])
        found.append(statement)
    _time_entries(found)
    found = [one for one, after in zip(found, [*found[1:], None], strict=False) if not _is_spent(one, after)]
    if text.rstrip("\"')").endswith("?") and not text.lower().startswith(("could you", "can you", "would you")):
        return [replace(statement, mood="none") for statement in found]
    return [part for pair in zip(found, [*found[1:], None], strict=False) for part in (pair[0], *contrasts(*pair))]


def link_passage(statements: Sequence[Statement]) -> None:
    """Tell each statement what else its passage says."""
    for statement in statements:
        statement.beside = [other for other in statements if other is not statement]
        if statement.bans and not statement.recommended:
            advice = [t for o in statement.beside if o.demands or (o.joiner, o.mood) == ("→", "none") for t in o.main]
            own = {token.text for token in statement.main}
            named = things_among([*statement.part("rejected", "preferred"), *advice])
            statement.recommended = [token for token in named if token.text not in own or token.shape == "command"]


def _is_spent(label: Statement, following: Statement | None) -> bool:
    """ "Never commit: notes, drafts" bans only what it lists."""
    has_lent = following is not None and following.joiner == ":" and following.sentence in following.leans_on
    is_act = label.has("act:commit", "act:push", "act:stage") and not things_among(label.main)
    is_place = any_has(label.words[:1], "verdict:forbid") and any_has(label.words[1:2], "prep:in")
    return has_lent and label.bans and (is_act or is_place)


def _time_entries(found: Sequence[Statement]) -> None:
    """ "`make fmt` - run before each commit"."""
    entry = None
    for statement in found:
        is_gloss = statement.joiner in "-:" or (statement.joiner == "(" and statement.has("verb:run", "noun:pronoun"))
        if statement.things("command") or not is_gloss:
            entry = statement if statement.things("command") else None
        elif entry:
            entry.parts.update(
                {name: statement.parts.pop(name) for name in ("before", "after") if statement.part(name)}
            )


def _title(statements: Sequence[Statement]) -> list[Statement]:
    """A folder or a language that labels an item holds for all of it."""
    label = statements[0].words if len(statements) > 1 and statements[1].joiner == ":" else []
    is_place = len(label) == 1 and (label[0].shape == "path" or label[0].has("language"))
    return [statements[0]] if is_place else []


def _sets_the_case(question: Statement) -> bool:
    is_rhetorical = any_says(question.main[:1], "why", "what", "how", "who", "sounds")
    return question.sentence.endswith("?") and not (question.bans or is_rhetorical)


def _drop_remarks(statement: Statement) -> None:
    if is_pointer(statement.main):
        statement.main = [token for token in statement.main if not token.shape]
    is_step = not statement.bans and (statement.has("verb:run", "verb:edit") or len(statement.words) < 3)
    if is_always_so(statement.part("if")) and not is_step:
        del statement.parts["if"]


def _is_hedged(clause: Clause) -> bool:
    """ "No needless options such as X" is sure about X."""
    has_examples = any(token.prep == "example" for token in things_among(clause.main))
    hedges = [token for token in clause.tokens if not (has_examples and token.has("sign:surplus"))]
    return any_has(hedges, "mark:hedge", "cue:prefer") and not any_has(clause.main, "sign:always")


def _follow(statement: Statement, found: Sequence[Statement]) -> None:
    """What the clause before it, in the same sentence, does to a clause."""
    previous, joiner = found[-1], statement.joiner
    statement.frames = previous.frames if joiner != ";" else (*statement.frames, *_title(found))
    if joiner == ";" and any_has(previous.main[:1], "prep:in") and statement.bans and not statement.under("in"):
        statement.main += [token for token in previous.main[:3] if token.prep == "in" and token.shape == "path"]
    statement.hedged |= joiner == ":" and previous.hedged and len(previous.words) <= 2  # "Tip: ..."
    if joiner in "-:" and _is_gloss(statement, previous):
        statement.mood = "none"
    is_after_remark = previous.joiner == "(" and not previous.has("verb", "verdict", "sign:always")
    is_after_field = joiner == "|" and not previous.main  # "WHEN: pushing | DO: run X"
    if (joiner in ":-" or is_after_field) and is_open(previous) and not is_after_remark:
        statement.frames = (*statement.frames, previous)
        inherit(statement, lead_among(statement.frames) or previous)
    elif joiner == ":" and any_says(previous.main[:1], "for") and previous.has("noun:change"):
        statement.parts["if"] = previous.main[1:]  # "For API changes: run X"
    elif joiner in ":→" and previous.mood == "none":
        statement.frames = (*statement.frames, previous)
    elif joiner == "or" or (joiner in ("and", "then", ",") and (not previous.bans or _is_listed(statement))):
        carry_on(statement, found)
    if (
        joiner == ","
        and statement.bans
        and previous.mood == "none"
        and (statement.things("code", "name") or statement.has("verb:import"))
    ):
        statement.main += [t for t in previous.main[:4] if t.prep == "in" and t.shape == "path"]  # a shared subject


def _is_listed(statement: Statement) -> bool:
    """ "Never: edit X, run Y, use Z" is all bans, where "Never: edit X, use Y" may end in advice."""
    is_labelled = any(f.bans and f.sentence == statement.sentence and len(f.words) < 4 for f in statement.frames)
    may_be_advice = statement.has("verb:use", "verb:run") and statement.sentence.count(",") < 2
    return is_labelled and not (may_be_advice or statement.says("instead") or statement.joiner == "then")


def _is_still_bare(statement: Statement, found: Sequence[Statement]) -> bool:
    """It opens an item, or follows only the item's label."""
    is_after_label = statement.joiner == ":" and not any(other.bans or is_open(other) for other in found[-1:])
    return not found or (is_after_label and not any(things_among(other.main) for other in found))


def _is_gloss(statement: Statement, previous: Statement) -> bool:
    """In "`make dev` - start the server", the verb tells what the command does."""
    is_entry = previous.things("command", "path") and not previous.unknown()
    adds_something = statement.part("before", "after", "rejected") or statement.things("command", "option")
    return bool(is_entry) and statement.mood == "order" and not adds_something
