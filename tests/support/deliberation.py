"""Raising and answering questions in tests."""

from tractatus_core.deliberation.changes import Answer
from tractatus_core.deliberation.referrals import Referral

SCRIPT_RULE = "Always enforce CSP compliance: never use inline scripts.\n"
INLINE = "<form></form>\n<script>submit()</script>\n"
WITH_NONCE = '<form></form>\n<script nonce="{{ nonce }}">submit()</script>\n'


def decide(core, question, option, **fields):
    return core.admin.apply_clicked(Answer(question_id=question.id, option=option, **fields))


def verdict_after(core, referral, option, **fields):
    decide(core, referral.question, option, **fields)
    return core.governor.conclude(referral)


def insist(agent, path="db.js", port=27017):
    """Break the port rule, and once more if that is only sent back."""
    first = agent.write(path, f"mongodb://localhost:{port}\n")
    return first if isinstance(first, Referral) else agent.write(path, f"mongodb://localhost:{port}\n")


def let_time_pass(core, clock, seconds):
    clock.advance(seconds)
    core.governor.tick()
