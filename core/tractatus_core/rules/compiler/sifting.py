"""Dropping a check that says more than its statement does, or that the rest of the file belies."""

import re
from collections.abc import Sequence

from tractatus_core.rules.checks.command import ForbiddenCommand
from tractatus_core.rules.checks.content import ForbiddenContent
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.order import RequiredBefore
from tractatus_core.rules.checks.path import ProtectedPath
from tractatus_core.rules.checks.pinned import PinnedValue
from tractatus_core.rules.compiler.bystanders import is_of_a_bystander
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, any_says, things_among
from tractatus_resources import load

_WORDS = load("vocabulary/sifting")
_EVERYDAY_CODE = frozenset(_WORDS["everyday_code"].split())
_LONGEST_TITLE = 6


def sifted(built: Sequence[tuple[Statement, list[Check]]]) -> list[list[Check]]:
    """Each statement's checks, in the same order, without the doubtful ones."""
    apart = (statement for statement, _ in built if not any(other.bans for other in statement.beside))
    advised = {thing.text for statement in apart for thing in _advised_by(statement)}
    return [
        [
            check
            for check in checks
            if not _is_belied(statement, check, advised) and not any(sign(statement, check) for sign in _SIGNS)
        ]
        for statement, checks in built
    ]


def _advised_by(statement: Statement) -> list[Token]:
    """What it says to use or run, or says when to."""
    if statement.bans or statement.is_sample:
        return []
    if any_says(statement.part("if")[:1], "to"):
        return things_among(statement.part("if"))
    is_advice = any(token.has("verb:use", "verb:run") and token.has("form:base") for token in statement.under(""))
    return statement.things("code", "name", "command", preps=("",)) if is_advice else []


def _is_belied(statement: Statement, check: Check, advised: set[str]) -> bool:
    """The file advises the very thing elsewhere, so a ban made in passing holds only for the case at hand."""
    is_in_passing = statement.is_contrast or statement.is_sample or statement.joiner != "."
    if isinstance(check, ForbiddenCommand):
        return is_in_passing and check.command in advised and not (check.unless or check.whole or check.mentioning)
    return is_in_passing and _code_banned_everywhere(check) in advised


def _code_banned_everywhere(check: Check) -> str:
    if not isinstance(check, ForbiddenContent):
        return ""
    return "" if check.paths or check.except_paths or check.inside or check.unless or check.used_as else check.code


def _is_under(statement: Statement, titles: str) -> bool:
    return any(len(f.words) <= _LONGEST_TITLE and any_says(f.tokens, *_WORDS[titles]) for f in statement.frames)


def _bans_an_everyday_word(statement: Statement, check: Check) -> bool:
    """A word that all code has, from a statement that goes on to say which use of it is meant."""
    if not isinstance(check, ForbiddenContent) or check.code.lower() not in _EVERYDAY_CODE:
        return False
    if check.used_as or check.inside:
        return check.used_as == "word" and bool(statement.under("for"))
    rest = [token for word in statement.main if word.text == check.code for token in statement.after(word)]
    goes_on = any(not (t.shape or t.is_mark or t.has("joiner", "mark", "verdict") or t.prep == "in") for t in rest)
    return goes_on or not statement.has("verb:use", "verb:write", "cue", "verdict")


def _bans_a_qualifier(statement: Statement, check: Check) -> bool:
    """In "no calls to functions marked `@internal`", the mark itself is not banned."""
    words = [token for token in statement.words if not token.has("prep")]
    return isinstance(check, ForbiddenContent) and any(
        token.text == check.code and any_says([before], *_WORDS["qualifiers"]) and not earlier.has("cue", "noun:copula")
        for earlier, before, token in zip(words, words[1:], words[2:], strict=False)
    )


def _drops_a_restriction(statement: Statement, check: Check) -> bool:
    """ "No `@see` tags that the formatter would strip" leaves the other tags alone."""
    if not _code_banned_everywhere(check):
        return False
    rest = statement.after(things[-1]) if (things := statement.things("code", "name")) else []
    return any_says(rest, "that") and any(token.is_unknown for token in rest) and not statement.has("verdict")


