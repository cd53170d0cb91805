"""The file that a team commits, in which a person corrects a rule's checks or writes a rule with its own."""

import hashlib
import tomllib
from typing import Any

from pydantic import ValidationError

from tractatus_core.errors import BadInput
from tractatus_core.rules.amendment import Sentence, Terms
from tractatus_core.rules.rule import Rule
from tractatus_core.rules.wording import plain, why_invalid


class Correction(Terms):
    """One `[[rule]]` table."""

    text: Sentence

    @property
    def digest(self) -> str:
        """What a person accepts: this table and no later version of it."""
        return hashlib.sha256(self.model_dump_json(exclude_defaults=True).encode()).hexdigest()[:16]

    def applied_to(self, rule: Rule) -> Rule:
        return rule.model_copy(update=self.updates())

    def tightening(self, rule: Rule) -> Rule:
        """The rule with only the checks that this adds."""
        added = (check for check in self.checks or () if check not in rule.checks)
        return rule.model_copy(update={"checks": (*rule.checks, *added)})

    def describe(self) -> str:
        return f'"{plain(self.text)}" is to {", and ".join(self.phrases())}'


def read_corrections(text: str) -> tuple[list[Correction], list[str]]:
    """The good tables, and what is wrong with each of the others."""
    try:
        content: dict[str, Any] = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadInput(f"It is not valid TOML: {error}.") from None
    tables = content.pop("rule", [])
    if not isinstance(tables, list):
        raise BadInput("Each rule must start with [[rule]], in double brackets.")
    corrections, problems = [], [f"`{key}` means nothing here. Each rule starts with [[rule]]." for key in content]
    for number, table in enumerate(tables, 1):
        try:
            corrections.append(Correction.model_validate(table))
        except ValidationError as error:
            problems.append(f"Rule {number} is left out: {why_invalid(error)}.")
    return corrections, problems
