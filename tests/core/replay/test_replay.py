from datetime import timedelta

import pytest

from tests.support.transcripts import bash, write_past_session
from tractatus_core.replay.replay import Replay
from tractatus_localapi.past_transcripts import past_transcripts


@pytest.fixture
def record(user_home, project, clock):
    """Writes a Claude Code transcript of calls that all succeeded."""

    def write(name, *calls, days_ago=1, cwd=project, branch="work"):
        write_past_session(user_home, name, calls, cwd=cwd, at=clock.now() - timedelta(days=days_ago), branch=branch)

    return write


def replay(core, user_home, only=None):
    return list(Replay(core, 30, only).run(past_transcripts(user_home)))[-1].report


def test_it_counts_what_would_have_been_stopped_and_records_nothing(core, user_home, record):
    record("one", bash("git push"), days_ago=40)
    record("one", bash("ls"), bash("mongosh --port 27017"))
    record("gone", bash("git push"), cwd=user_home / "deleted")

    report = replay(core, user_home)

    assert report.headline == "In your last 30 days, 1 of 2 calls would have been stopped."
    assert [(stop.summary, stop.uncertain) for stop in report.stops] == [("mongosh --port 27017", False)]
    assert report.skipped == 1
    assert (core.basics.audit.newest(5), core.sessions.live()) == ([], [])


def test_an_edit_is_judged_by_its_own_text_and_marked_when_the_file_has_moved_on(core, user_home, project, record):
    (project / "db.js").write_text("connect('mongodb://localhost:27017')\n")
    old, new = "connect('mongodb://localhost:27027')", "connect('mongodb://localhost:27017')"
    record("one", ("Edit", {"file_path": str(project / "db.js"), "old_string": old, "new_string": new}))
    assert [(stop.summary, stop.uncertain) for stop in replay(core, user_home).stops] == [("db.js", True)]


def test_the_branch_and_the_earlier_steps_are_those_of_the_time(core, user_home, project, record):
    (project / "CLAUDE.md").write_text("Never commit to main.\n\nAlways run `npm test` before you commit.\n")
    edit = ("Write", {"file_path": str(project / "a.js"), "content": "1"})
    record("tested", edit, bash("npm test"), bash("git commit -am tested"))
    record("untested", edit, bash("git commit -am untested"))
    record("main", edit, bash("npm test"), bash("git commit -am on-main"), branch="main")
    assert {stop.summary.split()[-1] for stop in replay(core, user_home).stops} == {"untested", "on-main"}


def test_a_rule_that_is_broken_all_the_time_is_pointed_out(core, user_home, record):
    record("one", *[bash("git push")] * 3, bash("mongosh --port 27017"))
    record("two", *[bash("git push")] * 3)
    assert [(t.statement, t.stops, t.unfollowed) for t in replay(core, user_home).rules] == [
        ("Ask before pushing.", 6, True),
        ("Use MongoDB on port 27027.", 1, False),
    ]


def test_an_unsaved_rule_can_be_tried_alone(core, user_home, record):
    record("one", bash("git push"), bash("make deploy"))
    report = replay(core, user_home, core.rules.preview("Never run `make deploy`."))
    assert [stop.summary for stop in report.stops] == ["make deploy"]


def test_the_command_shows_the_report(installation, record):
    record("one", bash("git push"))
    printed = installation.cli("replay", "--days", "36500").stdout
    assert "1 of 1 calls would have been stopped" in printed
    assert "Ask before pushing." in printed
