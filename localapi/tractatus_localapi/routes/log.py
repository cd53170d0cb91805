from typing import Annotated

from fastapi import APIRouter, Query

from tractatus_core.store.audit import Integrity, LoggedEntry
from tractatus_localapi.serving import TheCore

router = APIRouter(tags=["log"])


@router.get("/v1/log")
def entries(
    core: TheCore,
    limit: Annotated[int, Query(ge=1, le=1_000_000)] = 50,
    before: Annotated[int | None, Query(ge=1, lt=2**63)] = None,
) -> list[LoggedEntry]:
    """Newest first. For the next page, pass the last id as `before`."""
    return core.basics.audit.newest(limit, before)


@router.get("/v1/log/verify")
def verify(core: TheCore) -> Integrity:
    return core.basics.audit.verify()
