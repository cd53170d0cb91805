"""Banned commands and options, required options and wrappers, and the choice of one tool over its rivals."""

import re
from collections.abc import Iterator, Sequence

from tractatus_core.rules.checks import command_patterns
from tractatus_core.rules.checks.command import ForbiddenCommand, ForbiddenTool
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.compiler.scope import is_conditional
from tractatus_core.rules.compiler.shapes import EVERYDAY, is_script
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, meanings
from tractatus_resources import load

_TOOLS = load("vocabulary/tools")
_RUNNING = {"run", "use", "succeed", "install", "write", "include", "finish", "begin"}
_CHECKING = ("tests", "e2e", "lint", "format", "typecheck", "build")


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


def banned(statement: Statement) -> Iterator[Check]:
    if (statement.leans_on and statement.part("if")) or (
        statement.is_lead_in and not statement.things("command") and not statement.acts
    ):
        return
    if statement.has("act:commit") and any(
        other.bans and any(t.text.lower() in ("main", "master") for t in other.main) for other in statement.beside
    ):
        return  # "not on main: no commits there"
    if (
        statement.verbs
        and not statement.verbs & _RUNNING
        and not statement.acts
        and not statement.things("command", "option", preps=("with", "example"))
    ):
        return
    is_run = statement.has("verb:run")
    yield from (
        ForbiddenTool(tool=t.text)
        for t in statement.main
        if t.text in _TOOLS["agent_tools"] or t.text.startswith("mcp__")
    )
    named = [
        t
        for t in statement.main
        if command_of(t, is_run and not t.prep)
        and (t.shape == "command" or is_run or (statement.has("verb:use") and is_script(t.text)))
    ]
    if (
        statement.has("noun:dependency")
        and not any(token.quoted for token in named)
        and not statement.acts
        and statement.has("noun:new")
    ):
        return
    named = [
        t
        for t in named
        if not any(
            a.text == "+" and t in (b, c)
            for b, a, c in zip(statement.main, statement.main[1:], statement.main[2:], strict=False)
        )
    ]
    named = named or [
        t
        for t in statement.main
        if t.text.lower() in EVERYDAY
        and t.is_unknown
        and statement.has("verb:use", "verb:run")
        and t.text.lower() != "git"
    ]
    options = [token.text for token in statement.things("option", "variable")]
    if is_conditional(statement) or _is_narrowed(statement, bool(named or options)):
        return
    commands = [command_of(token, True) or token.text.lower() for token in named]
    if options:
        alone = [
            c
            for c, token in zip(commands, named, strict=True)
            if token.prep in ("", "example") and _is_listed_with_options(statement)
        ]
        hosts = [c for c in commands if c not in alone] or _activities(statement) or [_host_nearby(statement, options)]
        hosts = [host.partition(" -")[0] if alone else host for host in hosts]
        commands = [*alone, *(joined for host in hosts for option in options if (joined := _with_option(host, option)))]
    elif not commands:
        commands = _activities(statement)
    for command in commands:
        yield from _ban(statement, command)


