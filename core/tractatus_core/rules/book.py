"""Which rules are in force where."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from weakref import WeakKeyDictionary

from tractatus_core.basics import Basics
from tractatus_core.context import Context, Service
from tractatus_core.effects.model import is_known
from tractatus_core.errors import NotFound
from tractatus_core.events import (
    PromptSubmitted,
    SessionEnded,
    SessionStarted,
    SubagentStarted,
    ToolEvent,
    ToolRequested,
    TurnEnded,
)
from tractatus_core.git import Where
from tractatus_core.rules.attendance import Attendance, View
from tractatus_core.rules.briefing import briefing
from tractatus_core.rules.guarding import draft_of, weakenings
from tractatus_core.rules.holds import Holds
from tractatus_core.rules.kept import Kept
from tractatus_core.rules.listener import Listener
from tractatus_core.rules.making import typed_rule
from tractatus_core.rules.rule import Rule
from tractatus_core.rules.sources.edition import Edition
from tractatus_core.rules.sources.library import Library
from tractatus_core.rules.weakening import loosens
from tractatus_core.sessions.session import Session
from tractatus_core.sessions.tracker import IDLE_SECONDS, SessionTracker
from tractatus_core.verdicts import Finding, Remark

_MOST_SELECTIONS = 512


@dataclass(frozen=True)
class _Selection:
    made_from: tuple[object, ...]
    rules: tuple[Rule, ...]
    until: datetime | None  # when the first of them expires


class RuleBook(Service):
    def __init__(self, basics: Basics, sessions: SessionTracker) -> None:
        self._basics = basics
        self._sessions = sessions
        self.kept = Kept(basics)
        self._holds = Holds(basics)
        self._library = Library(str(basics.home.user_home))
        self._listener = Listener(basics, self.kept, sessions.tuning)
        self._attendances: WeakKeyDictionary[Session, Attendance] = WeakKeyDictionary()
        self._selections: dict[tuple[Where, frozenset[str], str], _Selection] = {}
        self._visited: dict[Where, None] = {}

    def rules_for(self, context: Context) -> tuple[Rule, ...]:
        """The rules that bear on an event: the identical tuple for as long as nothing changes."""
        (where, nested, edition), session = self._view(context), context.session
        attendance = self._attendances.get(session)
        held = attendance.held.get(where, ()) if attendance else ()
        made_from = (edition, self.kept.version, held)
        known = self._selections.get(key := (where, nested, session.id))
        if known and known.made_from == made_from and not (known.until and known.until <= self._basics.clock.now()):
            return known.rules

        self._visited[where] = None
        gathered = self._gathered(where.project, [*held, *edition.rules], {session.id})
        rules = tuple(rule for rule in gathered if rule.is_live and session.id not in rule.set_aside_in)
        # Sessions with the same rules share one tuple, and so whatever is built from it.
        rules = next((other.rules for other in list(self._selections.values()) if other.rules == rules), rules)
        if len(self._selections) > _MOST_SELECTIONS:
            self._selections.clear()
        until = min((rule.expires_at for rule in rules if rule.expires_at), default=None)
        self._selections[key] = _Selection(made_from, rules, until)
        return rules

    def is_amended(self, context: Context, text: str) -> bool:
        """Whether a person has retired or changed the rule that these words make in the event's files."""
        return any(rule.text == text and self.kept.steps(rule.id) for rule in self._view(context).edition.rules)

    def in_force(self, folder: str, *, below: bool = False) -> list[Rule]:
        """In a folder, with those of live sessions but not those for one task. `below` adds every nested file's."""
        return [rule for rule in self.known(folder, below=below) if rule.is_live and not rule.for_one_task]

    def known(self, folder: str, *, below: bool = True) -> list[Rule]:
        """As `in_force`, with the retired, the expired and those that wait for a choice."""
        where = Where.of(folder)
        self.tick()
        live = [session for session in self._sessions.live() if session.project == where.project]
        attendances = filter(None, map(self._attendances.get, live))
        held = [rule for attendance in attendances for rule in attendance.held.get(where, ())]
        from_files = [*self.edition(folder, below=below).rules, *held]
        return self._gathered(where.project, from_files, {session.id for session in live} | self._lately(where.project))

    def edition(self, folder: str, *, below: bool = True) -> Edition:
        """What the files say, with what is wrong with them."""
        where = Where.of(folder)
        self._visited[where] = None
        nested = self._library.nested_over(where, [folder])
        return self._edition(where, nested | self._library.all_nested(where) if below else nested)

    def projects(self) -> list[str]:
        """Every project in which an agent has worked or a rule was added."""
        return sorted({*self.kept.projects, *(entry.project for entry in self.kept.entries.values())} - {""})

    def everywhere(self) -> list[Rule]:
        """The known rules of every project, once each. It starts git for each project."""
        rules = [rule for project in self.projects() for rule in self.known(project)]
        return list({rule.id: rule for rule in [*rules, *self._gathered("", (), set())]}.values())

    def find(self, rule_id: str) -> Rule:
        """Any rule, retired ones too."""
        if found := self.find_all([rule_id]):
            return found[0]
        raise NotFound(f"No rule has the id {rule_id}.", "`tractatus rules list --all` shows the ids.")

    def find_all(self, rule_ids: Iterable[str]) -> list[Rule]:
        """Those of them that are still there."""
        found = (next((rule for rule in self._candidates() if rule.id == wanted), None) for wanted in rule_ids)
        return [self.kept.amended(rule) for rule in found if rule]

    def preview(self, text: str, project: str = "") -> Rule:
        """The rule that a sentence would make. Nothing is saved."""
        return typed_rule(text, "a rule that is not saved", project=project)

    def observe(self, context: Context) -> Iterable[Remark]:
        session, event = context.session, context.event
        remarks: list[Remark] = []
        with session.lock:
            attendance = self._attendance(session)
            self._follow_files(context, attendance)
            if not isinstance(event, PromptSubmitted):
                self._settle(session, attendance)
            match event:
                case PromptSubmitted(text=text) if not event.caller.subagent_id:
                    attendance.prompted()
                    attendance.heard, remarks = self._listener.hear(context, text, self.rules_for(context))
                case ToolRequested():
                    attendance.in_turn = True
                    if rule_ids := {finding.rule_id for finding in self._weakenings(context)}:
                        attendance.at_stake[event.fingerprint] = rule_ids
                case ToolEvent():
                    attendance.in_turn = True
                case TurnEnded() if not event.caller.subagent_id:
                    attendance.in_turn = False
                case SessionStarted() | SubagentStarted():
                    self._listener.mark_ended(session, ended=False)
                    remarks = [self._briefing(context)]
                case SessionEnded():
                    self._listener.mark_ended(session, ended=True)
                    attendance.held = {}
            self._holds.keep(session.id, attendance.held)
            return [*attendance.tell(), *remarks]

    def observe_paused(self, context: Context) -> Iterable[Remark]:
        """What the person says still counts. What happens to the files meanwhile is by their leave."""
        if not isinstance(context.event, PromptSubmitted | TurnEnded | SessionEnded):
            return ()
        with context.session.lock:
            self._attendance(context.session).in_turn = False
            return self.observe(context)

    def examine(self, context: Context) -> Iterator[Finding]:
        event = context.event
        if isinstance(event, PromptSubmitted) and not event.caller.subagent_id:
            if (attendance := self._attendances.get(context.session)) and (heard := attendance.heard):
                yield from self._listener.contradictions(heard, self.rules_for(context))
        elif isinstance(event, ToolRequested):
            yield from self._weakenings(context)

    def _weakenings(self, context: Context) -> Iterator[Finding]:
        if context.effects.changes:
            where, nested, now = self._view(context)
            if draft := draft_of(context, now):
                then = self._library.draft(where, nested, self._accepted(where), draft)
                yield from weakenings(context, now, then, self.kept.amended)

    def tick(self) -> None:
        for session in self._sessions.live():
            if (attendance := self._attendances.get(session)) and attendance.heard:
                with session.lock:
                    if session.prompt_author_is_person() is not None:
                        self._settle(session, attendance)
                        self._holds.keep(session.id, attendance.held)

    def _attendance(self, session: Session) -> Attendance:
        if session not in self._attendances:
            self._attendances[session] = Attendance(held=dict(self._holds.of(session.id)))
        return self._attendances[session]

    def _settle(self, session: Session, attendance: Attendance) -> None:
        """Acts on who wrote the last prompt. While that is unknown, it counts as a person's but proves nothing."""
        if (heard := attendance.heard) is None:
            return
        matters = heard.captured or heard.earlier_tasks or attendance.due
        by_person = session.prompt_author_is_person() if matters and heard.prompt is session.prompt else None
        attendance.untold += self._listener.settle(heard, by_person)
        if by_person is not False:
            attendance.let_go()
        if by_person is not None or not heard.captured:
            attendance.heard = None
        if by_person is not None:
            self._basics.changed.send()

    def _follow_files(self, context: Context, attendance: Attendance) -> None:
        view = self._view(context)
        if (where := view.where) not in attendance.seen:
            self._visited[where] = None
            if where.project not in self.kept.projects:
                self.kept.update_project(where.project)
        attendance.see(context, view)

    def _briefing(self, context: Context) -> Remark:
        prompt, limit = context.session.prompt, self._basics.settings.current.rules.briefing_characters
        return Remark(to_agent=briefing(self.rules_for(context), prompt.text if prompt else "", limit))

    def _view(self, context: Context) -> View:
        """With the nested folders that this call, or its session, works in."""
        attendance = self._attendances.get(context.session)
        if attendance and (latest := attendance.latest) and latest[0]() is context:
            return latest[1]
        where, effects = Where(context.root, context.project), context.effects
        folders = {context.cwd, *(run.cwd for run in effects.runs), *map(os.path.dirname, effects.reads)}
        folders.update(os.path.dirname(change.path) for change in effects.changes)
        nested = self._library.nested_over(where, filter(is_known, folders))
        nested |= attendance.nested.get(where, nested) if attendance else nested
        return View(where, nested, self._edition(where, nested))

    def _edition(self, where: Where, nested: frozenset[str]) -> Edition:
        return self._library.edition(where, nested, self._accepted(where))

    def _accepted(self, where: Where) -> frozenset[str]:
        record = self.kept.projects.get(where.project)
        return record.accepted if record else frozenset()

    def _gathered(self, project: str, from_files: Iterable[Rule], session_ids: set[str]) -> list[Rule]:
        rules = list(from_files)
        by_id = {rule.id: rule for rule in rules}
        imported = sorted(self.kept.project(project).rules, key=lambda rule: not self.kept.amended(rule).is_live)
        for rule in (*self.kept.rules.values(), *imported):
            is_here = rule.session_id in session_ids if rule.session_id else rule.project in ("", project)
            # A file cannot displace a stored rule with a looser one in the same words.
            if is_here and (rule.id not in by_id or (not rule.retired and loosens(rule, by_id[rule.id]))):
                by_id[rule.id] = rule
                rules.append(rule)
        return [self.kept.amended(rule) for rule in rules]

    def _lately(self, project: str) -> set[str]:
        """Sessions that may be live though a restart has lost sight of them."""
        now = self._basics.clock.now()
        return {
            entry.session_id
            for entry in self.kept.entries.values()
            if entry.project == project
            and not entry.session_ended
            and (now - entry.added_at).total_seconds() < IDLE_SECONDS
        }

    def _candidates(self) -> Iterator[Rule]:
        """The cheapest places to look come first."""
        for attendance in filter(None, map(self._attendances.get, self._sessions.live())):
            for where, nested in list(attendance.nested.items()):
                yield from (*self._edition(where, nested).rules, *attendance.held.get(where, ()))
        yield from self.kept.rules.values()
        for record in self.kept.projects.values():
            yield from record.rules
        for folder in dict.fromkeys([*(where.worktree for where in reversed(list(self._visited))), *self.projects()]):
            yield from self.edition(folder).rules
