"""The server itself."""

import os
from importlib.metadata import version

from fastapi import APIRouter
from pydantic import BaseModel

from tractatus_core.errors import Conflict
from tractatus_core.pauses import PauseRecord
from tractatus_core.sessions.session import SessionView
from tractatus_core.settings import Settings
from tractatus_localapi.responses import Redacted
from tractatus_localapi.serving import Screen, TheCore, TheServing

router = APIRouter(tags=["status"])

VERSION = version("tractatus")


class Status(BaseModel):
    version: str
    url: str
    pid: int
    token_file: str
    desktop: bool
    away: bool
    waiting: int
    pauses: list[PauseRecord]
    sessions: list[SessionView]


@router.get("/v1/health")
async def health() -> dict[str, str]:
    return {"status": "ok"}


@router.get("/v1/status")
def status(serving: TheServing) -> Status:
    core = serving.core
    return Status(
        version=VERSION,
        url=serving.url,
        pid=os.getpid(),
        token_file=str(core.basics.home.access_token),
        desktop=serving.has_desktop,
        away=core.referrals.desk.away_since is not None,
        waiting=len(core.referrals.desk.waiting()),
        pauses=core.pauses.all(),
        sessions=core.sessions.views(),
    )


@router.get("/v1/settings", response_class=Redacted)
async def settings(core: TheCore) -> Settings:
    return core.basics.settings.current


@router.post("/v1/desktop/{screen}")
async def show(screen: Screen, serving: TheServing) -> None:
    """Bring the window, or the oldest open question, to the front."""
    if not serving.has_desktop:
        raise Conflict("Tractatus is running without a desktop.")
    serving.screens_wanted.append(screen)
    serving.core.basics.changed.send()
