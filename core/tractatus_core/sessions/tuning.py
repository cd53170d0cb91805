"""The settings that hold in one project, given the Tractatus Framework's `.claude/tractatus-config.json`.

Anyone can commit that file, so by itself it only tightens. Once a person imports it, all of it holds.
"""

import json
import os
from contextlib import suppress
from functools import lru_cache
from typing import Any

from pydantic import BaseModel, ValidationError

from tractatus_core.basics import Basics
from tractatus_core.errors import BadInput
from tractatus_core.files import read_text
from tractatus_core.sessions.settings import PressureThresholds, SessionSettings, Verbosity
from tractatus_resources import load

CONFIG_FILE = os.path.join(".claude", "tractatus-config.json")
LARGEST_CONFIG = 200_000
_FRESH_SECONDS = 1
_MOST_REMEMBERED = 256

Overrides = dict[str, bool | int | float | str]  # by dotted name within the session settings


class _Imported(BaseModel):
    project: str
    overrides: Overrides


class Tuning:
    def __init__(self, basics: Basics) -> None:
        self._basics = basics
        self._documents = basics.documents("tuning", _Imported)
        self._imported = {record.project: record.overrides for record in self._documents.all()}
        self._known: dict[str, tuple[float, SessionSettings, SessionSettings]] = {}

    def of(self, worktree: str, project: str) -> SessionSettings:
        now, own = self._basics.clock.ticks(), self._basics.settings.current.sessions
        known = self._known.get(worktree)
        if known and now < known[0] and known[1] is own:
            return known[2]
        if len(self._known) > _MOST_REMEMBERED:
            self._known = {}
        try:
            settings = overridden(own, self._imported.get(project, {}))
        except BadInput:  # the person's own thresholds have since moved past the imported ones
            settings = own
        settings = _tightened(settings, _file_overrides(worktree)[0])
        self._known[worktree] = (now + _FRESH_SECONDS, own, settings)
        return settings

    def notice(self, worktree: str, project: str) -> str:
        """What a person should know about the project's file, if anything."""
        overrides, problem = _file_overrides(worktree)
        if problem:
            return f"Tractatus ignored {CONFIG_FILE}: {problem}"
        current = _flat(self.of(worktree, project).model_dump(mode="json"))
        if looser := [name for name, value in overrides.items() if current[name] != value]:
            return f"{CONFIG_FILE} would loosen {', '.join(looser)}. To accept that, run `tractatus import-config`."
        return ""

    def imported(self, project: str) -> Overrides:
        return self._imported.get(project, {})

    def accept(self, project: str, overrides: Overrides) -> None:
        self._documents.save(project, _Imported(project=project, overrides=overrides), project=project)
        self._imported[project] = overrides
        self._known = {}


@lru_cache(maxsize=32)
def read_config(text: str) -> Overrides:
    """What a Framework configuration sets, under our names. Keys that mean nothing here are passed over."""
    try:
        config = json.loads(text)
        if not isinstance(config, dict):
            raise ValueError("it is not an object")
        flat = _flat(config)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"The configuration is not valid JSON: {error}.") from None
    names = load("sessions/framework")
    given = {key.lower().replace("_", ""): value for key, value in flat.items() if value is not None}
    overrides = {
        ours: _in_our_terms(ours, given[theirs])
        for ours, spellings in names["keys"].items()
        for theirs in spellings
        if theirs in given
    }
    checked = _flat(overridden(SessionSettings(), overrides).model_dump(mode="json"))
    return {name: checked[name] for name in overrides}


def overridden(settings: SessionSettings, overrides: Overrides) -> SessionSettings:
    if not overrides:
        return settings
    data = settings.model_dump()
    for name, value in overrides.items():
        section, _, key = name.rpartition(".")
        if section and not isinstance(data.get(section), dict):
            raise BadInput(f"There is no setting named {name}.")
        (data[section] if section else data)[key] = value
    # A threshold that was not given makes way for those that were.
    levels = list(PressureThresholds.model_fields)
    for given in (level for level in levels if isinstance(overrides.get(f"pressure.{level}"), int)):
        for other in (level for level in levels if f"pressure.{level}" not in overrides):
            nearest = min if levels.index(other) < levels.index(given) else max
            data["pressure"][other] = nearest(data["pressure"][other], data["pressure"][given])
    try:
        return SessionSettings.model_validate(data)
    except ValidationError as error:
        problem = error.errors()[0]
        raise BadInput(f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}.") from None


def _file_overrides(worktree: str) -> tuple[Overrides, str]:
    """With the reason, if the file cannot be used."""
    try:
        text = read_text(os.path.join(worktree, CONFIG_FILE), LARGEST_CONFIG)
        return read_config(text) if text else {}, ""
    except BadInput as error:
        return {}, str(error)


def _tightened(settings: SessionSettings, overrides: Overrides) -> SessionSettings:
    if not overrides:
        return settings
    current = _flat(settings.model_dump(mode="json"))

    def strictness(name: str, value: Any) -> float:
        if name == "verbosity":
            return Verbosity(value).rank
        return -float(value) if name.startswith("pressure.") else float(value)

    tighter = {
        name: value for name, value in overrides.items() if strictness(name, value) > strictness(name, current[name])
    }
    return overridden(settings, tighter)


def _in_our_terms(name: str, value: Any) -> Any:
    if name == "verbosity":
        return load("sessions/framework")["verbosity"].get(str(value).strip().lower(), value)
    with suppress(ValueError, TypeError, OverflowError):  # validation will name the problem
        if name.startswith("pressure.") and 0 <= float(value) <= 1:
            return round(float(value) * 100)
    return value


def _flat(data: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat = {}
    for key, value in data.items():
        flat.update(_flat(value, f"{prefix}{key}.") if isinstance(value, dict) else {f"{prefix}{key}": value})
    return flat
