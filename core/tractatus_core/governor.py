"""Judging: an event in, a verdict out, and an audit row before the verdict leaves."""

import json
import logging
import time
import traceback
from collections.abc import Sequence
from dataclasses import asdict, replace

from tractatus_core.basics import Basics
from tractatus_core.context import Context, Service
from tractatus_core.deliberation.referrals import Referral, Referrals
from tractatus_core.errors import TractatusError
from tractatus_core.events import Event, SessionStarted, ToolEvent, ToolRequested
from tractatus_core.git import Repository
from tractatus_core.ladder import MOST_FINDINGS_NAMED, climb
from tractatus_core.pauses import Pauses
from tractatus_core.redaction import redact, redact_all
from tractatus_core.sessions.session import Session
from tractatus_core.sessions.tracker import SessionTracker
from tractatus_core.store.tables import AuditEntry
from tractatus_core.summary import summary_of
from tractatus_core.text import shorten
from tractatus_core.verdicts import Outcome, Remark, Verdict, could_not_judge

_LONGEST_SUMMARY = 4_000
_PAUSED = "Tractatus is paused: calls are not being checked."
_MORE_AT_STAKE = (
    "Tractatus: a person approved this call, but by now it would also lose {}, which they were not shown. "
    "Send it again, and they will be asked."
)

log = logging.getLogger(__name__)


class Governor:
    def __init__(
        self,
        basics: Basics,
        sessions: SessionTracker,
        pauses: Pauses,
        referrals: Referrals,
        services: Sequence[Service],
    ) -> None:
        self._basics = basics
        self._sessions = sessions
        self._pauses = pauses
        self._referrals = referrals
        self._services = [sessions, *services, referrals]

    def judge(self, event: Event) -> Verdict | Referral:
        """Never raises. Given a referral, wait until it is settled, then call `conclude`."""
        started = time.perf_counter()
        context = Context(event, Session(event.caller, event.caller.cwd), None, self._basics.analyser)
        try:
            context = self._context(event, self._sessions.session_of(event.caller))
            decision = self._decide(context)
        except Exception as error:
            decision = _failed(event, error)
        return decision if isinstance(decision, Referral) else self._recorded(context, decision, started)

    def conclude(self, referral: Referral) -> Verdict:
        started = time.perf_counter()
        if self._pauses.covers(referral.context.session.id) and referral.settled.result().resolution is None:
            return self._recorded(referral.context, Verdict(reason=_PAUSED), started)
        try:
            verdict = self._unless_more_is_at_stake(referral.context, self._referrals.conclude(referral))
        except Exception as error:
            verdict = _failed(referral.context.event, error)
        return self._recorded(referral.context, verdict, started)

    def check(self, event: Event) -> Verdict:
        """The verdict that a new session would get, with nothing recorded and nobody asked."""
        return self.examine(self._context(event, Session(event.caller, event.caller.cwd)))

    def examine(self, context: Context) -> Verdict:
        findings = [finding for service in self._services for finding in service.examine(context)]
        findings = self._sessions.tuning.of(context.root, context.project).services.filter(findings)
        findings = self._referrals.sift(context, findings)
        if context.project in self._basics.settings.current.observed_projects:
            findings = [replace(finding, observed=True) for finding in findings]
        if not isinstance(context.event, ToolRequested):
            return climb(findings, is_call=False)
        return climb(findings, repeated=_attempt(context.event) in context.session.sent_back)

    def refuse_unread(self, agent: str, cause: str) -> Verdict:
        """For a call that never became an event."""
        verdict = could_not_judge(cause)
        try:
            entry = AuditEntry(event="unread", outcome=verdict.outcome, agent=agent, reason=verdict.reason)
            self._basics.audit.record(entry)
        except (TractatusError, OSError) as error:
            _log_failure(error)
        return verdict

    def tick(self) -> None:
        for tick in (self._pauses.tick, *(service.tick for service in self._services)):
            try:
                tick()
            except Exception as error:
                _log_failure(error)

    def _context(self, event: Event, session: Session) -> Context:
        return Context(event, session, Repository.containing(event.caller.cwd), self._basics.analyser)

    def _decide(self, context: Context) -> Verdict | Referral:
        event = context.event
        if self._pauses.covers(context.session.id):
            return self._while_paused(context)
        remarks = [remark for service in self._services for remark in service.observe(context)]
        verdict = _with_remarks(self.examine(context), remarks)
        if isinstance(event, ToolRequested) and verdict.outcome is Outcome.REFUSE:
            context.session.sent_back.add(_attempt(event))
        return self._referrals.refer(context, verdict)

    def _unless_more_is_at_stake(self, context: Context, verdict: Verdict) -> Verdict:
        """Work goes on while a person thinks. Their yes, and the backup, cover only what they were shown."""
        if verdict.outcome is not Outcome.ALLOW or not (shown := _at_risk(verdict)):
            return verdict
        if not (unseen := _at_risk(self.examine(self._context(context.event, context.session))) - shown):
            return verdict
        return Verdict(Outcome.REFUSE, _MORE_AT_STAKE.format(context.show(min(unseen))), verdict.findings)

    def _while_paused(self, context: Context) -> Verdict:
        remarks: list[Remark] = []
        try:
            for service in self._services:
                remarks += service.observe_paused(context)
        except Exception as error:  # a pause is also the way around a call that cannot be judged
            _log_failure(error)
        if isinstance(context.event, SessionStarted):
            return Verdict(to_person=_PAUSED)
        return _with_remarks(Verdict(reason=_PAUSED if isinstance(context.event, ToolRequested) else ""), remarks)

    def _recorded(self, context: Context, verdict: Verdict, started: float) -> Verdict:
        if not (isinstance(context.event, ToolRequested) or verdict.reason):
            return verdict
        try:
            self._basics.audit.record(_entry(context, verdict, started))
        except Exception as error:
            return _failed(context.event, error)
        return verdict


