"""Getting a change token, and spending it."""

from typing import Annotated

from fastapi import APIRouter, Header, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from tractatus_core.all_changes import AnyChange
from tractatus_core.authority.change import Applied
from tractatus_core.deliberation.question import Question, State
from tractatus_core.errors import NotAllowed
from tractatus_localapi.serving import TheCore, wait_unless_hung_up

router = APIRouter(tags=["changes"])

ChangeToken = Annotated[str, Header(alias="X-Change-Token")]


class ChangeRequest(BaseModel):
    change: AnyChange


class Granted(BaseModel):
    token: str


class KeyringHealth(BaseModel):
    problem: str


@router.post("/v1/tokens")
async def request_token(body: ChangeRequest, request: Request, core: TheCore) -> Granted:
    """Show a change to the person, and wait. If they approve it, return a token for that change alone."""
    desk = core.referrals.desk
    detail = await run_in_threadpool(body.change.describe, core)
    if not desk.attended:
        raise NotAllowed("A change needs a person's approval, and there is no desktop to ask on.")
    question = Question(asked_at=core.basics.clock.now(), detail=detail)
    settled = desk.ask(question)
    await wait_unless_hung_up(request, settled)
    desk.withdraw(question.id)
    if (state := settled.result().state) is not State.APPROVED:
        raise NotAllowed(f"The change was not approved: the question was {state}.")
    return Granted(token=await run_in_threadpool(core.authority.tokens.issue, body.change))


@router.delete("/v1/tokens")
def revoke_token(token: ChangeToken, core: TheCore) -> None:
    core.authority.tokens.revoke(token)


@router.post("/v1/changes")
def apply_change(body: ChangeRequest, core: TheCore, token: ChangeToken = "") -> Applied:
    return core.admin.apply(body.change, token)


@router.get("/v1/keyring")
def keyring_health(core: TheCore) -> KeyringHealth:
    """`problem` says why the signing key is only in memory; it is empty when the keyring holds it."""
    return KeyringHealth(problem=core.authority.tokens.key.problem)
