"""An agent's settings file. All of them nest hooks alike: event, then groups, then handlers."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tractatus_core.errors import BadInput
from tractatus_localapi.agents.json_text import without_comments
from tractatus_localapi.agents.tools import Json
from tractatus_localapi.relay import is_hook_command

LARGEST_SETTINGS = 4_000_000
UNTOUCHED = "It has not been changed. Mend it, then try again."


class SettingsFile(NamedTuple):
    text: str
    settings: Json


class Placed(NamedTuple):
    event: str
    group_number: int
    number: int
    group: Json
    handler: Json

    @property
    def is_ours(self) -> bool:
        return is_hook_command(self.handler.get("command"))


def read_settings(path: Path, *, comments: bool = False) -> SettingsFile:
    try:
        if path.exists() and (not path.is_file() or path.stat().st_size > LARGEST_SETTINGS):
            raise BadInput(f"{path} is not a file of at most {LARGEST_SETTINGS:,} bytes.", UNTOUCHED)
        content = path.read_bytes() if path.exists() else b""
        text = content.decode(json.detect_encoding(content))
        text = text if text.strip() else "{}\n"
        settings = json.loads(without_comments(text) if comments else text)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise BadInput(f"{path} is not valid JSON at {place}: {error.msg}.", UNTOUCHED) from None
    except (OSError, ValueError, RecursionError) as error:
        raise BadInput(f"{path} cannot be read: {error}.", UNTOUCHED) from None
    if not isinstance(settings, dict):
        raise BadInput(f"{path} does not hold a JSON object.", UNTOUCHED)
    if not isinstance(settings.get("hooks", {}), dict):
        raise BadInput(f'"hooks" in {path} is not an object.', UNTOUCHED)
    return SettingsFile(text, settings)


def layers(project: Path | None, names: Iterable[str], *, comments: bool = False) -> Iterator[tuple[Path, Json]]:
    """A project's settings. The agent ignores a file that it cannot read, and so do we."""
    for path in [project / name for name in names] if project else []:
        with suppress(BadInput):
            yield path, read_settings(path, comments=comments).settings


def handlers_in(settings: Json) -> Iterator[Placed]:
    for event, groups in settings.get("hooks", {}).items():
        for group_number, group in _objects_in(groups):
            for number, handler in _objects_in(group.get("hooks")):
                yield Placed(event, group_number, number, group, handler)


def mistakes_in(settings: Json) -> Iterator[str]:
    """One mistyped hook, anybody's, can make an agent drop them all."""
    for placed in handlers_in(settings):
        if not isinstance(placed.handler.get("timeout", 0), int | float):
            yield f'the "timeout" of a {placed.event} hook is not a number'
        if not isinstance(placed.handler.get("type"), str):
            yield f'a {placed.event} hook has no "type"'


def _objects_in(items: object) -> list[tuple[int, Json]]:
    return [(n, item) for n, item in enumerate(items) if isinstance(item, dict)] if isinstance(items, list) else []
