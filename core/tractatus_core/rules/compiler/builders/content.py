"""Code, imports and constructs that may not be written."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from tractatus_core.rules.checks.constructs import ENCLOSURES
from tractatus_core.rules.checks.content import RequiredContent
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.compiler.builders import code_demands, code_imports, code_naming, dependencies, secrets
from tractatus_core.rules.compiler.builders.code_bans import Fields, bans_of, note_in
from tractatus_core.rules.compiler.builders.code_narrowing import is_narrowed
from tractatus_core.rules.compiler.builders.code_objects import objects_of
from tractatus_core.rules.compiler.builders.code_senses import with_senses
from tractatus_core.rules.compiler.builders.code_words import fitting, read_as_code
from tractatus_core.rules.compiler.builders.firmness import label_of
from tractatus_core.rules.compiler.scope import is_conditional, places_of, scope_of
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, any_says, meanings
from tractatus_resources import load

_OPENS_BLOCK = re.compile(r"\w\(|^\.?[a-z]+[A-Z]\w*$|^__\w+__$")
_FILE_ENDING = re.compile(r"(?:\.[a-z]+){2,}")
_IS_SET = re.compile(r"\*|/$")
_REMARK = re.compile(r"//|/\*|#|<!--|[A-Z]+(?:-[A-Z]+)+|TODO|FIXME")
_AGENT_TOOLS = load("vocabulary/tools")["agent_tools"]
# Verbs whose object is there already, so that banning the act does not ban the code.
_NOT_WRITING = {"edit", "delete", "move", "name", "replace", "connect", "target", "pin", "think", "fail"}
_OF_MESSAGES = ("noun:message", "noun:pr", "noun:pr_body", "noun:pr_title", "noun:subject", "noun:trailer")


def banned(statement: Statement) -> Iterator[Check]:
    yield from code_demands.limits(statement)
    if _is_of_other_things(statement):
        return
    if special := [*_kept(statement), *code_imports.banned(statement)]:
        yield from special
        return
    statement, note = _without_remark(read_as_code(_with_its_list(statement)))
    statement, enclosure = _without_enclosure(statement)
    objects = objects_of(statement)
    if not objects or is_conditional(statement) or not _is_of_writing(statement) or is_narrowed(statement, objects):
        return
    fields: Fields = {**scope_of(statement, objects)._asdict(), "unless_noted": note, "inside": enclosure}
    fields["paths"] = fields["paths"] or _places_of_antecedent(statement, objects) or _places_of_topic(statement)
    if (statement.is_lead_in and statement.unknown()) or (_is_of_messages(statement) and not fields["paths"]):
        return
    if any_has(statement.under("in"), "noun:comment") and not statement.has("joiner"):
        fields["within"] = "comments"
    for token in objects:
        yield from bans_of(token, statement, fields)


def required(statement: Statement) -> Iterator[Check]:
    """The bans that follow from a statement which is not worded as one."""
    if any(token.is_unknown for token in statement.part("if", "unless", "except")):
        return
    yield from secrets.implied(statement)
    yield from dependencies.implied(statement)
    yield from code_demands.implied(statement)
    yield from code_naming.required(statement)


def _is_of_other_things(statement: Statement) -> bool:
    """What is run, an agent's tool, a folder that is not to be made, or files that git is not to have."""
    things = statement.things("code", "name")
    is_tool = any(token.text in _AGENT_TOOLS or token.text.startswith("mcp__") for token in things)
    is_run = statement.says("run", "running") and not any("(" in token.text for token in things)
    is_untracked = statement.has("noun:git") and statement.has("verb:place")
    is_tool = is_tool and (statement.says("tool", "tools") or any(t.text.startswith(("Web", "mcp__")) for t in things))
    is_untracked = is_untracked or (statement.has("act:commit") and any(_FILE_ENDING.fullmatch(t.text) for t in things))
    is_made = statement.says("create", "creating") and statement.has("noun:dependency", "sign:file")
    return is_tool or is_untracked or is_made or (is_run and bool(things))


def _kept(statement: Statement) -> Iterator[Check]:
    """ "Never remove `KEEP-ME` comments"."""
    if statement.verbs - {"edit"} != {"delete"} or is_conditional(statement) or len(statement.unknown()) > 1:
        return
    for token in statement.things("code", "name", preps=("",)):
        if statement.has("noun:comment") or _REMARK.match(token.text):
            scope = scope_of(statement, [token])
            yield RequiredContent(
                text=token.text, kept=True, paths=scope.paths or ("@code",), except_paths=scope.except_paths
            )


def _without_remark(statement: Statement) -> tuple[Statement, str]:
    """ "... without a comment that says why"."""
    note = note_in(statement.part("without", "unless"))
    parts = {name: part for name, part in statement.parts.items() if not note or name not in ("without", "unless")}
    return replace(statement, parts=parts), note


