import sqlite3
from contextlib import closing

import pytest

from tractatus_core.store.chain import ERASED
from tractatus_core.store.tables import AuditEntry

BLANK = ", ".join(f"{name} = {value!r}" for name, value in ERASED.items())


@pytest.fixture(autouse=True)
def three_entries(core):
    for number in range(3):
        core.basics.audit.record(AuditEntry(event="test", outcome="pass", summary=f"call {number}"))


def tamper(home, statement):
    with closing(sqlite3.connect(home.database)) as database, database:
        database.execute(statement)


def test_an_untouched_log_verifies_across_a_restart(start_core):
    audit = start_core().basics.audit
    audit.record(AuditEntry(event="test", outcome="pass", summary="call 3"))
    assert audit.verify().model_dump() == {"intact": True, "entries": 4, "problem": ""}
    assert [entry.summary for entry in audit.newest(2, before=4)] == ["call 2", "call 1"]


@pytest.mark.parametrize(
    ("statement", "problem"),
    [
        ("UPDATE audit SET outcome = 'allow' WHERE id = 2", "Entry 2 was altered"),
        ("UPDATE audit SET at = '2020' WHERE id = 1", "Entry 1 was altered"),
        ("DELETE FROM audit WHERE id = 1", "Entry 1 is missing"),
        (f"UPDATE audit SET {BLANK} WHERE id = 2", "Entry 2 was blanked"),
        ("DELETE FROM audit WHERE id = 2", "Entry 2 is missing"),
        ("DELETE FROM audit WHERE id = 3", "cut off"),
    ],
)
def test_tampering_is_noticed(core, home, statement, problem):
    tamper(home, statement)
    assert problem in core.basics.audit.verify().problem


@pytest.mark.parametrize("also_the_head", [False, True])
def test_new_entries_do_not_cover_a_cut(start_core, home, also_the_head):
    tamper(home, "DELETE FROM audit WHERE id = 3")
    if also_the_head:
        home.audit_head.unlink()
    audit = start_core().basics.audit
    audit.record(AuditEntry(event="test", outcome="pass"))
    assert not audit.verify().intact


def test_a_crash_between_the_commit_and_the_head_is_no_tampering(core, start_core, home):
    head = home.audit_head.read_bytes()
    core.basics.audit.record(AuditEntry(event="test", outcome="pass"))
    home.audit_head.write_bytes(head)
    assert start_core().basics.audit.verify().intact
