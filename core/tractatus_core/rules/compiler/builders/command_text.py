"""Reading and comparing the commands that a statement quotes."""

import re
from collections.abc import Sequence

from tractatus_core.rules.checks import command_patterns
from tractatus_core.rules.compiler.shapes import is_script
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, meanings
from tractatus_resources import load

_TOOLS = load("vocabulary/tools")
_WRAPPER = re.compile(
    rf"(?:{'|'.join(map(re.escape, _TOOLS['wrappers']))})(?: -\S+| <.*>| \.\.\.)*"
    r"|docker(?:[ -]compose)? (?:exec|run)(?: -\S+)* [\w-]+|(?:aws-vault exec|doppler run|op run|mise exec) .*--"
    r"|timeout \w+|sudo -u \w+|nix develop (?:-c|--command)"
)


def command_of(token: Token, is_run: bool = False) -> str:
    """The command that a token names, if it names one. After "run", any plain name does."""
    if token.shape == "command":
        text = token.text.removeprefix("$ ")
        return text if token.quoted or " " in text else str(_TOOLS["spellings"].get(text.lower(), text.lower()))
    is_runnable = token.shape == "name" and token.quoted and token.text.islower()
    is_runnable = is_runnable or (token.shape == "path" and token.text.endswith((".py", ".js", ".ts", ".rb", ".mjs")))
    return token.text if (token.shape == "path" and is_script(token.text)) or (is_run and is_runnable) else ""


def commands_in(tokens: Sequence[Token], is_run: bool = False) -> list[str]:
    return [command for token in tokens if (command := command_of(token, is_run and not token.prep))]


def program_of(command: str) -> str:
    return command.split()[0].rpartition("/")[2]


def without_launcher(command: str) -> str:
    """`npx prisma db push` is `prisma db push`, however that is started."""
    launcher = next((name for name in _TOOLS["launchers"] if re.match(rf"{name} \w", command)), "")
    return command.removeprefix(launcher).strip()


def without_placeholders(command: str) -> str:
    """`pnpm --filter <name> lint FILE` is `pnpm lint`."""
    kept: list[str] = []
    for word in re.findall(r"<[^<>]*>\S*|\[[^\]]*\]|\S+", command):
        if not (kept and command_patterns.is_placeholder(word)):
            kept.append(word)
        elif kept[-1] in (*_TOOLS["narrowing_options"], *_TOOLS["valued_options"], "--", "--directory", "--file"):
            kept.pop()
    return " ".join(kept)


def is_wrapper(command: str) -> bool:
    return bool(_WRAPPER.fullmatch(command))


def wrapper_of(command: str) -> str:
    """The wrapper that it starts with, without that wrapper's arguments."""
    return next((str(name) for name in _TOOLS["wrappers"] if f"{command} ".startswith(f"{name} ")), "")


def without_operands(command: str) -> str:
    return re.sub(r" (?:\./\.\.\.|\.|<.*)$", "", command)


def hosts_nearby(statement: Statement, others: Sequence[Statement]) -> list[str]:
    """The commands that an option on its own is meant for, if they are named close by."""
    named = next(filter(None, map(commands_in, (statement.part("if"), *(other.main for other in others)))), [])
    named = [text for text in named if program_of(text) == program_of(named[0])]
    named = named or [f"@{name}" for name in meanings(statement.part("if"), "act")][:1]
    acts = meanings((token for other in others for token in other.words[:1]), "act")
    named = named or [f"@{act}" for act in acts if act in ("commit", "push")][:1]
    subjects = [token for other in others if other.sentence == statement.sentence for token in other.words[:1]]
    named = named or commands_in(subjects, is_run=True)[:1]  # a program that the vocabulary lacks
    return list(dict.fromkeys(without_operands(text.partition(" -")[0]) for text in named))


def with_option(host: str, option: str) -> str:
    """A long option means the same to every command of an activity; a short one needs its command."""
    if host.startswith("@"):
        first, *others = command_patterns.ACTIVITIES[host[1:]]["commands"]
        is_a_job = others and " -" not in first and len(option) < 4
        host = host if is_a_job else first.partition(" -")[0] if not others or len(option) < 4 else "*"
        host = "*" if option in _TOOLS["general_options"] else host
    if host == "*":
        return option
    return f"{host} {option}" if option.startswith("-") else f"{option} {host}"


def difference(wrong: str, right: str) -> str:
    """Of two examples, what makes the wrong one wrong: it without the tail that they share."""
    words, others = wrong.split(), right.split()
    is_respelled = program_of(wrong) in (program_of(right), *_TOOLS["outdated_spellings"])
    while len(words) > 1 and len(others) > 1 and words[-1] == others[-1]:
        if len(words) == 2 and (words[0] == others[0] or not (is_respelled or re.search(r"[/.<]", words[-1]))):
            break
        words, others = words[:-1], others[:-1]
    return " ".join(words)


def covers(command: str, other: str) -> bool:
    return any(command_patterns.matching(command, run) for run in command_patterns.runs_of(other))


def excuse(fine: str, command: str) -> str:
    """What a recommended command has that the banned one lacks."""
    wrapper = wrapper_of(fine)
    if wrapper and not command.startswith(wrapper):
        return wrapper
    if "/" in fine.split()[0] and program_of(fine) == command:  # `.venv/bin/pytest tests/`
        return fine.split()[0]
    extra = [word for word in fine.split() if word not in command.split()]
    return extra[0] if extra and re.match(r"-|[A-Z_]+=", extra[0]) else fine


def wraps(fine: str, command: str) -> bool:
    """As `nix-shell --run 'just lint'` does `just`."""
    return bool(wrapper_of(fine)) and not wrapper_of(command) and program_of(command) in re.split(r"[\s'\"]+", fine)


def narrows(fine: str, command: str) -> bool:
    """It is the same command, for some files or tests only."""
    extra = fine.removeprefix(command).split()[:1] if fine.startswith(f"{command} ") else []
    return any(word in (*_TOOLS["narrowing_options"], "--") or re.search(r"[/<]", word) for word in extra)
