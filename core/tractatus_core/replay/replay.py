"""Running transcripts through the rules and boundaries."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tractatus_core.context import Context
from tractatus_core.effects.model import Effects
from tractatus_core.errors import TractatusError
from tractatus_core.events import Caller, Shell, ToolRequested
from tractatus_core.git import Repository
from tractatus_core.ladder import explain
from tractatus_core.redaction import redact
from tractatus_core.replay.past import PastDisk, PastRepository
from tractatus_core.replay.report import MOST_STOPS_LISTED, Report, RuleTally, Stop
from tractatus_core.rules.rule import Rule
from tractatus_core.sessions.history import Step
from tractatus_core.sessions.session import Prompt, Session
from tractatus_core.sessions.transcript import Called, Fact, Follower, Prompted, Returned, RowReader
from tractatus_core.summary import summary_of
from tractatus_core.text import one_line
from tractatus_core.verdicts import Finding, Stance

if TYPE_CHECKING:
    from tractatus_core.core import Core

_PARSED_AHEAD = 64  # facts; fewer than the parser remembers


class Transcript(NamedTuple):
    agent: str
    path: Path
    read_row: RowReader


@dataclass(frozen=True)
class Progress:
    done: float  # 0 to 1
    report: Report  # so far


class Replay:
    def __init__(self, core: "Core", days: int, only: Rule | None = None) -> None:
        """With `only`, that one rule is tried, saved or not."""
        self._core = core
        self._since = core.basics.clock.now() - timedelta(days=days)
        self._report = Report(days=days)
        self._tallies: dict[str, RuleTally] = {}
        self._seen_calls: set[str] = set()  # a resumed session's transcript repeats the earlier one's calls
        self._examine = _examiner(core, only)

    def run(self, transcripts: Iterable[Transcript]) -> Iterator[Progress]:
        """Yields as it goes; the last progress has the whole report. Stop iterating to cancel."""
        recent = _recent(transcripts, self._since)
        total, done = sum(size for _, size in recent) or 1, 0
        with ThreadPoolExecutor(2, "replay") as parsers:
            for transcript, size in recent:
                for share in self._replay(transcript, parsers):
                    yield Progress((done + share * size) / total, self._report)
                done += size
        self._report.stops = sorted(self._report.stops, key=lambda stop: stop.at, reverse=True)[:MOST_STOPS_LISTED]
        self._report.rules = sorted(self._tallies.values(), key=lambda tally: -tally.stops)
        yield Progress(1.0, self._report)

    def _replay(self, transcript: Transcript, parsers: ThreadPoolExecutor) -> Iterator[float]:
        facts = list(Follower(str(transcript.path), transcript.read_row, sys.maxsize).read_on()[1])
        cwd = next((fact.cwd for fact in facts if isinstance(fact, Called) and fact.cwd), "")
        past = _PastSession(Session(Caller(transcript.agent, f"replay {transcript.path}", cwd), cwd), set(), set(), {})
        self._report.transcripts += 1
        for start in range(0, len(facts), _PARSED_AHEAD):
            for fact in facts[start + _PARSED_AHEAD : start + 2 * _PARSED_AHEAD]:
                if isinstance(fact, Called) and isinstance(fact.action, Shell) and fact.id not in self._seen_calls:
                    parsers.submit(self._core.basics.shell_parser.parse, fact.action.command)
            for fact in facts[start : start + _PARSED_AHEAD]:
                self._follow(fact, past)
            yield start / len(facts)

    def _follow(self, fact: Fact, past: "_PastSession") -> None:
        match fact:
            case Prompted(prompt_id, text, by_person):
                past.session.prompt = Prompt(text, prompt_id, self._since, by_person)
            case Returned(call_id, succeeded, output) if call_id in past.running:
                past.session.history.add(Step.of(past.running.pop(call_id), succeeded, output))
            case Called() if fact.id not in self._seen_calls:
                self._seen_calls.update([fact.id] if fact.id else ())
                try:
                    self._judge(fact, past)
                except TractatusError:
                    self._report.skipped += 1

    def _judge(self, call: Called, past: "_PastSession") -> None:
        session, at = past.session, _moment(call.at) or self._since
        cwd = os.path.normpath(call.cwd or session.first_cwd)
        if at < self._since:
            return
        if not (os.path.isabs(cwd) and os.path.isdir(cwd)):
            self._report.skipped += 1
            return
        today = Repository.containing(cwd)
        repository = PastRepository(today.worktree, today.git_dir, call.branch) if today else None
        disk = PastDisk(call.action, cwd, at.timestamp(), past.known_files)
        event = ToolRequested(Caller(session.caller.agent, session.id, cwd), call.tool, call.action)
        context = Context(event, session, repository, self._core.basics.analyser, disk)

        findings = [finding for finding in self._examine(context) if finding.stance is not Stance.NOTE]
        past.running[call.id] = effects = context.effects
        past.known_files.update(effects.reads, (change.path for change in effects.changes))
        self._report.calls += 1
        if findings:
            uncertain = disk.consulted_changed or bool(repository and repository.questions)
            self._note(findings, context, call, at, uncertain)
            self._tally(findings, past)

    def _note(self, findings: Sequence[Finding], context: Context, call: Called, at: datetime, uncertain: bool) -> None:
        self._report.stopped += 1
        self._core.rules.edition(context.root, below=False)  # so that the rule can be found by its id, to be changed
        stop = Stop(
            at=at,
            agent=context.event.caller.agent,
            project=context.project,
            tool=call.tool,
            summary=one_line(redact(summary_of(context)), 300),
            reason=redact(explain(findings)),
            uncertain=uncertain,
        )
        self._report.stops.append(stop)

    def _tally(self, findings: Sequence[Finding], past: "_PastSession") -> None:
        for rule_id, found in {finding.rule_id: finding for finding in findings}.items():
            fresh = RuleTally(rule_id=rule_id, service=found.service, statement=found.statement, source=found.source)
            tally = self._tallies.setdefault(rule_id, fresh)
            tally.stops += 1
            tally.sessions += rule_id not in past.broken
            past.broken.add(rule_id)


class _PastSession(NamedTuple):
    session: Session
    known_files: set[str]
    broken: set[str]  # rule ids
    running: dict[str, Effects]  # by call id


def _examiner(core: "Core", only: Rule | None) -> Callable[[Context], Iterable[Finding]]:
    if only is not None:
        rules = (only,)
        return lambda context: core.validator.findings(context, rules) if only.project in ("", context.project) else ()
    services = (core.validator, core.boundaries)
    return lambda context: [found for service in services for found in service.examine(context) if not found.observed]


def _recent(transcripts: Iterable[Transcript], since: datetime) -> list[tuple[Transcript, int]]:
    """Each with its size, oldest first."""
    found = []
    for transcript in transcripts:
        with suppress(OSError):
            if (status := transcript.path.stat()).st_mtime >= since.timestamp():
                found.append((status.st_mtime, transcript, status.st_size))
    return [(transcript, size) for _, transcript, size in sorted(found, key=lambda entry: entry[0])]


def _moment(text: str) -> datetime | None:
    with suppress(ValueError, OverflowError):
        return datetime.fromisoformat(text).astimezone(UTC)
    return None
