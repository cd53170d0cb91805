"""Banned commands, options and activities."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from tractatus_core.rules.checks.command import ForbiddenCommand, ForbiddenTool
from tractatus_core.rules.checks.command_patterns import ANY_PROGRAM
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.compiler.builders import command_text, order
from tractatus_core.rules.compiler.builders.command_bans import ban_of
from tractatus_core.rules.compiler.builders.command_objects import plain_ban, without_target
from tractatus_core.rules.compiler.builders.command_scope import (
    has_object,
    holds_at_times,
    is_narrowed,
    is_of_running,
)
from tractatus_core.rules.compiler.builders.command_text import (
    command_of,
    commands_in,
    program_of,
)
from tractatus_core.rules.compiler.builders.command_words import about_commands, say
from tractatus_core.rules.compiler.shapes import PROGRAMS, is_script
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, meanings
from tractatus_resources import load

_TOOLS = load("vocabulary/tools")
_CHECKING = ("tests", "e2e", "lint", "format", "typecheck", "build", "bench")  # banned only with "run"
_MODES = ("@watch", "@force_push", "@skip_hooks")  # their options are ways of doing them
_SHELLS = ("sh", "bash", "zsh")
_PIPE = re.compile(r"(curl|wget|yes)\b[^|]*\|\s*(?:sudo )?(\w+)[^|]*")
_COMPOUND = re.compile(r"&&|\||<<|\s>")


def banned(statement: Statement) -> Iterator[Check]:
    statement = plain_ban(about_commands(statement))
    if say(statement.main, "piping"):
        yield from _pipes(statement)
        return
    if say(statement.main, "lightweight") and "tag" in statement.sentence.lower():
        yield ForbiddenCommand(
            command="git tag ?*", unless=("-a", "-s", "-m", "-d", "--annotate", "--sign", "--delete")
        )
        return
    if say(statement.main, "chaining") and not holds_at_times(statement):
        yield from _chains(statement)
        return
    if not is_of_running(statement) or holds_at_times(statement):
        return
    yield from (ForbiddenTool(tool=tool) for tool in _agent_tools(statement))
    statement, mentioning = without_target(statement)
    for command in _commands(statement):
        if not _COMPOUND.search(command):
            yield from ban_of(statement, command, mentioning)
        elif pipe := _PIPE.fullmatch(command):
            yield ForbiddenCommand(command=pipe[1], piped_to=_SHELLS if pipe[2] in _SHELLS else (pipe[2],))


def reserved(statement: Statement) -> Iterator[Check]:
    """ "I run the migrations myself" and "deploys are done by CI only" keep the agent from it."""
    statement = about_commands(statement)
    people = [t for t in statement.main if t.has("noun:person") or t.text == "I" or say([t], "others")]
    if not people or statement.things("path", "option"):
        return
    is_for_them = people[0].prep == "for" and not statement.demands  # "run X for workflow context" advises X
    if not (say(statement.main, "reserving") or is_for_them):
        return
    is_doer = people[0] in statement.words[:2] or people[0].prep in ("with", "for", "to") or statement.says("reserved")
    is_shared = all(token.text.lower() == "ci" for token in people) and not statement.says("only", "leave")
    kept = [t for t in statement.main if t.has("act", "job", "verb:run", "noun:message") or t.shape or t.is_unknown]
    kept = [token for token in kept if not token.prep and not say([token], "reserving")]
    if is_doer and not is_shared and not statement.says("you") and not any(token.is_unknown for token in kept):
        kept += [Token.meaning("act:commit")] * any_has(kept, "noun:message")
        yield from banned(replace(statement, main=kept, mood="forbid"))


def _agent_tools(statement: Statement) -> Iterator[str]:
    if statement.unknown("for", "to", "on") or statement.things("address"):
        return
    for token, following in pairwise([*statement.main, Token("")]):
        is_called_so = following.text == "tool" and token.prep != "to" and token.text in _TOOLS["everyday_agent_tools"]
        if is_called_so or token.text in _TOOLS["agent_tools"] or token.text.startswith("mcp__"):
            yield token.text.removesuffix("()")


def _pipes(statement: Statement) -> Iterator[Check]:
    readers = commands_in(statement.under("to", "with"), True)
    readers += _SHELLS if statement.says("shell") or set(readers) & set(_SHELLS) else ()
    jobs = [f"@{job}" for job in meanings(statement.under("", "of"), "job")]
    for command in (commands_in(statement.under("", "of", "from")) or jobs) if readers else ():
        yield ForbiddenCommand(command=command, piped_to=tuple(dict.fromkeys(readers)))


def _chains(statement: Statement) -> Iterator[Check]:
    """ "Never chain `git add` and `git commit`", "do not chain commands"."""
    near = [token for other in statement.beside if statement.has("noun:pronoun") for token in other.words[:1]]
    named = [text for text in commands_in([*statement.main, *near]) if not _COMPOUND.search(text)]
    named += [f"@{act}" for act in meanings(statement.main, "act")]
    is_of_any = statement.says("commands") or any(token.text == "&&" for token in statement.main)
    if statement.unknown("") and not all(say([token], "chaining") for token in statement.unknown("")):
        return
    if len(named) > 1 or (is_of_any and "cd" not in named):
        first, *others = named or [ANY_PROGRAM]
        yield ForbiddenCommand(command=first, chained_to=tuple(others) or (ANY_PROGRAM,))


def _commands(statement: Statement) -> list[str]:
    """What is banned, unless the statement narrows it in a way that no check could follow."""
    if statement.acts:  # "publish to npm" names a place
        places = [token for token in statement.things("command", preps=("to", "on", "from")) if " " not in token.text]
        places = [] if statement.things("option") else places
        statement = replace(statement, main=[token for token in statement.main if token not in places])
    named = _named(statement)
    if commands_in(named) == ["git"] and statement.says("that") and statement.has("verb:edit", "verb:write"):
        return ["@git_write"]
    options = [token.text for token in statement.things("option", "variable")]
    if is_narrowed(statement) if named or options else has_object(statement):
        return []
    commands = [command_of(token, True) for token in named]
    examples = {program_of(text) for text in commands_in(statement.under("example")) if " " in text}
    named = [token for token, text in zip(named, commands, strict=True) if text not in examples]  # the bare program
    commands = [text for text in commands if text not in examples]
    if "sudo" in commands and len(commands) > 1 and len({token.prep for token in named}) > 1:  # "brew with sudo"
        return [f"sudo {text}" for text in commands if text != "sudo"]
    if options:
        return _with_options(statement, named, commands, options)
    return [*commands, *_listed_activities(statement, commands)] if commands else _activities(statement)


def _listed_activities(statement: Statement, commands: Sequence[str]) -> list[str]:
    """The force push of "`rm -rf` or a force push"."""
    words = [token for token in statement.main if not token.has("mark")]
    ends = [Token(","), *words, Token(",")]
    listed = [
        word
        for before, word, after in zip(ends, words, ends[2:], strict=False)
        if all(side.text == "," or side.has("joiner:or", "cue") for side in (before, after))
    ]
    names = [f"@{name}" for name in (*meanings(listed, "act"), *meanings(listed, "job")) if name not in _CHECKING]
    return [name for name in dict.fromkeys(names) if not any(command_text.covers(name, text) for text in commands)]


def _named(statement: Statement) -> list[Token]:
    is_run = statement.has("verb:run")
    is_used = (
        statement.has("verb:use", "verb:run")
        or statement.says("neither")
        or (statement.says("alone") and bool(statement.things("command")))
    )
    is_in_code = any_has([*statement.under("in"), *statement.surroundings], "files") or statement.things("code", "name")
    if is_in_code and not is_run and all(token.text in _TOOLS["also_code"] for token in statement.things("command")):
        return []
    if statement.says("+"):  # "never `mv` + `git add`" bans neither alone
        return []
    return [
        token
        for token in statement.main
        if command_of(token, is_run and not token.prep)
        and not (token.prep in ("in", "to") and " " not in token.text and statement.things("code", "name"))
        and (token.shape == "command" or is_run or (is_used and is_script(token.text)))
        and (is_run or _looks_runnable(token, statement))
        and (token.quoted or token.prep not in ("in", "for", "of") or statement.things("option", "variable"))
    ]


def _looks_runnable(token: Token, statement: Statement) -> bool:
    """`no data` has the shape of a command, and "just" is the name of one."""
    first, *rest = token.text.split()
    is_used = statement.has("verb:use") and not statement.is_contrast
    if not (token.quoted or rest or statement.has("verb:use", "verdict")) and not _stands_alone(token, statement):
        return False
    is_known = first.lower() in PROGRAMS and (not say([Token(first)], "adverbs") or (rest and rest[0] != "in"))
    is_plain = re.search(r"^\S*[/.]| -|:", token.text) or token.text.split()[-1] in _TOOLS["subcommands"].split()
    others = [*statement.recommended, *(other for near in statement.beside for other in near.main)]
    is_among_commands = any(other.shape == "command" and other.text.split()[0] != first for other in others)
    is_about_code = first not in PROGRAMS and any_has(statement.tokens, "files", "construct")
    return bool(is_known or is_plain or is_among_commands or (is_used and not is_about_code))


def _stands_alone(token: Token, statement: Statement) -> bool:
    """ "No sudo" bans a program, where "Cypress for the UI" under a doubtful title does not."""
    return not (statement.leans_on and any(word.is_unknown or word.has("prep") for word in statement.after(token)))


def _with_options(
    statement: Statement, named: Sequence[Token], commands: Sequence[str], options: Sequence[str]
) -> list[str]:
    """ "No `sudo` or `--force`" bans each, where "`git push` with `--force`" bans the pair."""
    things = statement.things("command", "option", "variable")
    between = statement.main[statement.main.index(things[0]) : statement.main.index(things[-1])]
    is_list = all(t.prep == things[0].prep for t in things) and any(t.text == "," or t.has("joiner") for t in between)
    alone = [
        command
        for command, token in zip(commands, named, strict=True)
        if is_list and (token.prep in ("", "example") or " -" in command)
    ]
    activities = _activities(statement)
    alone += [name for name in activities if name in _MODES]
    activities = activities or ["@commit"] * any_has(statement.under("on", "for", "to"), "noun:message")
    hosts = [command for command in commands if command not in alone] or [a for a in activities if a not in alone]
    hosts = hosts or [command.partition(" -")[0] for command in alone[-1:] if " -" in command and len(alone) == 1]
    if not hosts:
        is_distinct = all(len(option) > 4 and option != "--all" for option in options)
        is_distinct = is_distinct and all(t.quoted or not re.match(r"-[a-z]", t.text) for t in things)  # "null-like"
        described = [other for other in (*statement.frames[-1:], *statement.beside) if _sets_the_scene(other)]
        described += [replace(statement, main=statement.recommended)] * statement.is_contrast
        is_general = set(options) <= set(_TOOLS["general_options"]) or (is_distinct and statement.is_contrast)
        is_general = is_general or any(option[0] != "-" for option in options)
        hosts = command_text.hosts_nearby(statement, [] if is_general else described)
        hosts = hosts or (
            ["*"] if is_distinct else ["@tests" if text == "@watch" else text.partition(" -")[0] for text in alone[:1]]
        )
    return [*alone, *(command_text.with_option(host, option) for host in hosts for option in options)]


def _sets_the_scene(statement: Statement) -> bool:
    """It names the command in hand, rather than one to turn to."""
    is_advice = statement.says("instead") or statement.joiner in (";", "-", ",")
    return statement.mood == "none" or (statement.mood == "order" and not is_advice)


def _is_no_act_here(token: Token, before: Sequence[Token], statement: Statement) -> bool:
    """The commits of "push commits" and of "rewrite old commits", and the stage of "promote staging"."""
    last = [word for word in before if not word.has("mark", "noun:existing")][-1:]
    is_object = token.has("noun:message") and any_has(last, "act", "verb:edit") and not any_has(last, "cue")
    is_noun = token.has("act:stage") and any_has(last, "verb") and not any_has(last, "cue", "joiner")
    is_lent = statement.is_contrast and token.has("act") and not before and len(statement.acts) > 1
    return is_object or is_noun or (is_lent and not statement.has("joiner"))


def _activities(statement: Statement) -> list[str]:
    if statement.says("not") and not (statement.is_contrast or statement.has("verdict")):
        return []  # "not checked in", "you are not ready to push"
    is_echo = (statement.leans_on or statement.joiner == ",") and statement.has("act:commit", "act:push", "noun:pr")
    if is_echo and any(check for other in statement.beside for check in order.checks(other)):
        return []  # "no green tests, no push"
    if statement.has("noun:draft") and statement.has("noun:pr", "act:pull_request"):
        return ["gh pr create --draft"]
    is_only_word = len(statement.words) == 2 and statement.says("build") and statement.has("sign:negation", "cue:only")
    is_run = statement.has("verb:run") or is_only_word
    words = statement.under("", "example", "of")
    words = [token for at, token in enumerate(words) if not _is_no_act_here(token, words[:at], statement)]
    acts = [act for act in meanings(words, "act") if act not in _CHECKING or is_run or act == "build"]
    jobs = [job for job in meanings(words, "job") if job not in _CHECKING or is_run]
    if is_run and any_has(statement.under("in", "with"), "job:watch"):
        return ["@watch"]
    if {"force_push", "tag"} & set(acts) and not statement.has("joiner"):
        acts = [act for act in acts if act != "push"]
    verbs = set(meanings((token for token in words if not token.has("act", "job", "cue", "verdict")), "verb"))
    is_other_act = verbs - {"run", "use", "edit", "write", "create"} and not (acts and statement.has("joiner"))
    return [] if is_other_act and not is_run else [f"@{name}" for name in dict.fromkeys([*acts, *jobs])]
