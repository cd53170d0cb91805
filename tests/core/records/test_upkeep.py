import csv
import io
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest

from tests.support.agent import Agent
from tests.support.projects import make_project
from tractatus_core.deliberation.question import Question
from tractatus_core.deliberation.requests import Submission
from tractatus_core.errors import BadInput, NotFound
from tractatus_core.pauses import Pause, Resume
from tractatus_core.records.activity import LogFilter
from tractatus_core.records.changes import EraseProject, RestoreStore
from tractatus_core.records.export import export_log
from tractatus_core.rules.changes import AddRule
from tractatus_core.setting_changes import ChangeSetting
from tractatus_core.settings import Settings
from tractatus_core.store.backups import copy_database

DAY = 24 * 3600


def summaries(core):
    return [entry.summary for entry in core.basics.audit.newest(50) if entry.tool]


def test_exports_hold_every_entry_and_no_formula(agent, core):
    commands = ["=cmd|' /C calc'!A0", " @SUM(1)", 'echo "a,b"\necho größe']
    for command in commands:
        agent.bash(command)
    lines = "".join(export_log(core.basics.audit, "jsonl")).splitlines()
    assert [json.loads(line)["summary"] for line in lines] == commands
    rows = csv.DictReader(io.StringIO("".join(export_log(core.basics.audit, "csv"))))
    assert [row["summary"] for row in rows] == ["'" + commands[0], "'" + commands[1], commands[2]]


def test_erasing_a_project_leaves_no_trace_and_a_log_that_verifies(agent, core, start_core, home, user_home):
    other = Agent(core, make_project(user_home / "other"), "session-2")
    for number in range(3):
        agent.bash(f"echo confidential{number}")
        agent.ran(f"echo confidential{number}")
        other.bash(f"echo ordinary{number}")
    core.admin.apply_clicked(AddRule(text="Keep it confidential.", project=str(agent.project)))
    assert core.records.activity.find(LogFilter(text="confidential"), 9)

    core.admin.apply_clicked(EraseProject(project=str(agent.project)))

    assert not [path for path in home.folder.rglob("*") if path.is_file() and b"confidential" in path.read_bytes()]
    core = start_core()
    assert summaries(core) == ["echo ordinary2", "echo ordinary1", "echo ordinary0"]
    assert core.basics.audit.verify().intact


@pytest.mark.parametrize("name", ["link", "shop/src"])
def test_erasing_by_another_name_is_refused_and_names_the_project(agent, core, project, user_home, name):
    (user_home / "link").symlink_to(project)
    agent.bash("echo kept")
    with pytest.raises(NotFound, match=f"belongs to the project {project}"):
        core.admin.apply_clicked(EraseProject(project=str(user_home / name)))
    assert summaries(core) == ["echo kept"]


def test_retention_removes_only_old_entries_and_the_log_still_verifies(agent, core, clock):
    agent.bash("echo old")
    clock.advance(20 * DAY)
    agent.bash("echo recent")
    clock.advance(20 * DAY)
    core.records.work()
    assert len(summaries(core)) == 2
    core.admin.apply_clicked(ChangeSetting(name="records.retention_days", value=30))
    for expected in (["echo recent"], [], []):
        core.records.work()
        assert (summaries(core), core.basics.audit.verify().problem) == (expected, "")
        clock.advance(20 * DAY)


def test_retention_removes_old_deliberations_but_no_open_question(core, clock):
    answered, left_open = (core.referrals.requests.submit(Submission(text=text)) for text in ("One?", "Two?"))
    core.referrals.answer(answered.id, approve=True)
    clock.advance(40 * DAY)
    core.admin.apply_clicked(ChangeSetting(name="records.retention_days", value=30))
    core.records.work()
    assert core.referrals.outcomes.past() == []
    assert core.basics.documents("question", Question).get(left_open.id)


def test_a_restore_brings_the_backup_back_and_keeps_the_store_it_replaces(agent, core, start_core, home, tmp_path):
    agent.bash("echo before")
    copy_database(home.database, tmp_path / "backup.db")
    agent.bash("echo after")

    core.admin.apply_clicked(RestoreStore(path=str(tmp_path / "backup.db")))
    core = start_core()

    assert summaries(core) == ["echo before"]
    assert core.basics.audit.verify().intact
    (kept,) = home.backups.glob("replaced-*/tractatus.db")
    assert b"echo after" in kept.read_bytes()


def test_a_restore_does_not_bring_back_a_pause(core, start_core, home, tmp_path):
    core.admin.apply_clicked(Pause())
    copy_database(home.database, tmp_path / "backup.db")
    core.admin.apply_clicked(Resume())
    core.admin.apply_clicked(RestoreStore(path=str(tmp_path / "backup.db")))
    assert start_core().pauses.all() == []


def test_a_file_that_is_no_backup_is_refused(core, home, tmp_path):
    (tmp_path / "notes.txt").write_text("hello" * 100)
    with pytest.raises(BadInput, match="not a backup"):
        core.admin.apply_clicked(RestoreStore(path=str(tmp_path / "notes.txt")))
    assert not home.staged_database.exists()


class Collector(BaseHTTPRequestHandler):
    """OTLP over HTTP, decoded with OpenTelemetry's own protocol definitions."""

    def do_POST(self):
        request = ExportLogsServiceRequest.FromString(self.rfile.read(int(self.headers["Content-Length"])))
        if self.server.status == 200:
            self.server.records += request.resource_logs[0].scope_logs[0].log_records
        self.server.last_path = self.path
        self.send_response(self.server.status)
        self.end_headers()


def test_entries_reach_a_collector_from_when_it_is_named_and_after_an_outage(agent, core, clock):
    with HTTPServer(("127.0.0.1", 0), Collector) as collector:
        collector.records, collector.status = [], 400
        threading.Thread(target=collector.serve_forever, args=[0.01], daemon=True).start()
        agent.bash("echo earlier")
        address = f"http://127.0.0.1:{collector.server_port}/v1/logs"
        core.admin.apply_clicked(ChangeSetting(name="records.otlp_endpoint", value=address))
        agent.bash("mongosh --port 27017")
        core.records.work()
        collector.status = 200
        clock.advance(60)
        core.records.work()
        core.records.work()
        collector.shutdown()

    _setting, refusal = collector.records
    attributes = {pair.key: pair.value.string_value for pair in refusal.attributes}
    assert (refusal.body.string_value, attributes["tractatus.outcome"]) == ("mongosh --port 27017", "refuse")


def test_an_address_that_an_earlier_release_stored_keeps_its_token_over_a_restart(core, start_core, project):
    with HTTPServer(("127.0.0.1", 0), Collector) as collector:
        collector.records, collector.status = [], 200
        threading.Thread(target=collector.serve_forever, args=[0.01], daemon=True).start()
        address = f"http://127.0.0.1:{collector.server_port}/v1/logs?token=abc"
        core.basics.settings.replace(Settings(records={"otlp_endpoint": address}))
        Agent(core, project).bash("ls")
        core = start_core()
        core.basics.changed.send()
        while core.records.work():
            pass
        collector.shutdown()
    assert ([record.body.string_value for record in collector.records], collector.last_path) == (
        ["ls"],
        "/v1/logs?token=abc",
    )
