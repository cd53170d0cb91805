"""An outcome as JSON, in the form of `.claude/deliberation-outcomes`, and as Markdown."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import re2

from tractatus_core.deliberation.question import Question, Resolution
from tractatus_core.errors import Conflict, TractatusError
from tractatus_core.files import write_atomically
from tractatus_core.redaction import redact, redact_all
from tractatus_core.text import visible

FOLDER = Path(".claude", "deliberation-outcomes")


def file_name(question: Question) -> str:
    slug = "-".join(re2.findall("[a-z0-9]+", redact(question.headline).lower().removeprefix("this call"))[:5])
    return "-".join(filter(None, [f"{_resolution(question).at:%Y-%m-%d}", slug[:50], question.id])) + ".json"


def as_json(question: Question) -> dict[str, Any]:
    resolution, deliberation = _resolution(question), question.deliberation
    option = resolution.option
    record = {
        "id": question.id,
        "file": file_name(question),
        "timestamp": resolution.at.isoformat(),
        "protocol": "4-round" if deliberation.four_rounds else "fast-path",
        "trigger": question.trigger,
        "conflict": {
            "summary": question.headline,
            "user_request": question.prompt,
            "instructions": [
                {"id": each.rule_id, "text": each.statement, "source": each.source, "persistence": each.persistence}
                for each in question.findings
            ],
        },
        "stakeholders": [
            {"name": each.speaker, "position": each.text, "values": each.values} for each in deliberation.positions
        ],
        "shared_values": deliberation.shared,
        "values_in_tension": deliberation.tensions,
        "options": [
            {
                "id": each.id,
                "label": each.label,
                "honors": each.honours,
                "sacrifices": each.gives_up,
                "costs": each.costs,
            }
            for each in deliberation.options
        ],
        "decision": option.label,
        "overridden": option.overrides,
        "rationale": resolution.reason,
        "values_honored": option.honours,
        "values_deprioritized": option.gives_up,
        "moral_remainder": resolution.remainder or None,
        "instruction_update": resolution.rule_update or None,
        "precedent_scope": resolution.reach,
        "seconds_to_decide": resolution.seconds,
        "votes": dict(deliberation.tally),
        "assent": [vote.model_dump(exclude={"move"}) for vote in deliberation.votes if vote.option == option.id],
        "dissent": [vote.model_dump(exclude={"move"}) for vote in deliberation.votes if vote.option != option.id],
        "observer": deliberation.observer or None,
        "facilitation_log": [entry.model_dump(mode="json") for entry in deliberation.log],
    }
    return dict(redact_all(record))


def write_into_project(question: Question) -> None:
    worktree = Path(question.worktree).resolve()
    target = worktree / FOLDER / file_name(question)
    if not target.resolve().is_relative_to(worktree):
        raise TractatusError(f"{FOLDER} leads out of the project, so the outcome was not written there.")
    write_atomically(target, json.dumps(as_json(question), indent=2).encode(), 0o644)


def as_markdown(question: Question) -> str:
    return "\n".join(_lines(question, _resolution(question))) + "\n"


def _lines(question: Question, resolution: Resolution) -> Iterator[str]:
    deliberation, option = question.deliberation, resolution.option
    yield f"# {_plain(question.headline)}"
    outcome = {
        "Decision": option.label,
        "Decided": f"{resolution.at:%Y-%m-%d %H:%M} UTC",
        "Reason": resolution.reason,
        "Moral remainder": resolution.remainder,
        "Rule": resolution.rule_update,
        "Observer": deliberation.observer,
    }
    yield from _section("Outcome", [f"**{name}:** {_plain(text)}" for name, text in outcome.items() if text])
    positions = [f"**{_plain(each.speaker)}:** {_plain(each.text)}" for each in deliberation.positions]
    yield from _section("Positions", positions)
    yield from _section("Shared values", [_plain(value) for value in deliberation.shared])
    yield from _section("In tension", [_plain(f"{one} and {other}") for one, other in deliberation.tensions])
    tally = {each.id: f" Votes: {deliberation.tally[each.id]}." for each in deliberation.options if deliberation.votes}
    yield from _section(
        "Options, as shown", [_plain(str(each)) + tally.get(each.id, "") for each in deliberation.options]
    )
    for title, agrees in (("Assent", True), ("Dissent", False)):
        votes = [vote for vote in deliberation.votes if (vote.option == option.id) is agrees]
        said = [(vote.voter, deliberation.option(vote.option).label, vote.reason) for vote in votes]
        yield from _section(title, ["**{}**, for “{}”: {}".format(*map(_plain, parts)) for parts in said])


def _section(title: str, items: list[str]) -> list[str]:
    return ["", f"## {title}", "", *(f"- {item}" for item in items)] if items else []


def _plain(text: str) -> str:
    """Other people's words stay words, rather than becoming links, images or headings."""
    return "".join(f"\\{char}" if char in "\\`*_[]<>#|&~" else char for char in " ".join(visible(redact(text)).split()))


def _resolution(question: Question) -> Resolution:
    if question.resolution is None:
        raise Conflict(f"Question {question.id} has not been decided.")
    return question.resolution
