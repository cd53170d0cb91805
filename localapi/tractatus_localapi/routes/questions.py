"""Reading and raising questions. Answering one is a change, and goes through /v1/changes."""

import asyncio
from typing import Annotated, Any

from fastapi import APIRouter, Query
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import PlainTextResponse
from pydantic import BaseModel

from tractatus_core.deliberation import export
from tractatus_core.deliberation.backups import Backup
from tractatus_core.deliberation.desk import LONGEST_WAIT_SECONDS
from tractatus_core.deliberation.outcomes import PastOutcome
from tractatus_core.deliberation.precedents import Precedent
from tractatus_core.deliberation.question import Question
from tractatus_core.deliberation.requests import Decision, Submission
from tractatus_core.git import Where
from tractatus_localapi.responses import Redacted
from tractatus_localapi.serving import Folder, TheCore

router = APIRouter(tags=["deliberation"])


class Topic(BaseModel):
    topic: Submission
    cwd: Folder | None = None


@router.get("/v1/pending", response_class=Redacted)
def pending(core: TheCore) -> list[Question]:
    """The questions that wait for a person now, then those that were missed."""
    return core.referrals.desk.open_questions()


@router.get("/v1/questions/{question_id}", response_class=Redacted)
def question(question_id: str, core: TheCore) -> Question:
    """Open or closed, with its facilitation log."""
    return core.referrals.requests.status(question_id)


@router.post("/v1/deliberations", response_class=Redacted)
def deliberate(body: Topic, core: TheCore) -> Question:
    """Start a deliberation, in which the rules of the folder take part."""
    return core.referrals.requests.deliberate(body.topic, body.cwd or "")


@router.post("/v1/decisions")
def submit_decision(body: Submission, core: TheCore) -> Decision:
    """Put a decision to the person. It stays open until they answer."""
    return Decision.of(core.referrals.requests.submit(body))


@router.get("/v1/decisions/{question_id}")
async def decision(
    question_id: str, core: TheCore, wait: Annotated[float, Query(ge=0, le=LONGEST_WAIT_SECONDS)] = 0
) -> Decision:
    """How it stands. With `wait`, the reply comes with the answer, or after that many seconds."""
    requests = core.referrals.requests
    answered = asyncio.wrap_future(await run_in_threadpool(requests.answered, question_id))
    await asyncio.wait([answered], timeout=wait)
    answered.cancel()
    return Decision.of(await run_in_threadpool(requests.status, question_id))


@router.get("/v1/precedents", response_class=Redacted)
def precedents(core: TheCore, rule_id: str | None = None) -> list[Precedent]:
    """The precedents and exceptions in force."""
    return core.referrals.precedents.in_force(rule_id)


@router.get("/v1/follow-ups", response_class=Redacted)
def follow_ups(core: TheCore, due: bool = False) -> list[Precedent]:
    """Exceptions, by when they end."""
    return core.referrals.precedents.follow_ups(due=due)


@router.get("/v1/backups")
def backups(core: TheCore) -> list[Backup]:
    return core.referrals.backups.all()


@router.get("/v1/outcomes")
def outcomes(core: TheCore, cwd: Folder | None = None, rule_id: str | None = None) -> list[PastOutcome]:
    """Newest first; with `cwd`, those of its project."""
    return core.referrals.outcomes.past(cwd and Where.of(cwd).project, rule_id)


@router.get("/v1/outcomes/{question_id}")
def outcome(question_id: str, core: TheCore) -> dict[str, Any]:
    """In the form of a file in .claude/deliberation-outcomes."""
    return export.as_json(core.referrals.requests.status(question_id))


@router.get("/v1/outcomes/{question_id}/markdown", response_class=PlainTextResponse)
def outcome_as_markdown(question_id: str, core: TheCore) -> str:
    return export.as_markdown(core.referrals.requests.status(question_id))
