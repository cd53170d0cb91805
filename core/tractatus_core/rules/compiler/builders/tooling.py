"""How commands must be run: with an option, through a wrapper, from the root, or with one tool and not its rivals."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from tractatus_core.effects.programs import usual_name
from tractatus_core.rules.checks import command_patterns
from tractatus_core.rules.checks.command import ForbiddenCommand
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.compiler.builders import command_text
from tractatus_core.rules.compiler.builders.command_text import commands_in, is_wrapper, program_of, without_operands
from tractatus_core.rules.compiler.builders.command_words import RUNNING, about_commands, are_kin, say
from tractatus_core.rules.compiler.builders.commands import banned, reserved
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, meanings, things_among
from tractatus_resources import load

_TOOLS = load("vocabulary/tools")
_JOBS = ("tests", "lint", "format", "build", "deploy")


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
        _given_up,
        _harmful,
        _one_form,
        _sole_way,
        reserved,
    ):
        if checks := list(reading(statement)):
            yield from checks
            break
    if not statement.things("option", "variable"):
        yield from _choice(statement)


def _is_firm(statement: Statement) -> bool:
    """Required, and of every case."""
    is_for_all = say(statement.main, "everything") and statement.mood in ("order", "none")
    is_required = statement.mood == "require" or (statement.has("verb:begin") and statement.demands) or is_for_all
    is_of_a_program = any_has(statement.words[:1], "cue") and any_has(statement.words[1:2], "form:s")  # "always adds"
    cases = [
        token for token in statement.unknown("for", "on", "to", "in") if f"--{token.text}" not in statement.sentence
    ]
    return is_required and not is_of_a_program and not cases


def _hosts(statement: Statement) -> list[str]:
    """The commands or activities that it is about."""
    commands = [text for text in commands_in(statement.main, statement.has("verb:run")) if not is_wrapper(text)]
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
    is_aside = statement.is_sample or (is_example and not commands_in(statement.main)) or len(statement.unknown()) > 2
    is_aside = is_aside or not all(
        t.quoted or t.text.startswith("--") or len(t.text) < 3 for t in statement.things("option")
    )
    if not needs or is_aside or not (_is_firm(statement) or _is_plain_order(statement, needs)):
        return
    groups = [tuple(needs)] if statement.has("joiner:or") or is_example else [(need,) for need in needs]
    hosts = _hosts(statement) or commands_in(statement.main)
    for host in filter(
        None, hosts or [command_text.host_nearby(statement, [*statement.frames[-1:], *statement.beside])]
    ):
        plain = without_operands(host.partition(" -")[0] if needs[0].partition("=")[0] in host else host)
        for command in _with_wrapper_script(command_text.without_launcher(plain)):
            yield from (ForbiddenCommand(command=command, unless=group) for group in groups)


def _option_just_named(statement: Statement) -> Iterator[Check]:
    """ "Without `-count=1`, `go test` serves old results, so always add it"."""
    tokens = [token for other in statement.beside for token in other.tokens]
    options, hosts = [token.text for token in tokens if token.shape in ("option", "variable")], commands_in(tokens)
    if len(options) == len(hosts) == 1:
        yield ForbiddenCommand(command=hosts[0], unless=tuple(options))


def _is_plain_order(statement: Statement, needs: Sequence[str]) -> bool:
    """Not a tip, which says what the option is good for."""
    has_purpose = any(t.is_unknown or t.has("verb", "noun:purpose") for t in statement.under("to", "for", "on", "in"))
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
    if not (_is_firm(statement) and statement.has("verb:run")) or statement.part("if") or statement.is_sample:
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
    return next((token for token in statement.main if token.has("prep:from")), Token(""))


def _wrapped(statement: Statement) -> Iterator[Check]:
    """ "Run pytest through `uv run`", "Python is run as `uv run python`"."""
    commands = commands_in(statement.main)
    wrappers = tuple(dict.fromkeys(filter(None, map(command_text.wrapper_of, commands))))
    if say(statement.main, "wrapping") and _is_firm(statement) and not wrappers:
        yield from _through_a_script(statement)
    is_routed = say(statement.main, "wrapping") or statement.under("as") or statement.part("rejected")
    if any(map(is_wrapper, commands)):
        is_told = bool(_is_firm(statement) or is_routed or statement.under("with"))
    else:
        is_told = bool(is_routed) and statement.demands and not things_among(statement.part("rejected"))
    preps = [token.prep for token in statement.things("command")]
    is_a_list = len(preps) > 1 and len(set(preps)) == 1 and any(map(is_wrapper, commands))  # "`bun add` and `bunx`"
    if is_a_list and not say(statement.main, "wrapping"):
        return
    if not wrappers or not is_told or statement.unknown("for", "on", "to"):
        return
    hosts = [_inside(host) for host in _hosts(statement)]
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
    if len(scripts) == 1:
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


def _given_up(statement: Statement) -> Iterator[Check]:
    """ "We moved from X to Y", "Y replaced X", "X → Y"."""
    commands = commands_in(statement.main)
    if say(statement.main, "switching"):
        old, new = commands_in(statement.under("from")), commands_in(statement.under("to"))
    elif say(statement.main, "superseding") and not statement.has("noun:copula"):
        old, new = commands[1:], commands[:1]
    elif statement.joiner == "→" and len(statement.beside) == 1 and len(statement.words) == 1:
        old, new = commands_in(statement.beside[0].main), commands
    else:
        return
    yield from (ForbiddenCommand(command=text) for text in old if any(are_kin(text, other) for other in new))


def _harmful(statement: Statement) -> Iterator[Check]:
    """ "`npm install` corrupts the lockfile", beside what to run instead; "X hangs without `--ci`"."""
    subjects = commands_in([token for token in statement.words if not token.has("mark", "noun:bare", "form:ing")][:1])
    said = [
        *statement.main,
        *(t for other in statement.beside if say(other.words[-1:], "harm") for t in other.words[-1:]),
    ]
    is_bad = say(said, "harm") or (statement.has("cue:forbid") and say(statement.main, "working"))
    if [token.text.lower() for token in statement.words[:3]] == ["there", "is", "no"]:
        subjects, is_bad = commands_in(statement.under("")), True
    is_bad = is_bad or statement.says("will not work", "does not work", "do not work")
    if not subjects or not is_bad or statement.mood != "none" or statement.part("if", "after"):
        return
    cures = [token.text for token in statement.part("without", "unless") if token.shape in ("option", "variable")]
    chosen = [o for o in statement.beside if not o.bans and not say(o.main, "harm") and not o.has("cue:forbid")]
    kin = [text for other in chosen for text in commands_in(other.main) if are_kin(subjects[0], text)]
    demanded = [text for other in chosen if other.demands for text in commands_in(other.main)]
    rivals = [text for text in demanded if _jobs_done(text) & _jobs_done(subjects[0])]
    if cures:
        yield ForbiddenCommand(command=subjects[0], unless=tuple(cures))
    elif (
        (kin or rivals) and not statement.part("without", "unless") and not statement.unknown("on", "in", "with", "for")
    ):
        covered = [text for text in rivals if command_text.covers(subjects[0], text)]
        unless = [command_text.excuse(text, subjects[0]) for text in covered]
        unless += [text for text in kin if usual_name(program_of(text)) == subjects[0]]  # python3, for python
        yield from (ForbiddenCommand(command=subject, unless=tuple(unless)) for subject in subjects)


def _jobs_done(command: str) -> set[str]:
    return {job for job in _JOBS if command_text.covers(f"@{job}", command)}


def _one_form(statement: Statement) -> Iterator[Check]:
    """ "Always use `pnpm install --frozen-lockfile`"."""
    commands = commands_in(statement.main)
    is_insisted = statement.has("sign:always", "cue:only") and (
        statement.has("verb:use") or statement.under("with", "as")
    )
    form = re.fullmatch(r"((?:[\w./:-]+ ){1,3}?)(--?[\w=-]+)", ",".join(commands))
    if form and is_insisted and not statement.unknown() and statement.tokens == statement.main:
        yield ForbiddenCommand(command=command_text.without_launcher(form[1].strip()), unless=(form[2],))


def _choice(statement: Statement) -> Iterator[Check]:
    """Choosing a tool rules out its rivals, other than those that the passage speaks of itself."""
    is_stated = statement.mood == "none" and say(statement.main, "managing") and not statement.unknown()
    is_stated = is_stated or (
        statement.has("cue:only") and (len(statement.words) == 2 or statement.has("noun:dependency"))
    )
    commands = commands_in([token for token in statement.main if token.prep != "from"])
    chosen = {program_of(text) for text in commands if " " not in text or is_wrapper(text) or is_stated}
    is_for_packages = any_has(statement.part("if"), "verb:install", "noun:dependency")
    is_limited = statement.part("except", "unless") or (statement.part("if") and not is_for_packages)
    is_limited = is_limited or statement.things("path", preps=("in", "for")) or _is_named_in_passing(statement)
    is_aside = statement.is_sample or statement.has("noun:history") or statement.things("command", preps=("example",))
    if len(chosen) != 1 or chosen == {"pip"} or is_limited or is_aside or len(statement.unknown()) > 2:
        return
    if statement.unknown("") and (statement.leans_on or statement.has("form:s")) and not statement.has("noun:agent"):
        return  # it is something else that uses the tool
    (tool,) = chosen
    spoken_of = {program_of(text) for other in statement.beside for text in commands_in(other.main)}
    is_firm = statement.mood == "require" and statement.has("cue")
    is_labelled = (
        any_has(statement.surroundings[-2:], "sign:toolchain") and not statement.unknown() and not statement.verbs
    ) or (statement.has("sign:toolchain") and statement.has("noun:copula"))
    for family in (family for family in _TOOLS["rivals"] if tool in family):
        is_chosen = is_firm or is_stated or statement.has("verb:use") or is_labelled
        if (
            is_chosen
            if family.get("exclusive")
            else is_firm and statement.has("verb:use", "cue:only") and not statement.unknown()
        ):
            for rival in (name for name in family if name not in {tool, *spoken_of, "exclusive"}):
                excuses = ("--global",) * (rival == "npm")  # which is how the chosen one gets installed
                yield from (ForbiddenCommand(command=text, unless=excuses, instead=tool) for text in family[rival])


def _is_named_in_passing(statement: Statement) -> bool:
    """ "Bun APIs", "published to npm", "uv is also used in CI"."""
    pairs = pairwise([*statement.main, Token(".")])
    is_attribute = any(
        tool.shape == "command" and (after.is_unknown or say([after], "parts")) and not tool.quoted
        for tool, after in pairs
    )
    is_a_place = statement.things("command", preps=("to", "on")) and not say(statement.main, "managing")
    is_a_place = is_a_place and not statement.has("verb:use", "cue", "verb:pin")
    return bool(is_attribute or is_a_place or statement.says("also", "recommends"))


def _sole_way(statement: Statement) -> Iterator[Check]:
    """ "Always run the tests through `make test`"."""
    jobs = [job for job in _jobs(statement) if job in _JOBS]
    commands = commands_in(statement.main)
    is_means = commands_in(statement.under("with")) or statement.has("verb:use", "verb:begin") or statement.says("way")
    is_plain = not statement.unknown() and statement.tokens == statement.main
    is_a_result = statement.has("verb:succeed") or statement.says("builds", "compiles")
    is_plain = is_plain and not is_a_result
    if len(jobs) == 1 and commands and is_means and is_plain and statement.mood == "require":
        sound = [other for other in statement.beside if not (other.bans or say(other.main, "harm"))]
        others = [command for other in sound for command in commands_in(other.main)]
        ways = (without_operands(" ".join(text.partition(" -")[0].split()[:3])) for text in (*commands, *others))
        yield ForbiddenCommand(command=f"@{jobs[0]}", unless=tuple(ways), instead=commands[0])
