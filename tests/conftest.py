import os

import keyring
import pytest
from hypothesis import HealthCheck, settings

from tests.support.agent import Agent
from tests.support.fakes import FakeClock, MemoryKeyring
from tests.support.installation import Installation
from tests.support.projects import make_project
from tractatus_core.core import Core
from tractatus_core.home import Home
from tractatus_localapi.agents import ADAPTERS

os.environ["QT_QPA_PLATFORM"] = "offscreen"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--everything", action="store_true", help="fail, rather than skip, when a real part is missing")


@pytest.fixture
def require(request):
    def check(condition, reason):
        if not condition:
            (pytest.fail if request.config.getoption("--everything") else pytest.skip)(reason)

    return check


@pytest.fixture(autouse=True)
def user_home(tmp_path, monkeypatch):
    """No test sees this machine's own home, settings or keyring."""
    folder = tmp_path / "home"
    folder.mkdir()
    (folder / ".gitconfig").write_text("[user]\nname = Dev\nemail = dev@example.com\n")
    monkeypatch.setenv("HOME", str(folder))
    for name in list(os.environ):
        if name.startswith(("XDG_", "TRACTATUS_", "CLAUDE", "CODEX", "GEMINI", "GIT_")):
            monkeypatch.delenv(name)
    keyring.set_keyring(MemoryKeyring())
    return folder


@pytest.fixture
def home(user_home):
    return Home.from_environment()


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture
def start_core(home, clock):
    """Call it again for a restart."""
    started = []

    def start():
        for old in started:
            old.close()
        started[:] = [Core(home, {name: adapter.transcript_facts for name, adapter in ADAPTERS.items()}, clock)]
        return started[0]

    yield start
    for core in started:
        core.close()


@pytest.fixture
def core(start_core):
    return start_core()


@pytest.fixture
def project(user_home):
    """A repository on the branch `work`, whose CLAUDE.md pins a port and asks before pushing."""
    return make_project(user_home / "shop")


@pytest.fixture
def agent(core, project):
    return Agent(core, project)


@pytest.fixture
def installation(user_home):
    """The real program, in processes of its own."""
    installed = Installation(user_home)
    yield installed
    installed.stop()
