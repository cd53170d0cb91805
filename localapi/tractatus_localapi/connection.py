"""Putting Tractatus's hooks into an agent's settings, and taking exactly those out again."""

import copy
import stat
from collections.abc import Collection
from pathlib import Path

from tractatus_core.errors import BadInput, TractatusError
from tractatus_core.files import write_atomically
from tractatus_core.home import Home
from tractatus_localapi.agents.adapter import Adapter
from tractatus_localapi.agents.json_text import rewritten
from tractatus_localapi.agents.settings_file import UNTOUCHED, SettingsFile, handlers_in, read_settings
from tractatus_localapi.agents.tools import Json
from tractatus_localapi.relay import install_relay


class Connection:
    def __init__(self, adapter: Adapter, home: Home) -> None:
        self.adapter = adapter
        self.home = home
        self.path = adapter.settings_file(home.user_home)
        self.backup = self.path.with_name(f"{self.path.name}.before-tractatus")

    def settings(self) -> Json:
        return self._read(self.path).settings

    def has_hooks(self) -> bool:
        return bool(_our_events(self.settings()))

    def is_connected(self) -> bool:
        """True if every hook is there, exactly as this release installs it."""
        return not self._outdated_events(self.settings())

    def connect(self, program: Path) -> bool:
        """Returns whether the settings changed."""
        text, settings = self._read(self.path)
        hooks, outdated = self.adapter.hooks(), self._outdated_events(settings)
        # A hook that is right keeps its place, on which Codex's trust depends.
        wanted = _without_ours(settings, outdated)
        for event in (event for event in hooks if event in outdated):
            groups = wanted.setdefault("hooks", {}).setdefault(event, [])
            if not isinstance(groups, list):
                raise BadInput(f'"hooks.{event}" in {self.path} is not a list.', UNTOUCHED)
            groups.append({"hooks": [hooks[event]]})
        install_relay(self.home, program, take_link=True)
        if not outdated:
            return False
        if self.path.exists() and not _our_events(settings):
            _write(self.backup, self.path.read_bytes())
        self._save(_encoded(rewritten(text, wanted)))
        return True

    def disconnect(self) -> bool:
        """Returns whether the settings changed."""
        text, settings = self._read(self.path)
        if not (ours := _our_events(settings)):
            return False
        untouched = self._backup_if_unchanged(text, settings)
        self._save(untouched or _encoded(rewritten(text, _without_ours(settings, ours))))
        return True

    def _backup_if_unchanged(self, text: str, settings: Json) -> bytes | None:
        """If nothing else changed since `connect`, not even a comment, the person gets their own bytes back."""
        try:
            before = self._read(self.backup)
        except TractatusError:
            return None
        ours = _our_events(settings)
        is_same = _without_empty_hooks(before.settings) == _without_empty_hooks(_without_ours(settings, ours))
        is_same = is_same and not _our_events(before.settings) and rewritten(before.text, settings) == text
        return self.backup.read_bytes() if is_same and self.backup.exists() else None

    def _outdated_events(self, settings: Json) -> set[str]:
        found: dict[str, list[Json]] = {}
        for placed in handlers_in(settings):
            if placed.is_ours:  # under a matcher, it would miss calls
                found.setdefault(placed.event, []).append({} if placed.group.get("matcher") else placed.handler)
        wanted = {event: [handler] for event, handler in self.adapter.hooks().items()}
        return {event for event in (*found, *wanted) if found.get(event) != wanted.get(event)}

    def _read(self, path: Path) -> SettingsFile:
        return read_settings(path, comments=self.adapter.settings_allow_comments)

    def _save(self, content: bytes) -> None:
        _write(self.path, content, stat.S_IMODE(self.path.stat().st_mode) if self.path.exists() else 0o600)


def _write(path: Path, content: bytes, mode: int = 0o600) -> None:
    try:
        write_atomically(path, content, mode)
    except OSError as error:
        raise TractatusError(f"{path} cannot be written: {error.strerror}.") from None


def _encoded(text: str) -> bytes:
    return text.encode(errors="backslashreplace")


def _our_events(settings: Json) -> set[str]:
    return {placed.event for placed in handlers_in(settings) if placed.is_ours}


def _without_ours(settings: Json, events: Collection[str]) -> Json:
    """Also drops the containers that held nothing else."""
    settings = copy.deepcopy(settings)
    for placed in reversed(list(handlers_in(settings))):
        if placed.is_ours and placed.event in events:
            del placed.group["hooks"][placed.number]
            if not placed.group["hooks"]:
                del settings["hooks"][placed.event][placed.group_number]
            if not settings["hooks"][placed.event]:
                del settings["hooks"][placed.event]
            if not settings["hooks"]:
                del settings["hooks"]
    return settings


def _without_empty_hooks(settings: Json) -> Json:
    return {**settings, "hooks": {event: groups for event, groups in settings.get("hooks", {}).items() if groups}}
