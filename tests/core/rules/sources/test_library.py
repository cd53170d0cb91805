import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.agent import Agent
from tests.support.projects import git, make_project, write_files
from tests.support.rules import NO_DEPLOY, NO_RELEASE, context_of, listed, problems, refuses
from tractatus_core import events
from tractatus_core.rules.changes import AddRule
from tractatus_core.rules.sources import reader
from tractatus_core.rules.sources.markdown import read_page
from tractatus_core.verdicts import Outcome


@pytest.fixture
def project(user_home):
    return make_project(user_home / "work" / "shop", {"README.md": "# Shop\n"})


@pytest.mark.parametrize(
    "name",
    [
        *("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", ".claude/rules/deep/ops.md", "AGENTS.md", "GEMINI.md"),
        *(".cursorrules", ".cursor/rules/ops.mdc", "~/.claude/CLAUDE.md", "~/.claude/rules/ops.md"),
        *("~/.codex/AGENTS.md", "~/.gemini/GEMINI.md", "~/work/AGENTS.md"),
    ],
)
def test_a_new_file_holds_from_the_next_call_and_is_cited(agent, project, name):
    assert agent.bash("make deploy").outcome is Outcome.PASS
    write_files(project, {os.path.expanduser(name): f"# Operations\n\n{NO_DEPLOY}\n"})
    assert f"{name} line 3" in agent.bash("make deploy").reason


def test_a_nested_file_holds_where_the_call_works(core, agent, project):
    write_files(project, {"web/AGENTS.md": NO_DEPLOY, "web/src/a.js": "", "node_modules/x/CLAUDE.md": NO_RELEASE})
    assert not refuses(agent, "make deploy")
    assert "web/AGENTS.md line 1" in agent.bash("cd web/src && make deploy").reason
    assert not refuses(agent, "cd node_modules/x && make release")
    assert listed(core, project) == []
    assert listed(core, project / "web/src") == listed(core, project, below=True) == [NO_DEPLOY]


@pytest.mark.parametrize(
    ("front_matter", "paths"),
    [
        ('paths:\n  - "src/**/*.{ts,tsx}"  # the app\n  - ./lib/**', ("src/**/*.ts", "src/**/*.tsx", "/lib/**")),
        ('paths: ["a/*.py", "b/*.py"]', ("a/*.py", "b/*.py")),
        ("description: Never run `ls`.\nglobs: *.ts,*.tsx\nalwaysApply: false", ("*.ts", "*.tsx")),
        ("globs: *.ts\nalwaysApply: true", ()),
        ("globs:\nalwaysApply: false", ()),
        ("paths: '**/*'", ()),
    ],
)
def test_front_matter_gives_the_scope_and_is_no_rule(front_matter, paths):
    page = read_page(f"---\n{front_matter}\n---\n{NO_DEPLOY}\n")
    assert page.paths == paths
    assert [(found.text, found.line) for found in page.directives] == [(NO_DEPLOY, front_matter.count("\n") + 4)]


@given(st.text("{},-:[]\"'*/ \n#@!\\ab", max_size=60))
def test_no_front_matter_costs_the_file_its_rules(scope):
    assert NO_DEPLOY in [found.text for found in read_page(f"---\npaths: {scope}\n---\n\n{NO_DEPLOY}").directives]


def test_a_nested_files_scope_is_seen_from_the_root(core, project):
    write_files(project, {"web/.cursor/rules/a.mdc": f"---\nglobs: *.ts, src/*.js\n---\n{NO_DEPLOY}"})
    assert listed(core, project, "paths", below=True) == [("/web/**/*.ts", "/web/src/*.js")]


def test_a_file_as_windows_saves_it_reads_the_same(core, project):
    text = f"---\npaths: src/**\n---\n\n- {NO_DEPLOY}\n"
    write_files(project, {"CLAUDE.md": text})
    clean = core.rules.in_force(str(project))
    (project / "CLAUDE.md").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert core.rules.in_force(str(project)) == clean != []


def test_imports_are_followed_once_and_stay_in_the_repository(core, project, user_home):
    files = {
        "CLAUDE.md": "See @docs/ops.md.\n\n`@docs/quoted.md`, @~/private.md, @link.md or @.env\n",
        "docs/ops.md": f"{NO_DEPLOY}\n\n@../CLAUDE.md @later.md",
        **dict.fromkeys(["docs/quoted.md", ".env", str(user_home / "private.md")], "Never run `make x`."),
    }
    write_files(project, files)
    (project / "link.md").symlink_to(user_home / "private.md")
    write_files(project, {"docs/later.md": NO_RELEASE})
    enforced = [rule.source for rule in core.rules.in_force(str(project)) if rule.enforced]
    assert enforced == ["docs/ops.md line 1", "docs/later.md line 1"]
    assert ["outside the repository" in problem for problem in problems(core, project)] == [True, True]


