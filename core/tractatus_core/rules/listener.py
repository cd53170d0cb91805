"""Rules from chat, from the prompt that says them until they expire.

Nothing in a prompt says who wrote it, and an agent can schedule prompts for itself. So what is captured is provisional:
it holds in that session only, until the transcript names the author. Then it is kept or dropped.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from tractatus_core.basics import Basics
from tractatus_core.context import Context
from tractatus_core.redaction import redact
from tractatus_core.rules.chat.capture import standing_instructions
from tractatus_core.rules.kept import Entry, Kept
from tractatus_core.rules.making import SECRET_NOT_CHECKED, needs_its_secret, rule_id
from tractatus_core.rules.rule import LONGEST_RULE, Rule
from tractatus_core.rules.wording import gist
from tractatus_core.sessions.session import Prompt, Session
from tractatus_core.sessions.tuning import Tuning
from tractatus_core.text import one_line
from tractatus_core.verdicts import Choice, Finding, Remark, Stance

MOST_FROM_ONE_PROMPT = 30

_FOR_HOW_LONG = {"TASK": "for this task", "SESSION": "for this session", "PERMANENT": "for every project"}


@dataclass
class Heard:
    """One prompt whose author is not yet known."""

    prompt: Prompt | None
    captured: list[str] = field(default_factory=list)
    earlier_tasks: list[str] = field(default_factory=list)


class Listener:
    def __init__(self, basics: Basics, kept: Kept, tuning: Tuning) -> None:
        self._basics = basics
        self._kept = kept
        self._tuning = tuning

    def hear(self, context: Context, text: str, in_force: Sequence[Rule]) -> tuple[Heard, list[Remark]]:
        session = context.session
        tasks = [entry.id for entry in self._kept.of_session(session.id) if entry.lasts == "TASK"]
        heard, remarks = Heard(session.prompt, earlier_tasks=tasks), []
        least = self._basics.settings.current.rules.least_explicitness
        is_on = self._tuning.of(context.root, context.project).services.classifier
        found = standing_instructions(text, least_explicitness=least) if is_on else []
        older = [rule for rule in in_force if rule.id not in tasks] if found else []
        for standing in found[:MOST_FROM_ONE_PROMPT]:
            said = one_line(redact(standing.text), LONGEST_RULE)
            entry = Entry(
                id=rule_id(session.id, standing.temporal_scope, gist(said)),
                text=said,
                origin="chat",
                project=context.project,
                lasts=standing.temporal_scope,
                session_id=session.id,
                added_at=self._basics.clock.now(),
                provisional=True,
            )
            if not any(_repeats(entry, rule) for rule in older):
                remarks.append(self._capture(entry, older))
                heard.captured.append(entry.id)
        heard.earlier_tasks = [task for task in tasks if task not in heard.captured]
        return heard, remarks

    def settle(self, heard: Heard, by_person: bool | None) -> list[str]:
        """Returns what to tell the person. A prompt of unknown author ends the last task, but confirms nothing."""
        if by_person is False:
            dropped = [self._kept.entries[key] for key in heard.captured if key in self._kept.entries]
            for entry in dropped:
                self._kept.remove(entry.id)
            return [f'Tractatus dropped "{entry.text}": you did not write it.' for entry in dropped]
        while heard.earlier_tasks:
            self._kept.remove(heard.earlier_tasks.pop())
        for key in heard.captured if by_person else ():
            self._kept.update(key, provisional=False)
        return []

    def mark_ended(self, session: Session, *, ended: bool) -> None:
        """A session's rules are put by when it ends, since the conversation can be resumed."""
        for entry in self._kept.of_session(session.id):
            if ended and entry.lasts == "TASK":
                self._kept.remove(entry.id)
            elif entry.session_ended != ended:
                self._kept.update(entry.id, session_ended=ended)

    def contradictions(self, heard: Heard, in_force: Sequence[Rule]) -> Iterator[Finding]:
        for new in filter(None, map(self._kept.rules.get, heard.captured)):
            if old := next((rule for rule in in_force if rule.id in new.contradicts), None):
                yield _contradiction(new, old)

    def _capture(self, entry: Entry, older: Sequence[Rule]) -> Remark:
        rule = entry.rule()
        opposed = [old for old in older if not old.observed and contradict(rule, old)]
        self._kept.clear_amendments(entry.id)
        self._kept.save(entry.model_copy(update={"contradicts": tuple(old.id for old in opposed)}))
        self._basics.changed.send()
        if opposed:
            conflict = f'"{rule.text}" contradicts {opposed[0].citation}, which still holds'
            return Remark(
                to_person=f"Tractatus: {conflict}.",
                to_agent=f"A note from Tractatus: {conflict} until the user chooses between them.",
            )
        verb = "enforce" if rule.enforced else "remind the agent of"
        lasts = _FOR_HOW_LONG.get(entry.lasts, "for this project")
        caveat = f" {SECRET_NOT_CHECKED}" if needs_its_secret(rule.text) else ""
        return Remark(
            to_person=f'Tractatus will {verb} "{rule.text}" {lasts}.{caveat} Undo: `tractatus rules retire {rule.id}`'
        )


def contradict(first: Rule, second: Rule) -> bool:
    return any(one.contradicts(other) for one in first.checks for other in second.checks)


def _repeats(entry: Entry, rule: Rule) -> bool:
    """Said again for longer, or for more paths, it is new."""
    lasts_as_long = entry.lasts in ("SESSION", "TASK") or not (
        rule.session_id or (rule.project and entry.lasts == "PERMANENT")
    )
    return rule.id == entry.id or (lasts_as_long and not rule.paths and gist(rule.text) == gist(entry.text))


def _contradiction(new: Rule, old: Rule) -> Finding:
    def choice(resolution: str, label: str, winner: Rule) -> Choice:
        change = {"kind": "settle_conflict", "rule_id": new.id, "resolution": resolution}
        return Choice(label, instruction=f'The user chose to follow "{winner.text}"', change=change)

    return Finding(
        service="rules",
        stance=Stance.ASK,
        rule_id=old.id,
        statement=old.text,
        source=old.source,
        evidence=f'gives the new instruction "{new.text}"',
        topic="contradiction",
        persistence=old.persistence,
        choices=(
            choice("keep", "Keep the old rule", old),
            choice("replace", "Replace it with the new one", new),
            choice("exception", "Make an exception for this session", new),
        ),
    )
