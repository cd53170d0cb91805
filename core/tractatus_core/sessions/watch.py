"""Watching sessions for pressure, unsound steps and false claims."""

from collections.abc import Callable

from tractatus_core.basics import Basics
from tractatus_core.context import Service
from tractatus_core.rules.book import RuleBook
from tractatus_core.sessions.tracker import SessionTracker


class Watch(Service):
    def __init__(
        self, basics: Basics, sessions: SessionTracker, rules: RuleBook, can_ask: Callable[[], bool] = bool
    ) -> None:
        self._basics = basics
        self._sessions = sessions
        self._rules = rules
        self._can_ask = can_ask
