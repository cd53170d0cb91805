"""Getting a change token, and spending it."""

from typing import Annotated, Any

from fastapi import APIRouter, Header, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from tractatus_core.admin import Demand
from tractatus_core.all_changes import AnyChange
from tractatus_core.authority.authority import Proof
from tractatus_core.authority.change import Applied
from tractatus_core.authority.roster import Tier
from tractatus_core.deliberation.question import Question, State
from tractatus_core.errors import NotAllowed
from tractatus_localapi.serving import TheCore, wait_unless_hung_up

router = APIRouter(tags=["changes"])

ChangeToken = Annotated[str, Header(alias="X-Change-Token")]


class ChangeRequest(BaseModel):
    change: AnyChange


class TokenRequest(ChangeRequest):
    proofs: list[Proof] = Field(default=[], max_length=20)


class AuthorityState(BaseModel):
    tier: Tier
    quorum: int
    approvers: list[dict[str, Any]]


class Granted(BaseModel):
    token: str


class KeyringHealth(BaseModel):
    problem: str
    usable: bool


@router.get("/v1/authority")
def authority(core: TheCore) -> AuthorityState:
    roster = core.authority.roster
    return AuthorityState(tier=roster.tier, quorum=roster.quorum, approvers=[one.public() for one in roster.approvers])


@router.post("/v1/demand")
def demand(body: ChangeRequest, core: TheCore) -> Demand:
    """The change in words, and how many proofs a token for it needs. Changes nothing."""
    return core.admin.demand(body.change, clicked=False)


@router.post("/v1/tokens")
async def request_token(body: TokenRequest, request: Request, core: TheCore) -> Granted:
    """A token for this change alone. It takes the approvers' proofs or, with nobody enrolled, a click in the app."""
    demanded = await run_in_threadpool(core.admin.demand, body.change, clicked=False)
    by_click = not demanded.proofs and core.referrals.desk.attended
    if by_click:
        await _wait_for_click(demanded.description, request, core)
    return Granted(token=await run_in_threadpool(core.admin.grant, body.change, body.proofs, clicked=by_click))


async def _wait_for_click(description: str, request: Request, core: TheCore) -> None:
    desk = core.referrals.desk
    question = Question(asked_at=core.basics.clock.now(), detail=description)
    settled = desk.ask(question)
    await wait_unless_hung_up(request, settled)
    desk.withdraw(question.id)
    if (state := settled.result().state) is not State.APPROVED:
        raise NotAllowed(f"The change was not approved: the question was {state}.")


@router.delete("/v1/tokens")
def revoke_token(token: ChangeToken, core: TheCore) -> None:
    core.authority.tokens.revoke(token)


@router.post("/v1/changes")
def apply_change(body: ChangeRequest, core: TheCore, token: ChangeToken = "") -> Applied:
    return core.admin.apply(body.change, token)


@router.get("/v1/keyring")
def keyring_health(core: TheCore) -> KeyringHealth:
    """`problem` says whether it is locked, absent or emptied. An emptied one is still `usable` for new secrets."""
    return KeyringHealth(problem=core.authority.keyring_problem(), usable=not core.authority.tokens.key.problem)
