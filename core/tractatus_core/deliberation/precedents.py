"""What the person has decided, remembered as narrowly as they chose."""

import hashlib
import secrets
import threading
from collections.abc import Iterable
from datetime import datetime, timedelta

import re2
from pydantic import BaseModel, ConfigDict, Field

from tractatus_core.basics import Basics
from tractatus_core.context import Context
from tractatus_core.deliberation.option import BACK_UP, FOR_NOW, Accepts, Option, Reach
from tractatus_core.deliberation.question import Question, Resolution
from tractatus_core.effects.model import UNKNOWN
from tractatus_core.errors import NotFound
from tractatus_core.events import ToolEvent
from tractatus_core.verdicts import Finding

ONCE_LASTS = timedelta(minutes=10)
SESSION_LASTS = timedelta(days=7)  # a session can be resumed, and may never report its end
_PLACES = {Reach.ONCE: "Once", Reach.SESSION: "In this session", Reach.PROJECT: "In this project"}


class Precedent(BaseModel):
    """With the option "Override for now" it is an *exception*, and its expiry is a follow-up."""

    model_config = ConfigDict(frozen=True)

    id: str = Field(default_factory=lambda: secrets.token_hex(4))
    question_id: str
    made_at: datetime
    expires_at: datetime | None = None
    reach: Reach
    project: str
    session_id: str
    rule_id: str
    statement: str
    evidence: str
    matter: str
    option: Option
    reason: str = ""
    text: str  # all this in words

    @property
    def is_exception(self) -> bool:
        return self.option.id == FOR_NOW

    def has_expired(self, now: datetime) -> bool:
        return self.expires_at is not None and self.expires_at <= now


def in_words(finding: Finding, option: Option, reach: Reach) -> str:
    if option.accepts:
        return f"{_PLACES[reach]}, a call passes this rule if it does as you chose: {option.label}."
    if option.id == BACK_UP:
        result = "goes ahead after a backup"
    elif option.allows:
        result = "goes ahead"
    else:
        result = f"is sent back with “{option.label}”"
    return f"{_PLACES[reach]}, a call that {finding.evidence} {result}, with no question."


def matter_of(context: Context, finding: Finding) -> str:
    """Equal for two calls that do the same thing against a rule, whatever else they do.

    A finding names only a rule's first breach, and in short. So this also covers every run of the commands that it
    names; failing that, every file changed and command run.
    """
    effects, words = context.effects, set(re2.findall(r"[\w.+-]+", finding.evidence))
    named = [run for run in effects.runs if run.program in words and set(run.words[:1]) <= words]
    runs = sorted(
        {(run.cwd, run.program, run.args, run.stdin or "", *run.env.items()) for run in named or effects.runs}
    )
    paths = [] if named else sorted(change.path for change in effects.changes)
    unclear = not (runs or paths) or ascii(UNKNOWN)[1:-1] in ascii(runs)
    exact = context.event.fingerprint if unclear and isinstance(context.event, ToolEvent) else ""
    branches = sorted({context.branch if run.branch is None else run.branch for run in named or effects.runs})
    return hashlib.sha256(ascii((finding.evidence, runs, paths, branches, exact)).encode()).hexdigest()[:24]


