"""Whether a ban is about running commands, and whether it holds for every run."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from tractatus_core.rules.compiler.builders.command_text import (
    commands_in,
)
from tractatus_core.rules.compiler.builders.command_words import say
from tractatus_core.rules.compiler.builders.order_gates import SHARING_TAGS
from tractatus_core.rules.compiler.scope import is_conditional
from tractatus_core.rules.compiler.shapes import is_script
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, any_says, meanings, things_among
from tractatus_resources import load

_TOOLS = load("vocabulary/tools")
_RUNNING = {"run", "use", "succeed", "install", "finish", "begin"}
_OF_A_RUN = ("verb:run", "verb:use", "noun:agent", "noun:copula", "job", "mark", "joiner")
_OBJECTS = ("files", "construct", "noun:secret", "noun:green", "noun:runtime", "trait")


def is_particular(statement: Statement) -> bool:
    """It names more than a program: a subcommand, an option or a variable."""
    return any(" " in token.text or token.shape in ("option", "variable") for token in things_among(statement.main))


def holds_at_times(statement: Statement) -> bool:
    """ "When you run X, never pass `--y`" has no condition: it only says whose option that is."""
    condition = statement.part("if")
    if statement.joiner == "," and any(o.has("cue:only") and o.part("if") and o.has("files") for o in statement.beside):
        return True  # "if a change only touches the docs, skip X"
    is_of_some_work = any_has(condition, "files") and any_has(condition, "verb:edit", "noun:change", "cue:only")
    if is_of_some_work or any_has(statement.under("for"), "noun:change") or (condition and statement.leans_on):
        return True
    is_of_a_run = all(t.is_mark or t.shape == "command" or t.has(*_OF_A_RUN) for t in condition)
    if is_of_a_run and (statement.things("option", "variable") or not commands_in(condition)):
        statement = replace(statement, parts={**statement.parts, "if": []})
    return is_conditional(statement)


def is_of_running(statement: Statement) -> bool:
    if _is_about_what_files_hold(statement) or _bans_no_run(statement):
        return False
    verbs = set(meanings((t for t in statement.under("") if not (t.shape or t.has("form:s", "verb:think"))), "verb"))
    verbs |= {"think"} & statement.verbs if any_has(statement.words[:2], "verb:think") else set()
    is_running = not verbs or verbs & _RUNNING or statement.acts or say(statement.main, "leave")
    is_aimed = (statement.says("alone") or statement.has("verb:target")) and statement.things("command", preps=("",))
    is_by_means = statement.things("command", "option", preps=("with", "example"))
    return bool(is_running or is_aimed or is_by_means or statement.has("job:tag") or _adds_an_option(statement))


def _is_about_what_files_hold(statement: Statement) -> bool:
    places = statement.under("in")
    is_in_scripts = any_has(places, "files:dockerfiles", "files:scripts", "files:shell", "files:ci")
    is_in_tests = any_has(places, "files:tests") and not statement.has("verb:run")
    is_a_setting = statement.is_sample and statement.things("variable") and statement.has("act:commit")
    return bool(is_in_scripts or is_in_tests or is_a_setting or "import" in statement.verbs)


def _bans_no_run(statement: Statement) -> bool:
    bans = [token for token in statement.main if token.has("cue:forbid")]
    is_bare_denial = statement.says("does not") or (statement.says("no") and not statement.things("command", "option"))
    is_a_feature = is_bare_denial and (statement.joiner == "(" or statement.sentence.count(":") > 2)  # "(no commits)"
    is_supposed = statement.says("not") and statement.has("verb:run") and any_has(statement.part("if"), "noun:agent")
    is_a_purpose = bans and all(token.prep == "to" for token in bans)  # "run with `-short` to skip them"
    is_not_enough = any_has(statement.main[:1], "sign:negation") and any_says(statement.main[1:2], "just")
    is_of_a_prefix = statement.has("verb:begin") and any_has(statement.under("with"), "noun:pronoun")
    is_left_to_items = statement.is_lead_in and not (statement.things("command") or statement.acts)
    is_excused_later = say(statement.part("unless"), "later")  # which cannot be known yet
    return any(
        (is_a_feature, is_supposed, is_a_purpose, is_not_enough, is_of_a_prefix, is_left_to_items, is_excused_later)
    )


def _adds_an_option(statement: Statement) -> bool:
    is_added = statement.verbs & {"write", "include"} or statement.says("export", "omit", "drop", "remove")
    is_kept = say(statement.main, "skipping") and statement.has("sign:negation")  # "never omit `--ci`"
    return bool(statement.things("option", "variable") and is_added and not is_kept)


def has_object(statement: Statement) -> bool:
    """ "Never commit broken code" bans no commit, and nor does "stay off main: no commits there"."""
    tags = (*_OBJECTS, "noun:value") if statement.has("act") else _OBJECTS
    objects = [t for t in statement.main if t.shape or (t.has(*tags) and not t.has("job", "act", "files:root"))]
    is_named = objects and statement.acts not in (["deploy"], ["publish"])
    is_restricted = statement.says("that") and statement.words[-1].text != "that"  # "commits that were pushed"
    is_adjective = any(word.has("act") and after.has("sign:file") for word, after in pairwise(statement.main))
    is_a_manner = statement.is_contrast and statement.under("with", "from")  # "by change, not by file"
    if any((statement.unknown(), is_named, is_restricted, is_adjective, is_a_manner, _is_of_a_branch(statement))):
        return True
    is_sharing = statement.has(*SHARING_TAGS, "act:amend", "act:stage")
    return is_sharing and (_is_of_one_sort(statement) or _is_of_some_files(statement))


def _is_of_a_branch(statement: Statement) -> bool:
    around = (*statement.beside, *statement.frames[-1:])
    is_named = any(other.says("main", "master") or other.has("noun:branch") for other in around)
    is_shunned = any(other.bans and other.says("main", "master") for other in statement.beside)
    is_onto_it = statement.says("directly") or statement.acts == ["merge"]
    return (is_shunned and statement.has("act:commit")) or (is_named and is_onto_it)


def _is_of_one_sort(statement: Statement) -> bool:
    """ "No blind commits", "never commit to fix a typo", "never amend pushed commits"."""
    is_qualified = any(w.has("act") and w.has("form:ed") and a.has("noun:message") for w, a in pairwise(statement.main))
    return is_qualified or say(statement.main, "sorts") or any_has(statement.under("to"), "verb")


def _is_of_some_files(statement: Statement) -> bool:
    """ "`out/` is generated (do not commit)", "never commit it", "never commit: keys, dumps"."""
    named = [token for other in statement.beside if other.sentence == statement.sentence for token in other.main]
    is_said_of_them = statement.joiner != "." and any(t.shape == "path" or t.has("files:generated") for t in named)
    if is_said_of_them or (statement.says("these", "those") and statement.has("sign:file")):
        return True
    is_passive = any(token.has("act") and token.has("form:ed") for token in statement.main)
    is_after_them = any(o.mood == "none" and (o.things("path") or o.has("noun:secret")) for o in statement.beside)
    is_before_them = statement.is_lead_in or any(map(_is_a_list_after_a_colon, statement.beside))
    is_of_them = statement.has("noun:pronoun") or any_has(statement.words[:1], "sign:file")
    return statement.acts in (["commit"], ["stage"]) and any((is_passive, is_after_them, is_before_them, is_of_them))


def _is_a_list_after_a_colon(statement: Statement) -> bool:
    is_a_clause = statement.mood == "order" or statement.has("noun:agent", "noun:person", "noun:copula")
    return statement.joiner == ":" and not is_a_clause


def is_narrowed(statement: Statement) -> bool:
    """ "Never run X on the replica" does not ban every X. A purpose narrows a program, but not a particular command."""
    first = things_among(statement.main)[0]
    after = [token for token in statement.after(first) if not token.is_mark]
    narrowings = (_is_another_act, _is_part_of_a_name, _is_wordy, _is_placed, _is_for_one_end, _is_in_one_case)
    return any(narrowing(statement, first, after) for narrowing in narrowings)


def _is_another_act(statement: Statement, first: Token, after: Sequence[Token]) -> bool:
    is_means = first.prep == "example" or (first.prep == "with" and (first.quoted or is_particular(statement)))
    strange = [token for token in statement.unknown("") if token not in after]
    return bool(strange) and not is_means and not statement.verbs & _RUNNING


def _is_part_of_a_name(statement: Statement, first: Token, after: Sequence[Token]) -> bool:
    """ "Helm charts", "Bash-only features"."""
    is_noun = any(t.is_unknown or (t.has("verb:think", "files", "noun:value") and not t.has("job")) for t in after[:1])
    return not first.quoted and (is_noun or say(after[:1], "parts") or any_says(after[:1], "only"))


def _is_wordy(statement: Statement, first: Token, after: Sequence[Token]) -> bool:
    most = 1 + (first.quoted or is_particular(statement))
    return sum(token.is_unknown and not token.prep for token in after) > most


def _is_placed(statement: Statement, first: Token, after: Sequence[Token]) -> bool:
    places = [] if statement.says("else") else [*statement.under("on", "to", "in"), *statement.part("rejected")]
    return any(t.has("files:vendored") or (t.shape == "path" and not is_script(t.text)) for t in places)


def _is_for_one_end(statement: Statement, first: Token, after: Sequence[Token]) -> bool:
    is_replaced = commands_in(statement.recommended, True) and first.text not in (*_TOOLS["interpreters"], "cd")
    has_target = statement.says("against", "into", "onto") or statement.unknown("for")
    is_told_why = (is_particular(statement) and not has_target) or statement.has("noun:purpose")
    return bool(statement.unknown("to", "for")) and not (is_replaced or is_told_why)


def _is_in_one_case(statement: Statement, first: Token, after: Sequence[Token]) -> bool:
    is_restricted = any_says(after[:2], "that") and len(after) > 2  # "git commands that push"
    is_for_some = is_restricted or statement.has("sign:some_tests") or say(statement.main, "repeating")
    is_done_with_it = statement.has("noun:copula") and first.prep == "with" and not first.quoted
    return (
        bool(statement.unknown("on", "in", "with")) or is_done_with_it or (is_for_some and not is_particular(statement))
    )
