"""A pretend agent that talks to the core directly. Its commands are never run."""

import json
import uuid
from dataclasses import replace

from tractatus_core import events


class Agent:
    def __init__(self, core, project, session_id="session-1", **caller):
        self.core = core
        self.project = project
        self.transcript = project.parent / f"{session_id}.jsonl"
        self.caller = events.Caller("claude-code", session_id, str(project), str(self.transcript), **caller)

    def send(self, event_type, *fields, **named):
        return self.core.governor.judge(event_type(self.caller, *fields, **named))

    def bash(self, command):
        return self.send(events.ToolRequested, "Bash", events.Shell(command))

    def write(self, path, content):
        return self.send(events.ToolRequested, "Write", events.WriteFile(path, content))

    def edit(self, path, old, new):
        return self.send(events.ToolRequested, "Edit", events.EditFile(path, (events.Replacement(old, new),)))

    def ran(self, command, succeeded=True, output=""):
        return self.send(events.ToolFinished, "Bash", events.Shell(command), succeeded, output)

    def wrote(self, path, content):
        self.write(path, content)
        (self.project / path).parent.mkdir(parents=True, exist_ok=True)
        (self.project / path).write_text(content)
        return self.send(events.ToolFinished, "Write", events.WriteFile(path, content), True)

    def prompt(self, text, origin="human"):
        """As in Claude Code, the transcript has the prompt only after the hook has returned."""
        self.caller = replace(self.caller, prompt_id=str(uuid.uuid4()))
        verdict = self.send(events.PromptSubmitted, text)
        row = {"type": "user", "promptId": self.caller.prompt_id, "turnOrigin": origin}
        self.record({**row, "message": {"role": "user", "content": text}})
        return verdict

    def record(self, row):
        with self.transcript.open("a") as file:
            print(json.dumps(row), file=file)

    def use_tokens(self, tokens):
        self.record({"type": "assistant", "message": {"usage": {"input_tokens": tokens}}})
