"""The destructive commands here run in a scratch repository made for the test."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.deliberation import decide, verdict_after
from tests.support.projects import git, make_project, write_files
from tractatus_core.deliberation import backups as module
from tractatus_core.deliberation.changes import RestoreBackup
from tractatus_core.errors import BadInput, Conflict, TooLarge
from tractatus_core.records.changes import RestoreStore
from tractatus_core.store import snapshots
from tractatus_core.store.backups import copy_database
from tractatus_core.verdicts import Outcome


@pytest.fixture
def project(user_home):
    folder = make_project(user_home / "shop", {"src/app.py": "committed\n"})
    write_files(folder, {"src/app.py": "staged\n"})
    git(folder, "add", "--all")
    write_files(folder, {"src/app.py": "edited\n"})
    return folder


def back_up(core, project, *names):
    return core.referrals.backups.take([str(project / name) for name in names], "a test", str(project), str(project))


def test_back_up_first_then_reset_then_restore(agent, core, project, desk):
    index = (project / ".git/index").read_bytes()
    referral = agent.bash("git reset --hard")
    assert referral.question.deliberation.offered == ("back-up",)
    verdict = verdict_after(core, referral, "back-up")
    (backup,) = core.referrals.backups.all()
    assert verdict.outcome is Outcome.ALLOW
    assert f"tractatus restore {backup.id}" in verdict.to_person
    assert ((project / ".git/index").read_bytes(), git(project, "stash", "list")) == (index, "")

    git(project, "reset", "--hard")
    write_files(project, {"src/app.py": "newer work\n"})
    restored = core.admin.apply_clicked(RestoreBackup(backup_id=backup.id)).after
    assert (project / "src/app.py").read_text() == "edited\n"
    assert Path(backup.folder, "staged/src/app.py").read_text() == "staged\n"
    core.admin.apply_clicked(RestoreBackup(backup_id=restored["displaced"]))
    assert (project / "src/app.py").read_text() == "newer work\n"


def test_only_a_backup_can_be_remembered_and_each_call_gets_its_own(agent, core, project, desk):
    referral = agent.bash("git reset --hard")
    with pytest.raises(BadInput, match="cannot be remembered"):
        decide(core, referral.question, "allow", reason="Junk", reach="project")
    verdict_after(core, referral, "back-up", reach="project")
    write_files(project, {"src/app.py": "later\n"})
    assert agent.bash("git reset --hard").outcome is Outcome.PASS
    copies = {Path(backup.folder, "files/0").read_text() for backup in core.referrals.backups.all()}
    assert copies == {"edited\n", "later\n"}


def test_a_backup_that_fails_leaves_the_question_open(agent, core, desk, monkeypatch):
    monkeypatch.setattr(module, "MOST_BYTES", 3)
    referral = agent.bash("git reset --hard")
    with pytest.raises(TooLarge):
        decide(core, referral.question, "back-up")
    assert (referral.settled.done(), core.referrals.backups.all()) == (False, [])


def test_a_folder_comes_back_with_its_bytes_modes_links_and_odd_names(core, project):
    folder = project / "notes"
    write_files(folder, {"deep/run me\n.sh": "echo\n", "ünï": ""})
    (folder / "image").write_bytes(bytes(range(256)))
    (folder / "image").chmod(0o750)
    (folder / "link").symlink_to("nowhere")
    backup = back_up(core, project, "notes")
    shutil.rmtree(folder)
    assert len(core.referrals.backups.restore(backup.id).files) == 4
    assert ((folder / "image").read_bytes(), (folder / "image").stat().st_mode & 0o777) == (bytes(range(256)), 0o750)
    assert (folder / "link").readlink() == Path("nowhere")
    assert core.referrals.backups.restore(backup.id).files == []


def test_a_restore_writes_through_no_link(core, project, user_home):
    backup = back_up(core, project, "src")
    write_files(user_home, {"elsewhere/app.py": "other\n"})
    shutil.rmtree(project / "src")
    (project / "src").symlink_to(user_home / "elsewhere")
    with pytest.raises(Conflict, match="in the way"):
        core.referrals.backups.restore(backup.id)
    assert (user_home / "elsewhere/app.py").read_text() == "other\n"


def test_a_yes_does_not_cover_work_done_while_the_person_decided(agent, core, project, desk):
    command = "git reset --hard && git clean -fd"
    referral = agent.bash(command)
    write_files(project, {"notes.md": "written meanwhile\n"})
    verdict = verdict_after(core, referral, "back-up")
    assert (verdict.outcome, "notes.md" in verdict.reason) == (Outcome.REFUSE, True)

    assert verdict_after(core, agent.bash(command), "back-up").outcome is Outcome.ALLOW
    assert any(str(project / "notes.md") in backup.files for backup in core.referrals.backups.all())


def test_file_backups_travel_in_a_backup_of_the_store(core, project, home, installation, start_core, tmp_path):
    write_files(project, {"out/empty": "", "out/large": "marker" * 1_000_000, "out/run.sh": "true"})
    (project / "out/run.sh").chmod(0o555)
    (project / "out/link").symlink_to("nowhere")
    taken = back_up(core, project, "out", "src")
    core.close()
    for name, *options in (["whole.db"], ["bare.db", "--no-files"]):
        assert installation.cli("data", "backup", tmp_path / name, *options).returncode == 0
    installation.stop()
    shutil.rmtree(home.folder)

    core = start_core()
    for name, expected in (("bare.db", []), ("whole.db", [taken]), ("whole.db", [taken])):
        core.admin.apply_clicked(RestoreStore(path=str(tmp_path / name)))
        core = start_core()
        assert core.referrals.backups.all() == expected
    assert core.referrals.backups.restore(taken.id).files == []  # none differs, in content, mode or target
    assert Path(taken.folder, "staged/src/app.py").read_text() == "staged\n"
    assert b"markermarker" not in home.database.read_bytes()


@pytest.mark.parametrize("name", [b"a/../../escaped", b"escaped"])
def test_a_backup_cannot_put_a_file_anywhere_else(core, home, tmp_path, name):
    copy_database(home.database, tmp_path / "odd.db")
    snapshots.pack(home.snapshots, tmp_path / "odd.db")
    with closing(sqlite3.connect(tmp_path / "odd.db")) as odd, odd:
        odd.execute("INSERT INTO snapshot_piece VALUES (?, 33188, x'00')", [name])
    with pytest.raises(BadInput, match="outside"):
        core.admin.apply_clicked(RestoreStore(path=str(tmp_path / "odd.db")))
    assert not [*tmp_path.rglob("escaped"), *home.folder.glob("restoring.*")]
