"""Putting Tractatus's hooks into an agent's settings, and taking exactly those out again."""

import copy
import json
import stat
from pathlib import Path

from tractatus_core.errors import BadInput, TractatusError
from tractatus_core.files import write_atomically
from tractatus_core.home import Home
from tractatus_localapi.agents.adapter import Adapter, Json
from tractatus_localapi.relay import install_relay, is_hook_command


class Connection:
    def __init__(self, adapter: Adapter, home: Home) -> None:
        self.adapter = adapter
        self._home = home
        self.path = adapter.settings_file(home.user_home)
        self.backup = self.path.with_name(f"{self.path.name}.before-tractatus")

    def is_connected(self) -> bool:
        """True if every hook is there, exactly as this release installs it."""
        ours = _our_handlers(_read(self.path))
        return ours == {event: [handler] for event, handler in self.adapter.hooks().items()}

    def connect(self, program: Path) -> bool:
        """Returns whether the settings changed."""
        settings = _without_ours(_read(self.path))
        install_relay(self._home, program, take_link=True)
        if self.is_connected():
            return False
        for event, handler in self.adapter.hooks().items():
            settings.setdefault("hooks", {}).setdefault(event, []).append({"hooks": [handler]})
        if self.path.exists():
            _write(self.backup, self.path.read_bytes())
        self._save(_formatted(settings))
        return True

    def disconnect(self) -> bool:
        """Returns whether the settings changed."""
        settings = _read(self.path)
        if not _our_handlers(settings):
            return False
        settings = _without_ours(settings)
        self._save(self.backup.read_bytes() if self._backup_holds(settings) else _formatted(settings))
        return True

    def _backup_holds(self, settings: Json) -> bool:
        """If nothing else changed since `connect`, the person gets their own layout back."""
        try:
            return self.backup.exists() and _read(self.backup) == settings
        except TractatusError:
            return False

    def _save(self, content: bytes) -> None:
        _write(self.path, content, stat.S_IMODE(self.path.stat().st_mode) if self.path.exists() else 0o600)


def _write(path: Path, content: bytes, mode: int = 0o600) -> None:
    try:
        write_atomically(path, content, mode)
    except OSError as error:
        raise TractatusError(f"{path} cannot be written: {error.strerror}.") from None


def _read(path: Path) -> Json:
    untouched = "It has not been changed. Mend it, then try again."
    try:
        settings = json.loads(path.read_bytes() or b"{}") if path.exists() else {}
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise BadInput(f"{path} is not valid JSON at {place}: {error.msg}.", untouched) from None
    except (OSError, UnicodeError) as error:
        raise BadInput(f"{path} cannot be read: {error}.", untouched) from None
    if not isinstance(settings, dict):
        raise BadInput(f"{path} does not hold a JSON object.", untouched)
    if not isinstance(settings.get("hooks", {}), dict):
        raise BadInput(f'"hooks" in {path} is not an object.', untouched)
    for event, groups in settings.get("hooks", {}).items():
        if not isinstance(groups, list):
            raise BadInput(f'"hooks.{event}" in {path} is not a list.', untouched)
    return settings


def _formatted(settings: Json) -> bytes:
    return (json.dumps(settings, indent=2, ensure_ascii=False) + "\n").encode(errors="backslashreplace")


def _ours_in(group: object) -> list[Json]:
    handlers = group.get("hooks") if isinstance(group, dict) else None
    if not isinstance(handlers, list):
        return []
    return [handler for handler in handlers if isinstance(handler, dict) and is_hook_command(handler.get("command"))]


def _our_handlers(settings: Json) -> dict[str, list[Json]]:
    found = {
        event: [h for group in groups for h in _ours_in(group)] for event, groups in settings.get("hooks", {}).items()
    }
    return {event: handlers for event, handlers in found.items() if handlers}


def _without_ours(settings: Json) -> Json:
    """Also drops the containers that held nothing else."""
    settings = copy.deepcopy(settings)
    for event in _our_handlers(settings):
        groups = settings["hooks"][event]
        for group in list(groups):
            if ours := _ours_in(group):
                group["hooks"] = [handler for handler in group["hooks"] if handler not in ours]
                if not group["hooks"]:
                    groups.remove(group)
        if not groups:
            del settings["hooks"][event]
        if not settings["hooks"]:
            del settings["hooks"]
    return settings
