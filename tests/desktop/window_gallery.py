"""Pictures of every view, empty and full: python -m tests.desktop.window_gallery FOLDER [light|dark]"""

import random
import sys
from datetime import timedelta

from PySide6.QtWidgets import QDialog

from tests.desktop.gallery import main
from tests.support.agent import Agent
from tests.support.projects import make_project, write_files
from tests.support.transcripts import bash, write_past_session
from tests.support.window import control, settle, until
from tractatus_core.deliberation.changes import Answer
from tractatus_core.deliberation.option import FOR_NOW
from tractatus_core.store.tables import AuditEntry
from tractatus_desktop.window.activity import ActivityView
from tractatus_desktop.window.replaying import ReplayView
from tractatus_desktop.window.rules import RulesView
from tractatus_desktop.window.search import SearchView
from tractatus_desktop.window.settings.view import SettingsView

BILLING_RULES = """# Billing
- Use MongoDB on port 27027.
- Use pnpm, not npm.
- Never edit files in `migrations/`.
- Run `pnpm test` before you commit.
- No `console.log` in `src/`.
- Keep functions short.
- Prefer clear names to comments.
"""


def each_view(window, suffix):
    window.open()
    for row in range(window.sidebar.count()):
        window.sidebar.setCurrentRow(row)
        yield f"{settle(window.view).title.lower()}-{suffix}", window.grab()


def fill(agent):
    core, clock, chance = agent.core, agent.core.basics.clock, random.Random(1)
    today = clock.now()
    for days in range(29, 0, -1):
        clock.now = lambda days=days: today - timedelta(days=days)
        for _ in range(chance.randrange(10, 90) if days % 7 > 1 else 0):
            outcome = chance.choices(["pass", "refuse", "allow"], [94, 4, 2])[0]
            core.basics.audit.record(
                AuditEntry(event="ToolRequested", outcome=outcome, tool="Bash", summary="pnpm test")
            )
    del clock.now

    billing = Agent(core, make_project(agent.project.parent / "billing", {"CLAUDE.md": BILLING_RULES}), "billing")
    write_files(billing.project, {"docs/database.md": "# Database\n\nMongoDB listens on 27027, behind the proxy.\n"})
    for name in ("one", "two"):
        calls = [
            bash("npm install zod"),
            bash("ls"),
            bash("npm run lint"),
            bash("npm test"),
            bash("mongosh --port 27017"),
        ]
        write_past_session(agent.project.parent, name, calls, cwd=billing.project, at=today - timedelta(days=2))
    for command in ("git status", "npm install zod", "pnpm add zod", "mongosh --port 27017"):
        billing.bash(command)
    question = billing.bash("mongosh --port 27017").question
    core.admin.apply_clicked(Answer(question_id=question.id, option=FOR_NOW, reason="Copying from the old server"))
    billing.write("src/pay.ts", "console.log(total);\n")
    billing.use_tokens(140_000)
    billing.bash("git reset --hard; npm publish")
    agent.bash("git push origin work")
    core.governor.tick()


def window_screens(desktop, agent):
    window = desktop.window
    yield from each_view(window, "empty")
    fill(agent)
    window.go_to(SearchView).words.setText("mongo")
    replay = window.go_to(ReplayView)
    replay.start()
    until(lambda: replay.stops.rows.items)
    yield from each_view(window, "full")

    control(settle(window.go_to(ActivityView)), "Decisions").setCurrentIndex(window.view.entries.rows.index(0))
    control(window, "This was wrong…").click()
    yield "activity-wrong", settle(window.view).grab()
    control(settle(window.go_to(RulesView)), "New rule…").click()
    editor = window.findChild(QDialog)
    editor.text.setText("Never run `npm install`.")
    until(editor.past.text)
    yield "rule-editor", editor.grab()
    editor.reject()
    for tab in ("Boundaries", "Deliberation", "Authority"):
        window.go_to(SettingsView).select(tab)
        settle(window.view)
        yield f"settings-{tab.lower()}", window.grab()
    control(window, "Enrol with a passphrase…").click()
    yield "enrolment", window.view.findChild(QDialog).grab()


if __name__ == "__main__":
    main(*sys.argv[1:], screens=window_screens)
