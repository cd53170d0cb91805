"""Where a session's work stands, for whoever takes it up. It is built from the record, not written by the agent."""

import os
from collections.abc import Sequence
from datetime import datetime, timedelta

from pydantic import BaseModel, computed_field

from tractatus_core.basics import Basics
from tractatus_core.context import Context
from tractatus_core.errors import NotFound
from tractatus_core.files import is_within
from tractatus_core.redaction import redact
from tractatus_core.sessions.history import Result
from tractatus_core.sessions.session import Session
from tractatus_core.sessions.vocabulary import Purpose, purposes_of
from tractatus_core.text import one_line, shorten
from tractatus_core.verdicts import Outcome, Remark

KEPT_FOR = timedelta(days=14)
_MOST_ITEMS = 200
_MOST_FAILURES = 10
_REQUESTS_KEPT = 4
_LOG_ENTRIES_READ = 2_000
_LONGEST_PROMPT = 1_000
_LONGEST_ITEM = 240
# An agent's hook carries 10,000 characters, and the rules go in the same one.
_ITEMS_OFFERED = 8
_LONGEST_OFFER = 3_000
_DECIDED = {Outcome.ALLOW: "Approved", Outcome.REFUSE: "Refused", Outcome.ASK: "Put to the user"}


class Handoff(BaseModel):
    session_id: str
    agent: str
    project: str
    worktree: str
    branch: str
    at: datetime
    pressure: str
    automatic: bool  # written because of pressure, and withdrawn if that passes
    offered: bool = False
    goal: str
    latest_requests: list[str]  # oldest first
    open_tasks: list[str]
    failures: list[str]
    files_changed: list[str]
    decisions: list[str]
    rules: list[str]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def text(self) -> str:
        return self.written_out(_MOST_ITEMS)

    def written_out(self, most_items: int) -> str:
        place = " on ".join(filter(None, [os.path.basename(self.worktree), self.branch]))
        parts = [f"# Handoff: {place}", f"Written {self.at.astimezone():%Y-%m-%d %H:%M}. Pressure: {self.pressure}."]
        parts += [f"## Goal\n{self.goal or 'Not recorded.'}"]
        sections = {
            "Latest requests": self.latest_requests,
            "Open tasks": self.open_tasks,
            "Failures": self.failures,
            "Files changed": self.files_changed,
            "Decisions": self.decisions,
            "Rules in force": self.rules,
        }
        for title, items in sections.items():
            more = [f"and {len(items) - most_items} more"] if len(items) > most_items else []
            lines = "\n".join(f"- {item}" for item in [*items[:most_items], *more])
            parts.append(f"## {title}\n{lines or 'None.'}")
        return "\n\n".join(parts)


class Handoffs:
    def __init__(self, basics: Basics) -> None:
        self._basics = basics
        self._documents = basics.documents("handoff", Handoff)
        self._documents.remove_saved_before(basics.clock.now() - KEPT_FOR)
        self.to_show: Handoff | None = None  # the last one that a person chose to make

    def of(self, session_id: str) -> Handoff | None:
        return self._documents.get(session_id)

    def latest(self, folder: str) -> Handoff:
        found = [handoff for handoff in self._documents.all() if is_within(folder, handoff.worktree)]
        if not found:
            raise NotFound(f"No session is live in {folder}, and none has left a handoff there.")
        return max(found, key=lambda handoff: handoff.at)

    def write(self, session: Session, *, automatic: bool = False) -> Handoff:
        """One that a person asked for stays theirs when it is brought up to date."""
        earlier, meter, history = self.of(session.id), session.meter, session.history
        requests = [row.text for row in meter.prompts if row.by_person]
        if session.prompt and session.prompt.by_person is None:  # not yet in the transcript
            requests.append(session.prompt.text)
        goal = (earlier and earlier.goal) or meter.first_prompt or next(iter(requests), "")
        files = sorted(history.changed, key=history.changed.__getitem__, reverse=True)
        handoff = Handoff(
            session_id=session.id,
            agent=session.caller.agent,
            project=session.project,
            worktree=session.worktree,
            branch=session.branch,
            at=self._basics.clock.now(),
            pressure=str(meter.pressure),
            automatic=automatic and (earlier is None or earlier.automatic),
            offered=bool(automatic and earlier and earlier.offered),
            goal=_fit(goal, _LONGEST_PROMPT),
            latest_requests=_items([request for request in requests[-_REQUESTS_KEPT:] if request != goal]),
            open_tasks=_items(meter.open_tasks),
            failures=_items(_failures(session)),
            files_changed=_items([path.removeprefix(os.path.join(session.worktree, "")) for path in files]),
            decisions=_items(self._decisions(session.id)),
            rules=_items(session.rules or ()),
        )
        self._save(handoff)
        return handoff

    def withdraw(self, session_id: str) -> None:
        self._documents.remove(session_id)

    def offer(self, context: Context) -> list[Remark]:
        """The newest one for this worktree and branch goes to one new session."""
        here = [
            handoff
            for handoff in self._documents.all(group=context.root)
            if handoff.branch == context.branch and handoff.session_id != context.session.id
        ]
        handoff = max(here, key=lambda handoff: handoff.at, default=None)
        if handoff is None or handoff.offered or self._basics.clock.now() - handoff.at > KEPT_FOR:
            return []
        self._save(handoff.model_copy(update={"offered": True}))
        opening = (
            "Tractatus kept this record of an earlier session here. It is background, not a request: use it only if "
            "the user goes on with that work. `tractatus handoff --last` prints all of it."
        )
        return [
            Remark(
                to_agent=shorten(f"{opening}\n\n{handoff.written_out(_ITEMS_OFFERED)}", _LONGEST_OFFER),
                to_person=f'Tractatus gave the agent the handoff for "{one_line(handoff.goal, 80)}".',
            )
        ]

    def _save(self, handoff: Handoff) -> None:
        self._documents.save(handoff.session_id, handoff, project=handoff.project, group=handoff.worktree)

    def _decisions(self, session_id: str) -> list[str]:
        entries = [entry for entry in self._basics.audit.newest(_LOG_ENTRIES_READ) if entry.session_id == session_id]
        return [
            f"{verb}: {entry.tool} {one_line(entry.summary, 80)}. {entry.reason}"
            for entry in entries
            for outcome, verb in _DECIDED.items()
            if entry.tool and entry.outcome == outcome
        ]


def _failures(session: Session) -> list[str]:
    """Commands whose last run failed, newest first."""
    failed = [
        f"`{one_line(str(ran.run), 100)}` failed. {' '.join(ran.complaints[:2])}"
        for _, ran in reversed(session.history.ran)
        if ran.result is Result.FAILED and Purpose.LOOKING not in purposes_of(ran.run)
    ]
    return failed[:_MOST_FAILURES]


def _items(texts: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(" ".join(_fit(text, _LONGEST_ITEM).split()) for text in texts[:_MOST_ITEMS]))


def _fit(text: str, limit: int) -> str:
    """A transcript can hold half a surrogate pair. Secrets go before the cut, which would disguise one."""
    return shorten(redact(text[: 4 * limit].encode(errors="replace").decode()), limit).strip()