def _without_enclosure(statement: Statement) -> tuple[Statement, str]:
    """ "... in a loop", "... inside `useEffect`"."""
    hosts = [token for token in statement.under("on") if token.quoted and re.match(r"<?[A-Z][a-z]+[A-Z]", token.text)]
    if len(hosts) == 1:  # "`null=True` on a `CharField`"
        return replace(statement, main=[token for token in statement.main if token.prep != "on"]), hosts[0].text
    inside = [token for token in statement.under("in") if not token.is_mark]
    if not inside or statement.says("wrap"):
        return statement, ""
    named = [name for name, entry in ENCLOSURES.items() if fitting(inside, entry["about"])]
    quoted = [token.text for token in inside if token.quoted and _OPENS_BLOCK.search(token.text)]
    quoted = [text for text in quoted if " " not in text.partition("(")[0]]
    found = named or quoted
    strange = [token for token in inside if token.is_unknown]
    if (
        len(found) != 1
        or len(strange) > len(named)
        or any(token.shape == "path" for token in inside)
        or len(inside) > 5
    ):
        return statement, ""
    rest = replace(statement, main=[token for token in statement.main if token not in inside])
    return (rest, found[0]) if objects_of(rest) else (statement, "")


def _places_of_antecedent(statement: Statement, objects: Sequence[Token]) -> tuple[str, ...]:
    """ "Sleeping in tests makes them flaky, so it is banned"."""
    for other in statement.beside:
        is_antecedent = other.mood == "none" and other.sentence in statement.leans_on
        if is_antecedent and not statement.part("except") and any(t.text == objects[0].text for t in other.main):
            return () if statement.has("sign:other", "sign:elsewhere") else places_of(other.under("in"))
    return ()


def _places_of_topic(statement: Statement) -> tuple[str, ...]:
    """ "The mail module is small. It must not import X"; "Code in `pure/` is plain. No classes"."""
    is_pronoun = any_says(statement.main[:1], "it", "they")
    is_bare = any_has(statement.main[:1], "cue") and not statement.says("directly", "direct", "raw")
    if not (is_pronoun or is_bare) or statement.has("sign:other", "sign:elsewhere") or statement.part("except"):
        return ()
    for other in (other for other in statement.beside[:2] if other.mood == "none" and not other.says("all", "only")):
        subject = other.main[: next((at for at, token in enumerate(other.main) if token.has("noun:copula")), 0)]
        folders = [t for t in subject if t.shape == "path" and t.prep in ("in", "example") and _IS_SET.search(t.text)]
        if folders or (is_pronoun and len(subject) == 3):
            return places_of(folders or with_senses(subject, is_place=True))
    return ()


def _with_its_list(statement: Statement) -> Statement:
    """ "`a`, `b`: none of these may be used", and the same the other way round."""
    for other in statement.beside:
        if other.joiner == ":" and other.sentence == statement.sentence and other.mood == "none":
            is_spelled_out = other.under("example") and not (other.unknown() or statement.things("code"))
            if is_spelled_out and other.things("code"):  # "Mocking is banned: that means `a()` and `b()`"
                places = [*statement.under("in"), *(token for token in statement.main if token.has("cue", "verdict"))]
                return replace(statement, main=[*(replace(token, prep="") for token in other.main), *places])
    if statement.things("code", "name", "command") or statement.unknown() or statement.joiner == "(":
        return statement
    label = [token for token in label_of(statement) if not token.is_mark]
    if statement.says("none") and len(label) == 1 and label[0].has("construct"):  # "Semicolons: none in `web/`"
        places = [token for token in statement.under("in") if token.shape or token.has("files")]
        return replace(statement, main=[Token.meaning("cue:forbid"), *label, *places])
    for other in statement.beside:
        is_list = other.things("code") and all(t.shape in ("code", "name") or t.has("joiner") for t in other.words)
        is_pointed_at = other.joiner == ":" or (statement.joiner == ":" and statement.has("noun:pronoun"))
        if is_list and is_pointed_at and other.mood == "none" and other.sentence == statement.sentence:
            rest = [replace(t, prep="in") if t.shape == "path" else t for t in statement.main if not t.has("construct")]
            return replace(statement, main=[*rest, *other.words])
    return statement


def _is_of_writing(statement: Statement) -> bool:
    is_by_means = any((t.shape and t.prep == "with") or (t.has("construct") and " " in t.text) for t in statement.main)
    if statement.is_contrast and statement.verbs == {"name"}:
        return True
    if set(statement.acts) & {"merge", "rebase"}:
        return statement.has("verdict") or not statement.things("name")
    nouns = [b for a, b in pairwise(statement.main) if a.shape and b.has("form:s")]  # "`.then()` chains"
    nouns += [token for token in statement.main if token.has("construct") and not token.has("form:ing")]  # "no mocks"
    if statement.has("form:base"):
        nouns += [token for token in statement.main if token.has("form:ed") and not token.has("form:base")]
    verbs = set(meanings((token for token in statement.under("") if token not in nouns), "verb"))
    return is_by_means or not verbs or not verbs <= _NOT_WRITING


def _is_of_messages(statement: Statement) -> bool:
    is_framed = any_has(statement.surroundings, "noun:message", "noun:pr", "act:commit") and statement.has("trait")
    is_trailer = any(token.text.lower().rstrip(":").endswith("-by") for token in statement.main)
    is_of_files_too = statement.has("noun:file", "files", "noun:comment") or statement.says("in code")
    return (statement.has(*_OF_MESSAGES) or is_framed or is_trailer) and not is_of_files_too
