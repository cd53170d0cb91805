"""Whether a ban is about running commands, and whether it holds for every run."""

from collections import defaultdict
from dataclasses import replace
from itertools import pairwise

from tractatus_core.rules.compiler.builders.command_text import (
    commands_in,
)
from tractatus_core.rules.compiler.builders.command_words import RUNNING, say
from tractatus_core.rules.compiler.builders.order_gates import SHARING_TAGS
from tractatus_core.rules.compiler.scope import is_conditional
from tractatus_core.rules.compiler.shapes import is_script
from tractatus_core.rules.compiler.statements import Statement, is_referent
from tractatus_core.rules.compiler.tokens import Token, any_has, any_says, meanings, things_among
from tractatus_resources import load

_TOOLS = load("vocabulary/tools")
_RUNNING = {"run", "use", "succeed", "install", "finish", "begin"}
_OF_A_RUN = ("verb:run", "verb:use", "noun:agent", "noun:copula", "job", "mark", "joiner")
_OBJECTS = ("files", "construct", "noun:secret", "noun:green", "noun:runtime", "trait")


def with_object(statement: Statement) -> Statement:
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


def without_target(statement: Statement) -> tuple[Statement, tuple[str, ...]]:
    """What a banned run is aimed at, by name: an environment, a host, or one suite or project among many."""
    places = statement.under("on", "to", "in")
    targets = [token for token in places if token.text.lower() in RUNNING["targets"]]
    names = [word for token in targets for word in RUNNING["targets"][token.text.lower()]]
    if not targets and statement.things("command"):
        targets = [token for token in places if token.shape == "address"]
        names = [token.text.rpartition("://")[2] for token in targets]
    if not targets and statement.has("verb:run", "verb:target") and statement.things("command", preps=("",)):
        aimed_at = [*places, *statement.under("from"), *statement.part("rejected")]
        aimed_at += [after for word, after in pairwise(statement.main) if word.has("verb:target") and after.shape]
        targets = [
            t for t in aimed_at if t.shape == "path" and not is_script(t.text) and "*" not in t.text and t.text != "."
        ]
        names = [token.text.strip("./") for token in targets]
        if vendored := [token for token in aimed_at if token.has("files:vendored")]:
            targets, names = vendored, ["vendor", "third_party"]
    if targets:
        statement = replace(statement, parts=defaultdict(list, {**statement.parts, "rejected": []}))
        prep = targets[0].prep or "on"
        rest = [token for token in statement.main if token not in targets and (token.prep != prep or token.has("act"))]
        return replace(statement, main=rest), tuple(names)
    parts = [t for t in statement.things("name", "path", "code") if t.quoted and not is_script(t.text)]
    names_given = [part.text for part in parts]
    kinds = [after for o in statement.beside for word, after in pairwise(o.main) if word.text in names_given]
    words = [*statement.main, *(kind for kind in kinds if kind.has("job"))]  # "The `a` suite is slow. Do not run it."
    is_of_a_job = any_has(words, "job:tests", "job:build", "job:bench") and statement.has("verb:run")
    if is_of_a_job and len(parts) == len(things_among(statement.main)) == 1 and not statement.has("noun:whole"):
        rest = [token for token in words if token.has("job", "cue", "verb:run")]
        return replace(statement, main=rest), (parts[0].text.strip("/*"),)
    return statement, ()


