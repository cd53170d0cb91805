"""What is wrong with a folder's rules as a whole."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime
from functools import cache
from itertools import chain, combinations, product
from typing import TYPE_CHECKING, Any, Literal

from pathspec import GitIgnoreSpec
from pydantic import BaseModel

from tractatus_core.git import Repository, Where
from tractatus_core.rules.listener import contradict
from tractatus_core.rules.rule import Rule
from tractatus_core.rules.weakening import Cover
from tractatus_core.rules.wording import gist

if TYPE_CHECKING:
    from tractatus_core.core import Core

CALLS_BEFORE_IDLE = 200  # with fewer, silence says nothing about a rule

_BANS = ("command", "tool", "dependency", "secret", "protected_branch")
_SMALL_WORDS = frozenset(["a", "an", "the", "please", "always", "all", "any", "you", "must", "should", "to", "your"])


class Lint(BaseModel):
    kind: Literal["file", "contradiction", "duplicate", "matches_nothing", "never_fires"]
    message: str
    rule_ids: tuple[str, ...] = ()
    proposal: str = ""
    change: dict[str, Any] | None = None  # carries out the proposal, as `AnyChange` reads it


def lint(core: "Core", folder: str) -> list[Lint]:
    edition, rules = core.rules.edition(folder), core.rules.in_force(folder, below=True)
    return [
        *(Lint(kind="file", message=str(problem)) for problem in edition.problems),
        *_contradictions(rules, core.rules.known(folder, below=False)),
        *(_repeat(first, again) for first, again in edition.repeats if first.project == again.project),
        *_duplicates(rules),
        *_scopes_that_match_nothing(rules, folder),
        *_idle(core, rules, Where.of(folder).project),
    ]


def _contradictions(rules: Sequence[Rule], known: Sequence[Rule]) -> Iterator[Lint]:
    binding = [rule for rule in rules if rule.enforced and not rule.observed]
    bans = [rule for rule in binding if _only_bans(rule)]
    others = [rule for rule in binding if not _only_bans(rule)]
    for first, second in chain(combinations(others, 2), product(others, bans)):
        if contradict(first, second) and _can_meet(first, second):
            yield Lint(
                kind="contradiction",
                message=f"{first.citation} contradicts {second.citation}.",
                rule_ids=(first.id, second.id),
                proposal="No agent can keep both. Retire one, or limit one to other paths.",
            )
    for rule in known:
        if rule.contradicts and not rule.retired:
            yield Lint(
                kind="contradiction",
                message=f"{rule.citation} contradicts an older rule, and does not hold until you choose.",
                rule_ids=(rule.id, *rule.contradicts),
                proposal=f"Choose with `tractatus rules settle {rule.id} keep|replace|exception`.",
            )


def _only_bans(rule: Rule) -> bool:
    """Two such rules can always both be kept, so they need not be compared."""
    return all(check.kind in _BANS and not check.demands() for check in rule.checks)


def _can_meet(first: Rule, second: Rule) -> bool:
    is_excepted = first.session_id in second.set_aside_in or second.session_id in first.set_aside_in
    are_in_two_sessions = first.session_id and second.session_id and first.session_id != second.session_id
    share_paths = not first.paths or not second.paths or bool(set(first.paths) & set(second.paths))
    return share_paths and not is_excepted and not are_in_two_sessions


def _duplicates(rules: Sequence[Rule]) -> Iterator[Lint]:
    """Each is proposed for merging into the firmest and widest rule that says the same."""
    # A user's own rule and a team's may agree: each is there for someone who does not have the other.
    covers: dict[str, Cover] = defaultdict(Cover)
    reminders: dict[object, Rule] = {}
    for rule in sorted(rules, key=_weakness):
        if rule.checks:
            keepers = [covers[rule.project].keepers(rule, check) for check in rule.checks]
            first = next((other for other in keepers[0] if all(other in same for same in keepers)), rule)
            covers[rule.project].add(rule)
        else:
            wording = tuple(word for word in gist(rule.text).split() if word not in _SMALL_WORDS)
            first = reminders.setdefault((rule.project, rule.paths, wording), rule)
        if first is not rule:
            yield Lint(
                kind="duplicate",
                message=f"{rule.citation} adds nothing to {first.citation}.",
                rule_ids=(first.id, rule.id),
                proposal=f"Merge them: keep {first.id}, and `tractatus rules retire {rule.id}`.",
                change={"kind": "retire_rule", "rule_id": rule.id},
            )


def _weakness(rule: Rule) -> tuple[object, ...]:
    limits = (rule.observed, rule.hedged, rule.unless_asked, rule.session_id, rule.expires_at, rule.paths, rule.project)
    return (*map(bool, limits), any(check.ask for check in rule.checks), -len(rule.checks))


def _scopes_that_match_nothing(rules: Sequence[Rule], folder: str) -> Iterator[Lint]:
    scoped = [rule for rule in rules if rule.paths and rule.enforced and rule.project]
    repository = Repository.containing(folder)
    if not (scoped and repository and (names := repository.files())):
        return
    matches = cache(lambda paths: any(GitIgnoreSpec.from_lines(paths).match_files(names)))
    for rule in scoped:
        if not matches(rule.paths):
            message = f"{rule.citation} applies only to {', '.join(rule.paths)}, which matches no file."
            yield Lint(kind="matches_nothing", message=message, rule_ids=(rule.id,), proposal="Correct its paths.")


def _idle(core: "Core", rules: Sequence[Rule], project: str) -> Iterator[Lint]:
    activity = core.records.activity
    hits, days = activity.hits(), activity.by_day(date.min, project)
    for rule in rules:
        if rule.enforced and rule.id not in hits:
            since = _written_on(rule)
            calls = sum(tally.entries for tally in days if tally.day >= since)
            if calls >= CALLS_BEFORE_IDLE:
                yield Lint(
                    kind="never_fires",
                    message=f"{rule.citation} has not fired in {calls:,} calls.",
                    rule_ids=(rule.id,),
                    proposal=f"It may simply be kept. `tractatus rules explain {rule.id}` shows what it would stop.",
                )


def _written_on(rule: Rule) -> date:
    """For a file's rule, the day that the file last changed."""
    if rule.file and os.path.exists(rule.file):
        return datetime.fromtimestamp(os.path.getmtime(rule.file), UTC).astimezone().date()
    return rule.added_at.date() if rule.added_at else date.min


def _repeat(first: Rule, again: Rule) -> Lint:
    message = f"{first.citation} is said again in {again.source}, and counted once."
    return Lint(kind="duplicate", message=message, rule_ids=(first.id,), proposal="Merge them: delete one of the two.")
