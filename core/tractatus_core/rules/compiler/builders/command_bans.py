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
    program_of,
    without_launcher,
)
from tractatus_core.rules.compiler.builders.command_words import RUNNING
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has
from tractatus_resources import load

_TOOLS = load("vocabulary/tools")


def ban_of(statement: Statement, command: str, mentioning: tuple[str, ...]) -> Iterator[ForbiddenCommand]:
    advice = commands_in(
        [t for t in statement.recommended if not (statement.is_contrast and t in statement.main)], True
    )
    subjects = commands_in([token for other in statement.beside for token in other.words[:1]])
    advice = [text for text in advice if not (text in subjects and statement.has("noun:pronoun"))]
    fine = [*advice, *(text for other in statement.allowed for text in commands_in(other.main))]
    if statement.is_sample and not advice:
        command = re.sub(r"(?<= )(--?[\w-]+) .*", r"\1", command)
    if (statement.is_contrast or statement.leans_on) and advice and not command.startswith("@"):
        command = min((command_text.difference(command, right) for right in advice), key=len)
    if not any(program_of(without_launcher(text)) == program_of(without_launcher(command)) for text in fine):
        command = without_launcher(command)
    if statement.is_contrast or statement.is_sample:
        command = _without_instances(command, advice)
    unless = _excuses(statement, command, fine)
    command = " ".join(word for at, word in enumerate(command.split(" ")) if not (at and word in _missing(statement)))
    is_bare = statement.has("noun:bare") and not unless and not advice
    is_of_all = statement.has("noun:whole") and not any(
        w.text == "all" and a.has("verdict", "cue") for w, a in pairwise(statement.main)
    )
    is_whole = (is_of_all and (" -" not in command or any_has(statement.under("on"), "noun:whole"))) or statement.says(
        "unfiltered", "unscoped"
    )
    at_root = any_has(_where(statement, command), "files:root") or None
    if command not in fine or at_root:
        whole = is_bare or is_whole or any(command_text.narrows(text, command) for text in fine)
        yield ForbiddenCommand(
            command=command,
            unless=unless,
            whole=whole,
            at_root=at_root,
            mentioning=mentioning,
            instead=[*advice, ""][0],
        )


def _where(statement: Statement, command: str) -> list[Token]:
    """Its own words, and those of the clause that its "that" points to."""
    is_pointing = statement.has("noun:pronoun")
    return [
        t
        for o in (statement, *statement.beside)
        if o is statement or (is_pointing and command in commands_in(o.main))
        for t in o.main
    ]


def _without_instances(command: str, advice: Sequence[str]) -> str:
    """Where the right way starts another program, the wrong example's files are beside the point."""
    is_other_way = advice and all(program_of(text) != program_of(command) for text in advice)
    return (
        re.sub(r"^([a-z][\w-]*) [\w./-]*/[\w./-]*$", r"\1", command)
        if is_other_way and program_of(command) not in _TOOLS["interpreters"]
        else command
    )


def _missing(statement: Statement) -> list[str]:
    """What a run may not be without."""
    named = statement.part("except", "unless", "without")
    return [
        t.text for t in named if t.shape in ("option", "variable") or (t.quoted and re.fullmatch(r"\w+=\S+", t.text))
    ]


def _excuses(statement: Statement, command: str, fine: Sequence[str]) -> tuple[str, ...]:
    found = [*commands_in(statement.part("except", "unless", "without")), *_missing(statement)]
    if not (command.startswith("@") and any_has(statement.main, "noun:whole")):
        covered = [
            text
            for text in fine
            if text != command
            and (is_wrapper(text) or command_text.covers(command, text) or command_text.wraps(text, command))
        ]
        found += [command_text.excuse(text, command) for text in covered]
    named_beside = [text for other in statement.beside if not other.bans for text in commands_in(other.main)]
    found += [text for text in named_beside if " " not in text and text != command == usual_name(text)]  # python3
    if statement.says("host", "locally"):  # but in the container that is named
        found += [command_text.wrapper_of(text) for text in named_beside if command_text.wrapper_of(text)]
    if command in _TOOLS["interpreters"]:  # "never the system python: go through uv"
        found += [f"{text} run" for text in named_beside if f"{text} run" in _TOOLS["wrappers"]]
    if statement.says("directly") and not fine:  # but through the project's environment
        found += [w for w, programs in RUNNING["wrapped"].items() if command in programs and w in _TOOLS["launchers"]]
    offered = [
        *statement.recommended * (not command.startswith("@")),
        *(token for other in statement.allowed for token in other.main),
    ]
    found += [token.text for token in offered if token.shape == "option" and token.text not in command.split()]
    return tuple(dict.fromkeys(t for t in found if t in _missing(statement) or not command.endswith(f" {t}")))
