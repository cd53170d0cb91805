"""Watching sessions for pressure, unsound steps and false claims."""

from collections.abc import Callable, Iterator

from tractatus_core.basics import Basics
from tractatus_core.context import Context, Service
from tractatus_core.events import PromptSubmitted, SessionStarted, ToolFinished, ToolRequested, TurnEnded
from tractatus_core.rules.book import RuleBook
from tractatus_core.sessions.claims import false_claims
from tractatus_core.sessions.evidence import concerns_about
from tractatus_core.sessions.handoff import Handoff, Handoffs
from tractatus_core.sessions.observer import Observer
from tractatus_core.sessions.publicity import unsourced_claims
from tractatus_core.sessions.relief import Relief
from tractatus_core.sessions.settings import SessionSettings
from tractatus_core.sessions.tracker import SessionTracker
from tractatus_core.sessions.verifier import Decision, weigh
from tractatus_core.verdicts import Finding, Remark, Stance


class Watch(Service):
    def __init__(self, basics: Basics, sessions: SessionTracker, rules: RuleBook, can_ask: Callable[[], bool]) -> None:
        """`can_ask` says whether a person is there to answer a pop-up."""
        self._sessions = sessions
        self._rules = rules
        self.handoffs = Handoffs(basics)
        self.observer = Observer(basics)
        self._relief = Relief(basics, self.handoffs, can_ask)

    def hand_off(self, session_id: str = "", folder: str = "") -> Handoff:
        """Write a live session's handoff, which the next session in its place is then given."""
        session = self._sessions.find(session_id, folder)
        self._sessions.measure(session)
        return self.handoffs.write(session)

    def observe(self, context: Context) -> Iterator[Remark]:
        event, session, settings = context.event, context.session, self._settings(context)
        if session.rules is None or isinstance(event, SessionStarted | PromptSubmitted | TurnEnded):
            session.rules = tuple(f"{rule.text} ({rule.source})" for rule in self._rules.rules_for(context))
        match event:
            case SessionStarted(source="startup" | "clear"):
                yield from self.handoffs.offer(context)
                if notice := self._sessions.tuning.notice(context.root, context.project):
                    yield Remark(to_person=notice)
            case ToolFinished() if settings.services.observer:
                self.observer.note_finished(context, event.succeeded)
        if settings.services.pressure:
            yield from self._relief.remarks(context, settings)

    def examine(self, context: Context) -> Iterator[Finding]:
        event, settings = context.event, self._settings(context)
        if isinstance(event, TurnEnded) and not event.continued and settings.services.claims:
            yield from false_claims(context, event.message)
        if not isinstance(event, ToolRequested):
            return
        yield from self._relief.findings(context)
        if settings.services.verifier:
            yield from _verified(context, settings)
        if settings.services.claims:
            yield from unsourced_claims(context)
        if settings.services.observer:
            yield from self.observer.warnings(context)

    def tick(self) -> None:
        for session in self._sessions.live():
            if self._sessions.tuning.of(session.worktree, session.project).services.pressure:
                self._relief.keep_handoff(session)
        self.observer.tick()

    def _settings(self, context: Context) -> SessionSettings:
        return self._sessions.tuning.of(context.root, context.project)


def _verified(context: Context, settings: SessionSettings) -> Iterator[Finding]:
    if not (concerns := concerns_about(context)):
        return
    level = context.session.level_of(context.event.caller)
    verification = weigh(concerns, level, settings.verifier)
    if verification.decision is Decision.PROCEED:
        return
    for concern in concerns:
        yield Finding(
            service="verifier",
            stance=Stance.NOTE if verification.decision is Decision.PROCEED_WITH_CAUTION else Stance.ASK,
            rule_id=concern.name,
            statement=concern.statement,
            source=f"the verifier ({verification.decision}, confidence {verification.confidence:.2f})",
            evidence=concern.evidence,
            instead=concern.instead,
            topic=concern.name,
        )
