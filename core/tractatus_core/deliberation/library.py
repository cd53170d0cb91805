"""The pattern library: known kinds of conflict, and the ways through each. docs/deliberation.md explains the files."""

import os
import string
from dataclasses import dataclass
from functools import cache
from typing import Literal

import re2
from pydantic import BaseModel, ConfigDict

from tractatus_core.context import Context
from tractatus_core.deliberation.option import Accepts, Leaning, Option
from tractatus_core.text import one_line
from tractatus_core.verdicts import Finding
from tractatus_resources import load_all

_LONGEST_FACT = 60
_LONGEST_TEXT_SEARCHED = 20_000

Facts = dict[str, str]
FACTS = ("file", "name", "stem", "command", "named")


class _Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Way(_Strict):
    label: str
    instruction: str
    costs: str
    leaning: Literal[Leaning.BOTH, Leaning.COMPROMISE] = Leaning.BOTH
    accepts: Accepts | None = None

    def option(self, name: str, facts: Facts, honours: tuple[str, ...]) -> Option | None:
        """None if the call lacks a fact that the wording needs."""
        needed = {field for _, field, _, _ in string.Formatter().parse(self.label + self.instruction) if field}
        if not all(facts.get(field) for field in needed):
            return None
        return Option(
            id=name,
            label=self.label.format_map(facts),
            instruction=self.instruction.format_map(facts),
            leaning=self.leaning,
            honours=honours,
            costs=self.costs,
            accepts=self.accepts,
        )


class Pattern(_Strict):
    """It fits when every condition that it states holds."""

    rules: tuple[str, ...] = ()  # boundaries, by name
    topics: tuple[str, ...] = ()  # kinds of check, or boundary packs
    evidence: str = ""  # a pattern for what the finding says that the call does
    about: str = ""  # for that, or the rule's own words
    call: str = ""  # for the command or diff
    protects: str
    concern: str
    ways: dict[str, Way]

    @property
    def specificity(self) -> int:
        return 4 * bool(self.rules) + 2 * sum(map(bool, (self.evidence, self.about, self.call))) + bool(self.topics)

    def fits(self, finding: Finding, detail: str) -> bool:
        if (self.rules and finding.rule_id not in self.rules) or (self.topics and finding.topic not in self.topics):
            return False
        searches = (
            (self.evidence, finding.evidence),
            (self.about, f"{finding.evidence}\n{finding.statement}"),
            (self.call, detail[:_LONGEST_TEXT_SEARCHED]),
        )
        return all(re2.search(f"(?i){pattern}", text) for pattern, text in searches if pattern)


@cache
def library() -> dict[str, Pattern]:
    files = load_all("options/patterns").values()
    return {name: Pattern(**data) for patterns in files for name, data in patterns.items()}


@dataclass(frozen=True)
class Conflict:
    """What is known about one conflict. Its first finding leads."""

    findings: tuple[Finding, ...]
    detail: str
    facts: Facts
    forbidding: frozenset[str]  # the rules and boundaries that say no, rather than ask first

    @property
    def lead(self) -> Finding:
        return self.findings[0]

    def patterns(self) -> list[Pattern]:
        """Those that fit, the most specific first."""
        found = (each for each in library().values() if any(each.fits(one, self.detail) for one in self.findings))
        return sorted(found, key=lambda each: (not each.fits(self.lead, self.detail), -each.specificity))


def facts_of(context: Context, finding: Finding) -> Facts:
    """What the library's wording may name."""
    effects = context.effects
    paths = [context.show(path) for path in (*(change.path for change in effects.changes), *effects.reads)]
    file = next((path for path in paths if path in finding.evidence), paths[0] if len(paths) == 1 else "")
    runs = [run for run in effects.runs if run.program in finding.evidence] or effects.runs[-1:]
    run = max(runs, key=lambda run: sum(word in finding.evidence for word in run.args), default=None)
    quoted = re2.findall("`([^`]+)`", finding.evidence)
    facts = {
        "file": file,
        "name": os.path.basename(file),
        "stem": os.path.basename(file).partition(".")[0],
        "command": str(run or ""),
        "named": quoted[-1] if quoted else "",
    }
    return {name: one_line(value, _LONGEST_FACT) for name, value in facts.items()}
