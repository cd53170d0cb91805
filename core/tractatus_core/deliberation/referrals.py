"""Taking a call to a person, and turning what happens into a verdict."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field, replace

from tractatus_core.basics import Basics
from tractatus_core.context import Context, Service
from tractatus_core.deliberation import triggers
from tractatus_core.deliberation.answers import Answers, Reply, word_to_agent
from tractatus_core.deliberation.backups import Backups
from tractatus_core.deliberation.composer import Composer
from tractatus_core.deliberation.desk import Desk
from tractatus_core.deliberation.late import LateAnswers
from tractatus_core.deliberation.option import BACK_UP, Option, Reach
from tractatus_core.deliberation.outcomes import Outcomes
from tractatus_core.deliberation.precedents import Precedents
from tractatus_core.deliberation.project_config import ProjectConfig
from tractatus_core.deliberation.question import Question, State, Trigger
from tractatus_core.deliberation.requests import Requests, Submission
from tractatus_core.events import PromptSubmitted, SessionEnded, SessionStarted, ToolRequested
from tractatus_core.ladder import climb, explain
from tractatus_core.rules.book import RuleBook
from tractatus_core.summary import summary_of
from tractatus_core.text import one_line
from tractatus_core.verdicts import Finding, Outcome, Remark, Stance, Verdict

TIDY_SECONDS = 30
MOST_SESSIONS_REMEMBERED = 64
_FOR_A_PERSON = (Stance.ASK, Stance.DELIBERATE)

_DO_OTHER_WORK = "Do not retry or work around it. Go on with other work, and mention this when you report back."
_MISSED = f"This needs a person, and nobody answered. It is kept for when they are back. {_DO_OTHER_WORK}"
_NO_DESKTOP = (
    "This needs a person, and there is no desktop to ask on. They can answer with `tractatus answer {}`. "
    + _DO_OTHER_WORK
)
_WITHDRAWN = "The question was withdrawn before anyone answered."
_SAID_NO = "A person said no to this call. Do not retry or work around it."
_LIFTED = "A person has allowed this"


@dataclass(frozen=True)
class Referral:
    """A call that is being held while a person decides."""

    question: Question
    settled: Future[Question]
    context: Context
    verdict: Verdict


@dataclass
class _Memory:
    """Of one agent session."""

    conflicts: set[str] = field(default_factory=set)  # the rules that were brought to the person
    steered: set[str] = field(default_factory=set)  # calls that a precedent has just sent back
    last_stopped: tuple[Context, list[Finding]] | None = None  # since the last prompt


class Referrals(Service):
    def __init__(self, basics: Basics, rules: RuleBook) -> None:
        self._basics = basics
        self.desk = desk = Desk(basics)
        self.config = ProjectConfig(basics)
        self.precedents = Precedents(basics)
        self.outcomes = Outcomes(basics, desk)
        self.backups = Backups(basics)
        self._late = LateAnswers(basics)
        self._composer = Composer(basics, rules, self.outcomes, desk.dice)
        self.requests = Requests(basics, rules, desk, self._composer)
        self.answers = Answers(basics, desk, self.precedents, self.outcomes, self.backups, self._late, self.config)
        self._memories: dict[str, _Memory] = {}  # by session, the one seen last at the end
        self._next_tidy = 0.0

    def observe(self, context: Context) -> Iterator[Remark]:
        event = context.event
        if isinstance(event, SessionStarted) and (problem := self.config.problem(context.root)):
            yield Remark(to_person=problem)
        # Gemini CLI leaves a cancelled call's hook open, and takes no prompt while one really waits.
        if isinstance(event, SessionEnded) or (isinstance(event, PromptSubmitted) and event.caller.agent == "gemini"):
            self.desk.withdraw_calls_of(context.session.id)
        if isinstance(event, PromptSubmitted):
            yield from self._hear(context, event.text)
        if isinstance(event, SessionStarted | PromptSubmitted | ToolRequested):
            yield from (Remark(to_agent=message) for message in self._late.messages_for(context))
        if isinstance(event, SessionEnded):
            self._memories.pop(context.session.id, None)

    def examine(self, context: Context) -> Iterable[Finding]:
        if isinstance(context.event, SessionStarted | PromptSubmitted):
            return self.config.findings(context.root, context.project)
        return ()

    def sift(self, context: Context, findings: list[Finding]) -> list[Finding]:
        """The findings as they stand after what the person has already decided. Changes nothing."""
        if not (findings and isinstance(context.event, ToolRequested)):
            return findings
        thresholds, wish = self.config.thresholds(context.root, context.project), _wish(context)
        return [self._lifted(context, triggers.adjusted(finding, thresholds, wish)) for finding in findings]

    def refer(self, context: Context, verdict: Verdict) -> Verdict | Referral:
        """Called with every verdict; only one that needs a person, or had one, is treated differently."""
        event = context.event
        if not verdict.findings:
            return verdict
        if not isinstance(event, ToolRequested):
            return self._without_holding(context, verdict)
        stopping = _stopping(verdict)
        if not stopping:
            self._spend_precedents(context, verdict)
            return verdict
        if stopping[0].stance is Stance.BLOCK:
            return verdict
        if option := self._late.take(context, event, stopping):
            return self._acted_on(context, verdict, option)
        if option := self._remembered(context, event, stopping):
            acted = self._acted_on(context, verdict, option)
            # Only a person's yes to this very call may skip the agent's own permission prompt.
            return replace(acted, outcome=Outcome.PASS) if option.allows else acted
        self._memory(context).last_stopped = (context, stopping)
        return self._ask(context, event, verdict, stopping) if verdict.outcome is Outcome.ASK else verdict

    def conclude(self, referral: Referral) -> Verdict:
        question = referral.settled.result()
        with self.desk.lock:  # whoever answered has finished remembering it
            resolution = question.resolution
        if resolution is None:
            return _refused(referral.verdict, _MISSED if question.state is State.MISSED else _WITHDRAWN)
        self._memory(referral.context).last_stopped = None
        return self._ended(referral.context, referral.verdict, resolution.option, resolution.backup_id)

    def answer(self, question_id: str, *, approve: bool) -> Question:
        """A plain yes or no, for a program that embeds the core and has asked the person itself."""
        reason = "Approved through the library." if approve else ""
        return self.answers.settle(Reply(question_id=question_id, approve=approve, reason=reason))

    def tick(self) -> None:
        self.desk.tick()
        if (now := self._basics.clock.ticks()) >= self._next_tidy:
            self._next_tidy = now + TIDY_SECONDS
            self._late.remove_expired()
            self.precedents.remove_expired()
            for exception in self.precedents.follow_ups(due=True):
                self.requests.follow_up(exception)

    def _hear(self, context: Context, prompt: str) -> Iterator[Remark]:
        """Words such as "what are the trade-offs?" are for the agent, unless they follow a call that was stopped."""
        memory, wish = self._memory(context), triggers.wish_in(prompt)
        stopped, memory.last_stopped = memory.last_stopped, None
        if wish not in (Trigger.ASKED, Trigger.REVIEW_ASKED):
            return
        if stopped and isinstance(event := stopped[0].event, ToolRequested):
            question = self.desk.post(self._composer.about_call(stopped[0], event, stopped[1], wish, True))
        elif triggers.says(prompt, "deliberating"):
            question = self.requests.deliberate(
                Submission(text=one_line(prompt, 2_000)), context.cwd, context.session.id
            )
        else:
            return
        yield Remark(
            to_agent="The person is deliberating on this in Tractatus. You will be told what they decide.",
            to_person=f"Tractatus opened a deliberation. `tractatus pending {question.id}` shows it.",
        )

    def _lifted(self, context: Context, finding: Finding) -> Finding:
        if finding.stance in (Stance.NOTE, Stance.BLOCK):
            return finding
        precedent = self.precedents.matching(context, finding)
        if precedent and (precedent.option.accepts or (precedent.option.allows and not finding.at_risk)):
            return replace(finding, stance=Stance.NOTE, instead=f"{_LIFTED} (precedent {precedent.id}).")
        return finding

    def _spend_precedents(self, context: Context, verdict: Verdict) -> None:
        lifted = [self.precedents.matching(context, each) for each in verdict.findings if _LIFTED in each.instead]
        for precedent in lifted:
            if precedent and precedent.reach is Reach.ONCE:
                self.precedents.remove(precedent)

    def _remembered(self, context: Context, event: ToolRequested, stopping: list[Finding]) -> Option | None:
        """A precedent that acts rather than lifts: it sends the call back, or backs up what the call would lose."""
        matches = [self.precedents.matching(context, finding) for finding in stopping]
        options = [match.option if match else None for match in matches]
        if all(option and option.id == BACK_UP for option in options):
            return options[0]
        if any(finding.requested for finding in stopping):  # the person may have changed their mind
            return None
        option = next((option for option in options if option and not option.allows), None)
        if option and option.instruction:  # given once; if the call comes back all the same, a person looks
            steered = self._memory(context).steered
            steered ^= {event.fingerprint}
            return option if event.fingerprint in steered else None
        return option

    def _acted_on(self, context: Context, verdict: Verdict, option: Option) -> Verdict:
        backup_id = ""
        if option.id == BACK_UP:
            paths = [path for finding in verdict.findings for path in finding.at_risk]
            backup_id = self.backups.take(paths, one_line(summary_of(context), 2_000), context.root, context.project).id
        return self._ended(context, verdict, option, backup_id)

    def _ended(self, context: Context, verdict: Verdict, option: Option, backup_id: str) -> Verdict:
        words = word_to_agent(option, backup_id)
        verdict = replace(verdict, reason=explain([each for each in verdict.findings if not each.observed]))
        if not option.allows:
            # An instruction may end in the same call again, as "take a dump first" does.
            if isinstance(context.event, ToolRequested) and not option.instruction:
                context.session.declined.add(context.event.fingerprint)
            return _refused(verdict, words)
        self._spend_precedents(context, verdict)
        news = f"Tractatus: {words}" if backup_id or option.instruction else ""
        return replace(
            verdict,
            # A yes to going on under pressure is about the session: the agent's own permissions still judge the call.
            outcome=Outcome.PASS if all(each.service == "pressure" for each in _stopping(verdict)) else Outcome.ALLOW,
            reason=f"Tractatus: {words}\n{verdict.reason}",
            to_agent=_joined(verdict.to_agent, news),
            to_person=_joined(verdict.to_person, news if backup_id else ""),
        )

    def _ask(
        self, context: Context, event: ToolRequested, verdict: Verdict, stopping: list[Finding]
    ) -> Verdict | Referral:
        if event.fingerprint in context.session.declined:
            return _refused(verdict, _SAID_NO)
        if not self.desk.attended and event.caller.can_ask:
            return replace(verdict, reason=f"Tractatus: this is for a person to decide. {verdict.reason}")

        lead, conflicts = stopping[0], self._memory(context).conflicts
        trigger, four_rounds = triggers.classify(
            stopping,
            self.config.thresholds(context.root, context.project),
            _wish(context),
            nth=0 if lead.rule_id in conflicts else len(conflicts) + 1,
            has_precedent=bool(self.precedents.similar(context, lead)),
        )
        conflicts.add(lead.rule_id)
        question = self._composer.about_call(context, event, stopping, trigger, four_rounds)
        if self.desk.attended and not self._is_away(context):
            return Referral(question, self.desk.ask(question), context, verdict)
        kept = self.desk.put_in_digest(question)
        return _refused(verdict, _MISSED if self.desk.attended else _NO_DESKTOP.format(kept.id))

    def _without_holding(self, context: Context, verdict: Verdict) -> Verdict:
        asking = [each for each in verdict.findings if not each.observed and each.stance in _FOR_A_PERSON]
        if not asking:
            return verdict
        told = []
        for question in (self._composer.about_finding(context, finding) for finding in asking):
            with self.desk.lock:
                if _is_news(question, self.desk.look_up(question.id)):
                    self.desk.post(question)
                    told.append(f"{question.headline}. Decide in the Tractatus pop-up, or with `tractatus pending`.")
        rest = climb(each for each in verdict.findings if each not in asking)
        return replace(
            rest, to_agent=_joined(rest.to_agent, verdict.to_agent), to_person=_joined(verdict.to_person, *told)
        )

    def _is_away(self, context: Context) -> bool:
        since, prompt = self.desk.away_since, context.session.prompt
        if since and prompt and prompt.at > since and context.session.prompt_author_is_person():
            self.desk.touch()
        return self.desk.away_since is not None

    def _memory(self, context: Context) -> _Memory:
        with self.desk.lock:
            memory = self._memories[context.session.id] = self._memories.pop(context.session.id, _Memory())
            if len(self._memories) > MOST_SESSIONS_REMEMBERED:  # a killed agent never reports its end
                del self._memories[next(iter(self._memories))]
        return memory


def _stopping(verdict: Verdict) -> list[Finding]:
    return [each for each in verdict.findings if not each.observed and each.stance is not Stance.NOTE]


def _wish(context: Context) -> Trigger | None:
    prompt = context.session.prompt
    wish = triggers.wish_in(prompt.text) if prompt else None
    return wish if wish and context.session.prompt_author_is_person() is not False else None


def _is_news(question: Question, earlier: Question | None) -> bool:
    """A finding is put once; again only if it has come back, in a later session, after a change dealt with it."""
    if earlier is None:
        return True
    return bool(earlier.resolution and earlier.resolution.option.change) and earlier.session_id != question.session_id


def _refused(verdict: Verdict, words: str) -> Verdict:
    return replace(verdict, outcome=Outcome.REFUSE, reason=f"Tractatus: {words}\n{verdict.reason}")


def _joined(*texts: str) -> str:
    return "\n".join(filter(None, texts))