def _at_risk(verdict: Verdict) -> set[str]:
    return {path for finding in verdict.findings for path in finding.at_risk}


def _attempt(event: ToolRequested) -> tuple[str, str]:
    """A subagent has not read what another was told, so the same call from it is no repeat."""
    return event.caller.subagent_id, event.fingerprint


def _with_remarks(verdict: Verdict, remarks: Sequence[Remark]) -> Verdict:
    if not remarks:
        return verdict
    to_agent = [verdict.to_agent, *(remark.to_agent for remark in remarks)]
    to_person = [verdict.to_person, *(remark.to_person for remark in remarks)]
    return replace(verdict, to_agent="\n\n".join(filter(None, to_agent)), to_person="\n".join(filter(None, to_person)))


def _entry(context: Context, verdict: Verdict, started: float) -> AuditEntry:
    event, findings = context.event, verdict.findings[:MOST_FINDINGS_NAMED]
    return AuditEntry(
        event=type(event).__name__,
        outcome=verdict.outcome,
        agent=event.caller.agent,
        session_id=event.caller.session_id,
        project=context.project,
        tool=event.tool if isinstance(event, ToolEvent) else "",
        # Redacted before it is cut: half a secret would no longer be recognised.
        summary=shorten(redact(summary_of(context)[: 2 * _LONGEST_SUMMARY]), _LONGEST_SUMMARY),
        service=findings[0].service if findings else "",
        rule_id=findings[0].rule_id if findings else "",
        reason=verdict.reason,
        detail=json.dumps(redact_all([asdict(finding) for finding in findings])) if findings else "",
        milliseconds=round((time.perf_counter() - started) * 1000, 3),
    )


def _failed(event: Event, error: Exception) -> Verdict:
    """A tool call is refused. Nothing else is, or a fault would lock the person out of their own prompt."""
    cause = str(error)
    if not isinstance(error, TractatusError):
        _log_failure(error)
        cause = f"an internal error ({type(error).__name__}). `tractatus doctor` says more."
    if isinstance(event, ToolRequested):
        return could_not_judge(cause)
    return Verdict(to_person=f"Tractatus had a problem: {cause}")


def _log_failure(error: Exception) -> None:
    log.error("%s", redact("".join(traceback.format_exception(error))))
