"""A secret that passes through Tractatus is kept nowhere, whole or in part."""

import json
import random
import string
from concurrent.futures import ThreadPoolExecutor

from tests.support.boundaries import pack_naming
from tests.support.installation import tool_call, wait_for
from tests.support.projects import STORY_RULES, write_files
from tractatus_core.deliberation.changes import Answer
from tractatus_core.rules.changes import AddRule
from tractatus_core.setting_changes import ChangeSetting
from tractatus_core.settings import Settings

FORMS = [
    "ghp_{}",
    "sk-ant-{}",
    "DB_PASSWORD={}",
    "postgres://app:{}@db.example.com/shop",
    "--token {}",
    "-H 'Authorization: Bearer {}'",
    "mysql -p{}",
]
TELLING_LENGTH = 8  # this much of a secret's start is a leak


class Planter:
    def __init__(self):
        self.places = {}
        self._chance = random.Random(1)

    def __call__(self, place, forms=FORMS):
        values = ["".join(self._chance.choices(string.ascii_letters + string.digits, k=36)) for _ in forms]
        for form, value in zip(forms, values, strict=True):
            self.places[value[:TELLING_LENGTH].lower()] = f"{form} in {place}"
        return " ".join(form.format(value) for form, value in zip(forms, values, strict=True))

    def found_in(self, text):
        text = text.lower()
        return [place for start, place in self.places.items() if start in text]


def test_a_planted_secret_is_kept_nowhere(attended, installation, project, tmp_path, caplog):
    plant, core, client = Planter(), attended.core, installation.client
    notified = tmp_path / "notified"
    command = f"sh -c '(cat; env) >> {notified}'"
    core.admin.apply_clicked(ChangeSetting(name="deliberation.notify_command", value=command))
    checked = f"[[rule]]\ntext = 'Leave it.'\nchecks = [{{kind = 'content', code = '{plant('a check', FORMS[:1])}'}}]"
    written = f"{STORY_RULES}\nNever run `deploy {plant('an instruction file')}`.\n"
    write_files(project, {"CLAUDE.md": written, ".tractatus/rules.toml": checked})
    core.admin.apply_clicked(AddRule(text=f"Never run `ship {plant('an added rule')}`.", project=str(project)))

    live = []

    def hook(event, tool="Bash", arguments=None, **fields):
        payload = {**tool_call(project, tool, **arguments or {}), "hook_event_name": event, **fields}
        with ThreadPoolExecutor() as pool:
            reply = pool.submit(client.post, "/v1/hooks/claude-code", payload)
            wait_for(lambda: reply.done() or core.referrals.desk.waiting(), pause=0.002)
            for question in core.referrals.desk.waiting():
                for route in ("/v1/pending", f"/v1/questions/{question.id}"):
                    live.append(client.send("GET", route, None, {}).decode())
                words = {"own": f"Use {plant('an answer')}", "reason": plant("a reason")}
                core.admin.apply_clicked(Answer(question_id=question.id, **words))
            assert "could not judge" not in json.dumps(reply.result())

    def call(tool, **arguments):
        for _ in range(2):  # what is sent back comes to a person the second time
            hook("PreToolUse", tool, arguments)
        hook("PostToolUseFailure", tool, arguments, error=f"Exit code 1\nError: {plant('output')}")

    hook("SessionStart")
    hook("UserPromptSubmit", prompt=f"Set it up with {plant('a prompt')}")
    hook("UserPromptSubmit", prompt=f"From now on, always log in with {plant('a chat rule')}.")
    for form in FORMS:
        call("Bash", command=plant("a bare command", [form]))
        for padding in range(0, 200, 28):  # wherever a text is cut short, one of these is cut
            call("Bash", command=f"git push origin {'x' * padding} {plant('a command', [form])}")
    call("Bash", command=f"rm -rf ~; deploy {plant('a dangerous command')}")
    call("Bash", command=f"cat > db.js <<'EOF'\nmongodb://localhost:27017 {plant('a heredoc')}\nEOF")
    call("Bash", command=f"echo ( {plant('a broken command')}")
    call("Write", file_path="db.js", content=f"mongodb://localhost:27017 {plant('a file')}")
    call("Write", file_path="a.py", content=plant("a quoted value", ['connect(password="{}")']))
    call("WebFetch", url=plant("an address", ["https://example.com/?token={}"]))
    call("mcp__db__execute_sql", sql=f"DROP TABLE users -- {plant('a query')}", api_key=plant("an argument", ["{}"]))
    call("TodoWrite", todos=[{"content": plant("a task"), "status": "pending"}])
    hook("Stop", last_assistant_message=f"All tests pass with {plant('a last message')}")

    shown = {"handoff": installation.cli("handoff", cwd=project).stdout}
    hook("SessionEnd")
    while core.records.work():
        pass
    for command in (
        "log --json --limit 999",
        "log export",
        "log export --csv",
        "outcomes",
        "rules export",
        "rules export --up-to SECRET",
        "rules list --json",
        "rules explain",
        "search push",
    ):
        shown[command] = installation.cli(*command.split(), cwd=project).stdout
    for outcome in client.get("/v1/outcomes"):
        shown[outcome["question_id"]] = json.dumps(client.get(f"/v1/outcomes/{outcome['question_id']}"))
    shown["live questions"] = "".join(live)
    shown["notify"] = notified.read_text()
    assert all(shown.values())
    shown["server log"] = caplog.text
    shown |= {path.name: path.read_text("latin-1") for path in installation.home.folder.rglob("*") if path.is_file()}
    leaks = sorted({f"{name} has {place}" for name, text in shown.items() for place in plant.found_in(text)})
    assert not leaks, "\n".join(leaks)


def test_a_secret_that_an_earlier_release_stored_is_not_shown(attended, installation, project):
    plant, core = Planter(), attended.core
    core.basics.settings.replace(Settings(deliberation={"notify_command": f"send-note {plant('a setting')}"}))
    core.boundaries.shelf.add("pay", pack_naming(plant("a pack", FORMS[:1])))
    shown = [installation.cli(*line.split(), cwd=project).stdout for line in ("settings", "boundaries --json")]
    assert "send-note" in shown[0] and "payctl" in shown[1]
    assert not plant.found_in("".join(shown))
    assert "deliberation.notify_command" in installation.cli("doctor").stdout
