"""Activity, search and insights."""

from tests.support.agent import Agent
from tests.support.projects import make_project, write_files
from tests.support.window import control, pick, rows, text_of, until
from tractatus_core.deliberation.changes import Answer
from tractatus_core.deliberation.option import FOR_NOW
from tractatus_core.verdicts import Outcome
from tractatus_desktop.window.activity import ActivityView
from tractatus_desktop.window.insights import InsightsView
from tractatus_desktop.window.items import PAGE
from tractatus_desktop.window.rule_editor import RuleEditor
from tractatus_desktop.window.search import SearchView

WRONG_PORT = "mongosh --port 27017"


def override(agent, reason):
    agent.bash(WRONG_PORT)
    question = agent.bash(WRONG_PORT).question
    agent.core.admin.apply_clicked(Answer(question_id=question.id, option=FOR_NOW, reason=reason))


def test_activity_follows_the_log_and_pages_back(go_to, agent):
    view = go_to(ActivityView)
    for number in range(PAGE + 5):
        agent.write(f"file{number}.txt", "text")
    until(lambda: rows(view.entries)[:1] == [(f"file{PAGE + 4}.txt", "Passed")])
    assert len(rows(view.entries)) == PAGE
    view.entries.scrollToBottom()
    until(lambda: rows(view.entries)[-1] == ("file0.txt", "Passed"))


def test_a_wrong_stop_leads_to_its_fix(go_to, agent):
    agent.bash(WRONG_PORT)
    agent.bash("ls")
    view = go_to(ActivityView)
    pick(view.outcome, "Stopped")
    until(lambda: rows(view.entries) == [(WRONG_PORT, "Stopped")])
    assert "CLAUDE.md line 3" in text_of(view)
    assert "Found by the validator service" in text_of(view)
    control(view, "This was wrong…").click()
    control(view, "Only log it").click()
    until(lambda: all(rule.observed for rule in agent.core.rules.in_force(str(agent.project))[:1]))
    assert agent.bash(WRONG_PORT).outcome is Outcome.PASS


def test_a_wrong_pass_leads_to_a_new_rule(go_to, agent):
    agent.bash("make release")
    view = go_to(ActivityView)
    control(view, "This was wrong…").click()
    control(view, "Write a rule…").click()
    editor = view.findChild(RuleEditor)
    assert (editor.text.text(), editor.project.currentText()) == ("Never run `make release`.", "shop")
    editor.reject()


def test_search_finds_a_doc_a_deliberation_and_a_decision(qtbot, go_to, agent, project):
    write_files(project, {"docs/archive.md": "The archive server is read-only."})
    override(agent, "Reading from the archive")
    agent.bash("ls archive")
    view = go_to(SearchView)
    qtbot.keyClicks(view.words, "archive")
    until(lambda: {"Doc", "Deliberation", "Passed"} <= {badge for _, badge in rows(view.results)})
    pick(view.kind, "Docs")
    until(lambda: rows(view.results) == [("docs/archive.md", "Doc")])
    assert "The archive server is read-only." in text_of(view)


def test_insights_count_decisions_rules_and_shared_ports(go_to, agent, core, user_home):
    override(agent, "The old server")
    Agent(core, make_project(user_home / "blog"), "session-2").bash("ls")
    view = go_to(InsightsView)
    assert "100%\nof your answers overrode" in text_of(view)
    assert "27027: blog, shop" in text_of(view)
    assert "1 passed, 1 stopped" in control(view, "Calls a day").accessibleDescription()
    assert "shop: 2 enforced" in control(view, "Rules by project").accessibleDescription()
