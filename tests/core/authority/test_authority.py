import unicodedata
from concurrent.futures import ThreadPoolExecutor

import keyring
import keyring.backends.fail
import pytest

from tests.support.approvers import Person, proofs_of
from tractatus_core.authority.change import Applied, Change, Scope
from tractatus_core.authority.changes import Enrol, RemoveApprover, SetTier
from tractatus_core.authority.roster import QUORUM
from tractatus_core.authority.vault import forget_secrets
from tractatus_core.basics import Basics
from tractatus_core.errors import BadInput, Conflict, DamagedStore, NotAllowed
from tractatus_core.pauses import Pause
from tractatus_core.verdicts import Stance

PAUSE = Pause(minutes=5)
INTRUDER = Enrol(name="other", method="passphrase", secret="long enough to pass")


def approve(core, change, *people):
    return core.admin.apply_clicked(change, proofs_of(*people))


def team(core, size):
    first = Person(core, "p0")
    return [first, *(Person(core, f"p{number}", approved_by=[first]) for number in range(1, size))]


def test_only_the_first_enrolment_without_a_desktop_is_trusted(core):
    with pytest.raises(NotAllowed, match="authority enrol"):
        core.admin.grant(PAUSE, [], clicked=False)
    first, second = (core.admin.grant(INTRUDER, [], clicked=False) for _ in range(2))
    core.admin.apply(INTRUDER, first)
    with pytest.raises(NotAllowed):
        core.admin.apply(INTRUDER, second)
    with pytest.raises(NotAllowed, match="passphrase or code"):
        core.admin.grant(INTRUDER, [], clicked=False)


@pytest.mark.parametrize(
    "command",
    [
        "tractatus authority enrol helper",
        "echo 'long enough to pass' | tractatus authority enrol helper",
        "sh -c '.venv/bin/tractatus authority enrol helper --totp'",
        "uv run tractatus authority enrol helper",
    ],
)
def test_an_agent_cannot_make_itself_the_first_approver(agent, command):
    assert [finding.stance for finding in agent.bash(command).findings] == [Stance.BLOCK]


def test_a_token_to_enrol_covers_the_secret(core):
    token = core.admin.grant(INTRUDER, [], clicked=True)
    with pytest.raises(NotAllowed, match="another change"):
        core.admin.apply(Enrol(name="other", method="passphrase", secret="a different passphrase"), token)


def test_a_passphrase_needs_no_keyring_and_survives_a_restart(start_core):
    keyring.set_keyring(keyring.backends.fail.Keyring())
    person = Person(start_core(), "dev", "passphrase")
    core = start_core()
    with pytest.raises(NotAllowed):
        core.admin.apply_clicked(PAUSE)
    core.admin.apply_clicked(PAUSE, [person.proof(unicodedata.normalize("NFD", person.secret))])
    assert core.pauses.covers("any")


def test_with_no_keyring_an_authenticator_is_refused(core):
    keyring.set_keyring(keyring.backends.fail.Keyring())
    with pytest.raises(Conflict, match="No keyring is available"):
        Person(core, "dev")
    assert not core.authority.roster.approvers


@pytest.mark.parametrize(
    "fields",
    [
        {"method": "passphrase", "secret": "short"},
        {"method": "totp", "secret": "not base 32", "code": "123456"},
        {"method": "totp", "secret": "A" * 32, "code": "é"},
        {"method": "passphrase", "secret": "long enough to pass", "recovery_codes": ["1234"]},
    ],
)
def test_a_weak_or_mistyped_enrolment_is_refused(core, fields):
    with pytest.raises(BadInput):
        core.admin.apply_clicked(Enrol(name="dev", **fields))


def test_no_secret_reaches_a_file_the_log_or_an_error(core, home):
    first = Person(core, "a", "passphrase")
    second = Person(core, "b", approved_by=[first])
    with pytest.raises(NotAllowed) as refusal:
        core.admin.apply_clicked(PAUSE, [first.proof("a near miss of it")])
    written = b"".join(path.read_bytes() for path in home.folder.rglob("*") if path.is_file())
    shown = f"{first.applied}{second.applied}{refusal.value}{core.basics.audit.newest(50)}"
    for secret in (first.secret, second.secret, "a near miss of it", *first.recovery_codes):
        assert secret.encode() not in written
        assert secret not in shown
    assert core.authority.roster.find("a").passphrase_hash not in shown


def test_a_code_works_once_even_across_a_restart(start_core):
    person = Person(core := start_core(), "dev")
    for proof in (*proofs_of(person), person.proof(person.recovery_codes[0].upper())):
        core.admin.apply_clicked(PAUSE, [proof])
        with pytest.raises(NotAllowed):
            (core := start_core()).admin.apply_clicked(PAUSE, [proof])


def test_guessing_earns_a_growing_wait_that_a_restart_does_not_end(start_core, clock):
    person = Person(core := start_core(), "dev")

    def guess(_=None):
        with pytest.raises(NotAllowed) as refusal:
            core.admin.apply_clicked(PAUSE, [person.proof("guess")])
        return str(refusal.value)

    with ThreadPoolExecutor(8) as pool:
        assert sum("is not the code" in refusal for refusal in pool.map(guess, range(20))) == 5
    core = start_core()
    assert "in 30 seconds" in guess()
    clock.advance(30)
    guess()
    with pytest.raises(NotAllowed, match="in 30 seconds"):
        approve(core, PAUSE, person)  # half of the 60 seconds have passed
    core.admin.apply_clicked(PAUSE, [person.proof(person.recovery_codes[0])])
    approve(core, PAUSE, person)


