"""The upkeep of the records, done on a thread of its own."""

import threading
from collections.abc import Iterable
from datetime import timedelta

from tractatus_core.basics import Basics
from tractatus_core.context import Context, Service
from tractatus_core.deliberation.outcomes import Outcomes
from tractatus_core.errors import TractatusError
from tractatus_core.events import SessionStarted
from tractatus_core.records.activity import Activity, LogFilter
from tractatus_core.records.forwarder import Forwarder
from tractatus_core.records.index import Index
from tractatus_core.records.library import Kind, Library, Match, markdown_docs
from tractatus_core.store.backups import damage_notice
from tractatus_core.verdicts import Remark

_SHELVE_EVERY_SECONDS = 30
_TRIM_EVERY_SECONDS = 24 * 3600
_RETRY_SECONDS = 60


class Records(Service):
    def __init__(self, basics: Basics, outcomes: Outcomes) -> None:
        self._basics = basics
        self._outcomes = outcomes
        self.index = Index(basics.home)
        self.activity = Activity(basics.audit, self.index)
        self.library = Library(self.index)
        self.forwarder = Forwarder(basics)
        self.problem = ""  # why upkeep last failed
        self._due: dict[str, float] = {}
        self._searched = False  # until someone searches, no project's docs are read
        self._shelved_for: object = None
        self._shelving = threading.Lock()

    def observe(self, context: Context) -> Iterable[Remark]:
        if isinstance(context.event, SessionStarted) and (notice := damage_notice(self._basics.home)):
            yield Remark(to_person=notice)

    def search(self, text: str, limit: int, kind: Kind | None = None) -> list[Match]:
        """A new project or decision is taken in first. Upkeep looks for edited docs, for the searches that follow."""
        if self._shelved_for != self._occasion():
            self._shelve()
        self._searched = True
        return self.library.search(text, limit, kind)

    def work(self) -> bool:
        """One step of upkeep. Returns whether there is more to do now."""
        if not self._is_due("retry"):
            return False
        try:
            self._trim()
            if self.index.catch_up(self._basics.audit.head.id):
                return True
            self.forwarder.forward()
            if self._searched and self._is_due("shelve"):
                self._shelve()
            more = self.library.embed_some(self._basics.settings.current.records.embedding_model)
        except (TractatusError, OSError) as error:
            self.problem = str(error)
            self._postpone("retry", _RETRY_SECONDS)
            return False
        self.problem = ""
        return more

    def forget_derived(self) -> None:
        self.index.discard()
        self._shelved_for = None

    def _occasion(self) -> object:
        last_change = self.activity.find(LogFilter(service="admin"), 1)
        return set(self.activity.projects()), [entry.id for entry in last_change]

    def _shelve(self) -> None:
        with self._shelving:
            occasion = self._occasion()
            self.library.shelve("deliberation", self._outcomes.pages())
            self.library.shelve(
                "doc", (page for project in self.activity.projects() for page in markdown_docs(project))
            )
            self._shelved_for, self._searched = occasion, False
            self._postpone("shelve", _SHELVE_EVERY_SECONDS)

    def _trim(self) -> None:
        if (days := self._basics.settings.current.records.retention_days) and self._is_due(f"trim {days}"):
            self._postpone(f"trim {days}", _TRIM_EVERY_SECONDS)
            moment = self._basics.clock.now() - timedelta(days=days)
            if any([self._basics.audit.drop_before(moment), self._outcomes.forget_before(moment)]):
                self.forget_derived()

    def _is_due(self, task: str) -> bool:
        return self._basics.clock.ticks() >= self._due.get(task, 0)

    def _postpone(self, task: str, seconds: float) -> None:
        self._due[task] = self._basics.clock.ticks() + seconds
