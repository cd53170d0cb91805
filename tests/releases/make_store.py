"""Writes this release's store as a fixture that every later one must open: python -m tests.releases.make_store

Run it once for each release, and never change an earlier one's folder.
"""

import json
import shutil
import sqlite3
import tempfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import keyring

from tests.support.agent import Agent
from tests.support.fakes import FakeClock, MemoryKeyring
from tractatus_core import events
from tractatus_core.authority.changes import Enrol
from tractatus_core.boundaries.changes import AddPack, SetSeverity
from tractatus_core.core import Core
from tractatus_core.deliberation.changes import Answer
from tractatus_core.deliberation.option import FOR_NOW
from tractatus_core.deliberation.requests import Submission
from tractatus_core.home import Home
from tractatus_core.pauses import Pause
from tractatus_core.records.changes import EraseProject
from tractatus_core.rules.changes import AddRule, EditRule, ImportRules, RetireRule
from tractatus_core.setting_changes import ChangeSetting

PROJECT = Path("/nonexistent/shop")
PASSPHRASE = "made-up long phrase"
PACK = """
title = "Payroll"
[entries.pay]
severity = "CRITICAL"
statement = "Only a person pays people."
values = ["human agency"]
instead = "Run it with --preview."
commands = ["payctl run !--preview"]
stops = ["payctl run"]
passes = ["payctl run --preview"]
"""
IMPORTED = {"instructions": [{"id": "inst_1", "text": "Use Redis on port 6390.", "active": True, "owner": "platform"}]}


def use(core):
    apply, project = core.admin.apply_clicked, str(PROJECT)
    core.referrals.desk.attended = True
    apply(ChangeSetting(name="deliberation.popup_seconds", value=300))
    apply(AddPack(name="payroll", text=PACK))
    apply(SetSeverity(name="publishing", severity="OFF"))
    apply(AddRule(text="Use MongoDB on port 27027.", project=project))
    apply(ImportRules(project=project, content=json.dumps(IMPORTED)))
    apply(RetireRule(rule_id=apply(AddRule(text="Never run `make docs`.")).after["id"]))
    by_hand = apply(AddRule(text="Leave releases to me.")).after["id"]
    apply(EditRule(rule_id=by_hand, checks=[{"kind": "command", "command": "make release"}]))

    agent = Agent(core, PROJECT)
    agent.send(events.PromptSubmitted, "Copy the orders from the old server.")
    agent.ran("pytest", succeeded=False, output="1 failed")
    agent.bash("mongosh --port 27017")
    question = agent.bash("mongosh --port 27017").question
    apply(Answer(question_id=question.id, option=FOR_NOW, reason="Copying from the old server"))
    core.watch.hand_off(agent.caller.session_id)
    core.referrals.requests.submit(Submission(text="Keep request logs for a year?"))

    other = Agent(core, PROJECT.with_name("erased"), "session-2")
    other.bash("ls")
    apply(Pause(session_id="session-2"))
    apply(EraseProject(project=str(other.project)))
    apply(Enrol(name="dev", method="passphrase", secret=PASSPHRASE))


def main():
    keyring.set_keyring(MemoryKeyring())
    folder = Path(__file__).with_name(version("tractatus"))
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        home = Home(Path(scratch), PROJECT.parent)
        with closing(Core(home, {}, FakeClock())) as core:
            use(core)
        with closing(sqlite3.connect(home.database)) as store:
            (folder / "store.sql").write_text("\n".join(store.iterdump()) + "\n")
        shutil.copyfile(home.audit_head, folder / home.audit_head.name)


if __name__ == "__main__":
    main()
