"""What would disable Tractatus itself."""

from collections.abc import Iterator

from tractatus_core.boundaries.pack import Crossing
from tractatus_core.context import Context
from tractatus_core.files import is_within
from tractatus_core.home import RELAY_LINK_NAME, Home


class Guard:
    def __init__(self, home: Home) -> None:
        self._home = home

    def crossings(self, context: Context) -> Iterator[Crossing]:
        for change in context.effects.changes:
            if is_within(change.path, str(self._home.folder)) or change.path == str(self._home.relay_link):
                yield Crossing("guard", f"changes the guard's own file {change.path}")
            elif change.path.endswith(".json") and any(RELAY_LINK_NAME in line for line in change.removed.values()):
                yield Crossing("guard", f"removes the guard's hooks from {change.path}")
