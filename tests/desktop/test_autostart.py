import plistlib
import shutil
import subprocess

from tests.support.installation import wait_for
from tractatus_desktop.autostart import DesktopEntry, LaunchAgent


def test_the_state_is_read_back_from_the_desktop(home, tmp_path):
    starter = DesktopEntry(home, tmp_path / "tractatus")
    states = [starter.is_on()]
    starter.turn(on=True)
    states.append(starter.is_on())
    starter.path.write_text(starter.path.read_text() + "Hidden=true\n")
    states.append(starter.is_on())
    starter.turn(on=True)
    states.append(starter.is_on())
    starter.turn(on=False)
    assert [*states, starter.path.exists()] == [False, True, False, True, False]


def test_a_desktop_can_launch_the_entry_whatever_the_path_holds(home, tmp_path, require, monkeypatch):
    require(shutil.which("gio"), "needs gio, to launch a desktop entry")
    monkeypatch.setenv("TRACTATUS_HOME", str(home.folder))
    program = tmp_path / 'my "odd" $100%\\ folder' / "tractatus"
    program.parent.mkdir()
    program.write_text('#!/bin/sh\necho "$TRACTATUS_HOME $*" > "$HOME/draft" && mv "$HOME/draft" "$HOME/started"\n')
    program.chmod(0o755)
    starter = DesktopEntry(home, program)
    starter.turn(on=True)

    subprocess.run(["gio", "launch", starter.path], check=True)

    wait_for((home.user_home / "started").exists)
    assert (home.user_home / "started").read_text() == f"{home.folder} --in-background\n"


def test_the_macos_job_starts_the_tray(home, tmp_path, monkeypatch):
    starter = LaunchAgent(home, tmp_path / "tractatus")
    monkeypatch.setattr(starter, "_launchctl", lambda *_: '"tractatus.app" => disabled')
    starter.turn(on=True)
    job = plistlib.loads(starter.path.read_bytes())
    assert (job["ProgramArguments"], job["RunAtLoad"]) == ([str(tmp_path / "tractatus"), "--in-background"], True)
    assert not starter.is_on()
