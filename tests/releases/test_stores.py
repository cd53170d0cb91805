"""What a release stored opens, whole, in this one."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.releases.make_store import PASSPHRASE, PROJECT
from tests.support.agent import Agent
from tractatus_core.authority.authority import Proof
from tractatus_core.basics import Basics
from tractatus_core.verdicts import Outcome

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/store.sql"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def stored_kinds(request, home):
    """Puts a release's store in place. Gives how many records of each kind it has."""
    home.create()
    shutil.copy(request.param / home.audit_head.name, home.audit_head)
    with closing(sqlite3.connect(home.database)) as store:
        store.executescript((request.param / "store.sql").read_text())
        return dict(store.execute("SELECT kind, count(*) FROM document GROUP BY kind"))


def test_every_record_is_read_and_the_log_verifies(stored_kinds, start_core, monkeypatch):
    opened, documents = {}, Basics.documents
    monkeypatch.setattr(Basics, "documents", lambda *args: opened.setdefault(args[1], documents(*args)))
    core = start_core()
    assert {kind: len(opened[kind].all()) for kind in stored_kinds} == stored_kinds
    assert core.basics.audit.verify().intact


def test_what_the_person_set_still_holds(stored_kinds, start_core):
    core = start_core()
    agent = Agent(core, PROJECT)
    refused = ["mongo --port 27017 shop", "redis-cli -p 6379", "make release", "payctl run"]
    passed = ["mongosh --port 27017", "make docs", "gh repo edit --visibility public"]
    assert [agent.bash(command).outcome for command in refused] == [Outcome.REFUSE] * len(refused)
    assert [agent.bash(command).outcome for command in passed] == [Outcome.PASS] * len(passed)
    assert core.basics.settings.current.deliberation.popup_seconds == 300
    assert core.pauses.covers("session-2")
    assert [question.title for question in core.referrals.desk.open_questions()] == ["Keep request logs for a year?"]
    assert core.authority.verify([Proof(approver="dev", secret=PASSPHRASE)], 1) == ("dev",)
