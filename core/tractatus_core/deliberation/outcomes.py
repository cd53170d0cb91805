"""Looking back at what was decided."""

from collections import deque
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import partial

from pydantic import BaseModel

from tractatus_core.basics import Basics
from tractatus_core.deliberation.desk import Desk
from tractatus_core.deliberation.export import as_markdown
from tractatus_core.deliberation.option import Reach
from tractatus_core.deliberation.question import Question, Resolution, Subject, Trigger
from tractatus_core.records.library import Page

OVERRIDES_THAT_SUGGEST_A_CHANGE = 3
OVERRIDES_COUNT_FOR = timedelta(days=30)
HASTY_SECONDS, HASTY_ANSWERS = 3, 5


class PastOutcome(BaseModel):
    question_id: str
    at: datetime
    subject: Subject
    trigger: Trigger | None
    project: str
    rule_id: str
    headline: str
    decision: str
    allowed: bool
    overridden: bool
    four_rounds: bool
    seconds_to_decide: float
    reason: str
    remainder: str
    reach: Reach


class Outcomes:
    def __init__(self, basics: Basics, desk: Desk) -> None:
        self._clock = basics.clock
        self._desk = desk
        self._were_hasty: deque[bool] = deque(maxlen=HASTY_ANSWERS)

    def decided(self, project: str | None = None, rule_id: str | None = None) -> list[Question]:
        """Newest first."""
        closed = self._desk.closed_questions(rule_id)
        timed = [(each.resolution.at, each) for each in closed if each.resolution and project in (None, each.project)]
        return [question for _, question in sorted(timed, key=lambda pair: pair[0])][::-1]

    def past(self, project: str | None = None, rule_id: str | None = None) -> list[PastOutcome]:
        return [_brief(each, each.resolution) for each in self.decided(project, rule_id) if each.resolution]

    def pages(self) -> list[Page]:
        """For the search of longer texts."""
        return [
            Page(each.id, each.project, each.state, each.headline, partial(as_markdown, each))
            for each in self.decided()
        ]

    def forget_before(self, moment: datetime) -> int:
        return self._desk.forget_closed_before(moment)

    def note(self, resolution: Resolution) -> None:
        self._were_hasty.append(resolution.option.allows and resolution.seconds < HASTY_SECONDS)

    def observations(self, earlier: list[Question]) -> Iterator[str]:
        """What the person might want to know of their own habits, given the earlier outcomes for the rule."""
        since = self._clock.now() - OVERRIDES_COUNT_FOR
        overrides = sum(question.overridden and question.asked_at > since for question in earlier)
        if overrides >= OVERRIDES_THAT_SUGGEST_A_CHANGE:
            yield f"You have overridden this {overrides} times in 30 days. If it no longer fits, you can change it."
        if sum(self._were_hasty) == HASTY_ANSWERS:
            yield (
                f"Your last {HASTY_ANSWERS} answers each allowed the call within {HASTY_SECONDS} seconds. "
                "If a question is not worth reading, have the answer remembered."
            )


def _brief(question: Question, resolution: Resolution) -> PastOutcome:
    return PastOutcome(
        question_id=question.id,
        at=resolution.at,
        subject=question.subject,
        trigger=question.trigger,
        project=question.project,
        rule_id=question.rule_id,
        headline=question.headline,
        decision=resolution.option.label,
        allowed=resolution.option.allows,
        overridden=question.overridden,
        four_rounds=question.deliberation.four_rounds,
        seconds_to_decide=resolution.seconds,
        reason=resolution.reason,
        remainder=resolution.remainder,
        reach=resolution.reach,
    )
