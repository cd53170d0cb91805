"""How commands must be run: with an option, through a wrapper, from the root, or with one tool and not its rivals."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tractatus_core.rules.checks import command_patterns
from tractatus_core.rules.checks.command import ForbiddenCommand
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.compiler.builders import command_text
from tractatus_core.rules.compiler.builders.command_text import commands_in, is_wrapper, without_operands
from tractatus_core.rules.compiler.builders.command_words import RUNNING, about_commands, say
from tractatus_core.rules.compiler.builders.commands import banned, reserved
from tractatus_core.rules.compiler.builders.tool_choice import JOBS, choice, given_up, harmful
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, any_says, meanings, things_among
from tractatus_resources import load

_TOOLS = load("vocabulary/tools")


def required(statement: Statement) -> Iterator[Check]:
    statement = about_commands(statement)
    if any(token.is_unknown or token.has("noun:existing") for token in statement.part("if")):
        return
    if (
        statement.has("noun:draft")
        and (statement.demands or statement.says("as"))
        and not statement.part("unless", "before")
    ):
        is_about_prs = any_has([*statement.tokens, *statement.surroundings], "noun:pr", "act:pull_request")
        if is_about_prs and not statement.things("code"):
            yield ForbiddenCommand(command="gh pr create", unless=("--draft",))
        return
    if say(statement.words[:1], "skipping") and statement.things("option"):  # "omit `-v`"
        yield from banned(replace(statement, mood="forbid"))
        return
    for reading in (
        _only_these,
        _options,
        _from_a_folder,
        _wrapped,
        given_up,
        harmful,
        _one_form,
        _squashed,
        _sole_way,
        reserved,
    ):
        if checks := list(reading(statement)):
            yield from checks
            break
    if not statement.things("option", "variable"):
        yield from choice(statement)


def _is_firm(statement: Statement) -> bool:
    """Required, and of every case."""
    is_for_all = say(statement.main, "everything") and statement.mood in ("order", "none")
    is_stressed = any(other.has("sign:always") and len(other.words) == 1 for other in statement.beside)
    is_required = statement.mood == "require" or (statement.has("verb:begin") and statement.demands)
    is_its_habit = any_has(statement.words[:1], "cue") and any_has(statement.words[1:2], "form:s")  # "always adds"
    is_described = is_its_habit or (statement.mood == "none" and statement.says("runs", "does"))
    cases = [t for t in statement.unknown("for", "on", "to", "in") if f"--{t.text}" not in statement.sentence]
    is_each_case = statement.has("sign:always") and any_says(statement.under("to")[1:2], "a", "every", "each")
    return (is_required or is_for_all or is_stressed) and not is_described and (is_each_case or not cases)


def _hosts(statement: Statement) -> list[str]:
    """The commands or activities that it is about."""
    commands = [
        text
        for text in commands_in(statement.main, statement.has("verb:run") or statement.says("give"))
        if not is_wrapper(text)
    ]
    return commands or commands_in(statement.part("if")) or [f"@{name}" for name in _jobs(statement)]


def _jobs(statement: Statement) -> list[str]:
    tokens = [*statement.main, *statement.part("if")]
    names = [*meanings(tokens, "act"), *meanings(tokens, "job")]
    return names or ["commit"] * any_has(tokens, "noun:message") + ["pull_request"] * any_has(tokens, "noun:pr")


def _options(statement: Statement) -> Iterator[Check]:
    """ "Always pass `--locked` to cargo"."""
    needs = [token.text for token in statement.things("option", "variable")]
    if not needs and statement.has("sign:always") and statement.has("noun:pronoun") and not statement.unknown():
        yield from _option_just_named(statement)
    is_example = statement.things("option", preps=("example",))
    if not needs or _is_only_mentioned(statement) or not (_is_firm(statement) or _is_plain_order(statement, needs)):
        return
    groups = [tuple(needs)] if statement.has("joiner:or") or is_example else [(need,) for need in needs]
    hosts = _hosts(statement) or commands_in(statement.main)
    for host in hosts or command_text.hosts_nearby(statement, [*statement.frames[-1:], *statement.beside])[:1]:
        plain = without_operands(host.partition(" -")[0] if needs[0].partition("=")[0] in host else host)
        for command in _with_wrapper_script(command_text.without_launcher(plain)):
            yield from (ForbiddenCommand(command=command, unless=group) for group in groups)


def _is_only_mentioned(statement: Statement) -> bool:
    """Its options are described, given as examples, or allowed ("use `--x` only with Y") rather than asked for."""
    options = statement.things("option")
    is_example = any(token.prep == "example" for token in options) and not commands_in(statement.main)
    is_prose = any(not (t.quoted or t.text.startswith("--") or len(t.text) < 3) for t in options)
    is_subject = statement.words[0].shape == "option" and not statement.has("verdict:require", "cue:require")
    is_described = is_subject or (statement.joiner == "(" and statement.has("form:s"))
    is_allowed = statement.has("cue:only") and not statement.things("option", "variable", preps=("with",))
    is_about_more = statement.is_sample or len(statement.unknown()) > 2 or statement.part("rejected", "before")
    return any((is_example, is_prose and not statement.says("option", "flag"), is_described, is_allowed, is_about_more))


def _option_just_named(statement: Statement) -> Iterator[Check]:
    """ "Without `-count=1`, `go test` serves old results, so always add it"."""
    tokens = [token for other in statement.beside for token in other.tokens]
    options, hosts = [token.text for token in tokens if token.shape in ("option", "variable")], commands_in(tokens)
    if len(options) == len(hosts) == 1:
        yield ForbiddenCommand(command=hosts[0], unless=tuple(options))


def _is_plain_order(statement: Statement, needs: Sequence[str]) -> bool:
    """Not a tip, which says what the option is good for."""
    has_purpose = any(t.is_unknown or t.has("verb", "noun:purpose") for t in statement.under("to", "for", "on", "in"))
    has_purpose = (
        has_purpose or bool(statement.under("for") and not statement.things("command")) or say(statement.main, "gain")
    )
    if statement.mood != "order" or has_purpose:
        return False
    is_selector = any(need.split()[0] in _TOOLS["narrowing_options"] for need in needs)
    is_direct = _hosts(statement) and not statement.unknown() and not is_selector and statement.joiner in ".:"
    return statement.has("verb:succeed", "verb:write") or bool(is_direct)


def _with_wrapper_script(host: str) -> list[str]:
    """What holds for every `mvn` holds for `mvnw`."""
    return [host] if " " in host else [text.removesuffix(" *") for text in command_patterns.spellings(f"{host} *")]


def _from_a_folder(statement: Statement) -> Iterator[Check]:
    """ "Always run make from the root", "the tests must be run from `api/`"."""
    is_firm = _is_firm(statement) or (statement.demands and any_has(statement.part("rejected"), "files:root"))
    if not (is_firm and statement.has("verb:run")) or statement.is_sample:
        return
    paths = [token for token in statement.things("path", "name") if not commands_in([token])]
    folders = [
        token.text for token in paths if token in statement.after(_first_from(statement)) and "." not in token.text
    ]
    hosts = [" ".join(host.split()[: 2 + bool(command_text.wrapper_of(host))]) for host in _hosts(statement)]
    if len(folders) == len(paths) == 1:
        yield from (ForbiddenCommand(command=host, outside=folders[0]) for host in hosts)
    elif statement.has("files:root") and not paths:
        yield from (ForbiddenCommand(command=host, at_root=False) for host in hosts)


def _first_from(statement: Statement) -> Token:
    """The tests "in `tests/`" are kept there, where commands "in `web/`" are run there."""
    preps = ("prep:from", *("prep:in",) * statement.says("commands"))
    return next((token for token in statement.main if token.has(*preps)), Token(""))


def _wrapped(statement: Statement) -> Iterator[Check]:
    """ "Run pytest through `uv run`", "Python is run as `uv run python`"."""
    commands = commands_in(statement.main)
    wrappers = tuple(dict.fromkeys(filter(None, map(command_text.wrapper_of, commands))))
    is_from_bin = any(token.text.endswith("bin/") for token in statement.things("path")) and statement.says("commands")
    is_insisted = _is_firm(statement) or (is_from_bin and statement.part("rejected"))
    if (say(statement.main, "wrapping") or is_from_bin) and is_insisted and not wrappers:
        yield from _through_a_script(statement)
    is_routed = say(statement.main, "wrapping") or statement.under("as") or statement.part("rejected")
    if any(map(is_wrapper, commands)):
        is_told = bool(_is_firm(statement) or is_routed or statement.under("with"))
    else:
        is_told = bool(is_routed) and statement.demands and not things_among(statement.part("rejected"))
    preps = [token.prep for token in statement.things("command")]
    is_a_list = len(preps) > 1 and len(set(preps)) == 1 and any(map(is_wrapper, commands))  # "`bun add` and `bunx`"
    is_a_list = is_a_list or (statement.has("joiner:or") and not all(map(command_text.wrapper_of, commands)))
    if (is_a_list and not say(statement.main, "wrapping")) or statement.is_sample:
        return
    is_a_how_to = set(wrappers) <= set(_TOOLS["fetchers"]) and not _is_firm(statement)  # "add it via `npx x`"
    if not wrappers or not is_told or is_a_how_to or statement.unknown("for", "on", "to") or statement.part("before"):
        return
    hosts = [
        host for host in map(_inside, _hosts(statement)) if host != "example" and not wrappers[0].startswith(f"{host} ")
    ]
    is_for_all = say(statement.main, "everything") or statement.has("language") or statement.says("commands", "tools")
    usual = RUNNING["wrapped"].get(wrappers[0], []) if is_for_all else []
    for host in dict.fromkeys([*hosts, *usual] if set(hosts) <= set(usual) else hosts):
        yield ForbiddenCommand(command=host, unless=wrappers)


def _through_a_script(statement: Statement) -> Iterator[Check]:
    """ "Always wrap rspec in `bin/sandbox`". What that script starts is not the agent's own run."""
    scripts = commands_in(statement.things("path", preps=("in", "with")))
    near = [
        token for other in statement.beside if statement.has("noun:pronoun") for token in about_commands(other).main
    ]
    hosts = [text for text in commands_in(statement.main) if text not in scripts] or commands_in(near)
    folders = [token.text for token in statement.things("path") if token.text.endswith("bin/")]  # `.venv/bin/`
    if folders:
        yield from (ForbiddenCommand(command=host, unless=(folders[0] + host,)) for host in hosts if " " not in host)
    elif len(scripts) == 1:
        yield from (ForbiddenCommand(command=host, instead=scripts[0]) for host in hosts if host not in scripts)


