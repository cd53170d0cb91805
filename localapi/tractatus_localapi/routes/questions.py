from fastapi import APIRouter

from tractatus_core.deliberation.question import Question
from tractatus_localapi.serving import TheCore

router = APIRouter(tags=["deliberation"])


@router.get("/v1/pending")
async def pending(core: TheCore) -> list[Question]:
    """The questions that wait for a person now, then those that were missed."""
    return core.referrals.desk.open_questions()
