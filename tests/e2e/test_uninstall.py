import os
import subprocess
import sys

from tests.support.installation import wait_for
from tests.support.projects import write_files
from tractatus_desktop.removal import removal_steps

THEIR_SETTINGS = '{"theme": "dark"}'


def test_it_removes_everything_but_the_data(installation, user_home):
    write_files(user_home, {".claude/settings.json": THEIR_SETTINGS})
    for command in (("connect", "claude-code"), ("connect", "gemini"), ("autostart", "on")):
        assert installation.cli(*command).returncode == 0
    server = installation.start("serve")

    assert installation.cli("uninstall").returncode == 0

    assert server.wait(30) == 0
    assert installation.settings_file.read_text() == THEIR_SETTINGS
    assert "tractatus" not in (user_home / ".gemini" / "settings.json").read_text()
    assert "does not start" in installation.cli("autostart").stdout
    assert not installation.home.relay_link.is_symlink()
    assert installation.home.database.exists()
    assert installation.cli("uninstall", "--delete-data").returncode == 0
    assert not installation.home.folder.exists()


def test_a_server_that_is_still_starting_is_stopped_and_leaves_no_relay(installation):
    home = installation.home
    server = installation.spawn("serve")
    wait_for(home.lock.exists, pause=0.005)
    for step in removal_steps(home, installation.program, delete_data=False):
        step()
    assert server.wait(30) == 0
    assert not home.relay_link.is_symlink()


def test_it_empties_the_keyring(screen, installation):
    def stored():
        probe = "import keyring; print(keyring.get_password('tractatus', 'signing-key') is not None)"
        env = {**installation.env, "PYTHONPATH": os.pathsep.join(sys.path)}
        return subprocess.check_output([sys.executable, "-c", probe], env=env, text=True).strip()

    installation.start("serve")
    installation.cli("doctor")
    before = stored()
    installation.cli("uninstall")
    assert (before, stored()) == ("True", "False")


def test_a_broken_settings_file_and_a_shared_folder_are_named_and_kept(installation, user_home):
    write_files(user_home, {".claude/settings.json": "{", "mixed/thesis.tex": "Years of work"})
    installation.env["TRACTATUS_HOME"] = str(user_home / "mixed")
    installation.cli("connect", "codex")

    done = installation.cli("uninstall", "--delete-data")

    assert done.returncode == 70
    assert "not valid JSON" in done.stderr
    assert "also holds thesis.tex" in done.stderr
    assert "Codex is now disconnected" in done.stdout
    assert (user_home / "mixed" / "thesis.tex").exists()


def test_a_data_folder_of_ones_own_is_deleted_with_its_snapshots(installation, user_home):
    write_files(user_home / "own", {"snapshots/1a2b3c4d/manifest.json": "{}"})
    installation.env["TRACTATUS_HOME"] = str(user_home / "own")
    assert installation.cli("uninstall", "--delete-data").returncode == 0
    assert not (user_home / "own").exists()
