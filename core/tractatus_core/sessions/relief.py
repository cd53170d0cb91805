"""What is done about pressure. Most sessions compact and carry on, so by default only DANGEROUS is ever mentioned."""

from collections.abc import Callable, Iterator

from pydantic import BaseModel

from tractatus_core.basics import Basics
from tractatus_core.context import Context
from tractatus_core.events import PromptSubmitted, ToolRequested
from tractatus_core.sessions.handoff import Handoffs
from tractatus_core.sessions.pressure import Level, Pressure
from tractatus_core.sessions.session import Session
from tractatus_core.sessions.settings import SessionSettings, Verbosity
from tractatus_core.sessions.tracker import STEPS_KEPT_FOR
from tractatus_core.verdicts import Choice, Finding, Remark, Stance

_HAND_OFF = (
    "The user chose to hand this work off to a new session. Make no more calls. Say in a few lines where things "
    "stand, and end your turn."
)


class _Warned(BaseModel):
    """Stored under a session's id."""


class Relief:
    def __init__(self, basics: Basics, handoffs: Handoffs, can_ask: Callable[[], bool]) -> None:
        self._warned = basics.documents("danger_told", _Warned)
        self._warned.remove_saved_before(basics.clock.now() - STEPS_KEPT_FOR)
        self._handoffs = handoffs
        self._can_ask = can_ask

    def remarks(self, context: Context, settings: SessionSettings) -> Iterator[Remark]:
        event, told, pressure = context.event, context.session.told, context.session.meter.pressure
        if not isinstance(event, ToolRequested | PromptSubmitted) or event.caller.subagent_id:
            return
        quarter = min(pressure.fullness // 25, 3)
        is_milestone = quarter > told.quarter and settings.verbosity.rank >= Verbosity.SUMMARY.rank
        is_change = pressure.level is not told.level and settings.verbosity is Verbosity.DETAILED
        told.quarter, told.level = quarter, pressure.level
        if is_milestone or is_change:
            yield Remark(to_person=f"Tractatus: pressure is {pressure}. {pressure.recommendation}")
        if pressure.level is Level.DANGEROUS and isinstance(event, ToolRequested):
            was_told = self._note_danger(context)
            if not was_told and self._can_ask():
                told.asking_at = event
            elif not was_told:
                warning = f"Tractatus: pressure is DANGEROUS ({_causes(pressure)})."
                yield Remark(
                    to_agent=f"{warning} Finish the present step with care, then suggest a new session.",
                    to_person=f"{warning} A handoff is ready for a new session; `tractatus handoff` shows it.",
                )

    def findings(self, context: Context) -> Iterator[Finding]:
        if context.session.told.asking_at is context.event:
            hand_off = {"kind": "hand_off", "session_id": context.session.id}
            yield Finding(
                service="pressure",
                stance=Stance.ASK,
                rule_id="dangerous-pressure",
                statement="At DANGEROUS pressure, a person decides whether the session goes on.",
                source="the pressure monitor",
                evidence=f"comes under DANGEROUS pressure ({_causes(context.session.meter.pressure)})",
                topic="pressure",
                choices=(
                    Choice("Hand off to a new session", instruction=_HAND_OFF, change=hand_off),
                    Choice("Go on in this session", allows=True),
                ),
            )

    def keep_handoff(self, session: Session) -> None:
        """Write one at CRITICAL, keep it current, and withdraw it if the pressure passes."""
        level, told = session.meter.pressure.level, session.told
        state = (level, session.history.length, session.prompt and session.prompt.at, session.meter.open_tasks)
        if state == told.handoff_of:
            return
        was_critical, told.handoff_of = told.of_critical, state
        told.of_critical = level.rank >= (Level.HIGH if was_critical else Level.CRITICAL).rank
        if told.of_critical:
            self._handoffs.write(session, automatic=True)
        elif was_critical and (handoff := self._handoffs.of(session.id)) and handoff.automatic:
            self._handoffs.withdraw(session.id)

    def _note_danger(self, context: Context) -> bool:
        """Returns whether the session had been told already, before a restart or since."""
        session = context.session
        with session.lock:
            was_told = session.told.of_danger or self._warned.get(session.id) is not None
            if not was_told:
                self._warned.save(session.id, _Warned(), project=context.project)
            session.told.of_danger = True
        return was_told


def _causes(pressure: Pressure) -> str:
    others = (
        f"{factor.value} {factor.name}" for factor in pressure.factors if factor.value and factor.name != "tokens"
    )
    return ", ".join([f"{pressure.fullness}% of the way to compaction", *others])
