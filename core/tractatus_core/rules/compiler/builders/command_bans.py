"""The check for one banned command, with all that excuses it."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from tractatus_core.effects.programs import usual_name
from tractatus_core.rules.checks.command import ForbiddenCommand
from tractatus_core.rules.compiler.builders import command_text
from tractatus_core.rules.compiler.builders.command_text import (
    commands_in,
    is_wrapper,
    narrows,
    program_of,
    without_launcher,
)
from tractatus_core.rules.compiler.builders.command_words import RUNNING
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import any_has, things_among
from tractatus_resources import load

_TOOLS = load("vocabulary/tools")
_WITH_PATH = re.compile(r"^([a-z][\w-]*) [\w./-]*/[\w./-]*$")


def ban_of(statement: Statement, command: str, mentioning: tuple[str, ...]) -> Iterator[ForbiddenCommand]:
    advice = _advice(statement)
    fine = [*advice, *(text for other in statement.allowed for text in commands_in(other.main))]
    command = _what_is_wrong(statement, command, advice, fine)
    unless = _excuses(statement, command, fine)
    command = " ".join(word for at, word in enumerate(command.split(" ")) if not (at and word in _missing(statement)))
    at_root = _is_at_root(statement, command) or None
    if command not in fine or at_root:
        is_bare = statement.has("noun:bare") and not unless and not advice
        whole = is_bare or _is_of_everything(statement, command) or any(narrows(text, command) for text in fine)
        yield ForbiddenCommand(
            command=command,
            unless=unless,
            whole=whole,
            at_root=at_root,
            mentioning=mentioning,
            instead=[*advice, ""][0],
        )


def _advice(statement: Statement) -> list[str]:
    """What to run instead. The subject of "X is slow, so never run it" is none."""
    named = [token for token in statement.recommended if not (statement.is_contrast and token in statement.main)]
    subjects = commands_in(
        [
            token
            for other in statement.beside
            for token in other.main
            if things_among(other.words[:1]) and not token.prep
        ]
    )
    found = [text for text in commands_in(named, True) if not (text in subjects and statement.has("noun:pronoun"))]
    return [text for text in found if not any(text in fuller.split()[1:] for fuller in found)]  # "nx (`pnpm nx build`)"


def _what_is_wrong(statement: Statement, command: str, advice: Sequence[str], fine: Sequence[str]) -> str:
    """An example without the parts that are beside the point."""
    if statement.is_sample and not advice:
        command = re.sub(r"(?<= )(--?[\w-]+) .*", r"\1", command)
    if (statement.is_contrast or statement.leans_on) and advice and not command.startswith("@"):
        command = min((command_text.difference(command, right) for right in advice), key=len)
    if not any(program_of(without_launcher(text)) == program_of(without_launcher(command)) for text in fine):
        command = without_launcher(command)
    is_other_way = advice and program_of(command) not in (*map(program_of, advice), *_TOOLS["interpreters"])
    return (
        _WITH_PATH.sub(r"\1", command) if is_other_way and (statement.is_contrast or statement.is_sample) else command
    )


def _is_of_everything(statement: Statement, command: str) -> bool:
    is_of_a_list = any(word.text == "all" and after.has("verdict", "cue") for word, after in pairwise(statement.main))
    is_its_reach = " -" not in command or any_has(statement.under("on"), "noun:whole")
    return (statement.has("noun:whole") and is_its_reach and not is_of_a_list) or statement.says(
        "unfiltered", "unscoped"
    )


def _is_at_root(statement: Statement, command: str) -> bool:
    """It says so, or the clause that its "that" points to does."""
    meant = [
        other for other in statement.beside if statement.has("noun:pronoun") and command in commands_in(other.main)
    ]
    return any(one.has("files:root") for one in (statement, *meant))


def _missing(statement: Statement) -> list[str]:
    """What a run may not be without."""
    named = statement.part("except", "unless", "without")
    return [
        t.text for t in named if t.shape in ("option", "variable") or (t.quoted and re.fullmatch(r"\w+=\S+", t.text))
    ]


def _excuses(statement: Statement, command: str, fine: Sequence[str]) -> tuple[str, ...]:
    found = commands_in(statement.part("except", "unless", "without"))
    if not (command.startswith("@") and statement.has("noun:whole")):
        found += [
            command_text.excuse(text, command) for text in fine if text != command and _is_a_form_of(text, command)
        ]
    found += _ways_round(statement, command, fine)
    offered = [] if command.startswith("@") else statement.recommended
    offered = [*offered, *(token for other in statement.allowed for token in other.main)]
    found += [token.text for token in offered if token.shape == "option" and token.text not in command.split()]
    return tuple(dict.fromkeys([*_missing(statement), *(text for text in found if not command.endswith(f" {text}"))]))


def _is_a_form_of(fine: str, command: str) -> bool:
    return is_wrapper(fine) or command_text.covers(command, fine) or command_text.wraps(fine, command)


def _ways_round(statement: Statement, command: str, fine: Sequence[str]) -> list[str]:
    """Another spelling, such as `python3`, or the container or environment that the passage has in mind."""
    beside = [text for other in statement.beside if not other.bans for text in commands_in(other.main)]
    found = [text for text in beside if " " not in text and text != command == usual_name(text)]
    if statement.says("host", "locally"):
        found += filter(None, map(command_text.wrapper_of, beside))
    if command in _TOOLS["interpreters"]:
        found += [f"{text} run" for text in beside if f"{text} run" in _TOOLS["wrappers"]]
    if statement.says("directly") and not fine:
        found += [name for name in _TOOLS["launchers"] if command in RUNNING["wrapped"].get(name, ())]
    return found
