"""The script that an agent's hook runs, and the command that finds it."""

import json
import os
import shlex
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from tractatus_core.files import write_atomically
from tractatus_core.home import RELAY_LINK_NAME, Home
from tractatus_resources import FOLDER

LARGEST_BODY = 16 * 1024 * 1024
GATE = "gate"
START_EVENT = "SessionStart"  # the same in every agent

_UNGUARDED = "Tractatus is not installed here, so this session is not guarded."
NOT_INSTALLED = json.dumps({"systemMessage": _UNGUARDED})
WAY_OUT = (
    "Tractatus could not judge this call, so it was not run. Tell the user: in their own terminal, "
    f"`tractatus doctor` finds the fault, and `tractatus disconnect AGENT` or `rm ~/{RELAY_LINK_NAME}` "
    "lets work go on unguarded."
)


_BY_SHELL = f'"$HOME/{RELAY_LINK_NAME}"'
_BY_POWERSHELL = f"~/{RELAY_LINK_NAME}.cmd"


def hook_command(agent: str, event: str, *, is_gate: bool) -> str:
    """Invariant: the same on every machine and in every release. Codex stops trusting a hook whose text changes."""
    missing = f"; else echo '{NOT_INSTALLED}'" if event == START_EVENT else ""
    return f'r={_BY_SHELL}; if [ -e "$r" ]; then exec "$r" {_arguments(agent, event, is_gate)}{missing}; fi'


def powershell_command(agent: str, event: str, *, is_gate: bool) -> str:
    """Holds no dollar sign or double quote, so that it can be quoted for another shell."""
    run = f"& (Convert-Path {_BY_POWERSHELL}) {_arguments(agent, event, is_gate)}"
    tell = f"ConvertTo-Json @{{systemMessage='{_UNGUARDED}'}}; " if event == START_EVENT else ""
    return f"if (Test-Path {_BY_POWERSHELL}) {{ {run}; exit (Get-Variable LASTEXITCODE -ValueOnly) }}; {tell}exit 0"


def any_windows_shell_command(agent: str, event: str, *, is_gate: bool) -> str:
    return f'powershell -NoProfile -NonInteractive -Command "{powershell_command(agent, event, is_gate=is_gate)}"'


def is_hook_command(command: object) -> bool:
    return isinstance(command, str) and (_BY_SHELL in command or f"(Convert-Path {_BY_POWERSHELL})" in command)


def install_relay(home: Home, program: Path, *, take_link: bool) -> None:
    """Without `take_link`, hooks that lead to another data folder stay with it."""
    home.create()
    take_link = take_link or not home.relay_link.exists() or leads_to_relay(home)
    script = _shell_script(home, program)
    write_atomically(home.relay, script, mode=0o700)
    if not take_link:
        return
    if sys.platform == "win32":  # where a symlink takes a privilege
        write_atomically(home.relay_link, script, mode=0o700)
        write_atomically(_batch_file(home), _batch_script(home, program), mode=0o700)
    else:
        draft = home.relay_link.with_suffix(f".{os.getpid()}")
        draft.unlink(missing_ok=True)
        draft.symlink_to(home.relay)
        draft.replace(home.relay_link)


def leads_to_relay(home: Home) -> bool:
    """Whether agents' hooks lead to this data folder."""
    link, relay = home.relay_link, home.relay
    if link.is_symlink():
        return link.resolve() == relay.resolve()
    return link.is_file() and relay.is_file() and link.read_bytes() == relay.read_bytes()


def remove_relay(home: Home) -> None:
    if leads_to_relay(home):
        home.relay_link.unlink()
        _batch_file(home).unlink(missing_ok=True)
    home.relay.unlink(missing_ok=True)


def _arguments(agent: str, event: str, is_gate: bool) -> str:
    return f"{agent} {event} {GATE if is_gate else 'report'}"


def _batch_file(home: Home) -> Path:
    return home.relay_link.with_suffix(".cmd")


def _shell_script(home: Home, program: Path) -> bytes:
    if sys.platform == "win32":
        shell = "/bin/bash -p"  # as Git for Windows names it
    else:
        bash = shutil.which("bash", path="/bin:/usr/bin") or shutil.which("bash")
        # -p keeps BASH_ENV and exported functions, which are the agent's environment, out of the relay.
        shell = f"{bash} -p" if bash else "/bin/sh"
    return os.fsencode(_filled("relay.sh", home, program, shlex.quote).replace("@SHELL@", shell, 1))


def _batch_script(home: Home, program: Path) -> bytes:
    return os.fsencode(_filled("relay.cmd", home, program, lambda text: text.replace("%", "%%")).replace("\n", "\r\n"))


def _filled(template: str, home: Home, program: Path, quoted: Callable[[str], str]) -> str:
    script = (FOLDER / template).read_text(encoding="utf-8")
    values = {
        "LIMIT": str(LARGEST_BODY + 1),
        "NOT_INSTALLED": NOT_INSTALLED,
        "WAY_OUT": WAY_OUT,
        "DATA": home.folder.as_posix(),
        "PROGRAM": program.as_posix(),
    }
    for name, value in values.items():
        script = script.replace(f"@{name}@", quoted(value))
    return script
