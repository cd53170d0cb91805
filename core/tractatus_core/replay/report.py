from datetime import datetime

from pydantic import BaseModel, computed_field

MOST_STOPS_LISTED = 500
# A rule that was broken this often, in this many sessions, is plainly not what the team does.
_UNFOLLOWED_STOPS, _UNFOLLOWED_SESSIONS = 5, 2


class Stop(BaseModel):
    at: datetime
    agent: str
    project: str
    tool: str
    summary: str
    reason: str
    uncertain: bool  # the answer depends on files or git state that have since changed


class RuleTally(BaseModel):
    rule_id: str
    service: str
    statement: str
    source: str
    stops: int = 0
    sessions: int = 0

    @computed_field  # type: ignore[prop-decorator]
    @property
    def unfollowed(self) -> bool:
        return self.service == "validator" and self.stops >= _UNFOLLOWED_STOPS and self.sessions >= _UNFOLLOWED_SESSIONS


class Report(BaseModel):
    days: int
    transcripts: int = 0
    calls: int = 0
    stopped: int = 0
    skipped: int = 0  # their folder is gone, or they could not be judged
    stops: list[Stop] = []  # newest first
    rules: list[RuleTally] = []  # most often first

    @computed_field  # type: ignore[prop-decorator]
    @property
    def headline(self) -> str:
        if not self.calls:
            return f"No agent's calls were found in your last {self.days} days."
        return (
            f"In your last {self.days} days, {self.stopped or 'none'} of {self.calls:,} calls would have been stopped."
        )
