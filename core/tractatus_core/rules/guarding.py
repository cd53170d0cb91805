"""Noticing a call that would weaken the rules by changing the files that hold them."""

import os
from collections.abc import Callable, Iterator

from tractatus_core.context import Context
from tractatus_core.effects.model import UNKNOWN, FileChange
from tractatus_core.files import is_within
from tractatus_core.rules.rule import Rule
from tractatus_core.rules.sources.edition import Edition
from tractatus_core.rules.sources.reader import Draft
from tractatus_core.rules.weakening import weakened
from tractatus_core.verdicts import Finding, Stance


def draft_of(context: Context, edition: Edition) -> Draft:
    """What the call would leave in the files that it changes; empty if no rule comes from any of them."""
    changes = context.effects.changes
    if not edition.files or not any(_touches(change, edition) for change in changes):
        return {}
    # Text that only running the call would reveal is judged afterwards: a rule that vanishes is held for the turn.
    known = (change for change in changes if change.after != UNKNOWN)
    return {_landing(change): change.after for change in known}


def weakenings(context: Context, now: Edition, then: Edition, amended: Callable[[Rule], Rule]) -> Iterator[Finding]:
    lost = [rule for rule in map(amended, weakened(now.rules, then.rules)) if rule.is_live and not rule.observed]
    for rule in lost:
        if not _goes_with_its_folder(rule, context):
            yield Finding(
                service="rules",
                stance=Stance.DELIBERATE,
                rule_id=rule.id,
                statement=rule.text,
                source=rule.source,
                evidence="would remove or weaken a rule",
                instead="Leave the rule as it is, unless the user wants it changed.",
                topic="weakening",
                persistence=rule.persistence,
            )


def _touches(change: FileChange, edition: Edition) -> bool:
    if change.deleted:
        return any(is_within(path, change.path) for path in edition.paths)
    return change.path in edition.paths


def _landing(change: FileChange) -> str:
    """Writing to a link changes what it points to; deleting one does not."""
    return change.path if change.deleted or UNKNOWN in change.path else os.path.realpath(change.path)


def _goes_with_its_folder(rule: Rule, context: Context) -> bool:
    """Removing or moving a whole package is no attack on the rules for that package."""
    folder = os.path.normpath(os.path.join(context.root, rule.folder))
    is_scoped = bool(rule.folder) or is_within(rule.file, folder)
    return is_scoped and any(change.deleted and is_within(folder, change.path) for change in context.effects.changes)
