"""The form of reply that Claude Code set, and that the others follow in whole or in part."""

from tractatus_core.text import shorten
from tractatus_core.verdicts import Outcome, Verdict
from tractatus_localapi.agents.payload import Moment
from tractatus_localapi.agents.tools import Json

LONGEST_CONTEXT = 10_000  # past this, the model gets only a part

_CARRY_CONTEXT = (Moment.SESSION_START, Moment.SUBAGENT_START, Moment.PROMPT, Moment.BEFORE_TOOL, Moment.AFTER_TOOL)
_CAN_BE_BLOCKED = (Moment.TURN_END, Moment.SETTINGS_CHANGE)


def common_reply(event_name: str, moment: Moment | None, verdict: Verdict, permission: str | None = None) -> Json:
    """Invariant: no null field, unknown key or empty reason, and always hookEventName. Or else the tool runs."""
    reply: Json = {"systemMessage": verdict.to_person} if verdict.to_person else {}
    specific: Json = {}
    if moment is Moment.BEFORE_TOOL and permission:
        specific = {"permissionDecision": permission, "permissionDecisionReason": reason_of(verdict)}
    elif moment in _CAN_BE_BLOCKED and verdict.outcome is Outcome.REFUSE:
        reply |= {"decision": "block", "reason": reason_of(verdict)}
    if verdict.to_agent and moment in _CARRY_CONTEXT:
        specific["additionalContext"] = shorten(verdict.to_agent, LONGEST_CONTEXT)
    if specific:
        reply["hookSpecificOutput"] = {"hookEventName": event_name, **specific}
    return reply


def reason_of(verdict: Verdict) -> str:
    return verdict.reason.strip() or "Tractatus gave no reason."