def unconditional(statement: Statement) -> Statement:
    """Without the conditions that always hold, or that only tell when an agent is tempted."""
    main, parts = list(statement.main), statement.parts.copy()
    is_particular = statement.things("option", "variable") or any(" " in t.text for t in statement.things("command"))
    if is_particular and (say(parts["if"], "trouble") or any_has(parts["if"], "verb:fail")):
        del parts["if"]
    if any_has(main, "verb:run") and not any(map(is_referent, main)):
        main = [
            Token.meaning("job:dev_server") if say([t], "served") and not t.prep and statement.says("the") else t
            for t in main
        ]
    is_for_a_person = any_has(parts["before"], "noun:person") and not any_says(parts["before"], "ci")
    if is_for_a_person and not commands_in(parts["before"]):  # "until I have seen it"
        del parts["before"]
    if statement.mood == "ask" and any_has(parts["before"], "verb:run") and not any(map(is_referent, parts["before"])):
        main += [Token.meaning("verb:run")]  # "before they are run"
        del parts["before"]
    if any_has(main, "verb:run") and any_has(main, "files:migrations") and "edit" not in statement.verbs:
        main = [Token.meaning("act:migrate") if token.has("files:migrations") else token for token in main]
    if any_has(main, "verb:edit") and commands_in(main) == ["git config"]:
        main = [main[0], Token.meaning("act:git_config")]
    if len(main) > 3 and main[-1].is_unknown and main[-2].has("joiner:or") and main[-3].has("act"):
        main = main[:-2]  # one more act, which the vocabulary lacks
    whole_acts = [at for at, token in enumerate(main[:-1]) if token.has("act") and " " in token.text and not token.prep]
    if (
        whole_acts
        and main[whole_acts[-1] + 1].text in (",", "or")
        and not any(map(is_referent, main[whole_acts[-1] + 1 :]))
    ):
        main = main[: whole_acts[-1] + 1]  # "never merge a PR, or ...": it has its object already
    commas = [at for at, token in enumerate(main) if token.text == "," and any(map(is_referent, main[:at]))]
    if commas and not any(is_referent(token) or token.has("prep", "joiner") for token in main[commas[-1] :]):
        main = main[: commas[-1]]  # a closing remark
    return replace(statement, main=main, parts=parts)


def holds_at_times(statement: Statement) -> bool:
    """ "When you run X, never pass `--y`" has no condition: it only says whose option that is."""
    condition = statement.part("if")
    is_of_some_work = any_has(condition, "files") and any_has(condition, "verb:edit", "noun:change", "cue:only")
    if is_of_some_work or any_has(statement.under("for"), "noun:change") or (condition and statement.leans_on):
        return True
    is_of_a_run = all(t.is_mark or t.shape == "command" or t.has(*_OF_A_RUN) for t in condition)
    if is_of_a_run and (statement.things("option", "variable") or not commands_in(condition)):
        statement = replace(statement, parts={**statement.parts, "if": []})
    return is_conditional(statement)


def is_of_running(statement: Statement) -> bool:
    if statement.says("not") and any_has(statement.part("if"), "noun:agent") and statement.has("verb:run"):
        return False  # "if you have not run X"
    is_described = statement.says("does not") or (statement.says("no") and not statement.things("command", "option"))
    if is_described and (statement.joiner == "(" or statement.sentence.count(":") > 2):
        return False  # "(no commits)"
    if any_has(statement.under("in"), "files:dockerfiles", "files:scripts", "files:shell", "files:ci"):
        return False  # it is about what those files hold
    is_in_tests = any_has(statement.under("in"), "files:tests") and not statement.has("verb:run")
    if is_in_tests or "import" in statement.verbs:
        return False
    if say(statement.part("unless"), "later"):
        return False  # what is run afterwards cannot be known yet
    if statement.has("cue:forbid") and all(token.prep == "to" for token in statement.main if token.has("cue:forbid")):
        return False  # "run with `-short` to skip them"
    if statement.says("just") and any_has(statement.main[:1], "sign:negation") and statement.main[1].text == "just":
        return False  # it is not enough
    if statement.is_lead_in and not (statement.things("command") or statement.acts):
        return False
    is_by_means = statement.things("command", "option", preps=("with", "example"))
    is_adding = statement.things("option", "variable") and (
        statement.verbs & {"write", "include"} or statement.says("export", "omit", "drop", "remove")
    )
    is_adding = is_adding and not (say(statement.main, "skipping") and statement.has("sign:negation"))
    verbs = set(meanings((token for token in statement.under("") if not token.has("form:s", "verb:think")), "verb"))
    verbs |= {"think"} & statement.verbs if any_has(statement.words[:2], "verb:think") else set()
    is_running = not verbs or verbs & _RUNNING or statement.acts or say(statement.main, "leave")
    is_aimed = (statement.says("alone") or statement.has("verb:target")) and statement.things("command", preps=("",))
    return bool(is_running or is_aimed or statement.has("job:tag") or is_by_means or is_adding)


