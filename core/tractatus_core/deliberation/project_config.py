"""A project's own thresholds. An agent can write that file, so only what tightens applies until a person accepts it."""

import os
from collections.abc import Callable, Iterator
from typing import Any

from pydantic import BaseModel, ValidationError

from tractatus_core.basics import Basics
from tractatus_core.deliberation.settings import Thresholds
from tractatus_core.errors import BadInput
from tractatus_core.files import read_text
from tractatus_core.verdicts import Choice, Finding, Stance

FILE = os.path.join(".claude", "deliberation-config.json")
_LARGEST_FILE = 65_536

Values = dict[str, Any]  # by "section.field"

# Lower is stricter. Numbers rank as they are, and so do switches: each one that is on permits something.
_RANKS: dict[str, Callable[[Any], float]] = {
    "auto_trigger_thresholds.ethical_violation_severity": ("LOW", "MODERATE", "HIGH").index,
    "user_preferences.default_protocol": ("4-round", "fast-path").index,
}


class _Accepted(BaseModel):
    values: Values


class ProjectConfig:
    def __init__(self, basics: Basics) -> None:
        self._basics = basics
        self._accepted = basics.documents("accepted-thresholds", _Accepted)

    def thresholds(self, worktree: str, project: str) -> Thresholds:
        own = self._basics.settings.current.deliberation
        try:
            asked = _read(worktree)
        except BadInput:
            return own
        if not asked:
            return own
        waiting = self._unaccepted(asked, project)
        data = own.model_dump(include=set(Thresholds.model_fields))
        for name in asked.keys() - waiting:
            section, field = name.split(".")
            data[section][field] = asked[name]
        return Thresholds.model_validate(data)

    def problem(self, worktree: str) -> str:
        try:
            _read(worktree)
        except BadInput as error:
            return f"Tractatus: {error} Your own thresholds apply."
        return ""

    def findings(self, worktree: str, project: str) -> Iterator[Finding]:
        """The question whether to accept the file, if it loosens anything."""
        if self.problem(worktree) or not (waiting := self._unaccepted(_read(worktree), project)):
            return
        accept = {"kind": "accept_thresholds", "project": project, "values": waiting}
        yield Finding(
            "deliberation",
            Stance.ASK,
            "project-thresholds",
            "A project file that loosens anything applies once a person accepts it.",
            "Tractatus",
            f"has a {FILE} that sets {describe(waiting)}",
            topic="project-file",
            choices=(Choice("Accept these for this project", change=accept), Choice("Keep my own thresholds")),
        )

    def accepted(self, project: str) -> Values:
        record = self._accepted.get(project)
        return record.values if record else {}

    def accept(self, project: str, values: Values) -> None:
        self._accepted.save(project, _Accepted(values=self.accepted(project) | values), project=project)

    def _unaccepted(self, asked: Values, project: str) -> Values:
        own = _flat(self._basics.settings.current.deliberation.model_dump(include=set(Thresholds.model_fields)))
        looser = {name: value for name, value in asked.items() if _rank(name, value) > _rank(name, own[name])}
        accepted = self.accepted(project) if looser else {}
        return {name: value for name, value in looser.items() if accepted.get(name) != value}


def describe(values: Values) -> str:
    return ", ".join(f"{name.rpartition('.')[2]} to {value}" for name, value in values.items())


def _read(worktree: str) -> Values:
    text = read_text(os.path.join(worktree, FILE), _LARGEST_FILE)
    if not text or text.isspace():
        return {}
    try:
        return _flat(Thresholds.model_validate_json(text).model_dump(exclude_unset=True))
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise BadInput(f"{FILE} cannot be used: {place + ': ' if place else ''}{first['msg']}.") from None


def _flat(sections: dict[str, Values]) -> Values:
    return {f"{section}.{field}": value for section, fields in sections.items() for field, value in fields.items()}


def _rank(name: str, value: Any) -> float:
    return _RANKS.get(name, float)(value)
