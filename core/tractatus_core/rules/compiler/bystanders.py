"""Signs that a check is about something that only stands near its rule: a cure, a means, an example, a label."""

import re

from tractatus_core.rules.checks.command import ForbiddenCommand
from tractatus_core.rules.checks.content import ForbiddenContent
from tractatus_core.rules.checks.dependency import NewDependency
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.message import Message
from tractatus_core.rules.checks.order import RequiredBefore
from tractatus_core.rules.checks.path import ProtectedPath
from tractatus_core.rules.checks.pinned import PinnedValue
from tractatus_core.rules.compiler.shapes import PROGRAMS
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import any_has, any_says, things_among
from tractatus_resources import load

_WORDS = load("vocabulary/sifting")
_ADVICE = re.compile(r"[-—–] +use `")
_DESCRIBED_COMMAND = re.compile(r"`[^`]+` ?[-—–:] ")


def is_of_a_bystander(statement: Statement, check: Check) -> bool:
    return any(sign(statement, check) for sign in _SIGNS)


def _bans_the_cure(statement: Statement, _: Check) -> bool:
    """ "Don't print - use `log()`" and "Skip slow tests: `pytest -m fast`" advise what follows the break."""
    if not (statement.bans and statement.leans_on):
        return False
    is_advised = statement.joiner == "-" and bool(_ADVICE.search(statement.sentence)) and not statement.is_contrast
    is_how_to = statement.joiner == ":" and any_says(statement.words[:1], *_WORDS["selecting_verbs"])
    return is_advised or (is_how_to and any(" -" in token.text for token in statement.things("command")))


def _bans_what_is_offered(statement: Statement, _: Check) -> bool:
    """ "You can skip hooks with `--no-verify`" gives leave, and "avoid it by running X" advice."""
    opening = " ".join(re.findall(r"[\w']+", " ".join([*statement.leans_on[:1], statement.sentence]).lower())[:3])
    return statement.bans and opening.startswith(tuple(_WORDS["offering_openings"]))


def _bans_the_enforcer(statement: Statement, check: Check) -> bool:
    """In "ruff will reject it", ruff is not what is rejected."""
    last = statement.words[-1].text.lower().split()[-1] if statement.words else ""
    is_subject = bool(things_among(statement.words[:1])) and statement.joiner != "."
    return isinstance(check, ForbiddenCommand) and is_subject and last in ("it", "them")


def _bans_by_a_description(statement: Statement, check: Check) -> bool:
    """ "`make test` - unit tests only (no network)" tells what the command does."""
    if not (_DESCRIBED_COMMAND.match(statement.sentence) or statement.joiner == "("):
        return False
    is_borrowed = statement.joiner == "(" and bool(statement.leans_on)
    has_own_subject = any(not (token.shape or token.has("cue", "verb", "verdict")) for token in statement.words[:2])
    if isinstance(check, ForbiddenCommand | ProtectedPath) and is_borrowed:
        return (
            has_own_subject and not statement.has("verdict", "sign:poor", "verb:edit") and statement.has("noun", "sign")
        )
    is_quoted = any(token.quoted for token in things_among(statement.main))
    is_in_passing = (statement.is_contrast and not is_quoted) or statement.has("cue:only")
    return isinstance(check, ForbiddenCommand | NewDependency) and statement.joiner != "(" and is_in_passing


def _bans_a_deed_for_its_object(statement: Statement, check: Check) -> bool:
    """ "Never commit this file" bans no commit, and "no breaking changes" no edit."""
    if isinstance(check, ProtectedPath):
        return any_says(statement.under(""), *_WORDS["sorts_of_change"])
    has_object = any_says(statement.under(""), "file", "files", "folder", "directory")
    is_of_one_thing = (has_object and statement.says("this", "that", "these", "those")) or len(
        statement.unknown("")
    ) > 1
    is_of_one_thing = is_of_one_thing or any_says(statement.under("to"), "branch")
    is_whole = isinstance(check, ForbiddenCommand) and check.command in ("@commit", "@push", "@stage", "@publish")
    return is_whole and is_of_one_thing


def _bans_a_means(statement: Statement, check: Check) -> bool:
    """In "don't install X with Y" and "add no `Y` entry", Y is no package."""
    named = check.packages if isinstance(check, NewDependency) else (getattr(check, "imports", ""),)
    return statement.bans and any(
        token.prep == "with" or any_says(statement.after(token)[:1], *_WORDS["file_parts"])
        for token in things_among(statement.main)
        if token.text in named
    )


