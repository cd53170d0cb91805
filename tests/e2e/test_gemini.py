"""The real Gemini CLI against the real program."""

import pytest

from tests.support.projects import STORY_RULES
from tractatus_core.context import Service
from tractatus_core.events import PromptSubmitted, SessionStarted, ToolRequested, TurnEnded
from tractatus_core.verdicts import Finding, Remark, Stance


def write_port(name, port):
    return {"tool": "write_file", "input": {"file_path": name, "content": f"mongodb://localhost:{port}\n"}}


def shell(command, **arguments):
    return {"tool": "run_shell_command", "input": {"command": command, **arguments}}


@pytest.fixture(autouse=True)
def connected(project, installation):
    (project / "GEMINI.md").write_text(STORY_RULES)
    assert installation.cli("connect", "gemini").returncode == 0


def test_it_is_refused_and_then_allowed(gemini, installation, project):
    installation.start("serve")
    (project / "src").mkdir()

    written, ran, corrected = gemini(
        write_port("wrong.js", 27017),
        shell("echo mongodb://localhost:27017 > wrong.py", dir_path="src"),
        write_port("db.js", 27027),
    )["tool_results"]

    assert "Use MongoDB on port 27027." in written["content"]
    assert "src/wrong.py" in ran["content"]
    assert not list(project.rglob("wrong.*"))
    assert not corrected["is_error"]
    assert (project / "db.js").read_text() == "mongodb://localhost:27027\n"


def test_a_server_that_cannot_start_refuses_the_call_but_not_the_prompt(gemini, installation, project):
    installation.home.database.mkdir()
    (refused,) = gemini(shell("touch marker"))["tool_results"]
    assert "Tractatus could not judge this call" in refused["content"]
    assert not (project / "marker").exists()


class Talkative(Service):
    def __init__(self):
        self.prompts = []

    def observe(self, context):
        match context.event:
            case PromptSubmitted(text=text):
                self.prompts.append(text)
            case SessionStarted():
                yield Remark("Never wear odd socks.")
            case ToolRequested():
                yield Remark("Mind the gap.")

    def examine(self, context):
        if isinstance(context.event, TurnEnded) and not context.event.continued:
            yield Finding("test", Stance.REFUSE, "test", "Always wave goodbye.", "a test", "ends the turn")


def test_what_we_say_reaches_the_model_and_never_comes_back_as_a_prompt(gemini, attended):
    service = Talkative()
    attended.core.governor._services.append(service)

    run = gemini(shell("true"), prompt="Tidy up.")

    heard = " ".join(part["text"] for part in run["context"])
    assert "Never wear odd socks." in heard
    assert "Always wave goodbye." in heard
    assert "Mind the gap." in run["tool_results"][0]["content"]
    assert service.prompts == ["Tidy up."]
