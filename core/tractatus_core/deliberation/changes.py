from typing import TYPE_CHECKING, Literal

from tractatus_core.authority.change import Applied, Change, Scope
from tractatus_core.redaction import redact
from tractatus_core.text import one_line

if TYPE_CHECKING:
    from tractatus_core.core import Core


class Answer(Change):
    scope = Scope.ANSWER
    kind: Literal["answer"] = "answer"
    question_id: str
    approve: bool

    def describe(self, core: "Core") -> str:
        question = core.referrals.desk.find(self.question_id)
        return f"{'Approve' if self.approve else 'Decline'}: {one_line(redact(question.detail), 200)}"

    def apply(self, core: "Core") -> Applied:
        before = core.referrals.desk.find(self.question_id).state
        question = core.referrals.answer(self.question_id, approve=self.approve)
        return Applied(before, question.state, question.project)


CHANGES = (Answer,)
