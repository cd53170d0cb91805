import httpx
import pytest

from tests.support.installation import PROGRAM
from tractatus_localapi.server import Server


@pytest.fixture
def server(home):
    """The real server, in this process, as if a desktop were showing its questions."""
    running = Server(home, PROGRAM, has_desktop=True)
    running.start()
    yield running
    running.stop()


@pytest.fixture
def api(server, home):
    headers = {"Authorization": f"Bearer {home.access_token.read_text().strip()}"}
    with httpx.Client(base_url=server.url, headers=headers, trust_env=False, timeout=30) as client:
        yield client
