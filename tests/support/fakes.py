from datetime import UTC, datetime, timedelta

from keyring.backend import KeyringBackend

from tractatus_core.clock import Clock


class FakeClock(Clock):
    def __init__(self):
        self._seconds = 0.0
        self.error = timedelta()  # of the system time

    def advance(self, seconds):
        self._seconds += seconds

    def now(self):
        return datetime(2027, 1, 1, tzinfo=UTC) + timedelta(seconds=self._seconds) + self.error

    def ticks(self):
        return self._seconds


class MemoryKeyring(KeyringBackend):
    priority = 0

    def __init__(self):
        super().__init__()
        self.entries = {}

    def get_password(self, service, username):
        return self.entries.get((service, username))

    def set_password(self, service, username, password):
        self.entries[service, username] = password

    def delete_password(self, service, username):
        del self.entries[service, username]
