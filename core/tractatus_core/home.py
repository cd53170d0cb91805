"""The data folder, and where each thing is kept in it."""

import os
from pathlib import Path

import platformdirs

RELAY_LINK_NAME = ".tractatus-relay"


class Home:
    def __init__(self, folder: Path, user_home: Path) -> None:
        self.folder = folder
        self.user_home = user_home
        self.database = folder / "tractatus.db"
        self.staged_database = folder / "restoring.db"
        self.damage_mark = folder / "store-is-damaged"
        self.index = folder / "index.db"
        self.audit_head = folder / "audit.head"
        self.approvers = folder / "approvers.json"
        self.backups = folder / "backups"
        self.snapshots = folder / "snapshots"
        self.access_token = folder / "access-token"
        self.port = folder / "port"
        self.endpoint = folder / "endpoint"
        self.run_mode = folder / "run-mode"
        self.lock = folder / "server.lock"
        self.server_log = folder / "server.log"
        self.relay = folder / "relay"
        # The data folder differs between systems; this link gives agents' settings one name for the relay.
        self.relay_link = user_home / RELAY_LINK_NAME

    @classmethod
    def from_environment(cls) -> "Home":
        folder = os.environ.get("TRACTATUS_HOME") or platformdirs.user_data_dir("tractatus", appauthor=False)
        return cls(Path(folder).expanduser().absolute(), Path.home())

    def create(self) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
