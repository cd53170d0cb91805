"""The real program: over a terminal or a pipe, and beside the real keyring."""

import json
import os
import re
import select
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress

import pyotp
import pytest

from tests.support.installation import decision_in, tool_call
from tests.support.screen import PROGRAMS, Screen
from tractatus_core.errors import TractatusError

PASSPHRASE = "a made-up passphrase"
PAUSE = {"change": {"kind": "pause", "minutes": 5}}


def piped(installation, arguments, *lines, cwd=None):
    text = "".join(f"{line}\n" for line in lines)
    command = [installation.program, *arguments]
    return subprocess.run(
        command, input=text, env=installation.env, cwd=cwd, capture_output=True, text=True, timeout=60
    )


def typed(installation, arguments, reply):
    """Answers each prompt on a pseudo-terminal with `reply(the screen so far)`. Returns the status and the screen."""
    keyboard, terminal = os.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    process = subprocess.Popen(
        [installation.program, *arguments], env=installation.env, start_new_session=True, **streams
    )
    os.close(terminal)
    screen = ""
    with suppress(OSError):  # the terminal closes with the program
        while select.select([keyboard], [], [], 60)[0] and (shown := os.read(keyboard, 4096).decode()):
            screen += shown
            if screen.endswith(": "):
                os.write(keyboard, f"{reply(screen)}\n".encode())
    os.close(keyboard)
    return process.wait(30), screen


def test_typing_yes_gets_no_token_but_a_passphrase_does(installation, project):
    installation.start("serve")
    status, screen = typed(installation, ["pause"], lambda _: "y")
    assert status and "needs a person's approval" in screen

    status, screen = typed(installation, ["authority", "enrol", "dev"], lambda _: PASSPHRASE)
    assert (status, PASSPHRASE in screen) == (0, False)
    status, screen = typed(installation, ["pause"], lambda _: "y")
    assert status and "not the passphrase" in screen
    assert "standard input has none" in piped(installation, ["pause"]).stderr
    assert installation.client.status()["pauses"] == []

    assert piped(installation, ["rules", "add", "Never run `make deploy`."], PASSPHRASE, cwd=project).returncode == 0
    assert typed(installation, ["pause"], lambda _: PASSPHRASE)[0] == 0
    assert installation.client.status()["pauses"]


def test_a_question_is_answered_over_a_pipe(installation, project):
    installation.start("serve")
    piped(installation, ["authority", "enrol", "dev"], PASSPHRASE)
    installation.cli("deliberate", "drop the old API", cwd=project)
    (question,) = installation.client.get("/v1/pending")
    answer = ["answer", question["id"], "--own", "Keep it for a year."]
    assert piped(installation, answer, "y").returncode
    assert piped(installation, answer, PASSPHRASE).returncode == 0
    assert installation.client.get("/v1/pending") == []


def test_two_approvers_over_a_pipe(installation):
    installation.start("serve")
    piped(installation, ["authority", "enrol", "a"], PASSPHRASE)
    code = piped(installation, ["authority", "enrol", "b"], "another passphrase", PASSPHRASE).stdout.split()[-1]
    assert "TIER_1" in piped(installation, ["authority", "tier", "1"], "a", PASSPHRASE, "b", code).stdout
    state = json.loads(installation.cli("authority", "status", "--json").stdout)
    assert (state["quorum"], [one["recovery_codes_left"] for one in state["approvers"]]) == (2, [8, 7])


@pytest.fixture
def screen(require, user_home):
    require(all(map(shutil.which, PROGRAMS)), f"needs {', '.join(PROGRAMS)}")
    with tempfile.TemporaryDirectory() as runtime_folder:  # a socket's path must be short
        made = Screen(user_home, runtime_folder)
        try:
            made.start()
            yield made
        finally:
            made.stop()


def secret_service(screen, code):
    setup = "import secretstorage; keyring = secretstorage.get_default_collection(secretstorage.dbus_init())"
    subprocess.run([sys.executable, "-c", f"{setup}\n{code}"], env=screen.env, check=True, timeout=60)


@pytest.mark.parametrize("state", ["locked", "emptied", "no keyring"])
def test_the_real_keyring(installation, screen, project, state):
    bus = {name: screen.env[name] for name in ("DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR")}
    installation.env |= bus
    installation.start("serve")
    installation.cli("connect", "claude-code")

    def authenticator(shown):
        return pyotp.TOTP(re.search(r"secret=(\w+)", shown)[1]).now()

    status, shown = typed(installation, ["authority", "enrol", "dev", "--totp"], authenticator)
    assert (status, installation.client.get("/v1/keyring")["problem"]) == (0, "")

    if state == "no keyring":
        installation.stop()
        installation.env = {name: value for name, value in installation.env.items() if name not in bus}
        installation.start("serve")
    else:
        secret_service(
            screen, "keyring.lock()" if state == "locked" else "[i.delete() for i in keyring.get_all_items()]"
        )

    assert state in installation.client.get("/v1/keyring")["problem"]
    with pytest.raises(TractatusError, match=f"(?i){state}.*recovery code"):
        installation.client.post("/v1/tokens", {**PAUSE, "proofs": [{"secret": authenticator(shown)}]})
    call = tool_call(project, "Bash", command="mongosh --port 27017")
    assert decision_in(json.loads(installation.hook(call).stdout))[0] == "deny"
    assert piped(installation, ["authority", "enrol", "other"], PASSPHRASE).returncode
    assert piped(installation, ["pause"], shown.split()[-1]).returncode == 0
