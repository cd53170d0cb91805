"""One conversation with one agent."""

import threading
from dataclasses import dataclass, field
from datetime import datetime

from pydantic import BaseModel

from tractatus_core.effects.model import Effects
from tractatus_core.events import Caller
from tractatus_core.sessions.history import History
from tractatus_core.sessions.pressure import Pressure, measure
from tractatus_core.sessions.transcript import Compacted, Follower, Prompted, Usage


@dataclass
class Prompt:
    text: str
    id: str
    at: datetime
    by_person: bool | None = None  # known only once the transcript has the prompt


class SessionView(BaseModel):
    id: str
    agent: str
    project: str
    worktree: str
    branch: str
    pressure: Pressure


@dataclass(eq=False)
class Session:
    caller: Caller  # as last seen
    first_cwd: str
    history: History = field(default_factory=History)
    follower: Follower | None = None
    project: str = ""
    worktree: str = ""
    branch: str = ""
    last_seen: float = 0.0
    prompt: Prompt | None = None
    in_turn: bool = False  # between a prompt and the end of the agent's answer
    tokens: int = 0
    context_window: int | None = None
    # The next three are keyed by a call's fingerprint.
    in_flight: dict[str, Effects] = field(default_factory=dict)
    sent_back: set[str] = field(default_factory=set)
    declined: set[str] = field(default_factory=set)  # a person said no since the last prompt
    lock: threading.RLock = field(default_factory=threading.RLock)

    @property
    def id(self) -> str:
        return self.caller.session_id

    def view(self) -> SessionView:
        return SessionView(
            id=self.id,
            agent=self.caller.agent,
            project=self.project,
            worktree=self.worktree,
            branch=self.branch,
            pressure=measure(self.tokens, self.context_window),
        )

    def prompt_author_is_person(self) -> bool | None:
        """None while the transcript does not say."""
        if self.prompt and self.prompt.by_person is None:
            self.catch_up()
        return self.prompt.by_person if self.prompt else None

    def catch_up(self) -> None:
        with self.lock:
            for fact in self.follower.new_facts() if self.follower else ():
                match fact:
                    case Usage(tokens, context_window=window):
                        self.tokens, self.context_window = tokens, window or self.context_window
                    case Compacted(tokens):
                        self.tokens = tokens
                    case Prompted(prompt_id, text, by_person) if self.prompt and self.prompt.by_person is None:
                        if prompt_id == self.prompt.id if prompt_id else text == self.prompt.text:
                            self.prompt.by_person = by_person
