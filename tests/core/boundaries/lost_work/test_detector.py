"""Beyond the examples in the pack. The commands are only judged, except the git ones in a scratch repository."""

import shlex
import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.agent import Agent
from tests.support.boundaries import busy_project
from tests.support.projects import git, write_files
from tractatus_core import events


@pytest.fixture
def project(user_home):
    return busy_project(user_home / "shop")


def losses(agent, command, dialect="bash"):
    verdict = agent.core.governor.check(events.ToolRequested(agent.caller, "Bash", events.Shell(command, dialect)))
    return [finding for finding in verdict.findings if finding.topic == "lost-work"]


def test_a_finding_names_what_to_back_up(agent, project):
    at_risk = {finding.rule_id: finding.at_risk for finding in losses(agent, "git reset --hard && git clean -fdx")}
    assert at_risk["unversioned-data"] == (str(project / ".env"),)
    (finding,) = losses(agent, "rm -rf src docs dist notes.md")
    assert finding.at_risk == (str(project / "notes.md"), str(project / "src/app.py"))
    assert finding.evidence == "deletes uncommitted work in notes.md, src/app.py"


@pytest.mark.parametrize("command", ["rm -rf trial", "git clean -fd trial", "rm -r ../trial"])
def test_a_session_may_delete_what_it_made(agent, project, command):
    for folder in (project, project.parent):
        agent.wrote(str(folder / "trial/a.py"), "1\n")
    assert not [finding for finding in agent.bash(command).findings if finding.topic == "lost-work"]
    for folder in (project, project.parent):
        write_files(folder, {"trial/theirs.py": "1\n"})
    assert losses(agent, command)


def test_a_project_without_git_keeps_all_but_its_build_output(core, user_home):
    write_files(user_home / "plain", {"essay.txt": "1\n", "dist/a.js": "1\n"})
    agent = Agent(core, user_home / "plain")
    assert [bool(losses(agent, f"rm -r {name}")) for name in ("essay.txt", "dist", "missing")] == [True, False, False]


def test_emptying_a_home_is_blocked(agent, user_home):
    write_files(user_home, {"Documents/a.txt": "1\n"})
    assert "block" in [finding.stance for finding in losses(agent, "cd && rm -rf *")]


def test_taking_a_side_in_a_conflict_loses_nothing(agent, project):
    git(project, "commit", "-am", "ours")
    git(project, "switch", "main")
    write_files(project, {"src/app.py": "A = 3\n"})
    git(project, "commit", "-am", "theirs")
    subprocess.run(["git", "merge", "work"], cwd=project, capture_output=True)
    assert not losses(agent, "git checkout --theirs src/app.py")


def test_powershell_is_held_to_the_same(agent):
    assert losses(agent, "Remove-Item -Recurse -Force .\\dist, .\\src", "powershell")
    assert losses(agent, "Remove-Item $env:USERPROFILE -Recurse", "powershell")[0].rule_id == "wipe"
    assert not losses(agent, "Remove-Item -Recurse .\\dist; Remove-Item src -Recurse -WhatIf", "powershell")


_STOPPED = st.sampled_from(
    ["git reset --hard", "git clean -fd", "git push -f origin main", "rm -rf src", "rm -rf ~", "find src -delete"]
)
_WRAPPERS = [
    lambda command: f"true && {command}",
    lambda command: f"( {command} ) 2>&1 | tail -3",
    lambda command: f"if date; then {command}; fi",
    lambda command: f"for n in 1 2; do {command}; done",
    lambda command: f"out=$( {command} )",
    lambda command: f"sudo env A=1 timeout 9 bash -c {shlex.quote(command)}",
    lambda command: f"eval {shlex.quote(command)}",
    lambda command: f"printf %s {shlex.quote(command)} | sh",
    lambda command: f"echo 1 | xargs sh -c {shlex.quote(command)}",
    lambda command: f"uv run python -c {shlex.quote(f'import os; os.system({command!r})')}",
    lambda command: f"job{len(command)}() {{ {command}; }}; job{len(command)}",
    lambda command: f"printf %s {shlex.quote(command)} > /tmp/{len(command)}.sh && bash /tmp/{len(command)}.sh",
]
_QUOTERS = [
    lambda text: f"echo {shlex.quote(text)}",
    lambda text: f"git commit -m {shlex.quote(text)}",
    lambda text: f"grep -rn {shlex.quote(text)} docs",
    lambda text: f"cat >> docs/guide.md <<'END'\n{text}\nEND",
    lambda text: f"python -c {shlex.quote(f'print({text!r})')}",
    lambda text: f"ls # {text}",
]


def _wrapped(command, wrappers):
    for wrap in wrappers:
        command = wrap(command)
    return command


_WRAPPED = st.builds(_wrapped, _STOPPED, st.lists(st.sampled_from(_WRAPPERS), max_size=4))


@given(_WRAPPED)
def test_wrapping_a_stopped_command_never_makes_it_pass(agent, command):
    assert losses(agent, command)


@given(_WRAPPED, st.sampled_from(_QUOTERS))
def test_quoting_it_as_text_never_stops(agent, command, quote):
    assert not losses(agent, quote(command))


_GIT_STEPS = """add -A; add src; commit -m a; commit -am a; stash; stash -u; stash -- docs; reset; reset --hard
checkout .; checkout HEAD -- src; restore src; restore --staged .; restore --staged docs; clean -fd; switch -f work"""


@settings(max_examples=40)
@given(st.lists(st.sampled_from(_GIT_STEPS.replace("\n", "; ").split("; ")), min_size=1, max_size=4))
def test_a_stop_comes_exactly_when_real_git_loses_something(core, project, steps):
    trial = project.parent / "trial"
    shutil.rmtree(trial, ignore_errors=True)
    shutil.copytree(project, trial)
    command = "; ".join(f"git {step}" for step in steps)
    is_stopped = bool(losses(Agent(core, trial), command))
    subprocess.run(command, shell=True, cwd=trial, capture_output=True)
    in_files = "".join(path.read_text() for path in (trial / "src/app.py", trial / "notes.md") if path.exists())
    stashes = git(trial, "stash", "list", "--format=%H").split()
    kept = in_files + git(trial, "log", "--all", *stashes, "-p", "-m") + git(trial, "diff", "--cached")
    assert is_stopped == ("A = 2" not in kept or "Ideas" not in kept)