def has_object(statement: Statement) -> bool:
    """ "Never commit broken code" bans no commit, and nor does "stay off main: no commits there"."""
    tags = (*_OBJECTS, "noun:value") if statement.has("act") else _OBJECTS
    objects = [t for t in statement.main if t.shape or (t.has(*tags) and not t.has("job", "act", "files:root"))]
    is_of_a_branch = statement.has("act:commit") and any(o.bans and o.says("main", "master") for o in statement.beside)
    is_by_a_branch = any(
        o.says("main", "master") or o.has("noun:branch") for o in (*statement.beside, *statement.frames[-1:])
    )
    is_of_a_branch = is_of_a_branch or (is_by_a_branch and (statement.says("directly") or statement.acts == ["merge"]))
    is_release = statement.acts in (["deploy"], ["publish"])
    is_restricted = statement.says("that") and statement.words[-1].text != "that"  # "commits that were pushed"
    is_of_one_sort = statement.has(*SHARING_TAGS, "act:amend", "act:stage") and _is_one_sort_of_sharing(statement)
    is_adjective = any(word.has("act") and after.has("sign:file") for word, after in pairwise(statement.main))
    is_of_one_sort = (
        is_of_one_sort or is_adjective or (statement.is_contrast and bool(statement.under("with", "from")))
    )  # a manner
    return bool(
        statement.unknown() or is_restricted or is_of_a_branch or is_of_one_sort or (objects and not is_release)
    )


def _is_one_sort_of_sharing(statement: Statement) -> bool:
    """ "No blind commits", "never commit to save your place", "`out/` is generated (do not commit)"."""
    named = [token for other in statement.beside if other.sentence == statement.sentence for token in other.main]
    is_of_files = statement.joiner != "." and any(t.shape == "path" or t.has("files:generated") for t in named)
    has_purpose = any_has(statement.under("to"), "verb")
    is_passive = any(token.has("act") and token.has("form:ed") for token in statement.main)
    is_after_file = any(o.mood == "none" and (o.things("path") or o.has("noun:secret")) for o in statement.beside)
    is_before_list = any(
        o.joiner == ":" and o.mood == "none" and not o.has("noun:agent", "noun:person", "noun:copula")
        for o in statement.beside
    )
    has_its_object = statement.has("noun:pronoun") or is_passive or statement.is_lead_in
    has_its_object = has_its_object or is_after_file or is_before_list
    has_its_object = has_its_object or any_has(statement.words[:1], "sign:file")  # "files never to commit"
    is_of_content = has_its_object and statement.acts in (["commit"], ["stage"])
    return say(statement.main, "sorts") or is_of_files or has_purpose or is_of_content


def is_narrowed(statement: Statement) -> bool:
    """ "Never run X on the replica" does not ban every X. A purpose narrows a program, but not a particular command."""
    things = [token for token in statement.main if token.shape]
    first, after = things[0], [token for token in statement.after(things[0]) if not token.is_mark]
    is_particular = any(" " in token.text or token.shape in ("option", "variable") for token in things)
    strange = [token for token in statement.unknown("") if token not in after]
    is_means = first.prep == "example" or (first.prep == "with" and (first.quoted or is_particular))
    is_other_act = strange and not is_means and not statement.verbs & _RUNNING
    is_attribute = not first.quoted and any(
        t.is_unknown or (t.has("verb:think", "files", "noun:value") and not t.has("job")) or say([t], "parts")
        for t in after[:1]
    )
    is_wordy = sum(token.is_unknown and not token.prep for token in after) > 1 + (first.quoted or is_particular)
    places = [*statement.under("on", "to", "in"), *statement.part("rejected")] * (not statement.says("else"))
    is_wordy = is_wordy or (statement.has("sign:some_tests") and not is_particular)
    is_placed = any(t.has("files:vendored") or (t.shape == "path" and not is_script(t.text)) for t in places)
    is_replaced = commands_in(statement.recommended, True) and first.text not in (*_TOOLS["interpreters"], "cd")
    is_told_why = is_particular and not statement.says("against", "into", "onto") and not statement.unknown("for")
    is_for_one_end = statement.unknown("to", "for") and not (
        is_replaced or is_told_why or statement.has("noun:purpose")
    )
    is_in_one_case = statement.unknown("on", "in", "with") or (
        statement.has("noun:copula") and first.prep == "with" and not first.quoted
    )
    is_attribute = is_attribute or (not first.quoted and any_says(after[:1], "only"))  # "Bash-only"
    is_restricted = not is_particular and any_says(after[:2], "that") and len(after) > 2  # "git commands that push"
    return bool(
        is_restricted or is_other_act or is_attribute or is_wordy or is_placed or is_for_one_end or is_in_one_case
    )
