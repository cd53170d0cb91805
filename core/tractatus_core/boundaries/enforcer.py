"""Holding a call against the boundaries."""

from collections.abc import Iterator

from tractatus_core.basics import Basics
from tractatus_core.boundaries.catalogue import Boundary, Catalogue
from tractatus_core.boundaries.detectors import detectors
from tractatus_core.boundaries.pack import Crossing, Pack, Severity
from tractatus_core.context import Context, Service
from tractatus_core.events import ToolRequested
from tractatus_core.redaction import redact
from tractatus_core.verdicts import Finding, Stance
from tractatus_resources import load_all

SERVICE = "boundaries"
_STANCES = {Severity.MODERATE: Stance.ASK, Severity.HIGH: Stance.DELIBERATE, Severity.CRITICAL: Stance.BLOCK}


class Enforcer(Service):
    def __init__(self, basics: Basics) -> None:
        self._catalogue = Catalogue({name: Pack(**data) for name, data in load_all("boundaries").items()})
        self._detectors = [self._catalogue.crossings, *detectors(basics.home)]

    def examine(self, context: Context) -> Iterator[Finding]:
        if not isinstance(context.event, ToolRequested):
            return
        if error := context.effects.syntax_error:
            statement = "A command that cannot be read cannot be checked."
            evidence = f"is not valid shell ({error})"
            yield Finding(SERVICE, Stance.REFUSE, "unreadable", statement, "Tractatus", evidence, "Rewrite it.")
        for crossing in dict.fromkeys(crossing for detect in self._detectors for crossing in detect(context)):
            yield _finding(crossing, self._catalogue.boundaries[crossing.entry])


def _finding(crossing: Crossing, boundary: Boundary) -> Finding:
    entry = boundary.entry
    return Finding(
        SERVICE,
        _STANCES[entry.severity],
        crossing.entry,
        entry.statement,
        f"the {boundary.title} boundary",
        redact(crossing.evidence),
        crossing.instead or entry.instead,
        topic=boundary.pack,
        values=entry.values,
        at_risk=crossing.at_risk,
    )
