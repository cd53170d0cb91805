"""Builds every part once."""

from collections.abc import Mapping

from tractatus_core.admin import Admin
from tractatus_core.authority.authority import Authority
from tractatus_core.basics import Basics
from tractatus_core.boundaries.enforcer import Enforcer
from tractatus_core.clock import Clock
from tractatus_core.deliberation.referrals import Referrals
from tractatus_core.governor import Governor
from tractatus_core.home import Home
from tractatus_core.pauses import Pauses
from tractatus_core.records.records import Records
from tractatus_core.rules.book import RuleBook
from tractatus_core.rules.elsewhere import Elsewhere
from tractatus_core.rules.validator import Validator
from tractatus_core.sessions.tracker import SessionTracker
from tractatus_core.sessions.transcript import RowReader
from tractatus_core.sessions.watch import Watch


class Core:
    def __init__(self, home: Home, row_readers: Mapping[str, RowReader], clock: Clock | None = None) -> None:
        self.basics = basics = Basics(home, clock or Clock())
        self.authority = Authority(basics)
        self.pauses = Pauses(basics)
        self.sessions = SessionTracker(basics, row_readers)
        self.rules = RuleBook(basics, self.sessions)
        self.validator = Validator(basics, self.rules)
        self.boundaries = Enforcer(basics)
        self.referrals = Referrals(basics, self.rules)
        self.watch = Watch(basics, self.sessions, self.rules, self._can_ask)
        self.records = Records(basics, self.referrals.outcomes)
        elsewhere = Elsewhere(basics, self.rules, self.validator)
        services = [self.rules, self.validator, elsewhere, self.boundaries, self.watch, self.records]
        self.governor = Governor(basics, self.sessions, self.pauses, self.referrals, services)
        self.admin = Admin(self)

    def _can_ask(self) -> bool:
        return self.referrals.desk.attended and not self.referrals.desk.away_since

    def close(self) -> None:
        self.records.index.close()
        self.basics.close()
