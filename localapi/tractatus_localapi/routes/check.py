from fastapi import APIRouter
from pydantic import BaseModel

from tractatus_core.events import Caller, Shell, ToolRequested
from tractatus_core.verdicts import Verdict
from tractatus_localapi.serving import Folder, TheCore

router = APIRouter(tags=["judging"])


class CommandToCheck(BaseModel):
    command: str
    cwd: Folder


@router.post("/v1/check")
def check(body: CommandToCheck, core: TheCore) -> Verdict:
    """The verdict that a command would get. Nothing is run or recorded."""
    return core.governor.check(ToolRequested(Caller("check", "check", body.cwd), "Bash", Shell(body.command)))
