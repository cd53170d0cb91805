"""Whether Codex will run our hooks. Trusting them is the person's step: this only reads."""

import hashlib
import json
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tractatus_core.errors import BadInput
from tractatus_core.files import read_text
from tractatus_localapi.agents.settings_file import LARGEST_SETTINGS, Placed, handlers_in, mistakes_in
from tractatus_localapi.agents.tools import Json, nested

HOW_TO_TRUST = 'Start `codex` and trust them when it says "Hooks need review", or under /hooks.'


def obstacles_in(path: Path, settings: Json, project: Path | None) -> Iterator[str]:
    handlers = list(handlers_in(settings))
    http = [f'a {placed.event} hook has the type "http"' for placed in handlers if placed.handler.get("type") == "http"]
    for mistake in (*http, *mistakes_in(settings)):
        yield f"In {path}, {mistake}, so Codex ignores the whole file."

    config = path.with_name("config.toml")
    for source in [project / ".codex" / config.name, config] if project else [config]:
        if (enabled := nested(_read_toml(source), "features", "hooks")) is not None:
            if not enabled:
                yield f"{source} turns every hook off. Remove `hooks = false` from its [features]."
            break

    states = nested(_read_toml(config), "hooks", "state")
    ours = [(placed, _state_of(placed, path, states)) for placed in handlers if placed.is_ours]
    if untrusted := [placed.event for placed, state in ours if nested(state, "trusted_hash") != _hash_of(placed)]:
        which = "the hooks" if len(untrusted) == len(ours) else f"some hooks ({', '.join(untrusted)})"
        yield f"Codex does not trust {which} yet, and skips them. {HOW_TO_TRUST}"
    if disabled := [placed.event for placed, state in ours if nested(state, "enabled") is False]:
        yield f"Some hooks are turned off in Codex ({', '.join(disabled)}). Turn them on under /hooks."


def _read_toml(path: Path) -> Json:
    try:
        return tomllib.loads(read_text(path, LARGEST_SETTINGS) or "")
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"{path} is not valid TOML: {error}.") from None


def _state_of(placed: Placed, path: Path, states: Any) -> Any:
    place = f"{_label(placed.event)}:{placed.group_number}:{placed.number}"
    return nested(states, f"{path}:{place}") or nested(states, f"{path.parent.resolve() / path.name}:{place}")


def _hash_of(placed: Placed) -> str:
    identity = {"event_name": _label(placed.event), "hooks": [{"async": False, **placed.handler}]}
    canonical = json.dumps(identity, sort_keys=True, separators=(",", ":"))
    return f"sha256:{hashlib.sha256(canonical.encode()).hexdigest()}"


def _label(event: str) -> str:
    return re.sub(r"(?<=.)([A-Z])", r"_\1", event).lower()
