from typing import TYPE_CHECKING, Literal

from pydantic import Field

from tractatus_core.authority.change import Applied, Change, Scope

if TYPE_CHECKING:
    from tractatus_core.core import Core


class AddRule(Change):
    scope = Scope.RULES
    kind: Literal["add_rule"] = "add_rule"
    text: str = Field(pattern=r"\S", max_length=2_000)
    project: str = ""  # empty for every project

    def describe(self, core: "Core") -> str:
        return f'Add the rule "{self.text}" to {self.project or "every project"}'

    def apply(self, core: "Core") -> Applied:
        rule = core.rules.add(self.text, self.project)
        return Applied(after=rule.model_dump(mode="json"), project=self.project)


class RetireRule(Change):
    scope = Scope.RULES
    kind: Literal["retire_rule"] = "retire_rule"
    rule_id: str

    def describe(self, core: "Core") -> str:
        return f'Retire the rule "{core.rules.stored(self.rule_id).text}"'

    def apply(self, core: "Core") -> Applied:
        rule = core.rules.stored(self.rule_id)
        core.rules.retire(rule.id)
        return Applied(before=rule.model_dump(mode="json"), project=rule.project)


CHANGES = (AddRule, RetireRule)
