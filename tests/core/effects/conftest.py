import pytest

from tractatus_core.effects.analyser import Analyser
from tractatus_core.effects.shfmt import ShellParser
from tractatus_core.effects.workspace import Disk
from tractatus_core.events import Shell


@pytest.fixture
def effects_of(tmp_path):
    analyser = Analyser(ShellParser(), "/home/dev")
    return lambda action: analyser.effects_of(
        Shell(action) if isinstance(action, str) else action, str(tmp_path), Disk()
    )