def _drops_its_condition(statement: Statement, check: Check) -> bool:
    """It stands under "If the cache is shared:", which no check can tell."""
    conditions = [f.part("if") for f in statement.frames if f.sentence.lower().startswith("if ") and not f.words]
    return bool(_code_banned_everywhere(check)) and any(not any_has(c, "noun:agent") for c in conditions if c)


def _protects_the_whole_for_a_part(statement: Statement, check: Check) -> bool:
    """ "Leave the `tox.ini` ignore list alone" leaves the rest of the file open."""
    following = [t for path in statement.things("path", preps=("",)) for t in statement.after(path)[:2] if not t.prep]
    return isinstance(check, ProtectedPath) and any_says(following, *_WORDS["file_parts"])


def _demands_what_cannot_pass(_: Statement, check: Check) -> bool:
    return isinstance(check, RequiredBefore) and bool(check.run) and all(map(_cannot_pass, check.run))


def _cannot_pass(command: str) -> bool:
    """A watcher never ends, and nobody runs an illustration as it is written."""
    is_endless = re.split(r"run |:| --", command)[-1] in _WORDS["endless"]
    return is_endless or any(word in _WORDS["stand_ins"] for word in re.findall(r"([a-z]+)[_-]", command))


def _pins_one_of_two_ways(statement: Statement, check: Check) -> bool:
    """ "Use Go 1.22 or `docker compose run app`" offers a choice."""
    others = [token for word in statement.main if word.has("joiner:or") for token in statement.after(word)[:1]]
    return isinstance(check, PinnedValue) and any(" " in token.text for token in things_among(others))


def _bans_half_of_a_deed(statement: Statement, check: Check) -> bool:
    """ "Don't cd into a package and run make" and "no `open()` followed by `seek()`" ban neither half alone."""
    if isinstance(check, ForbiddenCommand) and check.command in _WORDS["stepping_commands"]:
        return any(other.joiner == "and" and other.sentence == statement.sentence for other in statement.beside)
    return isinstance(check, ForbiddenContent) and f"`{check.code}` followed by `" in statement.sentence


def _pins_an_argument(statement: Statement, check: Check) -> bool:
    """ "Call `search` with `deep: true`" is about that call."""
    is_passed = statement.things("code", preps=("with",)) and statement.things("code", "name", preps=("",))
    return isinstance(check, PinnedValue) and bool(is_passed)


def _bans_a_naming_pattern(statement: Statement, check: Check) -> bool:
    """Under "Naming", `get_*` is about what is defined, and a search would find every call of a library's too."""
    return _code_banned_everywhere(check).endswith("_*") and _is_under(statement, "naming_titles")


def _demands_an_option(statement: Statement, check: Check) -> bool:
    """What is offered as a shortcut or an alternative is not one more step."""
    openings = [re.split(r"\W", one.sentence.lower())[0] for one in (statement, *statement.frames[-1:])]
    return isinstance(check, RequiredBefore) and any(word in _WORDS["offers"] for word in openings)


def _protects_the_wrong_thing(statement: Statement, check: Check) -> bool:
    """Code was taken for a file, "them" for one file, or what tests may not do for what the agent may not."""
    if not isinstance(check, ProtectedPath):
        return False
    is_code = any(path in _WORDS["not_files"] for path in check.paths)
    is_one_file = len(check.paths) == 1 and re.fullmatch(r"[\w/.-]+\.\w+", check.paths[0])
    return is_code or bool(is_one_file and statement.says("them")) or any_has(statement.under("from"), "job:tests")


_SIGNS = (
    is_of_a_bystander,
    _bans_half_of_a_deed,
    _pins_an_argument,
    _bans_a_naming_pattern,
    _demands_an_option,
    _protects_the_wrong_thing,
    _bans_an_everyday_word,
    _bans_a_qualifier,
    _drops_a_restriction,
    _drops_its_condition,
    _protects_the_whole_for_a_part,
    _demands_what_cannot_pass,
    _pins_one_of_two_ways,
)