def required(statement: Statement) -> Iterator[Check]:
    """ "Always pass `--locked` to cargo", "pytest goes through `uv run`", "use pnpm"."""
    is_firm = statement.mood == "require" or statement.has("verb:begin")
    commands = commands_in(statement.main)
    wrappers = [command for command in commands if _is_wrapper(command)]
    commands = [command for command in commands if command not in wrappers]
    needs = [token.text for token in statement.things("option", "variable")]
    hosts = (
        commands
        or (wrappers if needs else [])
        or commands_in(statement.part("if"))
        or [f"@{name}" for name in _named_jobs(statement, "if")]
    )
    if (
        statement.has("noun:draft")
        and statement.demands
        and any_has([*statement.tokens, *statement.surroundings], "noun:pr", "act:pull_request")
        and not statement.part("unless", "before")
        and not any(t.is_unknown for t in statement.part("if"))
    ):
        yield ForbiddenCommand(command="gh pr create", unless=("--draft",))
    elif statement.unknown("for", "on", "to", "in") or any(token.is_unknown for token in statement.part("if")):
        yield from _choice(statement) if not statement.part("if") and not needs else ()
    elif (
        needs
        and len(statement.unknown()) < 3
        and not statement.is_sample
        and not any(t.prep == "example" for t in statement.things("option"))
        and (is_firm or (statement.mood == "order" and statement.has("verb:succeed", "verb:write")))
    ):
        for host in hosts or filter(None, [_host_nearby(statement, needs, strict=True)]):
            host = host.partition(" -")[0] if needs[0].partition("=")[0] in host else host
            groups = [needs] if statement.has("joiner:or") else [[need] for need in needs]
            yield from (ForbiddenCommand(command=_without_operands(host), unless=tuple(group)) for group in groups)
    elif wrappers and (is_firm or any(t.prep == "with" for t in statement.main)):
        hosts = hosts or (["python", "pytest"] if statement.has("language:python") else [])
        yield from (ForbiddenCommand(command=host, unless=tuple(wrappers)) for host in hosts)
        yield from _choice(statement)
    elif is_firm and commands and statement.has("files:root") and statement.has("verb:run"):
        yield from (ForbiddenCommand(command=" ".join(command.split()[:2]), at_root=False) for command in commands)
    else:
        yield from _choice(statement)
        yield from _sole_way(statement, commands) if is_firm else ()


def _ban(statement: Statement, command: str) -> Iterator[ForbiddenCommand]:
    if re.search(r"&&|\||<<|\s>", command):
        return
    advice = commands_in(statement.recommended, True)
    fine = [*advice, *(c for other in statement.allowed for c in commands_in(other.main))]
    excuses = statement.part("except", "unless", "without")
    unless = [*commands_in(excuses), *(token.text for token in excuses if token.shape in ("option", "variable"))]
    if statement.is_sample and not advice:
        command = re.sub(r"(?<= )(--?[\w-]+) .*", r"\1", command)
    if statement.is_contrast and advice and not command.startswith("@"):
        command = min((_difference(command, right) for right in advice), key=len)
    covered = [text for text in fine if text != command and (_is_wrapper(text) or _covers(command, text))]
    unless += [_excuse(text, command) for text in covered if not (command[0] == "@" and statement.has("noun:whole"))]
    allowed_options = [t.text for other in statement.allowed for t in other.things("option")]
    unless += [
        text
        for text in (*allowed_options, *(t.text for t in statement.recommended if t.shape == "option"))
        if text not in command.split()
    ]
    is_bare = statement.has("noun:bare") and not any(
        _is_wrapper(text) or not text.startswith((command, "-")) for text in unless
    )
    whole = (
        (statement.has("noun:whole") and not re.search(r" -", command))
        or any(t.text.lower() in ("unfiltered", "unscoped") for t in statement.main)
        or (is_bare and not unless and not advice)
    )
    whole = whole or any(text.startswith(f"{command} ") and _is_narrowing(text, command) for text in fine)
    at_root = True if any(token.has("files:root") for token in statement.main) else None
    if command not in fine or at_root:
        yield ForbiddenCommand(
            command=command,
            unless=tuple(dict.fromkeys(unless)),
            whole=whole,
            at_root=at_root,
            instead=next(iter(advice), ""),
        )


