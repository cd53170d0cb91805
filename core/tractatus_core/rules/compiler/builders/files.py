"""Protected files, and where new files go and how they are named."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tractatus_core.rules.checks.file_sets import BOTH, CATEGORIES
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.path import CHANGES, FileName, ProtectedPath, Touch
from tractatus_core.rules.compiler.scope import exceptions_of, file_sets, glob_of, is_conditional
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has, meanings

_APPENDED_TO = ("@migrations", "@snapshots", "@tests", "@test_files", "@lockfiles", "@changesets")
_GUARDED_SORTS = tuple(f"@{name}" for name, entry in CATEGORIES.items() if entry.get("guarded"))
_PLACED_SORTS = tuple(f"@{name}" for name, entry in CATEGORIES.items() if entry.get("placed") or "comments" in entry)
_STANDING_DOCS = ("README.md", "CHANGELOG.md", "CLAUDE.md", "AGENTS.md", "CONTRIBUTING.md")


def banned(statement: Statement) -> Iterator[Check]:
    against = _against(statement)
    if statement.is_contrast and (against == ("read",) or (against == ("create",) and statement.things("command"))):
        return
    if (
        not against
        or statement.is_lead_in
        or statement.is_sample
        or _is_about_contents(statement)
        or (is_conditional(statement) and not _is_once_applied(statement))
    ):
        return
    tokens = [
        t
        for t in statement.main
        if t.prep not in ("with", "for", "as")
        and not (t.prep == "from" and against[0] != "read" and "delete" not in against)
    ]
    paths = _targets(tokens, statement, against)
    if not paths or not _is_plainly_of_files(statement, paths, against):
        return
    is_existing = (
        statement.has("noun:existing")
        or _is_once_applied(statement)
        or any(
            o.demands and o.has("noun:new") and o.has("verb:write", "verb:create") and not o.things("path")
            for o in statement.beside
        )
    )
    is_history = any(path in _APPENDED_TO or "migrat" in path.lower() for path in paths) and not statement.has(
        "verb:write", "verb:create"
    )
    if against == CHANGES and (is_existing or is_history):
        against = ("edit", "delete") if paths != ("@lockfiles",) else ("edit", "create")
    allowed_verbs = [other for other in statement.allowed if not other.things("path")]
    if any(other.has("verb:write", "verb:create") for other in allowed_verbs) and len(against) > 1:
        against = tuple(touch for touch in against if touch != "create")
    but = [
        path
        for path in exceptions_of(statement)
        if path not in paths and not (path[0] == "@" and not statement.part("except"))
    ]
    but += [".env.example", ".env.sample", ".env.template"] * any(re.fullmatch(r"\.env\.?\*", path) for path in paths)
    yield ProtectedPath(paths=paths, except_paths=tuple(but), against=against)


def elsewhere(statement: Statement) -> Iterator[Check]:
    """ "Never edit anything outside `src/`"."""
    places, against = file_sets([t for t in statement.part("except") if t.shape]), _against(statement)
    if (
        places
        and against
        and not statement.unknown()
        and not any(t.shape or t.has("files", "construct") for t in statement.main)
    ):
        yield ProtectedPath(paths=("**",), except_paths=places, against=against)


def required(statement: Statement) -> Iterator[Check]:
    if (
        statement.part("unless")
        or statement.is_sample
        or (statement.leans_on and statement.part("after", "if"))
        or len(statement.unknown()) > 3
        or any(token.is_unknown for token in statement.part("if"))
    ):
        return
    yield from _style(statement)
    sorts = _sorts(statement)
    folders = [
        t for t in statement.main if t.prep in ("in", "to") and (t.shape == "path" or (t.quoted and t.shape == "name"))
    ]
    patterns = [glob_of(t.text) for t in statement.things("path") if t not in folders and "*" in glob_of(t.text)]
    is_general = statement.has("verb:place", "noun:new", "noun:whole", "cue") or not statement.things(
        "path", preps=("",)
    )
    is_general = (
        is_general
        and not statement.has("form:s" * statement.has("verb:create", "verb:write"))
        and not any("<" in t.text for t in folders)
    )
    is_placing = (is_general and statement.has("verb:place", "verb:create", "verb:write")) or (
        statement.has("noun:copula") and statement.mood == "require"
    )
    is_firm = (
        statement.demands
        or statement.has("noun:whole", "noun:new")
        or any(t.text in ("go", "goes", "belong", "belongs") for t in statement.main)
        or bool(statement.part("rejected"))
        or any(o.bans for o in statement.beside)
    )
    if statement.has("cue:only") and statement.has("verb:edit", "verb:touch") and not statement.unknown() and not sorts:
        only = next(at for at, token in enumerate(statement.main) if token.has("cue:only"))
        within = file_sets([t for t in statement.main[:only] if t.shape == "path" and t.prep == "in"])
        if places := tuple(path for path in file_sets(statement.things("path")) if path not in within):
            homes = {path.rpartition("/")[0] + "/" for path in places if "." in path.rpartition("/")[2]} - {"/"}
            is_of_all = all("." not in path.rpartition("/")[2] for path in places)
            yield from (
                [ProtectedPath(paths=within or tuple(sorted(homes)) or ("**",), except_paths=places)]
                if within or homes or is_of_all
                else ()
            )
    elif (
        sorts
        and statement.has("prep:beside")
        and is_firm
        and statement.has("verb:place")
        and sorts[0].startswith("@test")
    ):
        yield ProtectedPath(
            paths=tuple(f"@test_files{BOTH}{folder}" for folder in ("/tests/", "/test/", "__tests__/")),
            against=("create",),
        )
    elif (
        (sorts or patterns)
        and folders
        and is_placing
        and is_firm
        and not statement.unknown("", "for")
        and not _is_one_of_several(statement)
    ):
        others = [
            t
            for other in (*statement.beside, *statement.siblings)
            if not other.bans
            for t in other.things("path")
            if t.prep in ("in", "to")
        ]
        places = [glob_of(token.text) for token in (*folders, *others)]
        places += _STANDING_DOCS if "@markdown" in sorts or "*.md" in patterns else ()
        if all(
            "." not in place.rstrip("/").rpartition("/")[2].lstrip(".") or "*" in place
            for place in places[: len(folders)]
        ):
            yield ProtectedPath(
                paths=tuple(sorts or patterns),
                except_paths=(*dict.fromkeys(places), *exceptions_of(statement)),
                against=("create",),
            )
    elif (
        sorts
        and patterns
        and statement.has("verb:name", "verb:use", "noun:file_name")
        and statement.mood != "none"
        and not _is_one_of_several(statement)
    ):
        suffixes = {pattern.rpartition(".")[2] for pattern in patterns}
        if sorts[0].startswith("@test") and not statement.unknown(""):
            yield ProtectedPath(
                paths=tuple(f"@test_files{BOTH}*.{suffix}" for suffix in sorted(suffixes)),
                except_paths=tuple(patterns),
                against=("create",),
            )


def _is_one_of_several(statement: Statement) -> bool:
    """ "Unit tests go in X" says nothing of the other tests."""
    return any(
        re.match(r"(?i)(?:unit|integration|e2e|end-to-end|ui|browser|feature|system|acceptance) ", t.text)
        for t in statement.main
    )


def _sorts(statement: Statement) -> list[str]:
    words = [token for token in statement.main if not token.shape and token.prep in ("", "of", "for")]
    sorts = file_sets(words) if not any(t.is_unknown and not t.prep for t in statement.main) else ()
    swapped = {
        "@tests": "@test_files",
        "@prose": "@markdown",
        "@scripts": "@shell",
        "@migrations": "@sql" * any("sql" in t.text.lower() for t in words),
        "@fixtures": "",
        "@code": "",
        "@components": "",
        "@root": "",
        "@generated": "",
        "@views": "",
        "@handlers": "",
    }
    return [
        sort
        for name in sorts
        if (sort := BOTH.join(swapped.get(part, part) for part in name.split(BOTH))) and not sort.startswith(BOTH)
    ]


def _style(statement: Statement) -> Iterator[Check]:
    styles = meanings(statement.main, "style") or [
        t.text for t in statement.main if t.quoted and t.text in ("kebab-case", "snake_case", "camelCase", "PascalCase")
    ]
    label = statement.frames[-1].main if statement.frames else []
    words = [
        token
        for token in (*statement.main, *(label if statement.joiner == ":" or any_has(label, "noun:file_name") else ()))
        if token.prep != "example"
    ]
    is_of_files = any_has(words, "noun:file_name") or any(
        re.search(r"\bfiles?$", token.text.lower()) for token in words
    )
    styles = [style for style in styles if style != "lowercase" or len(styles) == 1]
    if (
        len(styles) != 1
        or not is_of_files
        or any(
            token.is_unknown and token.text.lower() not in ("naming", "convention", "conventions") for token in words
        )
    ):
        return
    paths = file_sets(
        [
            t
            for t in words
            if (not t.shape and not (statement.things("path") and t.has("files:test_files"))) or t.prep == "in"
        ]
    ) or ("@code",)
    rivals = [other for other in (*statement.beside, *statement.siblings) if other.has("style") and not other.bans]
    but = [
        *exceptions_of(statement),
        *(name for other in rivals for name in file_sets(other.main) if name not in paths),
    ]
    if not (statement.part("except") and not but):
        yield FileName.model_validate({"paths": paths, "except_paths": tuple(but), "style": styles[0]})


def _against(statement: Statement) -> tuple[Touch, ...]:
    verbs, found = statement.verbs, list[Touch]()
    is_in_git = any(
        token.prep
        and (
            token.has("noun:git")
            or token.text.lower() == "commits"
            or token.text.lower().endswith(("repo", "repository"))
        )
        for token in statement.main
    )
    if (
        (set(statement.acts) & {"commit", "stage", "push"} and not statement.has("noun:existing"))
        or (statement.has("act:commit") and not verbs)
        or is_in_git
        or any(t.text == "git add" for t in statement.main)
    ):
        found.append("commit")
        if not verbs & {"edit", "touch", "read"}:
            return ("commit",)
    if (
        verbs & {"edit", "touch"}
        or (statement.has("verdict:forbid") and statement.has("noun:change"))
        or statement.has("verdict:untouchable", "label:untouchable")
        or (statement.has("noun:change") and not verbs - {"create"})
    ):
        found += CHANGES
    if verbs & {"delete", "move"}:
        found.append("delete")
    if "read" in verbs or any(token.text.lower() in ("access", "print") for token in statement.main):
        found.append("read")
    if verbs & {"create", "write", "place", "name"}:
        is_into = any(t.text.lower().startswith("writ") for t in statement.main) and not any(
            t.has("files", "noun:new") for t in statement.main
        )
        found += (
            CHANGES
            if is_into or any(t.prep == "to" and "." in t.text for t in statement.things("path"))
            else ["create"]
        )
    if not found and not verbs - {"use", "treat", "include"} and not statement.acts:
        is_place = any(t.text.endswith("/") or "." not in t.text for t in statement.things("path", preps=("",)))
        if any(token.text.lower() in ("deprecated", "retired") for token in statement.main) and not statement.has(
            "cue:forbid"
        ):
            return ()
        is_closed = (
            statement.has("verdict:forbid", "prep:out")
            or statement.mood == "ask"
            or (not verbs and statement.joiner == "." and bool(statement.frames) and is_place)
        )
        is_sort = (
            statement.has("noun:file", "noun:new")
            or statement.is_contrast
            or any("*" in glob_of(t.text) or t.text.endswith("/") for t in statement.things("path"))
            or not verbs
        )
        found += (
            CHANGES
            if is_closed
            else ["create"]
            if is_sort
            and (statement.things("path") or statement.has("noun:new", "files:root"))
            and not statement.things("command", "code")
            else []
        )
    return tuple(dict.fromkeys(found))


def _is_plainly_of_files(statement: Statement, paths: tuple[str, ...], against: tuple[Touch, ...]) -> bool:
    """Files are named in many sentences that protect none."""
    main = statement.main
    last = max((at for at, token in enumerate(main) if token.shape == "path"), default=len(main))
    is_qualified = any(t.is_unknown and not t.prep for t in main[last + 1 : last + 2]) or statement.unknown(
        "with", "for"
    )
    is_qualified = is_qualified or (
        any(t.is_unknown and not t.prep for t in main[:last])
        and not statement.verbs - {"use"}
        and not statement.acts
        and not statement.has("verdict")
    )
    has_code = statement.things("code", "option") or any(
        t.quoted and not _is_called_a_file(t, statement) and t.prep != "in" and "commit" not in against
        for t in statement.things("name")
    )
    if (
        is_qualified
        or (has_code and not statement.has("verb:edit", "verb:touch", "verdict:untouchable"))
        or len(statement.unknown()) > 3
    ):
        return False
    if statement.things("path") or not all(path.startswith("@") for path in paths):
        return not (statement.is_contrast and statement.unknown())
    is_guarded = all(path in _GUARDED_SORTS for path in paths)
    is_verb_own = bool(statement.verbs - {"use", "write"} or statement.acts) or statement.has(
        "noun:new", "verdict:untouchable", "noun:change", "files:root", "verb:write"
    )
    return is_guarded or (
        is_verb_own
        and not statement.unknown()
        and not statement.is_contrast
        and not any(t.prep in ("for", "out") and t.has("files") for t in main)
        and any(s in path for path in paths for s in _PLACED_SORTS)
    )


def _is_called_a_file(token: Token, statement: Statement) -> bool:
    after = statement.main[statement.main.index(token) + 1 :]
    is_called = any(t.text.lower() in ("folder", "directory", "dir", "file", "files") for t in after[:1])
    return is_called or (statement.has("verb:touch", "verdict:untouchable") and token.text.isalpha() and not token.prep)


def _is_once_applied(statement: Statement) -> bool:
    return any_has(statement.part("after", "if"), "noun:existing", "act:merge", "act:deploy")


def _is_about_contents(statement: Statement) -> bool:
    """ "No business logic in `views/`" and "never remove the `id` from `a.json`" protect no file."""
    first = next((at for at, token in enumerate(statement.main) if token.shape == "path" or token.has("files")), 0)
    is_direct = statement.main[first].prep in ("", "example") if statement.main else False
    before = [t for t in statement.main[:first] if t.prep in ("", "of")]
    has_other_object = any(
        t.is_unknown
        or t.shape
        or t.has(
            "construct", "noun:secret", "noun:version", "noun:dependency", "noun:comment", "noun:value", "noun:port"
        )
        for t in before
    )
    is_described = any_has(before, "noun:file", "files") and not any(t.shape for t in before)
    after = statement.main[first + 1 :]
    is_attribute = is_direct and not statement.main[first].shape and any(t.is_unknown and not t.prep for t in after[:1])
    is_purposed = (
        bool(statement.unknown("to", "for", "with"))
        and not statement.things("path")
        and not statement.has("verb:succeed", "files:generated", "files:lockfiles")
    )
    is_unknown_sort = (
        has_other_object
        and is_direct
        and not statement.main[first].shape
        and not statement.things("path")
        and statement.has("files:tests", "files:code", "files:components", "files:scripts", "language")
    )
    return (
        (has_other_object and not is_direct and not is_described)
        or (is_attribute and not statement.things("path"))
        or is_purposed
        or is_unknown_sort
    )


def _targets(tokens: list[Token], statement: Statement, against: tuple[Touch, ...]) -> tuple[str, ...]:
    is_of_files = statement.has("verb:edit", "verb:touch", "verdict:untouchable") or statement.things("path")
    tokens = [
        replace(t, shape="path") if is_of_files and re.fullmatch(r"[\w-]*\.[a-z]{2,6}", t.text) and t.quoted else t
        for t in tokens
    ]
    named = [
        t
        for t in tokens
        if t.shape == "path"
        or (
            t.shape == "name"
            and t.quoted
            and (t.prep == "in" or "commit" in against or _is_called_a_file(t, statement))
            and t.text.islower()
        )
    ]
    words = [
        t
        for t in tokens
        if not t.shape and not t.has("files:root") and (t.prep in ("", "example", "of", "to") or not named)
    ]
    sorts = [name for name in file_sets(words) if name != "@code"]
    if against == ("create",):
        sorts = [name.replace("@tests", "@test_files").replace("@prose", "@markdown") for name in sorts]
        places = [glob_of(t.text) for t in named if t.prep in ("in", "to")] + ["@root"] * any_has(tokens, "files:root")
        whats = [glob_of(t.text) for t in named if t.prep not in ("in", "to")] or sorts
        if statement.has("prep:beside") and places and sorts:
            return tuple(f"{sort}{BOTH}{place}" for sort in sorts for place in places)
        if statement.has("prep:beside") or (not whats and statement.unknown("") and places != ["@root"]):
            return ()
        return tuple(f"{what}{BOTH}{place}" for what in whats for place in places) or tuple(whats or places)
    if named:
        is_list = any_has(tokens, "joiner") and not any(t.prep in ("in", "example") for t in named)
        languages = [token for token in words if token.has("language")]
        return (*file_sets([*named, *languages], names_too=True), *(sorts if is_list and not languages else ()))
    return tuple(sort for sort in sorts if against != ("read",) or sort in ("@env", "@keys", "@lockfiles"))
