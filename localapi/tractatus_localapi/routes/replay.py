import json
from collections.abc import Iterator

from fastapi import APIRouter
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from tractatus_core.replay.replay import Progress, Replay
from tractatus_core.rules.rule import LONGEST_RULE
from tractatus_localapi.past_transcripts import past_transcripts
from tractatus_localapi.serving import Folder, TheCore

router = APIRouter(tags=["judging"])


class ReplayRequest(BaseModel):
    days: int = Field(default=30, ge=1, le=36_500)
    transcripts: list[Folder] = Field(default=[], description="Files to replay; by default, all that the agents keep.")
    rule: str = Field(default="", max_length=LONGEST_RULE, description="Try only this sentence, without saving it.")
    project: str = Field(default="", description="With `rule`: try it only on this project's calls.")


@router.post("/v1/replay", response_class=StreamingResponse)
def replay(body: ReplayRequest, core: TheCore) -> StreamingResponse:
    """Run past transcripts through today's rules, recording nothing.

    The answer is JSON Lines: `{"done": 0 to 1}` as it goes, and last `{"report": ...}`.
    """
    transcripts = past_transcripts(core.basics.home.user_home, body.transcripts)
    only = core.rules.preview(body.rule, body.project) if body.rule.strip() else None
    return StreamingResponse(_lines(Replay(core, body.days, only).run(transcripts)), media_type="application/jsonl")


def _lines(steps: Iterator[Progress]) -> Iterator[str]:
    for progress in steps:
        yield json.dumps({"done": progress.done}) + "\n"
    yield json.dumps({"report": progress.report.model_dump(mode="json")}) + "\n"
