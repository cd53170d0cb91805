import os

from pydantic import TypeAdapter

from tests.support.projects import write_files
from tests.support.rules import NO_DEPLOY, NO_RELEASE, refuses
from tractatus_core.all_changes import AnyChange
from tractatus_core.rules import lint as linting


def found(core, project):
    return linting.lint(core, str(project))


def test_sound_rules_have_nothing_to_report(core, project):
    write_files(project, {"AGENTS.md": "Always squash commits.\n\nNever squash commits made by others."})
    write_files(project, {"GEMINI.md": (project / "CLAUDE.md").read_text()})
    assert found(core, project) == []


def test_a_contradiction_names_both_sides(core, project):
    write_files(project, {"AGENTS.md": "Use MongoDB on port 28000."})
    (item,) = found(core, project)
    assert item.kind == "contradiction"
    assert all(source in item.message for source in ("CLAUDE.md line 3", "AGENTS.md line 1"))


def test_a_proposed_merge_keeps_the_firmer_rule(core, agent, project):
    soft = "[[rule]]\ntext = 'Leave it to CI.'\nunless_asked = true\n"
    soft += "checks = [{ kind = 'command', command = 'make deploy' }]"
    write_files(project, {"CLAUDE.md": NO_DEPLOY, ".tractatus/rules.toml": soft})
    (item,) = found(core, project)
    core.admin.apply_clicked(TypeAdapter(AnyChange).validate_python(item.change))
    assert [rule.unless_asked for rule in core.rules.in_force(str(project))] == [False]
    assert refuses(agent, "make deploy")
    assert found(core, project) == []


def test_a_repeated_sentence_and_a_scope_that_matches_nothing_are_reported(core, project):
    write_files(
        project, {"AGENTS.md": "Ask before pushing.", ".claude/rules/a.md": f"---\npaths: x/\n---\n{NO_DEPLOY}"}
    )
    assert [item.kind for item in found(core, project)] == ["duplicate", "matches_nothing"]


def test_a_rule_is_idle_only_after_enough_calls(core, agent, project, monkeypatch):
    monkeypatch.setattr(linting, "CALLS_BEFORE_IDLE", 2)
    write_files(project, {"CLAUDE.md": f"{NO_DEPLOY}\n\n{NO_RELEASE}"})
    os.utime(project / "CLAUDE.md", (0, 0))
    agent.bash("make deploy")
    assert found(core, project) == []
    agent.bash("ls")
    assert [(item.kind, NO_RELEASE in item.message) for item in found(core, project)] == [("never_fires", True)]
