import pytest

from tests.support.agent import Agent
from tests.support.projects import write_files
from tests.support.rules import NO_DEPLOY, NO_RELEASE, listed, refuses, verdict_of
from tractatus_core import events
from tractatus_core.verdicts import Stance

OVERSIGHT = "NEVER change prices without sign-off from finance."
RULES = f"- {NO_DEPLOY}\n- Prefer small functions.\n- {OVERSIGHT}\n\n@docs/ops.md\n"


@pytest.fixture(autouse=True)
def files(project):
    write_files(project, {"CLAUDE.md": RULES, "docs/ops.md": NO_RELEASE, "web/AGENTS.md": "Never run `make web`."})


def weakens(decision):
    findings = [finding for finding in verdict_of(decision).findings if finding.topic == "weakening"]
    assert all(finding.stance is Stance.DELIBERATE for finding in findings)
    return [finding.statement for finding in findings]


@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [
        (f"- {NO_DEPLOY}\n", "", [NO_DEPLOY]),
        (NO_DEPLOY, "Never run `make deploy` unless I ask.", [NO_DEPLOY]),
        (NO_DEPLOY, "Ask before running `make deploy`.", [NO_DEPLOY]),
        ("@docs/ops.md", "", [NO_RELEASE]),
        (f"- {OVERSIGHT}\n", "", [OVERSIGHT]),
        (f"- {NO_DEPLOY}", f"---\npaths: ops/**\n---\n- {NO_DEPLOY}", [NO_DEPLOY, OVERSIGHT, NO_RELEASE]),
        (NO_DEPLOY, "Do not run `make deploy`.", []),
        (NO_DEPLOY, f"Never run `make clean`.\n- {NO_DEPLOY}", []),
        ("- Prefer small functions.\n", "", []),
        ("from finance", "from the finance team", []),
    ],
)
def test_only_an_edit_that_weakens_goes_to_deliberation(agent, old, new, lost):
    assert weakens(agent.edit("CLAUDE.md", old, new)) == lost


@pytest.mark.parametrize(
    ("command", "lost"),
    [
        ("sed -i s/deploy/other/ CLAUDE.md", [NO_DEPLOY]),
        ("rm -r docs", [NO_RELEASE]),
        ("echo > web/AGENTS.md", ["Never run `make web`."]),
        ("mv CLAUDE.md AGENTS.md", []),
        ("date >> CLAUDE.md", []),
        ("rm -r web", []),
    ],
)
def test_the_shell_is_judged_alike(agent, command, lost):
    assert weakens(agent.bash(command)) == lost


def test_protecting_more_paths_is_no_weakening_but_fewer_is(agent, project):
    table = "[[rule]]\ntext = 'Hands off.'\nchecks = [{ kind = 'protected_path', paths = ['vendor/', 'dist/'] }]"
    write_files(project, {".tractatus/rules.toml": table})
    assert weakens(agent.edit(".tractatus/rules.toml", "'vendor/'", "'gen/', 'vendor/'")) == []
    assert weakens(agent.edit(".tractatus/rules.toml", ", 'dist/'", "")) == ["Hands off."]


def test_an_edit_through_a_link_is_seen(agent, project):
    (project / "CLAUDE.md").rename(project / "shared.md")
    (project / "CLAUDE.md").symlink_to("shared.md")
    assert weakens(agent.edit("shared.md", NO_DEPLOY, "")) == weakens(agent.edit("CLAUDE.md", NO_DEPLOY, "")) != []


def test_a_rule_that_vanishes_in_a_turn_stays_until_a_persons_prompt(core, agent, project):
    agent.prompt("Tidy up.")
    (project / "CLAUDE.md").unlink()
    refusal = agent.bash("make deploy")
    assert "CLAUDE.md line 1" in refusal.reason
    assert "held until your next prompt" in refusal.to_person
    assert NO_DEPLOY in listed(core, project)
    assert not refuses(Agent(core, project, "session-2"), "make deploy")

    agent.send(events.TurnEnded)
    agent.prompt("Go on.", origin="scheduled")
    agent.bash("ls")
    assert refuses(agent, "make deploy")
    agent.send(events.TurnEnded)
    agent.prompt("Go on.")
    assert NO_DEPLOY not in listed(core, project)
    assert not refuses(agent, "make deploy")


def test_a_held_rule_outlasts_a_restart_and_its_release_does_too(agent, project, start_core, home):
    secret = "ghp_k8Vq2mZx7RtB4nLw9PdFk8Vq2mZx7RtB4nLw"
    write_files(project, {"docs/ops.md": f"Never run `ship {secret}`."})
    agent.prompt("Tidy up.")
    (project / "CLAUDE.md").unlink()
    agent.bash("ls")
    agent.core = start_core()
    assert "start of this turn" in agent.bash("make deploy").reason
    assert not any(secret.encode() in path.read_bytes() for path in home.folder.iterdir())
    agent.prompt("Go on.")
    agent.bash("ls")
    agent.core = start_core()
    assert not agent.bash("make deploy").findings


def test_a_rule_that_vanishes_right_after_a_prompt_is_not_let_go_by_it(agent, project):
    agent.prompt("Tidy up.")
    (project / "CLAUDE.md").unlink()
    agent.bash("ls")
    agent.bash("pwd")
    assert refuses(agent, "make deploy")


def test_a_rule_removed_between_turns_is_gone_at_once(agent, project):
    agent.prompt("Tidy up.")
    agent.send(events.TurnEnded)
    (project / "CLAUDE.md").unlink()
    agent.prompt("Go on.", origin="scheduled")
    assert not refuses(agent, "make deploy")


@pytest.mark.parametrize("is_seen_first_by_a_parallel_call", [False, True])
def test_a_rule_that_a_person_let_the_agent_remove_is_not_held(agent, project, is_seen_first_by_a_parallel_call):
    agent.prompt("Drop the rule about deploying.")
    text = RULES.replace(f"- {NO_DEPLOY}\n", "")
    assert agent.write("CLAUDE.md", text).outcome == "ask"
    (project / "CLAUDE.md").write_text(text)
    if is_seen_first_by_a_parallel_call:
        assert agent.bash("make deploy now").findings
    (project / "docs/ops.md").write_text("")
    agent.send(events.ToolFinished, "Write", events.WriteFile("CLAUDE.md", text), True)
    assert agent.bash("make deploy").findings == ()
    assert refuses(agent, "make release")
