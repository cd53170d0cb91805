from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from tractatus_core.git import Where
from tractatus_core.sessions.handoff import Handoff
from tractatus_core.sessions.observations import Assessment, Observation, Report
from tractatus_core.sessions.pressure import Level, Load, Pressure, measure
from tractatus_core.sessions.proposal import Proposal, verify
from tractatus_core.sessions.session import SessionView
from tractatus_core.sessions.verifier import Verification
from tractatus_localapi.serving import Folder, TheCore

router = APIRouter(tags=["sessions"])


class ProposalToVerify(Proposal):
    pressure: Level = Level.NORMAL


class WhichSession(BaseModel):
    session_id: str = ""
    cwd: Folder | None = Field(default=None, description="Without an id: the session last active in this folder.")


class ReportFrom(Report):
    cwd: Folder = Field(description="Any folder in the project.")


@router.get("/v1/sessions")
def sessions(core: TheCore) -> list[SessionView]:
    """The live agent sessions, with their pressure."""
    return core.sessions.views()


@router.get("/v1/pressure")
def live_pressure(which: Annotated[WhichSession, Query()], core: TheCore) -> SessionView:
    """One live session, measured now."""
    session = core.sessions.find(which.session_id, which.cwd or "")
    core.sessions.measure(session)
    return session.view()


@router.post("/v1/pressure")
def pressure(load: Load, core: TheCore) -> Pressure:
    """The pressure that these numbers make."""
    return measure(load, core.basics.settings.current.sessions.pressure)


@router.post("/v1/verify")
def verify_proposal(body: ProposalToVerify, core: TheCore) -> Verification:
    """Verify an action with its stated reasoning. Nothing is recorded."""
    return verify(body, body.pressure, core.basics.settings.current.sessions.verifier)


@router.post("/v1/handoffs")
def write_handoff(which: WhichSession, core: TheCore) -> Handoff:
    """Write a live session's handoff. The next session on its worktree and branch is given it."""
    return core.watch.hand_off(which.session_id, which.cwd or "")


@router.get("/v1/handoffs/latest")
def latest_handoff(cwd: Folder, core: TheCore) -> Handoff:
    """The newest handoff that was written in a folder's worktree."""
    return core.watch.handoffs.latest(cwd)


@router.get("/v1/observations")
def observations(
    cwd: Folder, core: TheCore, file: str | None = None, limit: Annotated[int, Query(ge=1, le=10_000)] = 200
) -> list[Observation]:
    """What has been observed in a folder's project, newest first."""
    return core.watch.observer.observations(Where.of(cwd).project, file)[:limit]


@router.post("/v1/observations")
def add_observation(body: ReportFrom, core: TheCore) -> Observation:
    """Add an observation. Rollbacks and failures count towards a file's warning; their text reaches no agent."""
    return core.watch.observer.add(Where.of(body.cwd).project, Report.model_validate(body.model_dump()))


@router.get("/v1/observations/risk")
def risk(cwd: Folder, file: str, core: TheCore, pressure: Level = Level.NORMAL) -> Assessment:
    """The risk of editing a file, with the counts behind it."""
    return core.watch.observer.assess(Where.of(cwd).project, file, pressure)
