"""The overview, which is also the first-run screen."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tractatus_core.deliberation.changes import ExtendException, RevokePrecedent
from tractatus_core.deliberation.precedents import Precedent
from tractatus_core.pauses import Pause, Resume
from tractatus_core.store.backups import damage_notice
from tractatus_core.text import one_line
from tractatus_desktop import overview
from tractatus_desktop.bridge import Bridge
from tractatus_desktop.gauge import Reading
from tractatus_desktop.widgets import describe_place
from tractatus_desktop.window.agents import agent_rows, agents_health, is_first_run, settings_stamps
from tractatus_desktop.window.panels import Column, action, dotted, local_time, project_name
from tractatus_desktop.window.rows import Row
from tractatus_desktop.window.view import View
from tractatus_localapi.health import Health

_MOST_QUESTIONS_SHOWN = 20
_WELCOME = (
    "Write your rules in CLAUDE.md or AGENTS.md, as you do now, and connect your agent. Tractatus stays silent on "
    "ordinary work, sends the agent back when it breaks a rule, and asks you when the decision is yours."
)


@dataclass(frozen=True)
class _Snapshot:
    notice: str
    questions: list[tuple[str, str, str]]  # id, title, place
    follow_ups: list[Precedent]
    sessions: list[tuple[str, str, str, Reading]]  # id, place, pressure
    agents: dict[str, Health]
    stamps: list[int]


class OverviewView(View):
    title = "Overview"

    def __init__(self, bridge: Bridge, program: Path) -> None:
        super().__init__(bridge)
        self._program = program
        self._column = Column("Overview")
        self._shown: _Snapshot | None = None
        self.body.addWidget(self._column)

    def refresh(self) -> None:
        self.load(lambda: self._read(None), self._show)

    def follow(self) -> None:
        if shown := self._shown:
            self.load(lambda: self._read(shown), self._show)

    def _read(self, last: _Snapshot | None) -> _Snapshot:
        core = self.core
        stamps = settings_stamps(core.basics.home)
        return _Snapshot(
            notice=damage_notice(core.basics.home),
            questions=[
                (one.id, one_line(overview.question_text(one), 90), describe_place(one.agent, one.worktree, one.branch))
                for one in core.referrals.desk.open_questions()[:_MOST_QUESTIONS_SHOWN]
            ],
            follow_ups=core.referrals.precedents.follow_ups(due=True),
            sessions=[
                (one.id, overview.session_place(one), overview.pressure_text(one), overview.session_reading(core, one))
                for one in core.sessions.views()
            ],
            agents=last.agents if last and last.stamps == stamps else agents_health(core.basics.home),
            stamps=stamps,
        )

    def _show(self, snapshot: _Snapshot) -> None:
        if snapshot != self._shown:
            self._shown = snapshot
            with self._column.rebuilding():
                self._fill(snapshot)

    def _fill(self, snapshot: _Snapshot) -> None:
        column = self._column
        column.add_text(snapshot.notice)
        if is_first_run(snapshot.agents):
            column.add_text("Make your standing instructions hold", bold=True)
            column.add_text(_WELCOME)
            column.add_buttons(action("See what it would have stopped in my last 30 days", self.replay_wanted.emit))
        self._add_questions(snapshot)
        self._add_follow_ups(snapshot)
        self._add_sessions(snapshot)
        column.add_heading("Agents")
        column.add(*agent_rows(self, self._program, snapshot.agents, offer_disconnect=False))

    def _add_questions(self, snapshot: _Snapshot) -> None:
        if snapshot.questions:
            self._column.add_heading("For you to decide")
        for question_id, title, place in snapshot.questions:
            row = Row(title, place)
            row.add_button("Open", partial(self.question_wanted.emit, question_id))
            self._column.add(row)

    def _add_follow_ups(self, snapshot: _Snapshot) -> None:
        if snapshot.follow_ups:
            self._column.add_heading("Follow-ups due")
        for due in snapshot.follow_ups:
            made = f"set aside on {local_time(due.made_at)}"
            row = Row(one_line(due.statement, 90), dotted(project_name(due.project), made, one_line(due.reason, 120)))
            row.add_button("Extend", partial(self.apply, ExtendException(precedent_id=due.id)))
            row.add_button("Done", partial(self.apply, RevokePrecedent(precedent_id=due.id)))
            self._column.add(row)

    def _add_sessions(self, snapshot: _Snapshot) -> None:
        if snapshot.sessions or not is_first_run(snapshot.agents):
            self._column.add_heading("Sessions")
            self._column.add_text("" if snapshot.sessions else "No agent is working just now.", muted=True)
        for session_id, place, pressure, reading in snapshot.sessions:
            row = Row(place, pressure, reading)
            row.add_button("Details", self.pressure_wanted.emit)
            if self.core.pauses.get(session_id):
                row.add_button("Resume", partial(self.apply, Resume(session_id=session_id)))
            elif not reading.paused:
                row.add_button("Pause", partial(self.apply, Pause(session_id=session_id)))
            self._column.add(row)
