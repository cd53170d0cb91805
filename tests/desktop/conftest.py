import pytest

from tests.support.app import running_desktop


@pytest.fixture
def desktop(qtbot, home):
    with running_desktop(home) as running:
        yield running


@pytest.fixture
def core(desktop):
    return desktop.server.core
