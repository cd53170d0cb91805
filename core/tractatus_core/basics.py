"""What every part of the core is built on."""

import threading

from tractatus_core.broadcast import Broadcast
from tractatus_core.clock import Clock
from tractatus_core.effects.analyser import Analyser
from tractatus_core.effects.shfmt import ShellParser
from tractatus_core.home import Home
from tractatus_core.settings import Settings, SettingsStore
from tractatus_core.store.audit import AuditLog
from tractatus_core.store.backups import replace_if_due
from tractatus_core.store.database import Database
from tractatus_core.store.documents import Documents, Model
from tractatus_core.store.tables import AuditEntry


class Basics:
    def __init__(self, home: Home, clock: Clock) -> None:
        self.home = home
        self.clock = clock
        self.changed = Broadcast()
        self.restart_wanted = threading.Event()  # the store has changed under what is in memory
        home.create()
        replaced = replace_if_due(home, clock.now())
        self.database = Database(home, self.restart_wanted)
        self.audit = AuditLog(self.database, home, clock)
        if replaced:
            self.audit.record(AuditEntry(event="store-replaced", outcome="noted", summary=replaced))
        self.settings = SettingsStore(self.documents("settings", Settings), self.changed)
        self.shell_parser = ShellParser()
        self.analyser = Analyser(self.shell_parser, str(home.user_home))

    def documents(self, kind: str, model: type[Model]) -> Documents[Model]:
        return Documents(self.database, self.clock, kind, model)

    def close(self) -> None:
        self.shell_parser.close()
        self.database.close()
