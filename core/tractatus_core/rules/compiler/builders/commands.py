"""Banned commands, options and activities."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from tractatus_core.rules.checks.command import ForbiddenCommand, ForbiddenTool
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.compiler.builders import command_text, order
from tractatus_core.rules.compiler.builders.command_text import (
    command_of,
    commands_in,
    is_wrapper,
    program_of,
    without_launcher,
)
from tractatus_core.rules.compiler.builders.command_words import RUNNING, about_commands, say
from tractatus_core.rules.compiler.scope import is_conditional
from tractatus_core.rules.compiler.shapes import is_script
from tractatus_core.rules.compiler.statements import Statement, is_referent
from tractatus_core.rules.compiler.tokens import Token, any_has, meanings
from tractatus_resources import load

_TOOLS = load("vocabulary/tools")
_RUNNING = {"run", "use", "succeed", "install", "finish", "begin"}
_CHECKING = ("tests", "e2e", "lint", "format", "typecheck", "build", "bench")  # banned only with "run"
_OBJECTS = ("files", "construct", "noun:secret", "noun:green", "noun:runtime", "trait")
_SHELLS = ("sh", "bash", "zsh")
_PIPE = re.compile(r"(curl|wget|yes)\b[^|]*\|\s*(?:sudo )?(\w+)[^|]*")
_COMPOUND = re.compile(r"&&|\||<<|\s>")


def banned(statement: Statement) -> Iterator[Check]:
    statement = _unconditional(_with_object(about_commands(statement)))
    if say(statement.main, "piping"):
        yield from _pipes(statement)
        return
    if not _is_of_running(statement) or (statement.leans_on and statement.part("if")) or is_conditional(statement):
        return
    tools = [t.text for t in statement.main if t.text in _TOOLS["agent_tools"] or t.text.startswith("mcp__")]
    yield from (ForbiddenTool(tool=tool) for tool in tools)
    targets = [t for t in statement.under("on", "to", "in") if t.text.lower() in RUNNING["targets"]]
    mentioning = tuple(word for token in targets for word in RUNNING["targets"][token.text.lower()])
    rest = [t for t in statement.main if not (targets and t.prep == targets[0].prep and not t.has("act"))]
    statement = replace(statement, main=rest)
    for command in _commands(statement):
        if not _COMPOUND.search(command):
            yield from _ban(statement, command, mentioning)
        elif pipe := _PIPE.fullmatch(command):
            yield ForbiddenCommand(command=pipe[1], piped_to=_SHELLS if pipe[2] in _SHELLS else (pipe[2],))


def _with_object(statement: Statement) -> Statement:
    """ "`cargo bench` takes an hour, so ask before kicking it off": the ban is of what was just described."""
    if any(map(is_referent, statement.tokens)) or len(statement.unknown()) > statement.has("noun:pronoun"):
        return statement
    described = [other for other in statement.beside if other.things("command")]
    if (
        len(described) != 1
        or len(statement.beside) > 3
        or statement.verbs - {"run", "use"}
        or statement.has("sign:other")
    ):
        return statement
    (other,) = described
    is_topic = other.mood == "none" and not other.parts and not commands_in(other.under("with"))
    is_pointing = statement.mood == "ask" or statement.has("noun:pronoun") or statement.says("again", "never again")
    if not (is_topic and is_pointing) or statement.part("if"):
        return statement
    things = [replace(token, prep="") for token in other.things("command")]
    words = [token for token in statement.main if not token.is_unknown]
    return replace(statement, main=[*words, *things])


def reserved(statement: Statement) -> Iterator[Check]:
    """ "I run the migrations myself" and "deploys are done by CI only" keep the agent from it."""
    statement = about_commands(statement)
    people = [t for t in statement.main if t.has("noun:person") or t.text == "I" or say([t], "others")]
    if (
        not people
        or statement.things("path", "option")
        or not (say(statement.main, "reserving") or people[0].prep == "for")
    ):
        return
    is_doer = people[0] in statement.words[:2] or people[0].prep in ("with", "for", "to")
    is_shared = all(token.text.lower() == "ci" for token in people) and not statement.says("only", "leave")
    kept = [t for t in statement.main if t.has("act", "verb:run", "noun:message") or t.shape or t.is_unknown]
    kept = [token for token in kept if not token.prep and not say([token], "reserving")]
    if is_doer and not is_shared and not statement.says("you") and not any(token.is_unknown for token in kept):
        kept += [Token.meaning("act:commit")] * any_has(kept, "noun:message")
        yield from banned(replace(statement, main=kept, mood="forbid"))


def _unconditional(statement: Statement) -> Statement:
    """Without the conditions that always hold, or that only tell when an agent is tempted."""
    main, parts = list(statement.main), statement.parts.copy()
    is_particular = statement.things("option", "variable") or any(" " in t.text for t in statement.things("command"))
    if is_particular and (say(parts["if"], "trouble") or any_has(parts["if"], "verb:fail")):
        del parts["if"]
    if any_has(parts["before"], "noun:person") and not commands_in(parts["before"]):  # "until I have seen it"
        del parts["before"]
    if statement.mood == "ask" and any_has(parts["before"], "verb:run") and not any(map(is_referent, parts["before"])):
        main += [Token.meaning("verb:run")]  # "before they are run"
        del parts["before"]
    if any_has(main, "verb:run") and any_has(main, "files:migrations"):
        main = [Token.meaning("act:migrate") if token.has("files:migrations") else token for token in main]
    commas = [at for at, token in enumerate(main) if token.text == "," and any(map(is_referent, main[:at]))]
    if commas and not any(is_referent(token) or token.has("prep", "joiner") for token in main[commas[-1] :]):
        main = main[: commas[-1]]  # a closing remark
    return replace(statement, main=main, parts=parts)


def _pipes(statement: Statement) -> Iterator[Check]:
    readers = commands_in(statement.under("to", "with"), True)
    readers += _SHELLS if statement.says("shell") or set(readers) & set(_SHELLS) else ()
    jobs = [f"@{job}" for job in meanings(statement.under("", "of"), "job")]
    for command in (commands_in(statement.under("", "of", "from")) or jobs) if readers else ():
        yield ForbiddenCommand(command=command, piped_to=tuple(dict.fromkeys(readers)))


def _is_of_running(statement: Statement) -> bool:
    if statement.says("not") and any_has(statement.part("if"), "noun:agent") and statement.has("verb:run"):
        return False  # "if you have not run X"
    if statement.is_lead_in and not (statement.things("command") or statement.acts):
        return False
    is_by_means = statement.things("command", "option", preps=("with", "example"))
    is_adding = statement.things("option", "variable") and (
        statement.verbs & {"write", "include"} or statement.says("export", "omit", "drop", "remove")
    )
    is_adding = is_adding and not (say(statement.main, "skipping") and statement.has("sign:negation"))
    verbs = set(meanings((token for token in statement.under("") if not token.has("form:s")), "verb"))
    return bool(
        not statement.verbs
        or statement.verbs & _RUNNING
        or statement.acts
        or say(statement.main, "leave")
        or is_by_means
        or is_adding
    )


def _commands(statement: Statement) -> list[str]:
    """What is banned, unless the statement narrows it in a way that no check could follow."""
    if statement.acts:  # "publish to npm" names a place
        places = [token for token in statement.things("command", preps=("to", "on", "from")) if " " not in token.text]
        places = [] if statement.things("option") else places
        statement = replace(statement, main=[token for token in statement.main if token not in places])
    named = _named(statement)
    options = [token.text for token in statement.things("option", "variable")]
    if _is_narrowed(statement) if named or options else _has_object(statement):
        return []
    commands = [command_of(token, True) for token in named]
    examples = {program_of(text) for text in commands_in(statement.under("example")) if " " in text}
    named = [token for token, text in zip(named, commands, strict=True) if text not in examples]  # the bare program
    commands = [text for text in commands if text not in examples]
    return _with_options(statement, named, commands, options) if options else commands or _activities(statement)


def _named(statement: Statement) -> list[Token]:
    is_run, is_used = statement.has("verb:run"), statement.has("verb:use", "verb:run")
    is_in_code = any_has([*statement.under("in"), *statement.surroundings], "files") or statement.things("code", "name")
    if is_in_code and not is_run and all(token.text in _TOOLS["also_code"] for token in statement.things("command")):
        return []
    if statement.says("+"):  # "never `mv` + `git add`" bans neither alone
        return []
    return [
        token
        for token in statement.main
        if command_of(token, is_run and not token.prep)
        and (token.shape == "command" or is_run or (is_used and is_script(token.text)))
    ]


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
    hosts = [command for command in commands if command not in alone] or _activities(statement)
    hosts = hosts or [command.partition(" -")[0] for command in alone[-1:] if " -" in command and len(alone) == 1]
    if not hosts:
        is_distinct = all(len(option) > 4 and option != "--all" for option in options)
        described = [other for other in (*statement.frames[-1:], *statement.beside) if other.mood == "none"]
        described += [replace(statement, main=statement.recommended)] * statement.is_contrast
        nearby = command_text.host_nearby(statement, [] if is_distinct and options != ["--force"] else described)
        hosts = [nearby or "*"] if nearby or is_distinct else [command.partition(" -")[0] for command in alone[:1]]
    return [*alone, *(command_text.with_option(host, option) for host in hosts for option in options)]


def _activities(statement: Statement) -> list[str]:
    if statement.says("not") and not (statement.is_contrast or statement.has("verdict")):
        return []  # "not checked in", "you are not ready to push"
    is_echo = (statement.leans_on or statement.joiner == ",") and statement.has("act:commit", "act:push", "noun:pr")
    if is_echo and any(check for other in statement.beside for check in order.checks(other)):
        return []  # "no green tests, no push"
    if statement.has("noun:draft") and statement.has("noun:pr", "act:pull_request"):
        return ["gh pr create --draft"]
    is_run = statement.has("verb:run")
    words = statement.under("", "example", "of")
    objects = [after for word, after in pairwise(words) if word.has("act") and after.has("noun:message")]
    words = [token for token in words if token not in objects]  # "push commits"
    acts = [act for act in meanings(words, "act") if act not in _CHECKING or is_run or act == "build"]
    jobs = [job for job in meanings(words, "job") if job not in _CHECKING or is_run]
    if is_run and any_has(statement.under("in", "with"), "job:watch"):
        return ["@watch"]
    if {"force_push", "tag"} & set(acts) and not statement.has("joiner"):
        acts = [act for act in acts if act != "push"]
    verbs = set(meanings((token for token in words if not token.has("act", "job", "cue", "verdict")), "verb"))
    is_other_act = verbs - {"run", "use", "edit", "write", "create"} and not (acts and statement.has("joiner"))
    return [] if is_other_act and not is_run else [f"@{name}" for name in dict.fromkeys([*acts, *jobs])]


def _has_object(statement: Statement) -> bool:
    """ "Never commit broken code" bans no commit, and nor does "stay off main: no commits there"."""
    tags = (*_OBJECTS, "noun:value") if statement.has("act") else _OBJECTS
    objects = [t for t in statement.main if t.shape or (t.has(*tags) and not t.has("job", "act", "files:root"))]
    is_of_a_branch = statement.has("act:commit") and any(o.bans and o.says("main", "master") for o in statement.beside)
    is_release = statement.acts in (["deploy"], ["publish"])
    is_restricted = statement.says("that") and statement.words[-1].text != "that"  # "commits that were pushed"
    return bool(statement.unknown() or is_restricted or is_of_a_branch or (objects and not is_release))


def _is_narrowed(statement: Statement) -> bool:
    """ "Never run X on the replica" does not ban every X. A purpose narrows a program, but not a particular command."""
    things = [token for token in statement.main if token.shape]
    first, after = things[0], [token for token in statement.after(things[0]) if not token.is_mark]
    is_particular = any(" " in token.text or token.shape in ("option", "variable") for token in things)
    strange = [token for token in statement.unknown("") if token not in after]
    is_means = first.prep in ("with", "example") and (first.quoted or is_particular)
    is_other_act = strange and not is_means and not statement.verbs & _RUNNING
    is_attribute = not first.quoted and any(
        t.is_unknown or (t.has("verb:think", "files") and not t.has("job")) for t in after[:1]
    )
    is_wordy = sum(token.is_unknown and not token.prep for token in after) > 1 + (first.quoted or is_particular)
    places = [*statement.under("on", "to", "in"), *statement.part("rejected")]
    is_placed = any(t.has("files:vendored") or (t.shape == "path" and not is_script(t.text)) for t in places)
    is_replaced = commands_in(statement.recommended, True) and first.text not in _TOOLS["interpreters"]
    is_told_why = is_particular and not statement.says("against", "into", "onto") and not statement.unknown("for")
    is_for_one_end = statement.unknown("to", "for") and not (
        is_replaced or is_told_why or statement.has("noun:purpose")
    )
    is_in_one_case = statement.unknown("on", "in", "with") or (
        statement.has("noun:copula") and first.prep == "with" and not first.quoted
    )
    return bool(is_other_act or is_attribute or is_wordy or is_placed or is_for_one_end or is_in_one_case)


def _ban(statement: Statement, command: str, mentioning: tuple[str, ...]) -> Iterator[ForbiddenCommand]:
    advice = commands_in(
        [t for t in statement.recommended if not (statement.is_contrast and t in statement.main)], True
    )
    fine = [*advice, *(text for other in statement.allowed for text in commands_in(other.main))]
    if statement.is_sample and not advice:
        command = re.sub(r"(?<= )(--?[\w-]+) .*", r"\1", command)
    if (statement.is_contrast or statement.leans_on) and advice and not command.startswith("@"):
        command = min((command_text.difference(command, right) for right in advice), key=len)
    if not any(program_of(without_launcher(text)) == program_of(without_launcher(command)) for text in fine):
        command = without_launcher(command)
    unless = _excuses(statement, command, fine)
    is_bare = statement.has("noun:bare") and not unless and not advice
    is_whole = (statement.has("noun:whole") and " -" not in command) or statement.says("unfiltered", "unscoped")
    at_root = statement.has("files:root") or None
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


def _excuses(statement: Statement, command: str, fine: Sequence[str]) -> tuple[str, ...]:
    named = statement.part("except", "unless", "without")
    found = [*commands_in(named), *(token.text for token in named if token.shape in ("option", "variable"))]
    if not (command.startswith("@") and any_has(statement.main, "noun:whole")):
        covered = [
            text for text in fine if text != command and (is_wrapper(text) or command_text.covers(command, text))
        ]
        found += [command_text.excuse(text, command) for text in covered]
    offered = [
        *statement.recommended * (not command.startswith("@")),
        *(token for other in statement.allowed for token in other.main),
    ]
    found += [token.text for token in offered if token.shape == "option" and token.text not in command.split()]
    return tuple(dict.fromkeys(text for text in found if not command.endswith(f" {text}")))
