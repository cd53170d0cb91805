from typing import TYPE_CHECKING, Any, Literal

from pydantic import JsonValue, TypeAdapter

from tractatus_core.authority.change import Applied, Change, Scope
from tractatus_core.deliberation import project_config
from tractatus_core.deliberation.answers import LOWER, Reply
from tractatus_core.deliberation.option import FOR_NOW, Reach
from tractatus_core.deliberation.precedents import in_words
from tractatus_core.deliberation.protocol import Move, advance
from tractatus_core.errors import Conflict
from tractatus_core.redaction import redact
from tractatus_core.text import one_line

if TYPE_CHECKING:
    from tractatus_core.core import Core


class Answer(Change, Reply):
    scope = Scope.ANSWER
    kind: Literal["answer"] = "answer"

    def describe(self, core: "Core") -> str:
        question, _, resolution = core.referrals.answers.weigh(self)
        option = resolution.option
        lines = [f"{option.label}: {one_line(redact(question.detail or question.title), 200)}"]
        if self.reach is not Reach.ONCE:
            lines.append(in_words(question.findings[0], option, self.reach))
        if resolution.reason:
            lines.append(f"Reason: {resolution.reason}")
        return "\n".join([*lines, *(change.describe(core) for change in self.carries(core))])

    def loosens(self, core: "Core") -> bool:
        option = core.referrals.answers.weigh(self)[2].option
        return option.allows or option.accepts is not None

    def lasts(self, core: "Core") -> bool:
        return self.reach is not Reach.ONCE or self.option == FOR_NOW

    def carries(self, core: "Core") -> tuple[Change, ...]:
        question, _, resolution = core.referrals.answers.weigh(self)
        further: dict[str, Any] | None = resolution.option.change
        if self.rule == "retire":
            further = {"kind": "retire_rule", "rule_id": question.rule_id}
        elif self.rule == "lower":
            lowered = LOWER[question.findings[0].persistence]
            further = {"kind": "edit_rule", "rule_id": question.rule_id, "persistence": lowered}
        if further is None:
            return ()
        from tractatus_core.all_changes import AnyChange  # which includes this module's

        return (TypeAdapter(AnyChange).validate_python(further),)

    def apply(self, core: "Core") -> Applied:
        before = core.referrals.desk.find(self.question_id).state
        question = core.referrals.answers.settle(self)
        after = question.model_dump(mode="json", include={"state", "resolution"})
        return Applied(before, after, question.project)


class Facilitate(Change):
    """A step in a deliberation, from outside its window. An agent must not put words in the person's mouth."""

    scope = Scope.ANSWER
    kind: Literal["facilitate"] = "facilitate"
    question_id: str
    move: Move

    def describe(self, core: "Core") -> str:
        desk = core.referrals.desk
        question = desk.find(self.question_id)
        after = advance(question.deliberation, self.move, core.basics.clock.now(), desk.dice)
        steps = ("; ".join([entry.event, *entry.lines]) for entry in after.log[len(question.deliberation.log) :][:1])
        return f"In the deliberation “{question.headline}”: {next(steps, 'no change')}"

    def apply(self, core: "Core") -> Applied:
        question = core.referrals.desk.move(self.question_id, self.move)
        return Applied(None, self.move.model_dump(mode="json"), question.project)


class RevokePrecedent(Change):
    """Also ends an exception, and closes its follow-up."""

    scope = Scope.ANSWER
    kind: Literal["revoke_precedent"] = "revoke_precedent"
    precedent_id: str

    def describe(self, core: "Core") -> str:
        return f"Forget this: {core.referrals.precedents.find(self.precedent_id).text}"

    def loosens(self, core: "Core") -> bool:
        return False

    def apply(self, core: "Core") -> Applied:
        precedent = core.referrals.precedents.find(self.precedent_id)
        core.referrals.precedents.remove(precedent)
        core.referrals.desk.drop_notices_about(precedent.id)
        return Applied(precedent.model_dump(mode="json"), None, precedent.project)


class ExtendException(Change):
    scope = Scope.ANSWER
    kind: Literal["extend_exception"] = "extend_exception"
    precedent_id: str

    def describe(self, core: "Core") -> str:
        exception = core.referrals.precedents.find(self.precedent_id)
        if not exception.is_exception:
            raise Conflict(f"{exception.id} is a precedent, and only an exception can be extended.")
        return f"For {core.basics.settings.current.deliberation.exception_days} days from now: {exception.text}"

    def lasts(self, core: "Core") -> bool:
        return True

    def apply(self, core: "Core") -> Applied:
        before = core.referrals.precedents.find(self.precedent_id)
        after = core.referrals.precedents.extend(before.id)
        core.referrals.desk.drop_notices_about(before.id)
        return Applied(before.model_dump(mode="json"), after.model_dump(mode="json"), before.project)


class RestoreBackup(Change):
    scope = Scope.ANSWER
    kind: Literal["restore_backup"] = "restore_backup"
    backup_id: str

    def describe(self, core: "Core") -> str:
        backup = core.referrals.backups.find(self.backup_id)
        return f"Put back {len(backup.files)} file(s) in {backup.project} as they were before: {backup.occasion}"

    def apply(self, core: "Core") -> Applied:
        restored = core.referrals.backups.restore(self.backup_id)
        after = restored.model_dump(mode="json", exclude={"backup": {"files"}})
        return Applied(None, after, restored.backup.project)


class DiscardBackup(Change):
    scope = Scope.ANSWER
    kind: Literal["discard_backup"] = "discard_backup"
    backup_id: str

    def describe(self, core: "Core") -> str:
        backup = core.referrals.backups.find(self.backup_id)
        return f"Delete for good the backup of {len(backup.files)} file(s) taken before: {backup.occasion}"

    def lasts(self, core: "Core") -> bool:
        return True

    def apply(self, core: "Core") -> Applied:
        backup = core.referrals.backups.find(self.backup_id)
        core.referrals.backups.discard(backup.id)
        return Applied(backup.model_dump(mode="json", exclude={"files"}), None, backup.project)


class AcceptThresholds(Change):
    scope = Scope.SETTINGS
    kind: Literal["accept_thresholds"] = "accept_thresholds"
    project: str
    values: dict[str, JsonValue]

    def describe(self, core: "Core") -> str:
        return f"Let {project_config.FILE} in {self.project} set {project_config.describe(self.values)}"

    def apply(self, core: "Core") -> Applied:
        before = core.referrals.config.accepted(self.project)
        core.referrals.config.accept(self.project, self.values)
        return Applied(before, core.referrals.config.accepted(self.project), self.project)


CHANGES = (Answer, Facilitate, RevokePrecedent, ExtendException, RestoreBackup, DiscardBackup, AcceptThresholds)
