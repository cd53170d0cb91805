import keyring
import keyring.backends.fail
import pytest

from tractatus_core.errors import NotAllowed
from tractatus_core.pauses import Pause

PAUSE = Pause(minutes=5)


def test_a_token_is_signed_by_a_key_in_the_keyring_and_works_once(core):
    token = core.authority.tokens.issue(PAUSE)
    assert keyring.get_password("tractatus", "signing-key").encode() == core.authority.tokens.key.secret
    core.admin.apply(PAUSE, token)
    assert core.pauses.covers("any")
    with pytest.raises(NotAllowed):
        core.admin.apply(PAUSE, token)


@pytest.mark.parametrize("fault", ["expired", "revoked", "forged", "for another change"])
def test_a_bad_token_changes_nothing(core, clock, fault):
    token = core.authority.tokens.issue(Pause(minutes=1) if fault == "for another change" else PAUSE)
    if fault == "expired":
        clock.advance(300)
    if fault == "revoked":
        core.authority.tokens.revoke(token)
    with pytest.raises(NotAllowed):
        core.admin.apply(PAUSE, token + "é" if fault == "forged" else token)
    assert not core.pauses.covers("any")


def test_with_no_keyring_the_key_stays_in_memory(core, home):
    keyring.set_keyring(keyring.backends.fail.Keyring())
    core.admin.apply_clicked(PAUSE)
    assert "no keyring" in core.authority.tokens.key.problem
    assert not [path for path in home.folder.iterdir() if core.authority.tokens.key.secret in path.read_bytes()]
