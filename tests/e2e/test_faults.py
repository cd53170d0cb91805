"""Whatever breaks: a clear message, no call let through unjudged, and no acknowledged decision lost."""

import json
import os
import random
import resource
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count

import pytest

from tests.support.installation import decision_in, tool_call, wait_for
from tractatus_core.errors import TractatusError

PASSPHRASE = "made-up long phrase"
HOOK = "/v1/hooks/claude-code"


def judge(installation, project, command):
    return decision_in(installation.client.post(HOOK, tool_call(project, "Bash", command=command)))


def logged(installation):
    return [entry["summary"] for entry in json.loads(installation.cli("log", "--json", "--limit", "999999").stdout)]


def test_kill_9_under_load_loses_no_acknowledged_decision(installation, project, request):
    rounds = 50 if request.config.getoption("--everything") else 3
    numbers, acknowledged, chance = count(), [], random.Random(1)

    def hammer():
        for _ in range(10_000):
            command = f"mongosh --port 27017 --eval {next(numbers)}"
            try:
                assert judge(installation, project, command)[0] == "deny"
            except TractatusError:
                return
            acknowledged.append(command)

    with ThreadPoolExecutor() as pool:
        for _ in range(rounds):
            server, before = installation.start("serve"), len(acknowledged)
            hammers = [pool.submit(hammer) for _ in range(4)]
            wait_for(lambda before=before: len(acknowledged) > before)
            time.sleep(chance.random() / 10)
            server.kill()
            server.wait()
            for done in hammers:
                done.result()

    assert set(acknowledged) <= set(logged(installation))
    assert installation.cli("log", "verify").returncode == 0


def test_kill_9_during_a_migration_leaves_a_store_that_opens(installation, project):
    script = """
import os, alembic.op
from tractatus_core.core import Core
from tractatus_core.home import Home
alembic.op.create_index = lambda *_: os.kill(os.getpid(), 9)
Core(Home.from_environment(), {})
"""
    assert subprocess.run([sys.executable, "-c", script], env=installation.env).returncode == -signal.SIGKILL
    installation.start("serve")
    assert judge(installation, project, "mongosh --port 27017")[0] == "deny"


def test_a_full_disk_refuses_calls_until_there_is_room(installation, project, require):
    folder = installation.home.folder
    folder.mkdir(parents=True)
    mounted = subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", folder], capture_output=True)
    require(mounted.returncode == 0, "needs root, to mount a small disk")
    try:
        installation.start("serve")
        assert judge(installation, project, "echo before") == (None, "")
        with pytest.raises(OSError, match="No space"):
            (folder / "ballast").write_bytes(bytes(5_000_000))
        decision, reason = judge(installation, project, "echo during")
        assert (decision, "disk is full" in reason) == ("deny", True)
        (folder / "ballast").unlink()
        assert judge(installation, project, "echo after") == (None, "")
        assert logged(installation) == ["echo after", "echo before"]
        assert installation.cli("log", "verify").returncode == 0
    finally:
        installation.stop()
        subprocess.run(["umount", "--lazy", folder], check=True)


