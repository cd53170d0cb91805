"""Answers that come when the agent is no longer waiting. They are stored, so a restart loses none."""

import threading
from datetime import datetime, timedelta

from pydantic import BaseModel

from tractatus_core.basics import Basics
from tractatus_core.context import Context
from tractatus_core.deliberation.option import Option
from tractatus_core.deliberation.question import Question, Resolution
from tractatus_core.events import ToolRequested
from tractatus_core.verdicts import Finding

APPROVAL_LASTS = timedelta(minutes=10)
MESSAGE_LASTS = timedelta(days=7)


class LateAnswer(BaseModel):
    id: str  # the question's
    at: datetime
    project: str
    session_id: str  # empty for whichever session works in the project next
    fingerprint: str
    rule_ids: frozenset[str]
    at_risk: frozenset[str]
    option: Option
    message: str  # for the agent; empty once it has been told


class LateAnswers:
    def __init__(self, basics: Basics) -> None:
        self._clock = basics.clock
        self._stored = basics.documents("late-answer", LateAnswer)
        self._lock = threading.RLock()
        self._held = {answer.id: answer for answer in self._stored.all()}

    def add(self, question: Question, resolution: Resolution, message: str) -> None:
        self._keep(
            LateAnswer(
                id=question.id,
                at=resolution.at,
                project=question.project,
                session_id=question.session_id,
                fingerprint=question.fingerprint,
                rule_ids=frozenset(finding.rule_id for finding in question.findings),
                at_risk=frozenset(path for finding in question.findings for path in finding.at_risk),
                option=resolution.option,
                message=message,
            )
        )

    def take(self, context: Context, event: ToolRequested, findings: list[Finding]) -> Option | None:
        """The answer to this very call, once, if nothing is at stake now that the person did not see."""
        at_risk = {path for finding in findings for path in finding.at_risk}
        with self._lock:
            for answer in list(self._held.values()):
                is_same = (answer.session_id, answer.fingerprint) == (context.session.id, event.fingerprint)
                was_seen = {finding.rule_id for finding in findings} <= answer.rule_ids and at_risk <= answer.at_risk
                if is_same and was_seen and self._is_fresh(answer):
                    self._drop(answer)
                    return answer.option
        return None

    def messages_for(self, context: Context) -> list[str]:
        """Each is given once."""
        if not self._held or context.event.caller.subagent_id:
            return []
        with self._lock:
            due = [
                answer
                for answer in self._held.values()
                if answer.message
                and (
                    answer.session_id == context.session.id if answer.session_id else answer.project == context.project
                )
            ]
            for answer in due:
                self._keep(answer.model_copy(update={"message": ""}))
        return [answer.message for answer in due]

    def remove_expired(self) -> None:
        with self._lock:
            for answer in list(self._held.values()):
                is_news = answer.message and not answer.option.allows and self._clock.now() < answer.at + MESSAGE_LASTS
                if not (is_news or self._is_fresh(answer)):
                    self._drop(answer)

    def _is_fresh(self, answer: LateAnswer) -> bool:
        return self._clock.now() < answer.at + APPROVAL_LASTS

    def _keep(self, answer: LateAnswer) -> None:
        with self._lock:
            self._stored.save(answer.id, answer, project=answer.project)
            self._held[answer.id] = answer

    def _drop(self, answer: LateAnswer) -> None:
        self._stored.remove(answer.id)
        del self._held[answer.id]
