"""Files that may not be edited, created, deleted, read or committed."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tractatus_core.rules.checks.file_sets import BOTH, CATEGORIES
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.path import CHANGES, ProtectedPath, Touch
from tractatus_core.rules.compiler.scope import exceptions_of, file_sets, glob_of, is_conditional
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, things_among
from tractatus_resources import load

_Touches = tuple[Touch, ...]

_GUARDED = tuple(f"@{name}" for name, entry in CATEGORIES.items() if entry.get("guarded"))
_PLACED = tuple(f"@{name}" for name, entry in CATEGORIES.items() if entry.get("placed") or "comments" in entry)
_GROWING = ("@migrations", "@snapshots", "@tests", "@test_files", "@changesets")  # new ones are always welcome
_NOT_FILES = load("vocabulary/naming")["not_files"]
_ENV_TEMPLATES = (".env.example", ".env.sample", ".env.template")
_EDITING = ("verb:edit", "verb:touch", "verdict:untouchable", "label:untouchable")
_CONTENTS = ("construct", "noun:secret", "noun:version", "noun:dependency", "noun:comment", "noun:value", "noun:port")


def banned(statement: Statement) -> Iterator[Check]:
    against = _against(statement)
    is_once_applied = any_has(statement.part("after", "if"), "noun:existing", "act:merge", "act:deploy")
    is_listing = any(
        other.joiner == ":" and other.things("code") and other.sentence == statement.sentence
        for other in statement.beside
    )
    if (
        not against
        or statement.is_lead_in
        or statement.is_sample
        or is_listing
        or (is_conditional(statement) and not is_once_applied)
    ):
        return
    paths = _targets(statement, against)
    if not paths or _is_about_contents(statement, against) or not _is_plain(statement, paths, against):
        return
    if set(CHANGES) <= set(against) and (is_once_applied or _welcomes_new(statement, paths)):
        against = tuple(touch for touch in against if touch != "create")
    elif against == CHANGES and any(other.has("noun:change", "verb:edit") for other in _bare_exceptions(statement)):
        against = ("create",) if any(other.has("noun:existing") for other in statement.allowed) else against
    but = [
        path for path in exceptions_of(statement) if path not in paths and (path[0] != "@" or statement.part("except"))
    ]
    if statement.has("sign:elsewhere"):  # "Scripts go in `bin/`. Put none anywhere else."
        homes = file_sets([t for other in statement.beside if not other.bans for t in other.things("path")])
        if not homes:
            return
        but += homes
    but += _ENV_TEMPLATES if any(re.fullmatch(r"\.env\.?\*", path) for path in paths) else ()
    against = ("edit", "create") if paths == ("@lockfiles",) and against == CHANGES else against
    yield ProtectedPath(paths=paths, except_paths=tuple(but), against=against)


def elsewhere(statement: Statement) -> Iterator[Check]:
    """ "Never edit anything outside `src/`"."""
    places, against = file_sets(things_among(statement.part("except"))), _against(statement)
    if (
        places
        and against
        and not (statement.unknown() or things_among(statement.main) or statement.has("files", "construct"))
    ):
        yield ProtectedPath(paths=("**",), except_paths=places, against=against)


def _against(statement: Statement) -> _Touches:
    verbs, found = statement.verbs, list[Touch]()
    is_staging = {"commit", "stage", "push"} & set(statement.acts) and not (statement.has("noun:existing") and verbs)
    if (
        is_staging
        or statement.says("git add")
        or any(t.prep and t.has("noun:git", "sign:in_git") for t in statement.main)
    ):
        found.append("commit")
        if not verbs & {"edit", "touch", "read"}:
            return ("commit",)
    is_dropping_in = statement.says("drop", "dropping") and any(
        t.text.lower().startswith(("in", "into")) for t in statement.main
    )
    if statement.has(*_EDITING) or (statement.has("noun:change") and not verbs - {"create"}):
        found += CHANGES
    if verbs & {"delete", "move"} and not is_dropping_in:
        found.append("delete")
    if "read" in verbs or statement.says("access", "print"):
        found.append("read")
    if verbs & {"create", "write", "place", "name"} or is_dropping_in:
        is_written_to = statement.says("write", "writing") and not statement.has("files", "noun:new")
        is_added_to = any("." in token.text for token in statement.things("path", preps=("to",)))
        found += CHANGES if is_written_to or is_added_to else ["create"]
    return tuple(dict.fromkeys(found)) or _against_with_no_verb(statement)


def _against_with_no_verb(statement: Statement) -> _Touches:
    """ "`vendor/` is off limits" closes a place; "no `mod.rs` files" bans a sort of file."""
    is_of_something_else = statement.acts or statement.things("command", "code") or statement.has("style")
    is_only_aging = statement.has("sign:aging") and not statement.has("cue:forbid")
    if statement.verbs - {"use", "treat", "include"} or is_of_something_else or is_only_aging:
        return ()
    paths = [glob_of(token.text) for token in statement.things("path")]
    is_place = any(path.endswith("/") or "." not in path for path in paths)
    is_listed = (
        not statement.verbs
        and bool(statement.frames)
        and is_place
        and (statement.joiner == "." or not statement.under("in"))
    )
    if statement.has("verdict:forbid", "prep:out") or statement.mood == "ask" or is_listed:
        return ("create",) if statement.has("noun:new") else CHANGES
    is_sort = statement.has("noun:file", "noun:new") or statement.is_contrast or not statement.verbs
    is_sort = is_sort or any("*" in path or path.endswith("/") for path in paths)
    return ("create",) if is_sort and (paths or statement.has("noun:new", "files:root")) else ()


def _targets(statement: Statement, against: _Touches) -> tuple[str, ...]:
    means = ("with", "for", "as") if {"read", "delete"} & set(against) else ("with", "for", "as", "from")
    tokens = [_as_file(token, statement, against) for token in statement.main if token.prep not in means]
    named = [token for token in tokens if token.shape == "path"]
    words = [
        t
        for t in tokens
        if not (t.shape or t.has("files:root")) and (t.prep in ("", "example", "of", "to") or not named)
    ]
    sorts = [name for name in file_sets(words) if name != "@code"]
    if against == ("create",):
        sorts = [name.replace("@tests", "@test_files").replace("@prose", "@markdown") for name in sorts]
        places = [glob_of(t.text) for t in named if t.prep in ("in", "to")] + ["@root"] * any_has(tokens, "files:root")
        whats = [glob_of(token.text) for token in named if token.prep not in ("in", "to")] or sorts
        is_vague = statement.has("prep:beside") or (not whats and statement.unknown("") and places != ["@root"])
        return tuple(f"{what}{BOTH}{place}" for what in whats for place in places) or (
            () if is_vague else tuple(whats or places)
        )
    if not named:
        return tuple(sort for sort in sorts if against != ("read",) or sort in ("@env", "@keys", "@lockfiles"))
    languages = [token for token in words if token.has("language")]
    is_list = any_has(tokens, "joiner") and not languages and not any(t.prep in ("in", "example") for t in named)
    return (*file_sets([*named, *languages]), *(sorts if is_list else ()))


def _as_file(token: Token, statement: Statement, against: _Touches) -> Token:
    """A quoted name is a file's if the words around it say so."""
    if not token.quoted or token.shape not in ("name", "code"):
        return token
    is_called_one = any_has(statement.after(token)[:1], "sign:file")
    is_closed = statement.has("verb:touch", "verdict:untouchable") and not token.prep
    is_plain = token.shape == "name" and token.text.islower()
    has_suffix = re.fullmatch(r"[\w-]*\.[a-z]{2,6}", token.text) and (
        is_called_one or statement.has(*_EDITING[:1], *_EDITING[2:]) or statement.things("path")
    )
    is_file = is_plain and (
        token.prep == "in" or "commit" in against or is_called_one or (is_closed and token.text.isalpha())
    )
    return replace(token, shape="path") if is_file or (has_suffix and token.text not in _NOT_FILES) else token


