"""Questions that no tool call raised: a program's decision, the person's own topic, a follow-up."""

from concurrent.futures import Future
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from tractatus_core.basics import Basics
from tractatus_core.deliberation.composer import Composer
from tractatus_core.deliberation.desk import Desk
from tractatus_core.deliberation.framing import frame, related_rules
from tractatus_core.deliberation.library import Conflict
from tractatus_core.deliberation.option import ALLOW, KEEP, Leaning, Option
from tractatus_core.deliberation.options import TASK, options_from, protected_by, ways_through
from tractatus_core.deliberation.precedents import Precedent
from tractatus_core.deliberation.protocol import Deliberation, Name, Position, Words
from tractatus_core.deliberation.question import Question, Subject, Trigger
from tractatus_core.deliberation.safeguards import imbalances, without_recommendations
from tractatus_core.errors import BadInput, NotFound
from tractatus_core.git import Where
from tractatus_core.rules.book import RuleBook
from tractatus_core.verdicts import Choice, Finding, Stance

MOST_RULES_RECALLED = 2
_Label = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


class Submission(BaseModel):
    """A decision in words."""

    model_config = ConfigDict(extra="forbid")

    text: Words
    context: str = Field(default="", max_length=20_000)
    options: list[_Label] = Field(default=[], max_length=8, description="Beside approving and refusing.")
    program: Name = "A program"


class Decision(BaseModel):
    """How a submitted decision stands."""

    id: str
    status: Literal["pending", "approved", "refused"]
    choice: str = ""  # the option's label, or the person's own words
    reason: str = ""

    @classmethod
    def of(cls, question: Question) -> "Decision":
        if not (resolution := question.resolution):
            return cls(id=question.id, status="pending" if question.is_open else "refused")
        option = resolution.option
        return cls(
            id=question.id,
            status="approved" if option.allows else "refused",
            choice=option.label,
            reason=resolution.reason,
        )


class Requests:
    def __init__(self, basics: Basics, rules: RuleBook, desk: Desk, composer: Composer) -> None:
        self._basics = basics
        self._rules = rules
        self._desk = desk
        self._composer = composer

    def submit(self, submission: Submission) -> Question:
        """For a program's approval queue. The question stays open, over restarts too, until a person answers."""
        context = without_recommendations(submission.context)
        labels, observations = _neutral(submission.options, submission.text, submission.context)
        # If every sentence reads as advice, the advice is the thing to decide.
        title = without_recommendations(submission.text) or submission.text
        question = Question(
            subject=Subject.DECISION,
            asked_at=self._basics.clock.now(),
            title=title,
            detail=context,
            agent=submission.program,
        )
        options = options_from([Choice(label, allows=True) for label in labels])
        deliberation = question.deliberation.but(
            positions=(Position(speaker=submission.program, text=title),),
            options=(*options, *question.deliberation.options),
            offered=tuple(option.id for option in options),
            observations=observations,
        )
        return self._desk.post(self._composer.opened(question, deliberation))

    def status(self, question_id: str) -> Question:
        """Its `resolution` is there once a person has answered."""
        if question := self._desk.look_up(question_id):
            return question
        raise NotFound(f"No question has the id {question_id}.")

    def answered(self, question_id: str) -> Future[Question]:
        """To wait on. Cancel it to stop waiting; the question stays."""
        return self._desk.watch(self.status(question_id).id)

    def deliberate(self, submission: Submission, folder: str = "", session_id: str = "") -> Question:
        """Start a deliberation by hand. The rules in force in the folder that touch on it take part."""
        worktree, project = Where.of(folder) if folder else ("", "")
        rules = self._rules.in_force(folder) if folder else []
        findings = tuple(
            Finding(
                "validator",
                Stance.DELIBERATE,
                rule.id,
                rule.text,
                rule.source,
                "",
                topic=rule.checks[0].kind if rule.checks else "",
                persistence=rule.persistence,
                requested=True,
            )
            for rule in related_rules(submission.text, rules, least_shared=1)[:MOST_RULES_RECALLED]
        )
        labels, observations = _neutral(submission.options)
        given = options_from([Choice(label, instruction=label) for label in labels])
        deliberation = Deliberation(positions=(Position(speaker="You now", text=submission.text),))
        ways, value = list[Option](), "things as they are"
        if findings:
            conflict = Conflict(findings, submission.text, {}, frozenset())
            deliberation = frame(conflict, submission.text, rules)
            ways, value = ways_through(conflict), protected_by(conflict)
        keep = Option(
            id=KEEP, label="Leave it", leaning=Leaning.COMMITMENT, honours=(value,), gives_up=("this change",)
        )
        allow = Option(
            id=ALLOW, label="Go ahead", leaning=Leaning.TASK, honours=(TASK,), gives_up=(value,), allows=True
        )
        question = Question(
            subject=Subject.TOPIC,
            trigger=Trigger.ASKED,
            asked_at=self._basics.clock.now(),
            title=submission.text,
            detail=without_recommendations(submission.context),
            findings=findings,
            session_id=session_id,
            project=project,
            worktree=worktree,
        )
        deliberation = deliberation.but(
            four_rounds=self._basics.settings.current.deliberation.user_preferences.default_protocol == "4-round",
            options=(*given, *ways, keep, allow),
            offered=tuple(option.id for option in given),
            observations=observations,
        )
        return self._desk.post(self._composer.opened(question, deliberation))

    def follow_up(self, exception: Precedent) -> None:
        """Once for each expiry. It does not pop up: nobody is waiting."""
        question_id = f"{exception.id}-{exception.expires_at:%y%m%d}"
        if self._desk.look_up(question_id):
            return
        close = {"kind": "revoke_precedent", "precedent_id": exception.id}
        repair = (
            f"A temporary exception has ended. It allowed a call that {exception.evidence}. "
            f'Bring that back in line with the rule: "{exception.statement}"'
        )
        choices = [
            Choice("Have the next agent in this project put it right", instruction=repair, change=close),
            Choice("Extend the exception", change={"kind": "extend_exception", "precedent_id": exception.id}),
            Choice("Close this follow-up", change=close),
        ]
        source = f"Your reason then: {exception.reason}" if exception.reason else "The rule"
        question = Question(
            id=question_id,
            subject=Subject.NOTICE,
            asked_at=self._basics.clock.now(),
            title=f"Your exception has ended for a call that {exception.evidence}",
            detail="",
            findings=(Finding("deliberation", Stance.ASK, exception.id, exception.statement, source, ""),),
            project=exception.project,
            worktree=exception.project,
        )
        self._desk.put_in_digest(self._composer.offering(question, options_from(choices)))


def _neutral(labels: list[str], *prose: str) -> tuple[list[str], tuple[str, ...]]:
    """The labels without recommendations, and what the person should know about the wording."""
    neutral = [without_recommendations(label) for label in labels]
    if not all(neutral):
        raise BadInput("An option holds nothing but a recommendation.", "Say only what it would do.")
    problems = [*imbalances(neutral), *(problem for text in prose for problem in imbalances([text]))]
    if any(without_recommendations(text) != text.strip() for text in (*labels, *prose)):
        problems.append("A recommendation was left out.")
    return neutral, (f"About this wording: {' '.join(dict.fromkeys(problems))}",) if problems else ()