def test_a_locked_store_refuses_calls_until_it_is_free(installation, project):
    installation.start("serve")
    with closing(sqlite3.connect(installation.home.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        decision, reason = judge(installation, project, "ls")
    assert (decision, "database is locked" in reason) == ("deny", True)
    assert judge(installation, project, "ls") == (None, "")


def test_a_corrupt_store_is_set_aside_and_the_person_is_told(installation, project):
    installation.cli("connect", "claude-code")
    installation.start("serve")
    installation.stop()
    ruin = random.Random(1).randbytes(50_000)
    installation.home.database.write_bytes(ruin)

    started = json.loads(installation.hook({"cwd": str(project)}, "SessionStart").stdout)

    assert "store was damaged" in started["systemMessage"]
    assert [path.read_bytes() for path in installation.home.backups.glob("damaged-*/tractatus.db")] == [ruin]
    assert judge(installation, project, "mongosh --port 27017")[0] == "deny"


def test_a_store_that_turns_corrupt_while_running_is_set_aside(installation, project):
    installation.cli("connect", "claude-code")
    installation.start("serve")
    judge(installation, project, "echo before")
    with closing(sqlite3.connect(installation.home.database)) as other:
        other.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    with installation.home.database.open("r+b") as file:
        file.write(random.Random(1).randbytes(installation.home.database.stat().st_size))

    def hook(command):
        return decision_in(json.loads(installation.hook(tool_call(project, "Bash", command=command)).stdout or "{}"))

    assert "being set aside" in hook("ls")[1]
    wait_for(lambda: list(installation.home.backups.glob("damaged-*")))
    assert "27027" in hook("mongosh --port 27017")[1]
    assert hook("ls") == (None, "")
    assert installation.cli("log", "verify").returncode == 0


def test_a_read_only_store_refuses_calls_until_it_can_be_written(installation, project, require):
    installation.cli("connect", "claude-code")
    installation.start("serve")
    installation.stop()
    mounted = subprocess.run(["mount", "--bind", "-o", "ro", *[installation.home.database] * 2], capture_output=True)
    require(mounted.returncode == 0, "needs root, to mount a file read-only")
    try:
        done = installation.hook(tool_call(project, "Bash", command="ls"))
        assert done.returncode == 2
        assert f"Read-only file system: '{installation.home.database}'" in done.stderr
    finally:
        subprocess.run(["umount", "--lazy", installation.home.database], check=True)
    done = installation.hook(tool_call(project, "Bash", command="ls"))
    assert decision_in(json.loads(done.stdout)) == (None, "")


def test_when_the_kept_port_is_taken_hooks_follow_to_another(installation, project):
    installation.cli("connect", "claude-code")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        installation.home.port.write_text(str(taken.getsockname()[1]))
        done = installation.hook(tool_call(project, "Bash", command="mongosh --port 27017"))
    assert decision_in(json.loads(done.stdout))[0] == "deny"


def test_many_hooks_at_once_start_one_server(installation, project):
    installation.cli("connect", "claude-code")
    calls = [tool_call(project, "Bash", command=f"mongosh --port 27017 --eval {number}") for number in range(4)]
    with ThreadPoolExecutor(4) as pool:
        replies = [json.loads(done.stdout) for done in pool.map(installation.hook, calls)]
    assert [decision_in(reply)[0] for reply in replies] == ["deny"] * 4
    assert len(logged(installation)) == 4
    assert installation.cli("log", "verify").returncode == 0


def test_a_hung_git_refuses_that_call_and_delays_no_other(installation, project, tmp_path):
    (tmp_path / "git").write_text(f"#!/bin/sh\n{shutil.which('sleep')} 20\n")
    (tmp_path / "git").chmod(0o755)
    installation.env["PATH"] = f"{tmp_path}{os.pathsep}{installation.env['PATH']}"
    installation.start("serve")
    with ThreadPoolExecutor() as pool:
        stuck = pool.submit(judge, installation, project, "git reset --hard")
        assert judge(installation, project, "ls") == (None, "")
        assert not stuck.done()
        assert "git gave no answer" in stuck.result()[1]


def test_a_hung_shfmt_refuses_that_call_only(installation, project):
    server = installation.start("serve")
    (shfmt,) = subprocess.check_output(["pgrep", "-P", str(server.pid), "shfmt"]).split()
    os.kill(int(shfmt), signal.SIGSTOP)
    assert "shfmt gave no answer" in judge(installation, project, "echo $(ls)")[1]
    assert judge(installation, project, "echo $(ls)") == (None, "")


@pytest.mark.parametrize(
    "command",
    [
        "x" * 20_000_000,
        "(" * 100_000,
        "( " * 50_000 + "ls" + " )" * 50_000,
        "true && " * 50_000 + "ls",
        "echo {1,2}" * 99,
    ],
    ids=["long", "unclosed", "nested", "chained", "braces"],
)
def test_input_past_a_limit_is_refused_under_a_memory_cap(installation, project, command):
    server = installation.start("serve")
    resource.prlimit(server.pid, resource.RLIMIT_DATA, (1_000_000_000, 1_000_000_000))
    decision, reason = judge(installation, project, command.replace("echo {", "{"))
    assert decision == "deny"
    assert "limit" in reason or "not valid shell" in reason
    assert judge(installation, project, "ls") == (None, "")


def test_a_restore_through_the_running_server_restarts_it(installation, project, tmp_path):
    installation.start("serve")
    judge(installation, project, "echo before")
    assert installation.cli("data", "backup", tmp_path / "backup.db").returncode == 0
    assert "File exists" in installation.cli("data", "backup", tmp_path / "backup.db").stderr
    judge(installation, project, "echo after")
    assert installation.cli("authority", "enrol", "dev", stdin=PASSPHRASE).returncode == 0

    assert installation.cli("data", "restore", tmp_path / "backup.db", stdin=PASSPHRASE).returncode == 0

    wait_for(lambda: list(installation.home.backups.glob("replaced-*")) and installation.client.status())
    assert [summary for summary in logged(installation) if summary.startswith("echo")] == ["echo before"]
    assert "dev" in installation.cli("authority", "status").stdout
