from collections.abc import Sequence
from pathlib import Path

from tractatus_core.replay.replay import Transcript
from tractatus_localapi.agents import ADAPTERS, adapter_of_transcript


def past_transcripts(user_home: Path, named: Sequence[str] = ()) -> list[Transcript]:
    """The named files, or else all that the agents keep."""
    found = [(adapter_of_transcript(name), Path(name)) for name in named] or [
        (adapter, path) for adapter in ADAPTERS.values() for path in adapter.past_transcripts(user_home)
    ]
    return [Transcript(adapter.name, path, adapter.transcript_facts) for adapter, path in found]
