"""Builds every part once."""

from collections.abc import Mapping

from tractatus_core.admin import Admin
from tractatus_core.authority.signing_key import SigningKey
from tractatus_core.authority.tokens import ChangeTokens
from tractatus_core.basics import Basics
from tractatus_core.boundaries.enforcer import Enforcer
from tractatus_core.clock import Clock
from tractatus_core.deliberation.referrals import Referrals
from tractatus_core.governor import Governor
from tractatus_core.home import Home
from tractatus_core.pauses import Pauses
from tractatus_core.rules.book import RuleBook
from tractatus_core.rules.validator import Validator
from tractatus_core.sessions.tracker import SessionTracker
from tractatus_core.sessions.transcript import RowReader


class Core:
    def __init__(self, home: Home, row_readers: Mapping[str, RowReader], clock: Clock | None = None) -> None:
        self.basics = basics = Basics(home, clock or Clock())
        self.tokens = ChangeTokens(SigningKey(), basics.clock)
        self.pauses = Pauses(basics)
        self.sessions = SessionTracker(basics, row_readers)
        self.rules = RuleBook(basics)
        self.boundaries = Enforcer(basics)
        self.referrals = Referrals(basics)
        services = [self.rules, Validator(self.rules), self.boundaries]
        self.governor = Governor(basics, self.sessions, self.pauses, self.referrals, services)
        self.admin = Admin(self)

    def close(self) -> None:
        self.basics.close()
