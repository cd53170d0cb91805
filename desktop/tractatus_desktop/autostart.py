"""Starting the tray app at login. The state is always read back from the system, where the person can change it."""

import os
import plistlib
import re
import subprocess
import sys
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path

from tractatus_core.errors import TractatusError
from tractatus_core.files import read_text, write_atomically
from tractatus_core.home import Home

_LARGEST_ENTRY = 100_000


class Autostart(ABC):
    def __init__(self, home: Home, program: Path) -> None:
        self._home = home
        self._program = program

    @abstractmethod
    def is_on(self) -> bool: ...

    def turn(self, *, on: bool) -> None:
        try:
            self._add() if on else self._remove()
        except OSError as error:
            raise TractatusError(f"Starting at login cannot be changed: {error}.") from None

    @abstractmethod
    def _add(self) -> None: ...

    @abstractmethod
    def _remove(self) -> None: ...

    def _command(self) -> list[str]:
        """A login does not have the variables of the person's shell."""
        has_own_folder = "TRACTATUS_HOME" in os.environ and sys.platform != "win32"
        prefix = ["/usr/bin/env", f"TRACTATUS_HOME={self._home.folder}"] if has_own_folder else []
        return [*prefix, str(self._program), "--in-background"]


class DesktopEntry(Autostart):
    """Linux and the BSDs."""

    _TURNED_OFF = re.compile(r"^(Hidden *= *true|X-GNOME-Autostart-enabled *= *false)\s*$", re.MULTILINE)

    @property
    def path(self) -> Path:
        config = os.environ.get("XDG_CONFIG_HOME") or self._home.user_home / ".config"
        return Path(config, "autostart", "tractatus.desktop")

    def is_on(self) -> bool:
        entry = read_text(self.path, _LARGEST_ENTRY)
        return bool(entry and not self._TURNED_OFF.search(entry))

    def _add(self) -> None:
        quoted = ('"' + re.sub(r'(["`$\\])', r"\\\1", word).replace("%", "%%") + '"' for word in self._command())
        # With TryExec, the desktop passes over the entry once the program is gone.
        fields = {"Type": "Application", "Name": "Tractatus", "Icon": "tractatus", "TryExec": str(self._program)}
        lines = [f"{name}={value}" for name, value in {**fields, "Exec": " ".join(quoted)}.items()]
        escaped = (line.replace("\\", "\\\\").replace("\n", "\\n") for line in lines)
        write_atomically(self.path, os.fsencode("\n".join(["[Desktop Entry]", *escaped, ""])), mode=0o644)

    def _remove(self) -> None:
        self.path.unlink(missing_ok=True)


class LaunchAgent(Autostart):
    """macOS."""

    _LABEL = "tractatus.app"

    @property
    def path(self) -> Path:
        return self._home.user_home / "Library" / "LaunchAgents" / f"{self._LABEL}.plist"

    def is_on(self) -> bool:
        turned_off = rf'"{re.escape(self._LABEL)}" => (true|disabled)'
        return self.path.exists() and not re.search(turned_off, self._launchctl("print-disabled"))

    def _add(self) -> None:
        job = {
            "Label": self._LABEL,
            "ProgramArguments": self._command(),
            "RunAtLoad": True,
            "LimitLoadToSessionType": "Aqua",
            "ProcessType": "Interactive",  # or the system slows it down, and every hook with it
            "AbandonProcessGroup": True,
        }
        write_atomically(self.path, plistlib.dumps(job), mode=0o644)
        self._launchctl("enable", f"/{self._LABEL}")

    def _remove(self) -> None:
        self.path.unlink(missing_ok=True)

    def _launchctl(self, verb: str, service: str = "") -> str:
        command = ["launchctl", verb, f"gui/{os.getuid()}{service}"]
        return subprocess.run(command, capture_output=True, text=True).stdout


if sys.platform == "win32":
    import winreg

    class RunKey(Autostart):
        """Windows."""

        _RUN = r"Software\Microsoft\Windows\CurrentVersion\Run"
        _APPROVED = r"Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run"
        _NAME = "Tractatus"

        def is_on(self) -> bool:
            # Task Manager turns an entry off by making the first byte of its approval odd.
            approval = self._value(self._APPROVED)
            return self._value(self._RUN) is not None and not (isinstance(approval, bytes) and approval[0] % 2)

        def _add(self) -> None:
            self._remove()
            with winreg.CreateKey(winreg.HKEY_CURRENT_USER, self._RUN) as key:
                winreg.SetValueEx(key, self._NAME, 0, winreg.REG_SZ, subprocess.list2cmdline(self._command()))

        def _remove(self) -> None:
            for path in (self._RUN, self._APPROVED):
                with suppress(FileNotFoundError), winreg.CreateKey(winreg.HKEY_CURRENT_USER, path) as key:
                    winreg.DeleteValue(key, self._NAME)

        def _value(self, path: str) -> object:
            with suppress(FileNotFoundError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, path) as key:
                return winreg.QueryValueEx(key, self._NAME)[0]
            return None


def autostart_for(home: Home, program: Path) -> Autostart:
    if sys.platform == "win32":
        return RunKey(home, program)
    return (LaunchAgent if sys.platform == "darwin" else DesktopEntry)(home, program)
