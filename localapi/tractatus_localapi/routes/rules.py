from fastapi import APIRouter

from tractatus_core.rules.rule import Rule
from tractatus_localapi.serving import Folder, TheCore

router = APIRouter(tags=["rules"])


@router.get("/v1/rules")
def rules(cwd: Folder, core: TheCore) -> list[Rule]:
    """The rules in force in a folder."""
    return core.rules.in_force(cwd)
