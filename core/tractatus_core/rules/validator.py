"""Holding a call against the rules in force."""

from collections.abc import Iterator

from tractatus_core.basics import Basics
from tractatus_core.context import Context, Service
from tractatus_core.events import ToolRequested
from tractatus_core.rules.book import RuleBook
from tractatus_core.verdicts import Finding, Stance


class Validator(Service):
    def __init__(self, basics: Basics, book: RuleBook) -> None:
        self._book = book

    def examine(self, context: Context) -> Iterator[Finding]:
        if not isinstance(context.event, ToolRequested):
            return
        for rule in self._book.rules_for(context):
            for check in rule.checks:
                if violation := next(iter(check.violations(context)), None):
                    yield Finding(
                        service="validator",
                        stance=Stance.ASK if check.ask else Stance.REFUSE,
                        rule_id=rule.id,
                        statement=rule.text,
                        source=rule.source,
                        evidence=violation.evidence,
                        instead=violation.instead,
                        topic=check.kind,
                    )
