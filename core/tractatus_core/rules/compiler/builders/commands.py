"""Banned commands, options and activities."""

import re
from collections.abc import Iterator, Sequence

from tractatus_core.rules.checks.command import ForbiddenCommand, ForbiddenTool
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.compiler.builders import command_text
from tractatus_core.rules.compiler.builders.command_text import command_of, commands_in, is_wrapper
from tractatus_core.rules.compiler.scope import is_conditional
from tractatus_core.rules.compiler.shapes import EVERYDAY, is_script
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, meanings
from tractatus_resources import load

_TOOLS = load("vocabulary/tools")
_RUNNING = {"run", "use", "succeed", "install", "write", "include", "finish", "begin"}
_CHECKING = ("tests", "e2e", "lint", "format", "typecheck", "build")  # banned only with "run"
_OBJECTS = ("files", "construct", "noun:secret", "noun:green", "noun:runtime", "trait")
_COMPOUND = re.compile(r"&&|\||<<|\s>")


def banned(statement: Statement) -> Iterator[Check]:
    is_by_means = statement.things("command", "option", preps=("with", "example"))
    is_of_running = not statement.verbs or statement.verbs & _RUNNING or statement.acts or is_by_means
    is_only_a_title = statement.is_lead_in and not (statement.things("command") or statement.acts)
    if (
        not is_of_running
        or is_only_a_title
        or (statement.leans_on and statement.part("if"))
        or is_conditional(statement)
    ):
        return
    tools = [
        token.text for token in statement.main if token.text in _TOOLS["agent_tools"] or token.text.startswith("mcp__")
    ]
    yield from (ForbiddenTool(tool=tool) for tool in tools)
    named = _named(statement)
    options = [token.text for token in statement.things("option", "variable")]
    if _is_narrowed(statement) if named or options else _has_object(statement):
        return
    commands = [command_of(token, True) or token.text.lower() for token in named]
    for command in (
        _with_options(statement, named, commands, options) if options else commands or _activities(statement)
    ):
        if not _COMPOUND.search(command):
            yield from _ban(statement, command)


def _named(statement: Statement) -> list[Token]:
    is_run, is_used = statement.has("verb:run"), statement.has("verb:use", "verb:run")
    is_in_code = any_has([*statement.under("in"), *statement.surroundings], "files") and not is_run
    if is_in_code and all(token.text in _TOOLS["also_code"] for token in statement.things("command")):
        return []
    if statement.says("+"):  # "never `mv` + `git add`" bans neither alone
        return []
    named = [
        token
        for token in statement.main
        if command_of(token, is_run and not token.prep)
        and (token.shape == "command" or is_run or (is_used and is_script(token.text)))
    ]
    everyday = [t for t in statement.main if t.is_unknown and t.text.lower() in EVERYDAY - {"git"} and is_used]
    return named or everyday


def _with_options(
    statement: Statement, named: Sequence[Token], commands: Sequence[str], options: Sequence[str]
) -> list[str]:
    """ "No `sudo` or `--force`" bans each, where "`git push` with `--force`" bans the pair."""
    things = statement.things("command", "option", "variable")
    between = statement.main[statement.main.index(things[0]) : statement.main.index(things[-1])]
    is_list = all(t.prep == things[0].prep for t in things) and any(t.text == "," or t.has("joiner") for t in between)
    alone = [
        command for command, token in zip(commands, named, strict=True) if is_list and token.prep in ("", "example")
    ]
    hosts = [command for command in commands if command not in alone] or _activities(statement)
    if not hosts:
        is_distinct = all(len(option) > 4 and option != "--all" for option in options)
        described = [other for other in (*statement.frames[-1:], *statement.beside) if other.mood == "none"]
        nearby = command_text.host_nearby(statement, [] if is_distinct and options != ["--force"] else described)
        hosts = [nearby or "*"] if nearby or is_distinct else [command.partition(" -")[0] for command in alone[:1]]
    return [*alone, *(command_text.with_option(host, option) for host in hosts for option in options)]


