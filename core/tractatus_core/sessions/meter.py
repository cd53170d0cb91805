"""The pressure on one context, a session's or a subagent's, kept up to date from its transcript."""

import os
import threading
from collections import deque
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from tractatus_core.events import EditFile, EditNotebook, OtherTool, WriteFile
from tractatus_core.sessions.pressure import RECENT_CALLS, Level, Load, Pressure, measure
from tractatus_core.sessions.settings import PressureThresholds
from tractatus_core.sessions.transcript import (
    Called,
    Compacted,
    Fact,
    Follower,
    Padded,
    Prompted,
    Replied,
    Returned,
    Usage,
)
from tractatus_core.sessions.windows import Window

MOST_SAMPLES = 240
_MOST_TOKENS = 10**8
_CHARACTERS_PER_TOKEN = 4
_SHRUNK = 0.6  # a context this much smaller was compacted or rewound, though no row may say so
_OPEN = ("pending", "in_progress")
_PROMPTS_KEPT = 20
_IDS_KEPT = 200


class Sample(BaseModel):
    score: int
    level: Level
    compacted: bool = False  # just before this sample


class Meter:
    """Has a lock of its own, so that reading a transcript keeps no hook waiting."""

    def __init__(self, agent: str, follower: Follower | None = None) -> None:
        self.follower = follower
        self.window = Window(agent)
        self.reported_window = 0  # by a hook or by the transcript
        self.thresholds = PressureThresholds()
        self.instructions = 0
        self._lock = threading.RLock()
        self._start_over()

    def _start_over(self) -> None:
        self.pressure = Pressure()
        self.samples: tuple[Sample, ...] = ()
        self.prompts: tuple[Prompted, ...] = ()
        self.first_prompt = ""
        self.window = replace(self.window, most_tokens=0, compacted_at=0)
        self._tokens = self._messages = 0
        self._uncounted = 0  # characters that entered the context since the agent last counted it
        self._tasks: dict[str, tuple[str, str]] = {}
        self._folders: set[str] = set()
        self._failures: deque[bool] = deque(maxlen=RECENT_CALLS)
        self._seen: deque[tuple[str, str]] = deque(maxlen=_IDS_KEPT)
        self._measured: object = None

    @property
    def open_tasks(self) -> list[str]:
        return [text for text, status in list(self._tasks.values()) if status in _OPEN]

    def configure(self, user_home: Path, worktree: str, environment: Mapping[str, str] | None = None) -> None:
        with self._lock:
            self.window = self.window.configured(user_home, worktree, environment)

    def catch_up(self) -> None:
        with self._lock:
            if self.follower:
                replaced, facts = self.follower.read_on()
                if replaced:
                    self._start_over()
                for fact in facts:
                    self.take(fact)
            self._measure()

    def take(self, fact: Fact) -> None:
        match fact:
            case Usage() if 0 < fact.tokens < _MOST_TOKENS:
                self._count(fact)
            case Compacted(tokens, tokens_before, automatic):
                if automatic:
                    self.window = replace(self.window, compacted_at=min(tokens_before or self._tokens, _MOST_TOKENS))
                self._tokens, self._uncounted, self._messages = min(max(tokens, 0), _MOST_TOKENS), 0, 0
                self._sample(compacted=True)
            case Prompted(_, text, by_person):
                self._messages += 1
                self._uncounted += len(text)
                self.prompts = (*self.prompts, fact)[-_PROMPTS_KEPT:]
                self.first_prompt = self.first_prompt or text
                if by_person:
                    self._folders.clear()
            case Replied(reply_id, text):
                self._messages += self._is_new("reply", reply_id)
                self._uncounted += len(text)
            case Padded(characters):
                self._uncounted += characters
            case Called(call_id, _, action) if self._is_new("call", call_id):
                self._uncounted += len(repr(action))
                match action:
                    case WriteFile(path) | EditFile(path) | EditNotebook(path):
                        self._folders.add(os.path.dirname(path))
                    case OtherTool({"todos": list(todos), "whole": whole}):
                        self._plan(todos, whole)
            case Returned(call_id, succeeded, output) if self._is_new("result", call_id):
                self._uncounted += len(output)
                self._failures.append(succeeded is False)

    def _is_new(self, kind: str, row_id: str) -> bool:
        if row_id and (kind, row_id) in self._seen:
            return False
        self._seen.append((kind, row_id))
        return True

    def _count(self, usage: Usage) -> None:
        if usage.tokens == self._tokens:  # each row of one reply repeats its usage
            return
        shrank = usage.tokens < self._tokens * _SHRUNK
        if shrank:
            self._messages = self._messages * usage.tokens // self._tokens
        self._tokens, self._uncounted = usage.tokens, 0
        self.reported_window = usage.context_window or self.reported_window
        self.window = replace(self.window, most_tokens=max(self.window.most_tokens, usage.tokens))
        self._sample(compacted=shrank)

    def _plan(self, todos: list[Any], whole: bool) -> None:
        if whole:
            self._tasks = {}
        for todo in todos:
            key = todo["id"] or str(len(self._tasks) + 1)
            text, status = self._tasks.get(key, ("", _OPEN[0]))
            self._tasks[key] = (todo["text"] or text, todo["status"] or status)

    def _sample(self, *, compacted: bool) -> None:
        self._measure()
        samples = (*self.samples, Sample(score=self.pressure.score, level=self.pressure.level, compacted=compacted))
        if len(samples) > MOST_SAMPLES:  # the whole session stays in view, at half the detail
            samples = tuple(
                max(samples[start : start + 2], key=lambda sample: (sample.compacted, sample.score))
                for start in range(0, len(samples), 2)
            )
        self.samples = samples

    def _measure(self) -> None:
        # The agent, too, adds an estimate of what came after its last count. Being rough, ours is in thousands.
        estimate = round(self._uncounted / _CHARACTERS_PER_TOKEN / 1000) * 1000
        point, assumed = self.window.compaction_point(min(max(self.reported_window, 0), _MOST_TOKENS))
        load = Load(
            tokens=min(self._tokens + estimate, _MOST_TOKENS),
            compacts_at=point,
            messages=self._messages,
            tasks=max(len(self.open_tasks), len(self._folders)),
            errors=sum(self._failures),
            instructions=self.instructions,
        )
        if (given := (load, assumed, self.thresholds)) != self._measured:
            self._measured = given
            self.pressure = measure(load, self.thresholds, was=self.pressure.level, assumed=assumed)