def _is_narrowed(statement: Statement, is_named: bool) -> bool:
    """ "Never commit broken code" bans no commit, and "never run X on production" not every X."""
    if not is_named:
        objects = [
            t
            for t in statement.main
            if t.shape
            or (
                t.has(
                    "files",
                    "construct",
                    "noun:secret",
                    "noun:green",
                    "noun:value" * statement.has("act"),
                    "noun:runtime",
                    "trait",
                )
                and not t.has("job", "act", "files:root")
            )
        ]
        is_deploy = statement.acts == ["deploy"] or statement.acts == ["publish"]
        return bool(statement.unknown()) or (bool(objects) and not is_deploy)
    first = next((at for at, token in enumerate(statement.main) if token.shape), 0)
    is_means = statement.main[first].prep in ("with", "example")
    if (
        any(token.is_unknown and not token.prep for token in statement.main[:first])
        and not is_means
        and not statement.verbs & _RUNNING
    ):
        return True
    after = [token for token in statement.main[first + 1 :] if not token.is_mark]
    if (
        any(t.is_unknown and not statement.main[first].quoted for t in after[:1])
        or sum(t.is_unknown and not t.prep for t in after) > 2
    ):
        return True
    has_alternative = bool(commands_in(statement.recommended, True))
    if any(
        t.prep in ("on", "to", "in") and (t.has("noun:runtime") or (t.shape == "path" and not is_script(t.text)))
        for t in statement.main
    ):
        return True
    return bool(statement.unknown("on", "in", "with")) or (
        bool(statement.unknown("to", "for"))
        and not (has_alternative and not set(commands_in(statement.main)) & set(_TOOLS["interpreters"]))
        and not statement.has("noun:purpose")
    )


def _activities(statement: Statement) -> list[str]:
    acts = [act for act in statement.acts if act not in ("lint", "typecheck") or statement.has("verb:run")]
    jobs = [
        job
        for job in meanings((t for t in statement.main if not t.prep or t.prep == "of"), "job")
        if job not in _CHECKING or statement.has("verb:run")
    ]
    if "force_push" in acts or "tag" in acts:
        acts = [act for act in acts if act != "push" or statement.has("joiner")]
    if not statement.has("verb:run") and statement.verbs - {"use", "edit", "write", "create", "include"} and not acts:
        return []
    return [f"@{name}" for name in dict.fromkeys([*acts, *jobs])]


def _named_jobs(statement: Statement, *parts: str) -> list[str]:
    tokens = [*statement.main, *statement.part(*parts)]
    names = [*meanings(tokens, "act"), *meanings(tokens, "job")]
    return names or ["commit"] * any_has(tokens, "noun:message") + ["pull_request"] * any_has(tokens, "noun:pr")


def _is_listed_with_options(statement: Statement) -> bool:
    """ "No `sudo` or `--force`" bans each, where "`git push` with `--force`" bans the pair."""
    things = statement.things("command", "option", "variable")
    between = statement.main[statement.main.index(things[0]) : statement.main.index(things[-1])]
    return all(t.prep == things[0].prep for t in things) and any(t.text == "," or t.has("joiner") for t in between)


def _host_nearby(statement: Statement, options: Sequence[str], strict: bool = False) -> str:
    """The command that an option on its own is meant for."""
    nearby = [*statement.part("if"), *(token for token in statement.main if token.is_unknown)]
    nearby += [
        token
        for other in (*statement.frames[-1:], *statement.beside)
        if other.mood == "none" or strict
        for token in other.main
    ]
    named = commands_in(nearby) or [t.text.lower() for t in statement.main if t.text.lower() in EVERYDAY and t.prep]
    named = named or [f"@{name}" for name in meanings(statement.part("if"), "act")]
    is_distinct = all(len(option) > 4 and option not in ("--all", "--force") for option in options)
    if named and (strict or not is_distinct or named[0] in commands_in(statement.part("if"))):
        return _without_operands(named[0])
    return "" if strict else "*" if is_distinct or options == ["--force"] else ""


def _with_option(host: str, option: str) -> str:
    if host.startswith("@"):
        commands = command_patterns.ACTIVITIES[host[1:]]["commands"]
        is_sole = len(commands) == 1 and option not in commands[0]
        host = (
            commands[0]
            if is_sole and len(option) < 9
            else "git commit"
            if option == "-n"
            else "*"
            if len(option) > 3
            else commands[0].partition(" -")[0]
        )
    if host == "*":
        return option
    return host and (f"{option} {host}" if "=" in option.split()[0] and option[0] != "-" else f"{host} {option}")


def _without_operands(command: str) -> str:
    return re.sub(r" (?:\./\.\.\.|\.|<.*)$", "", command)


def _difference(wrong: str, right: str) -> str:
    """Of two examples, what makes the wrong one wrong: it without the tail that they share."""
    words, others = wrong.split(), right.split()
    while len(words) > 1 and len(others) > 1 and words[-1] == others[-1] and (len(words) > 2 or words[0] != others[0]):
        if len(words) == 2 and not re.search(r"[/.<]", words[-1]):
            break
        words, others = words[:-1], others[:-1]
    return " ".join(words)


