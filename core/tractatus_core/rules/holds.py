"""The rules that vanished during a turn, stored so that a restart does not let them go."""

from collections.abc import Mapping

from pydantic import BaseModel

from tractatus_core.basics import Basics
from tractatus_core.git import Where
from tractatus_core.redaction import redact_all
from tractatus_core.rules.kept import SESSION_RULES_KEPT_FOR
from tractatus_core.rules.rule import Rule
from tractatus_core.secrecy import holds_secret

Held = Mapping[Where, tuple[Rule, ...]]


class _Hold(BaseModel):
    session_id: str
    worktree: str
    project: str
    rules: tuple[Rule, ...]  # with their checks: a sentence alone may have lost the heading that gave it meaning


class Holds:
    """A session's are changed only under its lock."""

    def __init__(self, basics: Basics) -> None:
        self._stored = basics.documents("rule_hold", _Hold)
        self._stored.remove_saved_before(basics.clock.now() - SESSION_RULES_KEPT_FOR)
        self._by_session: dict[str, Held] = {}
        for hold in self._stored.all():
            where = Where(hold.worktree, hold.project)
            self._by_session[hold.session_id] = {**self.of(hold.session_id), where: hold.rules}

    def of(self, session_id: str) -> Held:
        return self._by_session.get(session_id, {})

    def keep(self, session_id: str, held: Held) -> None:
        before, now = self.of(session_id), {where: rules for where, rules in held.items() if rules}
        if now == before:
            return
        for where in before.keys() - now.keys():
            self._stored.remove(f"{session_id} {where.worktree}")
        for where, rules in now.items():
            hold = _Hold(session_id=session_id, rules=tuple(filter(_can_be_stored, rules)), **where._asdict())
            self._stored.save(f"{session_id} {where.worktree}", hold, project=where.project)
        self._by_session[session_id] = now


def _can_be_stored(rule: Rule) -> bool:
    checks = [check.model_dump(mode="json") for check in rule.checks]
    return redact_all(checks) == checks and not holds_secret(checks)
