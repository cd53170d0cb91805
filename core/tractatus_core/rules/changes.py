from typing import TYPE_CHECKING, Literal

from pydantic import AwareDatetime, Field

from tractatus_core.authority.change import Applied, Change, Scope
from tractatus_core.errors import BadInput, Conflict
from tractatus_core.git import Where
from tractatus_core.redaction import redact
from tractatus_core.rules.amendment import Amendment, Edit, Patterns, Sentence
from tractatus_core.rules.history import History
from tractatus_core.rules.kept import Entry
from tractatus_core.rules.making import SECRET_NOT_CHECKED, needs_its_secret, rule_id
from tractatus_core.rules.rule import Rule
from tractatus_core.rules.sources.project_file import Correction
from tractatus_core.rules.sources.reader import LARGEST_FILE
from tractatus_core.rules.wording import gist
from tractatus_core.secrecy import refuse_secrets
from tractatus_core.text import one_line

if TYPE_CHECKING:
    from tractatus_core.core import Core

_MOST_NAMED = 20


class RuleChange(Change):
    scope = Scope.RULES


class AddRule(RuleChange):
    kind: Literal["add_rule"] = "add_rule"
    text: Sentence
    project: str = ""  # empty for every project
    session_id: str = ""  # for that agent session only
    for_one_task: bool = False  # with a session: until the person's next prompt
    paths: Patterns = ()
    expires_at: AwareDatetime | None = None

    def describe(self, core: "Core") -> str:
        if self.for_one_task and not self.session_id:
            raise BadInput("A rule for one task needs the id of its session.")
        where = "one session" if self.session_id else self.project or "every project"
        limits = Edit(paths=self.paths or None, expires_at=self.expires_at).phrases()
        caveat = _caveat(self.text)
        return f'Add the rule "{self.text}" to {where}' + "".join(f", to {limit}" for limit in limits) + caveat

    def loosens(self, core: "Core") -> bool:
        """Only where it takes the place of an earlier version of the rule."""
        return self._id() in core.rules.kept.entries or self._id() in core.rules.kept.amendments

    def apply(self, core: "Core") -> Applied:
        short: Literal["TASK", "SESSION"] = "TASK" if self.for_one_task else "SESSION"
        entry = Entry(
            id=self._id(),
            text=redact(self.text.strip()),
            lasts=short if self.session_id else "PROJECT" if self.project else "PERMANENT",
            added_at=core.basics.clock.now(),
            **self.model_dump(include={"project", "session_id", "paths", "expires_at"}),
        )
        core.rules.kept.save(entry)
        core.rules.kept.clear_amendments(entry.id)
        return _applied(None, core.rules.find(entry.id))

    def _id(self) -> str:
        return rule_id(self.session_id or self.project, gist(redact(self.text)), *self.paths)


class RetireRule(RuleChange):
    """A file's rule too: the file is left as it is."""

    kind: Literal["retire_rule"] = "retire_rule"
    rule_id: str

    def describe(self, core: "Core") -> str:
        if (rule := core.rules.find(self.rule_id)).retired:
            raise Conflict(f"The rule {rule.id} is already retired.")
        return f"Retire the rule {rule.citation}"

    def apply(self, core: "Core") -> Applied:
        return _amend(core, self.rule_id, Amendment(retired=True))


class RestoreRule(RuleChange):
    """Undoes the last retirement, edit or exception."""

    kind: Literal["restore_rule"] = "restore_rule"
    rule_id: str

    def describe(self, core: "Core") -> str:
        rule = core.rules.find(self.rule_id)
        if not (rule.retired or core.rules.kept.steps(rule.id)):
            raise Conflict(f"The rule {rule.id} has no change to undo.")
        return f"{'Restore' if rule.retired else 'Undo the last change to'} the rule {rule.citation}"

    def loosens(self, core: "Core") -> bool:
        return not core.rules.find(self.rule_id).retired

    def apply(self, core: "Core") -> Applied:
        before = core.rules.find(self.rule_id)
        if not core.rules.kept.steps(before.id):  # it was imported as inactive
            return _amend(core, before.id, Amendment(retired=False))
        core.rules.kept.undo(before)
        return _applied(before, core.rules.find(self.rule_id))


class EditRule(RuleChange, Edit):
    """The rule keeps its id. What is not given stays as it is."""

    kind: Literal["edit_rule"] = "edit_rule"
    rule_id: str

    def describe(self, core: "Core") -> str:
        rule = core.rules.find(self.rule_id)
        if not self.phrases():
            raise BadInput("The edit changes nothing.")
        refuse_secrets(self.model_dump(mode="json")["checks"], "A check")
        caveat = _caveat(self.text) if self.text and self.checks is None else ""
        return f"Change the rule {rule.citation} to {', and '.join(self.phrases())}{caveat}"

    def apply(self, core: "Core") -> Applied:
        fields = {name: getattr(self, name) for name in Edit.model_fields}
        fields["text"] = self.text and redact(self.text.strip())
        return _amend(core, self.rule_id, Amendment(**fields))