def _is_about_contents(statement: Statement, against: _Touches) -> bool:
    """ "No business logic in `views/`" and "never remove the `id` from `a.json`" protect no file."""
    main = [_as_file(token, statement, against) for token in statement.main]
    first = next((at for at, token in enumerate(main) if token.shape == "path" or token.has("files")), 0)
    before = [token for token in main[:first] if token.prep in ("", "of")]
    has_other_object = any(token.is_unknown or token.shape or token.has(*_CONTENTS) for token in before)
    is_described = any_has(before, "noun:file", "files") and not things_among(before)
    has_code = any(
        token.shape in ("code", "option", "name") and token.quoted and token.prep != "with" for token in main
    )
    is_indirect = main[first].prep not in ("", "example")
    return (has_other_object and is_indirect and not is_described) or (
        has_code and not (statement.has(*_EDITING) and not is_indirect and things_among(main[first : first + 1]))
    )


def _is_plain(statement: Statement, paths: tuple[str, ...], against: _Touches) -> bool:
    """Files are named in many sentences that protect none. Unknown words around them are the sign."""
    named = [token for token in statement.main if token.shape == "path" or token.has("files")]
    is_attribute = any(t.is_unknown and not t.prep for token in named[-1:] for t in statement.after(token)[:1])
    has_no_verb = not statement.verbs - {"use"} and not statement.acts and not statement.has("verdict")
    if (
        is_attribute
        or statement.unknown("with")
        or (has_no_verb and statement.unknown(""))
        or len(statement.unknown()) > 3
    ):
        return False
    if statement.is_contrast and (against == ("read",) or statement.unknown()):
        return False
    if not all(path.startswith("@") for path in paths) or statement.things("path"):
        return not statement.unknown("for")
    if all(path in _GUARDED for path in paths):
        return not statement.unknown("for")
    is_unqualified = not (
        statement.unknown() or statement.is_contrast or any_has(statement.under("for", "out"), "files")
    )
    is_told = not has_no_verb or statement.has("noun:new", "noun:change", "files:root")
    return is_told and is_unqualified and any(sort in path for path in paths for sort in _PLACED)


def _welcomes_new(statement: Statement, paths: tuple[str, ...]) -> bool:
    """Only the files that are there already are protected."""
    if statement.has("verb:write", "verb:create") and not statement.has("sign:append_only"):
        return False
    adding = [other for other in (*statement.beside, *statement.allowed) if not other.bans and not other.things("path")]
    is_invited = any(o.has("verb:write", "verb:create") and (o.has("noun:new") or o.mood == "allow") for o in adding)
    is_growing = any(path in _GROWING or "migrat" in path.lower() for path in paths)
    return is_invited or is_growing or statement.has("noun:existing", "sign:append_only")


def _bare_exceptions(statement: Statement) -> list[Statement]:
    return [other for other in statement.allowed if not other.things("path")]
