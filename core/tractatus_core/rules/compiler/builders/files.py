"""Files that may not be changed, read or committed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from tractatus_core.rules.checks.command import ForbiddenCommand
from tractatus_core.rules.checks.file_sets import CATEGORIES, is_among
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.path import CHANGES, OUTSIDE, ProtectedPath, Touch
from tractatus_core.rules.compiler.builders import closed_places, file_names, name_styles, placement, unwanted_files
from tractatus_core.rules.compiler.builders.file_words import (
    HANDLING,
    is_folder,
    is_generators_mark,
    paths_among,
    with_paths,
)
from tractatus_core.rules.compiler.builders.firmness import label_of
from tractatus_core.rules.compiler.builders.terms import is_term, says, strange
from tractatus_core.rules.compiler.builders.touches import touches
from tractatus_core.rules.compiler.scope import exceptions_of, file_sets, is_conditional
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, any_says

_APPENDED_TO = ("@migrations", "@snapshots", "@tests", "@test_files", "@changesets")
_PLACED_SORTS = tuple(f"@{name}" for name, entry in CATEGORIES.items() if entry.get("placed") or "comments" in entry)
_READ_SORTS = ("@env", "@keys", "@lockfiles")
_ENV_SAMPLES = (".env.example", ".env.sample", ".env.template")
_CONTENTS = ("construct", "noun:secret", "noun:version", "noun:dependency", "noun:comment", "noun:value", "noun:port")
_MOST_UNKNOWN = 3


def banned(statement: Statement) -> Iterator[Check]:
    yield from file_names.banned(statement)
    yield from unwanted_files.flat(statement)
    statement = _by_its_means(statement)
    against = touches(statement)
    is_of_branches = any_has([*statement.main, *label_of(statement)], "noun:branch") and not statement.has(*HANDLING)
    if (is_of_branches and against != ("commit",)) or (statement.has("noun:limit") and statement.things("number")):
        return
    if not against or statement.is_lead_in or statement.is_sample or _is_of_the_rest(statement):
        return
    if _holds_only_at_times(statement, against) or (statement.is_contrast and "read" in against):
        return
    tokens = list(takewhile(lambda token: not is_term(token, "listing"), with_paths(statement)))  # "as listed in X"
    advised = {token.text for other in statement.beside if other.demands for token in other.things("path")}
    if statement.is_contrast and against != ("create",) and any(t.text not in advised for t in paths_among(tokens)):
        tokens = [token for token in tokens if token.text not in advised]
    if against == ("create",):
        for check in unwanted_files.unwanted(statement, tokens):
            yield from (check, *_generators(statement, check))
    elif (paths := _targets(tokens, against)) and _is_of_whole_files(statement, tokens, paths):
        yield ProtectedPath(
            paths=paths, except_paths=_exceptions(statement, paths), against=_narrowed(against, statement, paths)
        )
    elif _is_of_any_file(statement) and against == ("delete",):
        yield ProtectedPath(paths=("**",), except_paths=("@build_output", "@scratch"), against=against)


def _generators(statement: Statement, check: ProtectedPath) -> Iterator[Check]:
    """ "Don't create migrations unless asked" covers the tools that make them; "not by hand" asks for those."""
    if statement.unless_asked and not (says(statement.main, "by_hand") or check.except_paths):
        commands = [command for path in check.paths for command in CATEGORIES.get(path[1:], {}).get("made_by", ())]
        yield from (ForbiddenCommand(command=command, unless=("--check",)) for command in commands)


def _holds_only_at_times(statement: Statement, against: Sequence[Touch]) -> bool:
    """Whatever was done first, "don't delete them afterwards" keeps the files."""
    is_afterwards = "edit" not in against and not statement.part("before", "unless", "without", "except")
    is_afterwards = is_afterwards and bool(statement.part("after")) and not statement.part("if")
    is_idle = not any(t.is_unknown or t.shape for t in statement.part("if")) and not statement.part("unless", "before")
    is_asked = statement.mood == "ask" and is_idle
    is_of_marked_files = any(map(is_generators_mark, statement.part("if")))
    is_settled = is_afterwards or is_asked or is_of_marked_files or _is_once_applied(statement)
    return (is_conditional(statement) or any_has(statement.part("if"), "cue:forbid")) and not is_settled


def _by_its_means(statement: Statement) -> Statement:
    """ "Never silence errors by changing `baseline.xml`" bans the change."""
    for at, (word, verb) in enumerate(pairwise(statement.main), 1):
        is_of_a_part = any_has(statement.main[:at], *_CONTENTS)
        if word.text == "by" and verb.has("verb:edit", "verb:delete") and verb.has("form:ing") and not is_of_a_part:
            return replace(statement, main=[replace(t, prep=t.prep.replace("with", "")) for t in statement.main[at:]])
    return statement


def elsewhere(statement: Statement) -> Iterator[Check]:
    """ "Never edit anything outside `src/`"; "stay in `src/`; everything else is off limits"."""
    named = [token for token in statement.part("except") if token.shape]
    if not named and any(
        re.search(r"(?i)repo|project|work(?:space|tree|ing)", t.text) for t in statement.part("except")
    ):
        named = [Token("**", shape="path")]
    if is_of_the_rest := _is_of_the_rest(statement):
        named = [token for other in statement.beside[:1] if not other.bans for token in other.things("path")]
    is_general = is_of_the_rest or not any(token.shape or token.has("files", "construct") for token in statement.main)
    is_general = is_general and not (strange(statement.main) or statement.has(*_CONTENTS))
    if named and is_general and (against := touches(statement)):
        against = CHANGES if is_of_the_rest and against == ("create",) else against
        places = file_sets(named, names_too=True)
        if places == ("**",):
            yield ProtectedPath(paths=(OUTSIDE,), against=against)
        else:
            yield ProtectedPath(paths=("**",), except_paths=places, against=against)


def _is_of_the_rest(statement: Statement) -> bool:
    words = " ".join(token.text.lower() for token in statement.main)
    if re.search(r"(?:write|edit|changes?) anywhere else$", words):
        return True
    return bool(re.search(r"(?:any|every|no)thing else", words)) and not statement.has("verb:create", "verb:write")


def required(statement: Statement) -> Iterator[Check]:
    """What a demand, or a statement of fact, implies about files."""
    if not any(token.shape or token.has("files", "style") for token in statement.main):
        return
    is_occasional = statement.part("unless") or (statement.leans_on and statement.part("after"))
    if is_occasional or statement.is_sample or statement.has("noun:history") or strange(statement.part("if"), "making"):
        return
    for builder in (
        closed_places.listed_as_closed,
        closed_places.absent,
        closed_places.left_to_a_tool,
        closed_places.confined,
        closed_places.made_elsewhere,
    ):
        if checks := list(builder(statement)):
            yield from checks
            return
    yield from list(name_styles.required(statement)) or file_names.required(statement)
    yield from placement.required(statement)


def _targets(tokens: Sequence[Token], against: Sequence[Touch]) -> tuple[str, ...]:
    is_taken_from = against[0] in ("read", "delete") or (against[0] == "commit" and says(tokens, "file_word"))
    asides = ("with", "for", "as") if is_taken_from else ("with", "for", "as", "from")
    tokens = [token for token in tokens if token.prep not in asides]
    tokens = [replace(token, prep="in") if token.prep == "from" else token for token in tokens]
    named = [token for token in paths_among(tokens) if token.text != ".gitignore" or "commit" not in against]
    words = [t for t in tokens if not t.shape and not t.has("files:root")]
    words = [t for t in words if t.prep in ("", "example", "of", "to") or not named]
    sorts = [name for name in file_sets(words) if name != "@code"]
    if not named:
        return tuple(sort for sort in sorts if tuple(against) != ("read",) or sort in _READ_SORTS)
    languages = [token for token in words if token.has("language")]
    is_list = any_has(tokens, "joiner") and not any(token.prep in ("in", "example") for token in named)
    return (*file_sets([*named, *languages]), *(sorts if is_list and not languages else ()))


def _is_of_whole_files(statement: Statement, tokens: Sequence[Token], paths: Sequence[str]) -> bool:
    """Files are named in many sentences that protect none."""
    places = [at for at, token in enumerate(tokens) if token.shape == "path"]
    places = places or [at for at, token in enumerate(tokens) if token.has("files")]
    is_handled = statement.has(*HANDLING)
    names = [token for token in tokens if token.shape == "name" and token.quoted and token.prep != "example"]
    has_code = bool(names) or any(token.shape in ("code", "option") for token in tokens)
    has_code = (
        has_code
        or any_has(tokens, "construct")
        or any(" " in token.text for token in statement.things("command", preps=("",)))
    )
    is_attribute = any(not t.prep for at in places for t in strange(tokens[at + 1 : at + 2], "file_kind", "making"))
    if not places or is_attribute or (has_code and not is_handled) or _is_of_contents(tokens, places[0]):
        return False
    if _is_of_a_part(statement, tokens):
        return False
    unknown = [token for token in strange(tokens, "file_kind", "making", "reading", "altering") if token.text != "out"]
    if len([token for token in unknown if token.prep not in ("from", "to")]) > _MOST_UNKNOWN:
        return False
    if paths_among(tokens):
        is_qualified = (
            any(t.prep == "for" for t in unknown)
            or (any(t.text == "with" for t in tokens) and any(t.prep == "with" for t in unknown))
            or (unknown and statement.is_contrast)
        )
        has_own_verb = (
            statement.verbs - {"use"}
            or statement.says("rm")
            or statement.acts
            or statement.has("verdict", "noun:change")
        )
        return not is_qualified and (bool(has_own_verb) or all(token.prep for token in unknown))
    is_purposed = any(token.prep in ("to", "for", "with") for token in unknown) and not statement.has("verb:succeed")
    if all(path in closed_places.GUARDED_SORTS for path in paths):
        if unknown and not (statement.verbs or statement.acts or statement.has("verdict:untouchable")):
            return False
        return not is_purposed or statement.has("files:generated", "files:lockfiles")
    is_aside = (
        statement.is_contrast
        or statement.says("for")
        or any(t.prep in ("for", "out", "from") and t.has("files") for t in tokens)
    )
    is_placed = any(sort in path for path in paths for sort in _PLACED_SORTS) and not statement.says("legacy")
    return (
        is_placed
        and _is_acted_on(statement, tokens, places[0])
        and not (unknown or is_aside or (statement.unknown("to") and is_purposed))
    )


def _is_acted_on(statement: Statement, tokens: Sequence[Token], at: int) -> bool:
    """Unlike the tests of "tests never change the database", and the language of "TypeScript errors"."""
    if tokens[at].has("language") and not (says(tokens, "file_word", "source") or " " in tokens[at].text):
        return False
    is_object = any_has(tokens[:at], "verb", "act", "noun:change") and not tokens[at].prep.startswith("with")
    is_subject = any_has(tokens[at:], "form:ed", "verdict:untouchable", "noun:change") or statement.says("off limits")
    return is_object or is_subject or statement.says("off-limits")


def _is_of_contents(tokens: Sequence[Token], first: int) -> bool:
    """ "Never remove the `id` from `a.json`" protects no file."""
    before = [token for token in tokens[:first] if token.prep in ("", "of")]
    before = [token for token in before if token.text not in ("rm", "mv")]
    kinds = ("making", "reading", "altering", *["file_kind"] * is_folder(tokens[first].text))
    has_object = strange(before, *kinds) or any((t.shape and t.quoted) or t.has(*_CONTENTS) for t in before)
    is_described = any_has(before, "noun:file", "files") and not any(token.quoted for token in before)
    is_described = is_described and (is_folder(tokens[first].text) or not any_has(before, *_CONTENTS))
    return bool(has_object) and tokens[first].prep not in ("", "example") and not is_described


def _is_of_a_part(statement: Statement, tokens: Sequence[Token]) -> bool:
    """Dependencies, or "the version in `setup.py`" of a sentence before, are not the whole of a file."""
    earlier = [t for other in statement.beside if other.sentence in statement.leans_on for t in other.under("")]
    is_of_manifest = any(is_among(token.text, ("@manifests",)) for token in paths_among(tokens))
    is_of_packages = any_has([*tokens, *earlier], "noun:dependency", "noun:version")
    is_of_packages = is_of_packages or any(says(other.under(""), "field") for other in statement.beside[:1])
    if statement.things("name", "code", preps=("",)) and statement.says("touches"):  # "nothing in `a/` touches `b`"
        return True
    is_put_in = any_has(statement.under(""), "noun:pronoun") and bool(statement.things("path", preps=("to",)))
    is_of_branches = statement.acts == ["push"] and any(other.has("noun:branch") for other in statement.beside)
    is_put_in = is_put_in or says(statement.under(""), "code_part")
    is_put_in = is_put_in or any(other.joiner == ":" and other.things("code") for other in statement.beside[:1])
    if (is_put_in and says(statement.under(""), "putting")) or is_of_branches:
        return True
    if says(statement.main, "some_only") or any_says(statement.under("as"), "part"):  # "as part of other work"
        return True
    is_for_a_purpose = any(token.has("verb") for token in statement.under("to"))
    return (is_of_manifest and (is_of_packages or is_for_a_purpose)) or statement.says("inline")


def _is_of_any_file(statement: Statement) -> bool:
    is_bare = not strange(statement.main) and not any(token.shape or token.has("files") for token in statement.main)
    return (
        is_bare and statement.says("file", "files") and not (statement.says("that", "this") or statement.under("with"))
    )


def _is_once_applied(statement: Statement) -> bool:
    return any_has(statement.part("after", "if"), "noun:existing", "act:merge", "act:deploy")


def _narrowed(against: tuple[Touch, ...], statement: Statement, paths: Sequence[str]) -> tuple[Touch, ...]:
    """Migrations and the like may not be changed, but new ones may be added."""
    if paths == ("@lockfiles",) and against == CHANGES:
        return ("edit", "create")
    adding = [other for other in statement.beside if other.demands and other.has("noun:new")]
    adding += list(statement.allowed)
    may_add = any(other.has("verb:write", "verb:create") and not other.things("path") for other in adding)
    is_history = any(path in _APPENDED_TO or "migrat" in path.lower() for path in paths)
    if statement.has("sign:append_only") and is_history:
        return ("edit", "delete")
    is_of_existing = is_history or statement.has("noun:existing") or _is_once_applied(statement)
    if (may_add or is_of_existing) and "edit" in against and not statement.has("verb:write", "verb:create"):
        return tuple(touch for touch in against if touch != "create")
    return against


def _exceptions(statement: Statement, paths: Sequence[str]) -> tuple[str, ...]:
    but = [path for path in exceptions_of(statement) if path[0] != "@" or statement.part("except")]
    for other in statement.beside:
        if other.demands and (
            says(statement.main, "another") or other.has("verb:edit")
        ):  # "edit X; the others are Y's"
            but += [t.text for t in other.things("path") if any(t.text.startswith(path) for path in paths)]
        elif other.mood == "none" and (other.sentence in statement.leans_on or other.sentence == statement.sentence):
            but += exceptions_of(other)
    but += _ENV_SAMPLES * any(re.fullmatch(r"\.env\.?\*", path) for path in paths)
    return tuple(dict.fromkeys(path for path in but if path not in paths and not _swallows(path, paths)))


def _swallows(exception: str, paths: Sequence[str]) -> bool:
    """Leave to edit other style sheets is no leave to edit `base.css`."""
    return exception.startswith("@") and all(is_among(path, (exception,)) for path in paths)
