"""A statement as a rule about commands reads it: some words narrow nothing there, and some are programs."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from tractatus_core.rules.compiler.builders.command_text import commands_in, program_of
from tractatus_core.rules.compiler.shapes import EVERYDAY
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, any_says
from tractatus_resources import load

RUNNING = load("vocabulary/running")

_WORDS = {name: frozenset(words.split()) for name, words in RUNNING["words"].items()}
_SUBCOMMANDS = frozenset(load("vocabulary/tools")["subcommands"].split())
_KIN = [frozenset(programs.split()) for programs in RUNNING["kin"].values()]
_DETERMINERS = ("a", "the", "any", "each", "every", "your", "this")
_TASK = re.compile(r"[a-z][a-z0-9-]*(?::[a-z][\w-]*)+")
_FILLER = frozenset({"mark", "mark:filler"})


def say(tokens: Iterable[Token], name: str) -> bool:
    """One of them is in that list of running.toml."""
    return any(not token.quoted and not _WORDS[name].isdisjoint(token.text.lower().split()) for token in tokens)


def stem_among(token: Token, name: str) -> str:
    """Its singular, if that is in the list."""
    word = token.text.lower()
    return next((stem for stem in (word, word.removesuffix("s"), f"{word[:-3]}y") if stem in _WORDS[name]), "")


def are_kin(command: str, other: str) -> bool:
    programs = {program_of(command), program_of(other)}
    return len(programs) == 2 and any(programs <= family for family in _KIN)


def about_commands(statement: Statement) -> Statement:
    parts = {name: _read(part, statement) for name, part in statement.parts.items()}
    scripts = RUNNING["wrapper_scripts"] if " wrapper" in statement.sentence else {}
    advice = [replace(token, text=scripts.get(token.text.lower(), token.text)) for token in statement.recommended]
    return replace(statement, main=_read(statement.main, statement), parts=defaultdict(list, parts), recommended=advice)


def _read(tokens: Sequence[Token], statement: Statement) -> list[Token]:
    found: list[Token] = []
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        word = token.text.lower()
        if any_says(found, "over") and not token.prep and statement.has("verb:run"):  # "run X over `src/`"
            token = replace(token, prep="on")
        is_category = following and following.text in ("command", "commands") and word not in _WORDS["languages"]
        if found and found[-1].shape == "command" and not found[-1].quoted and say([token], "subcommands"):
            found[-1] = replace(found[-1], text=f"{found[-1].text.lower()} {word}")
        elif found and found[-1].text.startswith("./") and not found[-1].quoted and word in _SUBCOMMANDS:
            found[-1] = replace(found[-1], text=f"{found[-1].text} {word}", shape="command", quoted=True)
        elif token.shape == "command" and token.has("files:changesets"):  # a file, unless in code marks
            found.append(replace(token, shape=""))
        elif _is_only_prose(token, found, following):
            found.append(Token(token.text, prep=token.prep))
        elif found and word == "wrapper" and (script := RUNNING["wrapper_scripts"].get(found[-1].text.lower())):
            found[-1] = replace(found[-1], text=script, quoted=True)
        elif token.shape == "command" and " -" in word and word.split()[0] in _WORDS["git_subcommands"]:
            found.append(replace(token, text=f"git {token.text}"))
        elif token.shape == "name" and word in _WORDS["actions"] and (program := _sole_program(statement)):
            found.append(replace(token, text=f"{program} {word}", shape="command"))
        elif token.shape == "command" and token.has("verb") and any_has(found[-1:], "prep"):  # "with curl"
            found.append(Token(token.text, shape="command", prep=found[-1].prep))
        elif token.shape == "command" and _lacks_its_program(word) and (program := _sole_program(statement)):
            found.append(replace(token, text=f"{program} {token.text}"))
        elif token.shape and token.text in RUNNING["tasks"]:
            found.append(replace(token, text=RUNNING["tasks"][token.text], shape="command"))
        elif token.shape == "code" and _TASK.fullmatch(token.text) and statement.has("verb:run"):
            found.append(replace(token, shape="command"))
        elif not token.shape and word in EVERYDAY and (is_category or _is_program(word, found, statement)):
            found.append(Token(word, shape="command", prep=token.prep))
        else:
            found.append(replace(token, tags=_FILLER) if token.is_unknown and word in _WORDS["idle"] else token)
    return found


def _is_only_prose(token: Token, before: Sequence[Token], following: Token | None) -> bool:
    """ "The next test" is no command, and nor is "the `reviewer` agent"."""
    if token.shape == "name":
        return following is not None and say([following], "delegates")
    is_everyday = token.text.split()[0] in _WORDS["nouns"] | _WORDS["adverbs"] if token.shape == "command" else False
    return is_everyday and not token.quoted and any_says(before[-1:], *_DETERMINERS, "same")


def _lacks_its_program(command: str) -> bool:
    """As `migrate dev` does, after `prisma db push`."""
    return " " in command and command.split()[0] in _WORDS["actions"]


def _sole_program(statement: Statement) -> str:
    """The one program that is named nearby, whose subcommand a bare `apply` may be."""
    nearby = [token for other in (statement, *statement.beside, *statement.frames[-1:]) for token in other.main]
    programs = {
        program_of(text) for text in commands_in([*nearby, *statement.recommended]) if not _lacks_its_program(text)
    }
    return programs.pop() if len(programs) == 1 else ""


def _is_program(word: str, before: Sequence[Token], statement: Statement) -> bool:
    """As "black" and "docker" are after "run", beside an option, or set against their kin."""
    last = [token for token in before if not token.has("mark")][-1:]
    if word in _WORDS["adverbs"] and not any_has(before[-1:], "verb:run", "prep:with"):
        return False
    if word in _WORDS["nouns"] and any_says(before[-1:], *_DETERMINERS):
        return False
    if statement.says("commands") and statement.things("command") and statement.has("joiner:and"):
        return word not in _WORDS["languages"]  # "rails and rspec commands"
    if any_has(last, "verb:run") or (any_has(last, "prep") and statement.things("option")):
        return True
    nearby = [*statement.tokens, *statement.recommended, *(t for other in statement.beside for t in other.main)]
    others = [*commands_in(nearby), *(token.text.lower() for token in nearby if token.text.lower() in EVERYDAY)]
    is_used = any_has(last, "verb:use") and not any(t.text.lower() == word and t.has("language") for t in nearby)
    return is_used or any(are_kin(word, other) for other in others if {word, other} != {"make", "just"})