class Precedents:
    def __init__(self, basics: Basics) -> None:
        self._basics = basics
        self._stored = basics.documents("precedent", Precedent)
        self._lock = threading.Lock()
        self._by_rule: dict[str, tuple[Precedent, ...]] = {}  # each tuple is replaced, so readers need no lock
        for precedent in self._stored.all():
            self._by_rule[precedent.rule_id] = (*self._by_rule.get(precedent.rule_id, ()), precedent)

    def in_force(self, rule_id: str | None = None) -> list[Precedent]:
        """Precedents and exceptions, oldest first for each rule."""
        now = self._basics.clock.now()
        held = self._all() if rule_id is None else self._by_rule.get(rule_id, ())
        return [precedent for precedent in held if not precedent.has_expired(now)]

    def follow_ups(self, *, due: bool = False) -> list[Precedent]:
        """Exceptions, soonest first. One that has expired is due, and stays until it is closed."""
        now = self._basics.clock.now()
        found = [each for each in self._all() if each.is_exception and (each.has_expired(now) or not due)]
        return sorted(found, key=lambda each: each.expires_at or now)

    def find(self, precedent_id: str) -> Precedent:
        if found := next((each for each in self._all() if each.id == precedent_id), None):
            return found
        raise NotFound(f"No precedent has the id {precedent_id}.", "`tractatus precedents` lists them.")

    def similar(self, context: Context, finding: Finding) -> list[Precedent]:
        """Those about the same rule that reach this session, newest first."""
        return [
            precedent
            for precedent in reversed(self.in_force(finding.rule_id))
            if precedent.project == context.project
            and (precedent.reach is Reach.PROJECT or precedent.session_id == context.session.id)
        ]

    def matching(self, context: Context, finding: Finding) -> Precedent | None:
        if not (similar := self.similar(context, finding)):
            return None
        matter = matter_of(context, finding)
        for precedent in similar:
            accepts = precedent.option.accepts
            if _follows(context, finding, accepts) if accepts else precedent.matter == matter:
                return precedent
        return None

    def remember(self, question: Question, resolution: Resolution) -> None:
        option, reach, now = resolution.option, resolution.reach, resolution.at
        expires_at = {Reach.ONCE: now + ONCE_LASTS, Reach.SESSION: now + SESSION_LASTS}.get(reach)
        if option.id == FOR_NOW:
            reach, expires_at = Reach.PROJECT, self._exception_end()
        elif reach is Reach.ONCE and not option.accepts:
            return
        covered = list(zip(question.findings, question.matters, strict=True))
        if option.id == BACK_UP:
            covered = [(finding, matter) for finding, matter in covered if finding.at_risk]
        elif not option.allows:  # a way round was made for the first finding, while a yes covers them all
            covered = covered[:1]
        for finding, matter in covered:
            self._save(
                Precedent(
                    question_id=question.id,
                    made_at=now,
                    expires_at=expires_at,
                    reach=reach,
                    project=question.project,
                    session_id=question.session_id,
                    rule_id=finding.rule_id,
                    statement=finding.statement,
                    evidence=finding.evidence,
                    matter=matter,
                    option=option,
                    reason=resolution.reason,
                    text=in_words(finding, option, reach),
                )
            )

    def extend(self, precedent_id: str) -> Precedent:
        extended = self.find(precedent_id).model_copy(update={"expires_at": self._exception_end()})
        self._save(extended)
        return extended

    def remove(self, precedent: Precedent) -> bool:
        """False if it had already gone."""
        with self._lock:
            before = self._by_rule.get(precedent.rule_id, ())
            self._stored.remove(precedent.id)
            self._by_rule[precedent.rule_id] = after = _without(before, precedent)
        return after != before

    def remove_expired(self) -> None:
        for precedent in self._all():
            if precedent.has_expired(self._basics.clock.now()) and not precedent.is_exception:
                self.remove(precedent)

    def _all(self) -> list[Precedent]:
        return [precedent for held in list(self._by_rule.values()) for precedent in held]

    def _exception_end(self) -> datetime:
        return self._basics.clock.now() + timedelta(days=self._basics.settings.current.deliberation.exception_days)

    def _save(self, precedent: Precedent) -> None:
        with self._lock:
            self._stored.save(precedent.id, precedent, project=precedent.project)
            others = _without(self._by_rule.get(precedent.rule_id, ()), precedent)
            self._by_rule[precedent.rule_id] = (*others, precedent)


def _without(precedents: Iterable[Precedent], unwanted: Precedent) -> tuple[Precedent, ...]:
    return tuple(precedent for precedent in precedents if precedent.id != unwanted.id)


def _follows(context: Context, finding: Finding, accepts: Accepts) -> bool:
    added = "\n".join(line for change in context.effects.changes for line in change.added.values())
    places = [match.group() for match in re2.finditer(accepts.each, added)]
    is_about = places and re2.search(accepts.evidence, finding.evidence)
    return bool(is_about) and all(re2.search(accepts.has, place) for place in places)
