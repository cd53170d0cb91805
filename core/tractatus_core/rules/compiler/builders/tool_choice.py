"""One tool chosen, and its rivals ruled out."""

from collections.abc import Iterator
from itertools import pairwise

from tractatus_core.effects.programs import usual_name
from tractatus_core.rules.checks.command import ForbiddenCommand
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.compiler.builders import command_text
from tractatus_core.rules.compiler.builders.command_text import commands_in, is_wrapper, program_of
from tractatus_core.rules.compiler.builders.command_words import are_kin, say
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has
from tractatus_resources import load

_TOOLS = load("vocabulary/tools")
JOBS = ("tests", "lint", "format", "build", "deploy")


def choice(statement: Statement) -> Iterator[Check]:
    """Choosing a tool rules out its rivals, other than those that the passage speaks of itself."""
    is_stated = statement.mood == "none" and say(statement.main, "managing") and not statement.unknown()
    is_stated = is_stated or (
        statement.has("cue:only") and (len(statement.words) == 2 or statement.has("noun:dependency"))
    )
    commands = commands_in([token for token in statement.main if token.prep != "from"])
    chosen = {
        program_of(text)
        for text in commands
        if " " not in text or is_wrapper(text) or (is_stated and not statement.has("form:s"))
    }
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
    is_firm = statement.mood == "require" and statement.has("cue") and not statement.has("sign:needs", "verb:succeed")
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
    return bool(is_attribute or is_a_place or statement.says("also", "recommends", "upstream"))


def given_up(statement: Statement) -> Iterator[Check]:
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


def harmful(statement: Statement) -> Iterator[Check]:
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
    demanded = [text for other in chosen if other.demands or other.says("command") for text in commands_in(other.main)]
    rivals = [
        text
        for text in demanded
        if _jobs_done(text) & _jobs_done(subjects[0])
        or (statement.has("noun:bare") and text.startswith(f"{subjects[0]} "))
    ]
    if cures:
        yield ForbiddenCommand(command=subjects[0], unless=tuple(cures))
    elif (
        (kin or rivals)
        and not statement.part("without", "unless")
        and not (statement.unknown("on", "in", "with", "for") and not statement.has("noun:bare"))
    ):
        covered = [text for text in rivals if command_text.covers(subjects[0], text)]
        unless = [command_text.excuse(text, subjects[0]) for text in covered]
        unless += [text for text in kin if usual_name(program_of(text)) == subjects[0]]  # python3, for python
        yield from (ForbiddenCommand(command=subject, unless=tuple(unless)) for subject in subjects)


def _jobs_done(command: str) -> set[str]:
    return {job for job in JOBS if command_text.covers(f"@{job}", command)}
