import pytest

from tests.support.window import settle


@pytest.fixture
def go_to(desktop):
    desktop.window.open()
    return lambda kind: settle(desktop.window.go_to(kind))
