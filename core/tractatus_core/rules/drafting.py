"""Asking a model for checks, and trying what it proposes. The caller talks to the model; nothing here is applied."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from string import Template
from typing import Any

import tomli_w
from pydantic import BaseModel, Field, ValidationError

from tractatus_core.effects.analyser import Analyser
from tractatus_core.errors import BadInput, TractatusError
from tractatus_core.events import Action, ReadFile, Shell, WriteFile
from tractatus_core.redaction import redact
from tractatus_core.rules.checks.base import Example
from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.trial import passes_own_examples, stops
from tractatus_core.rules.explaining import CheckInWords, in_words
from tractatus_core.rules.rule import Rule
from tractatus_core.rules.wording import why_invalid
from tractatus_core.text import one_line
from tractatus_resources import load

RULES_A_REQUEST = 25
LONGEST_REPLY = 500_000

_MOST_OPENINGS_TRIED = 50


class Call(BaseModel):
    """A shell command; or a path with the content written to it; or a path that is read; or, empty, the turn's end."""

    command: str | None = None
    path: str | None = None
    content: str | None = None

    def action(self) -> Action | None:
        if self.command is not None:
            return Shell(self.command)
        if self.path is None:
            return None
        return ReadFile(self.path) if self.content is None else WriteFile(self.path, self.content)


class Case(Call):
    """A call, with the files that exist, the branch, and the calls that succeeded before it."""

    files: dict[str, str] = {}
    branch: str = "work"
    earlier: list[Call] = Field(default=[], max_length=10)

    def example(self) -> Example:
        return Example(self.action(), self.files, self.branch, tuple(filter(None, map(Call.action, self.earlier))))


class Proposal(BaseModel):
    rule_id: str
    checks: tuple[Check, ...] = Field(min_length=1, max_length=10)
    stops: list[Case] = Field(min_length=1, max_length=10)
    passes: list[Case] = Field(min_length=1, max_length=10)


class Tried(BaseModel):
    """A proposal that has been tried. It has either a `problem`, or a `change` that a person can accept."""

    rule_id: str
    text: str = ""
    problem: str = ""
    checks: list[CheckInWords] = []
    change: dict[str, Any] | None = None
    table: str = ""  # for the project file


def requests_for(rules: Sequence[Rule]) -> list[str]:
    template, schema = Template(load("rules/drafting")["request"]), json.dumps(Proposal.model_json_schema())
    # With `<` escaped, no rule can close the tag around the request.
    lines = [json.dumps({"rule_id": rule.id, "text": redact(rule.text)}).replace("<", "\\u003c") for rule in rules]
    batches = (lines[start : start + RULES_A_REQUEST] for start in range(0, len(lines), RULES_A_REQUEST))
    return [template.substitute(rules="\n".join(batch), schema=schema) for batch in batches]


def try_reply(reply: str, rules: Sequence[Rule], analyser: Analyser) -> list[Tried]:
    by_id = {rule.id: rule for rule in rules}
    return [_try(item, by_id, analyser) for item in _proposals_in(reply)[: 4 * RULES_A_REQUEST]]


def _proposals_in(reply: str) -> list[Any]:
    """Models put a code fence or a sentence around the object."""
    start = -1
    for _ in range(_MOST_OPENINGS_TRIED):
        if (start := reply.find("{", start + 1)) < 0:
            break
        with suppress(ValueError, RecursionError):
            found = json.JSONDecoder().raw_decode(reply, start)[0]
            if isinstance(found.get("proposals"), list):
                return list(json.loads(json.dumps(found["proposals"], ensure_ascii=False).encode(errors="replace")))
    raise BadInput(f'The model\'s reply holds no {{"proposals": [...]}}. It starts: {one_line(redact(reply), 200)}')


def _try(item: Any, rules: Mapping[str, Rule], analyser: Analyser) -> Tried:
    rule_id = one_line(str(item.get("rule_id")), 40) if isinstance(item, dict) else "?"
    if (rule := rules.get(rule_id)) is None:
        return Tried(rule_id=rule_id, problem="It names no rule that was sent.")
    try:
        proposal = Proposal.model_validate(item)
        problem = _failure(proposal, analyser)
    except ValidationError as error:
        problem = f"It is not valid: {why_invalid(error)}."
    except TractatusError as error:
        problem = f"Its examples cannot be tried: {error}"
    if problem:
        return Tried(rule_id=rule.id, text=rule.text, problem=problem)
    checks = [{"kind": check.kind} | check.model_dump(mode="json", exclude_defaults=True) for check in proposal.checks]
    return Tried(
        rule_id=rule.id,
        text=rule.text,
        checks=in_words(rule.model_copy(update={"checks": proposal.checks})),
        change={"kind": "edit_rule", "rule_id": rule.id, "checks": checks},
        table=f"[[rule]]\n{tomli_w.dumps({'text': rule.text})}"
        + "".join(f"\n[[rule.checks]]\n{tomli_w.dumps(check)}" for check in checks),
    )


def _failure(proposal: Proposal, analyser: Analyser) -> str:
    def is_stopped(example: Example) -> bool:
        return any(stops(check, example, analyser) for check in proposal.checks)

    ordinary = [Example(Shell(command)) for command in load("rules/drafting")["ordinary_commands"]]
    for example in map(Case.example, proposal.stops):
        if not is_stopped(example):
            return f"It should stop this, and does not: {example}."
    for example in (*map(Case.example, proposal.passes), *ordinary):
        if is_stopped(example):
            return f"It should pass this, and does not: {example}."
    unsound = next((check for check in proposal.checks if not passes_own_examples(check, analyser)), None)
    return f"The check on {unsound.describe()} fails the examples made from it." if unsound else ""
