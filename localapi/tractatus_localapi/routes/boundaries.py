from fastapi import APIRouter

from tractatus_core.boundaries import decisions
from tractatus_core.boundaries.enforcer import Listing
from tractatus_core.git import Where
from tractatus_localapi.responses import WithoutSecrets
from tractatus_localapi.serving import Folder, TheCore

router = APIRouter(tags=["boundaries"])


@router.get("/v1/boundaries", response_class=WithoutSecrets)
def boundaries(cwd: Folder, core: TheCore) -> Listing:
    """The boundaries in force in a folder, and any pack that could not be read."""
    return core.boundaries.in_force(Where.of(cwd).worktree)


@router.post("/v1/enforce")
def enforce(decision: decisions.Decision) -> decisions.Ruling:
    """Whether a decision, put in words, is an AI's to make. Nothing is recorded."""
    return decisions.enforce(decision)
