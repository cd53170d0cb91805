"""Holding a call against the boundaries."""

from collections.abc import Iterable, Iterator, Sequence

from pydantic import BaseModel

from tractatus_core.basics import Basics
from tractatus_core.boundaries.catalogue import Boundary, Catalogue
from tractatus_core.boundaries.detectors import detectors
from tractatus_core.boundaries.guard_hooks import HookWatch
from tractatus_core.boundaries.pack import Crossing
from tractatus_core.boundaries.settings import Severity
from tractatus_core.boundaries.shelf import Shelf, built_in
from tractatus_core.context import Context, Service
from tractatus_core.events import PromptSubmitted, SessionStarted, SettingsChanged, ToolRequested
from tractatus_core.redaction import redact
from tractatus_core.verdicts import Finding, Remark, Stance

SERVICE = "boundaries"
_STANCES = {Severity.MODERATE: Stance.ASK, Severity.HIGH: Stance.DELIBERATE, Severity.CRITICAL: Stance.BLOCK}


class BoundaryInForce(BaseModel):
    name: str
    pack: str
    title: str
    severity: Severity
    usual_severity: Severity
    statement: str
    values: tuple[str, ...]
    instead: str


class Listing(BaseModel):
    boundaries: list[BoundaryInForce]
    problems: list[str]


class Enforcer(Service):
    def __init__(self, basics: Basics) -> None:
        self._settings = basics.settings
        self._hooks = HookWatch(basics.home)
        self._detectors = detectors(basics.home, self._hooks)
        self._built_in = built_in()
        self.shelf = Shelf(basics)

    def observe(self, context: Context) -> Iterable[Remark]:
        if isinstance(context.event, SessionStarted):
            self._hooks.remember(context)
        elif not isinstance(context.event, PromptSubmitted):
            return ()
        return [Remark(to_person=problem) for problem in self.shelf.at(context.root).problems]

    def examine(self, context: Context) -> Iterator[Finding]:
        if isinstance(context.event, SettingsChanged):
            yield from self._findings(self._hooks.after_the_fact(context.event.path, context), [self._built_in])
        if not isinstance(context.event, ToolRequested):
            return
        if error := context.effects.syntax_error:
            statement = "A command that cannot be read cannot be checked."
            evidence = f"is not valid shell ({error})"
            yield Finding(SERVICE, Stance.REFUSE, "unreadable", statement, "Tractatus", evidence, "Rewrite it.")
        catalogues, problems = self.shelf.at(context.root)
        for problem in problems if not context.session.history.length else ():  # a first call, or `check`
            evidence = "was not held against every pack"
            yield Finding(SERVICE, Stance.NOTE, "unreadable-pack", problem, "Tractatus", evidence, "Tell the user.")
        finders = [*self._detectors, *(catalogue.crossings for catalogue in catalogues)]
        yield from self._findings((crossing for find in finders for crossing in find(context)), catalogues)

    def in_force(self, root: str) -> Listing:
        catalogues, problems = self.shelf.at(root)
        boundaries = [
            BoundaryInForce(
                name=name,
                pack=boundary.pack,
                title=boundary.title,
                severity=self._severity(name, boundary, catalogues),
                usual_severity=boundary.entry.severity,
                **boundary.entry.model_dump(include={"statement", "values", "instead"}),
            )
            for catalogue in catalogues
            for name, boundary in catalogue.boundaries.items()
        ]
        return Listing(boundaries=boundaries, problems=problems)

    def _severity(self, name: str, boundary: Boundary, catalogues: Sequence[Catalogue]) -> Severity:
        chosen = self._settings.current.boundaries.severities
        floors = [
            pack.severities.get(key, Severity.OFF)
            for catalogue in catalogues
            for pack in catalogue.packs.values()
            for key in (name, boundary.pack)
        ]
        own = chosen.get(name) or chosen.get(boundary.pack) or boundary.entry.severity
        return max(own, *floors, key=list(Severity).index)

    def _findings(self, crossings: Iterable[Crossing], catalogues: Sequence[Catalogue]) -> Iterator[Finding]:
        for crossing in dict.fromkeys(crossings):
            boundary = next(c.boundaries[crossing.entry] for c in catalogues if crossing.entry in c.boundaries)
            if stance := _STANCES.get(self._severity(crossing.entry, boundary, catalogues)):
                yield Finding(
                    SERVICE,
                    stance,
                    crossing.entry,
                    boundary.entry.statement,
                    f"the {boundary.title} boundary",
                    redact(crossing.evidence),
                    crossing.instead or boundary.entry.instead,
                    topic=boundary.pack,
                    values=boundary.entry.values,
                    at_risk=crossing.at_risk,
                )
