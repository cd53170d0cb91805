"""One adapter for each agent: its payloads, replies, settings file and transcript."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from tractatus_core.errors import BadInput, NotFound
from tractatus_localapi.agents.adapter import Adapter
from tractatus_localapi.agents.claude_code.adapter import ClaudeCode
from tractatus_localapi.agents.codex.adapter import Codex
from tractatus_localapi.agents.gemini.adapter import Gemini
from tractatus_localapi.agents.tools import Json

ADAPTERS: dict[str, Adapter] = {adapter.name: adapter for adapter in [ClaudeCode(), Codex(), Gemini()]}

_OPENING_BYTES = 4_000_000


def adapter_named(name: str) -> Adapter:
    if name not in ADAPTERS:
        raise NotFound(f"Tractatus knows no agent named {name!r}.", f"It knows: {', '.join(ADAPTERS)}.")
    return ADAPTERS[name]


def adapter_of_transcript(path: str | Path) -> Adapter:
    """The agent that wrote a transcript, going by its first rows."""
    for row in opening_rows(path):
        for adapter in ADAPTERS.values():
            if adapter.wrote(row):
                return adapter
    titles = ", ".join(adapter.title for adapter in ADAPTERS.values())
    raise BadInput(f"{path} is not the transcript of an agent that Tractatus knows ({titles}).")


def opening_rows(path: str | Path) -> Iterator[Json]:
    if not Path(path).is_file():
        raise NotFound(f"There is no file {path}.")
    try:
        with open(path, "rb") as file:
            opening = file.read(_OPENING_BYTES)
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}.") from None
    for line in opening.splitlines():
        with suppress(ValueError, RecursionError):
            if isinstance(row := json.loads(line), dict):
                yield row
