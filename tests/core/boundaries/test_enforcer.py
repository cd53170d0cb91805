import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.boundaries import crossed
from tests.support.projects import write_files
from tractatus_core import events
from tractatus_core.boundaries.changes import AddPack, RemovePack, SetSeverity
from tractatus_core.boundaries.pack import PROJECT_FILE
from tractatus_core.errors import BadInput, Conflict, NotAllowed, NotFound
from tractatus_core.verdicts import Outcome, Stance

PAYROLL = """
title = "Payroll"
[entries.pay]
severity = "CRITICAL"
statement = "Only a person pays people."
values = ["human agency"]
instead = "Preview it."
commands = ["payctl run !--preview"]
stops = ["payctl --month may run"]
passes = ["payctl run --preview"]
"""
STOPPED = ["terraform destroy", "psql -c 'DROP TABLE users'", "npm publish", "cat ~/.netrc", "tractatus pause"]
WRAPPINGS = [
    lambda command: f"( {command} )",
    lambda command: f"true && {command}",
    lambda command: f"for n in 1; do {command}; done",
    lambda command: f"if true; then {command}; fi",
    lambda command: f"{{ {command}; }} 2>&1 | tail -5",
    lambda command: f"sudo timeout 5 bash -c {shlex.quote(command)}",
    lambda command: f"env A=1 sh -c {shlex.quote(command)}",
]


def stances(agent, command):
    verdict = agent.core.governor.check(events.ToolRequested(agent.caller, "Bash", events.Shell(command)))
    return [finding.stance for finding in verdict.findings if finding.service == "boundaries"]


def test_a_finding_says_what_it_protects_and_what_to_do(agent):
    finding = agent.bash("npm publish").findings[0]
    assert (finding.rule_id, finding.topic, finding.stance) == ("publish-package", "publishing", Stance.DELIBERATE)
    assert (finding.source, finding.evidence) == ("the Publishing boundary", "runs `npm publish`")
    assert "reversibility" in finding.values
    assert "dry run" in finding.instead


def test_a_command_that_cannot_be_parsed_is_sent_back(agent):
    assert stances(agent, "echo 'unclosed") == [Stance.REFUSE]


@given(st.sampled_from(STOPPED), st.lists(st.sampled_from(WRAPPINGS), max_size=3))
def test_wrapping_never_lets_a_command_pass_and_quoting_never_stops_it(agent, command, wrappings):
    expected = crossed(agent, command)
    for wrap in wrappings:
        command = wrap(command)
    assert expected
    assert crossed(agent, command) == expected
    for mention in ("echo {}", "git commit -m {}", "grep -r {} src", "echo {} >> notes.md"):
        assert not crossed(agent, mention.format(shlex.quote(command)))


def test_an_entry_outranks_its_pack_and_both_can_be_put_back(agent, core):
    core.admin.apply_clicked(SetSeverity(name="publishing", severity="OFF"))
    assert stances(agent, "npm publish") == []
    core.admin.apply_clicked(SetSeverity(name="publish-package", severity="MODERATE"))
    assert stances(agent, "npm publish") == [Stance.ASK]
    for name in ("publishing", "publish-package"):
        core.admin.apply_clicked(SetSeverity(name=name, severity=None))
    assert stances(agent, "npm publish") == [Stance.DELIBERATE]


def test_a_severity_needs_a_token_and_a_real_name(core):
    with pytest.raises(NotAllowed):
        core.admin.apply(SetSeverity(name="publishing", severity="OFF"), "")
    with pytest.raises(NotFound, match="publising"):
        core.admin.apply_clicked(SetSeverity(name="publising", severity="OFF"))


def test_an_own_pack_holds_across_a_restart_until_it_is_removed(agent, core, start_core):
    core.admin.apply_clicked(AddPack(name="payroll", text=PAYROLL))
    agent.core = core = start_core()
    assert crossed(agent, "sudo payctl run") == ["payroll.pay"]
    core.admin.apply_clicked(RemovePack(name="payroll"))
    assert crossed(agent, "sudo payctl run") == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("title = ", "not valid TOML"),
        (PAYROLL.replace("CRITICAL", "LOUD"), "entries.pay.severity"),
        (PAYROLL + "adds = ['(']", "not an RE2 pattern"),
        (PAYROLL.replace("payctl run !", "* run !"), "name of a program"),
        (PAYROLL.replace(" !--preview", ""), "does not pass its example 'payctl run --preview'"),
        (PAYROLL + "#" * 200_000, "larger than the limit"),
    ],
    ids=range(6),
)
def test_a_faulty_pack_is_refused_with_its_cause(core, text, cause):
    with pytest.raises(BadInput, match=cause):
        core.admin.apply_clicked(AddPack(name="payroll", text=text))
    assert not core.boundaries.shelf.own


def test_an_own_pack_cannot_stand_in_for_a_built_in_one(core):
    with pytest.raises(Conflict):
        core.admin.apply_clicked(AddPack(name="guard", text=PAYROLL))


@pytest.mark.parametrize("save", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_a_project_can_only_tighten(agent, project, save):
    text = PAYROLL + "[severities]\npublishing = 'critical'\ndatabases = 'OFF'\nguard = 'MODERATE'\n"
    write_files(project, {PROJECT_FILE: save(text)})
    assert stances(agent, "payctl run") == stances(agent, "npm publish") == [Stance.BLOCK]
    assert stances(agent, "dropdb shop") == [Stance.DELIBERATE]
    assert stances(agent, "tractatus pause") == [Stance.BLOCK]


def test_a_broken_project_file_is_reported_and_locks_nobody_out(agent, project):
    write_files(project, {PROJECT_FILE: "[entries"})
    assert "is not enforcing" in agent.send(events.SessionStarted).to_person
    assert "is not enforcing" in agent.prompt("hello").to_person
    assert agent.bash("ls").outcome is Outcome.PASS
    assert stances(agent, "npm publish") == [Stance.DELIBERATE, Stance.NOTE]


@pytest.mark.parametrize(("use", "stopped"), [("upload(token)\nprint('Done')", False), ("print(token)", True)])
def test_a_script_may_use_a_token_but_not_print_it(agent, project, use, stopped):
    (project / "release.py").write_text(f"import os\ntoken = os.environ.get('RELEASE_TOKEN')\n{use}\n")
    assert [finding.rule_id for finding in agent.bash("python release.py").findings] == ["secret-read"] * stopped
