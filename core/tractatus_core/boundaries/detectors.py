"""The coded detectors, for the built-in entries that patterns cannot express."""

from tractatus_core.boundaries import secret_flows
from tractatus_core.boundaries.guard import Guard
from tractatus_core.boundaries.guard_hooks import HookWatch
from tractatus_core.boundaries.lost_work import detector as lost_work
from tractatus_core.boundaries.pack import Detector
from tractatus_core.home import Home


def detectors(home: Home, hooks: HookWatch) -> list[Detector]:
    return [
        Guard(home, hooks).crossings,
        hooks.crossings,
        secret_flows.crossings,
        lost_work.crossings,
    ]
