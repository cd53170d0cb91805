"""Carrying out what a person decided."""

import logging
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from tractatus_core.basics import Basics
from tractatus_core.deliberation import export
from tractatus_core.deliberation.backups import Backups
from tractatus_core.deliberation.desk import Desk
from tractatus_core.deliberation.late import LateAnswers
from tractatus_core.deliberation.option import ALLOW, BACK_UP, FOR_NOW, KEEP, Option, Reach
from tractatus_core.deliberation.outcomes import Outcomes
from tractatus_core.deliberation.precedents import Precedents
from tractatus_core.deliberation.project_config import ProjectConfig
from tractatus_core.deliberation.protocol import LONGEST_WORDS, Deliberation, Propose, advance, conclude
from tractatus_core.deliberation.question import Question, Resolution, Subject
from tractatus_core.errors import BadInput, TractatusError
from tractatus_core.text import one_line

Remarks = Annotated[str, Field(max_length=LONGEST_WORDS)]
LOWER = {"HIGH": "MEDIUM", "MEDIUM": "LOW"}

log = logging.getLogger(__name__)


class Reply(BaseModel):
    """Exactly one of `approve`, `option` and `own` says what is decided."""

    question_id: str
    approve: bool | None = None
    option: str = ""
    own: Remarks = ""  # an instruction for the agent, in the person's words
    reason: Remarks = ""
    remainder: Remarks = ""  # by default, what the option gives up
    reach: Reach = Reach.ONCE
    rule: Literal["keep", "lower", "retire"] = "keep"  # after a full override


def can_change_rule(question: Question, option: Option) -> bool:
    return option.id == ALLOW and option.overrides and question.findings[0].service == "validator"


def remainder_of(option: Option) -> str:
    return f"Given up: {', '.join(option.gives_up)}." if option.gives_up else ""


def word_to_agent(option: Option, backup_id: str = "") -> str:
    if backup_id:
        return f"A person approved this call after a backup. `tractatus restore {backup_id}` brings the files back."
    if option.id == FOR_NOW:
        return "A person approved this call as a temporary exception. The rule still holds for everything else."
    if option.allows:
        return f"A person approved this call. {option.instruction}".rstrip()
    if option.instruction:
        return f"A person chose another way. Do this instead: {option.instruction}"
    return "A person said no to this call. Do not retry or work around it."


@dataclass(frozen=True)
class Answers:
    basics: Basics
    desk: Desk
    precedents: Precedents
    outcomes: Outcomes
    backups: Backups
    late: LateAnswers
    config: ProjectConfig

    def weigh(self, reply: Reply) -> tuple[Question, Deliberation, Resolution]:
        """What the reply would decide. Raises if it cannot, and changes nothing."""
        question, now = self.desk.find(reply.question_id), self.basics.clock.now()
        deliberation, option_id = question.deliberation, reply.option
        if (reply.approve is not None) + bool(reply.option) + bool(reply.own.strip()) != 1:
            raise BadInput("An answer is one of the options, or your own words.")
        if reply.approve is not None:
            option_id = ALLOW if reply.approve else KEEP
        elif not option_id:
            deliberation = advance(deliberation, Propose(text=reply.own), now, self.desk.dice)
            option_id = deliberation.options[-1].id
        deliberation = conclude(deliberation, option_id, reply.reason, now)
        option = deliberation.option(option_id)
        if reply.reach is not Reach.ONCE and not question.can_remember(option):
            raise BadInput("This answer cannot be remembered beyond this once.")
        resolution = Resolution(
            at=now,
            seconds=round((now - question.asked_at).total_seconds(), 1),
            option=option,
            reason=reply.reason.strip(),
            remainder=reply.remainder.strip() or remainder_of(option),
            reach=reply.reach,
            rule_update=_rule_update(question, option, reply),
        )
        return question, deliberation, resolution

    def settle(self, reply: Reply) -> Question:
        """A backup comes first: if it fails, the question stays open."""
        question, deliberation, resolution = self.weigh(reply)
        if resolution.option.id == BACK_UP:
            paths = [path for finding in question.findings for path in finding.at_risk]
            backup = self.backups.take(paths, one_line(question.detail, 2_000), question.worktree, question.project)
            resolution = resolution.model_copy(update={"backup_id": backup.id})
        with self.desk.lock:  # the agent's next call must find the precedent
            question, in_time = self.desk.resolve(question.id, deliberation, resolution)
            if question.subject is Subject.CALL:
                self.precedents.remember(question, resolution)
                self.outcomes.note(resolution)
            if message := _late_message(question, resolution, in_time=in_time):
                self.late.add(question, resolution, message)
        self._document(question)
        return question

    def _document(self, question: Question) -> None:
        if question.worktree and question.subject is not Subject.NOTICE:
            thresholds = self.config.thresholds(question.worktree, question.project)
            try:
                if thresholds.user_preferences.auto_document_outcomes:
                    export.write_into_project(question)
            except (OSError, TractatusError) as error:  # the decision stands, and is in the store
                log.error("The outcome could not be written into the project: %s", error)


def _rule_update(question: Question, option: Option, reply: Reply) -> str:
    if reply.rule == "keep":
        return ""
    if not can_change_rule(question, option):
        raise BadInput("Only a full override of a rule can lower or retire it.")
    if reply.rule == "retire":
        return "Retired"
    if (persistence := question.findings[0].persistence) not in LOWER:
        raise BadInput(f"A rule with {persistence} persistence cannot be lowered.", "It can be retired.")
    return f"Lowered from {persistence} to {LOWER[persistence]}"


def _late_message(question: Question, resolution: Resolution, *, in_time: bool) -> str:
    option = resolution.option
    if question.subject is Subject.CALL and not in_time:
        answer = "They approve: you may send exactly that call once more." if option.allows else word_to_agent(option)
        return (
            f"Tractatus: a person has now looked at your earlier call, which {question.findings[0].evidence}. {answer}"
        )
    if question.subject is Subject.TOPIC and (question.session_id or option.instruction):
        choice = option.instruction or option.label
        return f"Tractatus: the person deliberated on “{question.headline}” and chose: {choice}"
    if question.subject is Subject.NOTICE and option.instruction:
        return f"Tractatus, from the person: {option.instruction}"
    return ""
