"""The running tray app, and the ways to call it."""

import json
import os
import random
import socket
import subprocess
import time
from pathlib import Path

from tests.support.installation import decision_in, tool_call, wait_for
from tests.support.projects import make_project
from tractatus_localapi.instance import read_access_token, read_endpoint


def read_commands(traffic):
    return [json.loads(line)["command"] for line in Path(traffic).read_text().split("\n") if line]


class Bench:
    def __init__(self, installation, traffic):
        self.installation = installation
        self.traffic = traffic
        self.commands = read_commands(traffic)
        self.project = make_project(installation.user_home / "shop", {"CLAUDE.md": "Use MongoDB on port 27027.\n"})
        self.transcript = installation.user_home / "transcript.jsonl"
        installation.cli("connect", "claude-code")
        (group,) = json.loads(installation.settings_file.read_text())["hooks"]["PreToolUse"]
        self.hook_command = group["hooks"][0]["command"]

    def start(self):
        """Returns the seconds until it answers."""
        started = time.perf_counter()
        self.tray = self.installation.start("--in-background")
        self.port, self.token = read_endpoint(self.installation.home).port, read_access_token(self.installation.home)
        return time.perf_counter() - started

    def payload(self, command, session="bench"):
        call = tool_call(self.project, "Bash", command=command)
        return json.dumps({**call, "session_id": session, "transcript_path": str(self.transcript)}).encode()

    def ordinary(self, count, seed):
        """Payloads of calls that pass: one that waits for a person has no time to compare."""
        commands = [
            command.replace("{root}", str(self.project)).replace("{home}", str(self.installation.user_home))
            for command in random.Random(seed).sample(self.commands, count)
        ]
        return [self.payload(command) for command in commands if self._passes(command)]

    def spawn(self, command, payload):
        env = self.installation.env
        subprocess.run(["sh", "-c", command], input=payload, env=env, cwd=self.project, capture_output=True, check=True)

    def hook(self, payload):
        self.spawn(self.hook_command, payload)

    def open_request(self, payload):
        link = socket.create_connection(("127.0.0.1", self.port))
        head = f"POST /v1/hooks/claude-code HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {self.token}\r\n"
        link.sendall(f"{head}Content-Length: {len(payload)}\r\n\r\n".encode() + payload)
        return link

    def http(self, payload):
        with self.open_request(payload) as link, link.makefile("rb") as reply:
            assert "could not judge" not in decision_in(json.loads(reply.read().partition(b"\r\n\r\n")[2]))[1]

    def cpu_seconds(self):
        fields = Path(f"/proc/{self.tray.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def memory(self):
        pages = int(Path(f"/proc/{self.tray.pid}/statm").read_text().split()[1])
        return f"{pages * os.sysconf('SC_PAGESIZE') / 1e6:.0f} MB"

    def wait_until_idle(self):
        def is_idle():
            before = self.cpu_seconds()
            time.sleep(2.5)
            return self.cpu_seconds() - before < 0.05

        wait_for(is_idle, 600)

    def _passes(self, command):
        check = {"command": command, "cwd": str(self.project)}
        return self.installation.client.post("/v1/check", check)["outcome"] == "pass"
