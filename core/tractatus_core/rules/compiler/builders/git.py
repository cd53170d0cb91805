"""Protected branches and remotes, and where pull requests go."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from tractatus_core.rules.checks.branch import Move, ProtectedBranch, PullRequestBase
from tractatus_core.rules.checks.command import ForbiddenCommand
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.compiler.builders.branches import DEFAULT_BRANCHES, branches_in, names, start
from tractatus_core.rules.compiler.builders.firmness import label_of
from tractatus_core.rules.compiler.builders.terms import says, strange
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import any_has, any_says, things_among
from tractatus_resources import load

_REMOTES = load("vocabulary/naming")["remotes"]
_MOVES: dict[str, tuple[Move, ...]] = {
    "act:commit": ("commit",),
    "act:push": ("push",),
    "act:force_push": ("force_push",),
    "act:merge": ("merge",),
    "act:rebase": ("rebase",),
    "act:rewrite": ("force_push", "rebase"),
    "verb:delete": ("delete",),
}
_COMMANDS: dict[str, Move] = {
    "git commit": "commit",
    "git push": "push",
    "git push --force": "force_push",
    "git push -f": "force_push",
    "git merge": "merge",
    "git rebase": "rebase",
}
_PULL_REQUESTS = ("noun:pr", "act:pull_request")


def checks(statement: Statement) -> Iterator[Check]:
    nearby = [*statement.tokens, *statement.surroundings[-8:], *label_of(statement)]
    is_of_git = any_has(nearby, "noun:branch", "noun:main", "noun:pr", "act", "verb:target") or branches_in(nearby)
    if statement.mood == "allow" or not is_of_git:
        return
    bans, demands = (
        (_base, names, start, _merging_from, _pushing_there, _protected, _remotes),
        (_base, names, _off_the_main_branch),
    )
    yield from next(filter(None, (list(builder(statement)) for builder in (bans if statement.bans else demands))), [])
    yield from start(statement) if not statement.bans else ()


def _base(statement: Statement) -> Iterator[Check]:
    words = [*statement.main, *label_of(statement)]
    is_labelled = any_has(label_of(statement), "noun:main", "noun:branch") and len(statement.words) == 1
    is_expected = any_has(words, "verb:target") or is_labelled or (statement.says("against") and not statement.bans)
    branches = branches_in([token for token in statement.main if token.prep != "as"], is_expected)
    is_aimed = is_expected or any(token.prep == "to" and branches_in([token]) for token in statement.main)
    is_of_other_moves = statement.has("act:commit", "act:push") or (statement.has("act:merge") and statement.bans)
    is_of_other_moves = is_of_other_moves or any_has(statement.main[:1], "act:merge", "act:merge_pr")
    is_of_other_moves = is_of_other_moves or (statement.has("sign:evade") and not statement.bans)
    is_the_way_in = any(token.prep == "with" and token.has(*_PULL_REQUESTS) for token in statement.main)
    is_the_way_in = is_the_way_in or (statement.bans and any_has(statement.words[-1:], "act:pull_request"))
    if (
        not (is_aimed and any_has([*words, *statement.part("if")], *_PULL_REQUESTS))
        or is_of_other_moves
        or is_the_way_in
    ):
        return
    rivals = [o for o in (*statement.beside, *statement.siblings) if not o.bans and o.has("verb:target", "prep:to")]
    has_rival = any(branches_in(other.main) not in ([], branches) for other in rivals)
    if statement.mood == "forbid":
        yield from (PullRequestBase(branch=branch, forbidden=True) for branch in branches)
    elif len(branches) == 1 and not (has_rival or strange(statement.under(""), "side_branch") or statement.bans):
        yield PullRequestBase(branch=branches[0])


def _moves(statement: Statement) -> list[Move]:
    moves = [move for tag, moves in _MOVES.items() if statement.has(tag) for move in moves]
    moves += [_COMMANDS[token.text] for token in statement.main if token.text in _COMMANDS]
    if statement.things("option"):
        moves = ["force_push" if move == "push" else move for move in moves]
    is_worked_on = statement.has("verb:edit", "verb:touch", "verdict", "noun:change") or says(statement.main, "working")
    is_worked_on = is_worked_on or statement.says("stay off", "keep off", "keep your hands off")
    is_worked_on = is_worked_on and not statement.things("command")
    is_turned_from = statement.is_contrast and statement.has("noun:branch") and not statement.things("text")
    return list(dict.fromkeys(moves)) or (["commit", "push"] if is_worked_on or is_turned_from else [])


def _merging_from(statement: Statement) -> Iterator[Check]:
    """ "Never merge `main` into your branch"."""
    into = next((at for at, token in enumerate(statement.main) if token.prep == "to"), 0)
    sources = branches_in(statement.main[:into])
    if statement.has("act:merge") and set(branches_in(statement.main)) == set(sources) and not statement.has("noun:pr"):
        for branch in sources:
            commands = (f"git merge {branch}", f"git merge origin/{branch}", f"git pull origin {branch} --no-rebase")
            yield from (ForbiddenCommand(command=command) for command in commands)


def _pushing_there(statement: Statement) -> Iterator[Check]:
    """ "The `backup` remote mirrors `main`. Never push `dev` there." """
    if statement.acts == ["push"] and statement.says("there"):
        pairs = (pair for other in statement.beside[:1] for pair in pairwise(other.main))
        own = [branch for branch in branches_in(statement.under("")) if f"`{branch}`" in statement.sentence]
        for remote in (word.text for word, after in pairs if word.quoted and after.text == "remote"):
            yield from (ForbiddenCommand(command=f"git push {remote} {branch}") for branch in own)


def _protected(statement: Statement) -> Iterator[Check]:
    if statement.joiner == "," and branches_in(statement.main[:1]) and statement.has("verdict"):
        opening = [t for other in statement.beside[:1] if other.mood == "none" and other.acts for t in other.main]
        statement = replace(statement, main=[*opening, *statement.main])  # "pushes to `a` or `b` are banned"
    moves = _moves(statement)
    if not (moves or statement.verbs or statement.unknown()) and statement.beside:  # "push there, but never to `main`"
        moves = [move for move in _moves(statement.beside[0]) if statement.beside[0].acts]
    branches = branches_in(statement.main) or branches_in(statement.part("if")) or _pointed_at(statement)
    leave = statement.part("unless", "except", "without")
    if not branches and any_has(leave, "noun:branch", "act:new_branch") and says(leave, "side_branch"):
        branches = DEFAULT_BRANCHES
    is_merged_into = any(
        token.prep == "to" and (branches_in([token]) or token.has("noun:pronoun")) for token in statement.main
    )
    is_source = any(t.prep == "from" and branches_in([t]) for t in statement.main) or (
        moves == ["merge"] and not is_merged_into
    )
    is_of_files = any(token.text not in branches for token in statement.things("path", preps=("",)))
    is_source = is_source or any(token.text.startswith("git merge ") for token in statement.things("command"))
    if branches and moves and not (is_source or is_of_files or statement.has("noun:secret")):
        yield ProtectedBranch(branches=tuple(branches), against=tuple(moves))


def _pointed_at(statement: Statement) -> Sequence[str]:
    """ "`gh-pages` is CI's. Never commit there"; "`main` is locked: no pushes"."""
    is_pointing = any(
        t.text.lower() == "there" or (t.prep in ("to", "on") and t.has("noun:pronoun")) for t in statement.main
    )
    is_bare = statement.joiner in ":," and all(t.has("cue", "act", "mark", "joiner") for t in statement.words)
    others = statement.beside if is_pointing else [o for o in statement.beside[:1] if is_bare and not o.demands]
    return next(filter(None, (branches_in(other.main) for other in others)), [])


def _remotes(statement: Statement) -> Iterator[Check]:
    if statement.has("act:push") and not statement.has("act:force_push") and not statement.things("option"):
        is_called_one = any(token.text.lower().startswith("remote") for token in statement.main)
        for token in statement.main:
            if token.text in _REMOTES or (is_called_one and token.quoted and token.shape == "name"):
                yield ForbiddenCommand(command=f"git push {token.text}")


def _off_the_main_branch(statement: Statement) -> Iterator[Check]:
    """ "Always work on a feature branch"; "`main` is protected"; "on `main`, branch first"."""
    main, branches = statement.main, branches_in(statement.main)
    is_by_review = any_has(main[2:], *_PULL_REQUESTS, "act:merge_pr") and bool(statement.under("with"))
    is_by_review = is_by_review and not any_has(main[:2], "noun:pr")
    is_general = statement.mood == "require" or says(main, "every")
    if branches and (any(token.text.lower() == "protected" for token in main) or (is_by_review and is_general)):
        yield ProtectedBranch(branches=tuple(branches))
        return
    if branches_in(main[:2]) and any_says(main[1:4], "no") and (moves := _moves(statement)):  # "`main` takes no pushes"
        yield ProtectedBranch(branches=tuple(branches), against=tuple(moves))
        return
    if _is_all_by_review(statement):
        yield ProtectedBranch(branches=DEFAULT_BRANCHES, against=("push",))
        return
    is_branching = statement.has("act:new_branch") or (statement.has("noun:branch") and says(main, "side_branch"))
    is_on_main = statement.has("noun:branch", "act:new_branch") and branches_in(statement.part("if"))
    is_first_step = statement.demands and any_has(statement.part("before"), "noun:change", "verb:edit", "act:commit")
    is_first_step = is_first_step or (statement.demands and says([*main, *statement.part("before")], "working"))
    is_of_other_moves = statement.has("verb:name", "verb:delete", "act:rebase", "act:push", "act:merge", "noun:history")
    is_first_step = is_first_step or (
        statement.has("noun:branch") and statement.says("work") and statement.words[0].text.lower() == "work"
    )
    is_placed = any(t.has("noun:branch") and t.prep in ("in", "on") for t in main) and statement.has("act:commit")
    is_branching = is_branching or (
        statement.has("noun:branch") and statement.says("a") and (is_first_step or is_placed)
    )
    is_told = is_on_main or (is_branching and (is_general or is_first_step))
    if is_told and not is_of_other_moves and len(strange(main, "side_branch", "working")) < 2:
        yield ProtectedBranch(branches=tuple(is_on_main or DEFAULT_BRANCHES))


def _is_all_by_review(statement: Statement) -> bool:
    """ "All changes go through pull requests"."""
    is_of_all = says(statement.main, "every") and (statement.has("noun:change") or statement.says("everything"))
    is_the_way = statement.says("go through", "goes through", "via", "through", "require", "requires", "needs", "need")
    is_plain = not (strange(statement.main, "working") or statement.parts.get("if") or things_among(statement.main))
    return is_of_all and is_the_way and is_plain and any_has(statement.words[-2:], "noun:pr")
