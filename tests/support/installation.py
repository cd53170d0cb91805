"""The installed program under a scratch HOME."""

import json
import os
import signal
import subprocess
import sysconfig
import time
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from tractatus_core.home import Home
from tractatus_localapi.client import Client
from tractatus_localapi.instance import read_endpoint

PROGRAM = Path(sysconfig.get_path("scripts"), "tractatus")


def wait_for(probe, seconds=30, pause=0.05):
    deadline = time.monotonic() + seconds
    while not (result := probe()):
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        time.sleep(pause)
    return result


def tool_call(cwd, tool, **arguments):
    fields = {"hook_event_name": "PreToolUse", "session_id": "session-1", "cwd": str(cwd)}
    return {**fields, "tool_name": tool, "tool_input": arguments}


def decision_in(reply):
    """A Claude Code reply's decision and reason."""
    output = reply.get("hookSpecificOutput", {})
    return output.get("permissionDecision"), output.get("permissionDecisionReason", "")


class Installation:
    def __init__(self, user_home, program=PROGRAM):
        self.user_home = user_home
        self.program = program
        self.env = {"HOME": str(user_home), "PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
        self.home = Home.from_environment()
        self.client = Client(self.home)
        self.settings_file = user_home / ".claude" / "settings.json"
        self._processes = []

    def cli(self, *arguments, cwd=None, stdin=""):
        command = [self.program, *arguments]
        return subprocess.run(command, env=self.env, cwd=cwd, input=stdin, capture_output=True, text=True, timeout=60)

    def spawn(self, *arguments, cwd=None):
        process = subprocess.Popen(
            [self.program, *arguments], env=self.env, cwd=cwd, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL
        )
        self._processes.append(process)
        return process

    def start(self, *arguments):
        process = self.spawn(*arguments)
        wait_for(lambda: (self.client.status() or {}).get("pid") == process.pid)
        return process

    def hook(self, payload, event="PreToolUse", env=None):
        """Run the command that `connect claude-code` installed."""
        (group,) = json.loads(self.settings_file.read_text())["hooks"][event]
        text = payload if isinstance(payload, str) else json.dumps({**payload, "hook_event_name": event})
        command = ["sh", "-c", group["hooks"][0]["command"]]
        return subprocess.run(command, input=text, env=env or self.env, capture_output=True, text=True, timeout=60)

    def stop(self):
        """Also ends a server that a hook started."""
        for process in self._processes:
            process.terminate()
            process.wait(30)
        if endpoint := self.client.status() and read_endpoint(self.home):
            with suppress(ProcessLookupError):
                os.kill(endpoint.pid, signal.SIGTERM)
            with FileLock(self.home.lock, timeout=30):
                pass
