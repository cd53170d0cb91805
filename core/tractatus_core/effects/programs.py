"""What a program's arguments mean, by the knowledge in resources/programs."""

import os
import re
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from typing import Any, NamedTuple

from tractatus_core.effects.model import Run
from tractatus_resources import load_all


def _merged(first: Any, second: Any) -> Any:
    """Several files may each know something about one program."""
    if isinstance(first, dict):
        return first | {key: _merged(first.get(key), value) for key, value in second.items()}
    return first + second if isinstance(first, list) else second


_DATA: dict[str, Any] = reduce(_merged, load_all("programs").values())
_COMMANDS: dict[str, dict[str, Any]] = _DATA["commands"]
# "gh pr create" makes "gh pr" a subcommand too.
_NAMES = {name.rsplit(" ", cut)[0] for name in _COMMANDS for cut in range(name.count(" ") + 1)}
_VERSION_SUFFIX = re.compile(rf"^({'|'.join(_DATA['versioned'])})[\d.]*$")
_VALUED = ("valued", "code_options", "input_options", "output_options", "stdin_options", "credential_options")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")


@dataclass(frozen=True)
class Command:
    """A program, or one of its subcommands. programs/common.toml explains the fields."""

    valued: frozenset[str] = frozenset()
    synonyms: Mapping[str, str] = field(default_factory=dict)
    chdir: Sequence[str] = ()
    single_dash: bool = False
    aliases: Mapping[str, str] = field(default_factory=dict)
    builtins: Sequence[str] = ()
    wraps_after: int | None = None
    wraps_option: str = ""
    inert_with: Sequence[str] = ()
    script_option: str = ""
    joins: bool = False
    remote: bool = False
    does: str = ""
    skips_operands: int = 0
    instead_of_operand: Sequence[str] = ()
    quiet_with: Sequence[str] = ()
    input_options: Sequence[str] = ()
    output_options: Sequence[str] = ()
    stdin_options: Sequence[str] = ()
    credential_options: Sequence[str] = ()
    language: str = ""
    code_options: Sequence[str] = ()
    code_operand: bool = False
    contacts: str = ""


class Invocation(NamedTuple):
    run: Run
    command: Command
    name: str  # with any known subcommand: "uv run"
    operands: tuple[str, ...]  # the words after that name
    wrapped: tuple[str, ...]  # the command line that it would start
    wrapped_env: dict[str, str]
    tail: tuple[str, ...] = ()  # the arguments from the first operand on, as typed


def knowledge(table: str) -> Any:
    """One of the other tables in resources/programs."""
    return _DATA[table]


@lru_cache(maxsize=1024)
def usual_name(path: str) -> str:
    name = os.path.basename(path).removesuffix(".exe")
    name = name[0] + name[1:].partition("@")[0] if name else name  # npx prettier@3
    name = _VERSION_SUFFIX.sub(r"\1", name)
    return str(_DATA["same_as"].get(name, name))


def read_invocation(argv: Sequence[str]) -> Invocation:
    """Split a command line into words and options. Rules and boundaries read their own patterns with this too."""
    program = name = usual_name(argv[0])
    command = _command(name)
    words: list[str] = []
    options: dict[str, tuple[str, ...]] = {}
    env: dict[str, str] = {}
    rest = deque(argv[1:])
    named = 0  # how many of the words belong to `name`
    options_ended = False
    tail: tuple[str, ...] = ()

    while rest:
        argument = rest.popleft()
        if argument == "--" == command.wraps_option:
            return Invocation(_run(program, argv, words, options), command, name, (*words[named:],), (*rest,), env)
        if argument == "--" and not options_ended:
            options_ended = True
        elif argument == command.wraps_option != "" and not words:
            return Invocation(_run(program, argv, words, options), command, f"{name} {argument}", (), (*rest,), env)
        elif argument.startswith("-") and argument != "-" and not options_ended:
            for option, values in _read_options(argument, rest, command):
                options[option] = options.get(option, ()) + values
        elif argument.startswith("+") and program == "cargo" and not words:
            options["+toolchain"] = (argument[1:],)
        elif _starts_wrapped(command, len(words) - named) and f"{name} {argument}" not in _NAMES:
            if not _ASSIGNMENT.match(argument):
                rest.appendleft(argument)
                break
            variable, _, env[variable] = argument.partition("=")
        else:
            for word in _spelled_out(argument, command) if len(words) == named else [argument]:
                if len(words) == named and f"{name} {word}" in _NAMES:
                    name, named = f"{name} {word}", named + 1
                    command = _command(name)
                words.append(word)
            if not tail and len(words) > named:
                tail = (argument, *rest)

    run = _run(program, argv, words, options)
    wrapped = () if run.has(*command.inert_with) else tuple(rest)
    return Invocation(run, command, name, run.words[named:], wrapped, env, tail)


def _starts_wrapped(command: Command, operands: int) -> bool:
    return command.wraps_after is not None and operands >= command.wraps_after


def _run(program: str, argv: Sequence[str], words: list[str], options: dict[str, tuple[str, ...]]) -> Run:
    return Run(program, argv[0], tuple(argv[1:]), tuple(words), options)


def _spelled_out(word: str, command: Command) -> list[str]:
    if word in command.aliases:
        return command.aliases[word].split()
    if command.builtins and word not in command.builtins:
        return ["run", word]
    return [word]


def _read_options(argument: str, rest: deque[str], command: Command) -> list[tuple[str, tuple[str, ...]]]:
    def read(spelling: str, attached: str | None) -> tuple[str, tuple[str, ...]]:
        option = command.synonyms.get(spelling, spelling)
        if attached is None and option in command.valued and rest:
            attached = rest.popleft()
        return option, () if attached is None else (attached,)

    if argument.startswith("--") or command.single_dash:
        spelling, equals, value = argument.partition("=")
        return [read(spelling, value if equals else None)]
    cluster: list[tuple[str, tuple[str, ...]]] = []
    for position, letter in enumerate(argument[1:], start=2):
        if command.synonyms.get(f"-{letter}", f"-{letter}") in command.valued:
            return [*cluster, read(f"-{letter}", argument[position:] or None)]
        cluster.append(read(f"-{letter}", None))
    return cluster


@lru_cache(maxsize=1024)
def _command(name: str) -> Command:
    entry = dict(_COMMANDS.get(name, {}))
    entry = _merged(_COMMANDS.get(entry.pop("like", ""), {}), entry)
    entry["valued"] = frozenset(option for key in _VALUED for option in entry.get(key, ()))
    if " " in name:  # a subcommand takes its program's options too
        parent = _command(name.rpartition(" ")[0])
        entry["valued"] |= parent.valued - set(entry.pop("unvalued", ()))
        entry["synonyms"] = {**parent.synonyms, **entry.get("synonyms", {})}
        entry = {"chdir": parent.chdir, "single_dash": parent.single_dash, **entry}
    return Command(**entry)
