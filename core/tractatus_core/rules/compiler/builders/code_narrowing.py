"""Whether the words around banned code narrow the ban past what a check can follow."""

import re
from collections.abc import Sequence
from itertools import pairwise

from tractatus_core.rules.compiler.builders.code_objects import PLACES, is_workhorse
from tractatus_core.rules.compiler.builders.code_senses import is_package_name
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has

_SETTING = re.compile(r"[a-z]+(?:[_-][a-z]+)+: \S+")


def is_narrowed(statement: Statement, objects: Sequence[Token]) -> bool:
    """Words around the objects tell when or how they are banned, or the sentence is about something else."""
    first, after = objects[0], statement.after(objects[0])
    before = statement.main[: len(statement.main) - len(after) - 1]
    is_common = any(is_workhorse(token) for token in objects)
    return (
        _is_another_act(first, before, after)
        or (len(objects) > 1 and statement.says("+", "wrapped"))  # only the two together
        or (first.text.isupper() and any(token.shape == "number" for token in after))  # a limit on its value
        or _is_description(statement, after)
        or _is_weakly_denied(first, before)
        or _is_picked_out(statement, first, after)
        or _is_elsewhere(statement, objects)
        or _is_for_one_end(statement, after, is_common)
        or (is_common and bool(statement.unknown("", "example", "for", "to") or statement.says("top-level")))
        or (not first.prep and any(token.prep == "with" for token in objects) and bool(first.shape))
        or (first.has("construct:mock", "construct:try_block") and first.prep == "with")
        or (first.has("construct:mock") and not all(t.has("mark", "files", "prep") or t.is_mark for t in after))
    )


def _is_another_act(first: Token, before: Sequence[Token], after: Sequence[Token]) -> bool:
    """ "Never bypass X" and "don't overuse X" do not ban X."""
    if any(a.text == "that" and b.is_unknown for a, b in pairwise(before)):
        return True
    if first.prep in ("with", "example"):
        return False
    if any((a.has("cue:forbid") and b.has("verb:think")) or b.has("sign:evade") for a, b in pairwise(before)):
        return True
    strange = [token for token in before if token.is_unknown and not token.prep]
    is_opening_verb = any(a.has("sign:negation") and b in strange for a, b in pairwise(before))
    is_judged = any_has(after, "verdict", "cue")
    has_verb = any_has(before, "verb") or any(token.text.lower() in ("no", "avoid") for token in before)
    tolerated = 2 if is_judged or (has_verb and first.shape == "code") else int(has_verb and bool(first.shape))
    return is_opening_verb or len(strange) > tolerated


def _is_weakly_denied(first: Token, before: Sequence[Token]) -> bool:
    """A bare "not" or "none" bans only what comes straight after it: not so in "not testing `send`"."""
    cues = [at for at, token in enumerate(before) if token.has("cue:forbid")]
    if not cues or before[cues[-1]].text.lower() not in ("not", "none"):
        return False
    between = before[cues[-1] + 1 :]
    is_of_use = any(token.has("verb:use", "verb:write", "verb:import", "verdict") for token in between)
    return (
        not is_of_use
        and not all(token.is_mark or token.has("mark", "aside") for token in between)
        and bool(first.shape)
    )


def _is_picked_out(statement: Statement, first: Token, after: Sequence[Token]) -> bool:
    """By a clause: "in a function returning X", "APIs marked with X", "for cases that cannot happen"."""
    pairs = list(pairwise(statement.main))
    has_participle = any(a.prep == "in" and a.has("mark:filler") and b.has("form:ing") for a, b in pairs)
    is_marked = first.prep == "with" and any(a.has("mark") and b.has("form:ed") for a, b in pairs)
    has_relative = any(token.text == "that" and token.prep == "for" for token in after)
    is_one_sense = first.shape == "text" and any(token.prep == "for" for token in after)
    return has_participle or (is_marked and statement.has("verb:use")) or has_relative or is_one_sense


def _is_description(statement: Statement, after: Sequence[Token]) -> bool:
    """ "No `using` is needed", "the line is never executed"."""
    is_unneeded = statement.says("needed", "necessary", "required", "executed", "exists", "returns")
    is_unneeded = is_unneeded and statement.mood != "ask"
    is_denial = any(a.has("noun:copula") and b.text == "no" for a, b in pairwise(statement.main))
    is_denial = is_denial and not (statement.says("there") and any(other.bans for other in statement.beside))
    later = [token for token in after if token.is_unknown and not token.prep]
    denies_another = any(a.text == "no" and b.is_unknown for a, b in pairwise(after)) and not any_has(
        statement.main[:1], "cue"
    )
    tolerated = 0 if statement.has("sign:aging") else 1 + any_has(after, "verdict", "cue")
    return is_unneeded or is_denial or denies_another or len(later) > tolerated


def _is_elsewhere(statement: Statement, objects: Sequence[Token]) -> bool:
    """In a place, or on a thing, that is no set of files."""
    inside = statement.under("in", "on")
    has_path = any(token.shape == "path" for token in inside)
    is_placed = has_path or any_has(inside, *PLACES)
    strange = [t for t in statement.unknown("in") if not has_path and not (is_placed and t.text[0].isupper())]
    if all(_SETTING.fullmatch(token.text) for token in objects):  # its key says where it can be
        strange = []
    after = statement.after(objects[0])
    is_method = objects[0].text.startswith(".")  # what it is called on is no news
    telling = ("with", "as", "from") if is_method else ("on", "with", "as", "from")
    strange += [token for token in after if token.is_unknown and token.prep in telling]
    strange += [token for token in after if token.prep == "as" and token.text in ("argument", "parameter", "key")]
    strange += [token for token in after if token.prep == "with" and token.has("noun:secret")]
    beside_code = [
        token
        for token in statement.things("code", "name", preps=("in", "on", "for", "to"))
        if token not in objects and not re.fullmatch(r"[a-z][\w-]*", token.text) and not is_package_name(token.text)
    ]
    beside_code += [token for token in inside if token.text == "await"]
    return bool(strange or (beside_code and not is_placed))


def _is_for_one_end(statement: Statement, after: Sequence[Token], is_common: bool) -> bool:
    """Code with one job is banned by banning it for that job. Code with many is not."""
    ends = [token for token in after if token.is_unknown and token.prep in ("for", "to")]
    if is_common and any(token.prep == "to" for token in after):
        return True
    is_single_minded = bool(statement.recommended or statement.has("noun:purpose") or statement.things("code"))
    return bool(ends) and (is_common or not is_single_minded or not any(token.quoted for token in statement.main))
