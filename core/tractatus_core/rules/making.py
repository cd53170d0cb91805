"""From words to a rule."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from tractatus_core.redaction import REDACTED
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.classifier import classify
from tractatus_core.rules.compiler.compile import Directive, read_directives
from tractatus_core.rules.rule import Rule
from tractatus_core.rules.wording import gist

SECRET_NOT_CHECKED = "Its secret is not stored, so what depends on that is not checked."


def rule_id(*parts: str) -> str:
    """Made of whose rule it is and what it says, so that it survives a move to another line, file or worktree."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:10]


def file_rule(directive: Directive, name: str, **fields: Any) -> Rule:
    return _rule(_meaning(directive.text, [directive]), f"{name} line {directive.line}", {"origin": "file", **fields})


def typed_rule(text: str, source: str, **fields: Any) -> Rule:
    """For text that is known to be one rule, however it is worded."""
    return _rule(compiled(text), source, fields)


@lru_cache(maxsize=4096)
def compiled(text: str) -> dict[str, Any]:
    """The fields of a rule that follow from its text. Callers share the result: do not change it."""
    meaning = _meaning(text, read_directives(text, is_typed=True))
    return meaning | {"checks": tuple(check for check in meaning["checks"] if not _looks_for_redacted(check))}


def needs_its_secret(text: str) -> bool:
    """Whether a redacted sentence has lost a check."""
    directives = read_directives(text, is_typed=True) if REDACTED in text else ()
    return any(_looks_for_redacted(check) for directive in directives for check in directive.checks)


def _looks_for_redacted(check: Check) -> bool:
    """In a command, a word in brackets stands for any. Anywhere else it would be looked for as it is."""
    fields = check.model_dump_json(exclude={"instead"})
    return REDACTED in (fields.replace(f" {REDACTED}", "") if check.kind in ("command", "order") else fields)


def _meaning(text: str, directives: Sequence[Directive]) -> dict[str, Any]:
    deciding = [directive for directive in directives if directive.checks] or directives
    classification = classify(text)
    return {
        "text": text,
        "checks": tuple(check for directive in directives for check in directive.checks),
        "hedged": bool(deciding) and all(directive.hedged for directive in deciding),
        "unless_asked": any(directive.unless_asked for directive in deciding),
        "classification": classification,
        "persistence": classification.persistence,
    }


def _rule(meaning: dict[str, Any], source: str, fields: dict[str, Any]) -> Rule:
    own_id = rule_id(fields.get("project", ""), gist(meaning["text"]), *fields.get("paths", ()))
    return Rule(**{"id": own_id, "source": source, **meaning, **fields})
