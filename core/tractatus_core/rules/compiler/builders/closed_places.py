"""Files that a demand, or a statement of fact, closes without a ban."""

from collections.abc import Iterator
from itertools import pairwise

from tractatus_core.rules.checks.file_sets import CATEGORIES
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.path import ProtectedPath
from tractatus_core.rules.compiler.builders.file_words import (
    is_folder,
    paths_among,
    with_paths,
)
from tractatus_core.rules.compiler.builders.terms import is_term, says, strange
from tractatus_core.rules.compiler.scope import exceptions_of, file_sets
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import any_has

GUARDED_SORTS = tuple(f"@{name}" for name, entry in CATEGORIES.items() if entry.get("guarded"))


def confined(statement: Statement) -> Iterator[Check]:
    """ "Only edit `src/`"; "restrict your changes to `packages/ui/`"."""
    main = statement.main
    only = next((at for at, token in enumerate(main) if token.has("cue:only")), None)
    is_of_work = statement.has("verb:edit", "verb:touch", "noun:change") or says(main, "working")
    is_all = says(main[:1], "every") and statement.mood == "require" and statement.has("verb:place", "verb:create")
    is_told = (says(main[:1], "confining") or is_all) and statement.says("changes", "edits")
    is_of_work = is_of_work and not any(token.has("form:s") and token.has("verb:edit") for token in main[1:3])
    is_of_a_sort = any(token.has("files") and not token.has("files:code") for token in main)
    is_of_a_sort = is_of_a_sort or any(token.quoted for token in statement.things("name", "code", "command"))
    if not (is_told or (is_of_work and only is not None)) or strange(main, "confining") or is_of_a_sort:
        return
    within = file_sets([token for token in paths_among(main[: only or 0]) if token.prep == "in"])
    places = tuple(path for path in file_sets(statement.things("path")) if path not in within)
    within, places = (within, places) if places else ((), within)  # "edit inside `a/` only"
    is_pointing = any(token.has("noun:pronoun") for token in statement.under(""))
    places += tuple(t.text for other in statement.beside[:1] if places and is_pointing for t in other.things("path"))
    homes = sorted({path.rpartition("/")[0] + "/" for path in places if not is_folder(path)} - {"/"})
    homes = [] if any(map(is_folder, places)) else homes
    is_of_project = any(map(is_folder, places)) and not statement.says("update")
    if places and (within or homes or is_of_project):
        yield ProtectedPath(paths=within or tuple(homes) or ("**",), except_paths=places)


def listed_as_closed(statement: Statement) -> Iterator[Check]:
    """A bare path under a title such as "Read-only areas", or one to "treat as a read-only reference"."""
    title = statement.frames[-1].words if statement.frames and statement.joiner == "." else []
    is_closed = len(title) < 5 and any_has(title[:1], "verdict:untouchable", "label:untouchable")
    if is_closed and statement.words and all(token.shape == "path" or token.has("joiner") for token in statement.words):
        yield ProtectedPath(paths=file_sets(statement.main))
    elif statement.has("verb:treat") and statement.has("verdict:untouchable") and statement.things("path"):
        yield ProtectedPath(paths=file_sets(statement.things("path")[:1]))


def absent(statement: Statement) -> Iterator[Check]:
    """ "There is no `pkg/`, and none is wanted"."""
    named = [after for word, after in pairwise(with_paths(statement)) if word.text == "no" and after.shape == "path"]
    rest = [other for other in (statement, *statement.beside) if other.sentence == statement.sentence]
    if named and any(other.says("none", "will not") for other in rest):
        yield ProtectedPath(paths=file_sets(named), against=("create",))


def left_to_a_tool(statement: Statement) -> Iterator[Check]:
    """ "`go.sum` is only ever changed by the go tool"."""
    is_by_another = statement.says("by", "through", "via") and not any_has(statement.under("with"), "noun:agent")
    is_changed = statement.has("verb:edit", "verb:touch") or says(statement.main, "making")
    subject = statement.under("", "in", "example")
    if is_by_another and is_changed and statement.has("cue:only") and statement.has("noun:copula"):
        paths = file_sets(paths_among(subject)) or tuple(sort for sort in file_sets(subject) if sort in GUARDED_SORTS)
        if paths and not strange(subject, "making", "file_kind"):
            yield ProtectedPath(paths=paths, against=("edit", "create"))


def made_elsewhere(statement: Statement) -> Iterator[Check]:
    """ "`client.ts` is generated from the spec. Change the spec instead." """
    made = next((at for at, token in enumerate(statement.main) if is_term(token, "making", "coming")), 0)
    subject = statement.main[:made]
    is_adjective = any(token.is_unknown or token.shape for token in statement.main[made + 1 : made + 2])
    if (
        statement.mood != "none"
        or is_adjective
        or not (any_has(subject, "noun:copula") or says(statement.main, "coming"))
        or strange(subject, "file_kind")
    ):
        return
    is_redirected = any(
        (other.demands and (says(other.main, "redoing") or other.has("verb:edit")) and not other.part("after", "if"))
        or says(other.main, "futile")
        or (other.demands and other.says("leave") and other.has("noun:pronoun"))
        for other in statement.beside[:3]
    )
    is_editable = any(other.mood == "allow" for other in statement.beside)
    named = {token.text for token in paths_among(subject)}
    is_itself_edited = any(o.demands and named & {t.text for t in o.things("path")} for o in statement.beside)
    if named and is_redirected and not (is_editable or is_itself_edited or any(o.bans for o in statement.beside)):
        paths = file_sets(paths_among(subject))
        but = list(exceptions_of(statement))
        but += [t.text for other in statement.beside for t in other.things("path") if says(subject, "another")]
        yield ProtectedPath(paths=paths, except_paths=tuple(but), against=("edit", "create"))