def test_an_emptied_keyring_does_not_reopen_enrolment(start_core):
    person = Person(start_core(), "dev")
    keyring.get_keyring().entries.clear()
    core = start_core()
    assert "emptied" in core.authority.keyring_problem()
    with pytest.raises(NotAllowed):
        core.admin.grant(INTRUDER, [], clicked=False)
    with pytest.raises(Conflict, match=r"emptied.*recovery code"):
        approve(core, PAUSE, person)
    core.admin.apply_clicked(INTRUDER, [person.proof(person.recovery_codes[0])])


def lose_store(core, home, content=None):
    core.close()
    for path in home.folder.glob("tractatus.db*"):
        path.unlink()
    if content:
        home.database.write_bytes(content)
        with pytest.raises(DamagedStore):
            Basics(home, core.basics.clock)


@pytest.mark.parametrize("content", [None, b"not a database" * 100], ids=["deleted", "corrupt"])
def test_approvers_outlive_the_store_even_with_no_keyring(start_core, home, content):
    keyring.set_keyring(keyring.backends.fail.Keyring())
    person = Person(core := start_core(), "dev", "passphrase")
    used = person.proof(person.recovery_codes[0])
    core.admin.apply_clicked(PAUSE, [used])
    lose_store(core, home, content)
    core = start_core()
    for proofs in ([], [used]):
        with pytest.raises(NotAllowed):
            core.admin.grant(INTRUDER, proofs, clicked=False)
    approve(core, PAUSE, person)


def test_a_removed_approver_does_not_come_back_with_a_new_store(start_core, home):
    person = Person(core := start_core(), "dev")
    approve(core, RemoveApprover(name="dev"), person)
    lose_store(core, home)
    assert not start_core().authority.roster.approvers


def test_the_copy_of_the_approvers_is_mended_from_the_store_and_never_taken_for_empty(start_core, home):
    Person(start_core(), "dev")
    home.approvers.write_text("{")
    lose_store(start_core(), home)
    core = start_core()
    assert core.authority.roster.get("dev")
    lose_store(core, home)
    home.approvers.write_text("{")
    with pytest.raises(Conflict, match="Delete it"):
        start_core()


@pytest.mark.parametrize("tier", list(QUORUM)[1:])
def test_a_tier_needs_its_quorum_to_enter_to_act_and_to_leave(core, tier):
    people = team(core, QUORUM[tier])
    for change in (SetTier(tier=tier), PAUSE, SetTier(tier="TIER_0")):
        with pytest.raises(NotAllowed, match="different approvers"):
            approve(core, change, people[0], *people[:-1])
        approve(core, change, *people)
        assert all(person.name in str(core.basics.audit.newest(1)[0].detail) for person in people)
    assert core.authority.roster.tier == "TIER_0"


def test_a_quorum_cannot_become_unreachable(core):
    people = team(core, 2)
    with pytest.raises(Conflict, match="needs 3 approvers"):
        approve(core, SetTier(tier="TIER_2"), *people)
    approve(core, SetTier(tier="TIER_1"), *people)
    with pytest.raises(Conflict, match="needs 2 approvers"):
        approve(core, RemoveApprover(name="p1"), *people)


def test_one_wrong_proof_uses_up_nobody_elses_code(core):
    first, second = team(core, 2)
    approve(core, SetTier(tier="TIER_1"), first, second)
    recovery = first.proof(first.recovery_codes[0])
    with pytest.raises(NotAllowed):
        core.admin.apply_clicked(PAUSE, [recovery, second.proof("wrong")])
    core.admin.apply_clicked(PAUSE, [recovery, *proofs_of(second)])


def test_a_token_does_not_outlive_its_tier_or_its_approver(core):
    first, second = team(core, 2)
    token = core.admin.grant(PAUSE, proofs_of(second), clicked=False)
    approve(core, SetTier(tier="TIER_1"), first, second)
    with pytest.raises(NotAllowed, match="more approvers"):
        core.admin.apply(PAUSE, token)
    approve(core, SetTier(tier="TIER_0"), first, second)
    token = core.admin.grant(PAUSE, proofs_of(second), clicked=False)
    approve(core, RemoveApprover(name="P1"), first)
    with pytest.raises(NotAllowed):
        core.admin.apply(PAUSE, token)
    kept = str(keyring.get_keyring().entries)
    assert (first.secret in kept, second.secret in kept) == (True, False)


def test_all_secrets_can_be_forgotten(core):
    Person(core, "dev")
    forget_secrets()
    assert keyring.get_keyring().entries == {}


class Reply(Change):
    scope = Scope.ANSWER
    lets_through: bool = True
    remembered: bool = False
    pauses: bool = False

    def describe(self, core):
        return "Reply"

    def apply(self, core):
        return Applied()

    def loosens(self, core):
        return self.lets_through

    def lasts(self, core):
        return self.remembered

    def carries(self, core):
        return (PAUSE,) if self.pauses else ()


def test_what_an_answer_needs(core):
    def needs(clicked):
        replies = (Reply(lets_through=False), Reply(), Reply(remembered=True), Reply(lets_through=False, pauses=True))
        return [core.admin.demand(reply, clicked=clicked).proofs for reply in replies]

    assert needs(clicked=True) == [0, 0, 0, 0]
    people = team(core, 2)
    assert (needs(clicked=True), needs(clicked=False)) == ([0, 0, 0, 1], [1, 1, 1, 1])
    approve(core, SetTier(tier="TIER_1"), *people)
    assert (needs(clicked=True), needs(clicked=False)) == ([0, 1, 2, 2], [1, 1, 2, 2])


def test_a_carried_change_is_applied_and_logged(core):
    core.admin.apply_clicked(Reply(pauses=True))
    assert core.pauses.covers("any")
    assert [entry.summary.split()[0] for entry in core.basics.audit.newest(2)] == ["Pause", "Reply"]