class SettleConflict(RuleChange):
    """Chooses between an instruction from chat and the older rules that it contradicts."""

    kind: Literal["settle_conflict"] = "settle_conflict"
    rule_id: str  # the new one
    resolution: Literal["keep", "replace", "exception"]

    def describe(self, core: "Core") -> str:
        new, older = self._sides(core)
        old = " and ".join(rule.citation for rule in older) or "the rule that is gone"
        return {
            "keep": f'Keep {old}, and drop "{new.text}"',
            "replace": f'Retire {old}, and follow "{new.text}" from now on',
            "exception": f'For one session, follow "{new.text}" in place of {old}',
        }[self.resolution]

    def loosens(self, core: "Core") -> bool:
        return self.resolution != "keep"

    def apply(self, core: "Core") -> Applied:
        (new, older), kept = self._sides(core), core.rules.kept
        core.referrals.desk.drop_notices_about(new.contradicts[0])
        if self.resolution == "keep":
            kept.remove(new.id)
            return _applied(new, None)
        is_exception = self.resolution == "exception"
        for old in older:
            kept.amend(old, Amendment(set_aside_in=new.session_id) if is_exception else Amendment(retired=True))
        # What replaces a lasting rule must last, or the next session would have neither.
        lasts = kept.entries[new.id].lasts
        if lasts in ("SESSION", "TASK") and any(not old.session_id for old in older):
            lasts = "PROJECT" if all(old.project for old in older) else "PERMANENT"
        kept.update(new.id, contradicts=(), provisional=False, lasts="SESSION" if is_exception else lasts)
        return _applied(new, core.rules.find(new.id))

    def _sides(self, core: "Core") -> tuple[Rule, list[Rule]]:
        if not (new := core.rules.find(self.rule_id)).contradicts:
            raise Conflict(f"The rule {new.id} is not waiting for a choice.")
        return new, core.rules.find_all(new.contradicts)


class AcceptProjectFile(RuleChange):
    """Lets tables of the project file loosen rules. It names them, so that a later edit is not accepted unseen."""

    kind: Literal["accept_project_file"] = "accept_project_file"
    folder: str = Field(pattern=r"^[^\x00]+$")
    digests: tuple[str, ...] = Field(min_length=1)

    def describe(self, core: "Core") -> str:
        return "\n".join([f"Loosen rules in {self.folder}:", *(table.describe() for table in self._tables(core))])

    def apply(self, core: "Core") -> Applied:
        project, tables = Where.of(self.folder).project, self._tables(core)
        core.rules.kept.update_project(project, accepted=frozenset(self.digests))
        return Applied(after=[table.model_dump(mode="json", exclude_none=True) for table in tables], project=project)

    def _tables(self, core: "Core") -> list[Correction]:
        waiting = {table.digest: table for table in core.rules.edition(self.folder).unaccepted}
        if not waiting.keys() >= set(self.digests):
            raise Conflict("The project file has changed since it was shown.", "Run `tractatus rules accept` again.")
        return [waiting[digest] for digest in self.digests]


class ImportRules(RuleChange):
    kind: Literal["import_rules"] = "import_rules"
    project: str = Field(min_length=1)
    content: str = Field(max_length=LARGEST_FILE)  # the text of an instruction-history.json

    def describe(self, core: "Core") -> str:
        records = self.history().records
        shown = (one_line(record["text"], 200) for record in records[:_MOST_NAMED])
        rest = [f"and {len(records) - _MOST_NAMED} more"] if len(records) > _MOST_NAMED else []
        return "\n".join([f"Import {len(records)} rules to {self.project}:", *shown, *rest])

    def apply(self, core: "Core") -> Applied:
        history = self.history()
        rules = [core.rules.kept.amended(rule) for _, rule in history.rules("", project=self.project)]
        core.rules.kept.update_project(self.project, more=history)
        live = [rule for rule in rules if rule.is_live]
        counts = {"imported": len(rules), "in_force": len(live), "enforced": sum(rule.enforced for rule in live)}
        return Applied(after=counts, project=self.project)

    def history(self) -> History:
        history = History.parse(self.content)
        if problems := list(history.problems()):
            raise BadInput(" ".join(problems[:_MOST_NAMED]), "Nothing was imported.")
        for number, record in enumerate(history.records, 1):
            refuse_secrets(record.get("tractatus", {}).get("checks"), f"A check of record {number}")
        return history


def _caveat(text: str) -> str:
    return f". {SECRET_NOT_CHECKED.rstrip('.')}" if needs_its_secret(redact(text)) else ""


def _amend(core: "Core", rule_id: str, amendment: Amendment) -> Applied:
    before = core.rules.find(rule_id)
    core.rules.kept.amend(before, amendment)
    return _applied(before, core.rules.find(rule_id))


def _applied(before: Rule | None, after: Rule | None) -> Applied:
    project = next((rule.project for rule in (after, before) if rule), "")
    return Applied(before and before.model_dump(mode="json"), after and after.model_dump(mode="json"), project)


CHANGES = (AddRule, RetireRule, RestoreRule, EditRule, SettleConflict, AcceptProjectFile, ImportRules)
