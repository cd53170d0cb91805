"""A folder's rules as `instruction-history.json`. A record that came in that form goes out as it came."""

import os
from collections.abc import Iterator
from datetime import UTC, datetime

from pydantic import BaseModel

from tractatus_core.errors import BadInput
from tractatus_core.git import Where
from tractatus_core.redaction import REDACTED, redact_all
from tractatus_core.rules.amendment import Edit
from tractatus_core.rules.book import RuleBook
from tractatus_core.rules.classifier import SECURITY_LEVELS, Security, classify
from tractatus_core.rules.history import History, Json
from tractatus_core.rules.making import compiled
from tractatus_core.rules.rule import Rule
from tractatus_core.rules.sources.reader import Reader
from tractatus_core.rules.wording import gist
from tractatus_core.secrecy import holds_secret, without_secrets
from tractatus_resources import load

EXPORTED_UP_TO: Security = "INTERNAL"


class Export(BaseModel):
    document: Json
    withheld: dict[Security, int]  # how many rules were above the limit, by classification


def export(book: RuleBook, folder: str, up_to: Security = EXPORTED_UP_TO) -> Export:
    where = Where.of(folder)
    history = _own_history(where.worktree).merged_with(book.kept.project(where.project).imported)
    records, withheld = [], dict.fromkeys(SECURITY_LEVELS, 0)
    for record, level in _records(book, folder, history):
        if is_within_limit(level, up_to):
            records.append(redact_all(without_secrets(record), sparing={"checks"}))
        else:
            withheld[level] += 1
    envelope = redact_all(history.envelope) if history.records or history.envelope else {"version": "1.0"}
    counts = {level: count for level, count in withheld.items() if count}
    return Export(document={**envelope, "instructions": records}, withheld=counts)


def security_of(rule: Rule) -> Security:
    if REDACTED in rule.text or holds_secret([check.model_dump() for check in rule.checks]):
        return "SECRET"
    return (rule.classification or classify(rule.text)).security_classification


def is_within_limit(level: Security, limit: Security) -> bool:
    return SECURITY_LEVELS.index(level) <= SECURITY_LEVELS.index(limit)


def _own_history(worktree: str) -> History:
    name = load("rules/sources")["history"]
    try:
        text = Reader().text(os.path.join(worktree, name))
        history = History() if text is None else History.parse(text)
        if problem := next(history.problems(), None):
            raise BadInput(problem)
    except BadInput as error:
        raise BadInput(f"{name}: {error}", "An export would lose part of it; mend it first.") from None
    return history


def _records(book: RuleBook, folder: str, history: History) -> Iterator[tuple[Json, Security]]:
    said = set()
    for record, rule in history.rules("", project=Where.of(folder).project):
        said.add((gist(rule.text), rule.paths))
        amended = book.kept.amended(rule)
        said.add((gist(amended.text), amended.paths))
        before, after = _record(rule), _record(amended)
        yield record | {key: value for key, value in after.items() if before.get(key) != value}, security_of(amended)
    for rule in book.known(folder):
        is_new = rule.origin != "imported" and (gist(rule.text), rule.paths) not in said
        if is_new and not (rule.provisional or rule.contradicts or rule.for_one_task):
            yield _record(rule), security_of(rule)


def _record(rule: Rule) -> Json:
    written_at = rule.added_at
    if not written_at and os.path.exists(rule.file):
        written_at = datetime.fromtimestamp(int(os.path.getmtime(rule.file)), UTC)
    labels = (rule.classification or classify(rule.text)).model_dump()
    parameters = {name: value for check in rule.checks for name, value in check.parameters.items()}
    return {
        "id": rule.id,
        "text": rule.text,
        "timestamp": written_at and written_at.isoformat(),
        **labels,
        "persistence": rule.persistence,
        "parameters": labels["parameters"] | parameters,
        "source": "user",
        "session_id": rule.session_id,
        "active": not rule.retired,
        "notes": f"From {rule.source}.",
        "tractatus": _beyond_the_text(rule),
    }


def _beyond_the_text(rule: Rule) -> Json:
    """What compiling the text again would not give back: a heading's meaning, a scope, a person's correction."""
    plain = Rule(id="", source="", **compiled(rule.text))
    names = ("checks", "hedged", "unless_asked", "observed", "paths", "expires_at")
    terms = Edit(**{name: getattr(rule, name) for name in names if getattr(rule, name) != getattr(plain, name)})
    return terms.model_dump(mode="json", exclude_none=True, exclude={"never_expires"})
