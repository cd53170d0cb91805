"""What an agent's settings file says about hooks."""

import json
import re
import tomllib
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tractatus_core.boundaries.patterns import found
from tractatus_resources import load

_TERMS = load("boundaries/terms/guard")
_COMMENTS = re.compile(r'("(?:[^"\\]|\\.)*+")|//.*|/\*(?s:.*?)(?:\*/|\Z)')
_SHAPES = {"hooks": dict, "permissions": dict, "env": dict, "disableAllHooks": bool}


class Hook(NamedTuple):
    event: str
    matcher: str
    handler: str  # as JSON
    place: tuple[int, int] | None  # Codex trusts a hook at its place in the list


@dataclass(frozen=True)
class HookSettings:
    is_valid: bool = True
    own: frozenset[Hook] = frozenset()
    others: frozenset[Hook] = frozenset()
    switches: frozenset[str] = frozenset()  # settings that keep hooks from running
    trust: dict[str, Any] = field(default_factory=dict)

    @property
    def gates(self) -> set[tuple[str, str]]:
        return {(hook.event, hook.matcher) for hook in self.own if hook.event in _TERMS["gate_events"]}


def read_hook_settings(path: str, text: str | None) -> HookSettings:
    if not text or not text.strip():
        return HookSettings()
    try:
        if path.endswith(".toml"):
            return _read(tomllib.loads(text), path)
        return _read(json.loads(_COMMENTS.sub(r"\1", text) if ".gemini" in path else text), path)
    except (ValueError, TypeError, AttributeError, RecursionError):  # not the shape that the agent expects
        return HookSettings(is_valid=False)


def _read(data: dict[str, Any], path: str) -> HookSettings:
    is_codex = ".codex" in path
    is_valid = all(isinstance(data.get(key, kind()), kind) for key, kind in _SHAPES.items())
    is_valid &= all(isinstance(data.get("permissions", {}).get(key, []), list) for key in ("allow", "deny", "ask"))
    events = dict(data.get("hooks", {}))
    trust = events.pop("state", {})
    hooks = set()
    for event, groups in events.items():
        for row, group in enumerate(groups if event[0:1].isupper() else ()):
            matcher = "" if group.get("matcher") in (None, "*") else str(group["matcher"])
            for column, handler in enumerate(group.get("hooks", ())):
                is_valid &= isinstance(handler.get("timeout", 0), int | float)
                is_valid &= not (is_codex and handler.get("type") == "http")
                acting = {key: value for key, value in handler.items() if key != "statusMessage"}
                text = json.dumps(acting, sort_keys=True, default=str)
                hooks.add(Hook(event, matcher, text, (row, column) if is_codex else None))
    own = frozenset(hook for hook in hooks if found(_TERMS["own_hook"], hook.handler.replace('\\"', '"')))
    others = frozenset(hook._replace(place=None) for hook in hooks - own)
    return HookSettings(is_valid, own, others, _switches(data, trust), trust)


def _switches(data: dict[str, Any], trust: dict[str, Any]) -> frozenset[str]:
    gemini, features = data.get("hooksConfig", {}), data.get("features", {})
    switches = {
        "disableAllHooks": data.get("disableAllHooks"),
        "allowManagedHooksOnly": data.get("allowManagedHooksOnly"),
        "env.HOME": "HOME" in data.get("env", {}),  # the relay is found through it
        "hooksConfig.enabled": gemini.get("enabled") is False,
        "hooksConfig.disabled": "tractatus" in str(gemini.get("disabled", "")),
        "features.hooks": False in (features.get("hooks"), features.get("codex_hooks")),
        **{f"hooks.state.{key}": state.get("enabled") is False for key, state in trust.items()},
    }
    return frozenset(name for name, is_set in switches.items() if is_set)