def test_the_users_own_file_may_import_from_anywhere(core, project, user_home):
    write_files(user_home, {".claude/CLAUDE.md": "@~/notes/mine.md", "notes/mine.md": NO_DEPLOY})
    assert "~/notes/mine.md line 1" in listed(core, project, "source")


def test_a_link_to_a_private_file_is_not_read(core, project, user_home):
    write_files(user_home, {"credentials": NO_DEPLOY})
    (project / "CLAUDE.md").symlink_to(user_home / "credentials")
    assert listed(core, project) == []
    assert "outside the repository" in problems(core, project)[0]


def test_linked_and_copied_files_count_once(core, project):
    write_files(project, {"AGENTS.md": NO_DEPLOY, "GEMINI.md": NO_DEPLOY})
    (project / "CLAUDE.md").symlink_to("AGENTS.md")
    assert listed(core, project, "source") == ["CLAUDE.md line 1"]


def test_ids_survive_edits_elsewhere_and_are_shared_by_worktrees(core, project):
    write_files(project, {"CLAUDE.md": NO_DEPLOY})
    git(project, "add", "--all")
    git(project, "commit", "--message=Rules")
    (before,) = listed(core, project, "id")
    git(project, "worktree", "add", "--quiet", project / ".claude/worktrees/second")
    write_files(project, {"CLAUDE.md": f"{NO_RELEASE}\n\n{NO_DEPLOY}"})
    assert listed(core, project, "id")[1] == before
    assert listed(core, project / ".claude/worktrees/second", "id") == [before]


def test_a_branch_switch_applies_by_the_next_call(agent, project):
    git(project, "switch", "--create", "strict")
    write_files(project, {"CLAUDE.md": NO_DEPLOY})
    git(project, "add", "--all")
    git(project, "commit", "--message=Rules")
    assert refuses(agent, "make deploy")
    git(project, "switch", "work")
    assert not refuses(agent, "make deploy")


def test_while_nothing_changes_the_tuple_is_identical_and_nothing_is_read(core, agent, project, monkeypatch):
    write_files(project, {"CLAUDE.md": "".join(f"- Never run `make t{n}`.\n" for n in range(50))})
    monkeypatch.setattr(reader, "_FINE_STEP", -1)
    first = core.rules.rules_for(context_of(agent))
    core.admin.apply_clicked(AddRule(text=NO_DEPLOY, project="/another/project"))
    write_files(project, {"unrelated.txt": ""})
    assert core.rules.rules_for(context_of(Agent(core, project, "session-2"))) is first

    context, stamped, stamp = context_of(agent), [], reader._stamp
    monkeypatch.setattr(reader, "read_text", None)
    monkeypatch.setattr(reader, "_stamp", lambda path: stamped.append(path) or stamp(path))
    assert core.rules.rules_for(context) is first
    assert len(stamped) <= 8


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("AGENTS.md", b"x" * 1_000_001, "larger than the limit"),
        ("AGENTS.md", NO_RELEASE.encode("utf-16"), "not UTF-8"),
        (".claude/instruction-history.json", b'{"instructions": [', "not valid JSON"),
        (".tractatus/rules.toml", b"[[rule]\n", "not valid TOML"),
    ],
    ids=["oversized", "utf-16", "json", "toml"],
)
def test_a_broken_file_is_reported_once_and_the_others_hold(agent, project, name, content, cause):
    write_files(project, {"CLAUDE.md": NO_DEPLOY, name: ""})
    (project / name).write_bytes(content)
    told = agent.send(events.SessionStarted).to_person
    assert name in told
    assert cause in told
    assert (agent.bash("ls").outcome, agent.bash("pwd").to_person) == (Outcome.PASS, "")
    assert refuses(agent, "make deploy")


def test_a_file_that_breaks_keeps_its_earlier_rules(core, agent, project):
    name = ".claude/instruction-history.json"
    write_files(project, {name: json.dumps({"instructions": [{"id": "a", "text": NO_DEPLOY}, {"id": "b"}]})})
    assert refuses(agent, "make deploy")
    assert "Record 2 (b) is bad: text" in problems(core, project)[0]
    write_files(project, {name: "<<<<<<< HEAD"})
    assert refuses(agent, "make deploy")
    assert "earlier rules still hold" in problems(core, project)[0]


def test_a_file_that_trips_the_compiler_is_named_and_locks_nobody_out(agent, project, monkeypatch):
    monkeypatch.setattr("tractatus_core.rules.sources.markdown.read_directives", lambda text: 1 / 0)
    (project / "AGENTS.md").write_text("A sentence that no other test has.\n")
    verdict = agent.bash("ls")
    assert verdict.outcome == "pass"
    assert "AGENTS.md" in verdict.to_person
