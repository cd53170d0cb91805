"""Which words of a statement are the code that it is about, and whether the others narrow it past checking."""

import re
from collections.abc import Sequence
from itertools import pairwise

from tractatus_core.rules.checks.constructs import QUOTED
from tractatus_core.rules.compiler.builders.code_words import fitting, is_package_name
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, things_among
from tractatus_resources import load

_CODE = load("vocabulary/code")
_WORKHORSES = frozenset(_CODE["workhorses"].split())
_ALSO_CODE = load("vocabulary/tools")["also_code"]
_STANDARD_PACKAGE = re.compile(_CODE["standard_package"])
_PLACES = ("files", "role", "area", "noun:production")
# Their examples are only examples. Those of any other construct say exactly what is meant.
_WIDER = tuple(f"construct:{name}" for name in _CODE["wider_than_examples"].split())


def objects_of(statement: Statement) -> list[Token]:
    said = _predicate(statement)
    found = [token for token in said if _is_in_object_position(token, statement) and _is_code(token, statement, said)]
    is_illustrated = statement.is_contrast and any(t.shape and not t.prep for t in found) and not statement.has("aside")
    found = [t for t in found if not (_is_only_a_word(t, statement) or (is_illustrated and t.prep == "example"))]
    quoted = things_among(found)
    if statement.things("option"):  # "skipping tests (`-DskipTests`)" is about the option
        return [token for token in quoted if token.prep != "with"]
    if settings := [token for token in quoted if token.prep == "with" and re.search(r"\w ?[=:] ?\S", token.text)]:
        return [*settings, *(token for token in quoted[2:] if token not in settings)]  # "`run` with `shell=True`"
    if not quoted or any(token.prep not in ("example", "with") for token in quoted):
        return found
    return [token for token in found if token.shape != "name"] if any_has(found, *_WIDER) else quoted


def is_narrowed(statement: Statement, objects: Sequence[Token]) -> bool:
    """Words around the objects tell when or how they are banned, or the sentence is about something else."""
    first, after = objects[0], statement.after(objects[0])
    before = statement.main[: len(statement.main) - len(after) - 1]
    is_common = any(_is_workhorse(token) for token in objects)
    return (
        _is_another_act(first, before, after)
        or _is_description(statement, after)
        or _is_weakly_denied(first, before)
        or _is_picked_out(statement, first, after)
        or _is_elsewhere(statement, objects)
        or _is_for_one_end(statement, after, is_common)
        or (is_common and bool(statement.unknown("", "example", "for", "to") or statement.says("top-level")))
        or (not first.prep and any(token.prep == "with" for token in objects) and bool(first.shape))
        or (first.has("construct:mock") and first.prep == "with")
        or (first.has("construct:mock") and not all(t.has("mark", "files", "prep") or t.is_mark for t in after))
    )


def _predicate(statement: Statement) -> Sequence[Token]:
    """In "`core` must not import `fs`", the subject is not what is banned."""
    main = statement.main
    rest = main[next((at for at, token in enumerate(main) if token.has("cue:forbid")), 0) :]
    has_object = any(token.has("construct") or (token.shape and token.prep not in ("in", "out")) for token in rest)
    return rest if has_object and any_has(rest, "verb") and not any_has(rest, "noun:copula") else main


def _is_in_object_position(token: Token, statement: Statement) -> bool:
    match token.prep:
        case "from":
            return (statement.has("verb:import") and not token.has(*_PLACES)) or statement.says(
                "anything", "inherit", "derive"
            )
        case "to":
            return statement.says("cast", "casting", "assign", "assigning") or statement.says(
                "calls", "references", "imports", "deep imports"
            )
        case "in":
            return token.text.startswith("class ") or (statement.says("wrap") and token.shape in ("code", "name"))
        case "on":
            return statement.says("ban", "depend", "dependency", "reliance")
    return token.prep in ("", "example", "with", "of", "as")


