"""The script that an agent's hook runs, and the command that finds it."""

import json
import shlex
import shutil
from pathlib import Path

from tractatus_core.files import write_atomically
from tractatus_core.home import RELAY_LINK_NAME, Home
from tractatus_resources import FOLDER

LARGEST_BODY = 16 * 1024 * 1024
GATE = "gate"
START_EVENT = "SessionStart"  # the same in every agent

NOT_INSTALLED = json.dumps({"systemMessage": "Tractatus is not installed here, so this session is not guarded."})
WAY_OUT = (
    "Tractatus could not judge this call, so it was not run. Tell the user: in their own terminal, "
    f"`tractatus doctor` finds the fault, and `tractatus disconnect AGENT` or `rm ~/{RELAY_LINK_NAME}` "
    "lets work go on unguarded."
)


def hook_command(agent: str, event: str, *, is_gate: bool) -> str:
    """Invariant: the same on every machine and in every release. Codex stops trusting a hook whose text changes."""
    missing = f"; else echo '{NOT_INSTALLED}'" if event == START_EVENT else ""
    arguments = f"{agent} {event} {GATE if is_gate else 'report'}"
    return f'r="$HOME/{RELAY_LINK_NAME}"; if [ -e "$r" ]; then exec "$r" {arguments}{missing}; fi'


def is_hook_command(command: object) -> bool:
    return isinstance(command, str) and f'"$HOME/{RELAY_LINK_NAME}"' in command


def install_relay(home: Home, program: Path, *, take_link: bool) -> None:
    """Without `take_link`, hooks that lead to another data folder stay with it."""
    home.create()
    write_atomically(home.relay, _script(home, program).encode(), mode=0o700)
    if take_link or not home.relay_link.exists():
        draft = home.relay_link.with_suffix(".new")
        draft.unlink(missing_ok=True)
        draft.symlink_to(home.relay)
        draft.replace(home.relay_link)


def _script(home: Home, program: Path) -> str:
    bash = shutil.which("bash", path="/bin:/usr/bin") or shutil.which("bash")
    # -p keeps BASH_ENV and exported functions, which are the agent's environment, out of the relay.
    script = (FOLDER / "relay.sh").read_text(encoding="utf-8").replace("@SHELL@", f"{bash} -p" if bash else "/bin/sh")
    values = {
        "LIMIT": str(LARGEST_BODY + 1),
        "NOT_INSTALLED": NOT_INSTALLED,
        "WAY_OUT": WAY_OUT,
        "DATA": str(home.folder),
        "PROGRAM": str(program),
    }
    for name, value in values.items():
        script = script.replace(f"@{name}@", shlex.quote(value))
    return script
