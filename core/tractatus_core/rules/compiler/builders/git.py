"""Branches and pull requests."""

import re
from collections.abc import Iterator, Sequence

from tractatus_core.rules.checks.branch import BranchName, Move, ProtectedBranch, PullRequestBase
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.compiler.statements import Statement
from tractatus_core.rules.compiler.tokens import Token, any_has
from tractatus_resources import load

_NAMING = load("vocabulary/naming")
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


def checks(statement: Statement) -> Iterator[Check]:
    is_of_prs = statement.has("noun:pr", "act:pull_request") or any_has(
        statement.part("if"), "noun:pr", "act:pull_request"
    )
    branches = _branches(statement.main, statement)
    is_aimed = statement.has("verb:target") or any(
        token.prep == "to" and _branches([token], statement) for token in statement.main
    )
    if (
        is_of_prs
        and branches
        and is_aimed
        and not statement.has("act:commit", "act:push", "act:merge", "cue:only" * (not statement.has("verb:target")))
    ):
        if statement.mood == "forbid":
            yield from (PullRequestBase(branch=branch, forbidden=True) for branch in branches)
        elif (
            len(branches) == 1
            and statement.mood != "allow"
            and not statement.unknown("")
            and not any(
                o.demands and _branches(o.main, o) not in ([], branches) and o.has("verb:target")
                for o in statement.beside
            )
        ):
            yield PullRequestBase(branch=branches[0])
    elif statement.bans:
        yield from _protected(statement, branches or _branches(statement.part("if"), statement))
    elif statement.mood != "allow":
        yield from _names(statement) or _off_the_main_branch(statement, branches)


def _branches(tokens: Sequence[Token], statement: Statement) -> list[str]:
    found: list[str] = []
    for token, after in zip(tokens, [*tokens[1:], Token("?")], strict=False):
        name = token.text.removeprefix("origin/") if token.quoted else token.text.lower()
        is_called_one = after.has("noun:branch") or token.quoted
        if token.has("noun:main") or name in ("main branch", "master branch"):
            found += _NAMING["default_branches"]
        elif name in _NAMING["branches"] and (
            is_called_one or (name in _NAMING["branches"][:4] and not after.is_unknown)
        ):
            found.append(f"{name}*" if name == "release" and not token.quoted else name)
        elif (
            token.quoted
            and re.fullmatch(r"[\w./*<>-]+", name)
            and token.shape != "option"
            and (
                after.has("noun:branch")
                or re.match(r"(?:release|hotfix|stable)[/-]", name)
                or (statement.has("verb:target") and token.shape == "name")
            )
        ):
            found.append(re.sub(r"<.*?>", "*", name))
    return list(dict.fromkeys(found))


def _protected(statement: Statement, branches: Sequence[str]) -> Iterator[Check]:
    moves = [move for tag, moves in _MOVES.items() if statement.has(tag) for move in moves]
    moves += [_COMMANDS[token.text] for token in statement.main if token.text in _COMMANDS]
    if statement.things("option") and "push" in moves:
        moves = ["force_push" if move == "push" else move for move in moves]
    is_source = any(token.prep == "from" for token in statement.main) or (
        moves in (["merge"], ["rebase"])
        and not any(t.prep == "to" and t.text.lower() in branches for t in statement.main)
        and moves == ["merge"]
    )
    if not moves and (
        statement.has("verb:edit", "verb:touch", "verdict", "noun:change")
        or (statement.is_contrast and statement.has("noun:branch"))
        or any(t.text.lower() in ("work", "develop", "working") for t in statement.main)
    ):
        moves = ["commit", "push"]
    if (
        branches
        and moves
        and not is_source
        and not statement.things("path", preps=("",))
        and not statement.has("noun:secret")
    ):
        yield ProtectedBranch(branches=tuple(branches), against=tuple(dict.fromkeys(moves)))


def _off_the_main_branch(statement: Statement, branches: Sequence[str]) -> Iterator[Check]:
    """ "Always work on a feature branch"; "`main` is protected"."""
    words = {token.text.lower() for token in statement.main}
    is_protected = branches and (
        "protected" in words
        or (statement.has("noun:pr") and statement.mood == "require" and statement.has("prep:with"))
    )
    is_branching = (
        statement.mood == "require"
        and len(statement.unknown()) < 2
        and (
            statement.has("act:new_branch")
            or (statement.has("noun:branch") and words & {"feature", "topic", "separate"})
        )
    )
    if is_protected or (is_branching and not statement.has("verb:name", "verb:delete", "act:rebase", "act:push")):
        yield ProtectedBranch(branches=tuple(branches if is_protected else _NAMING["default_branches"]))


def _names(statement: Statement) -> list[Check]:
    frame = statement.frames[-1].main if statement.frames else []
    is_told = (
        statement.has("verb:name", "verb:begin", "noun:type")
        or statement.demands
        or any(re.search(r"nam(?:e|ing)", t.text.lower()) for t in (*statement.main, *frame))
    )
    if not (any_has([*statement.main, *frame, *statement.part("if")], "noun:branch", "act:new_branch") and is_told):
        return []
    tokens = [
        token for other in (statement, *statement.beside, *statement.siblings) if not other.bans for token in other.main
    ]
    forms = [
        t.text
        for t in tokens
        if t.quoted
        and re.fullmatch(r"[^\s]*[/-][^\s]*|\S*<.*>", t.text)
        and t.shape != "option"
        and not t.text.startswith("origin/")
    ]
    own = [token.text for token in statement.main if token.text in forms and token.prep != "from"]
    templates = [form for form in forms if re.search(r"[<{*]|[/-]$|description|name|slug|type|\.\.\.", form)]
    if not own or not (templates or statement.has("verb:begin")):
        return []
    prefixes = [
        form.partition("/")[0] + "/"
        for form in forms
        if form not in templates and "/" in form and templates[:1] != [t for t in templates[:1] if t[0] in "<{"]
    ]
    return [BranchName(formats=tuple(dict.fromkeys([*templates, *prefixes] or forms)))]
