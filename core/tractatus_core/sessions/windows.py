"""Where an agent compacts its context, which comes well before the end of the model's window."""

import json
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tractatus_core.errors import TooLarge
from tractatus_core.files import read_text
from tractatus_resources import load

_LARGEST_SETTINGS_FILE = 1_000_000
_SMALLEST_POINT = 10_000
_OVERSHOOT = 1.2  # one large tool result can carry a context this far past the point
_USUAL_AGENT = "claude-code"


@dataclass(frozen=True)
class Window:
    """All that is known about one conversation's window. Zero is unknown."""

    agent: str = _USUAL_AGENT
    window: int = 0  # this and the next two come from the agent's settings
    limit: int = 0
    fraction: float = 0
    compacted_at: int = 0  # the last automatic compaction
    most_tokens: int = 0

    def compaction_point(self, reported: int = 0) -> tuple[int, bool]:
        """In tokens, and whether it is only assumed. `reported` is the model's window, if the agent gave it."""
        known = _known_of(self.agent)
        guess = next((size for size in known["assumed"] if size >= self.most_tokens), known["assumed"][-1])
        model = reported or max(guess, self.window)
        usable = min(model, self.window or known.get("largest", model))
        point = round(usable * (self.fraction or known.get("share", 1))) - known.get("buffer", 0)
        point = max(min(point, self.limit or point), _SMALLEST_POINT)
        if self.compacted_at >= _SMALLEST_POINT and not point <= self.compacted_at <= point * _OVERSHOOT:
            return self.compacted_at, False
        return point, not (reported or self.window or self.limit or self.compacted_at)

    def configured(self, user_home: Path, worktree: str, environment: Mapping[str, str] | None = None) -> "Window":
        """With what the agent's own settings say."""
        known = _known_of(self.agent)
        paths = [user_home / name[2:] if name.startswith("~/") else Path(worktree, name) for name in known["files"]]
        layers = [*map(_settings_in, paths), {"env": environment or {}}]

        def setting(name: str, most: float) -> float:
            values = (_number_at(key, layer) for key in known.get(name, ()) for layer in layers)
            return [0, *(value for value in values if 0 < value <= most)][-1]

        return replace(
            self, window=int(setting("window", 1e9)), limit=int(setting("limit", 1e9)), fraction=setting("fraction", 1)
        )


def _known_of(agent: str) -> Any:
    return load("windows").get(agent) or load("windows")[_USUAL_AGENT]


def _settings_in(path: Path) -> Any:
    with suppress(ValueError, TooLarge, RecursionError):  # the agent ignores a broken file too
        return (tomllib.loads if path.suffix == ".toml" else json.loads)(read_text(path, _LARGEST_SETTINGS_FILE) or "")
    return {}


def _number_at(key: str, settings: Any) -> float:
    with suppress(LookupError, TypeError, ValueError, OverflowError):
        for name in key.split("."):
            settings = settings[name]
        return float(settings)
    return 0