def _bans_an_illustration(statement: Statement, check: Check) -> bool:
    """What follows "e.g." is the good form when "not" comes after it, and is not banned by a "not" in the subject."""
    examples = things_among(statement.under("example"))
    is_good_form = isinstance(check, ForbiddenContent) and bool(things_among(statement.part("rejected")))
    cues = [token for token in statement.under("", "on", "of") if token.has("cue:forbid", "cue:require")]
    is_demand = len(cues) == 2 and cues[1].has("cue:require") and cues[1] not in statement.after(cues[0])[:1]
    is_labelled = statement.sentence.lower().startswith(("example:", "for example")) and not statement.leans_on
    return statement.bans and bool((examples and (is_good_form or is_demand)) or (is_labelled and statement.unknown()))


def _bans_a_line_for_its_block(statement: Statement, check: Check) -> bool:
    """Under "Bad (too vague):" the fault is not in any one line, and under "No empty catch" the title is the rule."""
    if not (statement.is_sample and statement.bans):
        return False
    is_explained = any(re.match(r"\W*(\w+ )?\(.*\w \w.*\)\W*$", lead) for lead in statement.leans_on)
    is_titled = (
        isinstance(check, ForbiddenContent)
        and bool(check.named)
        and any(frame.bans and frame.has("construct") for frame in statement.frames)
    )
    return is_explained or is_titled


def _bans_an_absence(statement: Statement, check: Check) -> bool:
    """ "It defines two steps (no `pre-commit` hook)" bans no program."""
    is_remark = statement.joiner == "(" and statement.says("no") and not statement.has("verb")
    return is_remark and isinstance(check, ForbiddenCommand) and " " not in check.command and check.command[0].isalpha()


def _bans_an_owner(statement: Statement, check: Check) -> bool:
    """ "Not Node's `fs`" bans no Node."""
    owners = re.findall(r"\b(\w+)['’]s\b", statement.sentence.lower())
    return isinstance(check, ForbiddenCommand) and check.command in owners


def _bans_an_adjective(_: Statement, check: Check) -> bool:
    return isinstance(check, ForbiddenContent) and check.code.endswith(tuple(_WORDS["adjective_endings"]))


def _closes_all_other_folders(statement: Statement, check: Check) -> bool:
    """ "Use `console` only in `cli/`" and "touch `v1/` only to fix bugs" leave the other folders open."""
    is_of_purpose = re.search(r"` only (to|for|when|if)\b", statement.sentence)
    is_of_code = statement.has("verb:use") and statement.things("code", "name", preps=("",))
    return isinstance(check, ProtectedPath) and check.paths == ("**",) and bool(is_of_code or is_of_purpose)


def _takes_a_command_for_a_message(statement: Statement, check: Check) -> bool:
    commands = [token.text for token in statement.things("command") if token.quoted and " " in token.text]
    return isinstance(check, Message) and any(text in commands for text in (check.text, *check.formats))


def _takes_scopes_for_types(statement: Statement, check: Check) -> bool:
    opening = re.findall(r"\w+", statement.sentence.lower())[:1]
    is_of_scopes = opening in (["scope"], ["scopes"]) or statement.says(*_WORDS["scope_words"])
    return isinstance(check, Message) and bool(check.types) and is_of_scopes


def _pins_a_possibility(statement: Statement, check: Check) -> bool:
    """ "`DEBUG=1` prints each query" tells what a value does, and "such as Python 3.9" names one of many."""
    if not isinstance(check, PinnedValue):
        return False
    subject, following = statement.words[:1], statement.words[1:2]
    is_subject = any(token.shape == "variable" for token in subject) and any_has(following, "form:s")
    is_described = statement.mood == "none" and is_subject and not any_has(following, "noun:copula")
    return is_described or (statement.says("may", "might") and bool(statement.under("example")))


def _demands_what_others_run(statement: Statement, check: Check) -> bool:
    """ "CI runs X on every PR" asks nothing of the agent, and in "check `main` status", `main` is no command."""
    if not isinstance(check, RequiredBefore):
        return False
    is_by_ci = any_says(statement.words[:1], "ci") and any_has(statement.words[1:2], "form:s")
    names = [token for token in statement.things("name") if (token.text,) == check.run and token.text not in PROGRAMS]
    is_a_label = any(statement.after(name) for name in names) and not statement.has("verb:run", "verb:succeed")
    return statement.mood == "none" and (is_by_ci or is_a_label)


_SIGNS = (
    _bans_the_cure,
    _bans_what_is_offered,
    _bans_the_enforcer,
    _bans_by_a_description,
    _bans_a_deed_for_its_object,
    _bans_a_means,
    _bans_an_illustration,
    _bans_a_line_for_its_block,
    _bans_an_absence,
    _bans_an_owner,
    _bans_an_adjective,
    _closes_all_other_folders,
    _takes_a_command_for_a_message,
    _takes_scopes_for_types,
    _pins_a_possibility,
    _demands_what_others_run,
)
