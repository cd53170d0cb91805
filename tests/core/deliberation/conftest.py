import pytest


@pytest.fixture
def desk(core):
    """As if a desktop were showing the questions."""
    core.referrals.desk.attended = True
    return core.referrals.desk
