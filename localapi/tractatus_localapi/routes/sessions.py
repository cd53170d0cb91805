from fastapi import APIRouter

from tractatus_core.sessions.session import SessionView
from tractatus_localapi.serving import TheCore

router = APIRouter(tags=["sessions"])


@router.get("/v1/sessions")
def sessions(core: TheCore) -> list[SessionView]:
    """The live agent sessions, with their pressure."""
    return core.sessions.views()
