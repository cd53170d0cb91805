"""How each kind of input reaches its reader: by the way that it would in use. Commands are judged, never run."""

import json
import tomllib
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from shlex import quote

from tests.fuzz.mutation import mutated, reshaped
from tests.support.projects import write_files
from tractatus_core import events
from tractatus_core.deliberation.referrals import Referral
from tractatus_core.errors import BadInput
from tractatus_localapi.agents import ADAPTERS

SEEDS = tomllib.loads(Path(__file__).with_name("seeds.toml").read_text())

_TOML_FILES = (".tractatus/rules.toml", ".tractatus/boundaries.toml", ".codex/config.toml", "pyproject.toml")
_JSON_FILES = (".claude/settings.json", ".gemini/settings.json", ".claude/instruction-history.json", "package.json")


class Fuzzer:
    def __init__(self, agent, chance, seeds=SEEDS):
        self.agent = agent
        self.chance = chance
        self.seeds = seeds
        self._sessions = count()

    def text(self, kind):
        return mutated(self.seeds[kind], self.chance)

    def data(self, kind):
        return reshaped(json.loads(self.chance.choice(self.seeds[kind])), self.chance)

    def judge(self, event):
        core = self.agent.core
        verdict = core.governor.judge(event)
        if isinstance(verdict, Referral):
            core.referrals.desk.withdraw(verdict.question.id)
            verdict = core.governor.conclude(verdict)
        assert "internal error" not in verdict.reason + verdict.to_person, event
        return verdict

    def new_caller(self):
        return replace(self.agent.caller, session_id=f"fuzzed-{next(self._sessions)}")

    def call(self, action):
        self.judge(events.ToolRequested(self.agent.caller, "Tool", action))
        self.judge(events.ToolFinished(self.agent.caller, "Tool", action, True))

    def run(self, *commands):
        self.call(events.Shell(self.chance.choice(commands)))

    def with_file(self, name, text):
        """An agent writes the file; then a session starts with it there."""
        self.call(events.WriteFile(name, text))
        path, caller = self.agent.project / name, self.new_caller()
        write_files(self.agent.project, {name: text})
        try:
            self.judge(events.SessionStarted(caller))
            self.judge(events.SettingsChanged(caller, str(path)))
            for action in (events.Shell("make ship && git commit -m x"), events.WriteFile("src/a.ts", "a\n")):
                verdict = self.judge(events.ToolRequested(caller, "Tool", action))
                assert "could not judge" not in verdict.reason, (name, text)
            self.judge(events.SessionEnded(caller))
        finally:
            path.unlink()

    def shell(self):
        self.run(self.text("shell"))

    def sed(self):
        script = quote(self.text("sed"))
        self.run(*(f"{program} {script} src/app.py" for program in ("sed -i", "sed -Ei", "perl -pi -e")))

    def python(self):
        self.run(f"python -c {quote(self.text('python'))}")

    def javascript(self):
        code = quote(self.text("javascript"))
        self.run(*(f"{program} -e {code}" for program in ("node", "ruby", "perl")))

    def powershell(self):
        self.call(events.Shell(self.text("powershell"), "powershell"))

    def sql(self):
        self.run(f"psql -h db.example.com -c {quote(self.text('sql'))}")

    def patch(self):
        text = self.text("patch")
        self.call(events.Patch(text))
        self.run(f"git apply <<< {quote(text)}", f"patch -p1 <<< {quote(text)}")

    def recipes(self):
        write_files(self.agent.project, dict.fromkeys(("Makefile", "justfile", "package.json"), self.text("recipes")))
        self.run("make go; just go b; npm run go")

    def pattern(self):
        check = f'{{ kind = "command", command = {json.dumps(self.text("pattern"), ensure_ascii=False)} }}'
        self.with_file(".tractatus/rules.toml", f'[[rule]]\ntext = "No."\nchecks = [{check}]\n')

    def settings(self):
        self.with_file(self.chance.choice(_TOML_FILES), self.text("toml"))
        self.with_file(
            self.chance.choice(_JSON_FILES), self.chance.choice((self.text("json"), json.dumps(self.data("json"))))
        )

    def instructions(self):
        self.with_file(self.chance.choice(("AGENTS.md", ".claude/rules/a.md")), self.text("prose"))

    def chat(self):
        caller = self.new_caller()
        self.judge(events.PromptSubmitted(caller, self.text("prose")))
        self.judge(events.ToolFinished(caller, "Bash", events.Shell("pytest"), None, self.text("prose")))
        self.judge(events.TurnEnded(caller, self.text("prose")))
        self.judge(events.SessionEnded(caller))

    def transcripts(self):
        self.agent.transcript.write_text("".join(f"{json.dumps(self.data('rows'))}\n" for _ in range(5)))
        for name in ADAPTERS:
            caller = replace(self.new_caller(), agent=name)
            self.judge(events.PromptSubmitted(caller, "Go on."))
            self.judge(events.ToolRequested(caller, "Bash", events.Shell("ls")))
            self.judge(events.TurnEnded(caller, "Done."))
            self.judge(events.SessionEnded(caller))

    def payloads(self):
        adapter = self.chance.choice(list(ADAPTERS.values()))
        common = {"session_id": "a", "transcript_path": "/a", "agent_id": None, "prompt": "Go on.", "model": "a"}
        common |= {"context_window": {"context_window_size": 9}, "last_assistant_message": "Done.", "file_path": "a"}
        common |= {"cwd": str(self.agent.project)}
        call = self.data("calls")
        for name in adapter.moments:
            payload = {**common, **(call if isinstance(call, dict) else {}), "hook_event_name": name}
            payload = self.chance.choice((payload, reshaped(payload, self.chance)))
            with suppress(BadInput):
                if event := adapter.read(json.dumps(payload).encode())[1]:
                    adapter.reply(name, self.judge(event), event)


FAMILIES = [
    *(Fuzzer.shell, Fuzzer.sed, Fuzzer.python, Fuzzer.javascript, Fuzzer.powershell, Fuzzer.sql, Fuzzer.patch),
    *(Fuzzer.recipes, Fuzzer.pattern, Fuzzer.settings, Fuzzer.instructions, Fuzzer.chat, Fuzzer.transcripts),
    Fuzzer.payloads,
]
