"""The commits, pushes and other moments that an order names, and the checks that it wants first."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from tractatus_core.rules.checks.order import FINISH
from tractatus_core.rules.compiler.builders.command_text import commands_in
from tractatus_core.rules.compiler.builders.command_words import say
from tractatus_core.rules.compiler.shapes import EVERYDAY
from tractatus_core.rules.compiler.tokens import Token, any_has, any_says, meanings, things_among
from tractatus_resources import load

_TOOLS = load("vocabulary/tools")
_CHECKING = re.compile(_TOOLS["checking_commands"])
SHARING = ("git commit", "git push", "gh pr create")
SHARING_TAGS = ("act:commit", "act:push", "act:pull_request", "noun:message", "noun:pr")
GATES = (
    "commit",
    "push",
    "pull_request",
    "merge_pr",
    "publish",
    "deploy",
    "tag",
    "migrate",
    "stage",
    "new_branch",
    "rebase",
)
WHEN_FINISHED = ("@pull_request", FINISH)
_HOOKS = {"pre-commit": "@commit", "pre-push": "@push", "pre-pr": "@pull_request"}


class Order(NamedTuple):
    steps: Sequence[Token]  # what must happen
    gates: Sequence[str] = ()  # before what
    condition: Sequence[Token] = ()


def checking_commands(tokens: Sequence[Token]) -> list[Token]:
    """All that are quoted, if one of them checks something."""
    quoted = [
        token
        for token in tokens
        if token.quoted and commands_in([token]) and not token.text.startswith(("git ", "gh "))
    ]
    return quoted if any(_CHECKING.search(token.text) for token in quoted) else []


def sharing(tokens: Sequence[Token]) -> list[str]:
    """The commits, pushes and pull requests that are named."""
    quoted = [command for command in SHARING if any(token.text.startswith(command) for token in things_among(tokens))]
    hooks = (
        hooks_in(tokens)
        if any_has(tokens, "sign:gate", "mark:filler") and not any_has(tokens, "sign:automatic")
        else []
    )
    return gates_in([token for token in tokens if token.has(*SHARING_TAGS)]) or quoted or hooks


def hooks_in(tokens: Sequence[Token]) -> list[str]:
    return [_HOOKS[token.text.lower()] for token in tokens if token.text.lower() in _HOOKS and not token.quoted]


def gates_in(tokens: Sequence[Token]) -> list[str]:
    acts = ["merge_pr" if act == "merge" else act for act in meanings(tokens, "act")]
    acts += ["commit"] * any_has(tokens, "noun:message") + ["pull_request"] * any_has(tokens, "noun:pr")
    gates = [f"@{act}" for act in acts if act in GATES]
    nouns = [token for word, token in pairwise(tokens) if word.is_unknown and token.text in EVERYDAY]  # "a coding task"
    gates += commands_in([t for t in tokens if t.quoted or " " in t.text or not (gates or t in nouns)])
    if gates:
        is_also_finishing = any_has(tokens, "joiner:or") and any_has(tokens, "verb:finish")
        return list(dict.fromkeys(gates)) + [FINISH] * is_also_finishing
    if any_says(tokens[:2], "review", "shipping", "opening") and len(tokens) < 4:
        return ["@pull_request"]
    if any_says(tokens, "building") and len(tokens) == 1:
        return ["@build"]
    is_claim = any_says(tokens[:1], "claiming") and any(token.is_unknown or token.shape for token in tokens)
    if is_claim and not (_quotes_done(tokens) or any_has(tokens, "noun:done")):  # of something other than being done
        return []
    if any_has(tokens, "verb:finish", "noun:done") or say(tokens, "finishing") or _quotes_done(tokens):
        is_submitting = any(token.text.lower().startswith("submi") for token in tokens)
        return ["@push", "@pull_request"] if is_submitting else list(WHEN_FINISHED)
    is_named = all(token.has("job", "mark", "joiner") and not token.has("sign:some_tests") for token in tokens)
    return [f"@{job}" for job in meanings(tokens, "job") if is_named or any_has(tokens[:2], "verb:run")]


def _quotes_done(tokens: Sequence[Token]) -> bool:
    return any(token.quoted and token.text.lower() in ("done", "complete", "finished") for token in tokens)
