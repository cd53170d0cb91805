"""Taking a call to a person, and turning what happens into a verdict."""

from concurrent.futures import Future
from dataclasses import dataclass, replace

from tractatus_core.basics import Basics
from tractatus_core.context import Context, Service
from tractatus_core.deliberation.desk import Desk
from tractatus_core.deliberation.question import Question, State
from tractatus_core.events import ToolRequested
from tractatus_core.rules.book import RuleBook
from tractatus_core.summary import detail_of
from tractatus_core.text import shorten
from tractatus_core.verdicts import Finding, Outcome, Verdict

LATE_APPROVAL_SECONDS = 600
_LONGEST_PROMPT_SHOWN = 2_000

_DO_OTHER_WORK = "Do not retry or work around it. Go on with other work, and mention this when you report back."
_ENDINGS = {
    State.APPROVED: "A person approved this call.",
    State.DECLINED: "A person said no to this call. Do not retry or work around it.",
    State.MISSED: f"This needs a person, and nobody answered. It is kept for when they are back. {_DO_OTHER_WORK}",
    State.WITHDRAWN: "The question was withdrawn before anyone answered.",
}


@dataclass(frozen=True)
class Referral:
    """A call that is being held while a person decides."""

    question: Question
    settled: Future[Question]
    context: Context
    verdict: Verdict


class Referrals(Service):
    def __init__(self, basics: Basics, rules: RuleBook) -> None:
        self._basics = basics
        self._rules = rules
        self.desk = Desk(basics)
        self._late_approvals: dict[tuple[str, str], float] = {}

    def sift(self, context: Context, findings: list[Finding]) -> list[Finding]:
        """The findings as they stand after what the person has already decided. Changes nothing."""
        return findings

    def refer(self, context: Context, verdict: Verdict) -> Verdict | Referral:
        """Called with every verdict; only a call that needs a person is treated differently."""
        event, session = context.event, context.session
        if verdict.outcome is not Outcome.ASK or not isinstance(event, ToolRequested):
            return verdict
        if self._late_approvals.pop((session.id, event.fingerprint), 0) > self._basics.clock.ticks():
            return _ended(verdict, State.APPROVED)
        if event.fingerprint in session.declined:
            return _ended(verdict, State.DECLINED)
        if not self.desk.attended:
            return _without_desktop(verdict, can_ask=event.caller.can_ask)

        question = self._question(context, event, verdict)
        if self._is_away(context):
            self.desk.put_in_digest(question.moved_to(State.MISSED))
            return _ended(verdict, State.MISSED)
        return Referral(question, self.desk.ask(question), context, verdict)

    def conclude(self, referral: Referral) -> Verdict:
        question = referral.settled.result()
        if question.state is State.DECLINED:
            referral.context.session.declined.add(question.fingerprint)
        return _ended(referral.verdict, question.state)

    def answer(self, question_id: str, *, approve: bool) -> Question:
        was_missed = self.desk.find(question_id).state is State.MISSED
        question = self.desk.answer(question_id, approve=approve)
        if approve and was_missed:
            expiry = self._basics.clock.ticks() + LATE_APPROVAL_SECONDS
            self._late_approvals[question.session_id, question.fingerprint] = expiry
        return question

    def tick(self) -> None:
        self.desk.tick()

    def _is_away(self, context: Context) -> bool:
        since, prompt = self.desk.away_since, context.session.prompt
        if since and prompt and prompt.at > since and context.session.prompt_author_is_person():
            self.desk.touch()
        return self.desk.away_since is not None

    def _question(self, context: Context, event: ToolRequested, verdict: Verdict) -> Question:
        prompt = context.session.prompt
        return Question(
            asked_at=self._basics.clock.now(),
            detail=detail_of(context),
            findings=tuple(finding for finding in verdict.findings if not finding.observed),
            agent=event.caller.agent,
            session_id=context.session.id,
            project=context.project,
            worktree=context.root,
            branch=context.branch,
            prompt=shorten(prompt.text, _LONGEST_PROMPT_SHOWN) if prompt else "",
            tool=event.tool,
            fingerprint=event.fingerprint,
        )


def _ended(verdict: Verdict, state: State) -> Verdict:
    outcome = Outcome.ALLOW if state is State.APPROVED else Outcome.REFUSE
    return replace(verdict, outcome=outcome, reason=f"Tractatus: {_ENDINGS[state]}\n{verdict.reason}")


def _without_desktop(verdict: Verdict, *, can_ask: bool) -> Verdict:
    if can_ask:
        return replace(verdict, reason=f"Tractatus: this is for a person to decide. {verdict.reason}")
    reason = f"Tractatus: this needs a person, and there is no desktop to ask on. {_DO_OTHER_WORK}\n{verdict.reason}"
    return replace(verdict, outcome=Outcome.REFUSE, reason=reason)
