"""How commands must be run: with an option, through a wrapper, from the root, or with one tool and not its rivals."""

from collections.abc import Iterator, Sequence

from tractatus_core.rules.checks.command import ForbiddenCommand
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.compiler.builders import command_text
from tractatus_core.rules.compiler.builders.command_text import commands_in, is_wrapper, program_of, without_operands
from tractatus_core.rules.compiler.shapes import EVERYDAY
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import any_has, meanings
from tractatus_resources import load

_TOOLS = load("vocabulary/tools")


def required(statement: Statement) -> Iterator[Check]:
    if any(token.is_unknown for token in statement.part("if")):
        return
    is_firm = statement.mood == "require" or statement.has("verb:begin")
    is_general = all(token.text.lower() in EVERYDAY for token in statement.unknown("for", "on", "to", "in"))
    wrappers = list(filter(is_wrapper, commands_in(statement.main)))
    commands = [command for command in commands_in(statement.main) if command not in wrappers]
    hosts = commands or commands_in(statement.part("if")) or [f"@{name}" for name in _jobs(statement)]
    if statement.has("noun:draft") and statement.demands and not statement.part("unless", "before"):
        if any_has([*statement.tokens, *statement.surroundings], "noun:pr", "act:pull_request"):
            yield ForbiddenCommand(command="gh pr create", unless=("--draft",))
    elif statement.things("option", "variable"):
        is_told = is_firm or (statement.mood == "order" and statement.has("verb:succeed", "verb:write"))
        yield from _options(statement, commands or wrappers or hosts) if is_general and is_told else ()
    elif is_general and is_firm and commands and statement.has("files:root") and statement.has("verb:run"):
        yield from (ForbiddenCommand(command=" ".join(command.split()[:2]), at_root=False) for command in commands)
    else:
        yield from _choice(statement)
        if is_general and wrappers and (is_firm or statement.under("with")):
            hosts = hosts or ["python", "pytest"] * statement.has("language:python")
            yield from (ForbiddenCommand(command=host, unless=tuple(wrappers)) for host in hosts)
        elif is_firm:
            yield from _sole_way(statement, commands)


def _jobs(statement: Statement) -> list[str]:
    tokens = [*statement.main, *statement.part("if")]
    names = [*meanings(tokens, "act"), *meanings(tokens, "job")]
    return names or ["commit"] * any_has(tokens, "noun:message") + ["pull_request"] * any_has(tokens, "noun:pr")


def _options(statement: Statement, hosts: Sequence[str]) -> Iterator[Check]:
    """ "Always pass `--locked` to cargo"."""
    if len(statement.unknown()) > 2 or statement.is_sample or statement.things("option", preps=("example",)):
        return
    needs = [token.text for token in statement.things("option", "variable")]
    groups = [tuple(needs)] if statement.has("joiner:or") else [(need,) for need in needs]
    for host in filter(
        None, hosts or [command_text.host_nearby(statement, [*statement.frames[-1:], *statement.beside])]
    ):
        plain = without_operands(host.partition(" -")[0] if needs[0].partition("=")[0] in host else host)
        yield from (ForbiddenCommand(command=plain, unless=group) for group in groups)


def _choice(statement: Statement) -> Iterator[Check]:
    """Choosing a tool rules out its rivals, other than those that the passage speaks of itself."""
    chosen = {
        program_of(command) for command in commands_in(statement.main) if " " not in command or is_wrapper(command)
    }
    is_limited = statement.part("if", "except", "unless") or statement.things("path", preps=("in", "for"))
    is_aside = statement.is_sample or statement.has("noun:history") or statement.things("command", preps=("example",))
    if len(chosen) != 1 or chosen == {"pip"} or is_limited or is_aside or len(statement.unknown()) > 2:
        return
    (tool,) = chosen
    spoken_of = {program_of(text) for other in statement.beside for text in commands_in(other.main)}
    is_firm = statement.mood == "require" and statement.has("cue")
    is_labelled = any_has(statement.surroundings[-2:], "sign:toolchain") or (
        statement.has("sign:toolchain") and statement.has("noun:copula")
    )
    for family in (family for family in _TOOLS["rivals"] if tool in family):
        is_chosen = is_firm or statement.has("verb:use") or is_labelled
        if is_chosen if family.get("exclusive") else is_firm and statement.has("verb:use", "cue:only"):
            for rival in (name for name in family if name not in {tool, *spoken_of, "exclusive"}):
                excuses = ("--global",) * (rival == "npm")  # which is how the chosen one gets installed
                yield from (ForbiddenCommand(command=text, unless=excuses, instead=tool) for text in family[rival])


def _sole_way(statement: Statement, commands: Sequence[str]) -> Iterator[Check]:
    """ "Always run the tests through `make test`"."""
    jobs = [job for job in _jobs(statement) if job in ("tests", "lint", "format", "build", "deploy")]
    is_means = commands_in(statement.under("with")) or statement.has("verb:use")
    if len(jobs) == 1 and commands and is_means and not statement.unknown() and not statement.parts:
        others = [command for other in statement.beside if not other.bans for command in commands_in(other.main)]
        ways = (without_operands(" ".join(text.partition(" -")[0].split()[:3])) for text in (*commands, *others))
        yield ForbiddenCommand(command=f"@{jobs[0]}", unless=tuple(ways), instead=commands[0])