def _inside(command: str) -> str:
    """The program that a wrapper starts."""
    return command_patterns.runs_of(command)[-1].program if command_text.wrapper_of(command) else command


def _only_these(statement: Statement) -> Iterator[Check]:
    """ "The only terraform commands that you may run are X and Y"."""
    commands = commands_in(statement.main)
    programs = [text for text in commands if " " not in text]
    allowed = tuple(text for text in commands if programs and text.startswith(f"{programs[0]} "))
    is_closed = statement.has("cue:only") and statement.has("cue:allow", "verdict:allow")
    if is_closed and len(programs) == 1 and allowed and len(allowed) == len(commands) - 1:
        yield ForbiddenCommand(command=programs[0], unless=allowed)


def _one_form(statement: Statement) -> Iterator[Check]:
    """ "Always use `pnpm install --frozen-lockfile`"."""
    commands = commands_in(statement.main)
    is_insisted = statement.has("sign:always", "cue:only") and (
        statement.has("verb:use") or statement.under("with", "as")
    )
    form = re.fullmatch(r"((?:[\w./:-]+ ){1,3}?)(--?[\w=-]+)", ",".join(commands))
    if form and is_insisted and not statement.unknown() and statement.tokens == statement.main:
        yield ForbiddenCommand(command=command_text.without_launcher(form[1].strip()), unless=(form[2],))


