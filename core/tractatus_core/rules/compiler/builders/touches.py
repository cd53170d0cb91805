"""What a ban forbids doing to files."""

import re
from collections.abc import Sequence
from itertools import pairwise

from tractatus_core.rules.checks.path import CHANGES, Touch
from tractatus_core.rules.compiler.builders.file_words import is_folder, paths_among, with_paths
from tractatus_core.rules.compiler.builders.terms import is_term, says
from tractatus_core.rules.compiler.scope import glob_of
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has


def touches(statement: Statement) -> tuple[Touch, ...]:
    verbs, found = statement.verbs, list[Touch]()
    if statement.has("sign:elsewhere") or (statement.says("else") and verbs & {"delete", "place", "write", "create"}):
        return CHANGES if verbs & {"edit", "touch"} else ("create",)
    if any(word.text.lower() == "read only" and after.has("prep:with") for word, after in pairwise(statement.main)):
        return ()  # "settings are read only through `config`"
    if statement.says("keep") and statement.words[-1].text == "out":
        return CHANGES
    if statement.has("verdict:untouchable") and any(t.prep == "for" and is_term(t, "addition") for t in statement.main):
        return ("create",)
    if _is_of_committing(statement):
        found.append("commit")
        if not verbs & {"edit", "touch", "read"}:
            is_left_lying = statement.says("leave") and not (statement.acts or statement.has("prep:out"))
            return ("create",) if is_left_lying else ("commit",)
    is_of_changes = statement.has("noun:change") and (statement.has("verdict:forbid") or not verbs - {"create"})
    is_of_changes = is_of_changes or statement.says("loosen", "relax", "weaken", "regenerate")
    if verbs & {"edit", "touch"} or is_of_changes or statement.has("verdict:untouchable", "label:untouchable"):
        found += CHANGES
    if statement.says("start") and says(statement.under(""), "file_word"):
        return ("create",)
    if statement.says("drop", "dropping") and any(t.prep in ("in", "to") or "into" in t.text for t in statement.main):
        return ("create",)
    if verbs & {"delete", "move"} or (statement.says("rm", "mv") and statement.things("path", preps=("in",))):
        found.append("delete")
    if any(_is_reading(token) for token in statement.main):
        found.append("read")
    is_copying = statement.says("copy") and statement.has("noun:pronoun")
    if is_copying and not found:
        return ()
    if verbs & {"create", "write", "place", "name"} or any(is_term(t, "scattering") for t in statement.main[:3]):
        found += CHANGES if _is_writing_into(statement) else ["create"]
    return tuple(dict.fromkeys(found or _without_a_verb(statement)))


def _is_reading(token: Token) -> bool:
    is_verb = token.has("verb:read") or (is_term(token, "reading") and not token.has("verdict", "construct", "files"))
    return (is_verb or token.text in ("grep", "cat")) and not token.prep


def _is_of_committing(statement: Statement) -> bool:
    is_in_git = any(
        token.prep
        and (token.has("noun:git", "noun:pr") or re.search(r"(?i)^commits$| commit$|repo(?:sitory)?$", token.text))
        for token in statement.main
    )
    is_act = set(statement.acts) & {"commit", "stage", "push"} and not statement.has("noun:existing")
    is_passive = any(a.has("cue", "noun:copula") and b.has("act:commit") for a, b in pairwise(statement.main))
    is_act = is_act or (statement.has("act:commit") and not statement.verbs)
    is_act = is_act or (is_passive and not statement.has("verb:edit", "verb:touch", "verb:delete"))
    return bool(is_act or any(t.text == "git add" for t in statement.main)) or (
        is_in_git and not statement.has("files:root")
    )


def _is_writing_into(statement: Statement) -> bool:
    is_writing = any(token.text.lower().startswith("writ") for token in statement.main)
    is_to_a_file = any(token.prep == "to" and not is_folder(token.text) for token in statement.things("path"))
    return is_to_a_file or (is_writing and not statement.has("files", "noun:new"))


def _reading_too(statement: Statement) -> Sequence[Touch]:
    return ("read",) if any(says(other.main, "shut") for other in (statement, *statement.beside)) else ()


def _without_a_verb(statement: Statement) -> Sequence[Touch]:
    """ "`legacy/` is off limits" closes a place; "no `mod.rs` files" bans a sort."""
    if says(statement.main, "copy") and statement.things("path"):
        return ("create",)
    if statement.verbs - {"use", "treat", "include"} or statement.acts or statement.things("command", "code"):
        return ()
    if any(t.text.lower() in ("deprecated", "retired") for t in statement.main) and not statement.has("cue:forbid"):
        return ()
    if any(
        re.search(r"(?i)hands off|no business$|^(?:stay|keep|steer) |^out$", token.text) for token in statement.main
    ):
        return () if statement.has("act") else (*CHANGES, *_reading_too(statement))
    paths = statement.things("path") if statement.is_contrast else paths_among(with_paths(statement))
    is_listed = statement.joiner == "." and statement.frames and not statement.verbs and not statement.has("cue:forbid")
    is_listed = is_listed or (bool(statement.leans_on) and not statement.verbs and not statement.has("noun:new"))
    is_place = any(is_folder(token.text) for token in paths if not token.prep)
    if statement.has("verdict:forbid") and paths and all(glob_of(token.text).startswith("*.") for token in paths):
        return CHANGES if statement.says("off limits", "off-limits") else ("create",)
    is_of_a_language = not paths and statement.has("language") and says(statement.main, "file_word")
    if statement.has("verdict:forbid") and (statement.has("files:root") or is_of_a_language):
        return () if statement.says("plain") else ("create",)
    is_only_where = paths and all(token.prep == "in" for token in paths)
    if statement.has("verdict:forbid") and is_only_where and not statement.has("noun:file", "noun:change", "files"):
        return ()  # "Forbidden in `a/`: ..." goes on to say what
    if statement.verbs == {"use"} and any("/" in token.text and not is_folder(token.text) for token in paths):
        return ()  # a module that is there already
    if statement.has("verdict:forbid", "prep:out") or statement.mood == "ask" or (is_listed and is_place):
        return (*CHANGES, *_reading_too(statement))
    is_pattern = any("*" in glob_of(token.text) or token.text.endswith("/") for token in paths)
    is_sort = statement.has("noun:file", "noun:new") or statement.is_contrast or is_pattern or not statement.verbs
    is_named = any(not token.prep or token.prep in ("of", "example") for token in paths)
    is_named = is_named or statement.has("noun:new", "files:root") or (statement.has("files") and bool(paths))
    is_named = is_named or (any_has(statement.under(""), "language") and says(statement.under(""), "file_word"))
    is_named = is_named or (statement.has("files") and bool(paths_among(statement.part("except"))))
    is_named = is_named and not statement.has("style")
    return ("create",) if is_sort and is_named else ()
