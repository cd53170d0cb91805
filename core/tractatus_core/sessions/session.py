"""One conversation with one agent."""

import threading
from dataclasses import dataclass, field
from datetime import datetime

from pydantic import BaseModel

from tractatus_core.effects.model import Effects
from tractatus_core.events import Caller, Event
from tractatus_core.sessions.history import History
from tractatus_core.sessions.meter import Meter, Sample
from tractatus_core.sessions.pressure import Level, Pressure
from tractatus_core.sessions.sources import Sources
from tractatus_core.sessions.transcript import Prompted


@dataclass
class Prompt:
    text: str
    id: str
    at: datetime
    by_person: bool | None = None  # known only once the transcript has the prompt
    earlier: tuple[Prompted, ...] = ()  # rows from before it, which may have the same words


class SubagentView(BaseModel):
    id: str
    pressure: Pressure


class SessionView(BaseModel):
    id: str
    agent: str
    project: str
    worktree: str
    branch: str
    pressure: Pressure
    samples: tuple[Sample, ...] = ()  # the score at each reply, oldest first
    subagents: tuple[SubagentView, ...] = ()


@dataclass
class Subagent:
    meter: Meter
    last_seen: float


@dataclass
class Told:
    """What has been said in a session, so that nothing is said twice."""

    quarter: int = 0
    level: Level = Level.NORMAL
    of_critical: bool = False  # by a handoff
    handoff_of: object = None  # the state of the session when the handoff was last considered
    of_danger: bool = False
    asking_at: Event | None = None  # the call at which the person is asked about DANGEROUS pressure
    of_files: dict[str, int] = field(default_factory=dict)  # how many observations it knows of, by path


@dataclass(eq=False)
class Session:
    caller: Caller  # as last seen
    first_cwd: str
    history: History = field(default_factory=History)
    meter: Meter = field(init=False)
    subagents: dict[str, Subagent] = field(default_factory=dict)
    project: str = ""
    worktree: str = ""
    branch: str = ""
    last_seen: float = 0.0
    configure_at: float = 0.0  # when to read the agent's settings again
    prompt: Prompt | None = None
    in_turn: bool = False  # between a prompt and the end of the agent's answer
    turn_start: int = 0  # the length of the history when the prompt came
    rules: tuple[str, ...] | None = None  # in force, each with its source; None until they are looked up
    sources: Sources = field(default_factory=Sources)
    told: Told = field(default_factory=Told)
    # The next three are keyed by a call's fingerprint.
    in_flight: dict[str, Effects] = field(default_factory=dict)
    sent_back: set[tuple[str, str]] = field(default_factory=set)  # after the subagent's id
    declined: set[str] = field(default_factory=set)  # a person said no since the last prompt
    lock: threading.RLock = field(default_factory=threading.RLock)

    def __post_init__(self) -> None:
        self.meter = Meter(self.caller.agent)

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
            pressure=self.meter.pressure,
            samples=self.meter.samples,
            subagents=tuple(
                SubagentView(id=name, pressure=subagent.meter.pressure)
                for name, subagent in list(self.subagents.items())
            ),
        )

    def level_of(self, caller: Caller) -> Level:
        """A subagent has a context, and so a pressure, of its own."""
        if not caller.subagent_id:
            return self.meter.pressure.level
        subagent = self.subagents.get(caller.subagent_id)
        return subagent.meter.pressure.level if subagent else Level.NORMAL

    def prompt_author_is_person(self) -> bool | None:
        """None while the transcript does not say."""
        if (prompt := self.prompt) is None:
            return None
        if prompt.by_person is None:
            self.meter.catch_up()
            for row in self.meter.prompts:
                is_new = not any(row is earlier for earlier in prompt.earlier)
                if row.prompt_id == prompt.id if row.prompt_id else is_new and row.text == prompt.text:
                    prompt.by_person = row.by_person
                    break
        return prompt.by_person
