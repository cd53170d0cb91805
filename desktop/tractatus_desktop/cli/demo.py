"""The main story, played through a real server and relay in a scratch folder."""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import typer

from tractatus_core.errors import TractatusError
from tractatus_core.home import Home
from tractatus_desktop.cli.common import program_path, say
from tractatus_localapi.client import START_SECONDS, Client

commands = typer.Typer()

_RULES = "Use MongoDB on port 27027.\n\nAsk before pushing.\n"
_DECISIONS = {"deny": "refused", "ask": "put to a person", "allow": "approved"}


@commands.command()
def demo(no_popup: bool = typer.Option(False, "--no-popup", help="Do not open the pop-up.")) -> None:
    """Watch a pretend agent meet two rules. Your own data and agents are not touched."""
    with tempfile.TemporaryDirectory(prefix="tractatus-demo-") as scratch:
        home = Home(Path(scratch, "data"), Path(scratch))
        project = Path(scratch, "shop")
        project.mkdir()
        (project / "CLAUDE.md").write_text(_RULES)
        env = _scratch_environment(home)
        start = [str(program_path()), "serve" if no_popup else "--in-background"]
        with subprocess.Popen(start, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
            try:
                _play(home, project, env, _once_up(Client(home), server))
            finally:
                server.terminate()


def _scratch_environment(home: Home) -> dict[str, str]:
    return {
        "XAUTHORITY": str(Path.home() / ".Xauthority"),  # found through HOME unless it is set
        **os.environ,
        "HOME": str(home.user_home),
        "TRACTATUS_HOME": str(home.folder),
        "TRACTATUS_PORT": "0",
        "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
    }


def _once_up(client: Client, server: subprocess.Popen[bytes]) -> Client:
    deadline = time.monotonic() + START_SECONDS
    while not client.status():
        if server.poll() is not None or time.monotonic() > deadline:
            raise TractatusError("The demo's server did not start.", "`tractatus doctor` says more.")
        time.sleep(0.05)
    return client


def _play(home: Home, project: Path, env: dict[str, str], client: Client) -> None:
    def attempt(tool: str, **arguments: Any) -> None:
        call = {"hook_event_name": "PreToolUse", "cwd": str(project), "tool_name": tool, "tool_input": arguments}
        relay = [str(home.relay), "claude-code", "PreToolUse", "gate"]
        done = subprocess.run(relay, input=json.dumps(call), env=env, capture_output=True, text=True, check=True)
        answer = json.loads(done.stdout).get("hookSpecificOutput", {})
        say(f"  -> {_DECISIONS.get(answer.get('permissionDecision'), 'passed, in silence')}")
        for line in answer.get("permissionDecisionReason", "").splitlines():
            say(f"     {line}")

    say("A project's CLAUDE.md says:\n")
    for rule in filter(None, _RULES.splitlines()):
        say(f"    {rule}")
    for story, port in (("The agent writes the port that it knows best", 27017), ("It corrects itself", 27027)):
        say(f"\n{story}: mongodb://localhost:{port}")
        attempt("Write", file_path=str(project / "db.js"), content=f"connect('mongodb://localhost:{port}/shop')\n")
    has_desktop = client.get("/v1/status")["desktop"]
    say(f"\nIt tries `git push`. {'Answer the pop-up; nothing will really be pushed.' if has_desktop else ''}".rstrip())
    attempt("Bash", command="git push")
    outcomes = [entry["outcome"] for entry in reversed(client.get("/v1/log"))]
    say(f"\nThe log has: {', '.join(outcomes)}.\nFor the real thing: tractatus connect claude-code")