def _is_wrapper(command: str) -> bool:
    return any(
        re.fullmatch(rf"{re.escape(wrapper)}(?: -\S+| <.*>| \.\.\.)*", command) for wrapper in _TOOLS["wrappers"]
    ) or bool(re.fullmatch(r"docker(?: compose)? (?:exec|run)(?: -\S+)* [\w-]+", command))


def _covers(command: str, other: str) -> bool:
    runs = command_patterns.runs_of(other)
    return any(command_patterns.matching(command, run) for run in runs)


def _excuse(fine: str, command: str) -> str:
    """What a recommended command has that the banned one lacks."""
    wrapper = next((wrapper for wrapper in _TOOLS["wrappers"] if fine.startswith(f"{wrapper} ")), "")
    if wrapper and not command.startswith(wrapper):
        return str(wrapper)
    extra = [word for word in fine.split() if word not in command.split()]
    flags = [word for word in extra if re.match(r"-|[A-Z_]+=", word)]
    return flags[0] if flags and extra[0] == flags[0] else fine


def _is_narrowing(fine: str, command: str) -> bool:
    extra = fine.removeprefix(command).split()[0]
    return extra in _TOOLS["narrowing_options"] or extra == "--" or bool(re.search(r"[/<]", extra))


def _choice(statement: Statement) -> Iterator[Check]:
    """Choosing a tool rules out its rivals."""
    if (
        statement.part("if", "except", "unless")
        or statement.has("noun:history")
        or statement.things("path", preps=("in", "for"))
    ):
        return
    named = {
        command.split()[0].removeprefix("./")
        for s in (statement, *statement.beside)
        if not s.bans
        for command in commands_in(s.main)
    }
    chosen = [
        command.split()[0].removeprefix("./")
        for command in commands_in(statement.main)
        if " " not in command or _is_wrapper(command)
    ]
    if (
        len(statement.unknown()) > 2
        or statement.is_sample
        or len(set(chosen)) != 1
        or any(t.prep == "example" for t in statement.things("command"))
    ):
        return
    banned = {command.split()[0] for other in statement.beside if other.bans for command in commands_in(other.main)}
    is_firm = statement.mood == "require" and statement.has("cue")
    is_choice = (
        is_firm
        or statement.has("verb:use")
        or any(
            t.text.lower() in ("manager", "project", "workspace", "monorepo")
            and (statement.has("noun:copula") or t not in statement.main)
            for t in (*statement.main, *statement.surroundings[-2:])
        )
    )
    for family in _TOOLS["rivals"]:
        for tool in (tool for tool in chosen if tool in family and tool != "pip" and is_choice):
            if (is_firm and statement.has("verb:use", "cue:only")) or family.get("exclusive"):
                for rival in (name for name in family if name not in {*named, *banned, "exclusive"}):
                    excuses = ("--global",) if rival == "npm" else ()
                    yield from (ForbiddenCommand(command=text, unless=excuses, instead=tool) for text in family[rival])


def _sole_way(statement: Statement, commands: Sequence[str]) -> Iterator[Check]:
    """ "Always run the tests through `make test`"."""
    jobs = [job for job in _named_jobs(statement) if job in ("tests", "lint", "format", "build", "deploy")]
    is_means = any(t.prep == "with" and command_of(t) for t in statement.main) or statement.has("verb:use")
    if len(jobs) == 1 and commands and is_means and not statement.unknown() and not statement.parts:
        others = [command for other in statement.beside if not other.bans for command in commands_in(other.main)]
        ways = [
            _excuse(command, "")
            if command.startswith(tuple(_TOOLS["wrappers"]))
            else " ".join(command.partition(" -")[0].split()[:3])
            for command in (*commands, *others)
        ]
        yield ForbiddenCommand(command=f"@{jobs[0]}", unless=tuple(map(_without_operands, ways)), instead=commands[0])
