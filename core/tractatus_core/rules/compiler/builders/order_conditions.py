"""The changes after which an order holds."""

import re
from collections.abc import Sequence
from itertools import pairwise

from tractatus_core.rules.compiler.builders.command_text import commands_in
from tractatus_core.rules.compiler.builders.command_words import say, stem_among
from tractatus_core.rules.compiler.builders.order_gates import SHARING_TAGS
from tractatus_core.rules.compiler.scope import file_sets
from tractatus_core.rules.compiler.shapes import is_script
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, any_says

_CHANGING = ("verb:edit", "verb:touch", "verb:write", "verb:create", "verb:delete", "noun:change")


def changed_files(condition: Sequence[Token]) -> tuple[str, ...]:
    is_one_sort = any_has(condition, "sign:some_tests", "job:e2e") or any(
        word.is_unknown and after.has("files") for word, after in pairwise(condition)
    )  # "integration test code" is not all test code
    is_about_more = (
        say(condition, "trouble")
        or any_has(condition, "verb:fail")
        or any(word.has("files") and after.is_unknown for word, after in pairwise(condition))
    )  # "when fixing test failures", "after changing a Go service"
    is_about_more = is_about_more and not any(token.shape == "path" for token in condition)
    is_told = any_has(condition, *_CHANGING) and not (is_one_sort or is_about_more or any_says(condition, "pulling"))
    files = _files_named(condition) if is_told else ()
    is_changing = any_has(condition, *_CHANGING) and not (say(condition, "trouble") or any_has(condition, "verb:fail"))
    return files or (_named_parts(condition) if is_changing else ())


def _files_named(condition: Sequence[Token]) -> tuple[str, ...]:
    """ "Code or documentation" is either, where "Go code in `api/`" is both."""
    is_a_list = any_has(condition, "joiner") and not any(token.shape == "path" for token in condition)
    groups = [[token] for token in condition] if is_a_list else [list(condition)]
    return tuple(dict.fromkeys(name for group in groups for name in file_sets(group) if name != "@code"))


def _named_parts(condition: Sequence[Token]) -> tuple[str, ...]:
    """ "After changing the schema": the files whose paths say so. Any other unknown word could mean fewer."""
    parts = {token: stem for token in condition if (stem := stem_among(token, "named_parts"))}
    parts |= {
        word: word.text.lower()
        for before, word, after in zip(condition, condition[1:], condition[2:], strict=False)
        if word.is_unknown and say([after], "units") and any_says([before], "the") and word.text.isalpha()
    }
    suffixes = {
        word: f"*.{word.text.lower()}"
        for word, after in pairwise(condition)
        if word.is_unknown and word.text.isupper() and word.text.isalpha() and any_says([after], "file", "files")
    }
    rest = [token for token in condition if token not in parts | suffixes and not token.has("noun:dependency")]
    if is_narrow([token for token in rest if not any_says([token], "upgrade", "upgrading", "database", "db")]):
        return ()
    if not parts and any_says(condition, "dependency", "dependencies", "deps", "go dependencies"):
        return ("@manifests",)
    if not any_has(condition, "joiner"):  # "the backend's schema" is not all of the backend
        parts = {token: stem for token, stem in parts.items() if not say([token], "sides")} or parts
    return tuple(dict.fromkeys([*suffixes.values(), *map(_paths_naming, parts.values())]))


def _paths_naming(stem: str) -> str:
    """A short name is found inside too many other words."""
    return f"{stem}/" if len(stem) < 4 else f"*{stem.removesuffix('y')}*"


def files_concerned(statement: Statement, steps: Sequence[Token]) -> tuple[str, ...]:
    """ "Python: X", "edits to `web/` need X", "run X on changed Ruby files", "before committing Go code"."""
    lead = statement.frames[-1:] or statement.beside[:1]
    label = [token for frame in lead for token in frame.words if not frame.things("command") or frame.under("on")]
    label = label if statement.joiner == ":" else []
    label = label[-1:] if any_has(label[-1:], "language") else label
    is_by_files = (len(label) <= 3 or any_has(label, "prep:on")) and any_has(label, "language", "noun:change")
    is_by_files = is_by_files or (any_has(label[:1], "noun:change") and any(t.shape == "path" for t in label[:4]))
    titles = [token for frame in statement.frames[-2:] if len(frame.words) < 5 for token in frame.words]
    main, before = statement.main, [token for token in statement.part("before") if token not in steps]
    subject = main[: next((at for at, token in enumerate(main) if token.has("cue", "verb:run", "noun:copula")), 0)]
    about = main if statement.bans or statement.under("on", "for") else subject
    about = [token for token in about if commands_in(steps) and not commands_in([token])]
    return (
        _files(label if is_by_files else [])
        or _files([] if any_has(before, "verb:run") else [token for token in before if not commands_in([token])])
        or _files(about if any_has(about, *_CHANGING, "language", "sign:file") else [])
        or changed_files(case_of(statement))
        or _files(_said_to_change(statement))
        or _folder_entered(statement)
        or _named_parts(_before_the_word_change([*before, *statement.under("for")]))
        or _named_parts([token for token in (*titles, *before) if say([token], "sides")])
    )


def _said_to_change(statement: Statement) -> list[Token]:
    """ "Edits to `a/` get checked with X", "`a/` feeds the rest. Any change in there needs X"."""
    words = [t for t in statement.main if not (t.shape == "command" or is_script(t.text) or t.prep == "with")]
    first = next((at for at, token in enumerate(words) if token.has("noun:change") or say([token], "changed")), None)
    if first is None:
        return []
    near = words[first : first + 4]
    if any_says(near, "there"):
        return [token for other in statement.beside for token in other.words[:1] if token.shape == "path"]
    return [token for token in near if token.shape == "path" or token.has("language", "files:yaml")]


def _folder_entered(statement: Statement) -> tuple[str, ...]:
    """`cd web && npm test`, in a list of what to run for the affected parts."""
    folders = [match[1] for text in commands_in(statement.main) if (match := re.match(r"cd (\w[\w/.-]*) &&", text))]
    around = [*statement.tokens, *statement.surroundings] if folders else []
    return (f"{folders[0].rstrip('/')}/",) if say(around, "changed") or say(around, "subset") else ()


def _before_the_word_change(tokens: Sequence[Token]) -> list[Token]:
    return [word for word, after in pairwise(tokens) if after.has("noun:change")]


def is_narrow(condition: Sequence[Token]) -> bool:
    """ "After changing the parser": which files that means is not known."""
    words = [token for token in condition if not (say([token], "finishing") or say([token], "work"))]
    is_particular = say(words, "particular") or say(words, "trouble") or any_has(words, "sign:some_tests", "job:e2e")
    return is_particular or any(
        t.shape or t.is_unknown or t.has("noun:dependency", "noun:value", "verb:fail") for t in words
    )


def case_of(statement: Statement) -> list[Token]:
    """The "For X changes" of a label, or the "required for X" of a remark."""
    labels = [frame for frame in statement.frames[-1:] if any_has(frame.words[:1], "prep:for")]
    remarks = [other for other in statement.beside if other.has("verdict:require") and not other.things("command")]
    return [token for other in (*labels, *remarks) for token in other.under("for") if not token.has(*SHARING_TAGS)]


def _files(tokens: Sequence[Token]) -> tuple[str, ...]:
    return tuple(name for name in file_sets([t for t in tokens if not t.has("job")]) if name != "@code")
