"""The coded detectors, for the built-in entries that patterns cannot express."""

from tractatus_core.boundaries.guard import Guard
from tractatus_core.boundaries.pack import Detector
from tractatus_core.home import Home


def detectors(home: Home) -> list[Detector]:
    return [
        Guard(home).crossings,
    ]
