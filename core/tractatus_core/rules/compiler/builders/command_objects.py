"""Putting a ban in its plain form: with its object, and without the words that only lead up to it or trail it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from tractatus_core.rules.compiler.builders.command_scope import is_particular
from tractatus_core.rules.compiler.builders.command_text import (
    commands_in,
)
from tractatus_core.rules.compiler.builders.command_words import RUNNING, say
from tractatus_core.rules.compiler.shapes import is_script
from tractatus_core.rules.compiler.statements import Statement, is_referent
from tractatus_core.rules.compiler.tokens import Token, any_has, any_says, things_among


def plain_ban(statement: Statement) -> Statement:
    statement = _unconditional(_with_object(statement))
    main = statement.main
    for step in (_with_activities, _without_further_acts, _without_remark):
        main = step(main)
    return replace(statement, main=main)


def without_target(statement: Statement) -> tuple[Statement, tuple[str, ...]]:
    """What a banned run is aimed at, by name: an environment, a host, a path, or one suite or project among many."""
    targets = {token: names for token in statement.main if (names := _names_of_target(token, statement))}
    if not targets:
        return _without_part(statement)
    preps = {token.prep for token in targets if token.prep}
    rest = [token for token in statement.main if token not in targets and (token.prep not in preps or token.has("act"))]
    return replace(statement, main=rest), tuple(name for names in targets.values() for name in names)


def _names_of_target(token: Token, statement: Statement) -> Sequence[str]:
    is_a_place = token.prep in ("on", "to", "in")
    if is_a_place and token.text.lower() in RUNNING["targets"]:
        return list(RUNNING["targets"][token.text.lower()])
    if is_a_place and token.shape == "address" and statement.things("command"):
        return [token.text.rpartition("://")[2]]
    is_run_there = statement.has("verb:target") or (statement.has("verb:run") and (is_a_place or token.prep == "from"))
    if not (is_run_there and statement.things("command", preps=("",))):
        return []
    if token.has("files:vendored"):
        return list(RUNNING["targets"]["vendor"])
    is_one_path = token.shape == "path" and not is_script(token.text) and "*" not in token.text
    return [token.text.strip("./")] if is_one_path and token.text.strip("./") else []


def _without_part(statement: Statement) -> tuple[Statement, tuple[str, ...]]:
    """ "Do not run the `gpu` tests", "The `gpu` suite is slow. Do not run it."."""
    part, *others = things_among(statement.main) or [Token("")]
    if others or not part.quoted or part.shape not in ("name", "path", "code") or is_script(part.text):
        return statement, ()
    kinds = [after for other in statement.beside for word, after in pairwise(other.main) if word.text == part.text]
    words = [*statement.main, *(kind for kind in kinds if kind.has("job"))]
    is_of_a_job = any_has(words, "job:tests", "job:build", "job:bench") and statement.has("verb:run")
    if not is_of_a_job or statement.has("noun:whole"):
        return statement, ()
    return replace(statement, main=[t for t in words if t.has("job", "cue", "verb:run")]), (part.text.strip("/*"),)


def _with_object(statement: Statement) -> Statement:
    """ "`cargo bench` takes an hour, so ask before kicking it off": the ban is of what was just described."""
    is_building = statement.says("build", "compile", "test") and statement.has("noun:pronoun")
    own = [token for token in statement.tokens if is_referent(token) and not (is_building and token.has("job"))]
    if own or len(statement.unknown()) > statement.has("noun:pronoun") or statement.part("if"):
        return statement
    if len(statement.beside) > 4 or statement.verbs - {"run", "use"} or statement.has("sign:other"):
        return statement
    if not (statement.mood == "ask" or statement.has("noun:pronoun") or statement.says("again", "never again")):
        return statement
    topics = [other for other in statement.beside if _topic(other) and not (other.bans or other.mood == "order")]
    if len(topics) != 1 or topics[0].parts:
        return statement
    things = [replace(token, prep="") for token in _topic(topics[0])]
    if not (commands_in(things) or is_building or any_has(things, "job")):
        return statement
    words = [token for token in statement.main if not (token.is_unknown or token.has("noun:pronoun"))]
    return replace(statement, main=[*words, *things, *[Token.meaning("verb:run")] * is_building])


def _topic(statement: Statement) -> list[Token]:
    """The commands that it describes, or else the named thing that it opens with."""
    if statement.things("command"):
        is_subject = statement.mood == "none" or statement.words[0].shape == "command"
        return statement.things("command") if is_subject and not commands_in(statement.under("with")) else []
    opening = [token for token in statement.words if not token.has("mark")][:2]
    return [t for t in opening if t.quoted or t.has("job")] if opening and opening[0].quoted else []


def _unconditional(statement: Statement) -> Statement:
    """Without the conditions that always hold, or that only tell when an agent is tempted."""
    main, parts, before = statement.main, statement.parts.copy(), statement.part("before")
    if is_particular(statement) and (say(parts["if"], "trouble") or any_has(parts["if"], "verb:fail")):
        del parts["if"]
    if any_has(before, "noun:person") and not (any_says(before, "ci") or commands_in(before)):  # "until I have seen it"
        del parts["before"]
    elif statement.mood == "ask" and any_has(before, "verb:run") and not any(map(is_referent, before)):
        main = [*main, Token.meaning("verb:run")]  # "before they are run"
        del parts["before"]
    return replace(statement, main=main, parts=parts)


def _with_activities(main: list[Token]) -> list[Token]:
    """Things that a verb makes an activity of: running the server or the migrations, changing `git config`."""
    if any_has(main, "verb:edit") or any_says(main[:2], "set", "setting"):
        return [main[0], Token.meaning("act:git_config")] if commands_in(main) == ["git config"] else main
    if not any_has(main, "verb:run"):
        return main
    if any_says(main, "the") and not any(map(is_referent, main)):
        return [Token.meaning("job:dev_server") if say([t], "served") and not t.prep else t for t in main]
    return [Token.meaning("act:migrate") if token.has("files:migrations") else token for token in main]


def _without_further_acts(main: list[Token]) -> list[Token]:
    """Acts that the vocabulary lacks narrow nothing: "never rebase or reorder", "never merge a PR, or land it"."""
    last = max((at for at, token in enumerate(main) if token.has("act") and not token.prep), default=len(main))
    rest = main[last + 1 :]
    if not any_says(rest[:1], ",", "or") or any(map(is_referent, rest)):
        return main
    has_its_object = " " in main[last].text
    return main[: last + 1] if has_its_object or (len(rest) == 2 and rest[1].is_unknown) else main


def _without_remark(main: list[Token]) -> list[Token]:
    turns = [at for at, token in enumerate(main[1:], 1) if main[at - 1].text == ","]
    if only := [at for at in turns if main[at].has("cue:only") and main[at + 1 :]]:  # "use X, and only Y when asked"
        return main[only[0] :]
    if advice := [at for at in turns if any_says([main[at]], "just", "simply")]:  # "never X, just Y"
        return main[: advice[0] - 1]
    commas = [at for at, token in enumerate(main) if token.text == "," and any(map(is_referent, main[:at]))]
    is_remark = commas and not any(is_referent(token) or token.has("prep", "joiner") for token in main[commas[-1] :])
    return main[: commas[-1]] if is_remark else main
