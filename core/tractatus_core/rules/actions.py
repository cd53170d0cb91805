"""Validating an action that a program describes itself, as `{"type": ..., "parameters": {...}}`."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from tractatus_core.rules.checks.kinds import Check
from tractatus_core.rules.checks.pinned import SERVICES, SUBJECTS, ForbiddenValue, PinnedPort, PinnedValue
from tractatus_core.rules.rule import Rule


class ProposedAction(BaseModel):
    type: str
    parameters: dict[str, Any] = {}


class Validation(BaseModel):
    status: Literal["APPROVED", "WARNING", "REJECTED"] = "APPROVED"
    reason: str = "No instruction conflicts with this action."
    instruction_violated: str = ""
    rule_id: str = ""
    conflict_type: Literal["", "training_pattern_override", "parameter_conflict"] = ""


class _Conflict(NamedTuple):
    used: str
    wanted: str
    is_default: bool  # what was used is the well-known value


def validate_action(action: ProposedAction | Mapping[str, Any], rules: Iterable[Rule]) -> Validation:
    """The gravest conflict between the action's parameters and the values that the rules pin."""
    proposed = ProposedAction.model_validate(action)
    found = [(rule, conflict) for rule in rules for check in rule.checks if (conflict := _conflict(check, proposed))]
    if not found:
        return Validation()
    rule, conflict = min(found, key=lambda pair: (pair[0].hedged or pair[0].observed, not pair[1].is_default))
    reason = f"The action uses {conflict.used}, but the instruction calls for {conflict.wanted}."
    if conflict.is_default:
        reason += " That is the well-known default, which points to pattern recognition bias."
    return Validation(
        status="WARNING" if rule.hedged or rule.observed else "REJECTED",
        reason=reason,
        instruction_violated=rule.text,
        rule_id=rule.id,
        conflict_type="training_pattern_override" if conflict.is_default else "parameter_conflict",
    )


def _conflict(check: Check, action: ProposedAction) -> _Conflict | None:
    given = {key.lower(): str(value) for key, value in action.parameters.items()}
    if isinstance(check, PinnedPort):
        return _port_conflict(check, " ".join([action.type.lower(), *given, *given.values()]).lower(), given)
    if isinstance(check, PinnedValue):
        keys = {key.lower() for name in (check.subject, *check.parameters) for key in (name, f"{name}_version")}
        for value in (given[key] for key in keys & given.keys() if not check.accepts(given[key])):
            return _Conflict(value, check.value, value == SUBJECTS.get(check.subject, {}).get("default"))
    if isinstance(check, ForbiddenValue) and check.value in given.values():
        return _Conflict(check.value, check.instead or "something else", False)
    return None


def _port_conflict(check: PinnedPort, described: str, given: Mapping[str, str]) -> _Conflict | None:
    ports = [value for key, value in given.items() if key.endswith("port") and value.isdecimal()]
    ports += [port for value in given.values() for port in re.findall(r"\w:(\d{2,5})\b", value)]
    words = set(re.split(r"[^a-z0-9]+", described))
    named = {service for service, entry in SERVICES.items() if words & set(entry["names"])} | (words & {check.service})
    for port in (int(port) for port in ports if int(port) not in (check.port, *check.also)):
        is_anothers = any(port in entry["ports"] for entry in SERVICES.values())
        if port in check.defaults or check.service in named or not (named or is_anothers):
            return _Conflict(f"port {port}", f"port {check.port}", port in check.defaults)
    return None