def _squashed(statement: Statement) -> Iterator[Check]:
    """ "Always squash-merge"."""
    is_of_merging = statement.has("act:merge", "act:merge_pr") or "squash-merge" in statement.sentence.lower()
    is_plain = len(statement.unknown()) < 2 and not statement.part("if", "unless", "before")
    if statement.has("act:squash") and is_of_merging and statement.mood == "require" and is_plain:
        yield ForbiddenCommand(command="gh pr merge", unless=("--squash",))


def _sole_way(statement: Statement) -> Iterator[Check]:
    """ "Always run the tests through `make test`"."""
    jobs = [job for job in _jobs(statement) if job in JOBS]
    commands = commands_in(statement.main)
    is_means = commands_in(statement.under("with")) or statement.has("verb:use", "verb:begin") or statement.says("way")
    is_plain = not statement.unknown() and statement.tokens == statement.main
    is_a_result = statement.has("verb:succeed") or statement.says("builds", "compiles")
    is_plain = is_plain and not is_a_result
    is_means = (
        is_means
        and not statement.has("verdict")
        and not any(t.has("job") and t.prep for t in statement.under("with", "example"))
    )
    if len(jobs) == 1 and commands and is_means and is_plain and statement.mood == "require":
        sound = [other for other in statement.beside if not (other.bans or say(other.main, "harm"))]
        others = [command for other in sound for command in commands_in(other.main)]
        ways = (without_operands(" ".join(text.partition(" -")[0].split()[:3])) for text in (*commands, *others))
        yield ForbiddenCommand(command=f"@{jobs[0]}", unless=tuple(ways), instead=commands[0])
