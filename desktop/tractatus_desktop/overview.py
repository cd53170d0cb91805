"""How things stand, in the words that the tray and the window share."""

from tractatus_core.core import Core
from tractatus_core.deliberation.question import Question, State
from tractatus_core.pauses import EVERYTHING
from tractatus_core.sessions.session import SessionView
from tractatus_desktop.gauge import Reading
from tractatus_desktop.widgets import describe_place


def overall_reading(core: Core) -> Reading:
    """The session under most pressure."""
    worst = max((view.pressure for view in core.sessions.views()), key=lambda p: (p.level.rank, p.score), default=None)
    return Reading(
        level=worst.level if worst else None,
        score=worst.score if worst else 0,
        paused=core.pauses.covers(EVERYTHING),
        wants_person=bool(core.referrals.desk.open_questions()),
    )


def headline(core: Core) -> str:
    if pause := core.pauses.get(EVERYTHING):
        return f"Paused until {pause.until.astimezone():%H:%M}" if pause.until else "Paused"
    if core.referrals.desk.away_since:
        return "Away: questions are kept for you"
    count = len(core.sessions.live())
    return {0: "Ready; no agent is working", 1: "Guarding 1 session"}.get(count, f"Guarding {count} sessions")


def session_place(view: SessionView) -> str:
    return describe_place(view.agent, view.worktree, view.branch)


def session_reading(core: Core, view: SessionView) -> Reading:
    return Reading(view.pressure.level, view.pressure.score, paused=core.pauses.covers(view.id))


def pressure_text(view: SessionView) -> str:
    return f"{view.pressure.level.capitalize()} pressure, {view.pressure.score}%"


def question_text(question: Question) -> str:
    return f"{'Missed' if question.state is State.MISSED else 'Waiting'}: {question.headline}"
