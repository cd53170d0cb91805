import importlib
import shutil
import socket
import tempfile
from pathlib import Path

import pytest

from tests.support.screen import PROGRAMS, Screen
from tractatus_localapi.server import Server

ROOT = Path(__file__).parents[2]
DRIVERS = ROOT.parent / "shared" / "clients"
AGENT_PROGRAMS = ROOT / ".cache" / "agents" / "node_modules"


@pytest.fixture
def screen(require, user_home, installation):
    """A real desktop, on which the installation then runs."""
    require(all(map(shutil.which, PROGRAMS)), "needs a test desktop: Xvfb, openbox, trayer, xdotool, gnome-keyring")
    with tempfile.TemporaryDirectory() as runtime_folder:  # a socket's path must be short
        desktop = Screen(user_home, runtime_folder)
        try:
            desktop.start()
            installation.env.update(desktop.env)
            yield desktop
        finally:
            installation.stop()
            desktop.stop()


@pytest.fixture
def real_agent(require, monkeypatch):
    """Gives an agent's driver, which runs it against a scripted model, and the agent's executable."""

    def load(driver, pattern):
        require(DRIVERS.is_dir(), "needs the agent drivers in ../shared/clients")
        executable = next(AGENT_PROGRAMS.glob(pattern), None)
        require(executable, "needs the real agents, which `bootstrap.py test --everything` installs")
        require([name for _, name in socket.if_nameindex()] == ["lo"], "real agents run only where there is no network")
        monkeypatch.syspath_prepend(DRIVERS)
        return importlib.import_module(driver).drive, executable

    return load


@pytest.fixture
def claude(real_agent, project, user_home):
    """Runs the real Claude Code. A call that is not stopped really runs, so script only harmless ones."""
    drive, executable = real_agent("drive_claude", "@anthropic-ai/claude-code-linux-*/claude")

    def run(*steps, prompt="Set up the database.", home=user_home, **options):
        return drive(executable, project, home, prompt, steps, args=["--allowedTools", "Bash,Write"], **options)

    return run


@pytest.fixture
def codex_program(real_agent):
    return real_agent("drive_codex", "@openai/codex-linux-*/vendor/*/bin/codex")


@pytest.fixture
def codex(codex_program, project, user_home):
    """Runs the real Codex, which skips hooks that it does not trust."""
    drive, executable = codex_program

    def run(*steps, prompt="Set up the database.", trust_all=True):
        args = ["-s", "danger-full-access", *(["--dangerously-bypass-hook-trust"] if trust_all else [])]
        return drive(executable, project, user_home, prompt, steps, args=args)

    return run


@pytest.fixture
def gemini(real_agent, project, user_home):
    """Runs the real Gemini CLI."""
    drive, executable = real_agent("drive_gemini", "@google/gemini-cli/bundle/gemini.js")

    def run(*steps, prompt="Set up the database."):
        return drive(executable, project, user_home, prompt, steps, args=["--approval-mode", "yolo"], timeout=240)

    return run


@pytest.fixture
def attended(home, installation):
    """A server in this process, so that a test can answer its questions as the person would."""
    server = Server(home, installation.program, has_desktop=True)
    server.start()
    yield server
    server.stop()