def _activities(statement: Statement) -> list[str]:
    is_run = statement.has("verb:run")
    acts = [act for act in statement.acts if act not in _CHECKING or is_run]
    jobs = [job for job in meanings(statement.under("", "of"), "job") if job not in _CHECKING or is_run]
    if {"force_push", "tag"} & set(acts) and not statement.has("joiner"):
        acts = [act for act in acts if act != "push"]
    is_other_act = not is_run and statement.verbs - {"use", "edit", "write", "create", "include"} and not acts
    return [] if is_other_act else [f"@{name}" for name in dict.fromkeys([*acts, *jobs])]


def _has_object(statement: Statement) -> bool:
    """ "Never commit broken code" bans no commit, and nor does "stay off main: no commits there"."""
    tags = (*_OBJECTS, "noun:value") if statement.has("act") else _OBJECTS
    objects = [t for t in statement.main if t.shape or (t.has(*tags) and not t.has("job", "act", "files:root"))]
    is_of_a_branch = statement.has("act:commit") and any(o.bans and o.says("main", "master") for o in statement.beside)
    is_release = statement.acts in (["deploy"], ["publish"])
    return bool(statement.unknown() or is_of_a_branch or (objects and not is_release))


def _is_narrowed(statement: Statement) -> bool:
    """ "Never run X on production" does not ban every X."""
    first = next((token for token in statement.main if token.shape), statement.main[0])
    after = [token for token in statement.after(first) if not token.is_mark]
    strange = [token for token in statement.unknown("") if token not in after and token.text.lower() not in EVERYDAY]
    is_other_act = strange and first.prep not in ("with", "example") and not statement.verbs & _RUNNING
    is_attribute = not first.quoted and any(token.is_unknown for token in after[:1])  # "Terraform variables"
    is_wordy = sum(token.is_unknown and not token.prep for token in after) > 2
    places = statement.under("on", "to", "in")
    is_placed = any(t.has("noun:runtime") or (t.shape == "path" and not is_script(t.text)) for t in places)
    is_replaced = commands_in(statement.recommended, True) and not {*commands_in(statement.main)} & {
        *_TOOLS["interpreters"]
    }
    is_for_one_end = statement.unknown("to", "for") and not (is_replaced or statement.has("noun:purpose"))
    return bool(
        is_other_act or is_attribute or is_wordy or is_placed or is_for_one_end or statement.unknown("on", "in", "with")
    )


def _ban(statement: Statement, command: str) -> Iterator[ForbiddenCommand]:
    advice = commands_in(statement.recommended, True)
    fine = [*advice, *(text for other in statement.allowed for text in commands_in(other.main))]
    if statement.is_sample and not advice:
        command = re.sub(r"(?<= )(--?[\w-]+) .*", r"\1", command)
    if statement.is_contrast and advice and not command.startswith("@"):
        command = min((command_text.difference(command, right) for right in advice), key=len)
    unless = _excuses(statement, command, fine)
    is_bare = statement.has("noun:bare") and not unless and not advice
    is_whole = (statement.has("noun:whole") and " -" not in command) or statement.says("unfiltered", "unscoped")
    at_root = statement.has("files:root") or None
    if command not in fine or at_root:
        whole = is_bare or is_whole or any(command_text.narrows(text, command) for text in fine)
        yield ForbiddenCommand(command=command, unless=unless, whole=whole, at_root=at_root, instead=[*advice, ""][0])


def _excuses(statement: Statement, command: str, fine: Sequence[str]) -> tuple[str, ...]:
    named = statement.part("except", "unless", "without")
    found = [*commands_in(named), *(token.text for token in named if token.shape in ("option", "variable"))]
    if not (command.startswith("@") and any_has(statement.main, "noun:whole")):
        covered = [
            text for text in fine if text != command and (is_wrapper(text) or command_text.covers(command, text))
        ]
        found += [command_text.excuse(text, command) for text in covered]
    offered = [*statement.recommended, *(token for other in statement.allowed for token in other.main)]
    found += [token.text for token in offered if token.shape == "option" and token.text not in command.split()]
    return tuple(dict.fromkeys(found))
