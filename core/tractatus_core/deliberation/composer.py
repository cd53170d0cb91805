"""Turning a conflict into the question that a person sees."""

import hashlib
import random
from collections.abc import Sequence
from dataclasses import replace

from tractatus_core.basics import Basics
from tractatus_core.context import Context
from tractatus_core.deliberation.framing import frame
from tractatus_core.deliberation.library import Conflict, facts_of
from tractatus_core.deliberation.option import ALLOW, FOR_NOW, KEEP, OWN, Option
from tractatus_core.deliberation.options import options_for_call, options_from
from tractatus_core.deliberation.outcomes import Outcomes
from tractatus_core.deliberation.precedents import matter_of
from tractatus_core.deliberation.protocol import Deliberation, opened
from tractatus_core.deliberation.question import Question, Subject, Trigger
from tractatus_core.events import ToolRequested
from tractatus_core.rules.book import RuleBook
from tractatus_core.rules.rule import Rule
from tractatus_core.summary import detail_of
from tractatus_core.text import shorten
from tractatus_core.verdicts import Finding, Stance

_LONGEST_PROMPT_SHOWN = 2_000
_SUBJECTS = {"contradiction": "Your prompt", "project-file": "This project"}  # by topic


class Composer:
    def __init__(self, basics: Basics, rules: RuleBook, outcomes: Outcomes, dice: random.Random) -> None:
        self._basics = basics
        self._rules = rules
        self._outcomes = outcomes
        self._dice = dice

    def about_call(
        self, context: Context, event: ToolRequested, findings: Sequence[Finding], trigger: Trigger, four_rounds: bool
    ) -> Question:
        rules, lead = self._rules.rules_for(context), findings[0]
        own = {rule.id for rule in rules}
        foreign = (each.rule_id for each in findings if each.service == "validator" and each.rule_id not in own)
        rules += tuple(self._rules.find_all(foreign))
        question = self._placed(context, Subject.CALL, detail_of(context))
        forbidding = frozenset(finding.rule_id for finding in findings if _forbids(finding, rules))
        conflict = Conflict(tuple(findings), question.detail, facts_of(context, lead), forbidding)
        options = options_for_call(conflict, self._basics.settings.current.deliberation.exception_days)
        earlier = self._outcomes.decided(context.project, lead.rule_id)
        observations = list(self._outcomes.observations(earlier))

        accommodations = [option for option in options if option.id not in (KEEP, ALLOW)]
        offered = accommodations if lead.choices else accommodations[:1]
        if not lead.choices and (before := _last_accommodation(earlier, options)):
            options, offered = [*(option for option in options if option.id != before.id), before], [before]
            observations.insert(0, "Last time you chose the way below.")
        if trigger is Trigger.ACCUMULATED:
            observations.append("Several different conflicts have come up in this session. Has the plan changed?")

        deliberation = frame(conflict, question.prompt, rules).but(
            four_rounds=four_rounds,
            options=tuple(options),
            offered=tuple(option.id for option in offered),
            observations=tuple(observations),
        )
        return self.opened(
            question.but(
                trigger=trigger,
                title=f"This call {lead.evidence}",
                findings=tuple(findings),
                matters=tuple(matter_of(context, finding) for finding in findings),
                tool=event.tool,
                fingerprint=event.fingerprint,
            ),
            deliberation,
        )

    def about_finding(self, context: Context, finding: Finding) -> Question:
        """Outside any call. The same finding always gets the same id."""
        what = (context.project, finding.service, finding.rule_id, finding.evidence, finding.choices)
        question = self._placed(context, Subject.NOTICE, "").but(
            id=hashlib.sha256(ascii(what).encode()).hexdigest()[:12],
            title=f"{_SUBJECTS.get(finding.topic, 'This session')} {finding.evidence}",
            findings=(replace(finding, choices=()),),
        )
        return self.offering(question, options_from(finding.choices))

    def offering(self, question: Question, options: Sequence[Option]) -> Question:
        """With all its options on one screen."""
        offered = tuple(option.id for option in options)
        return self.opened(
            question, Deliberation(options=(*options, Option(id=KEEP, label="Dismiss")), offered=offered)
        )

    def opened(self, question: Question, deliberation: Deliberation) -> Question:
        summary = (question.headline, *(f"{each.source}: {each.statement}" for each in question.findings))
        return question.but(deliberation=opened(deliberation, summary, question.asked_at, self._dice))

    def _placed(self, context: Context, subject: Subject, detail: str) -> Question:
        prompt = context.session.prompt
        return Question(
            subject=subject,
            asked_at=self._basics.clock.now(),
            detail=detail,
            agent=context.event.caller.agent,
            session_id=context.session.id,
            project=context.project,
            worktree=context.root,
            branch=context.branch,
            prompt=shorten(prompt.text, _LONGEST_PROMPT_SHOWN) if prompt else "",
        )


def _forbids(finding: Finding, rules: Sequence[Rule]) -> bool:
    """To say yes where a rule only wants to be asked is to follow it, not to override it."""
    if finding.service == "boundaries":
        return finding.stance is not Stance.ASK
    if finding.service != "validator":
        return False
    rule = next((rule for rule in rules if rule.id == finding.rule_id), None)
    asks_first = rule is not None and (rule.unless_asked or any(check.ask for check in rule.checks))
    return finding.stance is not Stance.ASK or not asks_first


def _last_accommodation(earlier: Sequence[Question], options: Sequence[Option]) -> Option | None:
    """In this call's own words, unless they were the person's."""
    for before in (question.resolution.option for question in earlier if question.resolution):
        if before.id.startswith(OWN):
            return before.model_copy(update={"id": f"{OWN}-1"})
        if before.id not in (KEEP, ALLOW, FOR_NOW):
            return next((option for option in options if option.id == before.id), None)
    return None