def _is_code(token: Token, statement: Statement, said: Sequence[Token]) -> bool:
    is_imported = statement.has("verb:import") or statement.says("imports")
    match token.shape:
        case "command":
            return _is_code_too(token, statement)
        case "path" | "address" if is_imported:
            return token.prep != "from" or not any(other.shape and not other.prep for other in said)
        case "path":
            return bool(_STANDARD_PACKAGE.fullmatch(token.text)) and token.prep in ("", "example")
        case "text":
            is_wording = statement.says("word", "words", "term", "phrase", "phrases", "string", "say")
            is_swap = statement.has("verb:use", "verb:write", "verb:finish") and any(
                other.shape == "text" for other in statement.recommended
            )
            is_written = " " in token.text and statement.has("verb:write", "noun:comment")
            return (is_wording or is_written or (is_swap and " " not in token.text)) and not statement.unknown()
    return token.shape in ("code", "name") or token.has("construct") or (token.quoted and token.text in QUOTED)


def _is_code_too(command: Token, statement: Statement) -> bool:
    """Some programs are also functions or packages."""
    if " " in command.text:
        return False
    is_among_code = statement.things("code", "name") or any_has([*statement.main, *statement.surroundings], "files")
    is_function = command.text in _ALSO_CODE and not statement.has("verb:run") and bool(is_among_code)
    return is_function or statement.has("verb:import", "verb:install") or is_package_name(command.text)


def _is_only_a_word(token: Token, statement: Statement) -> bool:
    """A bare name is code only where the sentence is plainly about using it."""
    if token.shape and statement.is_contrast and _is_workhorse(token) and _is_loosely_advised(statement):
        return True
    if token.shape != "name" or token.text in QUOTED:
        return False
    if not token.quoted:
        return _is_modifier(token, statement) or not _is_plain_about(token, statement)
    is_of_naming = any(fitting(other.under(""), "names?$ named naming suffix") for other in _sentence(statement))
    is_spoken = token.text.istitle() and f'"{token.text}"' in statement.sentence
    return is_of_naming or is_spoken or any_has(statement.after(token)[:1], "construct:test_class")


def _is_modifier(name: Token, statement: Statement) -> bool:
    """ "JUnit's `assertEquals`", "MkDocs checks"."""
    following = [token for token in statement.after(name)[:1] if token.prep == name.prep and not token.is_mark]
    harmless = ("cue", "verdict", "joiner", "mark", "noun:copula", "noun:dependency", "verb:import", "aside")
    return any(token.shape or not token.has(*harmless) for token in following)


def _is_plain_about(name: Token, statement: Statement) -> bool:
    if is_package_name(name.text):
        return len(statement.unknown()) <= 1 + statement.has("verb:use", "verb:write", "verb:import", "verb:install")
    return not statement.unknown() and not (statement.is_contrast and not statement.recommended)


def _is_loosely_advised(contrast: Statement) -> bool:
    return any(other.part("rejected") and (other.unknown() or not other.demands) for other in _sentence(contrast))


def _sentence(statement: Statement) -> list[Statement]:
    return [statement, *(other for other in statement.beside if other.sentence == statement.sentence)]


def _is_workhorse(token: Token) -> bool:
    return bool(token.shape) and token.text.strip("()") in _WORKHORSES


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
    is_placed = has_path or any_has(inside, *_PLACES)
    strange = [t for t in statement.unknown("in") if not has_path and not (is_placed and t.text[0].isupper())]
    after = statement.after(objects[0])
    is_method = objects[0].text.startswith(".")  # what it is called on is no news
    telling = ("with", "as", "from") if is_method else ("on", "with", "as", "from")
    strange += [token for token in after if token.is_unknown and token.prep in telling]
    strange += [token for token in after if token.prep == "as" and token.text in ("argument", "parameter", "key")]
    beside_code = [
        token
        for token in statement.things("code", "name", preps=("in", "on", "for", "to"))
        if token not in objects and not re.fullmatch(r"[a-z][\w-]*", token.text) and not is_package_name(token.text)
    ]
    return bool(strange or (beside_code and not is_placed))


def _is_for_one_end(statement: Statement, after: Sequence[Token], is_common: bool) -> bool:
    """Code with one job is banned by banning it for that job. Code with many is not."""
    ends = [token for token in after if token.is_unknown and token.prep in ("for", "to")]
    is_single_minded = bool(statement.recommended or statement.has("noun:purpose") or statement.things("code"))
    return bool(ends) and (is_common or not is_single_minded or not any(token.quoted for token in statement.main))
