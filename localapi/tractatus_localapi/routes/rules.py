from fastapi import APIRouter

from tractatus_core.git import Repository
from tractatus_core.rules.rule import Rule
from tractatus_localapi.serving import Folder, TheCore

router = APIRouter(tags=["rules"])


@router.get("/v1/rules")
def rules(cwd: Folder, core: TheCore) -> list[Rule]:
    """The rules in force in a folder."""
    repository = Repository.containing(cwd)
    return core.rules.in_force(*(repository.worktree, repository.project) if repository else (cwd, cwd))
